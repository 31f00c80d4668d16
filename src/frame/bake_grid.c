/* Bakes a light grid: all its cells as one array of cameras. */
#include "frame/bake.h"
#include "frame/lattice.h"

/* In cells. People put cells exactly on floors and walls, where they would be on both sides at once. */
static const ochre_vec3 NUDGE = {0.0003f, 0.001f, 0.0006f};

typedef struct grid_bake {
    ochre_light_grid handle;
    lattice lattice;
    gpu_buffer *sights;
    camera_array cameras;
} grid_bake;

static view view_at(void *user, uint32_t index)
{
    const grid_bake *job = user;
    return bake_view(&job->cameras, grid_cell_position(&job->lattice.desc, index / BAKE_FACES), index % BAKE_FACES);
}

static void take_faces(void *user, const recording *drawn, uint32_t first)
{
    const frame *frame = &drawn->frame;
    const grid_bake *job = user;
    bake_args args = {
        .sights = gpu_write_buffer(frame->gpu, job->sights) + first / BAKE_FACES * sizeof(cell_sight),
        .light = gpu_read(frame->gpu, drawn->light.image),
        .side = frame->size.width,
    };
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_bake_harmonics_comp},
                 (gpu_extent){frame->size.layers / BAKE_FACES, 1, 1}, &args, sizeof args);
}

static ochre_result fill_cells(ochre_context *gfx, grid_bake *job)
{
    lattice *lattice = &job->lattice;
    if (!lattice->cells || !lattice->clearances) return OCHRE_ERROR_MEMORY;
    ochre_vec3 spacing = lattice->desc.spacing;
    lattice->desc.origin = ochre_vec3_add(lattice->desc.origin, ochre_vec3_mul(NUDGE, spacing));
    job->cameras = bake_cameras(lattice->count, lattice->desc.resolution, lattice->desc.samples,
                                MIN(spacing.x, MIN(spacing.y, spacing.z)));
    job->cameras.like.is_meter = true;
    job->cameras.view_at = view_at;
    job->cameras.take = take_faces;
    job->cameras.user = job;
    TRY(render_offscreen(gfx, gfx->scene, &job->cameras));
    TRY(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));

    const cell_sight *sights = job->sights->mapped;
    for (uint32_t i = 0; i < lattice->count; i++)
        for (int term = 0; term < HARMONIC_COUNT; term++)
            lattice->cells[i].terms[term] = ochre_vec3_scale(sights[i].sums[term], harmonic_factors[term]);
    TRY(lattice_find_walls(gfx, lattice));
    lattice_fill_pockets(lattice);
    return ochre_light_grid_write(gfx, job->handle, lattice->cells, lattice->count);
}

static ochre_result draw_grid(ochre_context *gfx, void *user)
{
    grid_bake *job = user;
    const light_grid *grid = pool_get(&gfx->resources.light_grids, job->handle.id);
    if (!grid) return fail_stale(gfx, "ochre_bake_light_grid", "light grid");
    uint32_t count = grid->cell_count;
    TRY(gpu_buffer_create(gfx->gpu, count * sizeof(cell_sight), GPU_HOST, &job->sights));
    job->lattice = (lattice){grid->desc, count, NEW(&gfx->hooks, ochre_grid_cell, count)};
    job->lattice.desc.origin = dvec3_move(grid->desc.origin, scene_anchor(gfx->scene, grid->origin));
    if (job->lattice.cells)
        job->lattice.clearances = memory_allocate(&gfx->hooks, count, sizeof *job->lattice.clearances);
    ochre_result result = fill_cells(gfx, job);
    memory_free(&gfx->hooks, job->lattice.cells);
    memory_free(&gfx->hooks, job->lattice.clearances);
    gpu_buffer_release(gfx->gpu, job->sights);
    return result;
}

ochre_result ochre_bake_light_grid(ochre_context *gfx, ochre_light_grid grid, ochre_scene_function *scene, void *user)
{
    return bake(gfx, __func__, scene, user, draw_grid, &(grid_bake){grid});
}
