#include "render/overlay/overlay.h"

void pass_canvas(const frame *frame, const canvas_list *list, gpu_image *target)
{
    if (list->count == 0) return;
    gpu *gpu = frame->gpu;
    uvec2 first = {list->min.x / TILE_SIDE, list->min.y / TILE_SIDE};
    uvec2 tiles = {divide_up(list->max.x, TILE_SIDE) - first.x, divide_up(list->max.y, TILE_SIDE) - first.y};
    uint32_t word_count = divide_up(list->count, 32);
    gpu_buffer *masks = gpu_scratch_buffer(gpu, "canvas masks", list->mask_bytes);
    bool is_light = target->desc.format != GPU_RGBA8;
    canvas_args args = {
        .shapes = list->shapes->address,
        .paints = list->paints,
        .last_paint = list->last_paint,
        .bends = list->bends,
        .bend_count = list->bend_count,
        .masks = gpu_write_buffer(gpu, masks),
        .first_tile = first,
        .tile_counts = tiles,
        .shape_count = list->count,
        .word_count = word_count,
        .is_light = is_light,
        .gain = list->takes_effects ? frame->imaging.exposure : 1,
    };
    gpu_extent groups = gpu_looping_groups(gpu, word_count, CANVAS_GROUP_SIZE);
    groups.height = divide_up(tiles.x + tiles.y, CANVAS_GROUP_SIZE);
    gpu_dispatch(gpu, (gpu_kernel){&shader_canvas_bins_comp}, groups, &args, sizeof args);

    gpu_read_buffer(gpu, masks);
    args.source = gpu_read(gpu, target);
    args.result = gpu_write(gpu, target);
    gpu_dispatch(gpu, (gpu_kernel){&shader_canvas_comp}, (gpu_extent){tiles.x, tiles.y, 1}, &args, sizeof args);
    frame_time(frame, "2D");
}
