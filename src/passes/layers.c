/* Transparency: count each pixel's fragments, give each tile its run of a pool, fill that in, then sort and shade. */
#include "shared/layers.h"
#include "passes/passes.h"
#include "passes/rasteriser.h"

typedef struct layer_pool {
    gpu_buffer *lists, *fragments;
    gpu_buffer *sums;   /* for tiles that find the pool full; null in a frame that would be drawn again instead */
    gpu_buffer *shaded; /* null without custom shaders */
    uint32_t capacity;
    bool is_sorted;
} layer_pool;

static layer_pool make_pool(frame *frame)
{
    uint64_t pixels = frame_pixel_count(frame);
    uint64_t triangles = 0;
    const bin_table *bins = &frame->context->bins;
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++)
        if (bins->keys[bin].target == BIN_LAYERS) triangles += frame->load->bins[bin].triangles;

    uint64_t bound = align_up(frame->size.width, LAYER_STRIDE) * frame->size.height * frame->size.layers *
                     MIN(triangles, UINT32_MAX);
    layer_pool pool = {.capacity = frame_budget(frame, BUDGET_FRAGMENTS, bound)};
    pool.lists = gpu_scratch_buffer(frame->gpu, "layer lists", pixels * sizeof(layer_list));
    pool.fragments = gpu_scratch_buffer(frame->gpu, "layer fragments", pool.capacity * sizeof(uvec2));
    if (pool.capacity < bound && !frame->is_exact)
        pool.sums = gpu_scratch_buffer(frame->gpu, "layer sums", pixels * sizeof(uvec4));
    return pool;
}

static layers_args declare_pool(frame *frame, const layer_pool *pool)
{
    return (layers_args){
        .lists = gpu_write_buffer(frame->gpu, pool->lists),
        .fragments = gpu_write_buffer(frame->gpu, pool->fragments),
        .sums = pool->sums ? gpu_write_buffer(frame->gpu, pool->sums) : 0,
        .shaded = pool->shaded ? gpu_write_buffer(frame->gpu, pool->shaded) : 0,
        .is_sorted = pool->is_sorted,
        .capacity = pool->capacity,
    };
}

static void list_fragments(frame *frame, const layer_pool *pool)
{
    raster_round round = {&frame->cameras, BIN_LAYERS, SINK_COUNT_LAYERS, pool->lists};
    frame_clear(frame, pool->lists, frame_pixel_count(frame) * sizeof(layer_list));
    rasterise(frame, &round, 1);

    layers_args args = declare_pool(frame, pool);
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_layers_reserve_comp, 0), gpu_tile_groups(frame->size), &args,
                 sizeof args);

    const raster_round filling[] = {
        {round.list, BIN_LAYERS, SINK_FILL_LAYERS, pool->lists, 1, .fragments = pool->fragments},
        {round.list, BIN_LAYERS, SINK_WEIGH_LAYERS, pool->lists, 2, .fragments = pool->sums},
    };
    rasterise(frame, filling, pool->sums ? 2 : 1);
    frame_time(frame, "list layers");
}

static void shade(frame *frame, const gpu_code *code, uint32_t features, const layers_args *args)
{
    frame_read_visible(frame);
    frame_read_lights(frame);
    gpu_kernel kernel = frame_kernel(frame, code, SURFACE_FEATURES | LIGHTING_FEATURES | FEATURE_TRANSMISSION);
    kernel.features |= features;
    gpu_dispatch(frame->gpu, kernel, shading_groups(frame->size), args, sizeof *args);
}

static void shade_custom_fragments(frame *frame, layer_pool *pool)
{
    const bin_table *bins = &frame->context->bins;
    uint64_t words = frame->features & FEATURE_TRANSMISSION ? SHADED_GLASS_WORDS : 1;
    bool is_done[MAX_SHADERS] = {true};
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++) {
        bin_key key = bins->keys[bin];
        if (key.target != BIN_LAYERS || frame->load->bins[bin].meshlets == 0 || is_done[key.shader_slot]) continue;
        is_done[key.shader_slot] = true;
        pool->shaded = gpu_scratch_buffer(frame->gpu, "shaded fragments", pool->capacity * words * sizeof(uvec2));
        layers_args args = declare_pool(frame, pool);
        args.shader_slot = key.shader_slot;
        shade(frame, shader_code(frame->context, key.shader_slot, &shader_layers_custom_comp), 0, &args);
        pool->is_sorted = true;
    }
}

gpu_image *pass_layers(frame *frame, const gbuffer *gbuffer)
{
    if (!frame_has(frame, BIN_LAYERS)) return gbuffer->light;
    gpu *gpu = frame->gpu;
    layer_pool pool = make_pool(frame);
    list_fragments(frame, &pool);
    shade_custom_fragments(frame, &pool);
    frame->layer_lists = pool.lists;
    frame->layer_fragments = pool.fragments;

    /* Refraction reads other pixels, so then the result cannot replace the opaque image. */
    bool refracts = frame->features & FEATURE_TRANSMISSION;
    gpu_image *blurred = refracts ? frame_blur(frame, gbuffer->light) : NULL;
    gpu_image *result = refracts ? frame_image(frame, "light with layers", GPU_RGBA16F, frame->size) : gbuffer->light;
    layers_args args = declare_pool(frame, &pool);
    args.opaque = gpu_read(gpu, gbuffer->light);
    args.depth = gpu_read(gpu, gbuffer->depth);
    args.blurred = refracts ? gpu_read(gpu, blurred) : 0;
    args.result = gpu_write(gpu, result);
    uint32_t features = pool.shaded ? FEATURE_CUSTOM : 0;
    if (frame->context->queue.particles.count) {
        frame->layer_panes = gpu_scratch_buffer(gpu, "layer panes", pool.capacity * sizeof(pane));
        args.panes = gpu_write_buffer(gpu, frame->layer_panes);
        features |= LAYERS_KEEP_PANES << FEATURE_MODE_SHIFT;
    }
    shade(frame, &shader_layers_comp, features, &args);
    frame_time(frame, "shade layers");
    return result;
}
