#version 460
// Copies a tile, without its apron, into an image of the whole picture that has a texel for every so many pixels.
#include "lib/prelude.glsl"
#include "shared/tiles.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(gather_args);

ivec3 source_of(uvec2 pixel)
{
    return ivec3(min(pixel, args.end - 1) - args.corner, 0);
}

void main()
{
    uvec2 first = args.first + gl_GlobalInvocationID.xy * args.stride;
    if (any(greaterThanEqual(first, args.end))) return;
    ivec3 texel = ivec3(first / args.stride, 0);
    ivec3 middle = source_of(first + args.stride / 2);
    if (MODE == GATHER_NORMAL) {
        imageStore(word_images[args.result], texel, texelFetch(word_textures[args.source], middle, 0).wwww);
    } else if (MODE == GATHER_MIDDLE) {
        imageStore(images[args.result], texel, texelFetch(textures[args.source], middle, 0));
    } else {
        uint count = args.stride * args.stride;
        vec4 sum = vec4(0);
        for (uint i = 0; i < count; i++)
            sum += texelFetch(textures[args.source], source_of(first + uvec2(i % args.stride, i / args.stride)), 0);
        imageStore(images[args.result], texel, sum / float(count));
    }
}
