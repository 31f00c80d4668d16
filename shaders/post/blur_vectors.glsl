// A blur vector is the way from a pixel to either end of its motion blur, as a share of the longest allowed.
#ifndef BLUR_VECTORS_GLSL
#define BLUR_VECTORS_GLSL

// Its length is in the highest bits, so that the greatest word is the longest blur vector.
uint pack_blur_vector(vec2 blur_vector)
{
    float reach = length(blur_vector);
    uvec2 direction = uvec2(blur_vector / max(reach, 1e-9) * 511 + 512.5);
    return uint(saturate(reach) * 4095) << 20 | direction.x << 10 | direction.y;
}

vec2 unpack_blur_vector(uint word)
{
    return (vec2(word >> 10 & 1023, word & 1023) - 512) / 511 * float(word >> 20) / 4095;
}

#endif
