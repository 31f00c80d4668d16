/* The glow is the mean of five blurs, each twice as wide as the last. */
#include "render/post/post.h"

#include <math.h>

enum {
    FIRST_CELL = 4, /* pixels a side of a texel of the first level */
    OCTAVES = 5,
    GHOST_OCTAVE = 1,
};

/* At 1080 rows each octave is one level. At other heights it lies between two. */
static float level_of_octave(const frame *frame, int octave)
{
    return CLAMP((float)octave + log2f(effect_pixels(frame, 1)), 0, BLOOM_MAX_LEVELS - 1);
}

/* Padded so that each level is exactly half of the one before. */
static gpu_image *make_levels(const frame *frame)
{
    uint32_t count = 1 + (uint32_t)ceilf(level_of_octave(frame, OCTAVES - 1));
    gpu_image_desc desc = {GPU_RGBA16F, frame_grid(frame, FIRST_CELL), count, GPU_WRITABLE};
    desc.size.width = (uint32_t)align_up(desc.size.width, 1u << (count - 1));
    desc.size.height = (uint32_t)align_up(desc.size.height, 1u << (count - 1));
    return gpu_scratch_image(frame->gpu, "bloom levels", &desc);
}

/* Makes the levels from `first` on. Level -1, at half of the frame's size, is never stored. */
static void reduce(gpu *gpu, gpu_image *light, gpu_image *levels, int first, float threshold)
{
    gpu_extent size = levels->desc.size;
    gpu_image *source = first < 0 ? light : levels;
    int level = MAX(first - 1, 0);
    bloom_reduce_args args = {
        .source = gpu_read(gpu, source),
        .source_level = (float)level,
        .source_texel = {1 / (float)(source->desc.size.width >> level), 1 / (float)(source->desc.size.height >> level)},
        .threshold = threshold,
        .size = {2 * size.width >> (first + 1), 2 * size.height >> (first + 1)},
    };
    for (int i = 0; i < BLOOM_HALVINGS; i++) {
        if (first + i < 0 || first + i >= (int)levels->desc.level_count) continue;
        args.results[i] = gpu_write_level(gpu, levels, (uint32_t)(first + i));
        args.result_mask |= 1u << i;
    }
    uint32_t side = (first < 0 ? BLOOM_TILE_SIDE : BLOOM_LATER_TILE_SIDE) << (BLOOM_HALVINGS - 1);
    gpu_extent groups = {divide_up(args.size.x, side), divide_up(args.size.y, side), size.layers};
    gpu_dispatch(gpu, (gpu_kernel){&shader_bloom_reduce_comp, first < 0 ? BLOOM_FROM_LIGHT << FEATURE_MODE_SHIFT : 0},
                 groups, &args, sizeof args);
}

static gpu_image *sum_levels(const frame *frame, gpu_image *levels, ochre_bloom settings)
{
    gpu_extent size = frame_grid(frame, FIRST_CELL);
    gpu_image *glow = frame_image(frame, "bloom", GPU_RGBA16F, size);
    bloom_sum_args args = {
        .levels = gpu_read(frame->gpu, levels),
        .result = gpu_write(frame->gpu, glow),
        .size = {size.width, size.height},
        .padded_size = {(float)levels->desc.size.width, (float)levels->desc.size.height},
        .level_count = levels->desc.level_count,
        .ghost_level = (uint32_t)roundf(level_of_octave(frame, GHOST_OCTAVE)),
        .ghosts = settings.ghosts,
    };
    for (int octave = 0; octave < OCTAVES; octave++) {
        float level = level_of_octave(frame, octave);
        float above = level - floorf(level);
        args.weights[(int)floorf(level)] += (1 - above) * settings.strength / OCTAVES;
        args.weights[(int)ceilf(level)] += above * settings.strength / OCTAVES;
    }
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_bloom_sum_comp}, gpu_tile_groups(size), &args, sizeof args);
    return glow;
}

gpu_image *bloom_glow(const frame *frame, gpu_image *light, ochre_bloom settings)
{
    gpu_image *levels = make_levels(frame);
    for (int first = -1; first < (int)levels->desc.level_count; first += BLOOM_HALVINGS)
        reduce(frame->gpu, light, levels, first, settings.threshold);
    gpu_image *glow = sum_levels(frame, levels, settings);
    frame_time(frame, "bloom");
    return glow;
}

void pass_bloom(const frame *frame, chain *chain, ochre_bloom settings)
{
    if (settings.strength == 0) return;
    gpu_image *light = chain_resolve(frame, chain);
    if (frame->tile)
        chain_add_light(frame, chain, frame->tile->survey->glow, FIRST_CELL * frame->tile->survey->glow_stride);
    else
        chain_add_light(frame, chain, bloom_glow(frame, light, settings), FIRST_CELL);
}
