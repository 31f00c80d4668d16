/* What a frame held and what it cost, and the resources that are alive. */
#ifndef OCHRE_STATS_H
#define OCHRE_STATS_H

#include "base.h"

#define OCHRE_MAX_PASSES 60
#define OCHRE_WORKING_ROWS 6

typedef struct ochre_pass_time {
    const char *name;
    float gpu_ms;
} ochre_pass_time;

/* Sums over the frame and its targets. */
typedef struct ochre_stats {
    uint64_t frame; /* which frame these figures describe, counted from 1; zero before any has finished */

    uint32_t cameras;
    uint32_t tiles;     /* of pictures too large to draw at once. Each counts as a camera in the next lines */
    uint32_t instances; /* queued, with the items of batches, and counted once for each camera */
    uint32_t culled;    /* those of them that were not drawn: outside the camera's view, or hidden */
    uint32_t occluded;  /* those of the culled that were hidden */
    uint32_t instances_drawn;
    uint32_t cull_tests; /* boxes and spheres tested for the camera: of chunks of a batch, instances and meshlets */
    uint32_t meshlets_drawn;
    uint32_t triangles_drawn;       /* in those meshlets */
    uint32_t transparent_fragments; /* places taken in their pool: a few more than there are fragments */
    uint32_t billboards;            /* with the glyphs of text in the world; they count as instances too */
    uint32_t particles;             /* queued, with those of an emitter that have died but not been replaced */

    /* Commands recorded since the frame before, uploads and emitters included. They follow features, not draws. */
    uint32_t dispatches;
    uint32_t hardware_draws;

    uint32_t lights;           /* kept */
    uint32_t lights_refused;   /* for a bad value, or past the limit */
    uint32_t shadows_refused;  /* lights that shine without the shadow they asked for, past the limit */
    uint32_t shadow_views;     /* cascades, spot maps and cube faces in use */
    uint32_t shadow_redraws;   /* those of them that had changed and were drawn */
    uint32_t shadow_instances; /* casters drawn, counted once for each map */

    uint32_t probes;         /* reflection probes kept */
    uint32_t probes_refused; /* for a bad value, or past the limit */

    uint32_t shapes_2d; /* sprites, shapes, glyphs and debug lines that reach the picture */

    uint32_t traced_samples; /* that each pixel has so far, in the last picture that was traced */
    float exposure;          /* that was chosen automatically, for the last picture that asked; otherwise zero */

    uint32_t overflows; /* GPU pools that this frame outgrew; they have been enlarged since */
    uint32_t waits;     /* times that the frame stopped for the GPU to go idle */
    float cpu_ms;       /* inside ochre_frame_end, without waiting */
    float paced_ms;     /* inside ochre_frame_end, waiting for an earlier frame or the display */
    uint64_t gpu_memory_bytes;

    /* Only while profiling. */
    float gpu_ms;
    uint32_t pass_count;
    ochre_pass_time passes[OCHRE_MAX_PASSES];
} ochre_stats;

/* The newest frame that is known to have finished. It never waits: call ochre_wait first for the last one. */
OCHRE_API ochre_stats ochre_get_stats(const ochre_context *gfx);

/* Times each pass on the GPU. It is off at first, because the timers keep passes from overlapping. */
OCHRE_API void ochre_set_profiling(ochre_context *gfx, bool enabled);

typedef struct ochre_resource {
    const char *kind;       /* "texture", "mesh", "material", "model" and so on */
    uint64_t id;            /* of its handle */
    const char *label;      /* empty if it has none; valid until it is labelled again or destroyed */
    uint32_t width, height; /* texels, of what is an image */
    uint64_t count; /* a mesh's or a model's triangles, a batch's items, an emitter's capacity, a target's cameras */
    uint64_t gpu_bytes; /* its own: a model's meshes, materials and textures are listed by themselves */
} ochre_resource;

/* Fills in at most `capacity` rows, and returns how many there are. First come the resources that have been made and
 * not destroyed, kind by kind. The last OCHRE_WORKING_ROWS, of the kind "working" and with an id of zero, hold the rest
 * of the context's GPU memory. */
OCHRE_API uint32_t ochre_list_resources(const ochre_context *gfx, ochre_resource *resources, uint32_t capacity);

/* Names any resource, by its handle's id. The label is copied; null removes it. What is loaded starts with its path. */
OCHRE_API ochre_result ochre_set_label(ochre_context *gfx, uint64_t id, const char *label);

#endif
