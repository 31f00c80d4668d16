#include "shared/reflections.h"
#include "passes/passes.h"

#define DEFAULT_ROUGHNESS_LIMIT 0.35f
#define DEFAULT_STEPS 32

void pass_reflections(frame *frame, gbuffer *gbuffer)
{
    const ochre_reflections *settings = &frame->settings.reflections;
    if (settings->strength == 0) return;

    gpu *gpu = frame->gpu;
    gpu_extent size = frame_gbuffer_size(frame);
    gpu_image *blurred = frame_blur(frame, gbuffer->light);
    gpu_image *result = frame_image(frame, "light with reflections", GPU_RGBA16F, size);
    reflections_args args = {
        .gbuffer = frame_read_gbuffer(frame, gbuffer),
        .lit = gpu_read(gpu, gbuffer->light),
        .blurred = gpu_read(gpu, blurred),
        .occlusion = gbuffer->occlusion ? gpu_read(gpu, gbuffer->occlusion) : 0,
        .result = gpu_write(gpu, result),
        .strength = settings->strength,
        .roughness_limit = settings->roughness_limit > 0 ? settings->roughness_limit : DEFAULT_ROUGHNESS_LIMIT,
        .inverse_distance = settings->distance > 0 ? 1 / settings->distance : 0,
        .steps = settings->steps ? settings->steps : DEFAULT_STEPS,
    };
    frame_read_lights(frame);
    gpu_dispatch(gpu, frame_kernel(frame, &shader_reflections_comp, FEATURE_LAYERED | FEATURE_AIR | FEATURE_PROBES),
                 shading_groups(size), &args, sizeof args);
    gbuffer->light = result;
    frame_time(frame, "reflections");
}
