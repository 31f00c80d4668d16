/* Boxes for the loops that run once for each draw. */
#pragma once

#include "base/lanes.h"

/* A box with a spare fourth lane. */
typedef struct wide_box {
    lanes min, max;
} wide_box;

static inline wide_box widen_box(ochre_box box)
{
    return (wide_box){lanes_of_vec3(box.min), lanes_of_vec3(box.max)};
}

static inline ochre_box narrow_box(wide_box box)
{
    return (ochre_box){vec3_of_lanes(box.min), vec3_of_lanes(box.max)};
}

static inline wide_box wide_box_grown(wide_box box, float margin)
{
    return (wide_box){box.min - margin, box.max + margin};
}

static inline void wide_box_add(wide_box *box, wide_box more)
{
    box->min = lanes_min(box->min, more.min);
    box->max = lanes_max(box->max, more.max);
}

/* False if either has a NaN. */
static inline bool wide_box_holds(wide_box box, wide_box inner)
{
    return (lane_bits((box.min <= inner.min) & (inner.max <= box.max)) & 7) == 7;
}

static inline bool wide_box_is_finite(wide_box box)
{
    lanes size = box.max - box.min;
    return isfinite(size[0] + size[1] + size[2]);
}

/* A box that is not empty, ready to be transformed: each coordinate of its centre and half size fills four lanes. */
typedef struct spread_box {
    lanes center[3], half[3];
} spread_box;

static inline lanes lanes_all(float value)
{
    return (lanes){value, value, value, value};
}

static inline spread_box spread_box_of(wide_box box)
{
    lanes center = (box.min + box.max) * 0.5f;
    lanes half = box.max - center;
    return (spread_box){{lanes_all(center[0]), lanes_all(center[1]), lanes_all(center[2])},
                        {lanes_all(half[0]), lanes_all(half[1]), lanes_all(half[2])}};
}

/* The box round a transformed box. It is not finite if the matrix is not. Arvo, "Transforming Axis-Aligned Bounding
 * Boxes" (Graphics Gems, 1990). */
static inline wide_box spread_box_transform(const ochre_mat4 *matrix, const spread_box *box)
{
    const lanes *column = (const lanes *)matrix->m;
    lanes middle = column[0] * box->center[0] + column[1] * box->center[1] + column[2] * box->center[2] + column[3];
    lanes reach =
        lanes_abs(column[0]) * box->half[0] + lanes_abs(column[1]) * box->half[1] + lanes_abs(column[2]) * box->half[2];
    return (wide_box){middle - reach, middle + reach};
}

static inline wide_box wide_box_transform(const ochre_mat4 *matrix, wide_box box)
{
    spread_box spread = spread_box_of(box);
    return spread_box_transform(matrix, &spread);
}

static inline wide_box placed_wide_box(const ochre_mat4 *matrix, const ochre_box *box)
{
    lanes last = *(const lanes *)((const float *)box + 2);
    return wide_box_transform(matrix, (wide_box){*(const lanes *)box, __builtin_shufflevector(last, last, 1, 2, 3, 3)});
}
