/* Casts the user's rays into what is queued, and brings back what they met. */
#include "frame/renderer.h"
#include "render/views.h"
#include "resources/checks.h"

#include <string.h>

_Static_assert(sizeof(ray_result) == sizeof(ochre_ray_hit), "they are copied");

typedef struct ray_array {
    const ochre_ray *rays;
    const float *reaches;
    ochre_ray_hit *hits;
    uint32_t count;
} ray_array;

static ochre_result check_rays(const ochre_hooks *hooks, ray_array all)
{
    if (!all.rays || !all.hits) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "ochre_cast_rays: an array is null");
    for (uint32_t i = 0; i < all.count; i++) {
        const char *problem = NULL;
        if (!ochre_vec3_is_finite(all.rays[i].origin)) problem = "its origin is not finite";
        if (!is_direction(all.rays[i].direction)) problem = "its direction is zero or not finite";
        if (all.reaches && !(all.reaches[i] >= 0)) problem = "its reach is negative or not a number";
        if (problem) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "ochre_cast_rays: ray %u: %s", i, problem);
    }
    return OCHRE_OK;
}

static gpu_address upload_rays(const frame *frame, ray_array run)
{
    gpu_address address = gpu_scratch_buffer(frame->gpu, "rays", run.count * sizeof(traced_ray))->address;
    traced_ray *staged = gpu_stage(frame->gpu, address, run.count * sizeof *staged);
    for (uint32_t i = 0; staged && i < run.count; i++)
        staged[i] = (traced_ray){ochre_vec3_sub(run.rays[i].origin, frame->views->origin),
                                 run.reaches ? run.reaches[i] : FARTHEST_RAY,
                                 ochre_vec3_normalize(run.rays[i].direction), RAY_FIRM};
    return address;
}

static void record_run(const frame *frame, ray_array run, gpu_buffer *results)
{
    gpu *gpu = frame->gpu;
    const uint32_t words[2 + CAST_CURSORS] = {run.count};
    ray_queue queue = {
        .rays = upload_rays(frame, run),
        .hits = gpu_scratch_buffer(gpu, "hits", run.count * sizeof(ray_hit))->address,
        .counts = gpu_scratch_upload(gpu, "counts of rays", words, sizeof words)->address,
    };
    cast_queue(frame, queue, run.count, queue.counts + 2 * sizeof *words);
    ray_results_args args = {
        queue.hits, gpu_scratch_buffer(gpu, "results of rays", run.count * sizeof(ray_result))->address, run.count};
    run_after_all(frame, (gpu_kernel){&shader_ray_results_comp}, run.count, &args, sizeof args);
    gpu_copy(gpu, results->address, args.results, run.count * sizeof(ray_result));
}

static ochre_result cast_all(ochre_context *gfx, ray_array all, gpu_buffer *results)
{
    renderer *renderer = gfx->renderer;
    const world_desc desc = {&gfx->resources,        gfx->scene, gfx->time,
                             renderer->frame_number, 1,          .notes = &renderer->notes};
    world world;
    TRY(world_make(&desc, &world));
    ochre_camera camera = settings_camera(&gfx->scene->settings, 0);
    view seen = view_from_camera(&camera, 1, 1);
    frame frame;
    render_ray_trees(&world, &seen, &renderer->trees, &frame);
    for (uint32_t first = 0; first < all.count;) {
        ray_array run = {all.rays + first, all.reaches ? all.reaches + first : NULL, all.hits + first,
                         MIN(all.count - first, rays_at_once(gfx->gpu))};
        record_run(&frame, run, results);
        TRY(gpu_submit(gfx->gpu));
        TRY(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));
        memcpy(run.hits, results->mapped, run.count * sizeof *run.hits);
        first += run.count;
    }
    return OCHRE_OK;
}

ochre_result ochre_cast_rays(ochre_context *gfx, const ochre_ray *rays, const float *reaches, uint32_t count,
                             ochre_ray_hit *hits)
{
    const ray_array all = {rays, reaches, hits, count};
    if (count == 0) return OCHRE_OK;
    TRY(check_rays(&gfx->hooks, all));
    gpu_buffer *results;
    TRY(gpu_buffer_create(gfx->gpu, MIN(count, rays_at_once(gfx->gpu)) * sizeof(ray_result), GPU_HOST, &results));
    ochre_result result = cast_all(gfx, all, results);
    gpu_buffer_release(gfx->gpu, results);
    if (result == OCHRE_OK) return OCHRE_OK;
    gpu_submit(gfx->gpu);
    frame_recover(gfx);
    return result;
}
