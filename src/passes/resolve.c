#include "base/half.h"
#include "passes/passes.h"

void pass_resolve(frame *frame, gbuffer *gbuffer)
{
    if (!(frame->features & FEATURE_MULTISAMPLED)) return;
    gpu_image *resolved = frame_image(frame, "resolved light", GPU_RGBA16F, frame->size);
    resolve_args args = {
        .visibility = gpu_read_buffer(frame->gpu, frame->cameras.target),
        .samples = gpu_read(frame->gpu, gbuffer->light),
        .result = gpu_write(frame->gpu, resolved),
        .white = frame->is_linear ? HALF_MAX : 1,
    };
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_resolve_comp, FEATURE_MULTISAMPLED}, gpu_tile_groups(frame->size),
                 &args, sizeof args);
    gbuffer->light = resolved;
    frame_time(frame, "resolve");
}
