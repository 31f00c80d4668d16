#include "kit/studio/metering.h"

#include "base/common.h"

static const float BRIGHT_LUX = 2 * OCHRE_PI; /* light up to this is left alone */
static const float EXPOSED_LUX = 3;           /* brighter light is brought down to this */

/* Of the model's diagonal. A lamp lights what is round it, and is taken to be at least this far off. */
static const float LEAST_DISTANCE_INSIDE = 1 / 4.0f;
static const float LEAST_DISTANCE_OUTSIDE = 1 / 16.0f;

enum {
    CLIP_STEPS = 64
};

/* At the model's centre: towards the light, and as long as its lux. */
static ochre_vec3 arriving_light(const ochre_light *light, ochre_box bounds)
{
    float strength = fmaxf(light->color.x, fmaxf(light->color.y, light->color.z));
    if (light->type == OCHRE_LIGHT_DIRECTIONAL) return ochre_vec3_scale(light->direction, -strength);
    bool inside = box_holds(bounds, light->position);
    float least = ochre_vec3_length(ochre_box_size(bounds)) * (inside ? LEAST_DISTANCE_INSIDE : LEAST_DISTANCE_OUTSIDE);
    if (light->range > 0) least = fminf(least, light->range / 2);
    ochre_vec3 offset = ochre_vec3_sub(light->position, ochre_box_center(bounds));
    float distance = fmaxf(ochre_vec3_length(offset), least);
    bool reaches = distance > 0 && (light->range == 0 || distance < light->range);
    ochre_vec3 towards = ochre_vec3_length(offset) > 0 ? ochre_vec3_normalize(offset) : ochre_v3(0, 1, 0);
    return ochre_vec3_scale(towards, reaches ? strength / (distance * distance) : 0);
}

/* The most that a surface gets: from one light that it faces, or from all on one side of a cube. */
static float brightest_lux(const subject *subject, ochre_box bounds)
{
    const ochre_vec3 zero = {0};
    ochre_vec3 fronts = zero;
    ochre_vec3 backs = zero;
    float lux = 0;
    for (uint32_t i = 0; i < subject->contents->light_count; i++) {
        ochre_light light;
        if (!subject_light(subject, subject->probe, i, &light)) continue;
        ochre_vec3 arriving = arriving_light(&light, bounds);
        lux = fmaxf(lux, ochre_vec3_length(arriving));
        fronts = ochre_vec3_add(fronts, ochre_vec3_max(arriving, zero));
        backs = ochre_vec3_sub(backs, ochre_vec3_min(arriving, zero));
    }
    ochre_vec3 sides = ochre_vec3_max(fronts, backs);
    return fmaxf(fmaxf(lux, sides.x), fmaxf(sides.y, sides.z));
}

ochre_result meter_lights(const subject *subject, float time, float *out)
{
    *out = 1;
    if (subject->contents->light_count == 0) return OCHRE_OK;
    TRY(subject_pose(subject, subject->probe, NAN));
    ochre_model_options parts = subject_framed_parts(subject, subject->probe);
    ochre_box bounds = ochre_model_bounds_with(subject->gfx, subject->model, &parts);
    uint32_t clip = subject_clip(subject, time);
    float lux = clip == OCHRE_NONE ? brightest_lux(subject, bounds) : 0;
    for (int step = 0; clip != OCHRE_NONE && step <= CLIP_STEPS; step++) {
        TRY(subject_pose(subject, subject->probe, subject->contents->clips[clip].duration * (float)step / CLIP_STEPS));
        lux = fmaxf(lux, brightest_lux(subject, bounds));
    }
    if (lux > BRIGHT_LUX && isfinite(lux)) *out = EXPOSED_LUX / lux;
    return OCHRE_OK;
}
