#version 460
// Moves a finished picture into a colour attachment, which materials were free to read while it was being drawn.
#include "lib/prelude.glsl"
#include "shared/attachments.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(publish_args);

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (any(greaterThanEqual(pixel.xy, args.size))) return;
    vec4 color =
        args.mode == PUBLISH_CLEAR ? vec4(0) : texelFetch(textures[args.source], pixel + ivec3(args.from, 0), 0);
    if (args.mode == PUBLISH_STRAIGHTEN) {
        // Added light covers nothing, and a straight alpha of zero would lose it.
        float alpha = color.a > 0 ? max(color.a, largest(color.rgb) / HALF_MAX) : saturate(largest(color.rgb));
        color = alpha > 0 ? vec4(color.rgb / alpha, alpha) : vec4(0);
    }
    imageStore(images[args.result], pixel + ivec3(args.to, args.first_layer), color);
}
