#include "passes/passes.h"
#include "passes/rasteriser.h"

static void draw_stencil(frame *frame)
{
    const stencil_planes *stencil = &frame->stencil;
    if (stencil->count == 0) return;
    frame_clear(frame, stencil->planes, stencil->count * align_up(frame_sample_count(frame), 4) * sizeof(uint32_t));
    for (uint32_t plane = 0; plane < stencil->count; plane++)
        rasterise(frame, &(raster_round){&frame->cameras, BIN_STENCIL, SINK_STENCIL, stencil->planes, .plane = plane},
                  1);
    frame_time(frame, "stencil");
}

void pass_raster(frame *frame)
{
    draw_stencil(frame);
    /* Shadows usually take longer, so they start first. */
    const raster_round rounds[] = {
        {&frame->shadows, BIN_SHADOWS, SINK_DEPTH, frame->shadows.target},
        {&frame->cameras, BIN_OPAQUE, SINK_VISIBILITY, frame->cameras.target},
    };
    rasterise(frame, rounds, COUNT_OF(rounds));
    frame_time(frame, "raster");
}

void pass_raster_late(frame *frame)
{
    rasterise(frame,
              &(raster_round){&frame->cameras, BIN_OPAQUE, SINK_VISIBILITY, frame->cameras.target, 1, .is_late = true},
              1);
    frame_time(frame, "late raster");
}
