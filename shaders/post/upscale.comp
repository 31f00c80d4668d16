#version 460
// Stretches a finished picture, blending its four nearest pixels as premultiplied light.
#include "lib/prelude.glsl"

#include "lib/packing.glsl"
#include "shared/post.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(upscale_args);

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (any(greaterThanEqual(pixel.xy, args.size))) return;
    ivec2 source_size = ivec2(frame.camera.size);
    vec2 place = (vec2(pixel.xy) + 0.5) * vec2(source_size) / vec2(args.size) - 0.5;

    vec4 sum = vec4(0);
    for_unrolled (int i = 0; i < 4; i++) {
        vec2 corner = floor(place) + vec2(i & 1, i >> 1);
        vec4 texel =
            texelFetch(textures[args.source], ivec3(clamp(ivec2(corner), ivec2(0), source_size - 1), pixel.z), 0);
        if (args.is_encoded != 0) texel.rgb = linear_from_srgb(texel.rgb) * texel.a;
        vec2 weights = 1 - abs(place - corner);
        sum += texel * weights.x * weights.y;
    }
    if (args.is_encoded != 0) sum.rgb = srgb_from_linear(sum.rgb / max(sum.a, 1e-9));
    imageStore(images[args.result], pixel, sum);
}
