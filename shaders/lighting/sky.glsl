// The sky in front of space: a gradient or an atmosphere, and the ground.
#ifndef SKY_GLSL
#define SKY_GLSL

#include "lighting/air.glsl"
#include "lighting/sky_table.glsl"

const float LEAST_PIXEL_ANGLE = 1e-6;

// A tight glow within a wide one, for a light of 1.
float glow_round(vec3 to_light, vec3 direction)
{
    float versine = 1 - dot(direction, to_light);
    return 0.25 * exp(-300 * versine) + 0.06 * exp(-12 * versine);
}

scattering gradient_sky(vec3 direction, float pixel_angle)
{
    const float HORIZON_BLUR = 0.03;
    float cosine = frame.sky.horizon_cosine;
    float height = dot(direction, frame.sky.up) - cosine;
    float lowness = saturate(1 - height / (1 - cosine));
    vec3 air = mix(frame.sky.zenith, frame.sky.horizon, square(square(lowness)));
    air += frame.sky.haze * frame.sky.sunlight * glow_round(frame.sky.to_sun, direction);

    // Air softens the horizon into the ground.
    float sine = sqrt(1 - square(cosine));
    float clear = sine > 0 ? saturate(0.5 + height / (sine * pixel_angle)) : 1;
    float misty = sine > 0 ? smoothstep(-HORIZON_BLUR * sine, 0, height) : 1;
    return scattering(mix(frame.sky.ground * (1 - clear), mix(frame.sky.ground, air, misty), frame.sky.air),
                      vec3(clear));
}

// Among many cameras, each integrates the air for its own altitude.
scattering atmosphere_sky(vec3 eye, vec3 direction, float pixel_angle)
{
    air_path path = HAS(FEATURE_MANY_CAMERAS) ? air_towards(eye_altitude(eye), direction, ENDLESS, ENDLESS, SKY_STEPS)
                                              : look_up_air(direction, pixel_angle);
    return scattering(radiance_without_glow(path, direction), path.through);
}

// Clouds and the glow of the night are left behind on the way to space.
float weather_share(vec3 eye)
{
    return frame.sky.air * (has_atmosphere() ? 1 - smoothstep(0.15, 0.5, eye_altitude(eye)) : 1);
}

float above_horizon(vec3 direction, float pixel_angle)
{
    return saturate(0.5 + dot(direction, frame.sky.up) / max(pixel_angle, LEAST_PIXEL_ANGLE));
}

// The night's own light, the moon's halo, and the band of dusk on the sun's side.
vec3 night_sky(vec3 eye, vec3 direction)
{
    const float ZENITH_SHARE = 0.45;
    const float GROUND_SHARE = 0.2;
    float rise = dot(direction, frame.sky.up);
    float share = mix(rise > 0 ? ZENITH_SHARE : GROUND_SHARE, 1, exp(rise > 0 ? -4 * rise : 30 * rise));
    vec3 halo = frame.sky.night.halo * glow_round(frame.sky.night.to_moon, direction);
    float sunward = 0.5 + 0.5 * dot(direction, frame.sky.to_sun);
    vec3 dusk = frame.sky.night.dusk * (0.08 + square(square(sunward))) * exp(-vec3(8, 6.5, 4) * abs(rise));
    return weather_share(eye) * (share * frame.sky.night.glow + saturate(1 + 30 * rise) * (halo + dusk));
}

// With no clouds. `eye` is from the first camera's origin.
scattering sky_towards(vec3 eye, vec3 direction, float pixel_angle)
{
    pixel_angle = max(pixel_angle, LEAST_PIXEL_ANGLE);
    scattering sky =
        has_atmosphere() ? atmosphere_sky(eye, direction, pixel_angle) : gradient_sky(direction, pixel_angle);
    if (frame.sky.noise != 0) sky.light += night_sky(eye, direction);
    return sky;
}

#endif
