// What kernels that work on whole images share.
#ifndef SCREEN_GLSL
#define SCREEN_GLSL

#include "lib/packing.glsl"
#include "lib/view.glsl"
#include "shared/post.h"

const uint TILE_THREADS = TILE_SIDE * TILE_SIDE;
const uint SAMPLER_GATHER = SAMPLER_CLAMP + SAMPLER_NEAREST;
const uint SAMPLER_MIRROR = SAMPLER_ISOTROPIC + 2 * SAMPLER_WRAP_U + 2 * SAMPLER_WRAP_V;

// The distance of the background.
const float INFINITE_DISTANCE = 1e30;

ivec2 size_of(uint image)
{
    return textureSize(textures[image], 0).xy;
}

ivec3 clamp_pixel(ivec3 pixel, ivec2 size)
{
    return ivec3(clamp(pixel.xy, ivec2(0), size - 1), pixel.z);
}

// `place` is in texels.
vec4 sample_between(uint image, vec2 place, int layer)
{
    return sample_level(image, SAMPLER_CLAMP, vec3(place / vec2(size_of(image)), layer), 0);
}

// Asking an image for its size takes as long as a fetch, which then has to wait for the bsdf.
ivec2 frame_size()
{
    return ivec2(frame.camera.size);
}

// For an image of the frame's size.
vec4 sample_frame(uint image, vec2 place, int layer)
{
    return sample_level(image, SAMPLER_CLAMP, vec3(place / vec2(frame_size()), layer), 0);
}

// The first channel of the four texels round a place.
vec4 gather_texels(uint image, ivec2 size, vec2 place, int layer)
{
    return textureGather(sampler2DArray(textures[image], samplers[SAMPLER_GATHER]), vec3(place / vec2(size), layer));
}

vec4 gather_around(uint image, vec2 place, int layer)
{
    return gather_texels(image, frame_size(), place, layer);
}

float distance_or_far(view seen, float depth)
{
    return depth > 0 ? distance_at_depth(seen, depth) : INFINITE_DISTANCE;
}

// From the view's origin.
vec3 position_at(view seen, ivec2 pixel, float depth)
{
    ray sight = ray_through(seen, vec2(pixel) + 0.5);
    return sight.origin + distance_at_depth(seen, depth) * sight.direction;
}

// A value from 0 to 1 takes the place of a distance's last byte, so that one fetch brings both.
float pack_with_distance(float value, float distance)
{
    return uintBitsToFloat(floatBitsToUint(distance) & ~255u | uint(saturate(value) * 255 + 0.5));
}

float luminance(vec3 color)
{
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

vec4 storable_color(vec4 color)
{
    return vec4(storable(color.rgb), isnan(color.a) ? 1 : saturate(color.a));
}

// A workgroup's tile with a texel more on each side, as kernels keep it in shared memory.
const int BORDERED_SIDE = int(TILE_SIDE) + 2;
const int BORDERED_TEXELS = BORDERED_SIDE * BORDERED_SIDE;

ivec3 bordered_pixel(int index)
{
    ivec2 corner = ivec2(gl_WorkGroupID.xy * TILE_SIDE) - 1;
    return ivec3(corner + ivec2(index % BORDERED_SIDE, index / BORDERED_SIDE), gl_WorkGroupID.z);
}

// A thread loads two of the texels. It asks for both before it uses either, so that their waits overlap.
int bordered_share(int turn)
{
    return min(int(gl_LocalInvocationIndex) + turn * int(TILE_THREADS), BORDERED_TEXELS - 1);
}

// Of the thread's own pixel.
int bordered_index()
{
    return int(gl_LocalInvocationID.y + 1) * BORDERED_SIDE + int(gl_LocalInvocationID.x + 1);
}

// For a kernel in which the nine texels of a block each take a ninth of the samples, and then pool them. Its
// workgroups overlap, so that the pooling needs no second dispatch.
ivec3 pooling_texel()
{
    return ivec3(ivec2(gl_WorkGroupID.xy * INNER_TILE_SIDE + gl_LocalInvocationID.xy) - 1, gl_WorkGroupID.z);
}

// From 0 to 8.
uint pooling_turn()
{
    uvec2 place = uvec2(pooling_texel().xy + 3) % 3;
    return place.x + 3 * place.y;
}

bool is_pooling_border()
{
    return any(greaterThanEqual(gl_LocalInvocationID.xy - 1, uvec2(INNER_TILE_SIDE)));
}

// The thread that has one of the nine texels round this thread's.
int pooling_neighbour(int number)
{
    return int(gl_LocalInvocationIndex) + (number / 3 - 1) * int(TILE_SIDE) + number % 3 - 1;
}

#endif
