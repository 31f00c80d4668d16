/* What draws a context's frames, and keeps what lasts from one to the next. */
#pragma once

#include "frame/output.h"
#include "frame/shadow_atlas.h"
#include "passes/chain.h"

#include <ochre/readback.h>

enum {
    SPARE_COPIES = 16
};

/* Some of an output's cameras, which were drawn together. */
typedef struct flown_slice {
    ochre_target target;
    uint32_t limits[BUDGET_COUNT];
} flown_slice;

/* A frame on its way through the GPU. */
typedef struct flight {
    uint64_t submission; /* zero once its figures have been collected */
    ARRAY(flown_slice) slices;
    gpu_buffer *reports; /* frame_counters for each of those */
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
    shadow_atlas atlases[2]; /* the frame's own, and one for all else, which would push its maps out */
} shadow_plan;

typedef struct picture {
    gpu_image *image;
    chain light; /* makes the image that the tone mapper was given */
} picture;

typedef struct renderer {
    bool is_exact;
    bool is_profiling;
    gpu_image *reflectance_table;

    output screen;
    output nowhere; /* for bakes, and for what is meant for a target that could not be begun */
    output *current;
    ARRAY(output *) queued; /* the targets begun in this frame */
    uint32_t refused_begins;

    /* Working memory. */
    light_plan lights;
    shadow_plan shadows;
    gpu_buffer *spare_copies[SPARE_COPIES]; /* newest first; any may be null */
    uint64_t last_copy_frame;

    uint64_t frame_number;
    flight flights[GPU_FRAMES_IN_FLIGHT];
    pass_timer timer;
    ochre_stats stats;

    /* Of the last frame. The image is null if there was none. */
    picture picture;
    frame_constants constants;
} renderer;

/* render.c: records every pass. The GPU leaves its frame_counters at `report`. */
ochre_result render_frame(frame *frame, gpu_address report, picture *out);

/* Ends the gpu_begin_attempt that came before one of these. If it returns false, the frame must be recorded again. */
bool render_was_whole(const frame *frame);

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

/* Whether these cameras lose no sharpness by sharing the suns' maps. */
bool suns_suit_all(const ochre_context *gfx, const view *cameras, uint32_t count, float focus);
void forget_shadow_maps(renderer *renderer);

/* hiding.c: after the scene. It gives the frame a pyramid if it is to cull by occlusion. */
ochre_result prepare_hiding(frame *frame);
void hiding_learn(hiding_history *history, uint64_t frame_number, const uint32_t *tallies);

/* draw_lists.c: `list` has its views and its target already. */
void prepare_draw_list(frame *frame, draw_list *list);

/* scene.c: a frame of all that is queued, with no settings. It fills in each view's offset and first texel. */
frame frame_of_views(ochre_context *gfx, output *output, view *views, gpu_extent size);

/* How many cameras can be drawn together, up to `most`, were each to see all that is queued. At least 1. */
uint32_t cameras_at_once(const ochre_context *gfx, uint32_t most);

/* draw_output.c: the output must be the current one. */
ochre_result draw_output(ochre_context *gfx, output *output);

/* targets.c */
void targets_end_all(ochre_context *gfx);
void targets_restart(ochre_context *gfx);

/* target_order.c */
ochre_result targets_draw(ochre_context *gfx);

/* budgets.c */
typedef struct overflow {
    uint32_t count;
    bool can_do_better; /* one of those pools has grown since */
} overflow;

void budgets_init(budget *budgets);
void budget_raise(budget *budgets, int which, uint64_t wanted);
overflow budgets_follow(ochre_context *gfx, budget *budgets, const uint32_t *limits, const uint32_t *demands);

/* Of demands that no pool can grow to meet. */
void budgets_warn(const ochre_hooks *hooks, const uint32_t *demands);

/* flights.c: a flight is started, takes slices, and is sent. A slice's report comes before it is checked or added. */
ochre_result flight_start(ochre_context *gfx, flight *flight, uint32_t most_slices);
gpu_address flight_next_report(const flight *flight);
void flight_add(flight *flight, const frame *frame);
void flight_send(ochre_context *gfx, flight *flight);
void flight_free(ochre_context *gfx, flight *flight);

/* Waits for the slice, and says whether it outgrew a pool that has now grown. */
ochre_result flight_check(flight *flight, const frame *frame, bool *must_redraw);

/* Takes the figures of every frame that has finished. */
void flights_collect(ochre_context *gfx);

/* frame_end.c: nothing that a failed frame was to upload or draw can be relied on. */
void frame_recover(ochre_context *gfx);

/* tickets.c */
ochre_result ticket_for_image(ochre_context *gfx, gpu_image *source, ochre_pixel_format format, ochre_ticket *out);
void tickets_drop_spares(ochre_context *gfx);

/* Waits, gives an image as ochre_texture_read does, and destroys the ticket. */
ochre_result ticket_redeem(ochre_context *gfx, ochre_ticket ticket, ochre_image *out);
