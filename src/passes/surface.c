#include "passes/passes.h"

static gbuffer make_gbuffer(frame *frame)
{
    bool has_volumes = frame->settings.lighting == OCHRE_LIGHTING_VOLUMES;
    gpu_image_desc light = {GPU_RGBA16F, frame->size, 1, GPU_WRITABLE | (has_volumes ? GPU_ATTACHMENT : 0)};
    gbuffer result = {
        .depth = frame_image(frame, "depth", GPU_R32F, frame->size),
        .thin = frame_image(frame, "thin record", GPU_RGBA32U, frame->size),
        .light = gpu_scratch_image(frame->gpu, "light", &light),
    };
    if (frame->features & FEATURE_LAYERED) {
        result.layers[0] = frame_image(frame, "coating record", GPU_RGBA32U, frame->size);
        result.layers[1] = frame_image(frame, "body record", GPU_RGBA32U, frame->size);
    }
    return result;
}

gbuffer pass_surface(frame *frame)
{
    gpu *gpu = frame->gpu;
    gbuffer result = make_gbuffer(frame);
    surface_args args = {
        .visibility = gpu_read_buffer(gpu, frame->cameras.target),
        .gbuffer = {.depth = gpu_write(gpu, result.depth),
                    .thin = gpu_write(gpu, result.thin),
                    .emission = gpu_write(gpu, result.light)},
    };
    for (size_t i = 0; i < COUNT_OF(result.layers) && result.layers[i]; i++)
        args.gbuffer.layers[i] = gpu_write(gpu, result.layers[i]);
    frame_read_visible(frame);
    gpu_dispatch(gpu, frame_kernel(frame, &shader_surface_comp, SURFACE_FEATURES), gpu_tile_groups(frame->size), &args,
                 sizeof args);
    frame_time(frame, "surface");
    return result;
}
