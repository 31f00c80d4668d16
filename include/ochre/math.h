/* Vectors, matrices, quaternions and transforms: right-handed, +Y up, column-major, in radians, passed by value. */
#ifndef OCHRE_MATH_H
#define OCHRE_MATH_H

#include "base.h"

#define OCHRE_PI 3.14159265358979323846f

typedef struct ochre_vec2 {
    float x, y;
} ochre_vec2;

typedef struct ochre_vec3 {
    float x, y, z;
} ochre_vec3;

typedef struct ochre_vec4 {
    float x, y, z, w;
} ochre_vec4;

typedef struct ochre_quat {
    float x, y, z, w;
} ochre_quat;

/* Row r of column c is m[4 * c + r]. */
typedef struct ochre_mat4 {
    float m[16];
} ochre_mat4;

/* Linear, with straight alpha. Light may go above 1. */
typedef struct ochre_color {
    float r, g, b, a;
} ochre_color;

/* Empty when min exceeds max. */
typedef struct ochre_box {
    ochre_vec3 min, max;
} ochre_box;

typedef struct ochre_ray {
    ochre_vec3 origin, direction;
} ochre_ray;

#endif
