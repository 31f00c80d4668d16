#include "kit/studio/framing.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/report.h"
#include "kit/studio/ground.h"
#include "kit/studio/sky_dome.h"

#include <stdlib.h>

static const float NEAREST_SHARE = 0.1f; /* of the model's depth: the least room in front of it */
static const float DOME_SHARE = 0.95f;   /* of the way to a sky dome: the furthest that the camera backs off */
static const float SHADOW_SHARE = 0.35f; /* of its spread, that is framed: the faint rest lies in the margin */
static const float SHADOW_FADE = 0.25f;  /* how much less of it is framed for each unit of its caster's height */
static const float SLOPES_PER_OCTAVE = 16;

enum {
    TURN_STEPS = 48, /* a vertex between two of them reaches at most 0.2% further */
    SPHERE_DIRECTIONS = 256,
    MAX_DIRECTIONS = TURN_STEPS * OUTLINE_DIRECTIONS,
};

static const float SPHERE_SLACK = 1.015f; /* no direction is more than 0.171 radians from one of those */

/* A Fibonacci lattice. */
ochre_vec3 spread_direction(uint32_t index, uint32_t count)
{
    static const double GOLDEN_ANGLE = 2.399963229728653;
    double height = 1 - (2.0 * index + 1) / count;
    double ring = sqrt(1 - height * height);
    return ochre_v3((float)(ring * sin(GOLDEN_ANGLE * index)), (float)height,
                    (float)(ring * cos(GOLDEN_ANGLE * index)));
}

static int compare_time_items(const void *first, const void *second)
{
    return compare_times(*(const float *)first, *(const float *)second);
}

uint32_t times_make_distinct(float *times, uint32_t count)
{
    qsort(times, count, sizeof *times, compare_time_items);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (kept == 0 || compare_times(times[kept - 1], times[i]) != 0) times[kept++] = times[i];
    return kept;
}

ochre_result framing_set_times(framing *framing, const ochre_hooks *hooks, const float *times, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!times || isinf(times[i]))
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "the times to frame are null, or one is infinite");
    float *copy = count ? memory_duplicate(hooks, times, count, sizeof *times) : NULL;
    if (count && !copy) return OCHRE_ERROR_MEMORY;
    memory_free(hooks, framing->times);
    framing->times = copy;
    framing->time_count = copy ? times_make_distinct(copy, count) : 0;
    framing->is_measured = false;
    return OCHRE_OK;
}

static uint32_t pose_count(const framing *framing)
{
    return MAX(framing->time_count, 1);
}

static ochre_result take_pose(const framing *framing, const subject *subject, uint32_t index, ochre_model_options *out)
{
    TRY(subject_pose(subject, subject->probe, framing->time_count ? framing->times[index] : framing->measured_time));
    *out = subject_framed_parts(subject, subject->probe);
    return OCHRE_OK;
}

ochre_result framing_measure(framing *framing, const subject *subject, float time)
{
    bool is_current = framing->is_measured && (framing->time_count || compare_times(time, framing->measured_time) == 0);
    if (is_current || !subject->contents) return OCHRE_OK;
    framing->measured_time = time;
    framing->outline_count = 0;
    framing->sphere_radius = 0;
    framing->bounds = ochre_box_empty();
    for (uint32_t i = 0; i < pose_count(framing); i++) {
        ochre_model_options pose;
        TRY(take_pose(framing, subject, i, &pose));
        framing->bounds =
            ochre_box_union(framing->bounds, ochre_model_bounds_with(subject->gfx, subject->model, &pose));
    }
    framing->is_measured = true;
    return OCHRE_OK;
}

static void outline_directions(const outline *outline, float yaw, ochre_vec3 out[OUTLINE_DIRECTIONS])
{
    const ochre_vec2 slopes = outline->slopes;
    const ochre_vec3 seen[OUTLINE_DIRECTIONS] = {{1, 0, slopes.x},  {-1, 0, slopes.x}, {0, 1, slopes.y},
                                                 {0, -1, slopes.y}, {0, 0, 1},         {0, 0, -1}};
    for (int i = 0; i < OUTLINE_DIRECTIONS; i++)
        out[i] = ochre_quat_rotate(ochre_quat_euler(yaw, -outline->pitch, 0), seen[i]);
}

static float box_reach(ochre_box box, ochre_vec3 from, ochre_vec3 direction)
{
    ochre_vec3 corner = ochre_vec3_max(ochre_vec3_mul(ochre_vec3_sub(box.min, from), direction),
                                       ochre_vec3_mul(ochre_vec3_sub(box.max, from), direction));
    return corner.x + corner.y + corner.z;
}

/* In one of the poses. A scene is as large as its box. */
static ochre_result measure_reaches(const framing *framing, const subject *subject, uint32_t pose_index,
                                    ochre_vec3 from, const ochre_vec3 *directions, uint32_t count, float *out)
{
    if (!subject->contents) {
        for (uint32_t i = 0; i < count; i++)
            out[i] = box_reach(framing->bounds, from, directions[i]);
        return OCHRE_OK;
    }
    ochre_model_options pose;
    TRY(take_pose(framing, subject, pose_index, &pose));
    ochre_model_extents_with(subject->gfx, subject->model, ochre_mat4_translate(ochre_vec3_scale(from, -1)), &pose,
                             directions, count, out);
    return OCHRE_OK;
}

/* The shadow is the model pressed flat on the ground, with a rim. What is higher casts a fainter one. */
static ochre_result measure_shadow_reaches(const framing *framing, const subject *subject, uint32_t pose_index,
                                           ochre_vec3 from, const ochre_vec3 *directions, uint32_t count, float *out)
{
    ochre_vec3 leaning[MAX_DIRECTIONS] = {0};
    for (uint32_t i = 0; i < count; i++)
        leaning[i] =
            ochre_v3(directions[i].x, -SHADOW_FADE * hypotf(directions[i].x, directions[i].z), directions[i].z);
    TRY(measure_reaches(framing, subject, pose_index, from, leaning, count, out));
    float rim = SHADOW_SHARE * GROUND_SPREAD_SHARE * ochre_vec3_length(ochre_box_size(framing->bounds));
    for (uint32_t i = 0; i < count; i++)
        out[i] += rim * hypotf(directions[i].x, directions[i].z) +
                  (directions[i].y - leaning[i].y) * (framing->bounds.min.y - from.y);
    return OCHRE_OK;
}

static void keep_furthest(const float *reaches, uint32_t count, float furthest[OUTLINE_DIRECTIONS])
{
    for (uint32_t i = 0; i < count; i++)
        furthest[i % OUTLINE_DIRECTIONS] = fmaxf(furthest[i % OUTLINE_DIRECTIONS], reaches[i]);
}

static ochre_result measure_outline(const framing *framing, const subject *subject, outline *out)
{
    ochre_vec3 directions[MAX_DIRECTIONS];
    uint32_t count = out->turns ? MAX_DIRECTIONS : OUTLINE_DIRECTIONS;
    for (uint32_t i = 0; i < count; i += OUTLINE_DIRECTIONS)
        outline_directions(out, out->yaw + 2 * OCHRE_PI * (float)i / (float)count, directions + i);
    for (int i = 0; i < OUTLINE_DIRECTIONS; i++)
        out->reaches[i] = out->shadow_reaches[i] = -INFINITY;
    for (uint32_t i = 0; i < pose_count(framing); i++) {
        float reaches[COUNT_OF(directions)];
        TRY(measure_reaches(framing, subject, i, out->middle, directions, count, reaches));
        keep_furthest(reaches, count, out->reaches);
        if (!out->has_ground) continue;
        TRY(measure_shadow_reaches(framing, subject, i, out->middle, directions, count, reaches));
        keep_furthest(reaches, count, out->shadow_reaches);
    }
    return OCHRE_OK;
}

static ochre_result measure_sphere(framing *framing, const subject *subject, ochre_vec3 center)
{
    if (subject->contents && framing->sphere_radius > 0 && ochre_vec3_equal(center, framing->sphere_center))
        return OCHRE_OK;
    ochre_vec3 directions[SPHERE_DIRECTIONS];
    for (uint32_t i = 0; i < SPHERE_DIRECTIONS; i++)
        directions[i] = spread_direction(i, SPHERE_DIRECTIONS);
    float radius = 0;
    for (uint32_t i = 0; i < pose_count(framing); i++) {
        float reaches[SPHERE_DIRECTIONS];
        TRY(measure_reaches(framing, subject, i, center, directions, SPHERE_DIRECTIONS, reaches));
        for (uint32_t k = 0; k < SPHERE_DIRECTIONS; k++)
            radius = fmaxf(radius, reaches[k]);
    }
    framing->sphere_center = center;
    framing->sphere_radius = SPHERE_SLACK * radius;
    return OCHRE_OK;
}

/* Of the sides of the part of the picture that lies within the margin. */
static ochre_vec2 side_slopes(const ochre_shot *shot)
{
    float aspect = shot->lens.aspect > 0 ? shot->lens.aspect : (float)shot->width / (float)shot->height;
    float fov_y = shot->lens.fov_y != 0 ? shot->lens.fov_y : ochre_radians(DEFAULT_FOV_DEGREES);
    float slope = (1 - 2 * shot->margin) * tanf(fov_y / 2);
    return (ochre_vec2){slope * aspect, slope};
}

static ochre_result fit_sphere(framing *framing, const subject *subject, const ochre_shot *shot, orbit *orbit)
{
    TRY(measure_sphere(framing, subject, orbit->target));
    ochre_vec2 slopes = side_slopes(shot);
    float distance = framing->sphere_radius / sinf(atanf(fminf(slopes.x, slopes.y)));
    orbit->distance = distance > 0 && isfinite(distance) ? distance : 1;
    return OCHRE_OK;
}

/* Views that each have their own time and lens would cost their number squared, so lenses share a narrower slope. */
static float shared_slope(const framing *framing, float slope)
{
    return framing->time_count > 1 ? exp2f(floorf(log2f(slope) * SLOPES_PER_OCTAVE) / SLOPES_PER_OCTAVE) : slope;
}

static bool is_same_view(const outline *a, const outline *b)
{
    return a->yaw == b->yaw && a->pitch == b->pitch && a->turns == b->turns && a->has_ground == b->has_ground &&
           ochre_vec3_equal(a->middle, b->middle) && a->slopes.x == b->slopes.x && a->slopes.y == b->slopes.y;
}

static ochre_result find_outline(framing *framing, const subject *subject, const ochre_shot *shot, const orbit *orbit,
                                 outline *out)
{
    ochre_vec2 slopes = side_slopes(shot);
    bool turns = shot->fit == OCHRE_FIT_TURN;
    *out = (outline){
        .yaw = turns ? 0 : orbit->yaw,
        .pitch = orbit->pitch,
        .turns = turns,
        .has_ground = framing->has_ground,
        .middle = turns ? orbit->target : ochre_box_center(framing->bounds),
        .slopes = {shared_slope(framing, slopes.x), shared_slope(framing, slopes.y)},
    };
    for (uint32_t i = 0; i < MIN(framing->outline_count, MAX_OUTLINES); i++) {
        if (!is_same_view(&framing->outlines[i], out)) continue;
        *out = framing->outlines[i];
        return OCHRE_OK;
    }
    TRY(measure_outline(framing, subject, out));
    framing->outlines[framing->outline_count++ % MAX_OUTLINES] = *out;
    return OCHRE_OK;
}

/* Where along z an eye at this x has two opposite sides just touch or clear the model. */
static float standing_place(const float reaches[2], float slope, float x)
{
    return fmaxf(reaches[0] - x, reaches[1] + x) / slope;
}

/* Moves the orbit, without turning it, until the outline fills the picture. The model alone is centred. */
static void fit(outline outline, bool may_slide, orbit *orbit)
{
    ochre_vec3 directions[OUTLINE_DIRECTIONS];
    outline_directions(&outline, orbit->yaw, directions);
    float *reaches = outline.reaches;
    float own[OUTLINE_DIRECTIONS];
    for (int i = 0; i < OUTLINE_DIRECTIONS; i++) {
        float offset = ochre_vec3_dot(directions[i], ochre_vec3_sub(outline.middle, orbit->target));
        own[i] = reaches[i] + offset;
        reaches[i] = fmaxf(reaches[i], outline.shadow_reaches[i]) + offset;
    }

    float x = may_slide && !outline.turns ? (own[0] - own[1]) / 2 : 0;
    float y = may_slide ? (own[2] - own[3]) / 2 : 0;
    float nearest = reaches[4] + NEAREST_SHARE * (reaches[4] + reaches[5]);
    float distance = fmaxf(
        fmaxf(standing_place(reaches, outline.slopes.x, x), standing_place(reaches + 2, outline.slopes.y, y)), nearest);
    bool has_extent = distance > 0 && isfinite(distance);
    orbit->distance = has_extent ? distance : 1;
    if (!has_extent) return;
    ochre_quat turn = ochre_quat_euler(orbit->yaw, -orbit->pitch, 0);
    ochre_vec3 right = ochre_quat_rotate(turn, ochre_v3(1, 0, 0));
    ochre_vec3 up = ochre_quat_rotate(turn, ochre_v3(0, 1, 0));
    orbit->target = ochre_vec3_add(orbit->target, ochre_vec3_add(ochre_vec3_scale(right, x), ochre_vec3_scale(up, y)));
}

/* A camera that cannot back off far enough looks at the target that it had before it slid. */
static ochre_result stay_in_dome(const framing *framing, const subject *subject, ochre_vec3 target, orbit *orbit)
{
    ochre_model_options pose;
    TRY(take_pose(framing, subject, 0, &pose));
    ochre_vec3 back = ochre_quat_rotate(ochre_quat_euler(orbit->yaw, -orbit->pitch, 0), ochre_v3(0, 0, 1));
    float room = DOME_SHARE * sky_dome_distance(subject, (ochre_ray){target, back});
    if (room >= orbit->distance) return OCHRE_OK;
    orbit->target = target;
    orbit->distance = room;
    return OCHRE_OK;
}

ochre_result framing_orbit(framing *framing, const subject *subject, const ochre_shot *shot, orbit *out)
{
    *out = (orbit){ochre_vec3_from_dvec3(ochre_dvec3_sub(shot->target, subject->origin)), shot->yaw, shot->pitch,
                   shot->distance};
    if (!shot_is_framed(shot)) return OCHRE_OK;
    TRY(framing_measure(framing, subject, shot_time(shot)));
    if (!shot->has_target) out->target = ochre_box_center(framing->bounds);
    if (shot_has_distance(shot)) return OCHRE_OK;
    if (!shot->has_orbit) *out = (orbit){out->target, framing->yaw, framing->pitch};
    ochre_vec3 target = out->target;
    if (shot->fit == OCHRE_FIT_SPHERE) {
        TRY(fit_sphere(framing, subject, shot, out));
    } else {
        outline outline;
        TRY(find_outline(framing, subject, shot, out, &outline));
        fit(outline, subject->contents && !shot->has_target, out);
    }
    return subject->roles ? stay_in_dome(framing, subject, target, out) : OCHRE_OK;
}
