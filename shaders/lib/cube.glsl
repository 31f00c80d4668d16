// The texels of a cube map.
#ifndef CUBE_GLSL
#define CUBE_GLSL

// To the surface of the cube, in Vulkan's order of faces. `place` runs from 0 to 1.
vec3 cube_point(uint face, vec2 place)
{
    vec2 at = 2 * place - 1;
    float side = face % 2 == 0 ? 1 : -1;
    if (face < 2) return vec3(side, -at.y, -side * at.x);
    return face < 4 ? vec3(at.x, side, side * at.y) : vec3(side * at.x, -at.y, side);
}

// A texel's solid angle, up to a factor.
float texel_weight(vec3 point)
{
    float nearness = inversesqrt(dot(point, point));
    return nearness * square(nearness);
}

#endif
