#include "frame/offscreen.h"

#include "scene/tracing.h"

/* A group's working memory is about 40 bytes for each of these, or with paths 200. */
#define GROUP_PIXELS (1u << 22)
#define TRACED_GROUP_PIXELS (1u << 20)

static uint32_t group_size(const ochre_context *gfx, const scene *scene, const camera_array *cameras)
{
    uint32_t pixels = imaging_is_traced(&cameras->like.imaging) ? TRACED_GROUP_PIXELS : GROUP_PIXELS;
    uint32_t most = render_cameras_at_once(&gfx->resources, scene, 1, pixels / (cameras->width * cameras->height));
    uint32_t together = MAX(cameras->together, 1);
    uint32_t groups = divide_up(cameras->count / together, MAX(most / together, 1));
    /* Groups of one size share their images. */
    return divide_up(cameras->count / together, groups) * together;
}

static ochre_result draw_groups(ochre_context *gfx, const world_desc *desc, const camera_array *cameras, view *views)
{
    renderer *renderer = gfx->renderer;
    budgets budgets = budgets_first();
    const render_history history = {&budgets, &renderer->shared_shadows, &renderer->bake_sky, &renderer->trees};
    /* A map that a custom shader shapes is known by its frame's number, and these frames have none of their own. */
    shadow_atlas_forget(history.shadows);

    world world;
    TRY(world_make(desc, &world));
    camera_group group = cameras->like;
    group.views = views;
    group.is_exact = true;

    for (uint32_t first = 0; first < cameras->count; first += desc->most_cameras) {
        group.count = MIN(desc->most_cameras, cameras->count - first);
        group.progress = progress_part(renderer->progress, first, group.count, cameras->count);
        for (uint32_t i = 0; i < group.count; i++)
            views[i] = cameras->view_at(cameras->user, first + i);
        group_check check = {0};
        recording drawn;
        TRY(draw_group(renderer, &world, &group, &history, &check, &drawn));
        if (drawn.checkpoint)
            budgets_warn(&gfx->hooks, ((frame_counters *)renderer->checkpoint_report->mapped)->demands);
        cameras->take(cameras->user, &drawn, first);
        TRY(gpu_submit(gfx->gpu));
    }
    return OCHRE_OK;
}

ochre_result render_offscreen(ochre_context *gfx, scene *scene, const camera_array *cameras)
{
    if (cameras->count == 0) return OCHRE_OK;
    const world_desc desc = {&gfx->resources,
                             scene,
                             gfx->time,
                             gfx->renderer->frame_number,
                             group_size(gfx, scene, cameras),
                             .notes = imaging_is_traced(&cameras->like.imaging) ? &gfx->renderer->notes : NULL};
    view *views = NEW(&gfx->hooks, view, desc.most_cameras);
    if (!views) return OCHRE_ERROR_MEMORY;
    ochre_result result = draw_groups(gfx, &desc, cameras, views);
    if (result != OCHRE_OK) {
        gpu_submit(gfx->gpu);
        frame_recover(gfx);
    }

    memory_free(&gfx->hooks, views);
    return result;
}
