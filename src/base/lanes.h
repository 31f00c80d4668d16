/* Four floats that the compiler keeps in one vector register. */
#pragma once

#include <ochre/math.h>

typedef float lanes __attribute__((vector_size(16), aligned(4), may_alias));

static inline float lanes_dot(lanes a, lanes b)
{
    lanes product = a * b;
    lanes pairs = product + __builtin_shufflevector(product, product, 2, 3, 0, 1);
    return pairs[0] + pairs[1];
}

/* The compiler makes one instruction of each of these loops. */
static inline lanes lanes_abs(lanes a)
{
    for (int i = 0; i < 4; i++)
        a[i] = fabsf(a[i]);
    return a;
}

static inline lanes lanes_min(lanes a, lanes b)
{
    for (int i = 0; i < 4; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

static inline lanes lanes_max(lanes a, lanes b)
{
    for (int i = 0; i < 4; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

/* `rotation` or its negative, which is the same rotation: whichever lies nearer to `reference`. */
static inline lanes lanes_nearest_rotation(lanes rotation, lanes reference)
{
    return rotation * copysignf(1, lanes_dot(rotation, reference));
}

/* Zero becomes the identity. */
static inline lanes lanes_unit_rotation(lanes rotation)
{
    float squared = lanes_dot(rotation, rotation);
    if (squared > 0) return rotation * (1 / sqrtf(squared));
    return (lanes){0, 0, 0, 1};
}

static inline lanes lanes_of_quat(ochre_quat q)
{
    return (lanes){q.x, q.y, q.z, q.w};
}

static inline lanes lanes_of_vec3(ochre_vec3 v)
{
    return (lanes){v.x, v.y, v.z, 0};
}

static inline ochre_quat quat_of_lanes(lanes v)
{
    return (ochre_quat){v[0], v[1], v[2], v[3]};
}

static inline ochre_vec3 vec3_of_lanes(lanes v)
{
    return (ochre_vec3){v[0], v[1], v[2]};
}
