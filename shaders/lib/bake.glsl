// Reads the faces that a bake has drawn, for kernels whose arguments are bake_args.
#ifndef BAKE_GLSL
#define BAKE_GLSL

#include "lib/ambient.glsl"
#include "lib/cube.glsl"

vec3 baked_point(uvec3 texel)
{
    return cube_point(texel.z, (vec2(texel.xy) + 0.5) / float(args.side));
}

// A cube map's faces are the mirror images of what a camera inside it sees. Light is clear where a bake saw neither
// a surface nor a sky.
vec3 baked_light(uint first_layer, uvec3 texel)
{
    vec4 light = texelFetch(textures[args.light], ivec3(args.side - 1 - texel.x, texel.y, first_layer + texel.z), 0);
    return light.a < 1 ? light.rgb + (1 - light.a) * ambient_radiance(baked_point(texel), 0) : light.rgb;
}

#endif
