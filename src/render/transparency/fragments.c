/* Transparency: count each pixel's fragments, give each tile its run of a pool, fill that in, then sort and shade.
 * Only a tile that has fragments takes a block of lists, and the kernels go over those blocks. */
#include "render/transparency/transparency.h"
#include "render/visibility/rasteriser.h"
#include "shading/shader.h"
#include "shared/transparency.h"

/* Of a frame that would not be drawn again if they were too few. */
#define FRAGMENTS_A_PIXEL 2

static uint64_t tile_count(const frame *frame)
{
    gpu_extent tiles = gpu_tile_groups(frame->size);
    return (uint64_t)tiles.width * tiles.height * tiles.layers;
}

/* Whether all fragments are shaded before they are composited. */
static bool shades_apart(const frame *frame)
{
    return gpu_get_traits(frame->gpu)->few_registers;
}

void fragments_raise_budgets(frame *frame)
{
    budgets *budgets = &frame->pools.budgets;
    if (!frame->pools.is_exact) {
        budget_raise(budgets, BUDGET_FRAGMENT_BLOCKS, tile_count(frame));
        budget_raise(budgets, BUDGET_FRAGMENTS, FRAGMENTS_A_PIXEL * frame_pixel_count(frame));
    }
    /* So that a frame which lacked blocks does not go on to lack fragments. */
    uint64_t blocks = MIN(budgets->of[BUDGET_FRAGMENT_BLOCKS].limit, tile_count(frame));
    budget_raise(budgets, BUDGET_FRAGMENTS, blocks * BLOCK_LISTS);
}

static uint64_t list_count(const frame *frame)
{
    return (uint64_t)frame->constants.blocks.count * BLOCK_LISTS;
}

/* The two tables follow the lists in one buffer, which one dispatch clears and one declaration covers. */
static void make_lists(frame *frame, fragment_pool *pool)
{
    fragment_blocks *blocks = &frame->constants.blocks;
    gpu_extent tiles = gpu_tile_groups(frame->size);
    blocks->tile_counts = (uvec2){tiles.width, tiles.height};
    blocks->count = frame_budget(frame, BUDGET_FRAGMENT_BLOCKS, tile_count(frame));
    blocks->is_one_for_each = blocks->count == tile_count(frame);
    uint64_t owners_start = list_count(frame) * sizeof(fragment_list);
    uint64_t tiles_start = owners_start + align_up(blocks->count, BLOCKS_A_ROW) * sizeof(uint32_t);
    pool->list_bytes = tiles_start + tile_count(frame) * sizeof(uint32_t);
    pool->lists = gpu_scratch_buffer(frame->gpu, "fragment lists", pool->list_bytes);
    blocks->owners = pool->lists->address + owners_start;
    blocks->of_tiles = pool->lists->address + tiles_start;
}

fragment_pool fragments_prepare(frame *frame)
{
    if (!frame_has(frame, BIN_TRANSPARENT)) return (fragment_pool){0};
    uint64_t triangles = 0;
    const bin_table *bins = &frame->resources->bins;
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++)
        if (bins->keys[bin].target == BIN_TRANSPARENT) triangles += frame->load->bins[bin].triangles;

    uint64_t lists = shades_apart(frame)
                         ? tile_count(frame) * BLOCK_LISTS
                         : align_up(frame->size.width, FRAGMENT_STRIDE) * frame->size.height * frame->size.layers;
    uint64_t bound = lists * MIN(triangles, UINT32_MAX);
    fragment_pool pool = {.capacity = frame_budget(frame, BUDGET_FRAGMENTS, bound)};
    make_lists(frame, &pool);
    pool.fragments = gpu_scratch_buffer(frame->gpu, "fragments", pool.capacity * sizeof(uvec2));
    if (pool.capacity < bound && !frame->pools.is_exact)
        pool.sums = gpu_scratch_buffer(frame->gpu, "fragment sums", list_count(frame) * sizeof(uvec4));
    return pool;
}

/* For a kernel whose workgroups take so many rows of a block. */
static gpu_extent block_groups(const frame *frame, uint32_t rows)
{
    uint32_t count = frame->constants.blocks.count;
    return (gpu_extent){MIN(count, BLOCKS_A_ROW), divide_up(count, BLOCKS_A_ROW) * (TILE_SIDE / rows), 1};
}

static transparency_args declare_pool(const frame *frame, const fragment_pool *pool)
{
    return (transparency_args){
        .lists = gpu_write_buffer(frame->gpu, pool->lists),
        .fragments = gpu_write_buffer(frame->gpu, pool->fragments),
        .sums = pool->sums ? gpu_write_buffer(frame->gpu, pool->sums) : 0,
        .shaded = pool->shaded ? gpu_write_buffer(frame->gpu, pool->shaded) : 0,
        .is_sorted = pool->is_sorted,
        .capacity = pool->capacity,
    };
}

void pass_clear_fragments(const frame *frame, const fragment_pool *pool)
{
    if (pool->lists) frame_clear(frame, pool->lists, pool->list_bytes);
}

void pass_count_fragments(frame *frame, const visibility *visibility, const fragment_pool *pool)
{
    if (!pool->lists) return;
    rasterise(frame, visibility,
              &(raster_round){&visibility->cameras, BIN_TRANSPARENT, SINK_COUNT_FRAGMENTS, pool->lists}, 1);
    transparency_args args = declare_pool(frame, pool);
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_fragments_reserve_comp, 0), block_groups(frame, TILE_SIDE),
                 &args, sizeof args);
    frame_time(frame, "count fragments");
}

void pass_list_fragments(frame *frame, const visibility *visibility, const fragment_pool *pool)
{
    if (!pool->lists) return;
    rasterise(frame, visibility,
              &(raster_round){&visibility->cameras, BIN_TRANSPARENT, SINK_FILL_FRAGMENTS, pool->lists, 1,
                              .fragments = pool->fragments},
              1);
    frame_time(frame, "list fragments");
}

void pass_fragments_want_shadows(const frame *frame, const visibility *visibility, const fragment_pool *pool)
{
    if (!pool->lists) return;
    transparency_args args = {.lists = gpu_read_buffer(frame->gpu, pool->lists),
                              .fragments = gpu_read_buffer(frame->gpu, pool->fragments)};
    visibility_read(frame, visibility);
    gpu_kernel kernel = frame_kernel(frame, &shader_fragments_want_shadows_comp,
                                     SURFACE_FEATURES | FEATURE_LOCAL_LIGHTS | FEATURE_AREA_LIGHTS | FEATURE_SHADOWS |
                                         FEATURE_TRANSMISSION);
    kernel.features |= FEATURE_WANTS_TILES;
    gpu_dispatch(frame->gpu, kernel, block_groups(frame, SHADING_ROWS), &args, sizeof args);
}

void pass_fragments_want_cells(const frame *frame, const visibility *visibility, const fragment_pool *pool,
                               uint32_t round)
{
    if (!pool->lists) return;
    transparency_args args = {.lists = gpu_read_buffer(frame->gpu, pool->lists),
                              .fragments = gpu_read_buffer(frame->gpu, pool->fragments),
                              .round = round};
    visibility_read(frame, visibility);
    gpu_barrier(frame->gpu);
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_fragments_want_cells_comp, FEATURE_SPREAD),
                 block_groups(frame, SHADING_ROWS), &args, sizeof args);
}

void pass_weigh_fragments(frame *frame, const visibility *visibility, const lights *lights, const fragment_pool *pool)
{
    if (!pool->sums) return;
    rasterise(frame, visibility,
              &(raster_round){&visibility->cameras, BIN_TRANSPARENT, SINK_WEIGH_FRAGMENTS, pool->lists, 2,
                              .fragments = pool->sums, .lights = &lights->reads},
              1);
    frame_time(frame, "weigh fragments");
}

static void shade(const frame *frame, const visibility *visibility, const lights *lights, const gpu_code *code,
                  uint32_t features, gpu_extent groups, const transparency_args *args)
{
    visibility_read(frame, visibility);
    frame_declare(frame, &lights->reads);
    gpu_kernel kernel = frame_kernel(frame, code, SURFACE_FEATURES | LIGHTING_FEATURES | FEATURE_TRANSMISSION);
    kernel.features |= features;
    gpu_dispatch_long(frame->gpu, kernel, groups, lights_steps(lights, args->capacity), args, sizeof *args);
}

static void keep_shaded_fragments(const frame *frame, fragment_pool *pool)
{
    uint64_t words = frame->features & FEATURE_TRANSMISSION ? SHADED_GLASS_WORDS : 1;
    pool->shaded = gpu_scratch_buffer(frame->gpu, "shaded fragments", pool->capacity * words * sizeof(uvec2));
}

static void shade_each_fragment(const frame *frame, const visibility *visibility, const lights *lights,
                                fragment_pool *pool)
{
    keep_shaded_fragments(frame, pool);
    transparency_args args = declare_pool(frame, pool);
    visibility_read(frame, visibility);
    gpu_dispatch(
        frame->gpu,
        frame_kernel(frame, &shader_fragments_sort_comp, FEATURE_MULTISAMPLED | FEATURE_SPREAD | FEATURE_TRANSMISSION),
        block_groups(frame, SHADING_ROWS), &args, sizeof args);
    pool->is_sorted = true;

    args = declare_pool(frame, pool);
    uint32_t groups = divide_up(pool->capacity, FRAGMENTS_A_GROUP);
    shade(frame, visibility, lights, &shader_fragments_shade_comp, 0,
          (gpu_extent){MIN(groups, BLOCKS_A_ROW), divide_up(groups, BLOCKS_A_ROW), 1}, &args);
}

static void shade_custom_fragments(const frame *frame, const visibility *visibility, const lights *lights,
                                   fragment_pool *pool)
{
    const slot_set slots = workload_shaders(frame->load, &frame->resources->bins, BIN_TRANSPARENT);
    for (uint32_t slot = next_slot(slots.bits, 0); slot < MAX_SHADERS; slot = next_slot(slots.bits, slot)) {
        keep_shaded_fragments(frame, pool);
        transparency_args args = declare_pool(frame, pool);
        args.shader_slot = slot;
        shade(frame, visibility, lights, shader_code(frame->resources, slot, &shader_fragments_custom_comp), 0,
              block_groups(frame, SHADING_ROWS), &args);
        pool->is_sorted = true;
    }
}

static void return_results(const frame *frame, gpu_buffer *results, gpu_image *light)
{
    transparency_args args = {.results = gpu_read_buffer(frame->gpu, results), .result = gpu_write(frame->gpu, light)};
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_composite_return_comp, 0), block_groups(frame, TILE_SIDE),
                 &args, sizeof args);
}

void pass_composite(const frame *frame, const visibility *visibility, fragment_pool *pool, scene_light *light)
{
    if (!pool->lists) return;
    gpu *gpu = frame->gpu;
    gpu_image *opaque = light_image(frame, light);
    if (shades_apart(frame)) shade_each_fragment(frame, visibility, light->lights, pool);
    shade_custom_fragments(frame, visibility, light->lights, pool);

    const survey seen = survey_of(frame, light, frame->features & FEATURE_FROSTED);

    /* Refraction reads other pixels, so then the results wait until all are done. */
    gpu_buffer *results = frame->features & FEATURE_TRANSMISSION
                              ? gpu_scratch_buffer(gpu, "composited light", list_count(frame) * sizeof(uvec2))
                              : NULL;
    transparency_args args = declare_pool(frame, pool);
    args.opaque = gpu_read(gpu, opaque);
    args.depth = gpu_read(gpu, light->gbuffer->depth);
    args.visibility = gpu_read_buffer(gpu, visibility->cameras.target);
    if (results) {
        args.surveyed_light = gpu_read(gpu, seen.refracted.sharp);
        args.surveyed_depth = gpu_read(gpu, seen.depth);
        args.blurred = gpu_read(gpu, seen.refracted.blurred);
    }
    args.result = results ? 0 : gpu_write(gpu, opaque);
    args.results = results ? gpu_write_buffer(gpu, results) : 0;
    uint32_t features = (pool->shaded ? FEATURE_CUSTOM : 0) | (results ? frame->features & FEATURE_TILED : 0);
    if (results && frame->imaging.clear_glass) features |= CLEARS_GLASS << FEATURE_MODE_SHIFT;
    if (frame->scene->queue.particles.count) {
        pool->transmittance = gpu_scratch_buffer(gpu, "transmittance", pool->capacity * sizeof(transmittance_node));
        args.nodes = gpu_write_buffer(gpu, pool->transmittance);
        features |= KEEPS_TRANSMITTANCE << FEATURE_MODE_SHIFT;
    }
    shade(frame, visibility, light->lights, &shader_composite_comp, features, block_groups(frame, SHADING_ROWS), &args);
    if (results) return_results(frame, results, opaque);
    frame_time(frame, "shade fragments");
}
