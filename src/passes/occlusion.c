#include "passes/effects.h"
#include "passes/passes.h"

gpu_image *pass_occlusion(frame *frame, const gbuffer *gbuffer)
{
    ochre_occlusion settings = frame->settings.occlusion;
    if (settings.strength == 0 || frame->load->instances == 0) return NULL;
    gpu_extent size = effect_grid(frame, 2);
    gpu_image *result = frame_image(frame, "occlusion", GPU_R32F, size);
    occlusion_args args = {
        .gbuffer = frame_read_gbuffer(frame, gbuffer),
        .result = gpu_write(frame->gpu, result),
        .strength = settings.strength,
        .radius = settings.radius,
    };
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_occlusion_comp, 0), effect_grid(frame, 2 * INNER_TILE_SIDE),
                 &args, sizeof args);
    frame_time(frame, "occlusion");
    return result;
}

void pass_show_occlusion(frame *frame, chain *chain, const gbuffer *gbuffer)
{
    chain_resolve(frame, chain);
    show_occlusion_args args = {
        .occlusion = gbuffer->occlusion ? chain_read(chain, gbuffer->occlusion) : 0,
        .depth = chain_read(chain, gbuffer->depth),
    };
    chain_set_stage(frame, chain, "show occlusion", &shader_show_occlusion_comp, &args, sizeof args);
}
