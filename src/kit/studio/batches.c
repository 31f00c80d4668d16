#include "kit/studio/batches.h"

#include "base/common.h"
#include "kit/studio/studio.h"

#include <stdlib.h>

static const uint64_t BATCH_PIXELS = 1 << 21; /* about a 1080p frame, which fills a GPU */
static const uint32_t WINDOW_VIEWS = 256;     /* sorted together; few, so that files appear roughly in order */

static int compare_settings(const dataset_view *a, const dataset_view *b)
{
    if (a->shot.width != b->shot.width) return ORDER(a->shot.width, b->shot.width);
    if (a->shot.height != b->shot.height) return ORDER(a->shot.height, b->shot.height);
    int order = compare_looks(&a->look, &b->look);
    return order ? order : compare_times(shot_time(&a->shot), shot_time(&b->shot));
}

/* Each panorama is loaded once. */
static int compare_queued(const void *first, const void *second)
{
    const queued_view *a = first;
    const queued_view *b = second;
    int order = compare_names(a->view->look.panorama, b->view->look.panorama);
    if (!order) order = ORDER(a->window, b->window);
    if (!order) order = compare_settings(a->view, b->view);
    return order ? order : ORDER(a->view, b->view);
}

ochre_result batcher_create(const plan *plan, easel *easel, batcher *out)
{
    *out = (batcher){plan, easel, NEW(plan->hooks, queued_view, plan->wanted_count)};
    if (!out->queue) return OCHRE_ERROR_MEMORY;
    uint32_t count = 0;
    for (uint32_t i = plan->first; i < plan->end; i++)
        if (plan->wanted[i]) out->queue[count++] = (queued_view){&plan->list.views[i], i / WINDOW_VIEWS};
    if (plan->request->destination == TO_FILES) qsort(out->queue, count, sizeof *out->queue, compare_queued);
    return OCHRE_OK;
}

void batcher_free(batcher *batcher)
{
    memory_free(batcher->plan->hooks, batcher->queue);
}

static bool has_room(const view_batch *batch, const dataset_view *view)
{
    uint64_t rows = (uint64_t)(batch->shots.count + 1) * view->shot.height;
    return batch->shots.count < MAX_BATCH_SHOTS && rows * view->shot.width <= BATCH_PIXELS &&
           rows <= OCHRE_MAX_IMAGE_SIDE && compare_settings(batch->views[0], view) == 0;
}

ochre_result batcher_next(batcher *batcher, view_batch *out)
{
    const plan *plan = batcher->plan;
    ochre_studio *studio = batcher->easel->studio;
    shot_batch *shots = &out->shots;
    TRY(easel_dress(batcher->easel, plan, &batcher->queue[batcher->taken].view->look));
    for (shots->count = 0; !batcher_is_done(batcher); batcher->taken++) {
        const dataset_view *view = batcher->queue[batcher->taken].view;
        if (shots->count && !has_room(out, view)) break;
        ochre_camera camera;
        TRY(ochre_studio_aim(studio, &view->shot, &camera));
        ochre_light_mode light = studio_light_from(studio, camera.position, true);
        if (shots->count && light != out->light) break;
        out->light = light;
        out->views[shots->count] = view;
        shots->shots[shots->count] = &view->shot;
        shots->wanted[shots->count++] = plan->wanted[view - plan->list.views];
    }
    return OCHRE_OK;
}
