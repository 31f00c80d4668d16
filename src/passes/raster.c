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
    const raster_round cameras = {&frame->cameras, BIN_OPAQUE, SINK_VISIBILITY, frame->cameras.target};
    const raster_round shadows = {&frame->shadows, BIN_SHADOWS, SINK_DEPTH, frame->shadows.target};
    /* The list with more views usually takes longer, so it starts first. */
    bool shadows_lead = frame->shadows.view_count > frame->cameras.view_count;
    const raster_round rounds[] = {shadows_lead ? shadows : cameras, shadows_lead ? cameras : shadows};
    rasterise(frame, rounds, COUNT_OF(rounds));
    frame_time(frame, "raster");
}

void pass_raster_late(frame *frame)
{
    rasterise(
        frame,
        &(raster_round){&frame->cameras, BIN_OPAQUE, SINK_VISIBILITY, frame->cameras.target, 1, .share = SHARE_LATE},
        1);
    frame_time(frame, "late raster");
}

void pass_ties(frame *frame)
{
    if (!frame->cameras.overlay_offset) return;
    rasterise(
        frame,
        &(raster_round){&frame->cameras, BIN_OPAQUE, SINK_TIES, frame->cameras.target, 2, .share = SHARE_OVERLAYS}, 1);
    frame_time(frame, "ties");
}
