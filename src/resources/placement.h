/* Transforms in the GPU's form: the top three rows of a matrix. */
#pragma once

#include "shared/language.h"

#include <math.h>

static inline void rows_from_matrix(const ochre_mat4 *matrix, vec4 rows[3])
{
    const float *m = matrix->m;
    for (int row = 0; row < 3; row++)
        rows[row] = (vec4){m[row], m[4 + row], m[8 + row], m[12 + row]};
}

static inline ochre_mat4 matrix_from_rows(const vec4 rows[3])
{
    return (ochre_mat4){{rows[0].x, rows[1].x, rows[2].x, 0, rows[0].y, rows[1].y, rows[2].y, 0, rows[0].z, rows[1].z,
                         rows[2].z, 0, rows[0].w, rows[1].w, rows[2].w, 1}};
}

/* The box round a transformed box that is not empty. It is not finite if the matrix is not. */
static inline ochre_box placed_box(const ochre_mat4 *matrix, ochre_box box)
{
    const float *m = matrix->m;
    ochre_vec3 center = ochre_vec3_scale(ochre_vec3_add(box.min, box.max), 0.5f);
    ochre_vec3 half = ochre_vec3_sub(box.max, center);
    float low[4];
    float high[4];
    /* Over four rows, which the compiler turns into single instructions. */
    for (int row = 0; row < 4; row++) {
        float middle = m[row] * center.x + m[4 + row] * center.y + m[8 + row] * center.z + m[12 + row];
        float reach = fabsf(m[row]) * half.x + fabsf(m[4 + row]) * half.y + fabsf(m[8 + row]) * half.z;
        low[row] = middle - reach;
        high[row] = middle + reach;
    }
    return (ochre_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static inline bool box_is_finite(ochre_box box)
{
    ochre_vec3 size = ochre_vec3_sub(box.max, box.min);
    return isfinite(size.x + size.y + size.z);
}
