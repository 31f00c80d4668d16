/* Turns the sky into the GPU's record, and keeps its images until that changes. */
#include "base/hash.h"
#include "render/lighting/lighting.h"
#include "resources/environment.h"

#include <float.h>
#include <math.h>

/* The air straight overhead would be this many heights deep at the ground's density. */
#define AIR_COLUMN (8.0f / 60)

/* What the air scatters out of a slanting beam, twice as long as the column, spread over the sphere. */
static float skylight_from(float rayleigh, float scale)
{
    return scale * (1 - expf(-2 * AIR_COLUMN * rayleigh)) / (4 * OCHRE_PI);
}

static atmosphere_record describe_atmosphere(const ochre_atmosphere *air, double eye_height, const gpu_image *table)
{
    if (air->height == 0) return (atmosphere_record){0};
    ochre_vec3 rayleigh = ochre_vec3_scale(air->rayleigh, air->height);
    return (atmosphere_record){
        .rayleigh = rayleigh,
        .mie = air->mie * air->height,
        .extinction = ochre_vec3_add(rayleigh, ochre_vec3_scale(air->ozone, air->height)),
        .forward = air->forward,
        .skylight = {skylight_from(rayleigh.x, air->skylight), skylight_from(rayleigh.y, air->skylight),
                     skylight_from(rayleigh.z, air->skylight)},
        .intensity = air->intensity,
        .night = air->night,
        .radius = air->planet_radius / air->height,
        .altitude = (float)(air->altitude + eye_height) / air->height,
        .heights_a_unit = 1 / air->height,
        .table = table->texture_index,
    };
}

static bool has_weather(const ochre_sky *sky)
{
    return sky_has_clouds(sky) || sky->night.enabled;
}

static sky_record describe_sky(const frame *frame, const sky_cache *cache)
{
    const ochre_sky *sky = &frame->scene->settings.sky;
    const sky_hour *day = &frame->scene->queue.daylight;
    const ochre_dvec3 eye = frame_eye(frame);
    sky_record record = {
        .up = day->up,
        .horizon_cosine = -cosf(sky->ground_angle),
        .zenith = sky->zenith,
        .air = 1 - sky->vacuum,
        .horizon = sky->horizon,
        .haze = sky->haze,
        .ground = sky->ground,
        .stars = sky->stars,
        .to_sun = day->to_sun,
        .sun_size = sky->sun_size,
        .sunlight = day->sunlight,
        .noise = has_weather(sky) ? cache->noise->texture_index : 0,
        .disc = ochre_vec3_mul(sky->sun, day->sunlight),
        .is_set = true,
        .space = describe_environment(frame->resources, sky->space, sky->space_intensity, sky->space_rotation),
        .atmosphere = describe_atmosphere(&sky->atmosphere, eye.x * day->up.x + eye.y * day->up.y + eye.z * day->up.z,
                                          cache->table),
    };
    describe_weather(frame, cache, &record);
    return record;
}

/* The cubes hold radiance over this, so that half floats serve a scene in any unit of light. */
static float cube_scale(const sky_record *sky)
{
    ochre_vec3 most =
        ochre_vec3_max(ochre_vec3_max(sky->zenith, sky->horizon), ochre_vec3_max(sky->ground, sky->sunlight));
    most =
        ochre_vec3_max(ochre_vec3_max(most, sky->atmosphere.night), ochre_vec3_max(sky->night.glow, sky->night.halo));
    most = ochre_vec3_max(most, sky->clouds.light);
    return MAX(MAX(MAX(most.x, most.y), MAX(most.z, sky->space.intensity.x)), FLT_MIN);
}

static ochre_result create_images(gpu *gpu, sky_cache *images)
{
    const uint32_t cube = GPU_WRITABLE | GPU_CUBE;
    const uint32_t small = SKY_CUBE_SIDE >> SKY_IRRADIANCE_LEVEL;
    gpu_image_desc table = {GPU_RGBA16F, {SKY_TABLE_WIDTH, SKY_TABLE_HEIGHT, SKY_TABLE_LAYERS}, 1, GPU_WRITABLE};
    gpu_image_desc reflections = {GPU_RGBA16F, {SKY_CUBE_SIDE, SKY_CUBE_SIDE, 6}, SKY_CUBE_LEVELS, cube};
    gpu_image_desc irradiance = {GPU_RGBA16F, {small, small, 6}, 1, cube};
    if (!images->table) TRY(gpu_image_create(gpu, &table, &images->table));
    if (!images->reflections) TRY(gpu_image_create(gpu, &reflections, &images->reflections));
    if (!images->irradiance) TRY(gpu_image_create(gpu, &irradiance, &images->irradiance));
    return OCHRE_OK;
}

static ochre_result create_weather_images(gpu *gpu, sky_cache *images)
{
    gpu_image_desc noise = {GPU_RGBA8, {SKY_NOISE_SIDE, SKY_NOISE_SIDE, SKY_NOISE_SIDE}, 1, GPU_WRITABLE};
    gpu_image_desc clouds = {GPU_RGBA16F, {CLOUD_TABLE_SIDE, CLOUD_TABLE_SIDE, 1}, CLOUD_TABLE_LEVELS, GPU_WRITABLE};
    if (!images->noise) TRY(gpu_image_create(gpu, &noise, &images->noise));
    if (!images->clouds) TRY(gpu_image_create(gpu, &clouds, &images->clouds));
    return OCHRE_OK;
}

static void light_with_sky(frame *frame, const sky_cache *cache)
{
    ambient_light *ambient = &frame->constants.ambient;
    float scale = cube_scale(&frame->constants.sky);
    ambient->intensity = ochre_v3(scale, scale, scale);
    ambient->reflections = cache->reflections->texture_index;
    ambient->irradiance = cache->irradiance->texture_index;
    ambient->rotation = (vec2){1, 0};
    ambient->last_level = SKY_CUBE_LEVELS - 1;
}

ochre_result sky_prepare(frame *frame, sky_cache *cache, lights *lights)
{
    frame_constants *constants = &frame->constants;
    if (frame->imaging.show_environment) frame->features |= FEATURE_BACKDROP;
    if (!frame->scene->settings.sky.struct_size || constants->ambient.panorama) return OCHRE_OK;

    TRY(create_images(frame->gpu, cache));
    if (has_weather(&frame->scene->settings.sky)) TRY(create_weather_images(frame->gpu, cache));
    constants->sky = describe_sky(frame, cache);
    constants->suns[0].radius = CLAMP(constants->sky.sun_size, constants->suns[0].radius, OCHRE_PI / 4);
    if (frame->scene->settings.sky.atmosphere.height > 0 || constants->sky.noise) frame->features |= FEATURE_AIR;
    light_with_sky(frame, cache);

    /* A new environment may get the texture indices of an old one. */
    lights->sky_hash = hash_bytes(frame->scene->settings.sky.space.id, &constants->sky, sizeof constants->sky);
    if (lights->sky_hash != cache->hash) lights->new_sky = cache;
    lights->needs_noise = constants->sky.noise && (cache->hash == 0 || !cache->has_noise);
    return OCHRE_OK;
}

void sky_commit(const lights *lights, sky_cache *cache)
{
    cache->has_noise = lights->needs_noise || (cache->hash != 0 && cache->has_noise);
    cache->hash = lights->sky_hash;
}

void sky_cache_free(gpu *gpu, sky_cache *cache)
{
    gpu_image_release(gpu, cache->table);
    gpu_image_release(gpu, cache->reflections);
    gpu_image_release(gpu, cache->irradiance);
    gpu_image_release(gpu, cache->noise);
    gpu_image_release(gpu, cache->clouds);
}
