#version 460
// Gathers a probe's six faces into a cube map.
#include "lib/prelude.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(bake_args);

#include "frame/bake.glsl"

void main()
{
    uvec3 texel = gl_GlobalInvocationID;
    imageStore(images[args.cube], ivec3(texel), vec4(baked_light(args.first_layer, texel), 1));
}
