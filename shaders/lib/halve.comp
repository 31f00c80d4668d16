#version 460
// Halves an image under a filter wider than a box, so that repeating it comes near a Gaussian blur.
#include "lib/prelude.glsl"
#include "shared/transparency.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(halve_args);

void main()
{
    uvec3 texel = gl_GlobalInvocationID;
    if (any(greaterThanEqual(texel.xy, args.size))) return;
    vec4 sum = vec4(0);
    for (uint i = 0; i < 4; i++) {
        vec2 place = (vec2(texel.xy) + vec2(i % 2, i / 2)) / vec2(args.size);
        sum += sample_level(args.source, SAMPLER_CLAMP, vec3(place, texel.z), args.source_level);
    }
    imageStore(images[args.result], ivec3(texel), sum / 4);
}
