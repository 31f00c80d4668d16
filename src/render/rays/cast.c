#include "render/rays/rays.h"
#include "shading/shader.h"

enum {
    RAY_STEPS = 200,
    PATH_BYTES = 320,
    MEMORY_SHARE = 12, /* of the device's, that paths may take */
    MOST_AT_ONCE = 1 << 21,
    LEAST_AT_ONCE = 1 << 16, /* which a processor's caches like too */
};

uint32_t rays_at_once(const gpu *gpu)
{
    const gpu_traits *traits = gpu_get_traits(gpu);

    uint64_t fitting =
        MIN(((uint64_t)traits->info.memory_mb << 20) / MEMORY_SHARE / PATH_BYTES, traits->steps_a_part / RAY_STEPS / 2);
    return traits->info.software
               ? LEAST_AT_ONCE
               : (uint32_t)CLAMP(fitting, LEAST_AT_ONCE, MOST_AT_ONCE) / RAY_TILE_PIXELS * RAY_TILE_PIXELS;
}

uint32_t ray_texel_count(gpu_extent size)
{
    return divide_up(size.width, RAY_TILE_WIDTH) * divide_up(size.height, RAY_TILE_HEIGHT) * size.layers *
           RAY_TILE_PIXELS;
}

uint32_t ray_pixel_count(const frame *frame)
{
    return ray_texel_count(frame->size);
}

gpu_kernel search_kernel(const frame *frame, const gpu_code *code)
{
    uint32_t features = frame->world->rays.features | (frame->features & FEATURE_TRANSMISSION);
    if (features) features |= frame->features & (FEATURE_MAPS | FEATURE_RARE_MAPS | FEATURE_REGIONS);
    if ((frame->features & (FEATURE_MAPS | FEATURE_MORE_MAPS)) == FEATURE_MAPS && features)
        features |= FEATURE_PLAIN_MAPS;
    return (gpu_kernel){code, features};
}

void run_search(const frame *frame, gpu_kernel kernel, uint64_t most_rays, const void *args, size_t size)
{
    uint64_t jobs = most_rays / RAY_GROUP_SIZE / RAYS_A_TURN + 1;
    gpu_extent groups = gpu_looping_groups(frame->gpu, jobs, RAY_GROUP_SIZE);
    /* Twice as many as could take all the turns. */
    groups.width = (uint32_t)MAX(groups.width, 2 * jobs / MOST_TURNS);
    gpu_barrier(frame->gpu);
    gpu_expect(frame->gpu, most_rays * RAY_STEPS);
    gpu_dispatch(frame->gpu, kernel, groups, args, size);
}

/* A ray that still meets a custom shader's holes after the last round stops there. */
void cast_queue(const frame *frame, ray_queue queue, uint64_t most_rays, gpu_address cursors)
{
    const ray_census *census = &frame->world->rays;
    gpu_kernel kernel =
        search_kernel(frame, frame->constants.rays.hardware ? &shader_cast_by_query_comp : &shader_cast_comp);
    cast_args args = {queue, cursors};
    run_search(frame, kernel, most_rays, &args, sizeof args);
    kernel.features |= RAYS_RESUME;
    for (uint32_t round = 1; round < CAST_CURSORS && census->features & FEATURE_CUSTOM; round++) {
        for (args.shader_slot = 0; (args.shader_slot = next_slot(census->holers, args.shader_slot)) < MAX_SHADERS;) {
            const gpu_code *code = shader_code(frame->resources, args.shader_slot, &shader_ray_holes_comp);
            gpu_kernel judge = frame_kernel(
                frame, code, FEATURE_LOBES | FEATURE_TRANSMISSION | FEATURE_MAPS | FEATURE_RARE_MAPS | FEATURE_REGIONS);
            run_after_all(frame, judge, most_rays, &args, sizeof args);
        }
        args.cursor += sizeof(uint32_t);
        run_search(frame, kernel, most_rays, &args, sizeof args);
    }
}
