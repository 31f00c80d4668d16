#include "passes/effects.h"

#define LIMIT_PIXELS 54.0f /* each way from a pixel */

enum {
    DEFAULT_SAMPLES = 8
};

void pass_motion_blur(frame *frame, chain *chain, const gbuffer *gbuffer, ochre_motion_blur settings)
{
    if (settings.strength == 0 || !(frame->past.camera_has_moved || frame->past.objects_have_moved)) return;
    chain_resolve(frame, chain);
    gpu *gpu = frame->gpu;
    gpu_extent tile_count = gpu_tile_groups(frame->size);
    gpu_image *smears = frame_image(frame, "smears", GPU_R8, frame->size);
    gpu_image *tiles = frame_image(frame, "smear tiles", GPU_R32U, tile_count);
    frame_read_visible(frame);
    motion_args motion = {
        .visibility = gpu_read_buffer(gpu, frame->cameras.target),
        .depth = gpu_read(gpu, gbuffer->depth),
        .smears = gpu_write(gpu, smears),
        .tiles = gpu_write(gpu, tiles),
        .strength = settings.strength,
        .limit = MIN(effect_pixels(frame, LIMIT_PIXELS), MOTION_MAX_TILES * TILE_SIDE),
    };
    gpu_dispatch(gpu, frame_motion_kernel(frame, &shader_motion_comp), tile_count, &motion, sizeof motion);
    frame_time(frame, "motion");

    motion_blur_args args = {
        .depth = chain_read(chain, gbuffer->depth),
        .smears = chain_read(chain, smears),
        .tiles = chain_read(chain, tiles),
        .limit = motion.limit,
        .pairs = divide_up(settings.samples ? settings.samples : DEFAULT_SAMPLES, 2),
    };
    chain_set_stage(frame, chain, "motion blur", &shader_motion_blur_comp, &args, sizeof args);
}
