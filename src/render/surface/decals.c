#include "render/surface/surface.h"

void pass_decals(const frame *frame, const gbuffer *gbuffer)
{
    if (!frame->world->decals) return;
    decals_args args = {
        .decals = frame->world->decals,
        .count = frame->scene->queue.decals.count,
        .source = gbuffer_read(frame, gbuffer),
        .result = gbuffer_write(frame, gbuffer),
    };
    args.source.emission = gpu_read(frame->gpu, gbuffer->emission);
    gpu_kernel kernel = frame_kernel(frame, &shader_decals_comp, FEATURE_LOBES | FEATURE_MULTISAMPLED);
    kernel.features |= FEATURE_MAPS;
    gpu_dispatch(frame->gpu, kernel, gpu_tile_groups(gbuffer_size(frame)), &args, sizeof args);
    frame_time(frame, "decals");
}
