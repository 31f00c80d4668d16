#version 460
// Builds the depth pyramid from what the early round drew, a workgroup a tile.
#include "lib/prelude.glsl"
#include "shared/raster.h"

#include "lib/samples.glsl"
#include "visibility/pyramid.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(pyramid_args);

const float NEAREST = 1e30; // outside the view, where nothing can show
const uint SQUARES = PYRAMID_TILE_SIDE / 2;

shared float farthest[2][SQUARES * SQUARES];

float depth_of(ivec2 pixel)
{
    if (!is_inside(frame.camera, pixel)) return NEAREST;
    uint texel = texel_index(frame.camera, pixel);
    uint depth = load_sample(args.visibility, texel, 0).y;
    for (uint number = 1; number < sample_count(); number++)
        depth = min(depth, load_sample(args.visibility, texel, number).y);
    if (!IS_NULL(args.occluders)) depth = max(depth, args.occluders.at[texel]);
    return uintBitsToFloat(depth);
}

void keep(uint level, uvec2 inner, float depth)
{
    farthest[level % 2][inner.y * SQUARES + inner.x] = depth;
    uvec2 place = gl_WorkGroupID.xy * (PYRAMID_TILE_SIDE >> level) + inner;
    frame.pyramid.at[pyramid_index(frame.camera.size, level, place)] = depth;
}

void main()
{
    // The late round draws only what is listed from here on.
    uint lane = gl_LocalInvocationIndex;
    if (gl_WorkGroupID.xy == uvec2(0) && lane < args.bin_count)
        args.bins.at[lane].drawn_early = args.bins.at[lane].count;

    vec4 depths;
    for_unrolled (uint i = 0; i < 4; i++) {
        ivec2 pixel = ivec2(gl_WorkGroupID.xy * PYRAMID_TILE_SIDE +
                            2 * (gl_LocalInvocationID.xy + TILE_SIDE * uvec2(i % 2, i / 2)));
        depths[i] = min(min(depth_of(pixel), depth_of(pixel + ivec2(1, 0))),
                        min(depth_of(pixel + ivec2(0, 1)), depth_of(pixel + 1)));
    }
    for_unrolled (uint i = 0; i < 4; i++)
        keep(1, gl_LocalInvocationID.xy + TILE_SIDE * uvec2(i % 2, i / 2), depths[i]);

    for_unrolled (uint level = 2; level <= PYRAMID_LEVELS; level++) {
        barrier();
        uvec2 inner = gl_LocalInvocationID.xy;
        if (max(inner.x, inner.y) >= PYRAMID_TILE_SIDE >> level) continue;
        uint at = 2 * (inner.y * SQUARES + inner.x);
        uint finer = (level - 1) % 2;
        keep(level, inner,
             min(min(farthest[finer][at], farthest[finer][at + 1]),
                 min(farthest[finer][at + SQUARES], farthest[finer][at + SQUARES + 1])));
    }
}
