#include "render/surface/surface.h"

gpu_extent gbuffer_size(const frame *frame)
{
    return (gpu_extent){frame->size.width, frame->size.height, frame->size.layers * frame->samples};
}

gpu_extent gbuffer_groups(const frame *frame)
{
    gpu_extent groups = shading_groups(gbuffer_size(frame));
    if (frame->features & FEATURE_LOBES && !gpu_get_traits(frame->gpu)->few_registers)
        groups.height = divide_up(groups.height, LOBE_TURNS);
    return groups;
}

gbuffer_indices gbuffer_read(const frame *frame, const gbuffer *gbuffer)
{
    gpu *gpu = frame->gpu;
    gbuffer_indices indices = {.depth = gpu_read(gpu, gbuffer->depth), .thin = gpu_read(gpu, gbuffer->thin)};
    for (size_t i = 0; i < COUNT_OF(indices.lobes) && gbuffer->lobes[i]; i++)
        indices.lobes[i] = gpu_read(gpu, gbuffer->lobes[i]);
    return indices;
}

gbuffer_indices gbuffer_write(const frame *frame, const gbuffer *gbuffer)
{
    gpu *gpu = frame->gpu;
    gbuffer_indices indices = {.thin = gpu_write(gpu, gbuffer->thin), .emission = gpu_write(gpu, gbuffer->emission)};
    for (size_t i = 0; i < COUNT_OF(indices.lobes) && gbuffer->lobes[i]; i++)
        indices.lobes[i] = gpu_write(gpu, gbuffer->lobes[i]);
    return indices;
}
