#include "render/post/post.h"

#define LIMIT_PIXELS 54.0f /* each way from a pixel */

enum {
    DEFAULT_SAMPLES = 8
};

void pass_motion_blur(const frame *frame, chain *chain, const post_inputs *inputs, ochre_motion_blur settings)
{
    const visibility *visibility = inputs->visibility;
    const gbuffer *gbuffer = inputs->gbuffer;
    if (settings.strength == 0 || !(inputs->motion->camera_has_moved || inputs->motion->objects_have_moved)) return;
    chain_resolve(frame, chain);
    gpu *gpu = frame->gpu;
    gpu_extent tile_count = gpu_tile_groups(frame->size);
    gpu_image *blur_vectors = frame_image(frame, "blur vectors", GPU_R8, frame->size);
    gpu_image *tiles = frame_image(frame, "blur vector tiles", GPU_R32U, tile_count);
    visibility_read(frame, visibility);
    motion_args motion = {
        .visibility = gpu_read_buffer(gpu, visibility->cameras.target),
        .depth = gpu_read(gpu, gbuffer->depth),
        .blur_vectors = gpu_write(gpu, blur_vectors),
        .tiles = gpu_write(gpu, tiles),
        .strength = settings.strength,
        .limit = MIN(effect_pixels(frame, LIMIT_PIXELS), MOTION_MAX_TILES * TILE_SIDE),
    };
    gpu_dispatch(gpu, motion_kernel(frame, inputs->motion, &shader_motion_comp), tile_count, &motion, sizeof motion);
    frame_time(frame, "motion");

    motion_blur_args args = {
        .depth = chain_read(chain, gbuffer->depth),
        .blur_vectors = chain_read(chain, blur_vectors),
        .tiles = chain_read(chain, tiles),
        .limit = motion.limit,
        .pairs = divide_up(settings.samples ? settings.samples : DEFAULT_SAMPLES, 2),
    };
    chain_set_stage(frame, chain, "motion blur", &shader_motion_blur_comp, &args, sizeof args);
}
