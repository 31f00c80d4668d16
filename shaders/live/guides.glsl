// What live light knows of the surface at each of its texels, to tell which others may share its light.
#ifndef GUIDES_GLSL
#define GUIDES_GLSL

#include "lib/screen.glsl"
#include "surface/surface.glsl"

// Where the lobe is wider than this, the matte ray serves for it too.
const vec2 ROUGH_GLOSS = vec2(0.45, 0.6);

struct guide {
    float distance; // along the camera's axis; zero: there is no lit surface
    vec3 face_normal;
    vec3 normal;
    float roughness;
    float closeness; // of what its rays meet
    float unrest;    // the share of its history in which they met things that move
    float blur;      // of its reflections, in texels
};

uvec2 live_size(uint stride)
{
    return (frame.camera.size + stride - 1) / stride;
}

// That of its sharpest lobe.
float gloss_roughness(ochre_surface surface)
{
    bool is_coated = has_lobes(surface) && surface.clearcoat > 0 && surface.metallic < 0.5;
    return is_coated ? min(surface.clearcoat_roughness, surface.roughness) : surface.roughness;
}

uint coarse_direction(vec3 direction, uint bits)
{
    uint word = pack_direction(direction);
    return (word & 0xffff) >> 16 - bits | word >> 32 - bits << bits;
}

vec3 from_coarse_direction(uint word, uint bits)
{
    uvec2 halves = (uvec2(word, word >> bits) & (1u << bits) - 1) << 16 - bits | 1u << 15 - bits;
    return unpack_direction(halves.x | halves.y << 16);
}

uvec4 pack_guide(guide one)
{
    return uvec4(floatBitsToUint(one.distance), coarse_direction(one.face_normal, 8) | packHalf2x16(vec2(0, one.blur)),
                 coarse_direction(one.normal, 12) | to_whole(saturate(one.roughness) * 255) << 24,
                 packUnorm2x16(vec2(one.closeness, one.unrest)));
}

guide guide_at(uint image, ivec2 texel)
{
    uvec4 words = texelFetch(word_textures[image], ivec3(texel, 0), 0);
    return guide(uintBitsToFloat(words.x), from_coarse_direction(words.y, 8), from_coarse_direction(words.z, 12),
                 from_whole(words.z >> 24) / 255, unpackUnorm2x16(words.w).x, unpackUnorm2x16(words.w).y,
                 unpackHalf2x16(words.y).y);
}

vec3 position_seen(view seen, ivec2 pixel, float distance)
{
    ray sight = ray_through(seen, vec2(pixel) + 0.5);
    return sight.origin + distance * sight.direction;
}

// From 1, for a neighbour in the same plane, towards 0 for one that is `slack` off it.
float plane_weight(vec3 offset, vec3 face_normal, float slack)
{
    return exp2(-square(dot(offset, face_normal) / slack));
}

float normal_weight(vec3 normal, vec3 other, float strictness)
{
    return exp2(strictness * (dot(normal, other) - 1));
}

#endif
