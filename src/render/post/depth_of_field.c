#include "render/post/post.h"
#include "scene/effect_list.h"

#include <math.h>

#define DEFAULT_RANGE_SHARE 0.25f /* of the focus distance */
#define DEFAULT_DISC_CELLS 4.0f   /* the radius that holds 50 */

/* The finest grid on which a disc has no more cells than there are samples. Every cell is read, so it has no holes. */
static uint32_t choose_cell(float radius, uint32_t samples)
{
    float cells = samples ? CLAMP(sqrtf((float)samples / OCHRE_PI), 1, BOKEH_MAX_RADIUS) : DEFAULT_DISC_CELLS;
    return (uint32_t)fmaxf(ceilf(radius / cells), 2);
}

void pass_depth_of_field(const frame *frame, chain *chain, const gbuffer *gbuffer, ochre_depth_of_field settings)
{
    if (settings.focus_distance == 0) return;
    gpu *gpu = frame->gpu;
    gpu_image *source = chain_resolve(frame, chain);
    float radius = effect_pixels(frame, blur_radius(settings));
    uint32_t cell = choose_cell(radius, settings.samples);
    gpu_extent size = frame_grid(frame, cell);
    gpu_image *blurred = frame_image(frame, "bokeh", GPU_RGBA16F, size);
    gpu_image *spill = frame_image(frame, "bokeh spill", GPU_R8, size);
    focus_args focus = {
        .depth = gpu_read(gpu, gbuffer->depth),
        .blurred = gpu_write(gpu, blurred),
        .spill = gpu_write(gpu, spill),
        .distance = settings.focus_distance,
        .range = settings.focus_range > 0 ? settings.focus_range : DEFAULT_RANGE_SHARE * settings.focus_distance,
        .radius = radius / (float)cell,
        .grid_scale = {1 / (float)(cell * size.width), 1 / (float)(cell * size.height)},
    };
    bokeh_args args = {focus, {size.width, size.height}, gpu_read(gpu, source), cell};
    gpu_dispatch(gpu, frame_kernel(frame, &shader_bokeh_comp, 0), gpu_tile_groups(size), &args, sizeof args);
    frame_time(frame, "bokeh");

    focus.depth = chain_read(chain, gbuffer->depth);
    focus.blurred = chain_read(chain, blurred);
    focus.spill = chain_read(chain, spill);
    chain_set_stage(frame, chain, "focus", &shader_focus_comp, &focus, sizeof focus);
}
