#include "render/lighting/lighting.h"

static void tabulate_atmosphere(gpu *gpu, gpu_image *table)
{
    sky_table_args args = {.result = gpu_write(gpu, table)};
    gpu_dispatch(gpu, (gpu_kernel){&shader_sky_table_comp},
                 gpu_tile_groups((gpu_extent){SKY_TABLE_WIDTH, SKY_TABLE_HEIGHT, 1}), &args, sizeof args);
}

static void make_noise(gpu *gpu, gpu_image *noise)
{
    sky_table_args args = {.result = gpu_write(gpu, noise)};
    gpu_dispatch(gpu, (gpu_kernel){&shader_sky_noise_comp}, gpu_tile_groups(noise->desc.size), &args, sizeof args);
}

static void tabulate_clouds(gpu *gpu, const sky_cache *sky)
{
    sky_clouds_args args;
    gpu_read(gpu, sky->table);
    gpu_read(gpu, sky->noise);
    for (uint32_t level = 0; level < CLOUD_TABLE_LEVELS; level++)
        args.results[level] = gpu_write_level(gpu, sky->clouds, level);
    gpu_dispatch(gpu, (gpu_kernel){&shader_sky_clouds_comp}, gpu_tile_groups(sky->clouds->desc.size), &args,
                 sizeof args);
}

void pass_sky(const frame *frame, const lights *lights)
{
    const sky_cache *sky = lights->new_sky;
    if (!sky) return;
    gpu *gpu = frame->gpu;

    if (frame->constants.sky.atmosphere.heights_a_unit > 0) tabulate_atmosphere(gpu, sky->table);
    if (lights->needs_noise) make_noise(gpu, sky->noise);
    if (frame->constants.sky.clouds.table) tabulate_clouds(gpu, sky);

    sky_cubes_args args = {.scale = frame->constants.ambient.intensity.x};
    gpu_read(gpu, sky->table);
    if (frame->constants.sky.clouds.table) gpu_read(gpu, sky->clouds);
    /* For the passes that draw the moon, which all come after this one. */
    if (lights->needs_noise) gpu_read(gpu, sky->noise);
    for (uint32_t level = 0; level < SKY_CUBE_LEVELS; level++)
        args.results[level] = gpu_write_level(gpu, sky->reflections, level);
    args.results[SKY_CUBE_LEVELS] = gpu_write(gpu, sky->irradiance);
    gpu_extent threads = {SKY_CUBE_SIDE, SKY_CUBE_SIDE, 6 * COUNT_OF(args.results)};
    gpu_dispatch(gpu, (gpu_kernel){&shader_sky_cubes_comp}, gpu_tile_groups(threads), &args, sizeof args);
    frame_time(frame, "sky");
}
