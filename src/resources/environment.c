#include "resources/environment.h"

#include "formats/image/convert.h"
#include "resources/context.h"
#include "shaders.h"
#include "shared/resources.h"

#include <math.h>

enum {
    MIN_SIDE = 64,
    MAX_DEFAULT_SIDE = 256,
    MAX_SIDE = 2048,
    ROUGHEST_SIDE = 8,
    IRRADIANCE_SIDE = 32,
    SUMMED_SIDE = 32, /* levels this small sum the whole sphere; larger ones take samples */
    LOBE_SAMPLES = 64,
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

static void make_level(gpu *gpu, gpu_image *source, gpu_image *cube, uint32_t level, cube_args args)
{
    args.source = gpu_read(gpu, source);
    args.result = gpu_write_level(gpu, cube, level);
    args.side = cube->desc.size.width >> level;
    args.source_side = (float)source->desc.size.width;
    gpu_dispatch(gpu, (gpu_kernel){&shader_cube_comp}, gpu_tile_groups((gpu_extent){args.side, args.side, 6}), &args,
                 sizeof args);
}

static cube_args lobe_args(const gpu_image *sharp, uint32_t side, float roughness)
{
    if (roughness == 0) return (cube_args){.mode = CUBE_COPY};
    if (side > SUMMED_SIDE) return (cube_args){.mode = CUBE_SAMPLE_LOBE, .count = LOBE_SAMPLES, .roughness = roughness};
    uint32_t summed = roughness < 0.45f ? SUMMED_SIDE : SUMMED_SIDE / 2;
    float level = (float)(levels_down_to(sharp->desc.size.width, summed) - 1);
    return (cube_args){.mode = CUBE_SUM_LOBE, .count = summed, .source_level = level, .roughness = roughness};
}

static void prefilter(gpu *gpu, const environment *environment)
{
    uint32_t side = environment->reflections->desc.size.width;
    gpu_image_desc desc = cube_desc(side, 1);
    gpu_image *sharp = gpu_scratch_image(gpu, "sharp cube", &desc);
    gpu_image *panorama = environment->panorama.image;
    uint32_t samples = MIN(panorama->desc.size.width / (2 * side) + 1, MAX_PANORAMA_SAMPLES);
    make_level(gpu, panorama, sharp, 0, (cube_args){.mode = CUBE_FROM_PANORAMA, .count = samples});
    for (uint32_t level = 1; level < desc.level_count; level++)
        make_level(gpu, sharp, sharp, level, (cube_args){.mode = CUBE_HALVE, .source_level = (float)(level - 1)});

    uint32_t count = environment->reflections->desc.level_count;
    for (uint32_t level = 0; level < count; level++) {
        float roughness = powf((float)level / (float)(count - 1), 1.5f);
        make_level(gpu, sharp, environment->reflections, level, lobe_args(sharp, side >> level, roughness));
    }
    /* At a roughness of 1 the lobe is the cosine. */
    make_level(gpu, sharp, environment->irradiance, 0, lobe_args(sharp, IRRADIANCE_SIDE, 1));
}

static ochre_result build(ochre_context *gfx, const ochre_image *panorama, uint32_t side, environment *out)
{
    ochre_image linear;
    TRY(image_to_linear_half(&gfx->hooks, panorama, &linear, &out->scale));
    ochre_result result = texture_init(gfx, &linear, &(ochre_texture_desc){.label = "the panorama"}, &out->panorama);
    ochre_image_free(&linear);
    TRY(result);

    if (side == 0)
        for (side = MIN_SIDE; side < MAX_DEFAULT_SIDE && side * 4 < panorama->width;)
            side *= 2;
    gpu_image_desc reflections = cube_desc(MAX(side, MIN_SIDE), ROUGHEST_SIDE);
    gpu_image_desc irradiance = cube_desc(IRRADIANCE_SIDE, IRRADIANCE_SIDE);
    TRY(gpu_image_create(gfx->gpu, &reflections, &out->reflections));
    TRY(gpu_image_create(gfx->gpu, &irradiance, &out->irradiance));
    prefilter(gfx->gpu, out);
    return gpu_settle_uploads(gfx->gpu);
}

ochre_result ochre_environment_create(ochre_context *gfx, const ochre_image *panorama,
                                      const ochre_environment_desc *desc, ochre_environment *out)
{
    *out = (ochre_environment){0};
    uint32_t side = desc ? desc->size : 0;
    if (side > MAX_SIDE || (side & (side - 1)))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: a size of %u is not a power of two up to %d", __func__,
                    side, MAX_SIDE);
    if (!panorama->pixels || !panorama->width || !panorama->height || (unsigned)panorama->format > OCHRE_RGBA32F)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the panorama is empty or block-compressed", __func__);
    ochre_environment handle;
    environment *environment = pool_add(&gfx->environments, sizeof *environment, &handle.id);
    if (!environment) return OCHRE_ERROR_MEMORY;
    ochre_result result = build(gfx, panorama, side, environment);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_environment_destroy(gfx, handle);
    return result;
}

ochre_result ochre_environment_load(ochre_context *gfx, const char *path, const ochre_environment_desc *desc,
                                    ochre_environment *out)
{
    *out = (ochre_environment){0};
    ochre_image panorama;
    TRY(ochre_image_load(&gfx->hooks, path, &panorama));
    ochre_result result = ochre_environment_create(gfx, &panorama, desc, out);
    ochre_image_free(&panorama);
    return result;
}

void ochre_environment_destroy(ochre_context *gfx, ochre_environment handle)
{
    environment *environment = pool_get(&gfx->environments, handle.id);
    if (!environment) return;
    gpu_image_release(gfx->gpu, environment->panorama.image);
    gpu_image_release(gfx->gpu, environment->reflections);
    gpu_image_release(gfx->gpu, environment->irradiance);
    pool_remove(&gfx->environments, handle.id);
}

ochre_result reflectance_table_create(gpu *gpu, gpu_image **out)
{
    gpu_image_desc desc = {GPU_RGBA16F, {REFLECTANCE_TABLE_SIDE, REFLECTANCE_TABLE_SIDE, 1}, 1, GPU_WRITABLE};
    TRY(gpu_image_create(gpu, &desc, out));
    reflectance_args args = {.result = gpu_write(gpu, *out)};
    gpu_dispatch(gpu, (gpu_kernel){&shader_reflectance_comp}, gpu_tile_groups(desc.size), &args, sizeof args);
    return gpu_submit(gpu);
}
