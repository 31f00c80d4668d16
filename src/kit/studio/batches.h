/* Groups the views that can be drawn in one call. */
#pragma once

#include "kit/studio/capture.h"
#include "kit/studio/easel.h"

typedef struct view_batch {
    shot_batch shots;
    const dataset_view *views[MAX_BATCH_SHOTS];
    ochre_light_mode light;
} view_batch;

typedef struct queued_view {
    const dataset_view *view;
    uint32_t window;
} queued_view;

typedef struct batcher {
    const plan *plan;
    easel *easel;
    queued_view *queue; /* the views that are wanted */
    uint32_t taken;
} batcher;

ochre_result batcher_create(const plan *plan, easel *easel, batcher *out);
void batcher_free(batcher *batcher);

/* Gives the easel the batch's look. Frames that go to one place come in their order. */
ochre_result batcher_next(batcher *batcher, view_batch *out);

static inline bool batcher_is_done(const batcher *batcher)
{
    return batcher->taken == batcher->plan->wanted_count;
}
