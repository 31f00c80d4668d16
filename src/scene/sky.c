/* Checks and keeps the settings of the sky. */
#include "base/sized.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "scene/scene.h"

#define EARTH_HEIGHT_METRES 60000.0f
#define MAX_RADIUS_HEIGHTS 1e6f
#define MAX_FORWARD 0.99f
#define MAX_MOON_SIZE 0.5f

/* Rayleigh's figures and the hue of ozone are from Hillaire, "A Scalable and Production Ready Sky and Atmosphere
 * Rendering Technique", 2020. Ozone is spread as the air is, so less of it has the same effect at sunset. */
void ochre_atmosphere_init(ochre_atmosphere *air, size_t size, float height)
{
    float metres = height > 0 ? EARTH_HEIGHT_METRES / height : 0;
    const ochre_atmosphere defaults = {
        .height = height,
        .planet_radius = 100 * height,
        .rayleigh = ochre_vec3_scale(ochre_v3(5.802e-6f, 13.558e-6f, 33.1e-6f), metres),
        .ozone = ochre_vec3_scale(ochre_v3(0.78e-6f, 2.257e-6f, 0.102e-6f), metres),
        .mie = 8e-6f * metres,
        .forward = 0.76f,
        .intensity = 3,
        .skylight = 1,
    };
    SIZED_WRITE(air, size, defaults);
}

void ochre_sky_init(ochre_sky *sky, size_t size)
{
    const ochre_sky defaults = {
        .up = {0, 1, 0},
        .zenith = {0.06f, 0.17f, 0.52f},
        .horizon = {0.5f, 0.6f, 0.74f},
        .ground = {0.12f, 0.11f, 0.1f},
        .ground_angle = OCHRE_PI / 2,
        .sun = {40, 40, 40},
        .sun_size = 0.012f,
        .haze = 1,
        .space_intensity = 1,
        .clouds = {.density = 1, .size = 1},
        .night = {.glow = {0.034f, 0.047f, 0.082f},
                  .moonlight = {0.3f, 0.36f, 0.52f},
                  .moon = {1.15f, 1.2f, 1.3f},
                  .moon_size = 0.025f,
                  .stars = 2},
    };
    SIZED_WRITE(sky, size, defaults);
}

static const char *atmosphere_problem(const ochre_atmosphere *air)
{
    if (!is_length(air->height)) return "the atmosphere's height is negative or not finite";
    if (air->height == 0) return NULL;
    if (!is_within(air->planet_radius / air->height, 1, MAX_RADIUS_HEIGHTS))
        return "planet_radius must lie between 1 and a million times the atmosphere's height";
    if (!isfinite(air->altitude)) return "the altitude is not finite";
    if (!is_light(air->rayleigh) || !is_light(air->ozone) || !is_length(air->mie))
        return "rayleigh, ozone or mie is negative or not finite";
    if (!is_light(air->night)) return "the atmosphere's night colour is negative or not finite";
    if (!is_within(air->forward, -MAX_FORWARD, MAX_FORWARD)) return "forward must lie between -0.99 and 0.99";
    if (!is_length(air->intensity) || !is_length(air->skylight))
        return "the atmosphere's intensity or skylight is negative or not finite";
    return NULL;
}

static const char *clouds_problem(const ochre_clouds *clouds)
{
    if (!is_within(clouds->coverage, 0, 1)) return "the clouds' coverage must lie between 0 and 1";
    if (clouds->coverage == 0) return RESERVED_PROBLEM(clouds);
    if (!is_within(clouds->density, 0, 100)) return "the clouds' density must lie between 0 and 100";
    if (!is_within(clouds->size, 0.1f, 10)) return "the clouds' size must lie between 0.1 and 10";
    if (!ochre_vec3_is_finite(clouds->offset) || !ochre_vec3_is_finite(clouds->wind))
        return "the clouds' offset or wind is not finite";
    return RESERVED_PROBLEM(clouds);
}

static const char *night_problem(const ochre_night *night)
{
    if (!is_light(night->glow) || !is_light(night->moonlight) || !is_light(night->moon) || !is_length(night->stars))
        return "the night's glow, moonlight, moon or stars is negative or not finite";
    if (!is_within(night->moon_size, 0, MAX_MOON_SIZE)) return "moon_size must lie between 0 and 0.5";
    if (!ochre_vec3_is_finite(night->to_moon)) return "to_moon is not finite";
    return RESERVED_PROBLEM(night);
}

static const char *sky_problem(const ochre_context *gfx, const ochre_sky *sky)
{
    if (!is_direction(sky->up)) return "up is zero or not finite";
    if (!is_light(sky->zenith) || !is_light(sky->horizon) || !is_light(sky->ground) || !is_light(sky->sun))
        return "a colour is negative or not finite";
    if (!is_within(sky->ground_angle, 0, OCHRE_PI / 2) || !is_within(sky->sun_size, 0, OCHRE_PI / 2))
        return "ground_angle and sun_size must lie between 0 and pi / 2";
    if (!is_within(sky->vacuum, 0, 1)) return "vacuum must lie between 0 and 1";
    if (!is_length(sky->haze) || !is_length(sky->stars) || !is_length(sky->space_intensity))
        return "haze, stars or space_intensity is negative or not finite";
    if (!isfinite(sky->space_rotation)) return "space_rotation is not finite";
    if (sky->space.id && !pool_get(&gfx->resources.environments, sky->space.id))
        return "the environment in `space` is destroyed or another context's";
    const char *problem = clouds_problem(&sky->clouds);
    if (!problem) problem = night_problem(&sky->night);
    return problem ? problem : atmosphere_problem(&sky->atmosphere);
}

static const char *take_sky(const ochre_context *gfx, const ochre_sky *sky, ochre_sky *out)
{
    ochre_sky whole;
    const char *problem = SIZED_COMPLETE(&sky, &whole, ochre_sky_default());
    if (problem) return problem;
    *out = *sky;
    const ochre_clouds usual = ochre_sky_default().clouds;
    if (out->clouds.density == 0) out->clouds.density = usual.density;
    if (out->clouds.size == 0) out->clouds.size = usual.size;
    const ochre_atmosphere *air = &sky->atmosphere;
    float height = air->height;
    if (height > 0) problem = SIZED_COMPLETE(&air, &out->atmosphere, ochre_atmosphere_default(height));
    if (!problem) problem = RESERVED_PROBLEM(air);
    return problem ? problem : sky_problem(gfx, out);
}

void ochre_set_sky(ochre_context *gfx, const ochre_sky *sky)
{
    ochre_sky taken = {0};
    const char *problem = sky ? take_sky(gfx, sky, &taken) : NULL;
    if (problem)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_set_sky: %s", problem);
    else
        gfx->scene->settings.sky = taken;
}

void scene_settle_daylight(const resources *resources, scene *scene)
{
    const ochre_sky *sky = &scene->settings.sky;
    if (!sky->struct_size || pool_get(&resources->environments, scene->settings.environment.id)) return;
    scene_queue *queue = &scene->queue;
    queue->daylight = daylight_of(sky, queue->sun_count ? queue->suns : NULL);
    if (queue->sun_count == 0 && queue->daylight.is_moonlit) queue->suns[queue->sun_count++] = (ochre_light){0};
    if (queue->sun_count) queue->suns[0] = daylight_on_ground(sky, &queue->daylight, queue->suns[0]);
}
