#include "render/lighting/lighting.h"

void pass_light_volumes(const frame *frame, scene_light *light)
{
    uint32_t light_count = frame->constants.sun_count + frame->constants.light_count;
    if (frame->imaging.lighting != OCHRE_LIGHTING_VOLUMES) return;
    gpu_image *lit = light_image(frame, light);
    if (light_count == 0) return;

    gpu_image *depth =
        gpu_scratch_image(frame->gpu, "volume depth", &(gpu_image_desc){GPU_DEPTH, frame->size, 1, GPU_ATTACHMENT});
    gpu_draw_desc copy_depth = {
        .vertex = &shader_screen_vert,
        .fragment = &shader_volume_depth_frag,
        .size = frame->size,
        .depth = depth,
        .depth_mode = GPU_DEPTH_REPLACE,
        .vertex_count = 3,
        .instance_count = 1,
    };
    light_args args = {.gbuffer = gbuffer_read(frame, light->gbuffer)};
    gpu_draw(frame->gpu, &copy_depth, &args, sizeof args);

    gpu_draw_desc volumes = {
        .vertex = &shader_volume_vert,
        .fragment = &shader_volume_frag,
        .features =
            frame_kernel(frame, NULL, FEATURE_LOBES | FEATURE_SHADOWS | FEATURE_AIR | FEATURE_AREA_LIGHTS).features,
        .size = frame->size,
        .color = lit,
        .depth = depth,
        .depth_mode = GPU_DEPTH_BEHIND_ONLY,
        .vertex_count = VOLUME_VERTICES,
        .instance_count = light_count,
    };
    gbuffer_read(frame, light->gbuffer);
    frame_declare(frame, &light->lights->reads);
    gpu_expect(frame->gpu, lights_steps(light->lights, frame_pixel_count(frame)));
    gpu_draw(frame->gpu, &volumes, &args, sizeof args);
    frame_time(frame, "volumes");
}
