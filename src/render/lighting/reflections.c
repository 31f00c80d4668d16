#include "shared/reflections.h"
#include "render/lighting/lighting.h"

#define DEFAULT_ROUGHNESS_LIMIT 0.35f
#define DEFAULT_STEPS 32

void pass_reflections(const frame *frame, scene_light *light)
{
    const ochre_reflections *settings = &frame->imaging.reflections;
    if (settings->strength == 0) return;

    gpu *gpu = frame->gpu;
    gpu_extent size = gbuffer_size(frame);
    const survey seen = survey_of(frame, light, true);
    gpu_image *result = frame_image(frame, "light with reflections", GPU_RGBA16F, size);
    reflections_args args = {
        .gbuffer = gbuffer_read(frame, light->gbuffer),
        .survey = {gpu_read(gpu, seen.depth), gpu_read(gpu, seen.thin),
                   .emission = gpu_read(gpu, seen.reflected.sharp)},
        .lit = gpu_read(gpu, light->image),
        .blurred = gpu_read(gpu, seen.reflected.blurred),
        .occlusion = light->occlusion ? gpu_read(gpu, light->occlusion) : 0,
        .result = gpu_write(gpu, result),
        .strength = settings->strength,
        .roughness_limit = settings->roughness_limit > 0 ? settings->roughness_limit : DEFAULT_ROUGHNESS_LIMIT,
        .inverse_distance = settings->distance > 0 ? 1 / settings->distance : 0,
        .steps = settings->steps ? settings->steps : DEFAULT_STEPS,
    };
    frame_declare(frame, &light->lights->reads);
    gpu_dispatch_long(gpu,
                      frame_kernel(frame, &shader_reflections_comp,
                                   FEATURE_LOBES | FEATURE_MULTISAMPLED | FEATURE_AIR | FEATURE_PROBES | FEATURE_TILED),
                      shading_groups(size), frame_pixel_count(frame) * args.steps, &args, sizeof args);
    light->image = result;
    frame_time(frame, "reflections");
}
