#include "passes/passes.h"

void pass_deform(frame *frame)
{
    const deform_args *args = &frame->deformation;
    if (args->job_count == 0) return;
    gpu_write_buffer(frame->gpu, frame->posed_vertices);
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_deform_comp},
                 gpu_looping_groups(frame->gpu, args->group_count, DEFORM_GROUP_SIZE), args, sizeof *args);
    frame_time(frame, "deform");
}
