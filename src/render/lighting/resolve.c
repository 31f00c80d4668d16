#include "base/half.h"
#include "render/lighting/lighting.h"

void pass_resolve(const frame *frame, const visibility *visibility, scene_light *light)
{
    if (!(frame->features & FEATURE_MULTISAMPLED)) return;
    gpu_image *samples = light_image(frame, light);
    gpu_image *resolved = frame_image(frame, "resolved light", GPU_RGBA16F, frame->size);
    resolve_args args = {
        .visibility = gpu_read_buffer(frame->gpu, visibility->cameras.target),
        .samples = gpu_read(frame->gpu, samples),
        .result = gpu_write(frame->gpu, resolved),
        .white = frame->is_linear ? HALF_MAX : 1,
    };
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_resolve_comp, FEATURE_MULTISAMPLED),
                 gpu_tile_groups(frame->size), &args, sizeof args);
    light->image = resolved;
    frame_time(frame, "resolve");
}
