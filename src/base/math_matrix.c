/* Matrices. Products of three entries are taken in double precision, where no float's cube overflows. */
#include "base/wide_box.h"

#include <ochre/math.h>

#include "base/common.h"

ochre_mat4 ochre_mat4_trs(ochre_vec3 translation, ochre_quat rotation, ochre_vec3 scale)
{
    ochre_quat q = rotation;
    float squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    float two = squared > 0 ? 2 / squared : 0;
    ochre_vec3 x = {1 - two * (q.y * q.y + q.z * q.z), two * (q.x * q.y + q.z * q.w), two * (q.x * q.z - q.y * q.w)};
    ochre_vec3 y = {two * (q.x * q.y - q.z * q.w), 1 - two * (q.x * q.x + q.z * q.z), two * (q.y * q.z + q.x * q.w)};
    ochre_vec3 z = {two * (q.x * q.z + q.y * q.w), two * (q.y * q.z - q.x * q.w), 1 - two * (q.x * q.x + q.y * q.y)};
    return ochre_mat4_from_axes(ochre_vec3_scale(x, scale.x), ochre_vec3_scale(y, scale.y),
                                ochre_vec3_scale(z, scale.z), translation);
}

ochre_mat4 ochre_mat4_rotate(float angle, ochre_vec3 axis)
{
    return ochre_mat4_trs(ochre_v3(0, 0, 0), ochre_quat_axis_angle(axis, angle), ochre_v3(1, 1, 1));
}

ochre_mat4 ochre_mat4_transpose(ochre_mat4 m)
{
    ochre_mat4 transposed;
    for (int i = 0; i < 16; i++)
        transposed.m[i] = m.m[i % 4 * 4 + i / 4];
    return transposed;
}

/* The determinant of two rows of two columns. */
static inline double minor_of(const ochre_mat4 *m, int left, int right, int top, int bottom)
{
    return (double)m->m[4 * left + top] * m->m[4 * right + bottom] -
           (double)m->m[4 * left + bottom] * m->m[4 * right + top];
}

static inline double cofactor_of(const ochre_mat4 *m, int column, int row)
{
    /* The other three indices, in an order that carries the cofactor's sign. */
    static const int others[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    const int *c = others[column];
    const int *r = others[row];
    const float *first = &m->m[4 * c[0]];
    return first[r[0]] * minor_of(m, c[1], c[2], r[1], r[2]) + first[r[1]] * minor_of(m, c[1], c[2], r[2], r[0]) +
           first[r[2]] * minor_of(m, c[1], c[2], r[0], r[1]);
}

ochre_mat4 ochre_mat4_inverse(ochre_mat4 m)
{
    double adjugate[16];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        adjugate[i] = cofactor_of(&m, i % 4, i / 4);
    double determinant = m.m[0] * adjugate[0] + m.m[1] * adjugate[4] + m.m[2] * adjugate[8] + m.m[3] * adjugate[12];
    ochre_mat4 inverse = {{0}};
    if (determinant == 0) return inverse;
    double factor = 1 / determinant;
    for (int i = 0; i < 16; i++)
        inverse.m[i] = (float)(adjugate[i] * factor);
    return inverse;
}

bool ochre_mat4_mirrors(ochre_mat4 m)
{
    return m.m[0] * minor_of(&m, 1, 2, 1, 2) + m.m[1] * minor_of(&m, 1, 2, 2, 0) + m.m[2] * minor_of(&m, 1, 2, 0, 1) <
           0;
}

ochre_mat4 ochre_mat4_for_normals(ochre_mat4 m)
{
    double cofactors[3][3];
    double largest = 0;
    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++) {
            cofactors[column][row] = minor_of(&m, (column + 1) % 3, (column + 2) % 3, (row + 1) % 3, (row + 2) % 3);
            largest = MAX(largest, fabs(cofactors[column][row]));
        }
    ochre_mat4 normals = ochre_mat4_identity();
    if (largest == 0) return normals;
    double factor = (ochre_mat4_mirrors(m) ? -1 : 1) / largest;
    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++)
            normals.m[4 * column + row] = (float)(cofactors[column][row] * factor);
    return normals;
}

ochre_box ochre_box_transform(ochre_mat4 m, ochre_box box)
{
    return ochre_box_is_empty(box) ? ochre_box_empty() : narrow_box(placed_wide_box(&m, &box));
}
