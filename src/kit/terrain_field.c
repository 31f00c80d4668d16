/* What follows from a terrain's samples: the tree's ranges, and the GPU's heights and normals. */
#include "kit/terrain.h"

#include <math.h>
#include <string.h>

ochre_result terrain_make_tiers(const ochre_hooks *hooks, terrain *terrain)
{
    for (uint32_t side = 1u << terrain->chunk_shift;; side *= 2) {
        terrain_tier *tier = &terrain->tiers[terrain->tier_count++];
        tier->columns = divide_up(terrain->columns - 1, side);
        tier->rows = divide_up(terrain->rows - 1, side);
        tier->ranges = NEW(hooks, height_range, (size_t)tier->columns * tier->rows);
        if (!tier->ranges) return OCHRE_ERROR_MEMORY;
        if (tier->columns == 1 && tier->rows == 1) return OCHRE_OK;
    }
}

static const float *row_of(const terrain *terrain, uint32_t row)
{
    return terrain->heights + (size_t)row * terrain->columns;
}

static height_range join(height_range a, height_range b)
{
    return (height_range){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static height_range range_of_samples(const terrain *terrain, sample_area area)
{
    height_range range = {INFINITY, -INFINITY};
    for (uint32_t row = area.min_row; row <= area.max_row; row++) {
        const float *heights = row_of(terrain, row);
        for (uint32_t column = area.min_column; column <= area.max_column; column++)
            range = join(range, (height_range){heights[column], heights[column]});
    }
    return range;
}

static height_range range_of_children(const terrain *terrain, terrain_node node)
{
    const terrain_tier *below = &terrain->tiers[node.tier - 1];
    height_range range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < 4; i++) {
        terrain_node child = {MIN(2 * node.column + i % 2, below->columns - 1),
                              MIN(2 * node.row + i / 2, below->rows - 1), node.tier - 1};
        range = join(range, *terrain_range(terrain, child));
    }
    return range;
}

static void refit(terrain *terrain, sample_area area)
{
    for (uint32_t i = 0; i < terrain->tier_count; i++) {
        uint32_t shift = terrain->chunk_shift + i;
        for (uint32_t row = area.min_row >> shift; row <= (area.max_row - 1) >> shift; row++)
            for (uint32_t column = area.min_column >> shift; column <= (area.max_column - 1) >> shift; column++) {
                terrain_node node = {column, row, i};
                *terrain_range(terrain, node) =
                    i ? range_of_children(terrain, node) : range_of_samples(terrain, terrain_area(terrain, node));
            }
    }
}

/* One sample more on each side, as far as the field goes. */
static sample_area widen(const terrain *terrain, sample_area area)
{
    return (sample_area){MAX(area.min_column, 1) - 1, MAX(area.min_row, 1) - 1,
                         MIN(area.max_column + 1, terrain->columns - 1), MIN(area.max_row + 1, terrain->rows - 1)};
}

ochre_vec3 terrain_sample_normal(const terrain *terrain, uint32_t column, uint32_t row)
{
    sample_area near = widen(terrain, (sample_area){column, row, column, row});
    float fall_x = row_of(terrain, row)[near.min_column] - row_of(terrain, row)[near.max_column];
    float fall_z = row_of(terrain, near.min_row)[column] - row_of(terrain, near.max_row)[column];
    return ochre_vec3_normalize(ochre_v3(fall_x / (float)(near.max_column - near.min_column), terrain->uniforms.cell,
                                         fall_z / (float)(near.max_row - near.min_row)));
}

/* 128 is zero. */
static uint8_t signed_byte(float value)
{
    return (uint8_t)(128.5f + 127 * value);
}

/* A texture, since its mips keep distant slopes from sparkling. */
static ochre_result upload_normals(ochre_context *gfx, terrain *terrain, sample_area area)
{
    ochre_image image = {area.max_column - area.min_column + 1, area.max_row - area.min_row + 1, OCHRE_RGBA8};
    image.pixels = memory_resize(&gfx->hooks, NULL, (size_t)image.width * image.height, 4);
    if (!image.pixels) return OCHRE_ERROR_MEMORY;
    uint8_t *texel = image.pixels;
    for (uint32_t row = area.min_row; row <= area.max_row; row++)
        for (uint32_t column = area.min_column; column <= area.max_column; column++, texel += 4) {
            ochre_vec3 normal = terrain_sample_normal(terrain, column, row);
            memcpy(texel, (uint8_t[4]){signed_byte(normal.x), signed_byte(normal.y), signed_byte(normal.z)}, 4);
        }
    ochre_texture_desc desc = {"a terrain's normals", .linear = true};
    ochre_result result = terrain->normals.id
                              ? ochre_texture_write(gfx, terrain->normals, area.min_column, area.min_row, &image)
                              : ochre_texture_create(gfx, &image, &desc, &terrain->normals);
    memory_free(&gfx->hooks, image.pixels);
    return result;
}

static ochre_result upload_heights(ochre_context *gfx, const terrain *terrain, sample_area area)
{
    gpu *gpu = gfx->gpu;
    const texture *map = pool_get(&gfx->resources.textures, terrain->height_map.id);
    if (!map) return fail_stale(gfx, "terrain", "map of its heights");
    gpu_region region = {0, area.min_column, area.min_row, area.max_column - area.min_column + 1,
                         area.max_row - area.min_row + 1};
    size_t row_bytes = region.width * sizeof(float);
    char *staged = gpu_stage_image(gpu, map->image, region, row_bytes * region.height);
    for (uint32_t i = 0; staged && i < region.height; i++)
        memcpy(staged + i * row_bytes, row_of(terrain, region.y + i) + region.x, row_bytes);
    return gpu_settle_uploads(gpu);
}

ochre_result terrain_take_samples(ochre_context *gfx, terrain *terrain, sample_area area, const char *function)
{
    for (uint32_t row = area.min_row; row <= area.max_row; row++)
        for (uint32_t column = area.min_column; column <= area.max_column; column++)
            if (!isfinite(row_of(terrain, row)[column]))
                return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the height in column %u of row %u is not finite",
                            function, column, row);
    /* A sample is a corner of the cells round it, and tilts its neighbours' normals. */
    sample_area touched = widen(terrain, area);
    refit(terrain, touched);
    TRY(upload_heights(gfx, terrain, area));
    return upload_normals(gfx, terrain, touched);
}

float *ochre_terrain_heights(ochre_context *gfx, ochre_terrain handle)
{
    terrain *terrain = terrain_get(gfx, handle);
    return terrain ? terrain->heights : NULL;
}

ochre_result ochre_terrain_update(ochre_context *gfx, ochre_terrain handle, int32_t min_column, int32_t min_row,
                                  int32_t max_column, int32_t max_row)
{
    terrain *terrain = terrain_get(gfx, handle);
    if (!terrain) return fail_stale(gfx, __func__, "terrain");
    min_column = MAX(min_column, 0);
    min_row = MAX(min_row, 0);
    max_column = MIN(max_column, (int32_t)terrain->columns - 1);
    max_row = MIN(max_row, (int32_t)terrain->rows - 1);
    if (min_column > max_column || min_row > max_row) return OCHRE_OK;
    sample_area area = {(uint32_t)min_column, (uint32_t)min_row, (uint32_t)max_column, (uint32_t)max_row};
    return terrain_take_samples(gfx, terrain, area, __func__);
}
