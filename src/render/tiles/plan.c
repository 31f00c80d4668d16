/* Decides whether a picture is drawn in tiles, and in which. */
#include "render/fog/fog.h"
#include "render/sway.h"
#include "render/tiles/tiles.h"
#include "render/views.h"
#include "scene/effect_list.h"
#include "scene/tracing.h"

#include <math.h>

/* A thrifty picture is tiled past this many samples, which 3840x2160 stays within at two a pixel. */
#define THRIFTY_SAMPLES (1u << 24)

/* Larger tiles would save little time. */
#define TILE_BYTES (224ull << 20)

/* A thrifty survey is made coarser past this, which 7680x4320 stays within unless it has reflections. */
#define THRIFTY_SURVEY_BYTES (560ull << 20)

enum {
    /* Ambient occlusion's pattern repeats every 6 pixels and its workgroups every 28, so tiles start on multiples. */
    CORNER_PIXELS = 84,
    THRIFTY_STRIDE = 4, /* only a lack of room makes a survey coarser still */
    MAX_STRIDE = 8,
    GLOW_ROWS = 1080,           /* with fewer, bloom's narrowest blur is under a texel, and its glow turns square */
    APRON_PIXELS = 32,          /* FXAA follows an edge for 20 */
    TEMPORAL_APRON_PIXELS = 32, /* more, for what moves from one tile into the next */
    DENOISER_APRON_PIXELS = 40, /* more, for how far it looks */
    FOG_APRON_COLUMNS = 3,      /* more, of froxels, which are smoothed and then blended */

    /* For a pixel. */
    DEPTH_BYTES = 4,
    NORMAL_BYTES = 4,
    LIGHT_BYTES = 8,
    BLURRED_BYTES = 3,
    VISIBILITY_BYTES = 8,
    PICTURE_BYTES = 4,
    FRAGMENT_BYTES = 24, /* under one layer of glass */
    MARK_BYTES = 16,
    DENOISER_BYTES = 48,
    LIVE_SHADOW_BYTES = 16,
    LIVE_TEXEL_BYTES = 104, /* for each that has rays of its own */
};

/* How far an effect looks. */
typedef enum effect_reach {
    REACH_TILE,
    REACH_PICTURE,
    REACH_TRIANGLES, /* to what only the whole picture's visibility buffer could tell */
} effect_reach;

static effect_reach reach_of(const ochre_effect *effect)
{
    bool is_wide = false;
    switch (effect->type) {
    case OCHRE_EFFECT_MOTION_BLUR: return effect->as.motion_blur.strength > 0 ? REACH_TRIANGLES : REACH_TILE;
    case OCHRE_EFFECT_DEPTH_OF_FIELD: is_wide = effect->as.depth_of_field.focus_distance != 0; break;
    case OCHRE_EFFECT_BLOOM: is_wide = effect->as.bloom.strength > 0; break;
    case OCHRE_EFFECT_GOD_RAYS: is_wide = effect->as.god_rays.strength > 0; break;
    case OCHRE_EFFECT_LENS: is_wide = effect->as.lens.aberration != 0 || effect->as.lens.distortion != 0; break;
    case OCHRE_EFFECT_BLUR:
    case OCHRE_EFFECT_OUTLINE:
    case OCHRE_EFFECT_CUSTOM: is_wide = true; break;
    default: break;
    }
    return is_wide ? REACH_PICTURE : REACH_TILE;
}

typedef struct stack_needs {
    effect_reach reach; /* apart from the view's own bloom, which a survey can serve */
    bool blooms;
    effect_reads reads;
} stack_needs;

static stack_needs needs_of(const scene *scene)
{
    ochre_view imaging = scene->settings.imaging;
    if (imaging_shows_data(&imaging)) return (stack_needs){0};
    stack_needs needs = {scene_is_flat(scene) || imaging.auto_exposure.enabled ? REACH_PICTURE : REACH_TILE,
                         imaging.bloom.strength > 0, effects_read(&imaging)};
    imaging.bloom.strength = 0;
    effect_list stack;
    list_effects(&imaging, &stack);
    for (const ochre_effect *effect = stack.effects; effect < stack.effects + stack.count; effect++)
        needs.reach = MAX(needs.reach, reach_of(effect));
    return needs;
}

static uint64_t area_of(uvec2 size)
{
    return (uint64_t)size.x * size.y;
}

static uint64_t bytes_a_pixel(const picture_desc *picture)
{
    const workload *load = &picture->scene->queue.load;
    const ochre_view *imaging = &picture->scene->settings.imaging;
    uint64_t sample = VISIBILITY_BYTES + gbuffer_texel_bytes(picture->resources, load->features) +
                      (imaging->reflections.strength > 0 ? LIGHT_BYTES : 0);
    if (imaging_is_traced(imaging)) sample += sizeof(pixel_sums) + DENOISER_BYTES;
    uint32_t stride = live_stride(imaging);
    uint64_t live = imaging_is_live(imaging) ? LIVE_SHADOW_BYTES + LIVE_TEXEL_BYTES / stride / stride : 0;
    return picture->samples * sample + live + LIGHT_BYTES + PICTURE_BYTES +
           (workload_has(load, &picture->resources->bins, BIN_TRANSPARENT) ? FRAGMENT_BYTES : 0) +
           (workload_sways(load, picture->resources, BIN_OPAQUE) ? sizeof(vec3) : 0) +
           (workload_has(load, &picture->resources->bins, BIN_MARKS) ? MARK_BYTES : 0);
}

uint64_t picture_working_bytes(const picture_desc *picture)
{
    return area_of(picture->size) * bytes_a_pixel(picture);
}

static void choose_sweeps(const picture_desc *picture, stack_needs needs, tiling *tiling)
{
    const workload *load = &picture->scene->queue.load;
    const ochre_view *imaging = &picture->scene->settings.imaging;
    bool *sweeps = tiling->sweeps;
    sweeps[SWEEP_REFLECTED] = imaging->reflections.strength > 0;
    sweeps[SWEEP_REFRACTED] = load->features & FEATURE_TRANSMISSION && !imaging_is_traced(imaging);
    sweeps[SWEEP_GLOW] = needs.blooms && !tiling->joins_light;
    sweeps[SWEEP_SURFACES] = sweeps[SWEEP_REFLECTED] || sweeps[SWEEP_REFRACTED] ||
                             (imaging->occlusion.strength > 0 && load->instances) ||
                             (tiling->joins_light && needs.reads.depth);
    sweeps[SWEEP_FINAL] = true;
    tiling->surveys_normals = sweeps[SWEEP_REFLECTED] || needs.reads.normals;
}

/* Of the images that cover the whole picture. Joined light is taken to go through one more. */
static uint64_t whole_bytes(const tiling *tiling)
{
    uint64_t texel = (tiling->sweeps[SWEEP_SURFACES] ? DEPTH_BYTES : 0) + (tiling->surveys_normals ? NORMAL_BYTES : 0);
    for (sweep lit = SWEEP_REFLECTED; lit <= SWEEP_GLOW; lit++)
        texel += tiling->sweeps[lit] ? LIGHT_BYTES + BLURRED_BYTES : 0;
    uint64_t pixels = area_of(tiling->picture_size);
    return pixels * texel / tiling->stride / tiling->stride +
           (tiling->joins_light ? pixels * (LIGHT_BYTES + PICTURE_BYTES) : 0);
}

/* The most exact plan whose whole images fit, or else the smallest. */
static void plan_survey(const picture_desc *picture, stack_needs needs, memory_allowance allowance, tiling *tiling)
{
    uint64_t room = allowance.most / 4 * 3;
    uint64_t wanted = allowance.is_thrifty ? MIN(room, THRIFTY_SURVEY_BYTES) : room;
    tiling->stride = 1;
    tiling->joins_light = true;
    choose_sweeps(picture, needs, tiling);
    bool fits = whole_bytes(tiling) <= wanted;
    tiling->joins_light = needs.reach != REACH_TILE || (fits && (needs.blooms || picture->keeps_light));
    if (tiling->joins_light) return;
    choose_sweeps(picture, needs, tiling);
    while (tiling->stride < MAX_STRIDE && whole_bytes(tiling) > (tiling->stride < THRIFTY_STRIDE ? wanted : room))
        tiling->stride *= 2;
}

/* All tiles have one size, so that they share their images: one that lets the last start on a multiple too. */
static uint32_t tile_length(uint32_t length, uint32_t step, uint32_t apron)
{
    uint32_t least = step + 2 * apron;
    return least >= length ? length : least + (length - least) % CORNER_PIXELS;
}

static uint32_t tiles_along(uint32_t length, uint32_t tile, uint32_t step)
{
    return divide_up(length - tile, step) + 1;
}

static uint32_t step_for(uint32_t length, uint32_t count, uint32_t unit)
{
    return divide_up(length, count * unit) * unit;
}

/* Cuts the longer side again until a tile has no more than so many pixels, or can get no smaller. */
static void cut(uint64_t pixels, tiling *tiling)
{
    uvec2 size = tiling->picture_size;
    /* No texel of the survey may lie in two tiles. */
    uint32_t unit = CORNER_PIXELS % tiling->stride ? 2 * CORNER_PIXELS : CORNER_PIXELS;
    for (uvec2 counts = {1, 1};;) {
        uvec2 step = {step_for(size.x, counts.x, unit), step_for(size.y, counts.y, unit)};
        tiling->step = step;
        tiling->tile_size =
            (uvec2){tile_length(size.x, step.x, tiling->apron), tile_length(size.y, step.y, tiling->apron)};
        if (area_of(tiling->tile_size) <= pixels || MAX(step.x, step.y) == unit) break;
        ++*(step.x > step.y ? &counts.x : &counts.y);
    }
    tiling->columns = tiles_along(size.x, tiling->tile_size.x, tiling->step.x);
    tiling->count = tiling->columns * tiles_along(size.y, tiling->tile_size.y, tiling->step.y);
}

tiling tiling_plan(const picture_desc *picture, memory_allowance allowance)
{
    bool is_vast = allowance.is_thrifty && area_of(picture->size) * picture->samples > THRIFTY_SAMPLES;
    if (!is_vast && picture_working_bytes(picture) <= allowance.most) return (tiling){0};
    stack_needs needs = needs_of(picture->scene);
    if (needs.reach == REACH_TRIANGLES || scene_is_upscaled(picture->scene)) return (tiling){0};

    bool is_temporal = picture->scene->settings.imaging.antialiasing == OCHRE_ANTIALIASING_TEMPORAL;
    uint32_t outline = (uint32_t)ceilf(picture->scene->queue.load.widest_outline);
    tiling plan = {
        .picture_size = picture->size,
        .apron = APRON_PIXELS + (is_temporal ? TEMPORAL_APRON_PIXELS : 0) + (uint32_t)align_up(outline, MAX_STRIDE),
    };
    if (imaging_uses_rays(&picture->scene->settings.imaging)) plan.apron += DENOISER_APRON_PIXELS;
    if (scene_has_volumetric_fog(picture->scene))
        plan.apron += (uint32_t)align_up((uint64_t)FOG_APRON_COLUMNS * froxel_side(picture->size), MAX_STRIDE);
    plan_survey(picture, needs, allowance, &plan);
    plan.glow_stride = plan.stride;
    while (plan.glow_stride > 1 && picture->size.y / plan.glow_stride < GLOW_ROWS)
        plan.glow_stride /= 2;
    uint64_t left = allowance.most - MIN(whole_bytes(&plan), allowance.most / 4 * 3);
    cut(MIN(left, TILE_BYTES) / bytes_a_pixel(picture), &plan);
    return plan.count > 1 ? plan : (tiling){0};
}

static void place_along(uint32_t index, uint32_t length, uint32_t tile, uint32_t step, uint32_t apron, uint32_t out[3])
{
    out[0] = MIN(index * step, length - tile);
    out[1] = index ? index * step + apron : 0;
    out[2] = index + 1 < tiles_along(length, tile, step) ? (index + 1) * step + apron : length;
}

void tiling_place(const tiling *tiling, uint32_t index, picture_tile *tile)
{
    uint32_t x[3];
    uint32_t y[3];
    place_along(index % tiling->columns, tiling->picture_size.x, tiling->tile_size.x, tiling->step.x, tiling->apron, x);
    place_along(index / tiling->columns, tiling->picture_size.y, tiling->tile_size.y, tiling->step.y, tiling->apron, y);
    tile->corner = (uvec2){x[0], y[0]};
    tile->first = (uvec2){x[1], y[1]};
    tile->end = (uvec2){x[2], y[2]};
}

view tile_view(const tiling *tiling, const picture_tile *tile, const view *whole)
{
    return view_region(whole, (ochre_vec2){(float)tile->corner.x, (float)tile->corner.y}, tiling->tile_size, 1);
}
