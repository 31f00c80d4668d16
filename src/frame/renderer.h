/* What draws a context's frames, and keeps what lasts from one to the next. */
#pragma once

#include "frame/output.h"

enum {
    SPARE_COPIES = 16
};

/* What it takes to make sense of a group's report. */
typedef struct drawn_group {
    ochre_target target;
    budgets budgets;
} drawn_group;

/* A frame on its way through the GPU. */
typedef struct pending_frame {
    uint64_t submission; /* zero once its figures have been collected */
    ARRAY(drawn_group) groups;
    gpu_buffer *reports; /* frame_counters for each of those */
    ochre_stats stats;
} pending_frame;

typedef struct renderer {
    bool is_exact;
    bool is_profiling;
    uint64_t working_memory; /* as in ochre_desc */
    uint64_t frame_number;

    output screen;
    output *current;
    ARRAY(output *) queued; /* the targets begun in this frame */
    scene discarded;        /* takes what is meant for a target that could not be begun */
    uint32_t refused_begins;

    shadow_atlas shared_shadows; /* of bakes, and of the targets that have no window */
    sky_cache bake_sky;
    light_plan lights;
    census_notes notes;
    hardware_trees trees;
    progress progress;
    gpu_buffer *checkpoint_report;
    const struct rehearsal *rehearsal; /* for the frame being queued; nearly always null */

    pending_frame pending[GPU_FRAMES_IN_FLIGHT];
    uint32_t slot; /* that the frame being queued will take */
    pass_timer timer;
    ochre_stats stats;

    /* Of the last frame, for read-back. The image is null if there was none. */
    picture picture;
    frame_constants constants;
    ochre_image spilt_light;                /* on the host, for a tiled picture whose light the GPU had no room for */
    gpu_buffer *spare_copies[SPARE_COPIES]; /* newest first; any may be null */
    uint64_t last_copy_frame;
} renderer;

typedef struct group_check {

    bool must_check; /* once a group has been waited for, so are those after it, whose cameras may see more */
    uint32_t waits;
} group_check;

/* group.c: records the group until that is whole, and commits its history. */
ochre_result draw_group(renderer *renderer, const world *world, const camera_group *group,
                        const render_history *history, group_check *check, recording *out);

/* draw_tiles.c: the same for a group of one camera, by the output's tiling. The history has a temporal part for each
 * tile. The recording has no picture if the tiles went straight into the colour attachment. */
ochre_result draw_tiles(ochre_context *gfx, output *output, const world *world, const camera_group *group,
                        const render_history *history, group_check *check, recording *out);
void renderer_drop_spilt_light(ochre_context *gfx);

/* working_memory.c: for an output whose cameras would take `wanted` bytes, were they drawn at once. */
memory_allowance allow_memory(const ochre_context *gfx, output *output, uint64_t wanted);

/* draw_output.c */
ochre_result draw_output(ochre_context *gfx, output *output);

/* targets.c */
void targets_end_all(ochre_context *gfx);
void targets_restart(ochre_context *gfx);

/* target_order.c */
ochre_result targets_draw(ochre_context *gfx);

/* pending.c: a frame is started, takes groups, and is sent. */
ochre_result pending_start(ochre_context *gfx, pending_frame *pending, uint32_t most_groups);
void pending_add(pending_frame *pending, ochre_target target, const camera_group *group, const recording *recording);
/* `report` is null for the last tile, which goes on to be added as a group. */
void pending_add_tile(pending_frame *pending, const recording *recording, const frame_counters *report);
void pending_send(ochre_context *gfx, pending_frame *pending);
void pending_free(ochre_context *gfx, pending_frame *pending);

/* Takes the figures of every frame that has finished. */
void pending_collect(ochre_context *gfx);

/* frame_end.c: after a frame that failed, or that lacked something, the shadow maps cannot be relied on. */
void renderer_forget_shadows(ochre_context *gfx);

/* Nor, after one that failed, can anything else that it was to upload or draw. */
void frame_recover(ochre_context *gfx);

/* Puts into effect what waited for the queued draws, if there are none. */
void frame_settle(ochre_context *gfx);
void frame_drop_spare_copies(ochre_context *gfx);
