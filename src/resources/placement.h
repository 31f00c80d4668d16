/* Transforms in the GPU's form: the top three rows of a matrix. */
#pragma once

#include "base/common.h"
#include "base/wide_box.h"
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

static inline bool box_is_finite(ochre_box box)
{
    ochre_vec3 size = ochre_vec3_sub(box.max, box.min);
    return isfinite(size.x + size.y + size.z);
}

static inline bool transform_is_finite(const ochre_mat4 *matrix)
{
    return box_is_finite(narrow_box(placed_wide_box(matrix, (ochre_box){0})));
}
