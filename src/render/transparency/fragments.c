/* Transparency: count each pixel's fragments, give each tile its run of a pool, fill that in, then sort and shade. */
#include "render/transparency/transparency.h"
#include "render/visibility/rasteriser.h"
#include "shading/shader.h"
#include "shared/transparency.h"

static fragment_pool make_pool(frame *frame)
{
    uint64_t pixels = frame_pixel_count(frame);
    uint64_t triangles = 0;
    const bin_table *bins = &frame->resources->bins;
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++)
        if (bins->keys[bin].target == BIN_TRANSPARENT) triangles += frame->load->bins[bin].triangles;

    uint64_t bound = align_up(frame->size.width, FRAGMENT_STRIDE) * frame->size.height * frame->size.layers *
                     MIN(triangles, UINT32_MAX);
    fragment_pool pool = {.capacity = frame_budget(frame, BUDGET_FRAGMENTS, bound)};
    pool.lists = gpu_scratch_buffer(frame->gpu, "fragment lists", pixels * sizeof(fragment_list));
    pool.fragments = gpu_scratch_buffer(frame->gpu, "fragments", pool.capacity * sizeof(uvec2));
    if (pool.capacity < bound && !frame->pools.is_exact)
        pool.sums = gpu_scratch_buffer(frame->gpu, "fragment sums", pixels * sizeof(uvec4));
    return pool;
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

fragment_pool pass_list_fragments(frame *frame, const visibility *visibility, const lights *lights)
{
    if (!frame_has(frame, BIN_TRANSPARENT)) return (fragment_pool){0};
    const fragment_pool pool = make_pool(frame);
    raster_round round = {&visibility->cameras, BIN_TRANSPARENT, SINK_COUNT_FRAGMENTS, pool.lists};
    frame_clear(frame, pool.lists, frame_pixel_count(frame) * sizeof(fragment_list));
    rasterise(frame, visibility, &round, 1);

    transparency_args args = declare_pool(frame, &pool);
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_fragments_reserve_comp, 0), gpu_tile_groups(frame->size),
                 &args, sizeof args);

    const raster_round filling[] = {
        {round.list, BIN_TRANSPARENT, SINK_FILL_FRAGMENTS, pool.lists, 1, .fragments = pool.fragments},
        {round.list, BIN_TRANSPARENT, SINK_WEIGH_FRAGMENTS, pool.lists, 2, .fragments = pool.sums,
         .lights = &lights->reads},
    };
    rasterise(frame, visibility, filling, pool.sums ? 2 : 1);
    frame_time(frame, "list fragments");
    return pool;
}

static void shade(const frame *frame, const visibility *visibility, const lights *lights, const gpu_code *code,
                  uint32_t features, const transparency_args *args)
{
    visibility_read(frame, visibility);
    frame_declare(frame, &lights->reads);
    gpu_kernel kernel = frame_kernel(frame, code, SURFACE_FEATURES | LIGHTING_FEATURES | FEATURE_TRANSMISSION);
    kernel.features |= features;
    gpu_dispatch(frame->gpu, kernel, shading_groups(frame->size), args, sizeof *args);
}

static void shade_custom_fragments(const frame *frame, const visibility *visibility, const lights *lights,
                                   fragment_pool *pool)
{
    const bin_table *bins = &frame->resources->bins;
    uint64_t words = frame->features & FEATURE_TRANSMISSION ? SHADED_GLASS_WORDS : 1;
    bool is_done[MAX_SHADERS] = {true};
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++) {
        bin_key key = bins->keys[bin];
        if (key.target != BIN_TRANSPARENT || frame->load->bins[bin].meshlets == 0 || is_done[key.shader_slot]) continue;
        is_done[key.shader_slot] = true;
        pool->shaded = gpu_scratch_buffer(frame->gpu, "shaded fragments", pool->capacity * words * sizeof(uvec2));
        transparency_args args = declare_pool(frame, pool);
        args.shader_slot = key.shader_slot;
        shade(frame, visibility, lights, shader_code(frame->resources, key.shader_slot, &shader_fragments_custom_comp),
              0, &args);
        pool->is_sorted = true;
    }
}

void pass_composite(const frame *frame, const visibility *visibility, fragment_pool *pool, scene_light *light)
{
    if (!pool->lists) return;
    gpu *gpu = frame->gpu;
    gpu_image *opaque = light_image(frame, light);
    shade_custom_fragments(frame, visibility, light->lights, pool);

    /* Refraction reads other pixels, so then the result cannot replace the opaque image. */
    bool refracts = frame->features & FEATURE_TRANSMISSION;
    gpu_image *blurred = refracts ? blur_light(frame, opaque) : NULL;
    if (refracts) light->image = frame_image(frame, "light with glass", GPU_RGBA16F, frame->size);

    transparency_args args = declare_pool(frame, pool);
    args.opaque = gpu_read(gpu, opaque);
    args.depth = gpu_read(gpu, light->gbuffer->depth);
    args.blurred = refracts ? gpu_read(gpu, blurred) : 0;
    args.result = gpu_write(gpu, light->image);
    uint32_t features = pool->shaded ? FEATURE_CUSTOM : 0;
    if (frame->scene->queue.particles.count) {
        pool->transmittance = gpu_scratch_buffer(gpu, "transmittance", pool->capacity * sizeof(transmittance_node));
        args.nodes = gpu_write_buffer(gpu, pool->transmittance);
        features |= KEEPS_TRANSMITTANCE << FEATURE_MODE_SHIFT;
    }
    shade(frame, visibility, light->lights, &shader_composite_comp, features, &args);
    frame_time(frame, "shade fragments");
}
