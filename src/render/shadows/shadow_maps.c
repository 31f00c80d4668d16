/* Decides which shadow maps a frame has, and how large. */
#include "render/shadows/cascades.h"
#include "render/shadows/shadows.h"
#include "scene/tracing.h"

#include <math.h>

enum {
    MIN_SIDE = 32,
    MAX_SIDE = 8192,
    SIDE_COUNT = 9, /* the powers of two from one to the other */
    DEFAULT_CASCADE_SIDE = 2048,
    MAX_AUTOMATIC_SIDE = 1024,
    CUBE_FACES = 6,
    SUN_TEXEL_BUDGET = 1 << 28,
    LOCAL_TEXEL_BUDGET = 1 << 26,
    PAGE_TEXELS = 1 << 25,
    PAGE_LAYERS = 256, /* which every device can draw to */
};

/* A wider cone spreads one map too thinly, and gets a cube. */
#define MAX_SPOT_MAP_ANGLE (OCHRE_PI / 3)

/* Of a light's reach, which may be that of a whole landscape. Reversed float depth lets it be this close. */
#define NEAR_SHARE 1e-6f

static uint32_t side_for(float texels, uint32_t greatest)
{
    uint32_t side = MIN_SIDE;
    while (side < greatest && (float)side < texels)
        side *= 2;
    return side;
}

static ochre_result add_maps(const frame *frame, shadow_plan *plan, const view *maps, uint32_t count)
{
    const ochre_hooks *hooks = frame->resources->hooks;
    if (!ARRAY_RESERVE(hooks, &plan->views, plan->views.count + count) ||
        !ARRAY_PUSH(hooks, &plan->requests, (atlas_request){plan->views.count, count}))
        return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        plan->views.items[plan->views.count++] = maps[i];
    return OCHRE_OK;
}

static uint32_t cascade_side(const scene_queue *queue, const ochre_light *sun)
{
    uint32_t side = sun->shadow_size ? side_for((float)sun->shadow_size, MAX_SIDE) : DEFAULT_CASCADE_SIDE;
    while ((uint64_t)side * side * sun->cascade_count * queue->sun_count > SUN_TEXEL_BUDGET)
        side /= 2;
    return side;
}

static bool any_light_has_shadows(const scene_queue *queue)
{
    bool has_any = false;
    for (uint32_t i = 0; i < queue->sun_count; i++)
        has_any |= queue->suns[i].shadows;
    for (uint32_t i = 0; i < queue->lights.count; i++)
        has_any |= queue->lights.items[i].shadows;
    return has_any;
}

bool shadows_suit_all(const scene_queue *queue, const view *cameras, uint32_t count, float focus)
{
    /* A map holds one camera's levels of detail. */
    if (queue->has_ranges && any_light_has_shadows(queue)) return false;
    cascade_scene scene = {cameras, count, focus, &queue->load.islands};
    if (ochre_box_is_empty(narrow_box(islands_whole(scene.islands).caster_bounds))) return true;
    for (const ochre_light *sun = queue->suns; sun < queue->suns + queue->sun_count; sun++)
        if (sun->shadows && !cascades_suit_all(&scene, sun, cascade_side(queue, sun))) return false;
    return true;
}

static ochre_result plan_suns(frame *frame, shadows *shadows)
{
    cascade_scene scene = {frame->views,
                           frame->size.layers,
                           frame->focus,
                           &frame->load->islands,
                           frame->world->desc.origin_drift,
                           scene_lights_air(frame->scene)};
    for (uint32_t i = 0; i < frame->scene->queue.sun_count; i++) {
        ochre_light rationed = frame->scene->queue.suns[i];
        const ochre_light *sun = &rationed;
        if (!sun->shadows) continue;
        rationed.cascade_count = MIN(sun->cascade_count, MAX_CASCADE_MAPS / frame->scene->queue.sun_count);
        uint32_t side = cascade_side(&frame->scene->queue, sun);
        view maps[OCHRE_MAX_CASCADES];
        directional_light *record = &frame->constants.suns[i];
        record->first_cascade = shadows->cascade_count;
        record->cascade_count = cascades_fit(&scene, sun, side, maps, &record->shadow_reach);
        for (uint32_t map = 0; map < record->cascade_count; map++)
            record->whole_cascades |= (maps[map].flags & VIEW_ALL_CASTERS ? 1u : 0) << map;
        record->shadow_lightness = sun->shadow_lightness;
        shadows->cascade_count += record->cascade_count;
        for (uint32_t map = 0; map < record->cascade_count; map++)
            TRY(add_maps(frame, shadows->plan, &maps[map], 1));
    }
    return OCHRE_OK;
}

static uint32_t face_count(const ochre_light *light)
{
    return light->type == OCHRE_LIGHT_SPOT && light->outer_angle <= MAX_SPOT_MAP_ANGLE ? 1 : CUBE_FACES;
}

/* A light with no range is taken to reach the farthest of the casters round it, in octaves so that its maps stay as
 * casters move. */
static float reach_of(const frame *frame, const ochre_light *light)
{
    if (light->range > 0) return light->range;
    const ochre_box place = {light->position, light->position};
    const islands *all = &frame->load->islands;
    ochre_box casters =
        narrow_box(islands_near(all, place, 2 * MAX(frame->focus, islands_distance(all, place))).caster_bounds);
    if (ochre_box_is_empty(casters)) casters = narrow_box(islands_whole(all).caster_bounds);
    float farthest = ochre_vec3_distance(light->position, ochre_box_center(casters)) +
                     0.5f * ochre_vec3_length(ochre_box_size(casters));
    return exp2f(ceilf(log2f(MAX(farthest, 1e-20f))));
}

/* The most pixels that a unit of length spans on a sphere, in any camera. Zero if none sees it. */
static float greatest_magnification(const frame *frame, vec4 sphere, float radius)
{
    ochre_vec3 center = ochre_v3(sphere.x, sphere.y, sphere.z);
    float greatest = 0;
    for (const view *camera = frame->views; camera < frame->views + frame->size.layers; camera++) {
        float distance =
            camera->flags & VIEW_ORTHOGRAPHIC ? 1 : fmaxf(ochre_vec3_distance(center, camera->offset), radius);
        float magnification = 1 / (camera->pixel_size * distance);
        if (magnification > greatest &&
            view_holds_sphere(camera, ochre_vec3_add(center, frame->views->origin), sphere.w))
            greatest = magnification;
    }
    return greatest;
}

/* About a texel for each pixel that the light's sphere spans, in all the cameras together. Zero if it needs no maps. */
static uint32_t wanted_side(const frame *frame, const ochre_light *light, vec4 sphere)
{
    if (!light->shadows) return 0;
    float radius = light->range > 0 ? sphere.w : reach_of(frame, light);
    float pixels = 2 * radius * greatest_magnification(frame, sphere, radius) * sqrtf((float)frame->size.layers);
    if (pixels == 0) return 0;
    if (scene_is_upscaled(frame->scene)) pixels /= frame->scene->settings.imaging.render_scale;
    if (light->shadow_size) return side_for((float)light->shadow_size, MAX_SIDE);
    return side_for(face_count(light) == 1 ? pixels : pixels / 2, MAX_AUTOMATIC_SIDE);
}

/* How to fit the limits: the smallest side that still gets maps, and how often every side is halved. */
typedef struct rationing {
    uint32_t smallest;
    uint32_t places_at_smallest;
    uint32_t halvings;
} rationing;

static rationing ration(const frame *frame, const vec4 *spheres)
{

    const scene_queue *queue = &frame->scene->queue;
    uint32_t lights[SIDE_COUNT] = {0};
    uint64_t faces[SIDE_COUNT] = {0};
    for (uint32_t i = 0; i < queue->lights.count; i++) {
        uint32_t side = wanted_side(frame, &queue->lights.items[i], spheres[i]);
        if (side == 0) continue;
        lights[__builtin_ctz(side / MIN_SIDE)]++;
        faces[__builtin_ctz(side / MIN_SIDE)] += face_count(&queue->lights.items[i]);
    }
    rationing result = {.places_at_smallest = OCHRE_MAX_SHADOWED_LIGHTS};
    int last = SIDE_COUNT - 1;
    for (; last > 0 && lights[last] < result.places_at_smallest; last--)
        result.places_at_smallest -= lights[last];
    result.smallest = MIN_SIDE << last;
    faces[last] = MIN(faces[last], (uint64_t)CUBE_FACES * result.places_at_smallest);
    for (;; result.halvings++) {
        uint64_t texels = 0;
        for (int i = last; i < SIDE_COUNT; i++) {
            uint64_t side = MAX((uint32_t)(MIN_SIDE << i) >> result.halvings, MIN_SIDE);
            texels += faces[i] * side * side;
        }
        if (texels <= LOCAL_TEXEL_BUDGET) return result;
    }
}

static ochre_result add_light_maps(const frame *frame, shadow_plan *plan, const ochre_light *light, uint32_t side,
                                   local_light *record)
{
    static const ochre_vec3 axes[CUBE_FACES] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    uint32_t count = face_count(light);
    lens lens = {
        .origin = light->position,
        .pixel_size = 2 * (count == 1 ? tanf(light->outer_angle) : 1) / (float)(side - 2 * SHADOW_MARGIN_TEXELS),
        .width = side,
        .height = side,
        .z_near = NEAR_SHARE * reach_of(frame, light),
        .z_far = INFINITY,
        .cull_distance = light->range,
    };
    view maps[CUBE_FACES];
    for (uint32_t face = 0; face < count; face++) {
        lens_aim(&lens, count == 1 ? light->direction : axes[face]);
        maps[face] = view_from_lens(&lens);
    }
    record->shape |= LIGHT_SHADOWED | (count > 1 ? LIGHT_CUBE : 0) |
                     (uint32_t)lroundf(light->shadow_lightness * UINT8_MAX) << 8 | plan->views.count << 16;
    return add_maps(frame, plan, maps, count);
}

static ochre_result plan_local_lights(const frame *frame, local_light *lights, const vec4 *spheres, shadows *shadows)
{
    const scene_queue *queue = &frame->scene->queue;
    rationing limits = ration(frame, spheres);
    for (uint32_t i = 0; i < queue->lights.count; i++) {
        uint32_t side = wanted_side(frame, &queue->lights.items[i], spheres[i]);
        if (side == 0) continue;
        if (side < limits.smallest || (side == limits.smallest && limits.places_at_smallest == 0)) {
            shadows->refused++;
            continue;
        }
        limits.places_at_smallest -= side == limits.smallest;
        TRY(add_light_maps(frame, shadows->plan, &queue->lights.items[i], MAX(side >> limits.halvings, MIN_SIDE),
                           &lights[i]));
    }
    return OCHRE_OK;
}

static shadow_lookup describe_lookup(const view *map)
{
    bool orthographic = map->flags & VIEW_ORTHOGRAPHIC;
    shadow_lookup lookup = {
        .rows = {map->rows[0], map->rows[1], map->rows[orthographic ? 2 : 3]},
        .texel_size = map->pixel_size,
        .depth_scale = orthographic ? -1 / map->distance_from_depth.x : map->rows[2].w,
        .side = map->size.x,
        .first_texel = map->first_texel,
    };
    for (vec4 *row = lookup.rows; row < lookup.rows + COUNT_OF(lookup.rows); row++)
        row->w -= ochre_vec3_dot(ochre_v3(row->x, row->y, row->z), map->offset);
    return lookup;
}

/* Cascades come first, and lie in the constants too, where every pixel can read them cheaply. */
static void upload_lookups(frame *frame, const shadows *shadows)
{
    const view *maps = shadows->plan->views.items;
    uint32_t count = shadows->plan->views.count;
    frame_constants *constants = &frame->constants;
    constants->shadow_lookups =
        gpu_scratch_buffer(frame->gpu, "shadow lookups", count * sizeof(shadow_lookup))->address;
    shadow_lookup *staged = gpu_stage(frame->gpu, constants->shadow_lookups, count * sizeof(shadow_lookup));
    for (uint32_t i = 0; staged && i < count; i++)
        staged[i] = describe_lookup(&maps[i]);
    for (uint32_t i = 0; i < shadows->cascade_count; i++)
        constants->cascades[i] = describe_lookup(&maps[i]);
}

static ochre_result assign_pages(const frame *frame, shadow_plan *plan)
{
    uint32_t open_pages[SIDE_COUNT] = {0}; /* from 1 */
    plan->pages.count = 0;
    for (view *map = plan->views.items; map < plan->views.items + plan->views.count; map++) {
        uint32_t side = map->size.x;
        uint32_t *open = &open_pages[__builtin_ctz(side / MIN_SIDE)];
        if (!*open || plan->pages.items[*open - 1].layers >= MIN(PAGE_TEXELS / (side * side), PAGE_LAYERS)) {
            if (!ARRAY_PUSH(frame->resources->hooks, &plan->pages, (shadow_page){side})) return OCHRE_ERROR_MEMORY;
            *open = plan->pages.count;
        }
        map->page = *open - 1;
        map->layer = plan->pages.items[map->page].layers++;
    }
    return OCHRE_OK;
}

ochre_result shadows_prepare(frame *frame, local_light *lights, const vec4 *spheres, shadow_plan *plan,
                             shadow_atlas *atlas, shadows *out)
{
    *out = (shadows){plan};
    plan->views.count = 0;
    plan->requests.count = 0;
    /* Live light has rays for all but the transparent surfaces and the air. */
    bool are_read =
        imaging_is_live(&frame->imaging) ? frame_has(frame, BIN_TRANSPARENT) : !imaging_is_traced(&frame->imaging);
    if (frame_has(frame, BIN_SHADOWS) && (are_read || scene_lights_air(frame->scene))) {
        TRY(plan_suns(frame, out));
        TRY(plan_local_lights(frame, lights, spheres, out));
    }
    TRY(shadow_atlas_plan(atlas, frame->resources->hooks, plan->requests.items, plan->requests.count, plan->views.items,
                          !frame->imaging.redraw_shadows));
    if (plan->views.count == 0) return OCHRE_OK;
    bool is_new;
    TRY(shadow_atlas_reserve(atlas, frame->gpu, frame->world->desc.frame_number, &is_new));

    TRY(assign_pages(frame, plan));

    draw_list *list = &out->casters;
    for (view *map = plan->views.items; map < plan->views.items + plan->views.count; map++) {
        if (is_new) map->flags &= ~VIEW_CACHED;
        list->texels += (uint64_t)map->size.x * map->size.y;
        map->offset = ochre_vec3_sub(map->origin, frame->views->origin);
        list->largest_view.width = list->largest_view.height = MAX(list->largest_view.width, map->size.x);
    }
    list->casters = true;
    list->view_count = plan->views.count;
    list->target = atlas->buffer;
    list->pages = plan->pages.items;
    list->page_count = plan->pages.count;
    list->parity = atlas->planned.parity;
    list->views = gpu_scratch_upload(frame->gpu, "shadow views", plan->views.items, list->view_count * sizeof(view));
    list->hashes = gpu_scratch_upload(frame->gpu, "caster hashes", NULL, list->view_count * sizeof(uvec2));
    draw_list_prepare(frame, list);
    shadow_tiles_prepare(frame, list);
    frame->features |= FEATURE_SHADOWS;
    upload_lookups(frame, out);
    frame->constants.shadow_atlas = list->target->address;
    return OCHRE_OK;
}
