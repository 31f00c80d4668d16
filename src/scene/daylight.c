#include "scene/daylight.h"

#include "base/common.h"
#include "resources/checks.h"

/* Sines of the sun's elevation. The moon takes over once the sun has left the clouds too. */
#define EVENING_STARTS 0.12f
#define DUSK_STARTS 0.05f
#define AFTERGLOW_FADES (-0.01f)
#define MOONLIGHT_STARTS (-0.06f)
#define NIGHT_STARTS (-0.18f)
#define TWILIGHT_ENDS (-0.28f)

/* How far round the horizon the moon stands from opposite the sun, so that it is not quite full. */
#define MOON_LAG_RADIANS 0.9f

/* Below this, the ground is lit as through a gap. */
#define OVERCAST_COVERAGE 0.55f

ochre_vec3 daylight_reddening(float sine)
{
    /* Rozenberg's air mass, 1966, which is 40 at the horizon, beyond that of the zenith. */
    float rise = MAX(sine, 0);
    float mass = 1 / (rise + 0.025f * expf(-11 * rise)) - 1;
    return ochre_vec3_scale(ochre_v3(expf(-0.025f * mass), expf(-0.065f * mass), expf(-0.13f * mass)),
                            ochre_smoothstep(-0.02f, 0.01f, sine));
}

static ochre_vec3 place_moon(const ochre_night *night, ochre_vec3 up, ochre_vec3 to_sun)
{
    if (is_direction(night->to_moon)) return ochre_vec3_normalize(night->to_moon);
    return ochre_quat_rotate(ochre_quat_axis_angle(up, MOON_LAG_RADIANS), ochre_vec3_scale(to_sun, -1));
}

sky_hour daylight_of(const ochre_sky *sky, const ochre_light *sun)
{
    sky_hour day = {.up = ochre_vec3_normalize(sky->up)};
    day.to_sun = sun ? ochre_vec3_scale(sun->direction, -1) : ochre_vec3_scale(day.up, sky->night.enabled ? -1 : 1);
    if (sun) day.sunlight = sun->color;
    day.sun_sine = ochre_vec3_dot(day.to_sun, day.up);
    float air = 1 - sky->vacuum;
    day.overcast =
        air * ochre_smoothstep(OVERCAST_COVERAGE, 1, sky->clouds.coverage) * (1 - expf(-4 * sky->clouds.density));
    day.afterglow = ochre_smoothstep(MOONLIGHT_STARTS, AFTERGLOW_FADES, day.sun_sine);
    if (!sky->night.enabled) return day;

    day.to_moon = place_moon(&sky->night, day.up, day.to_sun);
    day.darkness = ochre_smoothstep(DUSK_STARTS, NIGHT_STARTS, day.sun_sine);
    day.twilight = ochre_smoothstep(day.sun_sine > 0 ? EVENING_STARTS : TWILIGHT_ENDS, 0, day.sun_sine);
    day.is_moonlit = day.sun_sine < MOONLIGHT_STARTS;
    float lit_share = MAX(1 - ochre_vec3_dot(day.to_moon, day.to_sun), 0) / 2;
    float risen = ochre_smoothstep(0, 0.1f, ochre_vec3_dot(day.to_moon, day.up));
    day.moonlight = ochre_vec3_scale(
        sky->night.moonlight, lit_share * risen * ochre_smoothstep(MOONLIGHT_STARTS, NIGHT_STARTS, day.sun_sine));
    return day;
}

ochre_light daylight_on_ground(const ochre_sky *sky, const sky_hour *day, ochre_light sun)
{
    if (day->is_moonlit) {
        sun.direction = ochre_vec3_scale(day->to_moon, -1);
        sun.color = day->moonlight;
    } else if (sky->night.enabled && sky->atmosphere.height == 0) {
        sun.color = ochre_vec3_mul(sun.color, daylight_reddening(day->sun_sine));
    }
    sun.color = ochre_vec3_scale(sun.color, 1 - day->overcast);
    return sun;
}
