/* Casts the user's rays into what is queued, and brings back what they met. */
#include "base/parallel.h"
#include "frame/renderer.h"
#include "render/views.h"
#include "resources/checks.h"

#include <string.h>

_Static_assert(sizeof(ray_result) == sizeof(ochre_ray_hit), "they are copied");
_Static_assert(sizeof(ray_result) <= sizeof(traced_ray), "results come back where their rays were");

enum {
    RAYS_A_TASK = 1 << 14
};

typedef struct ray_array {
    const ochre_ray *rays;
    const float *reaches;
    ochre_ray_hit *hits;
    uint32_t count;
} ray_array;

/* What the tasks of one pass over the rays share. */
typedef struct ray_pass {
    ray_array array;
    ochre_vec3 origin;
    void *exchange; /* mapped: the rays on their way to the GPU, and then the results */
    atomic_bool has_problem;
} ray_pass;

static ray_array slice(ray_array all, uint32_t first, uint32_t most)
{
    return (ray_array){all.rays + first, all.reaches ? all.reaches + first : NULL, all.hits + first,
                       MIN(all.count - first, most)};
}

static void run_pass(const ochre_hooks *hooks, ray_pass *pass, parallel_task task)
{
    parallel_for(hooks, (pass->array.count - 1) / RAYS_A_TASK + 1, task, pass);
}

/* What is wrong with the first bad ray, or null. */
static const char *find_problem(ray_array array, uint32_t *index)
{
    for (uint32_t i = 0; i < array.count; i++) {
        *index = i;
        if (array.reaches && !(array.reaches[i] >= 0)) return "its reach is negative or not a number";
        if (!is_direction(array.rays[i].direction)) return "its direction is zero or not finite";
        if (!ochre_vec3_is_finite(array.rays[i].origin)) return "its origin is not finite";
    }
    return NULL;
}

static void check_slice(void *user, uint32_t task)
{
    ray_pass *pass = user;
    uint32_t index;
    if (find_problem(slice(pass->array, task * RAYS_A_TASK, RAYS_A_TASK), &index)) pass->has_problem = true;
}

static ochre_result check_rays(const ochre_hooks *hooks, ray_array all)
{
    if (!all.rays || !all.hits) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "ochre_cast_rays: an array is null");
    ray_pass pass = {all};
    run_pass(hooks, &pass, check_slice);
    uint32_t index;
    const char *problem = pass.has_problem ? find_problem(all, &index) : NULL;
    return problem ? FAIL(hooks, OCHRE_ERROR_ARGUMENT, "ochre_cast_rays: ray %u: %s", index, problem) : OCHRE_OK;
}

static void write_slice(void *user, uint32_t task)
{
    const ray_pass *pass = user;
    uint32_t first = task * RAYS_A_TASK;
    ray_array part = slice(pass->array, first, RAYS_A_TASK);
    traced_ray *written = (traced_ray *)pass->exchange + first;
    for (uint32_t i = 0; i < part.count; i++)
        written[i] = (traced_ray){ochre_vec3_sub(part.rays[i].origin, pass->origin),
                                  part.reaches ? part.reaches[i] : FARTHEST_RAY,
                                  ochre_vec3_normalize(part.rays[i].direction), RAY_FIRM};
}

static void read_slice(void *user, uint32_t task)
{
    const ray_pass *pass = user;
    uint32_t first = task * RAYS_A_TASK;
    ray_array part = slice(pass->array, first, RAYS_A_TASK);
    memcpy(part.hits, (const ray_result *)pass->exchange + first, part.count * sizeof *part.hits);
}

static void record_run(const frame *frame, uint32_t count, gpu_address exchange)
{
    gpu *gpu = frame->gpu;
    const uint32_t words[2 + CAST_CURSORS] = {count};
    ray_queue queue = {
        .rays = gpu_scratch_buffer(gpu, "rays", count * sizeof(traced_ray))->address,
        .hits = gpu_scratch_buffer(gpu, "hits", count * sizeof(ray_hit))->address,
        .counts = gpu_scratch_upload(gpu, "counts of rays", words, sizeof words)->address,
    };
    gpu_copy(gpu, queue.rays, exchange, count * sizeof(traced_ray));
    cast_queue(frame, queue, count, queue.counts + 2 * sizeof *words);
    ray_results_args args = {queue.hits,
                             gpu_scratch_buffer(gpu, "results of rays", count * sizeof(ray_result))->address, count};
    run_after_all(frame, (gpu_kernel){&shader_ray_results_comp}, count, &args, sizeof args);
    gpu_copy(gpu, exchange, args.results, count * sizeof(ray_result));
}

/* The host's buffer is kept, since a driver is slow to make a large one. Every run ends in a wait, so it is idle. */
static ochre_result cast_run(const ochre_hooks *hooks, const frame *frame, ray_array run)
{
    gpu *gpu = frame->gpu;
    gpu_buffer *exchange = gpu_scratch_buffer_in(gpu, "exchange of rays", run.count * sizeof(traced_ray), GPU_HOST);
    if (!exchange->mapped) return gpu_submit(gpu); /* which tells why */
    ray_pass pass = {run, frame->views->origin, exchange->mapped};
    run_pass(hooks, &pass, write_slice);
    record_run(frame, run.count, exchange->address);
    TRY(gpu_submit(gpu));
    TRY(gpu_wait(gpu, gpu_last_submission(gpu)));
    run_pass(hooks, &pass, read_slice);
    return OCHRE_OK;
}

static ochre_result cast_all(ochre_context *gfx, ray_array all)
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
        ray_array run = slice(all, first, rays_at_once(gfx->gpu));
        TRY(cast_run(&gfx->hooks, &frame, run));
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
    ochre_result result = cast_all(gfx, all);
    if (result == OCHRE_OK) return OCHRE_OK;
    gpu_submit(gfx->gpu);
    frame_recover(gfx);
    return result;
}
