/* Nothing shimmers because a map's size never follows the camera smoothly, and its centre moves by whole texels
 * (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008). */
#include "render/shadows/cascades.h"

#include "base/common.h"
#include "shared/light.h"

#include <float.h>
#include <math.h>

/* Each cascade reaches this much farther than the one before. */
#define SPLIT_RATIO 2.5f

/* It starts at this share of that one's reach, so that even in a narrow view it is whole where that one fades. */
#define OVERLAP_START 0.85f

/* By default shadows reach this many times the distance at which the camera seems to be working. */
#define REACH_OVER_FOCUS 16.0f

/* The finest maps are fitted to the islands that come within this many times that distance. */
#define NEAR_OVER_FOCUS 2.0f

/* The shaders fade shadows over the last tenth of the reach. */
#define UNFADED_SHARE 0.9f

/* A map's near plane is this many radii towards the light, so that any caster is in it. Reversed float depth is as
 * precise near the receivers for it. */
#define CASTER_RADII 0x1p20f

/* Cameras share maps whose texels are at most this many of their pixels at the focus, or of their own maps' texels. */
#define SHARED_TEXEL_PIXELS 0.5f
#define SHARED_TEXEL_GROWTH 1.5f

/* The margin holds the filter and its offsets. */
#define WEDGE_MARGIN_TEXELS 16.0f
#define WEDGE_STEP_RADIANS (OCHRE_PI / 64)

/* A square in the light's frame, and how far behind its centre the map goes. */
typedef struct footprint {
    ochre_vec3 center;
    float radius;
    float depth;
} footprint;

/* The steps are offset so that a round distance, with its rounding noise, does not sit on one. */
static float step_up(float value, float steps_an_octave)
{
    const float offset = 0.318f;
    return exp2f((ceilf(log2f(MAX(value, 1e-20f)) * steps_an_octave - offset) + offset) / steps_an_octave);
}

static float extent_along(ochre_box box, ochre_vec3 axis)
{
    ochre_vec3 size = ochre_box_size(box);
    return 0.5f * (fabsf(axis.x) * size.x + fabsf(axis.y) * size.y + fabsf(axis.z) * size.z);
}

static footprint fit_box(const lens *light, ochre_box box)
{
    float radius = step_up(MAX(extent_along(box, light->right), extent_along(box, light->up)), 8);
    return (footprint){ochre_box_center(box), radius, step_up(extent_along(box, light->forward), 1) + radius};
}

static double dot_wide(ochre_vec3 a, ochre_vec3 b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static view make_map(lens light, footprint area, ochre_dvec3 drift)
{
    light.pixel_size = 2 * area.radius / (float)(light.width - 2 * (SHADOW_MARGIN_TEXELS + 1));
    const ochre_vec3 axes[3] = {light.right, light.up, light.forward};
    double snapped[3];
    double origin[3] = {0};
    for (int i = 0; i < 3; i++) {
        double phase = fmod(drift.x * axes[i].x + drift.y * axes[i].y + drift.z * axes[i].z, light.pixel_size);
        snapped[i] = round((dot_wide(area.center, axes[i]) + phase) / light.pixel_size) * light.pixel_size - phase;
        origin[0] += snapped[i] * axes[i].x;
        origin[1] += snapped[i] * axes[i].y;
        origin[2] += snapped[i] * axes[i].z;
    }
    light.origin = ochre_v3((float)origin[0], (float)origin[1], (float)origin[2]);
    /* Far from the world's origin a float cannot hold the snapped centre, so the picture takes up the difference. */
    light.shift.x = (float)((dot_wide(light.origin, light.right) - snapped[0]) / light.pixel_size);
    light.shift.y = (float)((snapped[1] - dot_wide(light.origin, light.up)) / light.pixel_size);
    light.z_near = -CASTER_RADII * area.radius;
    light.z_far = area.depth;
    return view_from_lens(&light);
}

static ochre_vec2 seen_from(const lens *light, ochre_vec3 direction)
{
    return ochre_v2(ochre_vec3_dot(direction, light->right), ochre_vec3_dot(direction, light->up));
}

/* A plane along the light, through the camera. It moves in coarse steps, so that maps can be kept. */
static vec4 wedge_plane(const view *map, const lens *light, const view *camera, float angle)
{
    ochre_vec3 normal =
        ochre_vec3_add(ochre_vec3_scale(light->right, cosf(angle)), ochre_vec3_scale(light->up, sinf(angle)));
    float step = WEDGE_MARGIN_TEXELS * map->pixel_size;
    float gap = ochre_vec3_dot(normal, ochre_vec3_sub(map->origin, camera->origin));
    return (vec4){normal.x, normal.y, normal.z, step * (ceilf(gap / step) + 1)};
}

static float facing(const view *map, const lens *light, int side, ochre_vec2 way)
{
    vec4 plane = map->planes[side];
    return ochre_vec2_dot(seen_from(light, ochre_v3(plane.x, plane.y, plane.z)), way);
}

/* From the light, all that a camera sees lies in a wedge, and what is outside it can shade nothing in the picture. The
 * wedge's sides replace the map's near plane, which culls nothing, and its side behind the camera. */
static void keep_to_view(view *map, const lens *light, const view *camera)
{
    ochre_vec2 ahead = seen_from(light, camera->forward);
    float heading = atan2f(ahead.y, ahead.x);
    float least = 0;
    float greatest = 0;
    for (uint32_t i = 0; i < 4; i++) {
        ochre_vec3 corner = ochre_vec3_add(camera->forward, camera->corner);
        corner = ochre_vec3_add(corner, ochre_vec3_scale(camera->step_x, i & 1 ? (float)camera->size.x : 0));
        corner = ochre_vec3_add(corner, ochre_vec3_scale(camera->step_y, i & 2 ? (float)camera->size.y : 0));
        ochre_vec2 way = seen_from(light, corner);
        float turn = remainderf(atan2f(way.y, way.x) - heading, 2 * OCHRE_PI);
        least = MIN(least, turn);
        greatest = MAX(greatest, turn);
    }
    least = WEDGE_STEP_RADIANS * floorf((heading + least) / WEDGE_STEP_RADIANS - 0.5f);
    greatest = WEDGE_STEP_RADIANS * ceilf((heading + greatest) / WEDGE_STEP_RADIANS + 0.5f);
    /* The camera looks along the light, or nearly. */
    if (greatest - least >= OCHRE_PI) return;

    ochre_vec2 middle = {cosf((least + greatest) / 2), sinf((least + greatest) / 2)};
    int behind = 0;
    for (int side = 1; side < 4; side++)
        if (facing(map, light, side, middle) > facing(map, light, behind, middle)) behind = side;
    map->planes[4] = wedge_plane(map, light, camera, least + OCHRE_PI / 2);
    map->planes[behind] = wedge_plane(map, light, camera, greatest - OCHRE_PI / 2);
}

typedef struct depth_range {
    float nearest, farthest;
    float focus;
} depth_range;

/* The nearest and farthest are along the camera's axis, the first of the scene's box and the second of its sphere. */
static depth_range measure_scene(const cascade_scene *scene, const view *camera)
{
    ochre_vec3 to_center = ochre_vec3_sub(ochre_box_center(scene->bounds), camera->origin);
    float middle = ochre_vec3_dot(to_center, camera->forward);
    float extent = extent_along(scene->bounds, camera->forward);
    ochre_vec3 closest = ochre_vec3_min(ochre_vec3_max(camera->origin, scene->bounds.min), scene->bounds.max);
    /* A first-person camera's target is only a direction, so its height says more of the scale that matters. */
    float height = camera->origin.y - scene->bounds.min.y;
    float focus =
        MAX(scene->focus, MAX(ochre_vec3_distance(camera->origin, closest), MIN(2 * height, 4 * scene->focus)));
    if (camera->flags & VIEW_ORTHOGRAPHIC) focus = CLAMP(scene->focus, middle - extent, middle + extent);
    return (depth_range){middle - extent,
                         ochre_vec3_length(to_center) + 0.5f * ochre_vec3_length(ochre_box_size(scene->bounds)), focus};
}

static footprint around(const view *camera, float distance, float radius)
{
    return (footprint){ochre_vec3_add(camera->origin, ochre_vec3_scale(camera->forward, distance)), radius, radius};
}

/* The smallest sphere round a slice of the view. */
static footprint fit_slice(const view *camera, float from, float to)
{
    float slope = camera->half_diagonal;
    float middle = MIN(to, 0.5f * (from + to) * (1 + slope * slope));
    return around(camera, middle, hypotf(to - middle, to * slope));
}

/* Under an orthographic camera a pixel is the same size at any depth, so the maps are rings round the target. */
static footprint fit_cascade(const cascade_scene *scene, const view *camera, uint32_t index, float to)
{
    if (!(camera->flags & VIEW_ORTHOGRAPHIC))
        return fit_slice(camera, index ? OVERLAP_START * to / SPLIT_RATIO : 0, to);
    return around(camera, measure_scene(scene, camera).focus,
                  1.25f * camera->half_diagonal * powf(SPLIT_RATIO, (float)index));
}

/* A sphere round the cascades that the cameras would each have. */
static footprint fit_shared_cascade(const cascade_scene *scene, uint32_t index, float to)
{
    if (scene->camera_count == 1) return fit_cascade(scene, scene->cameras, index, to);
    ochre_box centers = ochre_box_empty();
    float radius = 0;
    for (uint32_t i = 0; i < scene->camera_count; i++) {
        footprint own = fit_cascade(scene, &scene->cameras[i], index, to);
        centers = ochre_box_add_point(centers, own.center);
        radius = MAX(radius, own.radius);
    }
    radius = step_up(radius + 0.5f * ochre_vec3_length(ochre_box_size(centers)), 8);
    return (footprint){ochre_box_center(centers), radius, radius};
}

/* How deep any of the cameras sees the scene. */
static depth_range measure_for_all(const cascade_scene *scene, bool *orthographic)
{
    depth_range all = {FLT_MAX, 0, -FLT_MAX};
    *orthographic = false;
    for (const view *camera = scene->cameras; camera < scene->cameras + scene->camera_count; camera++) {
        depth_range own = measure_scene(scene, camera);
        all.nearest = MIN(all.nearest, own.nearest);
        all.farthest = MAX(all.farthest, MIN(own.farthest, camera->far_distance));
        all.focus = MAX(all.focus, own.focus);
        *orthographic |= (camera->flags & VIEW_ORTHOGRAPHIC) != 0;
    }
    return all;
}

static uint32_t fit_ladder(const cascade_scene *scene, const ochre_light *sun, lens light,
                           view maps[OCHRE_MAX_CASCADES], float *reach)
{
    footprint casters = fit_box(&light, scene->caster_bounds);
    bool orthographic;
    depth_range range = measure_for_all(scene, &orthographic);

    bool is_given = sun->shadow_distance > 0;
    float wanted = MIN(REACH_OVER_FOCUS * range.focus, range.farthest / UNFADED_SHARE);
    float last = is_given ? sun->shadow_distance : step_up(wanted, 2);
    *reach = is_given || !orthographic ? last : FLT_MAX;

    uint32_t count = 0;
    for (uint32_t i = 0; i < sun->cascade_count; i++) {
        float to = last * powf(SPLIT_RATIO, (float)i + 1 - (float)sun->cascade_count);
        if (!orthographic && !scene->shades_air && to < range.nearest && i + 1 < sun->cascade_count) continue;
        footprint area = fit_shared_cascade(scene, i, to);
        if (casters.radius <= 1.25f * area.radius) {
            maps[count] = make_map(light, casters, scene->origin_drift);
            maps[count].flags |= VIEW_ALL_CASTERS;
            if (!is_given) *reach = FLT_MAX;
            return count + 1;
        }
        maps[count] = make_map(light, area, scene->origin_drift);
        if (scene->camera_count == 1 && !orthographic) keep_to_view(&maps[count], &light, scene->cameras);
        count++;
    }
    return count;
}

/* Where the cameras are, and how far from there their subject is. An orthographic one is taken to be at its target. */
static ochre_box viewpoints(const cascade_scene *scene, float *scale)
{
    ochre_box places = ochre_box_empty();
    *scale = 0;
    for (const view *camera = scene->cameras; camera < scene->cameras + scene->camera_count; camera++) {
        bool orthographic = camera->flags & VIEW_ORTHOGRAPHIC;
        places = ochre_box_add_point(places, around(camera, orthographic ? scene->focus : 0, 0).center);
        *scale = MAX(*scale, scene->focus + (orthographic ? camera->half_diagonal : 0));
    }
    *scale = MAX(*scale, islands_distance(scene->islands, places));
    return places;
}

static bool shades(const lens *light, ochre_box casters, ochre_box receivers)
{
    ochre_vec3 between = ochre_vec3_sub(ochre_box_center(receivers), ochre_box_center(casters));
    ochre_vec2 across = seen_from(light, between);
    return !ochre_box_is_empty(casters) && ochre_vec3_dot(between, light->forward) > 0 &&
           fabsf(across.x) <= extent_along(casters, light->right) + extent_along(receivers, light->right) &&
           fabsf(across.y) <= extent_along(casters, light->up) + extent_along(receivers, light->up);
}

/* The islands within a distance, and the casters of any other whose shadow falls on them. */
static cascade_scene narrowed(const cascade_scene *scene, const lens *light, ochre_box places, float distance)
{
    island near = islands_near(scene->islands, places, distance);
    cascade_scene part = *scene;
    part.bounds = narrow_box(near.bounds);
    for (const island *other = scene->islands->items; other < scene->islands->items + scene->islands->count; other++)
        if (shades(light, narrow_box(other->caster_bounds), part.bounds))
            wide_box_add(&near.caster_bounds, other->caster_bounds);
    part.caster_bounds = narrow_box(near.caster_bounds);
    return part;
}

/* The maps are fitted to what is near the cameras, so that nothing far away changes a shadow there. What else lies
 * within the shadows' reach gets the maps that are left, and at least one. */
uint32_t cascades_fit(const cascade_scene *scene, const ochre_light *sun, uint32_t side, view maps[OCHRE_MAX_CASCADES],
                      float *reach)
{
    lens light = {.orthographic = true, .width = side, .height = side};
    lens_aim(&light, sun->direction);
    float scale;
    ochre_box places = viewpoints(scene, &scale);
    float farthest = MAX(sun->shadow_distance, REACH_OVER_FOCUS * scale);
    cascade_scene near = narrowed(scene, &light, places, NEAR_OVER_FOCUS * scale);
    cascade_scene all = narrowed(scene, &light, places, farthest);
    if (ochre_box_is_empty(all.caster_bounds)) all = narrowed(scene, &light, places, INFINITY);
    bool is_all_near =
        ochre_vec3_equal(near.bounds.min, all.bounds.min) && ochre_vec3_equal(near.bounds.max, all.bounds.max);
    if (is_all_near || ochre_box_is_empty(near.caster_bounds)) return fit_ladder(&all, sun, light, maps, reach);

    view wider[OCHRE_MAX_CASCADES];
    uint32_t count = fit_ladder(&near, sun, light, maps, reach);
    uint32_t wider_count = fit_ladder(&all, sun, light, wider, reach);
    count = MIN(count, sun->cascade_count - 1);
    uint32_t kept = count;
    for (uint32_t i = wider_count - MIN(wider_count, sun->cascade_count - kept); i < wider_count; i++)
        if (i + 1 == wider_count || kept == 0 || wider[i].pixel_size > maps[kept - 1].pixel_size)
            maps[count++] = wider[i];
    return count;
}

static float finest_texel(const cascade_scene *scene, const ochre_light *sun, uint32_t side)
{
    view maps[OCHRE_MAX_CASCADES];
    float reach;
    return cascades_fit(scene, sun, side, maps, &reach) ? maps[0].pixel_size : 0;
}

bool cascades_suit_all(const cascade_scene *scene, const ochre_light *sun, uint32_t side)
{
    /* The camera with the finest pixels stands for all. */
    cascade_scene alone = *scene;
    alone.camera_count = 1;
    float least_pixel = FLT_MAX;
    for (const view *camera = scene->cameras; camera < scene->cameras + scene->camera_count; camera++) {
        float pixel = camera->pixel_size * (camera->flags & VIEW_ORTHOGRAPHIC ? 1 : scene->focus);
        if (pixel < least_pixel) alone.cameras = camera;
        least_pixel = MIN(least_pixel, pixel);
    }
    float shared = finest_texel(scene, sun, side);
    return shared <= SHARED_TEXEL_PIXELS * least_pixel ||
           shared <= SHARED_TEXEL_GROWTH * finest_texel(&alone, sun, side);
}
