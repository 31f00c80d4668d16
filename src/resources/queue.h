/* All that has been queued for the frame, or for a target. */
#pragma once

#include "resources/canvas.h"
#include "resources/deformation.h"
#include "resources/particles.h"
#include "resources/probe.h"
#include "resources/workload.h"
#include "shared/billboards.h"
#include "shared/marks.h"

#include <ochre/light.h>

typedef struct frame_queue {
    /* These pass from each queue to the next, since all of a frame's are drawn when it ends. */
    uint64_t number;    /* counts restarts */
    ochre_result error; /* the first */
    uint32_t error_count;
    uint32_t flight;
    uint32_t batch_count;
    bool has_company;               /* a target has been begun */
    bool bins_in_company[MAX_BINS]; /* that have draws in other queues */

    /* Immediate draws go straight into mapped memory: one buffer for each frame in flight. */
    gpu_buffer *instance_buffers[GPU_FRAMES_IN_FLIGHT];
    instance *instances;
    uint32_t instance_count, instance_capacity;
    uint32_t instances_in_segments;

    ARRAY(segment) segments; /* those of immediate draws hold a byte offset in place of an address */
    ARRAY(draw_extra) extras;
    ARRAY(billboard) billboards;
    deformation_queue deformations;
    workload load;
    canvas canvas;
    ARRAY(decal) decals;
    particle_queue particles;

    ochre_light suns[OCHRE_MAX_DIRECTIONAL_LIGHTS];
    ARRAY(ochre_light) lights;
    uint32_t sun_count;
    uint32_t lights_refused;
    bool has_moved;     /* a draw has another transform than in the last frame */
    detail_range range; /* of the draws with options that are queued from now on */
    bool has_ranges;
    bool is_bake; /* it stands in for the frame's own while a bake's scene function runs */
    probe_queue local;
} frame_queue;

/* Ends the run of immediate draws, if there is one. */
ochre_result queue_close_segment(ochre_context *gfx);

/* What records_replace wants to know. */
uint32_t queue_next_batch(const frame_queue *queue);

/* Forgets the meshes and batches alone. The GPU must have done with them. */
void queue_drop_draws(ochre_context *gfx);

/* Empties the queue. The GPU must have finished the frame that last used `flight`. */
void queue_restart(ochre_context *gfx, uint32_t flight);

/* Empties a target's, and leaves the rest of the frame alone. */
void queue_empty(ochre_context *gfx);

/* Moves the context's queue to `keep`, and goes on with `next`. */
void queue_exchange(ochre_context *gfx, frame_queue *keep, const frame_queue *next);

void queue_free(ochre_context *gfx, frame_queue *queue);
