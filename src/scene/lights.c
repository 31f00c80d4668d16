/* Checks and queues the frame's lights. */
#include "formats/ies.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/environment.h"
#include "resources/texture.h"
#include "scene/scene.h"

#include <math.h>

static const char *face_problem(const ochre_light *light)
{
    if (light->type == OCHRE_LIGHT_DISC && !isnormal(light->radius * light->radius)) return "a disc needs a radius";
    if (light->type != OCHRE_LIGHT_RECTANGLE) return NULL;
    if (!is_length(light->size.x) || !is_length(light->size.y) || !isnormal(light->size.x * light->size.y))
        return "a rectangle needs a positive, finite size";
    return ochre_vec3_is_finite(light->up) ? NULL : "its up is not finite";
}

static const char *pattern_problem(const ochre_light *light)
{
    bool is_spot = light->type == OCHRE_LIGHT_SPOT;
    if (light->cookie.id && !is_spot) return "only a spot can have a cookie";
    if (!is_spot && light->type != OCHRE_LIGHT_POINT) return "only a spot or a point can have a profile";
    if (light->cookie.id && light->outer_angle > OCHRE_MAX_COOKIE_ANGLE)
        return "its outer_angle is past 1.5, which is too wide for a cookie";
    if (!ochre_vec3_is_finite(light->direction)) return "its direction is not finite";
    return ochre_vec3_is_finite(light->up) ? NULL : "its up is not finite";
}

const char *light_problem(const ochre_light *light)
{
    if (!light) return "it is null";
    if ((unsigned)light->type > OCHRE_LIGHT_DISC) return "its type is not an ochre_light_type";
    if (!is_light(light->color)) return "its colour is negative or not finite";
    if (!ochre_vec3_is_finite(light->position)) return "its position is not finite";
    if (light->type != OCHRE_LIGHT_POINT && !is_direction(light->direction))
        return "its direction is zero or not finite";
    if (!(light->range >= 0)) return "its range is negative or not a number";
    /* Files write pi / 2 to a few digits. */
    if (!is_length(light->inner_angle) || !is_length(light->outer_angle) || light->outer_angle > OCHRE_PI / 2 + 1e-3f)
        return "its cone's angles must lie between 0 and pi / 2";
    if (!(light->shadow_lightness >= 0 && light->shadow_lightness <= 1))
        return "its shadow_lightness must lie between 0 and 1";
    if (!is_length(light->shadow_distance)) return "its shadow_distance is negative or not finite";
    if (!is_length(light->radius)) return "its radius is negative or not finite";
    if (light->type == OCHRE_LIGHT_DIRECTIONAL && light->radius > OCHRE_PI / 4)
        return "its radius is an angle past pi / 4";
    return light_has_pattern(light) ? pattern_problem(light) : face_problem(light);
}

/* The first of three that is not along the direction. */
static ochre_vec3 square_up(ochre_vec3 wanted, ochre_vec3 direction)
{
    const ochre_vec3 choices[] = {ochre_vec3_normalize(wanted), {0, 1, 0}, {0, 0, -1}};
    ochre_vec3 across = {0};
    for (size_t i = 0; i < COUNT_OF(choices) && ochre_vec3_length(across) < 1e-4f; i++)
        across = ochre_vec3_cross(direction, choices[i]);
    return ochre_vec3_cross(ochre_vec3_normalize(across), direction);
}

static ochre_vec3 axis_of(const ochre_light *light)
{
    if (light->type != OCHRE_LIGHT_POINT) return ochre_vec3_normalize(light->direction);
    if (!light->profile.id) return ochre_v3(0, 0, 1);
    return is_direction(light->direction) ? ochre_vec3_normalize(light->direction) : ochre_v3(0, -1, 0);
}

ochre_light light_resolve(ochre_light light)
{
    light.direction = axis_of(&light);
    if (light_has_pattern(&light)) light.up = square_up(light.up, light.direction);
    if (light.profile.id && !light.cookie.id && light.outer_angle == 0 && light.inner_angle == 0)
        light.inner_angle = light.outer_angle = OCHRE_PI / 2;
    light.range = isinf(light.range) ? 0 : light.range;
    light.outer_angle = light.outer_angle > 0 ? MIN(light.outer_angle, OCHRE_PI / 2) : OCHRE_PI / 4;
    light.inner_angle = MIN(light.inner_angle, light.outer_angle);
    light.cascade_count = light.cascade_count ? MIN(light.cascade_count, OCHRE_MAX_CASCADES) : 4;
    if (!light_has_face(&light)) return light;
    bool is_disc = light.type == OCHRE_LIGHT_DISC;
    light.up = square_up(is_disc ? ochre_v3(0, 0, 0) : light.up, light.direction);
    if (is_disc) light.size = ochre_v2(2 * light.radius, 2 * light.radius);
    if (!is_disc) light.radius = hypotf(light.size.x, light.size.y) / 2;
    return light;
}

static void join_nearest_sun(scene_queue *queue, ochre_light light)
{
    ochre_light *nearest = queue->suns;
    for (ochre_light *sun = queue->suns; sun < queue->suns + queue->sun_count; sun++)
        if (ochre_vec3_dot(sun->direction, light.direction) > ochre_vec3_dot(nearest->direction, light.direction))
            nearest = sun;
    float strength = ochre_vec3_length(light.color);
    if (strength == 0) return;
    ochre_vec3 mean =
        ochre_vec3_lerp(nearest->direction, light.direction, strength / (strength + ochre_vec3_length(nearest->color)));
    if (is_direction(mean)) nearest->direction = ochre_vec3_normalize(mean);
    nearest->color = ochre_vec3_add(nearest->color, light.color);
}

static void add_sun(scene_queue *queue, const ochre_light *sun)
{
    if (queue->sun_count == OCHRE_MAX_DIRECTIONAL_LIGHTS)
        join_nearest_sun(queue, light_resolve(*sun));
    else
        queue->suns[queue->sun_count++] = light_resolve(*sun);
}

void scene_add_panoramas_sun(const resources *resources, scene *scene)
{
    const scene_settings *settings = &scene->settings;
    ochre_light sun = environment_sun(resources, settings->environment, settings->environment_intensity,
                                      settings->environment_rotation);
    if (sun.shadows && !light_problem(&sun)) add_sun(&scene->queue, &sun);
}

static bool is_stale(const ochre_context *gfx, ochre_texture handle)
{
    return handle.id && !pool_get(&gfx->resources.textures, handle.id);
}

/* Returns the GPU's number for it. A target that draws it is then drawn first. */
static uint32_t use_pattern(ochre_context *gfx, ochre_texture handle)
{
    const texture *pattern = pool_get(&gfx->resources.textures, handle.id);
    if (!pattern) return 0;
    if (pattern->source) workload_show(&gfx->scene->queue.load, pattern->source);
    return pattern->image->texture_index;
}

/* A lamp's profile may say how it dims when it does not point straight down. */
static ochre_light tilted(const ochre_context *gfx, ochre_light lamp)
{
    const texture *profile = lamp.profile.id ? pool_get(&gfx->resources.textures, lamp.profile.id) : NULL;
    if (!profile || !profile->tilts) return lamp;
    float angle = acosf(ochre_clamp(-lamp.direction.y, -1, 1));
    lamp.color = ochre_vec3_scale(lamp.color, tilt_factor(profile->tilts, angle));
    return lamp;
}

static bool add_lamp(ochre_context *gfx, const ochre_light *lamp)
{
    scene_queue *queue = &gfx->scene->queue;
    if (!ARRAY_PUSH(&gfx->hooks, &queue->lights, tilted(gfx, light_resolve(*lamp)))) return false;
    if (!light_has_pattern(lamp)) return true;
    light_patterns patterns = {queue->lights.count - 1, use_pattern(gfx, lamp->cookie),
                               use_pattern(gfx, lamp->profile)};
    if (ARRAY_PUSH(&gfx->hooks, &queue->patterns, patterns)) return true;
    queue->lights.count--;
    return false;
}

static bool keep(ochre_context *gfx, call_site site, const ochre_light *light)
{
    scene_queue *queue = &gfx->scene->queue;
    const char *problem = light_problem(light);
    if (!problem && (is_stale(gfx, light->cookie) || is_stale(gfx, light->profile)))
        problem = "its cookie or its profile is destroyed or another context's";
    if (problem) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%slight %u of the frame is skipped: %s", prefix_of(site).text,
                     queue->sun_count + queue->lights.count + queue->lights_refused, problem);
        return false;
    }
    bool is_sun = light->type == OCHRE_LIGHT_DIRECTIONAL;
    if (!is_sun && queue->lights.count == OCHRE_MAX_LIGHTS) {
        frame_report(gfx, OCHRE_ERROR_LIMIT, "%sa frame holds at most %u lights besides the directional ones",
                     prefix_of(site).text, OCHRE_MAX_LIGHTS);
        return false;
    }
    if (is_sun)
        add_sun(queue, light);
    else if (!add_lamp(gfx, light))
        return frame_check(gfx, OCHRE_ERROR_MEMORY);
    return true;
}

void ochre_add_light(ochre_context *gfx, const ochre_light *light)
{
    if (!keep(gfx, THIS_CALL, light)) gfx->scene->queue.lights_refused++;
}

void ochre_add_lights(ochre_context *gfx, const ochre_light *lights, uint32_t count)
{
    if (count && !lights) frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the array is null", __func__);
    for (uint32_t i = 0; lights && i < count; i++)
        if (!keep(gfx, THIS_CALL_AT(i), &lights[i])) gfx->scene->queue.lights_refused++;
}

void ochre_set_ambient(ochre_context *gfx, ochre_vec3 radiance)
{
    if (is_light(radiance))
        gfx->scene->settings.ambient = radiance;
    else
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_set_ambient: the radiance is negative or not finite");
}

void ochre_set_environment(ochre_context *gfx, ochre_environment environment, float intensity, float rotation)
{
    if (environment.id && !pool_get(&gfx->resources.environments, environment.id)) {
        frame_check(gfx, fail_stale(gfx, __func__, "environment"));
    } else if (!is_length(intensity) || !isfinite(rotation)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                     "ochre_set_environment: the intensity is negative, or a value is not finite");
    } else {
        gfx->scene->settings.environment = environment;
        gfx->scene->settings.environment_intensity = intensity;
        gfx->scene->settings.environment_rotation = rotation;
    }
}
