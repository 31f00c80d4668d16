/* Bakes a light grid: all its cells as one array of cameras. */
#include "frame/bake.h"

typedef struct grid_bake {
    ochre_light_grid handle;
    ochre_light_grid_desc desc;
    gpu_buffer *cells;
    camera_array cameras;
} grid_bake;

static ochre_vec3 scaled_by_spacing(const ochre_light_grid_desc *desc, uint32_t x, uint32_t y, uint32_t z)
{
    return ochre_vec3_mul(desc->spacing, ochre_v3((float)x, (float)y, (float)z));
}

static view view_at(void *user, uint32_t index)
{
    const grid_bake *job = user;
    const uint32_t *counts = job->desc.counts;
    uint32_t cell = index / BAKE_FACES;
    uint32_t row = cell / counts[0];
    ochre_vec3 offset = scaled_by_spacing(&job->desc, cell % counts[0], row % counts[1], row / counts[1]);
    return bake_view(&job->cameras, ochre_vec3_add(job->desc.origin, offset), index % BAKE_FACES);
}

static void take_faces(void *user, frame *frame, gpu_image *light, uint32_t first)
{
    const grid_bake *job = user;
    bake_args args = {
        .harmonics = gpu_write_buffer(frame->gpu, job->cells) + first / BAKE_FACES * sizeof(ochre_harmonics),
        .light = gpu_read(frame->gpu, light),
        .side = frame->size.width,
    };
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_bake_harmonics_comp},
                 (gpu_extent){frame->size.layers / BAKE_FACES, 1, 1}, &args, sizeof args);
}

static ochre_result fill_cells(ochre_context *gfx, grid_bake *job, uint32_t count)
{
    const ochre_light_grid_desc *desc = &job->desc;
    ochre_vec3 size = scaled_by_spacing(desc, desc->counts[0], desc->counts[1], desc->counts[2]);
    job->cameras = bake_cameras(count, desc->resolution, 0.5f * ochre_vec3_length(size));
    job->cameras.view_at = view_at;
    job->cameras.take = take_faces;
    job->cameras.user = job;
    TRY(render_offscreen(gfx, &job->cameras));
    TRY(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));

    ochre_harmonics *cells = job->cells->mapped;
    for (ochre_harmonics *cell = cells; cell < cells + count; cell++)
        for (int term = 0; term < HARMONIC_COUNT; term++)
            cell->terms[term] = ochre_vec3_scale(cell->terms[term], harmonic_factors[term]);
    return ochre_light_grid_write(gfx, job->handle, cells, count);
}

static ochre_result draw_grid(ochre_context *gfx, void *user)
{
    grid_bake *job = user;
    const light_grid *grid = pool_get(&gfx->light_grids, job->handle.id);
    if (!grid) return fail_stale(gfx, "ochre_bake_light_grid", "light grid");
    job->desc = grid->desc;
    TRY(gpu_buffer_create(gfx->gpu, grid->cell_count * sizeof(ochre_harmonics), GPU_HOST, &job->cells));
    ochre_result result = fill_cells(gfx, job, grid->cell_count);
    gpu_buffer_release(gfx->gpu, job->cells);
    return result;
}

ochre_result ochre_bake_light_grid(ochre_context *gfx, ochre_light_grid grid, ochre_scene_function *scene, void *user)
{
    return bake(gfx, __func__, scene, user, draw_grid, &(grid_bake){grid});
}
