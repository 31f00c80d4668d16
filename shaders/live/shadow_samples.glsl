// Live light shades with every light, and dims each kind by the share of it that shadow rays find. Heitz, Hill and
// McGuire, "Combining Analytic Direct Illumination and Stochastic Shadows", 2018.
#ifndef SHADOW_SAMPLES_GLSL
#define SHADOW_SAMPLES_GLSL

#include "lib/packing.glsl"

// By square roots, which spend the bits where the eye looks. `random` is what rounding adds, from 0 to 1.
uint pack_shares(vec3 shares, float random)
{
    uvec3 steps = uvec3(min(sqrt(clamp(shares, 0.0, 1.0)) * 1023 + random, 1023));
    return steps.x | steps.y << 10 | steps.z << 20;
}

vec3 unpack_shares(uint word)
{
    vec3 roots = vec3(from_whole(word & 0x3ff), from_whole(word >> 10 & 0x3ff), from_whole(word >> 20 & 0x3ff)) / 1023;
    return roots * roots;
}

// A sample's first word has a byte for each colour that got through, and then the width of its penumbra. The second has
// the weight of each colour, as shares, and these flags: the first if the ray might have gone to another light.
const uint SAMPLE_IS_CHOSEN = 1 << 30;
const uint SAMPLE_MET_MOVER = 1u << 31;
const float MOST_PENUMBRA_PIXELS = 16;

uint tile_number(ivec2 pixel)
{
    return pixel.y / TILE_SIDE * ((frame.camera.size.x + TILE_SIDE - 1) / TILE_SIDE) + pixel.x / TILE_SIDE;
}

#endif
