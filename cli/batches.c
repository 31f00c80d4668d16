#include "batches.h"

#include <stdlib.h>

static const uint64_t BATCH_PIXELS = 1 << 21; /* about a 1080p frame, which fills a GPU */

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_settings(const shot *a, const shot *b)
{
    if (a->width != b->width) return ORDER(a->width, b->width);
    if (a->height != b->height) return ORDER(a->height, b->height);
    if (a->has_time != b->has_time) return ORDER(a->has_time, b->has_time);
    return ORDER(a->time, b->time);
}

static int compare_shots(const void *first, const void *second)
{
    const shot *a = *(const shot *const *)first;
    const shot *b = *(const shot *const *)second;
    int order = compare_settings(a, b);
    return order ? order : ORDER(a, b);
}

static bool next_window(batcher *batcher)
{
    const plan *plan = batcher->plan;
    batcher->count = batcher->taken = 0;
    while (plan->first + batcher->passed < plan->end && batcher->count < WINDOW_VIEWS) {
        uint32_t index = plan->first + batcher->passed++;
        if (plan->wanted[index]) batcher->window[batcher->count++] = &plan->views.shots[index];
    }
    qsort(batcher->window, batcher->count, sizeof(const shot *), compare_shots);
    return batcher->count > 0;
}

static bool has_room(const batch *batch, const shot *shot)
{
    uint64_t rows = (uint64_t)(batch->count + 1) * shot->height;
    return batch->count < MAX_BATCH_VIEWS && rows * shot->width <= BATCH_PIXELS && rows <= OCHRE_MAX_IMAGE_SIDE &&
           compare_settings(batch->shots[0], shot) == 0;
}

bool batcher_next(batcher *batcher, batch *out)
{
    if (batcher->taken == batcher->count && !next_window(batcher)) return false;
    out->count = 0;
    do {
        const shot *shot = batcher->window[batcher->taken++];
        out->shots[out->count] = shot;
        out->wanted[out->count++] = batcher->plan->wanted[shot - batcher->plan->views.shots];
    } while (batcher->taken < batcher->count && has_room(out, batcher->window[batcher->taken]));
    return true;
}
