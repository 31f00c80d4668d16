// Directions and colours in few bits.
#ifndef PACKING_GLSL
#define PACKING_GLSL

vec2 sign_not_zero(vec2 value)
{
    return mix(vec2(-1), vec2(1), greaterThanEqual(value, vec2(0)));
}

// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
uint pack_direction(vec3 direction)
{
    vec2 folded = direction.xy / max(abs(direction.x) + abs(direction.y) + abs(direction.z), 1e-30);
    return packSnorm2x16(direction.z >= 0 ? folded : (1 - abs(folded.yx)) * sign_not_zero(folded));
}

vec3 unpack_direction(uint word)
{
    vec2 folded = unpackSnorm2x16(word);
    float z = 1 - abs(folded.x) - abs(folded.y);
    return normalize(vec3(folded - max(-z, 0) * sign_not_zero(folded), z));
}

vec4 unpack_halves(uvec2 words)
{
    return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

uvec2 pack_halves(vec4 value)
{
    return uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}

vec3 srgb_from_linear(vec3 color)
{
    return mix(1.055 * pow(color, vec3(1 / 2.4)) - 0.055, 12.92 * color, lessThanEqual(color, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 color)
{
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

// A reflectance and a factor. The square root spends the bits where the eye looks.
uint pack_tint(vec3 color, float factor)
{
    return packUnorm4x8(vec4(sqrt(max(color, 0.0)), factor));
}

vec4 unpack_tint(uint word)
{
    vec4 root = unpackUnorm4x8(word);
    return vec4(root.rgb * root.rgb, root.a);
}

// Chris Wellons's "lowbias32".
uint hash(uint value)
{
    value = (value ^ value >> 16) * 0x7feb352du;
    value = (value ^ value >> 15) * 0x846ca68bu;
    return value ^ value >> 16;
}

#endif
