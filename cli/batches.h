/* Groups the views that can be drawn in one call. No view depends on the others in its batch: cameras share shadow maps
 * only without multisampling, which pictures have, while depth, normals and ids have no light. */
#pragma once

#include "plan.h"

enum {
    MAX_BATCH_VIEWS = 64,
    WINDOW_VIEWS = 256, /* sorted by size and time together; few, so that files appear roughly in order */
};

/* Views of one size and time. */
typedef struct batch {
    const shot *shots[MAX_BATCH_VIEWS];
    uint8_t wanted[MAX_BATCH_VIEWS];
    uint32_t count;
} batch;

/* Start with the plan and zeros. */
typedef struct batcher {
    const plan *plan;
    const shot *window[WINDOW_VIEWS];
    uint32_t count, taken; /* of the window */
    uint32_t passed;       /* of the shard */
} batcher;

/* Returns false when no view with something to write is left. */
bool batcher_next(batcher *batcher, batch *out);
