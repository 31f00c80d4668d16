#include "passes/passes.h"

void pass_light(frame *frame, const gbuffer *gbuffer, gpu_image *picture)
{
    bool is_direct = frame->settings.lighting == OCHRE_LIGHTING_CLUSTERS;
    light_args args = {
        .gbuffer = frame_read_gbuffer(frame, gbuffer),
        .result = !picture || frame->keeps_light ? gpu_write(frame->gpu, gbuffer->light) : 0,
        .sun_count = is_direct ? frame->constants.sun_count : 0,
        .occlusion = gbuffer->occlusion ? gpu_read(frame->gpu, gbuffer->occlusion) : 0,
        .picture = picture ? gpu_write(frame->gpu, picture) : 0,
        .tonemap = frame->settings.tonemap,
        .dithers = frame->settings.dither,
    };
    args.gbuffer.emission = gpu_read(frame->gpu, gbuffer->light);
    frame_read_lights(frame);
    uint32_t features = FEATURE_BACKDROP | FEATURE_MULTISAMPLED |
                        (is_direct ? LIGHTING_FEATURES : FEATURE_LAYERED | FEATURE_AIR | FEATURE_PROBES);
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_light_comp, features), frame_turn_groups(frame), &args,
                 sizeof args);
    frame_time(frame, "light");
}
