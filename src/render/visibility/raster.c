#include "render/visibility/rasteriser.h"
#include "render/visibility/visibility.h"

static void draw_stencil(frame *frame, const visibility *visibility)
{
    const stencil_planes *stencil = &visibility->stencil;
    if (stencil->count == 0) return;
    frame_clear(frame, stencil->planes, stencil->count * align_up(frame_sample_count(frame), 4) * sizeof(uint32_t));
    for (uint32_t plane = 0; plane < stencil->count; plane++)
        rasterise(frame, visibility,
                  &(raster_round){&visibility->cameras, BIN_STENCIL, SINK_STENCIL, stencil->planes, .plane = plane}, 1);
    frame_time(frame, "stencil");
}

void pass_raster(frame *frame, const visibility *visibility, const draw_list *casters)
{
    draw_stencil(frame, visibility);
    const raster_round cameras = {&visibility->cameras, BIN_OPAQUE, SINK_VISIBILITY, visibility->cameras.target};
    const raster_round shadows = {casters, BIN_SHADOWS, SINK_DEPTH, casters->target};
    /* The list with more views usually takes longer, so it starts first. */
    bool shadows_lead = casters->view_count > visibility->cameras.view_count;
    const raster_round rounds[] = {shadows_lead ? shadows : cameras, shadows_lead ? cameras : shadows};
    rasterise(frame, visibility, rounds, COUNT_OF(rounds));
    frame_time(frame, "raster");
}

void pass_raster_late(frame *frame, const visibility *visibility)
{
    rasterise(frame, visibility,
              &(raster_round){&visibility->cameras, BIN_OPAQUE, SINK_VISIBILITY, visibility->cameras.target, 1,
                              .share = SHARE_LATE},
              1);
    frame_time(frame, "late raster");
}

void pass_ties(frame *frame, const visibility *visibility)
{
    if (!visibility->cameras.overlay_offset) return;
    rasterise(frame, visibility,
              &(raster_round){&visibility->cameras, BIN_OPAQUE, SINK_TIES, visibility->cameras.target, 2,
                              .share = SHARE_OVERLAYS},
              1);
    frame_time(frame, "ties");
}
