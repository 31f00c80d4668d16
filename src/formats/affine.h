/* Affine transforms in double precision, for models at map coordinates. */
#pragma once

#include <ochre/math.h>

typedef struct affine {
    ochre_dvec3 axes[3];
    ochre_dvec3 translation;
} affine;

static inline affine affine_translate(ochre_dvec3 offset)
{
    return (affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, offset};
}

/* As ochre_mat4_trs. */
affine affine_trs(ochre_dvec3 translation, const double rotation[4], const double scale[3]);

/* Applies `b`, then `a`. */
affine affine_mul(affine a, affine b);

affine affine_of_mat4(ochre_mat4 matrix);

/* Takes `origin` off the result of the transform, and then rounds it. */
ochre_mat4 affine_relative(affine transform, ochre_dvec3 origin);

static inline ochre_mat4 affine_rounded(affine transform)
{
    return affine_relative(transform, (ochre_dvec3){0});
}
