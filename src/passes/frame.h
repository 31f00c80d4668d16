/* What the passes know of the frame that they draw. */
#pragma once

#include "resources/context.h"
#include "shaders.h"
#include "shared/post.h"
#include "shared/raster.h"
#include "shared/shading.h"

#include <ochre/stats.h>

/* The limit of a GPU pool whose need the CPU can only bound. It follows the need that shaders report. */
typedef struct budget {
    uint32_t limit;
    uint64_t checked_bound; /* the greatest bound under which a frame has been seen to fit */
} budget;

/* The views of one kind, cameras or shadow maps, and the meshlets that culling finds for them. */
typedef struct draw_list {
    bool casters;
    uint32_t view_count; /* zero: nothing to draw */
    gpu_extent largest_view;
    uint64_t meshlet_bound; /* over all views */
    uint32_t task_capacity, draw_capacity;
    uint32_t overlay_offset; /* in `binned`; zero if no ties are to be settled */
    uint32_t parity;
    gpu_buffer *views, *counters, *bins, *tasks, *chunk_totals, *block_totals, *hashes, *draws, *binned;
    gpu_buffer *target; /* the visibility buffer, or the shadow atlas */
} draw_list;

typedef struct stencil_planes {
    gpu_buffer *planes;
    gpu_buffer *rounds; /* for each bin that writes, its plane */
    uint32_t count;
    uint32_t plane_of_bin[MAX_BINS];
} stencil_planes;

typedef struct gbuffer {
    gpu_image *depth, *thin, *layers[2];
    gpu_image *light;         /* emission at first, and then all light: exposed and premultiplied */
    gpu_buffer *tile_shaders; /* null without custom shaders */
    gpu_image *occlusion;     /* null without it */
} gbuffer;

/* What is computed from the sky, and kept from frame to frame. */
typedef struct sky_images {
    gpu_image *table, *reflections, *irradiance;
} sky_images;

/* What temporal anti-aliasing and motion blur know of the last frame. */
typedef struct frame_past {
    bool camera_has_moved, objects_have_moved, poses_have_changed;
    vec2 jitter;                             /* pixels */
    gpu_image *resolved, *previous_resolved; /* null without temporal anti-aliasing, and with no history */
    gpu_image *speeds, *previous_speeds;     /* null for a frame in which no object moved */
    gpu_image *traces, *previous_traces;     /* of particles; null for a frame with none */
} frame_past;

/* A canvas's shapes on the GPU, in order and in pixels. */
typedef struct canvas_list {
    bool takes_effects;
    gpu_buffer *shapes;
    uint32_t count;
    gpu_address bends; /* of the lenses that come before it */
    uint32_t bend_count;
    uvec2 min, max; /* round all of them */
    uint64_t mask_bytes;
} canvas_list;

typedef struct pass_timer {
    uint32_t first, count;
    const char *names[OCHRE_MAX_PASSES];
} pass_timer;

typedef struct frame {
    ochre_context *context;
    gpu *gpu;
    const workload *load;
    ochre_view settings;
    gpu_extent size;            /* a layer for each camera */
    const view *views;          /* one for each camera */
    const view *previous_views; /* null without a history */
    uint32_t samples;           /* more than 1 only with a single camera */
    float focus;                /* how far from the cameras their subject is */
    view camera;                /* the first, with no jitter */
    uint32_t features;
    frame_constants constants;

    draw_list cameras, shadows;
    struct shadow_atlas *shadow_atlas;
    gpu_buffer *pyramid; /* null without occlusion culling */
    uint32_t cascade_count;
    uint32_t shadows_refused;
    stencil_planes stencil;
    gpu_buffer *light_masks;
    uint32_t light_cells;  /* for each camera */
    const sky_images *sky; /* null without a sky */
    gpu_buffer *decals;
    gpu_address particle_runs, listed_particles;
    gpu_buffer *posed_vertices;
    canvas_list canvas;
    deform_args deformation;
    billboards_args billboards;
    gpu_buffer *layer_lists, *layer_fragments; /* null if nothing is transparent */
    gpu_buffer *layer_panes;                   /* or if there are no particles */
    struct history *history;                   /* null for a frame with no temporal anti-aliasing or motion blur */
    frame_past past;

    struct output *output;
    gpu_image *attachments[OCHRE_ATTACHMENT_COUNT]; /* null where not asked for */
    uint32_t first_layer;                           /* of those */
    gpu_image *false_colors;                        /* of the one that the view shows */

    budget *budgets;
    bool is_exact;
    bool is_linear;   /* its picture is light, which is neither tone-mapped nor encoded */
    bool keeps_light; /* the light from before tone mapping may be read back */
    bool sky_has_changed;
    bool must_check; /* it may outgrow a pool, and must be drawn again if it does */

    pass_timer *timer; /* null unless profiling */
} frame;

/* An image with a layer for each camera, which shaders can write. */
gpu_image *frame_image(frame *frame, const char *name, gpu_format format, gpu_extent size);

/* For the finished picture. */
gpu_image *frame_picture(frame *frame);

/* Uploads for this frame; null data is zeroes. All of them come before the first pass, and share one dispatch. */
gpu_buffer *frame_upload(frame *frame, const char *name, const void *data, uint64_t size);

/* How many entries to give a pool that cannot need more than `bound`. */
uint32_t frame_budget(frame *frame, uint32_t which, uint64_t bound);

/* Zeroes a buffer alongside the commands around it. */
void frame_clear(frame *frame, gpu_buffer *buffer, uint64_t size);

/* Ever smaller copies of the scene's light, for rough glass and rough mirrors. They last until the next call. */
gpu_image *frame_blur(frame *frame, gpu_image *light);

/* Names the commands since the last call, for the profiler. */
void frame_time(frame *frame, const char *name);

uint64_t frame_pixel_count(const frame *frame);
uint64_t frame_sample_count(const frame *frame);

/* The G-buffer's size: it has a layer for each camera, or for each sample. */
gpu_extent frame_gbuffer_size(const frame *frame);

/* Workgroups for a shading kernel: each is a tile wide and SHADING_ROWS high. */
gpu_extent shading_groups(gpu_extent size);

/* Workgroups over the G-buffer for a kernel that goes by PIXEL_OF_TURN. */
gpu_extent frame_turn_groups(const frame *frame);

/* Whether an attachment is to be written, or shown. */
bool frame_wants(const frame *frame, ochre_attachment which);

/* Whether any draw goes into this kind of bin. */
bool frame_has(const frame *frame, bin_target target);

/* A kernel with those of the frame's features that it looks at. */
gpu_kernel frame_kernel(const frame *frame, const gpu_code *code, uint32_t features);

/* Declarations for what shaders reach through the frame's constants. */
void frame_read_visible(frame *frame);
void frame_read_lights(frame *frame);
gbuffer_indices frame_read_gbuffer(frame *frame, const gbuffer *gbuffer);

/* Declares a write to all of it but depth. */
gbuffer_indices frame_write_gbuffer(frame *frame, const gbuffer *gbuffer);

/* For a kernel that includes lib/motion.glsl. */
gpu_kernel frame_motion_kernel(const frame *frame, const gpu_code *code);

enum {
    SURFACE_FEATURES =
        FEATURE_LAYERED | FEATURE_MULTISAMPLED | FEATURE_SPREAD | FEATURE_MAPS | FEATURE_RARE_MAPS | FEATURE_REGIONS,
    LIGHTING_FEATURES = FEATURE_LAYERED | FEATURE_LOCAL_LIGHTS | FEATURE_SHADOWS | FEATURE_AIR | FEATURE_PROBES,
};
