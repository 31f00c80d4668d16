// Directions and colours in few bits.
#ifndef PACKING_GLSL
#define PACKING_GLSL

// A whole number below 2^23 is the low bits of its sum with this. That converts by additions, which on the H100 run
// several times faster than the built-in packing does.
const float ROUNDER = 8388608;

uint to_whole(float value)
{
    precise float sum = value + ROUNDER;
    return floatBitsToUint(sum);
}

float from_whole(uint bits)
{
    precise float value = uintBitsToFloat(bits | floatBitsToUint(ROUNDER)) - ROUNDER;
    return value;
}

uint pack_bytes(vec4 value)
{
    vec4 scaled = clamp(value, 0.0, 1.0) * 255;
    return to_whole(scaled.x) & 0xff | to_whole(scaled.y) << 8 & 0xff00 | to_whole(scaled.z) << 16 |
           to_whole(scaled.w) << 24;
}

vec4 unpack_bytes(uint word)
{
    return vec4(from_whole(byte_of(word, 0)), from_whole(byte_of(word, 1)), from_whole(byte_of(word, 2)),
                from_whole(word >> 24)) /
           255;
}

// For magnitudes that are not negative.
vec2 with_signs_of(vec2 magnitudes, vec2 signs)
{
    return uintBitsToFloat(floatBitsToUint(magnitudes) | floatBitsToUint(signs) & 0x80000000u);
}

// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014. Each half is 32768 plus
// 32767 times a coordinate.
uint pack_direction(vec3 direction)
{
    vec3 unit = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z) + 1e-30);
    vec2 scaled = (unit.xy + with_signs_of(vec2(saturate(-unit.z)), unit.xy)) * 32767 + 32768;
    return to_whole(scaled.x) & 0xffff | to_whole(scaled.y) << 16;
}

vec3 unpack_direction(uint word)
{
    vec2 folded = (vec2(from_whole(word & 0xffff), from_whole(word >> 16)) - 32768) / 32767;
    float z = 1 - abs(folded.x) - abs(folded.y);
    return normalize(vec3(folded - with_signs_of(vec2(saturate(-z)), folded), z));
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
    return pack_bytes(vec4(sqrt(clamp(color, 0.0, 1.0)), factor));
}

vec4 unpack_tint(uint word)
{
    vec4 root = unpack_bytes(word);
    return vec4(root.rgb * root.rgb, root.a);
}

// Chris Wellons's "lowbias32".
uint hash(uint value)
{
    value = (value ^ value >> 16) * 0x7feb352du;
    value = (value ^ value >> 15) * 0x846ca68bu;
    return value ^ value >> 16;
}

// From 0 to 1, and evenly spread over any few pixels. Jimenez, "Next Generation Post Processing in Call of Duty:
// Advanced Warfare", 2014.
float gradient_noise(ivec2 pixel)
{
    return fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))));
}

#endif
