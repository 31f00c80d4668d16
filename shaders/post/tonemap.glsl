// From scene light to display light, both linear.
#ifndef TONEMAP_GLSL
#define TONEMAP_GLSL

#include "shared/shading.h"

// Khronos PBR Neutral (Emmett Lalish, 2024).
vec3 tonemap_neutral(vec3 color)
{
    const float fresnel = 0.04;
    const float knee = 0.8 - fresnel;
    const float desaturation = 0.15;
    float lowest = min(color.r, min(color.g, color.b));
    color -= lowest < 2 * fresnel ? lowest - lowest * lowest / (4 * fresnel) : fresnel;
    float peak = largest(color);
    if (peak <= knee) return color;
    float mapped = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
    return mix(vec3(mapped), color * mapped / peak, 1 / (desaturation * (peak - mapped) + 1));
}

// Stephen Hill's fit.
vec3 tonemap_aces(vec3 color)
{
    color *= mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    color = (color * (color + 0.0245786) - 0.000090537) / (color * (0.983729 * color + 0.4329510) + 0.238081);
    return color * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
}

// Troy Sobotka's AgX, with Benjamin Wrensch's fit of its curve.
vec3 tonemap_agx(vec3 color)
{
    const mat3 inset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    const vec2 stops = vec2(-12.47393, 4.026069);
    vec3 x = clamp((log2(max(inset * color, 1e-10)) - stops.x) / (stops.y - stops.x), 0.0, 1.0);
    vec3 curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(inverse(inset) * curved, 0.0), vec3(2.2));
}

vec3 tonemap(uint kind, vec3 color)
{
    if (kind == TONEMAP_NEUTRAL) color = tonemap_neutral(color);
    if (kind == TONEMAP_ACES) color = tonemap_aces(color);
    if (kind == TONEMAP_AGX) color = tonemap_agx(color);
    return clamp(color, 0.0, 1.0);
}

#endif
