#include "shared/guides.h"
#include "render/overlay/overlay.h"

void pass_guides(frame *frame, const visibility *visibility, gpu_image *false_colors, scene_light *light)
{
    gpu_buffer *surfaces = guided_surfaces(frame);
    if (!surfaces) return;
    gpu *gpu = frame->gpu;
    gpu_image *picture = false_colors ? false_colors : light_image(frame, light);
    const ochre_inspection *inspect = &frame->imaging.inspect;
    guides_args args = {
        .surfaces = gpu_read_buffer(gpu, surfaces),
        .grid_origin = inspect->grid_origin,
        .grid_spacing = inspect->grid_spacing,
        .wireframe = inspect->wireframe,
        .source = gpu_read(gpu, picture),
        .result = gpu_write(gpu, picture),
    };
    visibility_read(frame, visibility);
    gpu_dispatch(gpu, frame_kernel(frame, &shader_guides_comp, FEATURE_SPREAD), gpu_tile_groups(frame->size), &args,
                 sizeof args);
    frame_time(frame, "guides");
}
