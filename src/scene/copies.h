/* Copies: a batch, or a model's parts, drawn under a transform. The CPU writes one record for each, and the GPU writes
 * their instances among the immediate draws. */
#pragma once

#include "resources/batch.h"
#include "shared/copies.h"

/* The box round the copies that have instances in a chunk. It holds for the chunk if they fill it. */
typedef struct listed_box {
    wide_box bounds;
    uint32_t filled;
} listed_box;

typedef struct queued_details {
    copy_details shared; /* but for `first_extra`, which depends on whether the frame needs motion */
    uint32_t instance_count, source_extra_count;
} queued_details;

typedef struct copy_queue {
    ARRAY(copy_job) jobs;
    ARRAY(queued_details) details;
    ARRAY(listed_box) boxes;
    uint32_t boxes_in_segments;
    uint32_t placed_box_count; /* of the large copies, which the GPU takes from their batch's */
    uint32_t instance_count;
} copy_queue;

/* Of the options it reads the tint, the id, the previous transform and the dissolve, for which the batch's materials
 * must be twins. */
ochre_result copies_add(ochre_context *gfx, batch *batch, const ochre_mat4 *world_from_batch,
                        const ochre_draw_options *options);

/* Ends the boxes of a run of instances that has copies in it. */
ochre_result copies_close_boxes(const ochre_hooks *hooks, copy_queue *queue, uint32_t instance_count);

void copies_clear(copy_queue *queue);
void copies_free(const ochre_hooks *hooks, copy_queue *queue);
