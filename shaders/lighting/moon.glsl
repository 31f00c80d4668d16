// The moon's disc: a ball that the sun lights, so that its phase follows from where the two stand.
#ifndef MOON_GLSL
#define MOON_GLSL

#include "lighting/air.glsl"
#include "lighting/sky_noise.glsl"

scattering moon_towards(vec3 direction, float pixel_angle)
{
    const float EARTHSHINE = 0.006;
    vec3 to_moon = frame.sky.night.to_moon;
    float radius = frame.sky.night.moon_radius;
    // A disc smaller than a pixel is spread over one.
    float shown = max(radius, pixel_angle);
    float cover = saturate(0.5 + (shown - distance(direction, to_moon)) / pixel_angle) * square(radius / shown);
    if (cover == 0) return scattering(vec3(0), vec3(1));

    vec3 aside = (direction - to_moon * dot(direction, to_moon)) / shown;
    float facing = sqrt(max(1 - dot(aside, aside), 0.01));
    vec3 normal = aside - facing * to_moon;
    // Dust is about as bright at any slant: Lommel and Seeliger's law.
    float sunward = max(dot(normal, frame.sky.to_sun), 0);
    float lit = 2 * sunward / (sunward + facing);

    // One face is always turned to us.
    vec3 right = normalize_or(cross(to_moon, frame.sky.up), basis_around(to_moon)[0]);
    vec2 noise = sky_noise(0.27 * vec3(dot(aside, right), dot(aside, cross(right, to_moon)), facing) + 0.3);
    float albedo = mix(0.5, 1, smoothstep(-0.07, 0.05, noise.y)) + 0.4 * noise.x;
    return scattering(cover * frame.sky.night.moon * albedo * (lit + EARTHSHINE), vec3(1 - cover));
}

#endif
