#include "render/lighting/lighting.h"

static void shade(const frame *frame, const scene_light *light, gpu_image *picture)
{
    bool is_direct = frame->imaging.lighting == OCHRE_LIGHTING_CLUSTERS;
    light_args args = {
        .live = light->live,
        .gbuffer = gbuffer_read(frame, light->gbuffer),
        .result = !picture || light->is_kept ? gpu_write(frame->gpu, light->image) : 0,
        .sun_count = is_direct ? frame->constants.sun_count : 0,
        .occlusion = light->occlusion ? gpu_read(frame->gpu, light->occlusion) : 0,
        .picture = picture ? gpu_write(frame->gpu, picture) : 0,
        .tonemap = frame->imaging.tonemap,
        .dithers = frame->imaging.dither,
    };
    args.gbuffer.emission = gpu_read(frame->gpu, light->image);
    frame_declare(frame, &light->lights->reads);
    uint32_t features = FEATURE_BACKDROP | FEATURE_MULTISAMPLED |
                        (is_direct ? LIGHTING_FEATURES : FEATURE_LOBES | FEATURE_AIR | FEATURE_PROBES);
    /* Those are then only for transparent surfaces. */
    if (frame->features & FEATURE_LIVE) features &= ~(uint32_t)(FEATURE_SHADOWS | FEATURE_PROBES);
    gpu_dispatch_long(frame->gpu, frame_kernel(frame, &shader_light_comp, features), gbuffer_groups(frame),
                      lights_steps(light->lights, frame_pixel_count(frame)), &args, sizeof args);
    frame_time(frame, "light");
}

uint32_t lights_wanting_features(const lights *lights)
{
    bool has_lamp_maps = lights->shadows.casters.view_count > lights->shadows.cascade_count;
    return FEATURE_SHADOWS | (has_lamp_maps ? FEATURE_LOCAL_LIGHTS | FEATURE_AREA_LIGHTS : 0);
}

void pass_want_shadows(const frame *frame, const gbuffer *gbuffer, const lights *lights)
{
    if (frame->features & FEATURE_LIVE) return;
    light_args args = {.gbuffer = gbuffer_read(frame, gbuffer), .sun_count = frame->constants.sun_count};
    if (lights->masks) gpu_read_buffer(frame->gpu, lights->masks);

    /* Only a coat and diffuse transmission change where a surface looks for shadows. */
    uint32_t features =
        FEATURE_MULTISAMPLED | lights_wanting_features(lights) |
        (frame->resources->lobe_features & (FEATURE_CLEARCOAT | FEATURE_RARE_LOBES) ? FEATURE_LOBES : 0);
    gpu_kernel kernel = frame_kernel(frame, &shader_light_comp, features);
    kernel.features |= FEATURE_WANTS_TILES;
    gpu_extent groups = kernel.features & FEATURE_LOBES ? gbuffer_groups(frame) : shading_groups(gbuffer_size(frame));
    gpu_dispatch_long(frame->gpu, kernel, groups, lights_steps(lights, frame_pixel_count(frame)), &args, sizeof args);
}

scene_light pass_light(const gbuffer *gbuffer, const lights *lights, gpu_image *occlusion)
{
    return (scene_light){gbuffer->emission, shade, gbuffer, lights, occlusion};
}
