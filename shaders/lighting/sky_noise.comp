#version 460
// Fills the cube of sky_noise.glsl. Each cell of a grid has one point. Billows fall with the distance to the nearest
// (Worley, "A Cellular Texture Basis Function", 1996), and blotches are a sum of bumps round them all.
#include "lib/prelude.glsl"

#include "lib/packing.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(sky_table_args);

// For a place, and for the one a layer further on.
vec4 octave(vec3 place, int cells)
{
    const float MEAN_DISTANCE = 0.52;
    place *= cells;
    vec2 nearest = vec2(1);
    vec2 bumps = vec2(0);
    for_rolled (int i = 0; i < 27; i++) {
        ivec3 cell = ivec3(place) + ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        ivec3 wrapped = cell & cells - 1;
        vec4 random = unpackUnorm4x8(hash(wrapped.x | wrapped.y << 8 | wrapped.z << 16 | cells << 24));
        vec3 offset = place - cell - random.xyz;
        vec2 depths = offset.z + vec2(0, float(cells) / SKY_NOISE_SIDE);
        vec2 squares = dot(offset.xy, offset.xy) + depths * depths;
        vec2 nearness = max(1 - squares, 0);
        nearest = min(nearest, squares);
        bumps += nearness * nearness * nearness * (random.w - 0.5);
    }
    return vec4(MEAN_DISTANCE - sqrt(nearest), bumps).xzyw;
}

void main()
{
    vec3 place = (vec3(THREAD_PIXEL) + vec3(0.5, 0.5, 0)) / SKY_NOISE_SIDE;
    vec4 sum = vec4(0.5);
    for_rolled (int i = 0; i < 3; i++)
        sum += 0.62 * exp2(float(-i)) * octave(place, 4 << i);
    imageStore(images[args.result], THREAD_PIXEL, sum);
}
