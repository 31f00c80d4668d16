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

bool has_late_round(const frame *frame, const visibility *visibility)
{
    return visibility->pyramid && frame->constants.early_rule != EARLY_ALL;
}

static raster_round shadow_round(const draw_list *casters)
{
    return (raster_round){casters, BIN_SHADOWS, SINK_DEPTH, casters->target};
}

/* Overlays are drawn again, so that the later of two surfaces in one plane shows all over. */
static raster_round tie_round(const draw_list *cameras)
{
    return (raster_round){cameras, BIN_OPAQUE, SINK_TIES, cameras->target, 2, .share = SHARE_OVERLAYS};
}

void pass_raster(frame *frame, const visibility *visibility, const draw_list *casters)
{
    draw_stencil(frame, visibility);
    const draw_list *cameras = &visibility->cameras;
    raster_round rounds[MAX_RASTER_ROUNDS];
    uint32_t count = 0;
    /* The list with more views usually takes longer, so it starts first. */
    bool shadows_lead = casters->view_count > cameras->view_count;
    if (!casters->wanted_tiles && shadows_lead) rounds[count++] = shadow_round(casters);
    rounds[count++] = (raster_round){cameras, BIN_OPAQUE, SINK_VISIBILITY, cameras->target};
    if (!casters->wanted_tiles && !shadows_lead) rounds[count++] = shadow_round(casters);
    if (cameras->overlay_offset && !has_late_round(frame, visibility)) rounds[count++] = tie_round(cameras);
    rasterise(frame, visibility, rounds, count);
    frame_time(frame, "raster");
}

void pass_raster_late(frame *frame, const visibility *visibility)
{
    const draw_list *cameras = &visibility->cameras;
    const raster_round rounds[] = {{cameras, BIN_OPAQUE, SINK_VISIBILITY, cameras->target, 1, .share = SHARE_LATE},
                                   tie_round(cameras)};
    rasterise(frame, visibility, rounds, cameras->overlay_offset ? 2 : 1);
    frame_time(frame, "late raster");
}

void pass_raster_casters(frame *frame, const visibility *visibility, const draw_list *casters)
{
    raster_round round = shadow_round(casters);
    rasterise(frame, visibility, &round, 1);
    frame_time(frame, "shadow raster");
}
