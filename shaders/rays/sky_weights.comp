#version 460
// Makes up to SKY_LEVELS_AT_ONCE levels of the quadtree by which the light from all round is sampled.
#include "lib/prelude.glsl"

#include "rays/sky_sampling.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(sky_weights_args);

shared float sums[TILE_SIDE][TILE_SIDE];

float mean_radiance()
{
    float sum = 0;
    for_unrolled (int i = 0; i < 6; i++)
        sum += largest(ambient_irradiance(mat3(i < 3 ? 1 : -1)[i % 3]));
    return sum / 6;
}

// Only what stands out, since the rest is better found by sampling the surface. Karlik et al., "MIS Compensation",
// 2019.
float weight_of(uvec2 cell, float mean)
{
    const float STANDS_OUT = 1.1;
    float side = float(1u << args.level_count);
    float level =
        frame.ambient.panorama == 0 ? 0 : log2(float(textureSize(textures[frame.ambient.panorama], 0).x) / (2 * side));
    float sum = 0;
    for_unrolled (uint i = 0; i < 4; i++) {
        vec2 place = (vec2(cell) + 0.25 + 0.5 * vec2(i % 2, i / 2)) / side;
        sum += max(largest(surroundings(direction_at(place), max(level, 0))) - STANDS_OUT * mean, 0);
    }
    return sum / 4 * 2 * square(PI / side) * sin(PI * (float(cell.y) + 0.5) / side);
}

uint node_at(uint level, uvec2 cell)
{
    return first_sky_node(level) + (cell.y << level) + cell.x;
}

void main()
{
    uvec2 own = gl_LocalInvocationID.xy;
    uvec2 cell = min(gl_GlobalInvocationID.xy, (1u << args.level) - 1);
    float mean = mean_radiance();
    vec4 quarters = vec4(0);
    for_rolled (uint i = 0; i < 4; i++) {
        uvec2 below = 2 * cell + uvec2(i % 2, i / 2);
        float weight = args.level + 1 == args.level_count
                           ? weight_of(below, mean)
                           : dot(args.weights.at[node_at(args.level + 1, below)], vec4(1));
        quarters = vec4(quarters.yzw, weight);
    }
    for_unrolled (uint up = 0; up < SKY_LEVELS_AT_ONCE; up++) {
        uint side = TILE_SIDE >> up;
        uint level = args.level - up;
        cell = gl_WorkGroupID.xy * side + own;
        if (up <= args.level && max(own.x, own.y) < min(side, 1u << level))
            args.weights.at[node_at(level, cell)] = quarters;
        barrier();
        sums[own.y][own.x] = dot(quarters, vec4(1));
        barrier();
        for_unrolled (uint i = 0; i < 4; i++)
            quarters[i] = sums[(2 * own.y + i / 2) % TILE_SIDE][(2 * own.x + i % 2) % TILE_SIDE];
    }
}
