/* What draws a context's frames, and keeps what lasts from one to the next. */
#pragma once

#include "frame/history.h"
#include "frame/shadow_atlas.h"
#include "passes/chain.h"

/* A frame on its way through the GPU. */
typedef struct flight {
    uint64_t submission; /* zero once its figures have been collected */
    gpu_buffer *counters;
    uint32_t limits[BUDGET_COUNT];
    ochre_stats stats;
} flight;

/* The frame's point and spot lights, in the order of the queue. */
typedef struct light_plan {
    ARRAY(local_light) records;
    ARRAY(vec4) spheres; /* round all that each one lights */
} light_plan;

typedef struct shadow_plan {
    ARRAY(view) views;
    ARRAY(atlas_request) requests;
    shadow_atlas atlas;
} shadow_plan;

typedef struct sky_cache {
    sky_images images;
    uint64_t hash; /* of the record that they were made from; zero: none */
} sky_cache;

/* What occlusion culling keeps of the last frame that had it. */
typedef struct hiding_history {
    uint64_t frame;
    const gpu_buffer *pyramid;
    view camera;
    uint64_t rests_until;
} hiding_history;

typedef struct renderer {
    bool is_exact;
    bool is_profiling;
    gpu_image *reflectance_table;
    budget budgets[BUDGET_COUNT];
    light_plan lights;
    shadow_plan shadows;
    hiding_history hiding;
    sky_cache sky;
    history history;

    uint64_t frame_number;
    flight flights[GPU_FRAMES_IN_FLIGHT];
    ochre_stats stats;

    /* Of the last frame; null if there was none. */
    gpu_image *picture;
    chain light; /* makes the image that the tone mapper was given */
    frame_constants constants;
} renderer;

/* render.c: records the whole frame, and leaves its images in the renderer. */
ochre_result render_frame(frame *frame, flight *flight);

/* The same up to the scene's light, with no post-processing. */
ochre_result render_light(frame *frame, gpu_image **light);

/* The same up to the G-buffer, with no lighting. */
ochre_result render_surfaces(frame *frame, gbuffer *gbuffer);

/* stack.c: runs the view's effects and leaves the last of them waiting for pass_output. */
void run_stack(frame *frame, chain *pending, const gbuffer *gbuffer, chain *light);

/* scene.c, lights.c and probes.c: upload what was queued, and size what the passes will need. */
ochre_result prepare_scene(frame *frame);
ochre_result prepare_lights(frame *frame);
void prepare_probes(frame *frame);

/* sky.c: after the lights, since the first is its sun. */
ochre_result prepare_sky(frame *frame);
void sky_cache_free(gpu *gpu, sky_cache *cache);

/* canvas.c: for an image of the frame's size, and its first camera. */
ochre_result prepare_canvas(frame *frame, canvas *canvas, canvas_list *list);

/* shadow_maps.c: chooses the frame's maps, and tells the lights of theirs. */
ochre_result plan_shadows(frame *frame, light_plan *lights);

/* hiding.c: after the scene. It gives the frame a pyramid if it is to cull by occlusion. */
void prepare_hiding(frame *frame);
void hiding_learn(renderer *renderer, const uint32_t *tallies);

/* draw_lists.c: `list` has its views and its target already. */
void prepare_draw_list(frame *frame, draw_list *list);

/* flights.c */
ochre_result flights_create(ochre_context *gfx);

/* A frame of all that is queued, with no settings. It fills in each view's offset and first texel. */
frame frame_of_views(ochre_context *gfx, view *views, gpu_extent size);

/* Waits for what has been recorded of an offscreen frame, and says whether it outgrew a pool that has now grown. */
ochre_result frame_check_pools(const frame *frame, bool *must_redraw);

/* Nothing that a failed frame was to upload or draw can be relied on. */
void frame_recover(ochre_context *gfx);

/* Takes the figures of every frame that has finished. Returns whether one outgrew a pool that can still grow. */
bool flights_collect(ochre_context *gfx);
