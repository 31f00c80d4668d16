// Reads the faces that a bake has drawn, for kernels whose arguments are bake_args.
#ifndef BAKE_GLSL
#define BAKE_GLSL

// A cube map's faces are the mirror images of what a camera inside it sees.
vec3 baked_light(uint first_layer, uvec3 texel)
{
    return texelFetch(textures[args.light], ivec3(args.side - 1 - texel.x, texel.y, first_layer + texel.z), 0).rgb;
}

#endif
