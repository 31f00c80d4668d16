// The sky in front of space: a gradient or an atmosphere, and the ground.
#ifndef SKY_GLSL
#define SKY_GLSL

#include "lighting/air.glsl"
#include "lighting/sky_table.glsl"

const float LEAST_PIXEL_ANGLE = 1e-6;

// A tight glow within a wide one, for a sun of 1.
float sun_glow(vec3 direction)
{
    float versine = 1 - dot(direction, frame.sky.to_sun);
    return 0.25 * exp(-300 * versine) + 0.06 * exp(-12 * versine);
}

scattering gradient_sky(vec3 direction, float pixel_angle)
{
    const float HORIZON_BLUR = 0.03;
    float cosine = frame.sky.horizon_cosine;
    float height = dot(direction, frame.sky.up) - cosine;
    float lowness = saturate(1 - height / (1 - cosine));
    vec3 air = mix(frame.sky.zenith, frame.sky.horizon, square(square(lowness)));
    air += frame.sky.haze * frame.sky.sunlight * sun_glow(direction);

    // Air softens the horizon into the ground.
    float sine = sqrt(1 - square(cosine));
    float clear = sine > 0 ? saturate(0.5 + height / (sine * pixel_angle)) : 1;
    float misty = sine > 0 ? smoothstep(-HORIZON_BLUR * sine, 0, height) : 1;
    return scattering(mix(frame.sky.ground * (1 - clear), mix(frame.sky.ground, air, misty), frame.sky.air),
                      vec3(clear));
}

// `eye` is from the first camera's origin. Among many cameras, each integrates the air for its own altitude.
scattering sky_towards(vec3 eye, vec3 direction, float pixel_angle)
{
    pixel_angle = max(pixel_angle, LEAST_PIXEL_ANGLE);
    if (!has_atmosphere()) return gradient_sky(direction, pixel_angle);
    air_path path = HAS(FEATURE_MANY_CAMERAS) ? air_towards(eye_altitude(eye), direction, ENDLESS, ENDLESS, SKY_STEPS)
                                              : look_up_air(direction, pixel_angle);
    return scattering(radiance_of(path, direction), path.through);
}

#endif
