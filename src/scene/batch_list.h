/* The batches that a scene has drawn, in place or as copies: what rays must know of them without visiting instances. */
#pragma once

#include "resources/batch.h"

typedef struct listed_batch {
    const batch_census *census;
    uint64_t revision;
    uint32_t times;
    bool is_merged;
} listed_batch;

/* One draw of a merged batch. */
typedef struct merged_draw {
    ochre_mat4 world_from_batch;
    ochre_dvec3 shift; /* of the tree's origin from the scene's, in place of the matrix's own */
    gpu_address tree;
    uint32_t segment, place, count;
} merged_draw;

typedef struct batch_list {
    ARRAY(listed_batch) batches;
    ARRAY(merged_draw) merged;
} batch_list;

/* Makes room for one more draw of a prepared batch, and merges that if the scene is known to need rays. */
ochre_result batch_list_prepare(ochre_context *gfx, batch *batch);

/* Its instances start at that place of that segment. */
void batch_list_add(ochre_context *gfx, batch *batch, const ochre_mat4 *world_from_batch, uint32_t segment,
                    uint32_t place);
