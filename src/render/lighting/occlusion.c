#include "render/lighting/lighting.h"
#include "shared/post.h"

gpu_image *pass_occlusion(const frame *frame, const gbuffer *gbuffer)
{
    ochre_occlusion settings = frame->imaging.occlusion;
    if (settings.strength == 0 || frame->load->instances == 0) return NULL;
    gpu_extent size = frame_grid(frame, 2);
    gpu_image *result = frame_image(frame, "occlusion", GPU_R32F, size);
    occlusion_args args = {
        .gbuffer = gbuffer_read(frame, gbuffer),
        .surveyed_depth = gpu_read(frame->gpu, frame->tile ? frame->tile->survey->depth : gbuffer->depth),
        .result = gpu_write(frame->gpu, result),
        .strength = settings.strength,
        .radius = settings.radius,
    };
    gpu_dispatch(frame->gpu, frame_kernel(frame, &shader_occlusion_comp, FEATURE_TILED),
                 frame_grid(frame, 2 * INNER_TILE_SIDE), &args, sizeof args);
    frame_time(frame, "occlusion");
    return result;
}
