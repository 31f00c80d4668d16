#include "passes/passes.h"

void pass_billboards(frame *frame)
{
    const billboards_args *args = &frame->billboards;
    if (args->count == 0) return;
    gpu_extent groups =
        gpu_looping_groups(frame->gpu, divide_up(args->count, BILLBOARD_GROUP_SIZE), BILLBOARD_GROUP_SIZE);
    groups.height = frame->size.layers;
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_billboards_comp, 0), groups, args, sizeof *args);
    /* Instances are reached without a declaration. */
    gpu_barrier(frame->gpu);
    frame_time(frame, "billboards");
}
