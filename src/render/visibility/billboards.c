#include "render/visibility/visibility.h"

void pass_billboards(const frame *frame)
{
    const billboards_args *args = &frame->world->billboards;
    if (args->count == 0) return;
    gpu_extent groups =
        gpu_looping_groups(frame->gpu, divide_up(args->count, BILLBOARD_GROUP_SIZE), BILLBOARD_GROUP_SIZE);
    groups.height = frame->size.layers;
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_billboards_comp, 0), groups, args, sizeof *args);
    /* Instances are reached without a declaration. */
    gpu_barrier(frame->gpu);
    frame_time(frame, "billboards");
}
