#include "render/visibility/rasteriser.h"
#include "render/visibility/visibility.h"

static gpu_buffer *draw_occluders(frame *frame, const visibility *visibility)
{
    if (!frame_has(frame, BIN_OCCLUDERS)) return NULL;
    uint64_t size = frame_pixel_count(frame) * sizeof(uint32_t);
    gpu_buffer *depths = gpu_scratch_buffer(frame->gpu, "occluder depths", size);
    frame_clear(frame, depths, size);
    rasterise(frame, visibility, &(raster_round){&visibility->cameras, BIN_OCCLUDERS, SINK_DEPTH, depths}, 1);
    return depths;
}

void pass_pyramid(frame *frame, const visibility *visibility)
{
    gpu *gpu = frame->gpu;
    gpu_buffer *occluders = draw_occluders(frame, visibility);
    pyramid_args args = {
        .visibility = gpu_read_buffer(gpu, visibility->cameras.target),
        .occluders = occluders ? gpu_read_buffer(gpu, occluders) : 0,
        .bins = visibility->cameras.bins->address,
        .bin_count = frame->resources->bins.count,
    };
    gpu_write_buffer(gpu, visibility->pyramid);
    gpu_extent tiles = {divide_up(frame->size.width, PYRAMID_TILE_SIDE),
                        divide_up(frame->size.height, PYRAMID_TILE_SIDE), 1};
    gpu_dispatch(gpu, frame_kernel(frame, &shader_pyramid_comp, FEATURE_MULTISAMPLED), tiles, &args, sizeof args);
    frame_time(frame, "pyramid");
}
