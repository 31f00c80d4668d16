#include "shared/marks.h"
#include "render/overlay/overlay.h"
#include "render/visibility/rasteriser.h"

#include <math.h>

void pass_marks(frame *frame, const visibility *visibility, scene_light *light)
{
    if (!frame_has(frame, BIN_MARKS)) return;
    gpu_image *lit = light_image(frame, light);
    gpu *gpu = frame->gpu;
    uint64_t pixels = frame_pixel_count(frame);
    gpu_buffer *marks = gpu_scratch_buffer(gpu, "marks", pixels * sizeof(uvec2));
    frame_clear(frame, marks, pixels * sizeof(uvec2));
    rasterise(frame, visibility, &(raster_round){&visibility->cameras, BIN_MARKS, SINK_VISIBILITY, marks}, 1);

    uint32_t search = (uint32_t)ceilf(frame->load->widest_outline);
    gpu_buffer *seeds = gpu_scratch_buffer(gpu, "outline seeds", 2 * pixels * sizeof(uint32_t));
    for (uint32_t step = MARKS_SEED; step <= (search ? MARKS_COLUMNS : MARKS_SEED); step++) {
        marks_args args = {
            .marks = gpu_read_buffer(gpu, marks),
            .opaque = gpu_read_buffer(gpu, visibility->cameras.target),
            .seeds = gpu_write_buffer(gpu, seeds),
            .row_seeds = seeds->address + pixels * sizeof(uint32_t),
            .search = search,
            .source = gpu_read(gpu, lit),
            .result = gpu_write(gpu, lit),
        };
        visibility_read(frame, visibility);
        gpu_kernel kernel = frame_kernel(frame, &shader_marks_comp, 0);
        kernel.features |= step << FEATURE_MODE_SHIFT;
        gpu_dispatch(gpu, kernel, gpu_tile_groups(frame->size), &args, sizeof args);
    }
    frame_time(frame, "marks");
}
