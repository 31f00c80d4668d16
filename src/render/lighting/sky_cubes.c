#include "render/lighting/lighting.h"

static void tabulate_atmosphere(gpu *gpu, gpu_image *table)
{
    sky_table_args args = {.result = gpu_write(gpu, table)};
    gpu_dispatch(gpu, (gpu_kernel){&shader_sky_table_comp},
                 gpu_tile_groups((gpu_extent){SKY_TABLE_WIDTH, SKY_TABLE_HEIGHT, 1}), &args, sizeof args);
}

void pass_sky(const frame *frame, const lights *lights)
{
    const sky_cache *sky = lights->new_sky;
    if (!sky) return;
    gpu *gpu = frame->gpu;

    if (frame->constants.sky.atmosphere.heights_a_unit > 0) tabulate_atmosphere(gpu, sky->table);

    sky_cubes_args args = {.scale = frame->constants.ambient.intensity.x};
    gpu_read(gpu, sky->table);
    for (uint32_t level = 0; level < SKY_CUBE_LEVELS; level++)
        args.results[level] = gpu_write_level(gpu, sky->reflections, level);
    args.results[SKY_CUBE_LEVELS] = gpu_write(gpu, sky->irradiance);
    gpu_extent threads = {SKY_CUBE_SIDE, SKY_CUBE_SIDE, 6 * COUNT_OF(args.results)};
    gpu_dispatch(gpu, (gpu_kernel){&shader_sky_cubes_comp}, gpu_tile_groups(threads), &args, sizeof args);
    frame_time(frame, "sky");
}
