#include "render/lighting/lighting.h"

/* A 16K frame has more cells than one axis of a dispatch is sure to take. */
#define CELLS_A_ROW 512

void pass_clusters(const frame *frame, const lights *lights)
{
    if (!lights->masks) return;
    uint32_t cells = lights->cell_count;
    gpu_write_buffer(frame->gpu, lights->masks);
    gpu_expect(frame->gpu,
               (uint64_t)cells * frame->size.layers * MAX(frame->constants.light_count, CLUSTER_GROUP_SIZE));
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_clusters_comp, 0),
                 (gpu_extent){MIN(cells, CELLS_A_ROW), divide_up(cells, CELLS_A_ROW), frame->size.layers}, NULL, 0);
    frame_time(frame, "clusters");
}
