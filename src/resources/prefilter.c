#include "resources/prefilter.h"

#include "base/common.h"
#include "shaders.h"
#include "shared/resources.h"

#include <math.h>

enum {
    ROUGHEST_SIDE = 8,
    IRRADIANCE_SIDE = 32,
    SUMMED_SIDE = 32, /* levels this small sum the whole sphere; larger ones take samples */
    LOBE_SAMPLES = 64,
    WIDE_LOBE_SAMPLES = 256, /* just above the summed levels, where fewer leave a sun's halo lumpy */
    MAX_PANORAMA_SAMPLES = 33,
};

static uint32_t levels_down_to(uint32_t side, uint32_t smallest)
{
    uint32_t count = 1;
    while (side >> count >= smallest)
        count++;
    return count;
}

static gpu_image_desc cube_desc(uint32_t side, uint32_t smallest)
{
    return (gpu_image_desc){GPU_RGBA16F, {side, side, 6}, levels_down_to(side, smallest), GPU_WRITABLE | GPU_CUBE};
}

static uint64_t samples_a_texel(cube_args args)
{
    switch (args.mode) {
    case CUBE_FROM_PANORAMA: return (uint64_t)args.count * args.count;
    case CUBE_SUM_LOBE: return 6ull * args.count * args.count;
    default: return args.count;
    }
}

static void make_level(gpu *gpu, gpu_image *source, gpu_image *cube, uint32_t level, cube_args args)
{
    args.source = gpu_read(gpu, source);
    args.result = gpu_write_level(gpu, cube, level);
    args.side = cube->desc.size.width >> level;
    args.source_side = (float)source->desc.size.width;
    gpu_dispatch_long(gpu, (gpu_kernel){&shader_cube_comp}, gpu_tile_groups((gpu_extent){args.side, args.side, 6}),
                      samples_a_texel(args) * args.side * args.side * 6, &args, sizeof args);
}

static cube_args lobe_args(const gpu_image *sharp, uint32_t side, uint32_t summed_side, float roughness)
{
    if (roughness == 0) return (cube_args){.mode = CUBE_COPY};
    uint32_t samples = side == 2 * summed_side ? WIDE_LOBE_SAMPLES : LOBE_SAMPLES;
    if (side > summed_side) return (cube_args){.mode = CUBE_SAMPLE_LOBE, .count = samples, .roughness = roughness};
    uint32_t summed = roughness < 0.45f ? SUMMED_SIDE : SUMMED_SIDE / 2;
    float level = (float)(levels_down_to(sharp->desc.size.width, summed) - 1);
    return (cube_args){.mode = CUBE_SUM_LOBE, .count = summed, .source_level = level, .roughness = roughness};
}

gpu_image_desc sharp_cube_desc(uint32_t side)
{
    return cube_desc(side, 1);
}

gpu_image_desc reflections_cube_desc(uint32_t side)
{
    return cube_desc(side, ROUGHEST_SIDE);
}

gpu_image_desc irradiance_cube_desc(void)
{
    return cube_desc(IRRADIANCE_SIDE, IRRADIANCE_SIDE);
}

void cube_from_panorama(gpu *gpu, gpu_image *panorama, panorama_spot dimmed, gpu_image *sharp)
{
    uint32_t samples = MIN(panorama->desc.size.width / (2 * sharp->desc.size.width) + 1, MAX_PANORAMA_SAMPLES);
    make_level(gpu, panorama, sharp, 0, (cube_args){.mode = CUBE_FROM_PANORAMA, .count = samples, .spot = dimmed});
}

static void make_reflections(gpu *gpu, gpu_image *sharp, gpu_image *reflections, uint32_t summed_side)
{
    for (uint32_t level = 1; level < sharp->desc.level_count; level++)
        make_level(gpu, sharp, sharp, level, (cube_args){.mode = CUBE_HALVE, .source_level = (float)(level - 1)});

    uint32_t count = reflections->desc.level_count;
    for (uint32_t level = 0; level < count; level++) {
        float roughness = powf((float)level / (float)(count - 1), 1.5f);
        uint32_t side = reflections->desc.size.width >> level;
        make_level(gpu, sharp, reflections, level, lobe_args(sharp, side, summed_side, roughness));
    }
}

void prefilter_by_samples(gpu *gpu, gpu_image *sharp, gpu_image *reflections)
{
    make_reflections(gpu, sharp, reflections, 0);
}

void prefilter_cube(gpu *gpu, gpu_image *sharp, gpu_image *reflections, gpu_image *irradiance)
{
    make_reflections(gpu, sharp, reflections, SUMMED_SIDE);
    /* At a roughness of 1 the lobe is the cosine. */
    make_level(gpu, sharp, irradiance, 0, lobe_args(sharp, IRRADIANCE_SIDE, SUMMED_SIDE, 1));
}
