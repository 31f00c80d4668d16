/* Adds the clouds and the night to the sky's record. */
#include "render/lighting/lighting.h"

#include <math.h>

/* For a size and a density of 1. Lengths are in widths of a cloud. */
#define CLOUD_ALTITUDE 1.1f
#define CLOUD_EXTINCTION 26.0f

/* How much lower the sun may be, as a sine, and still reach the clouds of a gradient sky. */
#define CLOUD_HORIZON_DIP 0.035f

/* The blue hour, in the night's glows, and the band of dusk as shares of the sun's light. */
#define TWILIGHT_GLOWS 2.6f
static const ochre_vec3 DUSK_SHARES = {0.3f, 0.095f, 0.012f};

/* The noise is nearly normal, so its quantiles are near the logistic's. Fitted to the cover of the zenith. */
static float coverage_bias(float coverage)
{
    float odds = (coverage + 0.002f) / (1.002f - coverage);
    return 0.08f * logf(odds) + 0.018f;
}

/* In double precision, so that clouds still glide after days. */
static ochre_vec3 noise_shift(const ochre_clouds *clouds, float time, double period)
{
    ochre_dvec3 drift = ochre_dvec3_from_vec3(clouds->offset);
    ochre_dvec3 wind = ochre_dvec3_from_vec3(clouds->wind);
    double scale = -(double)(CLOUD_ALTITUDE / clouds->size) / period;
    return ochre_v3((float)fmod((drift.x + wind.x * (double)time) * scale, 1),
                    (float)fmod((drift.y + wind.y * (double)time) * scale, 1),
                    (float)fmod((drift.z + wind.z * (double)time) * scale, 1));
}

static cloud_record describe_clouds(const ochre_sky *sky, const sky_hour *day, float time, const gpu_image *table)
{
    const ochre_clouds *clouds = &sky->clouds;
    ochre_vec3 sunlight = sky->atmosphere.height > 0
                              ? day->sunlight
                              : ochre_vec3_mul(day->sunlight, daylight_reddening(day->sun_sine + CLOUD_HORIZON_DIP));
    return (cloud_record){
        .to_light = day->is_moonlit ? day->to_moon : day->to_sun,
        .altitude = CLOUD_ALTITUDE / clouds->size,
        .light = day->is_moonlit ? day->moonlight : ochre_vec3_scale(sunlight, day->afterglow),
        .extinction = CLOUD_EXTINCTION * clouds->density,
        .bank_shift = noise_shift(clouds, time, CLOUD_BANK_PERIOD),
        .bias = coverage_bias(clouds->coverage),
        .heap_shift = noise_shift(clouds, time, CLOUD_HEAP_PERIOD),
        .overcast = day->overcast,
        /* Tufts outrun the rest, so that a cloud changes as it goes. */
        .tuft_shift = noise_shift(clouds, time, CLOUD_TUFT_PERIOD / 1.25),
        .table = table->texture_index,
    };
}

/* An atmosphere darkens by itself. Three colours do not, so the day's are faded. */
static void dim_gradient(const sky_hour *day, sky_record *record)
{
    float daytime = 1 - day->darkness;
    float sun_height = CLAMP(day->sun_sine / 0.35f, 0, 1);
    float brightness = daytime * daytime * (0.25f + 0.75f * sun_height * (2 - sun_height));
    ochre_vec3 reddening = daylight_reddening(day->sun_sine);
    record->zenith = ochre_vec3_scale(record->zenith, brightness);
    record->horizon = ochre_vec3_scale(record->horizon, brightness);
    record->ground = ochre_vec3_scale(record->ground, brightness);
    record->sunlight = ochre_vec3_mul(record->sunlight, reddening);
    record->disc = ochre_vec3_mul(record->disc, reddening);
}

static void describe_night(const ochre_sky *sky, const sky_hour *day, sky_record *record)
{
    const ochre_night *night = &sky->night;
    /* An atmosphere has a sunset of its own, and needs help only afterwards. */
    float dusk = day->twilight * day->twilight * (1 - day->overcast) * (sky->atmosphere.height > 0 ? day->darkness : 1);
    record->night = (night_record){
        .to_moon = day->to_moon,
        .moon_radius = 2 * sinf(night->moon_size / 2),
        /* By day it is as pale as a cloud. */
        .moon = ochre_vec3_scale(night->moon, 0.2f + 0.8f * day->darkness),
        .is_moonlit = day->is_moonlit,
        .glow = ochre_vec3_scale(night->glow, day->darkness + TWILIGHT_GLOWS * day->twilight),
        .dusk = ochre_vec3_scale(ochre_vec3_mul(day->sunlight, DUSK_SHARES), dusk),
        .halo = ochre_vec3_scale(day->moonlight, 0.5f * sky->haze),
    };
    record->stars += night->stars * day->darkness;
    if (sky->atmosphere.height == 0) dim_gradient(day, record);
}

void describe_weather(const frame *frame, const sky_cache *cache, sky_record *record)
{
    const ochre_sky *sky = &frame->scene->settings.sky;
    const sky_hour *day = &frame->scene->queue.daylight;
    if (sky->night.enabled) describe_night(sky, day, record);
    if (!sky_has_clouds(sky)) return;
    record->clouds = describe_clouds(sky, day, frame->constants.time, cache->clouds);
    /* The air and the ground lie in their shade. */
    record->sunlight = ochre_vec3_scale(record->sunlight, 1 - 0.6f * day->overcast);
}
