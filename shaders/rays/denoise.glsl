// What the denoiser's kernels share.
#ifndef DENOISE_GLSL
#define DENOISE_GLSL

#include "lib/packing.glsl"
#include "rays/pixels.glsl"
#include "shared/paths.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(denoise_args);

// Light is filtered without its albedo, so that textures stay sharp. A dark one must not magnify it much.
vec3 divisor_of(pixel_sums sums, uint channel)
{
    const float LEAST_ALBEDO = 0.02;
    return sums.albedos[channel] / float(sums.count) + LEAST_ALBEDO;
}

float brightness_of(vec3 light)
{
    return light.r + light.g + light.b;
}

// Of the mean brightness. A few samples say little of their spread, which is then taken to be as large as their mean.
float variance_of(pixel_sums sums, uint channel)
{
    float count = float(sums.count);
    vec4 mean = sums.light[channel] / count;
    float brightness = brightness_of(mean.rgb);
    return (max(mean.a - square(brightness), 0) + square(brightness) / count) / count;
}

// What says whether two pixels show one surface.
struct guide {
    vec3 normal;  // the mean, and so shorter where the paths' own differ
    float albedo; // this and the depth are logarithms
    float depth;
    vec2 slopes; // of the depth, to the next pixel
};

uvec4 pack_guide(guide one)
{
    return uvec4(pack_halves(vec4(one.normal, one.albedo)), floatBitsToUint(one.depth), packHalf2x16(one.slopes));
}

guide guide_at(ivec3 pixel)
{
    uvec4 words = texelFetch(word_textures[args.guides], pixel, 0);
    vec4 halves = unpack_halves(words.xy);
    return guide(halves.xyz, halves.w, uintBitsToFloat(words.z), unpackHalf2x16(words.w));
}

#endif
