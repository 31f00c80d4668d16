/* Draws one camera's picture in tiles: a sweep over them for each part of the survey, and one for the picture. */
#include "frame/renderer.h"
#include "resources/attachment.h"

typedef struct tiled_job {
    ochre_context *gfx;
    output *output;
    const world *world;
    const camera_group *whole;
    const render_history *history;
    group_check *check;
    const texture *color; /* takes the tiles as they come; null: `joined` does */
    gpu_image *joined;
    survey survey;
    picture_tile tile;
    view drawn_view, previous_view;
    camera_group group;
} tiled_job;

/* A whole picture beside the attachment would be the largest image of all, so there is one only if it is needed. */
static const texture *direct_target(const ochre_context *gfx, const output *output)
{
    const scene *scene = &output->scene;
    uvec2 size = output->tiling.picture_size;
    bool is_stretched = size.x != scene->settings.width || size.y != scene->settings.height;
    if (output_is_shown(output) || output->tiling.joins_light || is_stretched || canvas_count(&scene->queue.canvas) ||
        workload_shows(&scene->queue.load, output_source(output)))
        return NULL;
    return pool_get(&gfx->resources.textures, output->attachments[OCHRE_ATTACHMENT_COLOR].id);
}

/* In the tile's own images. */
static gpu_region kept_region(const picture_tile *tile)
{
    return (gpu_region){0,
                        tile->first.x - tile->corner.x,
                        tile->first.y - tile->corner.y,
                        tile->end.x - tile->first.x,
                        tile->end.y - tile->first.y,
                        0,
                        1};
}

void renderer_drop_spilt_light(ochre_context *gfx)
{
    memory_free(&gfx->hooks, gfx->renderer->spilt_light.pixels);
    gfx->renderer->spilt_light = (ochre_image){0};
}

static ochre_result spill_light(ochre_context *gfx, const recording *drawn)
{
    const size_t texel_bytes = sizeof(uint16_t[4]);
    const picture_tile *tile = drawn->frame.tile;
    uvec2 size = tile->whole->size;
    ochre_image *light = &gfx->renderer->spilt_light;
    if (light->width != size.x || light->height != size.y) {
        renderer_drop_spilt_light(gfx);
        void *pixels = memory_resize(&gfx->hooks, NULL, (size_t)size.x * size.y, texel_bytes);
        if (!pixels) return OCHRE_ERROR_MEMORY;
        *light = (ochre_image){size.x, size.y, OCHRE_RGBA16F, 1, .pixels = pixels};
    }
    char *first = (char *)light->pixels + ((size_t)tile->first.y * size.x + tile->first.x) * texel_bytes;
    return gpu_download(gfx->gpu, picture_light(gfx->gpu, &drawn->picture), kept_region(tile), texel_bytes, first,
                        size.x * texel_bytes);
}

static void keep_tile(tiled_job *job, const recording *drawn)
{
    const picture_tile *tile = &job->tile;
    gpu_image *image = job->output->tiling.joins_light ? drawn->light.image : drawn->picture.image;
    if (!job->color) {
        job->joined = tile_join(&drawn->frame, image);
        return;
    }
    gpu_region from = kept_region(tile);
    gpu_region to = {0, tile->first.x, tile->first.y, from.width, from.height, job->whole->attachments.first_layer, 1};
    attachment_copy(drawn->frame.gpu, job->color, image, (uvec2){from.x, from.y}, to);
}

/* Each tile is checked, which also makes it a submission of its own. */
static ochre_result draw_tile(tiled_job *job, uint32_t index, recording *drawn)
{
    const tiling *tiling = &job->output->tiling;
    tiling_place(tiling, index, &job->tile);
    job->drawn_view = tile_view(tiling, &job->tile, job->whole->views);
    job->previous_view = tile_view(tiling, &job->tile, job->whole->previous_views);
    render_history history = *job->history;
    history.occlusion = NULL;
    history.temporal += index;
    job->group.progress = progress_part(job->whole->progress, index, 1, tiling->count);
    job->check->must_check = true;
    return draw_group(job->gfx->renderer, job->world, &job->group, &history, job->check, drawn);
}

static ochre_result run_sweep(tiled_job *job, sweep sweep, recording *drawn)
{
    renderer *renderer = job->gfx->renderer;
    const tiling *tiling = &job->output->tiling;
    job->tile.is_final = sweep == SWEEP_FINAL;
    job->group.goal = sweep_goal(tiling, sweep);
    job->group.attachments = job->tile.is_final ? job->whole->attachments : (attachment_images){0};
    for (uint32_t index = 0; index < tiling->count; index++) {
        TRY(draw_tile(job, index, drawn));
        survey_take(tiling, sweep, drawn, &job->survey);
        if (!job->tile.is_final) continue;
        keep_tile(job, drawn);
        if (job->group.keeps_light) TRY(spill_light(job->gfx, drawn));
        pending_add_tile(&renderer->pending[renderer->slot], drawn,
                         index + 1 < tiling->count ? renderer->checkpoint_report->mapped : NULL);
    }
    survey_finish(sweep, &drawn->frame, &job->survey);
    return OCHRE_OK;
}

ochre_result draw_tiles(ochre_context *gfx, output *output, const world *world, const camera_group *group,
                        const render_history *history, group_check *check, recording *out)
{
    tiled_job job = {
        gfx,
        output,
        world,
        group,
        history,
        check,
        direct_target(gfx, output),
        .survey.stride = output->tiling.stride,
        .survey.glow_stride = output->tiling.glow_stride,
        .tile = {.whole = group->views, .survey = &job.survey},
        .group = *group,
    };
    job.group.views = &job.drawn_view;
    job.group.previous_views = &job.previous_view;
    job.group.tile = &job.tile;
    job.group.is_exact = true;
    job.group.keeps_light = group->keeps_light && !output->tiling.joins_light;
    for (sweep sweep = 0; sweep < SWEEP_COUNT; sweep++)
        if (output->tiling.sweeps[sweep]) TRY(run_sweep(&job, sweep, out));
    return render_join_tiles(&job.group, job.joined, out);
}
