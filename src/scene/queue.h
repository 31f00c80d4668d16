/* All that has been queued for the frame, or for a target. */
#pragma once

#include "resources/call_site.h"
#include "resources/workload.h"
#include "scene/batch_list.h"
#include "scene/canvas.h"
#include "scene/choices.h"
#include "scene/copies.h"
#include "scene/daylight.h"
#include "scene/deformation.h"
#include "scene/particles.h"
#include "scene/probes.h"
#include "shared/billboards.h"
#include "shared/marks.h"

#include <ochre/layers.h>
#include <ochre/light.h>

/* Where the boxes of a segment's chunks are. */
typedef enum segment_boxes {
    BOXES_NONE,
    BOXES_OF_BATCH,
    BOXES_LISTED, /* among those of the queue's copies */
    BOXES_PLACED, /* among those that the GPU works out */
} segment_boxes;

typedef struct queued_segment {
    segment run; /* unless it is a batch's own, its instances are a byte offset among the frame's */
    segment_boxes boxes;
    uint32_t first_box;
} queued_segment;

/* Of a light that has any. These are the GPU's numbers, which outlast a texture's handle until the frame is drawn. */
typedef struct light_patterns {
    uint32_t light; /* its place in the queue */
    uint32_t cookie, profile;
} light_patterns;

typedef struct scene_queue {

    /* Immediate draws go straight into mapped memory: one buffer for each frame in flight. */
    gpu_buffer *instance_buffers[GPU_FRAMES_IN_FLIGHT];
    uint32_t slot; /* of the one in use */
    instance *instances;
    uint32_t instance_count, instance_capacity;

    copy_queue copies;
    batch_list batches;
    choice_list choices;
    uint32_t instances_in_segments; /* with those of copies */
    ARRAY(queued_segment) segments;
    ARRAY(draw_extra) extras;
    ARRAY(billboard) billboards;
    deformation_queue deformations;
    workload load;
    canvas canvas;
    ARRAY(decal) decals;
    particle_queue particles;
    ARRAY(fog_volume) fog_volumes;

    ochre_light suns[OCHRE_MAX_DIRECTIONAL_LIGHTS];
    ARRAY(ochre_light) lights;
    ARRAY(light_patterns) patterns;
    uint32_t sun_count;
    sky_hour daylight; /* from scene_settle_daylight, if there is a sky */
    uint32_t lights_refused;
    bool is_anchored;   /* something in it has a place of its own in the world */
    bool has_moved;     /* a draw has another transform than in the last frame */
    detail_range range; /* of the draws with options that are queued from now on */
    bool has_ranges;

    ochre_draw_mode mode;
    uint32_t mode_extra; /* shared by the draws in this mode that need none of their own; zero for the plain mode */
    uint32_t last_mode_extra; /* the greatest so far */
    bool has_layers, has_first_person;

    probe_queue local;
} scene_queue;

/* Among the frame's instances, which are those of immediate draws and of copies. */
static inline uint32_t queue_next_place(const scene_queue *queue)
{
    return queue->instance_count + queue->copies.instance_count;
}

/* Null for an index that draws share. */
static inline draw_extra *queue_own_extra(const scene_queue *queue, uint32_t index)
{
    return index < DRAW_MODE_COUNT ? NULL : &queue->extras.items[index - DRAW_MODE_COUNT];
}

static inline bool queue_needs_extra(const scene_queue *queue, const ochre_draw_options *options)
{
    return options->tint || options->previous_world_from_mesh || options->dissolve != 0 || queue->range.far != 0;
}

/* Whether a draw needs the twin of its material. */
static inline bool queue_dissolves(const scene_queue *queue, float dissolve)
{
    return dissolve != 0 || queue->range.fade > 0;
}

/* ochre_draw_mesh_with, for a pose that may have names. It recalls no motion from the id. */
void queue_draw(ochre_context *gfx, ochre_mesh mesh, ochre_material material, const ochre_mat4 *world_from_mesh,
                const ochre_draw_options *options, const pose_names *names);

/* Takes the next place among the instances, and draws nothing in it. */
ochre_result queue_leave_gap(ochre_context *gfx);

/* Gives its index among the frame's. */
ochre_result queue_add_extra(ochre_context *gfx, const ochre_mat4 *world_from_mesh, const ochre_draw_options *options,
                             uint32_t *index);

/* Reports a draw whose transform is not finite. */
ochre_result queue_refuse_transform(ochre_context *gfx, call_site site);

/* All but its islands. A null transform leaves it where it is. */
static inline void queue_count_batch(scene_queue *queue, queued_draws *queued, const batch *batch,
                                     const ochre_mat4 *world_from_batch)
{
    queued->batch_count++;
    queued->exist = true;
    queue->has_moved |= batch->moves.count > 0;
    workload_merge(&queue->load, &batch->load, world_from_batch);
}

/* Whether anything in it is measured from the scene's origin. Suns and 2D are not. */
bool queue_has_places(const scene_queue *queue);

/* Ends the run of immediate draws and copies, if there is one. */
ochre_result queue_close_segment(const ochre_hooks *hooks, scene_queue *queue);

/* The GPU must have finished the frame that last used `slot`. */
void queue_empty(scene_queue *queue, const bin_table *bins, uint32_t slot);
