/* All that has been queued for the frame, or for a target. */
#pragma once

#include "resources/workload.h"
#include "scene/canvas.h"
#include "scene/deformation.h"
#include "scene/particles.h"
#include "scene/probes.h"
#include "shared/billboards.h"
#include "shared/marks.h"

#include <ochre/light.h>

/* A batch whose origin is not the scene's. */
typedef struct shifted_batch {
    uint32_t segment;
    uint64_t size; /* of its buffer, which starts with its chunks */
    ochre_dvec3 offset;
} shifted_batch;

typedef struct scene_queue {

    /* Immediate draws go straight into mapped memory: one buffer for each frame in flight. */
    gpu_buffer *instance_buffers[GPU_FRAMES_IN_FLIGHT];
    uint32_t slot; /* of the one in use */
    instance *instances;
    uint32_t instance_count, instance_capacity;
    uint32_t instances_in_segments;

    ARRAY(segment) segments; /* those of immediate draws hold a byte offset in place of an address */
    ARRAY(shifted_batch) shifts;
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

    probe_queue local;
} scene_queue;

/* Ends the run of immediate draws, if there is one. */
ochre_result queue_close_segment(const ochre_hooks *hooks, scene_queue *queue);

/* The GPU must have finished the frame that last used `slot`. */
void queue_empty(scene_queue *queue, const bin_table *bins, uint32_t slot);
