// Where live light's rays leave the surfaces that the camera sees, and their random numbers.
#ifndef STARTS_GLSL
#define STARTS_GLSL

#include "lib/samples.glsl"
#include "rays/landing.glsl"

// The rasteriser's surface may be a coarser level of detail than the one that rays meet. Stepping towards the eye keeps
// a point in a corner on its own side of the other wall.
landing landing_seen(ivec3 pixel, float depth, ochre_surface surface, vec3 position, vec3 to_eye)
{
    const float LEAST_PIXELS = 0.1;
    if (HAS(FEATURE_MULTISAMPLED) && has_flag(floatBitsToUint(depth), LIT_AT_SAMPLE))
        position = sample_position(frame.camera, pixel, depth, position, surface.face_normal);
    float distance = distance_at_depth(frame.camera, depth);
    float size = pixel_size_at(frame.camera, distance);
    float rounding = 4e-5 * largest(abs(position)) + 4e-7 * largest(abs(frame.camera.origin));
    return landing(position + to_eye * size / 2,
                   surface.face_normal * ((frame.detail_error + LEAST_PIXELS) * size + rounding),
                   surface.face_normal * surface.bulge, 0);
}

uint spread_bits(uint bits)
{
    bits = (bits | bits << 8) & 0x00ff00ffu;
    bits = (bits | bits << 4) & 0x0f0f0f0fu;
    bits = (bits | bits << 2) & 0x33333333u;
    return (bits | bits << 1) & 0x55555555u;
}

// Neighbours take the points of one sequence, so that any square of them covers all directions evenly. Ahmed and Wonka,
// "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error via Hierarchical Ordering of Pixels", 2020.
struct dice {
    uint seed;
    uint number;
};

dice dice_at(ivec2 texel, uint round)
{
    uint seed = hash(round);
    uvec2 place = uvec2(texel) + uvec2(seed, seed >> 8) % 256 & 0xffff;
    return dice(seed, spread_bits(place.x) | spread_bits(place.y) << 1);
}

vec2 roll(dice thrown, uint dimension)
{
    return sample_pair(thrown.seed, thrown.number, dimension);
}

uint ray_seed(dice thrown, uint dimension)
{
    return hash(thrown.seed + hash(thrown.number) + dimension) << RAY_SEED_SHIFT;
}

#endif
