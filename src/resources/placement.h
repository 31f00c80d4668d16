/* Transforms in the GPU's form: the top three rows of a matrix. */
#pragma once

#include "base/common.h"
#include "shared/language.h"

#include <math.h>

static inline void rows_from_matrix(const ochre_mat4 *matrix, vec4 rows[3])
{
    const float *m = matrix->m;
    rows[0] = (vec4){m[0], m[4], m[8], m[12]};
    rows[1] = (vec4){m[1], m[5], m[9], m[13]};
    rows[2] = (vec4){m[2], m[6], m[10], m[14]};
}

static inline ochre_mat4 matrix_from_rows(const vec4 rows[3])
{
    return (ochre_mat4){{rows[0].x, rows[1].x, rows[2].x, 0, rows[0].y, rows[1].y, rows[2].y, 0, rows[0].z, rows[1].z,
                         rows[2].z, 0, rows[0].w, rows[1].w, rows[2].w, 1}};
}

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

/* The box round a transformed box that is not empty. It is not finite if the matrix is not. */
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

static inline ochre_box placed_box(const ochre_mat4 *matrix, ochre_box box)
{
    return narrow_box(placed_wide_box(matrix, box));
}

static inline bool box_is_finite(ochre_box box)
{
    ochre_vec3 size = ochre_vec3_sub(box.max, box.min);
    return isfinite(size.x + size.y + size.z);
}

static inline bool transform_is_finite(const ochre_mat4 *matrix)
{
    return box_is_finite(placed_box(matrix, (ochre_box){0}));
}
