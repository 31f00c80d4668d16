#include "passes/passes.h"

void pass_decals(frame *frame, const gbuffer *gbuffer)
{
    if (!frame->decals) return;
    decals_args args = {
        .decals = frame->decals->address,
        .count = frame->context->queue.decals.count,
        .source = frame_read_gbuffer(frame, gbuffer),
        .result = frame_write_gbuffer(frame, gbuffer),
    };
    args.source.emission = gpu_read(frame->gpu, gbuffer->light);
    gpu_kernel kernel = frame_kernel(frame, &shader_decals_comp, FEATURE_LAYERED);
    kernel.features |= FEATURE_MAPS;
    gpu_dispatch(frame->gpu, kernel, gpu_tile_groups(frame_gbuffer_size(frame)), &args, sizeof args);
    frame_time(frame, "decals");
}
