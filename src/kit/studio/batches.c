#include "kit/studio/batches.h"

#include "kit/studio/studio.h"

#include <stdlib.h>

static const uint64_t BATCH_PIXELS = 1 << 21; /* about a 1080p frame, which fills a GPU */

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_settings(const ochre_shot *a, const ochre_shot *b)
{
    if (a->width != b->width) return ORDER(a->width, b->width);
    if (a->height != b->height) return ORDER(a->height, b->height);
    return compare_times(shot_time(a), shot_time(b));
}

static int compare_views(const void *first, const void *second)
{
    const dataset_view *a = *(const dataset_view *const *)first;
    const dataset_view *b = *(const dataset_view *const *)second;
    int order = compare_settings(&a->shot, &b->shot);
    return order ? order : ORDER(a, b);
}

static bool next_window(batcher *batcher)
{
    const plan *plan = batcher->plan;
    batcher->count = batcher->taken = 0;
    while (plan->first + batcher->passed < plan->end && batcher->count < WINDOW_VIEWS) {
        uint32_t index = plan->first + batcher->passed++;
        if (plan->wanted[index]) batcher->window[batcher->count++] = &plan->list.views[index];
    }
    qsort(batcher->window, batcher->count, sizeof(const dataset_view *), compare_views);
    return batcher->count > 0;
}

static bool has_room(const shot_batch *batch, const ochre_shot *shot)
{
    uint64_t rows = (uint64_t)(batch->count + 1) * shot->height;
    return batch->count < MAX_BATCH_SHOTS && rows * shot->width <= BATCH_PIXELS && rows <= OCHRE_MAX_IMAGE_SIDE &&
           compare_settings(batch->shots[0], shot) == 0;
}

/* A shot that cannot be aimed fails again when it is drawn. */
static ochre_light_mode light_of(const batcher *batcher)
{
    ochre_camera camera = {0};
    ochre_studio_aim(batcher->studio, &batcher->window[batcher->taken]->shot, &camera);
    return studio_light_from(batcher->studio, camera.position, true);
}

bool batcher_next(batcher *batcher, view_batch *out)
{
    if (batcher->taken == batcher->count && !next_window(batcher)) return false;
    shot_batch *shots = &out->shots;
    shots->count = 0;
    const ochre_light_mode light = light_of(batcher);
    do {
        const dataset_view *view = out->views[shots->count] = batcher->window[batcher->taken++];
        shots->shots[shots->count] = &view->shot;
        shots->wanted[shots->count++] = batcher->plan->wanted[view - batcher->plan->list.views];
    } while (batcher->taken < batcher->count && has_room(shots, &batcher->window[batcher->taken]->shot) &&
             light_of(batcher) == light);
    return true;
}
