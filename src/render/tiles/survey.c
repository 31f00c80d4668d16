/* Gathers tiles into images of the whole picture. */
#include "render/tiles/tiles.h"
#include "render/views.h"
#include "shared/tiles.h"

render_goal sweep_goal(const tiling *tiling, sweep sweep)
{
    static const render_goal goals[SWEEP_COUNT] = {RENDER_SURFACES, RENDER_UNREFLECTED_LIGHT, RENDER_OPAQUE_LIGHT,
                                                   RENDER_BEFORE_EFFECTS, RENDER_BEFORE_EFFECTS};
    return sweep == SWEEP_FINAL && !tiling->joins_light ? RENDER_PICTURE : goals[sweep];
}

static uvec2 coarse_size(uvec2 size, uint32_t stride)
{
    return (uvec2){divide_up(size.x, stride), divide_up(size.y, stride)};
}

static gpu_image *gather(const frame *frame, const char *name, gpu_image *source, uint32_t mode, uint32_t stride)
{
    const picture_tile *tile = frame->tile;
    uvec2 size = coarse_size(tile->whole->size, stride);
    gpu_image_desc desc = {source->desc.format, {size.x, size.y, 1}, 1, GPU_WRITABLE};
    if (mode == GATHER_NORMAL) desc = (gpu_image_desc){GPU_R32U, desc.size, 1, GPU_WRITABLE | GPU_LAST_CHANNEL};
    gpu_image *whole = gpu_scratch_image(frame->gpu, name, &desc);
    gather_args args = {
        gpu_read(frame->gpu, source), gpu_write(frame->gpu, whole), tile->corner, tile->first, tile->end, stride};
    uvec2 texels = coarse_size((uvec2){tile->end.x - tile->first.x, tile->end.y - tile->first.y}, stride);
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_gather_comp, mode << FEATURE_MODE_SHIFT},
                 gpu_tile_groups((gpu_extent){texels.x, texels.y, 1}), &args, sizeof args);
    frame_time(frame, "gather");
    return whole;
}

gpu_image *tile_join(const frame *frame, gpu_image *image)
{
    return gather(frame, "joined tiles", image, GATHER_MIDDLE, 1);
}

void survey_take(const tiling *tiling, sweep sweep, const recording *drawn, survey *survey)
{
    const frame *frame = &drawn->frame;
    gpu_image *light = drawn->light.image;
    uint32_t stride = survey->stride;
    switch (sweep) {
    case SWEEP_SURFACES:
        survey->depth = gather(frame, "surveyed depth", drawn->gbuffer.depth, GATHER_MIDDLE, stride);
        if (tiling->surveys_normals)
            survey->thin = gather(frame, "surveyed normals", drawn->gbuffer.thin, GATHER_NORMAL, stride);
        break;
    case SWEEP_REFLECTED: survey->reflected.sharp = gather(frame, "reflected light", light, GATHER_MEAN, stride); break;
    case SWEEP_REFRACTED: survey->refracted.sharp = gather(frame, "refracted light", light, GATHER_MEAN, stride); break;
    case SWEEP_GLOW: survey->glow = gather(frame, "glowing light", light, GATHER_MEAN, survey->glow_stride); break;
    default: break;
    }
}

/* A texel has the depth of its middle pixel, and of four in the middle, the last. */
static view survey_view(const view *whole, uint32_t stride)
{
    float corner = stride > 1 ? 0.5f : 0;
    return view_region(whole, (ochre_vec2){corner, corner}, coarse_size(whole->size, stride), (float)stride);
}

static gpu_image *find_glow(const frame *last, gpu_image *light, uint32_t stride)
{
    const view seen = survey_view(last->tile->whole, stride);
    frame coarse = *last;
    coarse.tile = NULL;
    coarse.views = &seen;
    coarse.size = light->desc.size;
    return bloom_glow(&coarse, light, last->imaging.bloom);
}

static void blur(const frame *frame, const char *name, bool is_needed, struct surveyed_light *light)
{
    light->blurred = is_needed ? blur_light(frame->gpu, name, light->sharp, light->sharp->desc.size) : light->sharp;
}

void survey_finish(sweep sweep, const frame *last, survey *survey)
{
    if (sweep == SWEEP_REFLECTED) blur(last, "blurred reflected light", true, &survey->reflected);
    if (sweep == SWEEP_REFRACTED)
        blur(last, "blurred refracted light", last->features & FEATURE_FROSTED, &survey->refracted);
    if (sweep == SWEEP_GLOW) survey->glow = find_glow(last, survey->glow, survey->glow_stride);
}

void tile_prepare(frame *frame)
{
    const picture_tile *tile = frame->tile;
    const view jittered = view_shifted(*tile->whole, frame->constants.jitter);
    frame->constants.tile_corner = tile->corner;
    frame->constants.survey_stride = tile->survey->stride;
    frame->constants.survey_camera = survey_view(&jittered, tile->survey->stride);
}

void tile_widen(frame *frame)
{
    const view *whole = frame->tile->whole;
    frame->views = whole;
    frame->size = (gpu_extent){whole->size.x, whole->size.y, 1};
    frame->tile = NULL;
    frame->features &= ~FEATURE_TILED;
    frame->constants.camera = view_shifted(*whole, frame->constants.jitter);
    frame->constants.tile_corner = (uvec2){0};
}
