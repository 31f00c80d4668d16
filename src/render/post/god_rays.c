#include "render/post/post.h"

#include <math.h>

#define CELL_PIXELS 4.0f
#define DEFAULT_DECAY 0.96f
#define DEFAULT_DENSITY 0.6f

enum {
    DEFAULT_SAMPLES = 16,
    DECAY_STEPS = 32,
};

static bool may_face_the_sun(const frame *frame)
{
    const view *camera = frame->views;
    if (frame->constants.sun_count == 0) return false;
    return frame->size.layers > 1 || (!(camera->flags & VIEW_ORTHOGRAPHIC) &&
                                      ochre_vec3_dot(camera->forward, frame->constants.suns[0].to_light) > 0);
}

void pass_god_rays(const frame *frame, chain *chain, const gbuffer *gbuffer, ochre_god_rays settings)
{
    if (settings.strength == 0 || !may_face_the_sun(frame)) return;
    uint32_t cell = (uint32_t)ceilf(effect_pixels(frame, CELL_PIXELS));
    uint32_t samples = (uint32_t)align_up(settings.samples ? settings.samples : DEFAULT_SAMPLES, GOD_RAYS_BATCH);
    gpu_extent size = frame_grid(frame, cell);
    gpu_image *shafts = frame_image(frame, "god rays", GPU_RGBA16F, size);
    if (chain_reads(chain, shafts)) chain_resolve(frame, chain);
    god_rays_args args = {
        .depth = gpu_read(frame->gpu, gbuffer->depth),
        .result = gpu_write(frame->gpu, shafts),
        .size = {size.width, size.height},
        .cell = (float)cell,
        .strength = settings.strength,
        .decay = powf(settings.decay > 0 ? settings.decay : DEFAULT_DECAY, DECAY_STEPS / (float)samples),
        .density = settings.density > 0 ? settings.density : DEFAULT_DENSITY,
        .samples = samples,
    };
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_god_rays_comp, FEATURE_AIR),
                 frame_grid(frame, cell * INNER_TILE_SIDE), &args, sizeof args);
    frame_time(frame, "god rays");
    chain_add_light(frame, chain, shafts, cell);
}
