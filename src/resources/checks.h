/* What settings are checked with. A NaN passes none of them. */
#pragma once

#include "base/common.h"

#include <ochre/math.h>

#include <math.h>
#include <stdint.h>

static inline bool is_length(float value)
{
    return value >= 0 && isfinite(value);
}

static inline bool is_within(float value, float least, float most)
{
    return value >= least && value <= most;
}

/* Of a phase function. A sharper one would fall between the samples. */
static inline bool is_forward(float value)
{
    return is_within(value, -0.9f, 0.9f);
}

static inline bool is_light(ochre_vec3 color)
{
    return is_length(color.x) && is_length(color.y) && is_length(color.z);
}

static inline bool color_is_finite(ochre_color color)
{
    return isfinite(color.r + color.g + color.b + color.a);
}

/* A finite tint, as the GPU takes it. */
static inline ochre_vec4 tint_of(ochre_color tint)
{
    return (ochre_vec4){MAX(tint.r, 0), MAX(tint.g, 0), MAX(tint.b, 0), CLAMP(tint.a, 0, 1)};
}

/* Zero stands for 1. */
static inline bool is_sample_count(uint32_t samples)
{
    return samples <= 8 && (samples & (samples - 1)) == 0;
}

static inline bool is_direction(ochre_vec3 vector)
{
    return ochre_vec3_is_finite(vector) && (vector.x != 0 || vector.y != 0 || vector.z != 0);
}
