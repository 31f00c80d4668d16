/* Boxes for the loops that run once for each draw. */
#pragma once

#include "base/common.h"

#include <ochre/math.h>

#include <math.h>

/* A box with a spare fourth lane, so that the compiler makes one instruction of each loop over it. */
typedef struct wide_box {
    float min[4], max[4];
} wide_box;

static inline wide_box widen_box(ochre_box box)
{
    return (wide_box){{box.min.x, box.min.y, box.min.z, 0}, {box.max.x, box.max.y, box.max.z, 0}};
}

static inline ochre_box narrow_box(wide_box box)
{
    return (ochre_box){{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
}

static inline void wide_box_add(wide_box *box, wide_box more, float margin)
{
    for (int i = 0; i < 4; i++) {
        box->min[i] = MIN(box->min[i], more.min[i] - margin);
        box->max[i] = MAX(box->max[i], more.max[i] + margin);
    }
}

/* The box round a transformed box that is not empty. It is not finite if the matrix is not. Arvo, "Transforming
 * Axis-Aligned Bounding Boxes" (Graphics Gems, 1990). */
static inline wide_box placed_wide_box(const ochre_mat4 *matrix, ochre_box box)
{
    const float *m = matrix->m;
    ochre_vec3 center = ochre_vec3_scale(ochre_vec3_add(box.min, box.max), 0.5f);
    ochre_vec3 half = ochre_vec3_sub(box.max, center);
    wide_box placed;
    for (int row = 0; row < 4; row++) {
        float middle = m[row] * center.x + m[4 + row] * center.y + m[8 + row] * center.z + m[12 + row];
        float reach = fabsf(m[row]) * half.x + fabsf(m[4 + row]) * half.y + fabsf(m[8 + row]) * half.z;
        placed.min[row] = middle - reach;
        placed.max[row] = middle + reach;
    }
    return placed;
}
