#include "passes/passes.h"

static gbuffer make_gbuffer(frame *frame)
{
    bool has_volumes = frame->settings.lighting == OCHRE_LIGHTING_VOLUMES;
    gpu_extent size = frame_gbuffer_size(frame);
    gpu_image_desc light = {GPU_RGBA16F, size, 1, GPU_WRITABLE | (has_volumes ? GPU_ATTACHMENT : 0)};
    gbuffer result = {
        .depth = frame_image(frame, "depth", GPU_R32F, size),
        .thin = frame_image(frame, "thin record", GPU_RGBA32U, size),
        .light = gpu_scratch_image(frame->gpu, "light", &light),
    };
    if (frame->features & FEATURE_LAYERED) {
        result.layers[0] = frame_image(frame, "coating record", GPU_RGBA32U, size);
        if (frame->context->layer_features & FEATURE_RARE_LAYERS)
            result.layers[1] = frame_image(frame, "body record", GPU_RGBA32U, size);
    }
    return result;
}

/* Returns MAX_SHADERS when there are no more. */
static uint32_t next_shader(const frame *frame, uint32_t after)
{
    uint32_t slot = after + 1;
    while (slot < MAX_SHADERS && !workload_has_shader(frame->load, slot))
        slot++;
    return slot;
}

static void evaluate(frame *frame, const gbuffer *gbuffer, const gpu_code *built_in, uint32_t slot)
{
    gpu *gpu = frame->gpu;
    surface_args args = {
        .visibility = gpu_read_buffer(gpu, frame->cameras.target),
        .tile_shaders = gbuffer->tile_shaders ? gpu_write_buffer(gpu, gbuffer->tile_shaders) : 0,
        .gbuffer = frame_write_gbuffer(frame, gbuffer),
        .shader_slot = slot,
        .lit = gbuffer->light->texture_index,
    };
    args.gbuffer.depth = gpu_write(gpu, gbuffer->depth);
    frame_read_visible(frame);
    uint32_t features = SURFACE_FEATURES | (built_in == &shader_finish_comp ? FEATURE_AIR : 0);
    gpu_kernel kernel = frame_kernel(frame, shader_code(frame->context, slot, built_in), features);
    if (gbuffer->tile_shaders) kernel.features |= FEATURE_CUSTOM;
    gpu_dispatch(gpu, kernel, frame_turn_groups(frame), &args, sizeof args);
}

gbuffer pass_surface(frame *frame)
{
    gbuffer result = make_gbuffer(frame);
    if (next_shader(frame, 0) < MAX_SHADERS) {
        gpu_extent tiles = frame_turn_groups(frame);
        uint64_t size = (uint64_t)tiles.width * tiles.height * tiles.layers * MAX_SHADERS / 8;
        result.tile_shaders = gpu_scratch_buffer(frame->gpu, "tile shaders", size);
        frame_clear(frame, result.tile_shaders, size);
    }
    for (uint32_t slot = 0; slot < MAX_SHADERS; slot = next_shader(frame, slot))
        evaluate(frame, &result, &shader_surface_comp, slot);
    frame_time(frame, "surface");
    return result;
}

void pass_finish(frame *frame, const gbuffer *gbuffer)
{
    if (!gbuffer->tile_shaders) return;
    for (uint32_t slot = next_shader(frame, 0); slot < MAX_SHADERS; slot = next_shader(frame, slot))
        if (shader_traits(frame->context, slot) & PROGRAM_FINISH) evaluate(frame, gbuffer, &shader_finish_comp, slot);
    frame_time(frame, "finish");
}
