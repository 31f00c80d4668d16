#include "passes/passes.h"

gpu_image *pass_output(frame *frame, gpu_image *light)
{
    gpu_image *picture = frame_image(frame, "picture", GPU_RGBA8, frame->size);
    output_args args = {
        .source = gpu_read(frame->gpu, light),
        .result = gpu_write(frame->gpu, picture),
        .tonemap = frame->settings.tonemap,
    };
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_output_comp}, gpu_tile_groups(frame->size), &args, sizeof args);
    frame_time(frame, "output");
    return picture;
}
