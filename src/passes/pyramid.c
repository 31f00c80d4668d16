#include "passes/passes.h"
#include "passes/rasteriser.h"

static gpu_buffer *draw_occluders(frame *frame)
{
    if (!frame_has(frame, BIN_OCCLUDERS)) return NULL;
    uint64_t size = frame_pixel_count(frame) * sizeof(uint32_t);
    gpu_buffer *depths = gpu_scratch_buffer(frame->gpu, "occluder depths", size);
    frame_clear(frame, depths, size);
    rasterise(frame, &(raster_round){&frame->cameras, BIN_OCCLUDERS, SINK_DEPTH, depths}, 1);
    return depths;
}

void pass_pyramid(frame *frame)
{
    gpu *gpu = frame->gpu;
    gpu_buffer *occluders = draw_occluders(frame);
    pyramid_args args = {
        .visibility = gpu_read_buffer(gpu, frame->cameras.target),
        .occluders = occluders ? gpu_read_buffer(gpu, occluders) : 0,
        .bins = frame->cameras.bins->address,
        .bin_count = frame->context->bins.count,
    };
    gpu_write_buffer(gpu, frame->pyramid);
    gpu_extent tiles = {divide_up(frame->size.width, PYRAMID_TILE_SIDE),
                        divide_up(frame->size.height, PYRAMID_TILE_SIDE), 1};
    gpu_dispatch(gpu, frame_kernel(frame, &shader_pyramid_comp, FEATURE_MULTISAMPLED), tiles, &args, sizeof args);
    frame_time(frame, "pyramid");
}
