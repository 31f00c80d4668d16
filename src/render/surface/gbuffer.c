#include "render/surface/surface.h"

gpu_extent gbuffer_size(const frame *frame)
{
    return (gpu_extent){frame->size.width, frame->size.height, frame->size.layers * frame->samples};
}

gpu_extent gbuffer_groups(const frame *frame)
{
    gpu_extent groups = shading_groups(gbuffer_size(frame));
    if (frame->features & FEATURE_LAYERED) groups.height = divide_up(groups.height, LAYERED_TURNS);
    return groups;
}

gbuffer_indices gbuffer_read(const frame *frame, const gbuffer *gbuffer)
{
    gpu *gpu = frame->gpu;
    gbuffer_indices indices = {.depth = gpu_read(gpu, gbuffer->depth), .thin = gpu_read(gpu, gbuffer->thin)};
    for (size_t i = 0; i < COUNT_OF(indices.layers) && gbuffer->layers[i]; i++)
        indices.layers[i] = gpu_read(gpu, gbuffer->layers[i]);
    return indices;
}

gbuffer_indices gbuffer_write(const frame *frame, const gbuffer *gbuffer)
{
    gpu *gpu = frame->gpu;
    gbuffer_indices indices = {.thin = gpu_write(gpu, gbuffer->thin), .emission = gpu_write(gpu, gbuffer->emission)};
    for (size_t i = 0; i < COUNT_OF(indices.layers) && gbuffer->layers[i]; i++)
        indices.layers[i] = gpu_write(gpu, gbuffer->layers[i]);
    return indices;
}
