/* Bakes a light grid: all its cells as one array of cameras. */
#include "frame/bake.h"

typedef struct grid_bake {
    ochre_light_grid handle;
    ochre_light_grid_desc desc;
    gpu_buffer *sights;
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

static void take_faces(void *user, const recording *drawn, uint32_t first)
{
    const frame *frame = &drawn->frame;
    const grid_bake *job = user;
    bake_args args = {
        .sights = gpu_write_buffer(frame->gpu, job->sights) + first / BAKE_FACES * sizeof(cell_sight),
        .visibility = gpu_read_buffer(frame->gpu, drawn->visibility.cameras.target),
        .light = gpu_read(frame->gpu, drawn->light.image),
        .side = frame->size.width,
    };
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_bake_harmonics_comp, 0),
                 (gpu_extent){frame->size.layers / BAKE_FACES, 1, 1}, &args, sizeof args);
}

/* A wall fills the middle of the view, though it may slant away. A post or a vase does not. */
static bool sees_wall(vec2 distances, float spacing)
{
    const float most_slant = 3;
    return distances.x < spacing && distances.y < most_slant * distances.x;
}

/* Midway between the faces that two cells see. One that sees none is inside or behind what the other sees. */
static float wall_between(vec2 forwards, vec2 backwards, float spacing)
{
    if (!sees_wall(forwards, spacing) && !sees_wall(backwards, spacing)) return 0;
    float from_first = forwards.x < spacing ? forwards.x : 0;
    float from_second = backwards.x < spacing ? backwards.x : 0;
    return (from_first + spacing - from_second) / (2 * spacing);
}

static ochre_grid_cell cell_from_sights(const ochre_light_grid_desc *desc, const cell_sight *sights, uint32_t index)
{
    const float spacings[] = {desc->spacing.x, desc->spacing.y, desc->spacing.z};
    float walls[3] = {0};
    for (size_t axis = 0, stride = 1; axis < COUNT_OF(walls); stride *= desc->counts[axis++])
        if (index / stride % desc->counts[axis] + 1 < desc->counts[axis])
            walls[axis] = wall_between(sights[index].distances[2 * axis],
                                       sights[index + stride].distances[2 * axis + 1], spacings[axis]);
    ochre_grid_cell cell = {.walls = {walls[0], walls[1], walls[2]}};
    for (int term = 0; term < HARMONIC_COUNT; term++)
        cell.terms[term] = ochre_vec3_scale(sights[index].sums[term], harmonic_factors[term]);
    return cell;
}

static ochre_result fill_cells(ochre_context *gfx, grid_bake *job, uint32_t count)
{
    const ochre_light_grid_desc *desc = &job->desc;
    ochre_vec3 size = scaled_by_spacing(desc, desc->counts[0], desc->counts[1], desc->counts[2]);
    job->cameras = bake_cameras(count, desc->resolution, 0.5f * ochre_vec3_length(size));
    job->cameras.view_at = view_at;
    job->cameras.take = take_faces;
    job->cameras.user = job;
    TRY(render_offscreen(gfx, gfx->scene, &job->cameras));
    TRY(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));

    ochre_grid_cell *cells = NEW(&gfx->hooks, ochre_grid_cell, count);
    if (!cells) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        cells[i] = cell_from_sights(desc, job->sights->mapped, i);
    ochre_result result = ochre_light_grid_write(gfx, job->handle, cells, count);
    memory_free(&gfx->hooks, cells);
    return result;
}

static ochre_result draw_grid(ochre_context *gfx, void *user)
{
    grid_bake *job = user;
    const light_grid *grid = pool_get(&gfx->resources.light_grids, job->handle.id);
    if (!grid) return fail_stale(gfx, "ochre_bake_light_grid", "light grid");
    job->desc = grid->desc;
    TRY(gpu_buffer_create(gfx->gpu, grid->cell_count * sizeof(cell_sight), GPU_HOST, &job->sights));
    ochre_result result = fill_cells(gfx, job, grid->cell_count);
    gpu_buffer_release(gfx->gpu, job->sights);
    return result;
}

ochre_result ochre_bake_light_grid(ochre_context *gfx, ochre_light_grid grid, ochre_scene_function *scene, void *user)
{
    return bake(gfx, __func__, scene, user, draw_grid, &(grid_bake){grid});
}
