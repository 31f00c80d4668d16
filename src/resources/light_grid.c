/* Light grids: exact harmonics in the host's memory, and a texture of their irradiance for the GPU. */
#include "base/half.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/probe.h"

#include <math.h>

_Static_assert(OCHRE_MAX_LIGHT_GRIDS == MAX_LIGHT_GRIDS, "the constants must hold every grid");

enum {
    DEFAULT_RESOLUTION = 16,
    DEFAULT_SAMPLES = 4,
    FITTED_CELLS = 2048,
};

const float harmonic_factors[HARMONIC_COUNT] = {0.28209479f, 0.48860251f, 0.48860251f, 0.48860251f, 1.09254843f,
                                                1.09254843f, 0.31539157f, 1.09254843f, 0.54627422f};

static ochre_result check_desc(const ochre_hooks *hooks, const ochre_light_grid_desc *desc)
{
    const char *function = "ochre_light_grid_create";
    if (!desc) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the description is null", function);
    const uint32_t *counts = desc->counts;
    ochre_vec3 spacing = desc->spacing;
    if (!ochre_vec3_is_finite(desc->origin) || !is_length(desc->reach))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the origin or the reach is not finite, or the reach is negative",
                    function);
    if (!(spacing.x > 0 && spacing.y > 0 && spacing.z > 0) || !ochre_vec3_is_finite(spacing))
        return FAIL(
            hooks, OCHRE_ERROR_ARGUMENT,
            "%s: the spacing must be positive and finite on every axis, and a box that it is fitted to not empty",
            function);
    if (!counts[0] || !counts[1] || !counts[2])
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the counts must be at least 1", function);
    if (MAX(counts[0], MAX(counts[1], counts[2])) > OCHRE_MAX_LIGHT_GRID_SIDE ||
        counts[0] * counts[1] * counts[2] > OCHRE_MAX_LIGHT_GRID_CELLS)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: %ux%ux%u cells are past the limit of %d a side and %d in all",
                    function, counts[0], counts[1], counts[2], OCHRE_MAX_LIGHT_GRID_SIDE, OCHRE_MAX_LIGHT_GRID_CELLS);
    if (desc->resolution > OCHRE_MAX_LIGHT_GRID_RESOLUTION)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: a resolution of %u is past the limit of %d", function,
                    desc->resolution, OCHRE_MAX_LIGHT_GRID_RESOLUTION);
    return check_bake_samples(hooks, function, desc->samples);
}

static uint64_t cut_into_cells(const float sides[3], float spacing, uint32_t counts[3])
{
    for (int axis = 0; axis < 3; axis++)
        counts[axis] = (uint32_t)CLAMP(ceilf(sides[axis] / spacing - 1e-4f), 1, OCHRE_MAX_LIGHT_GRID_SIDE);
    return (uint64_t)counts[0] * counts[1] * counts[2];
}

/* Each cell is in the middle of its share of the box, and so off the walls that bound it. */
ochre_light_grid_desc ochre_light_grid_fit(ochre_box box, float spacing)
{
    const float growth = 1.02f;
    ochre_light_grid_desc desc = {0};
    ochre_vec3 size = ochre_box_size(box);
    float longest = MAX(size.x, MAX(size.y, size.z));
    if (ochre_box_is_empty(box) || !ochre_vec3_is_finite(size) || !isnormal(longest) || !is_length(spacing))
        return desc;
    uint64_t most = spacing > 0 ? OCHRE_MAX_LIGHT_GRID_CELLS : FITTED_CELLS;
    spacing = MAX(spacing, longest / OCHRE_MAX_LIGHT_GRID_SIDE);
    float sides[] = {size.x, size.y, size.z};
    while (cut_into_cells(sides, spacing, desc.counts) > most)
        spacing *= growth;
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = desc.counts[axis] > 1 ? sides[axis] / (float)desc.counts[axis]
                                            : MAX(sides[axis], MIN(spacing, longest) / 4);
    desc.spacing = ochre_v3(sides[0], sides[1], sides[2]);
    desc.reach = MAX(sides[0], MAX(sides[1], sides[2])) / 2;
    ochre_vec3 last = grid_cell_position(&desc, desc.counts[0] * desc.counts[1] * desc.counts[2] - 1);
    desc.origin = ochre_vec3_sub(ochre_box_center(box), ochre_vec3_scale(last, 0.5f));
    return desc;
}

ochre_vec3 grid_cell_position(const ochre_light_grid_desc *desc, uint32_t index)
{
    cell_place place = grid_cell_place(desc, index);
    return ochre_vec3_add(desc->origin,
                          ochre_vec3_mul(desc->spacing, ochre_v3((float)place.x, (float)place.y, (float)place.z)));
}

ochre_result ochre_light_grid_create(ochre_context *gfx, const ochre_light_grid_desc *desc, ochre_light_grid *out)
{
    *out = (ochre_light_grid){0};
    TRY(check_desc(&gfx->hooks, desc));
    light_grid made = {.desc = *desc, .cell_count = desc->counts[0] * desc->counts[1] * desc->counts[2]};
    made.desc.resolution = desc->resolution ? desc->resolution : DEFAULT_RESOLUTION;
    made.desc.samples = desc->samples ? desc->samples : DEFAULT_SAMPLES;
    made.cells = NEW(&gfx->hooks, ochre_grid_cell, made.cell_count);
    light_grid *grid = made.cells ? pool_add(&gfx->resources.light_grids, sizeof *grid, &out->id) : NULL;
    if (!grid) {
        memory_free(&gfx->hooks, made.cells);
        return OCHRE_ERROR_MEMORY;
    }
    *grid = made;
    return OCHRE_OK;
}

ochre_result ochre_light_grid_set_origin(ochre_context *gfx, ochre_light_grid handle, const ochre_dvec3 *origin)
{
    light_grid *grid = pool_get(&gfx->resources.light_grids, handle.id);
    return take_origin(gfx, __func__, "light grid", origin, grid ? &grid->origin : NULL);
}

void ochre_light_grid_destroy(ochre_context *gfx, ochre_light_grid handle)
{
    light_grid *grid = pool_get(&gfx->resources.light_grids, handle.id);
    if (!grid) return;
    gpu_image_release(gfx->gpu, grid->texels);
    memory_free(&gfx->hooks, grid->cells);
    pool_remove(&gfx->resources.light_grids, handle.id);
}

static ochre_result find_grid(const ochre_context *gfx, const char *function, ochre_light_grid handle, uint32_t count,
                              light_grid **out)
{
    *out = pool_get(&gfx->resources.light_grids, handle.id);
    if (!*out) return fail_stale(gfx, function, "light grid");
    if (count != (*out)->cell_count)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the grid has %u cells, and not %u", function,
                    (*out)->cell_count, count);
    return OCHRE_OK;
}

ochre_result ochre_light_grid_read(ochre_context *gfx, ochre_light_grid handle, ochre_grid_cell *cells, uint32_t count)
{
    light_grid *grid;
    TRY(find_grid(gfx, __func__, handle, count, &grid));
    if (!grid->texels)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the grid has been neither baked nor written", __func__);
    memcpy(cells, grid->cells, count * sizeof *cells);
    return OCHRE_OK;
}

/* The factor of a term's polynomial in irradiance over pi. A cosine lobe keeps only a part of each band. */
static ochre_vec3 irradiance_term(const ochre_grid_cell *cell, size_t term)
{
    float band = term == 0 ? 1 : (term < 4 ? 2 / 3.0f : 0.25f);
    return ochre_vec3_scale(cell->terms[term], band * harmonic_factors[term]);
}

ochre_vec3 grid_cell_light(const ochre_grid_cell *cell, ochre_vec3 normal)
{
    const float x = normal.x;
    const float y = normal.y;
    const float z = normal.z;
    const float shapes[HARMONIC_COUNT] = {1, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y};
    ochre_vec3 light = {0};
    for (size_t term = 0; term < HARMONIC_COUNT; term++)
        light = ochre_vec3_add(light, ochre_vec3_scale(irradiance_term(cell, term), shapes[term]));
    return ochre_vec3_max(light, ochre_v3(0, 0, 0));
}

typedef uint16_t half_texel[4];

/* `texels` is the cell's place in the first run, and the runs are `stride` apart. */
static void pack_cell(const ochre_grid_cell *cell, half_texel *texels, size_t stride)
{
    texels[GRID_SHARED_RUN * stride][3] = 0;
    const float walls[] = {cell->walls.x, cell->walls.y, cell->walls.z, 0};
    for (size_t axis = 0; axis < COUNT_OF(walls); axis++) {
        uint16_t *pair = &texels[(GRID_WALL_RUN + axis / 2) * stride][axis % 2 * 2];
        pair[0] = half_from_float(walls[axis] > 0 ? 1 : 0);
        pair[1] = half_from_float(CLAMP(walls[axis], 0, 1));
    }
    for (size_t term = 0; term < HARMONIC_COUNT; term++) {
        ochre_vec3 light = irradiance_term(cell, term);
        const float channels[] = {light.x, light.y, light.z};
        for (size_t channel = 0; channel < COUNT_OF(channels); channel++) {
            uint16_t half = half_from_float(CLAMP(channels[channel], -HALF_MAX, HALF_MAX));
            if (term == HARMONIC_COUNT - 1)
                texels[GRID_SHARED_RUN * stride][channel] = half;
            else
                texels[(2 * channel + term / 4) * stride][term % 4] = half;
        }
    }
}

static ochre_result upload(gpu *gpu, const light_grid *grid, const ochre_grid_cell *cells, gpu_image *image)
{
    const uint32_t *counts = grid->desc.counts;
    half_texel *texels = gpu_stage_image(gpu, image, (gpu_region){0}, grid->cell_count * sizeof(half_texel[GRID_RUNS]));
    for (size_t z = 0; texels && z < counts[2]; z++)
        for (size_t y = 0; y < counts[1]; y++)
            for (size_t x = 0; x < counts[0]; x++)
                pack_cell(cells++, &texels[(y * counts[2] + z) * GRID_RUNS * counts[0] + x], counts[0]);
    return gpu_settle_uploads(gpu);
}

static bool cell_is_finite(const ochre_grid_cell *cell)
{
    bool is_finite = ochre_vec3_is_finite(cell->walls);
    for (int term = 0; term < HARMONIC_COUNT; term++)
        is_finite &= ochre_vec3_is_finite(cell->terms[term]);
    return is_finite;
}

ochre_result ochre_light_grid_write(ochre_context *gfx, ochre_light_grid handle, const ochre_grid_cell *cells,
                                    uint32_t count)
{
    light_grid *grid;
    TRY(find_grid(gfx, __func__, handle, count, &grid));
    if (!cells) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the array of cells is null", __func__);
    for (uint32_t i = 0; i < count; i++)
        if (!cell_is_finite(&cells[i]))
            return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: cell %u is not finite", __func__, i);

    const uint32_t *counts = grid->desc.counts;
    gpu_image *image = grid->texels;
    if (!image)
        TRY(gpu_image_create(gfx->gpu, &(gpu_image_desc){GPU_RGBA16F, {GRID_RUNS * counts[0], counts[2], counts[1]}},
                             &image));
    ochre_result result = upload(gfx->gpu, grid, cells, image);
    if (result != OCHRE_OK) {
        if (!grid->texels) gpu_image_release(gfx->gpu, image);
        return result;
    }
    grid->texels = image;
    memcpy(grid->cells, cells, count * sizeof *cells);
    return OCHRE_OK;
}
