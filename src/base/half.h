/* IEEE 754 binary16, with subnormals, infinities and NaN. */
#pragma once

#include <stdint.h>
#include <string.h>

#define HALF_MAX 65504.0f

/* Rounds to the nearest value. */
static inline uint16_t half_from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t sign = bits >> 16 & 0x8000;
    uint32_t magnitude = bits & 0x7fffffff;
    if (magnitude > 0x7f800000) return (uint16_t)(sign | 0x7e00);
    if (magnitude >= 0x477ff000) return (uint16_t)(sign | 0x7c00);
    if (magnitude < 0x38800000) return (uint16_t)(sign | (uint32_t)((sign ? -value : value) * 0x1p24f + 0.5f));
    return (uint16_t)(sign | (magnitude - 0x38000000 + 0x1000) >> 13);
}

static inline uint32_t pack_halves(float low, float high)
{
    return half_from_float(low) | (uint32_t)half_from_float(high) << 16;
}

static inline float float_from_half(uint16_t half)
{
    uint32_t magnitude = half & 0x7fffu;
    uint32_t bits = (magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000 : 0x38000000);
    float value;
    memcpy(&value, &bits, sizeof value);
    if (magnitude < 0x400) value = (float)magnitude * 0x1p-24f;
    return half & 0x8000 ? -value : value;
}
