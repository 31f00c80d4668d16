#include "render/surface/surface.h"
#include "shared/transparency.h"

enum {
    BLUR_LEVELS = 7
};

gpu_image *light_image(const frame *frame, scene_light *light)
{
    if (light->shade) light->shade(frame, light, NULL);
    light->shade = NULL;
    return light->image;
}

gpu_image *blur_light(gpu *gpu, const char *name, gpu_image *light, gpu_extent size)
{
    gpu_image_desc desc = {GPU_RGBA16F, size, 1, GPU_WRITABLE};
    desc.size.width = MAX(desc.size.width / 2, 1);
    desc.size.height = MAX(desc.size.height / 2, 1);
    while (desc.level_count < BLUR_LEVELS && MIN(desc.size.width, desc.size.height) >> desc.level_count)
        desc.level_count++;
    gpu_image *blurred = gpu_scratch_image(gpu, name, &desc);
    for (uint32_t level = 0; level < desc.level_count; level++) {
        halve_args args = {
            .source = gpu_read(gpu, level ? blurred : light),
            .source_level = level ? (float)(level - 1) : 0,
            .result = gpu_write_level(gpu, blurred, level),
            .size = {desc.size.width >> level, desc.size.height >> level},
        };
        gpu_dispatch(gpu, (gpu_kernel){&shader_halve_comp},
                     gpu_tile_groups((gpu_extent){args.size.x, args.size.y, desc.size.layers}), &args, sizeof args);
    }
    return blurred;
}

survey survey_of(const frame *frame, scene_light *light, bool blurs)
{
    gpu_image *sharp = light_image(frame, light);
    if (frame->tile) return *frame->tile->survey;
    struct surveyed_light own = {sharp, blurs ? blur_light(frame->gpu, "blurred light", sharp, frame->size) : sharp};
    return (survey){1, 1, light->gbuffer->depth, light->gbuffer->thin, own, own};
}
