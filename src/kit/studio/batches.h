/* Groups the views that can be drawn in one call. */
#pragma once

#include "kit/studio/capture.h"
#include "kit/studio/plan.h"

enum {
    WINDOW_VIEWS = 256 /* sorted by size and time together; few, so that files appear roughly in order */
};

typedef struct view_batch {
    shot_batch shots;
    const dataset_view *views[MAX_BATCH_SHOTS];
} view_batch;

/* Start with the plan, the studio and zeros. */
typedef struct batcher {
    const plan *plan;
    ochre_studio *studio;
    const dataset_view *window[WINDOW_VIEWS];
    uint32_t count, taken; /* of the window */
    uint32_t passed;       /* of the shard */
} batcher;

/* Returns false when no view with something to write is left. */
bool batcher_next(batcher *batcher, view_batch *out);
