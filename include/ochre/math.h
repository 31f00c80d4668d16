/* Vectors, matrices, quaternions and transforms: right-handed, +Y up, column-major, in radians, passed by value. */
#ifndef OCHRE_MATH_H
#define OCHRE_MATH_H

#include "base.h"

#include <math.h>
#include <string.h>

#define OCHRE_PI 3.14159265358979323846f

typedef struct ochre_vec2 {
    float x, y;
} ochre_vec2;

typedef struct ochre_vec3 {
    float x, y, z;
} ochre_vec3;

/* A place that a float is too coarse for: at five million metres, floats lie half a metre apart. */
typedef struct ochre_dvec3 {
    double x, y, z;
} ochre_dvec3;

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

/* Scales, then rotates, then moves. A zero rotation means none. Scale is literal (zero hides), so start from
 * ochre_transform_at or ochre_transform_identity. */
typedef struct ochre_transform {
    ochre_vec3 position;
    ochre_quat rotation;
    ochre_vec3 scale;
} ochre_transform;

static inline float ochre_radians(float degrees)
{
    return degrees * (OCHRE_PI / 180);
}

static inline float ochre_degrees(float radians)
{
    return radians * (180 / OCHRE_PI);
}

/* Exactly `a` at 0 and `b` at 1. */
static inline float ochre_lerp(float a, float b, float t)
{
    return a * (1 - t) + b * t;
}

static inline float ochre_clamp(float value, float least, float most)
{
    return fminf(fmaxf(value, least), most);
}

/* Eases from 0 at `from` to 1 at `to`, which may be the smaller of the two. */
static inline float ochre_smoothstep(float from, float to, float value)
{
    float t = ochre_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* Vectors. Lengths are summed in double precision, so they hold over the whole range of a float. */

static inline ochre_vec3 ochre_v3(float x, float y, float z)
{
    ochre_vec3 v = {x, y, z};
    return v;
}

static inline ochre_vec3 ochre_vec3_add(ochre_vec3 a, ochre_vec3 b)
{
    return ochre_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline ochre_vec3 ochre_vec3_sub(ochre_vec3 a, ochre_vec3 b)
{
    return ochre_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline ochre_vec3 ochre_vec3_mul(ochre_vec3 a, ochre_vec3 b)
{
    return ochre_v3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline ochre_vec3 ochre_vec3_scale(ochre_vec3 v, float factor)
{
    return ochre_v3(v.x * factor, v.y * factor, v.z * factor);
}

static inline float ochre_vec3_dot(ochre_vec3 a, ochre_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ochre_vec3 ochre_vec3_lerp(ochre_vec3 a, ochre_vec3 b, float t)
{
    return ochre_v3(ochre_lerp(a.x, b.x, t), ochre_lerp(a.y, b.y, t), ochre_lerp(a.z, b.z, t));
}

static inline float ochre_vec3_length(ochre_vec3 v)
{
    return (float)sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

/* Zero stays zero. */
static inline ochre_vec3 ochre_vec3_normalize(ochre_vec3 v)
{
    double length = sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
    double factor = length > 0 ? 1 / length : 0;
    return ochre_v3((float)(v.x * factor), (float)(v.y * factor), (float)(v.z * factor));
}

static inline float ochre_vec3_distance(ochre_vec3 a, ochre_vec3 b)
{
    return ochre_vec3_length(ochre_vec3_sub(a, b));
}

static inline ochre_vec3 ochre_vec3_cross(ochre_vec3 a, ochre_vec3 b)
{
    return ochre_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline ochre_vec3 ochre_vec3_min(ochre_vec3 a, ochre_vec3 b)
{
    return ochre_v3(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z);
}

static inline ochre_vec3 ochre_vec3_max(ochre_vec3 a, ochre_vec3 b)
{
    return ochre_v3(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z);
}

static inline bool ochre_vec3_equal(ochre_vec3 a, ochre_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool ochre_vec3_is_finite(ochre_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* Some unit vector at a right angle to `v`; +X for zero. */
OCHRE_API ochre_vec3 ochre_vec3_perpendicular(ochre_vec3 v);

static inline ochre_dvec3 ochre_dv3(double x, double y, double z)
{
    ochre_dvec3 v = {x, y, z};
    return v;
}

static inline ochre_dvec3 ochre_dvec3_from_vec3(ochre_vec3 v)
{
    return ochre_dv3(v.x, v.y, v.z);
}

static inline ochre_vec3 ochre_vec3_from_dvec3(ochre_dvec3 v)
{
    return ochre_v3((float)v.x, (float)v.y, (float)v.z);
}

static inline ochre_dvec3 ochre_dvec3_add(ochre_dvec3 a, ochre_dvec3 b)
{
    return ochre_dv3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline ochre_dvec3 ochre_dvec3_sub(ochre_dvec3 a, ochre_dvec3 b)
{
    return ochre_dv3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline bool ochre_dvec3_is_zero(ochre_dvec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline ochre_vec2 ochre_v2(float x, float y)
{
    ochre_vec2 v = {x, y};
    return v;
}

static inline ochre_vec2 ochre_vec2_add(ochre_vec2 a, ochre_vec2 b)
{
    return ochre_v2(a.x + b.x, a.y + b.y);
}

static inline ochre_vec2 ochre_vec2_sub(ochre_vec2 a, ochre_vec2 b)
{
    return ochre_v2(a.x - b.x, a.y - b.y);
}

static inline ochre_vec2 ochre_vec2_scale(ochre_vec2 v, float factor)
{
    return ochre_v2(v.x * factor, v.y * factor);
}

static inline float ochre_vec2_dot(ochre_vec2 a, ochre_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline ochre_vec2 ochre_vec2_lerp(ochre_vec2 a, ochre_vec2 b, float t)
{
    return ochre_v2(ochre_lerp(a.x, b.x, t), ochre_lerp(a.y, b.y, t));
}

static inline float ochre_vec2_length(ochre_vec2 v)
{
    return (float)sqrt((double)v.x * v.x + (double)v.y * v.y);
}

/* Zero stays zero. */
static inline ochre_vec2 ochre_vec2_normalize(ochre_vec2 v)
{
    double length = sqrt((double)v.x * v.x + (double)v.y * v.y);
    double factor = length > 0 ? 1 / length : 0;
    return ochre_v2((float)(v.x * factor), (float)(v.y * factor));
}

static inline ochre_vec4 ochre_v4(float x, float y, float z, float w)
{
    ochre_vec4 v = {x, y, z, w};
    return v;
}

static inline ochre_vec4 ochre_vec4_add(ochre_vec4 a, ochre_vec4 b)
{
    return ochre_v4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

static inline ochre_vec4 ochre_vec4_sub(ochre_vec4 a, ochre_vec4 b)
{
    return ochre_v4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

static inline ochre_vec4 ochre_vec4_scale(ochre_vec4 v, float factor)
{
    return ochre_v4(v.x * factor, v.y * factor, v.z * factor, v.w * factor);
}

static inline float ochre_vec4_dot(ochre_vec4 a, ochre_vec4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline ochre_vec4 ochre_vec4_lerp(ochre_vec4 a, ochre_vec4 b, float t)
{
    return ochre_v4(ochre_lerp(a.x, b.x, t), ochre_lerp(a.y, b.y, t), ochre_lerp(a.z, b.z, t), ochre_lerp(a.w, b.w, t));
}

/* Quaternions. Functions take unit ones, except ochre_quat_normalize and ochre_quat_mul. */

static inline ochre_quat ochre_quat_identity(void)
{
    ochre_quat q = {0, 0, 0, 1};
    return q;
}

/* Rotates by `b`, then by `a`. */
static inline ochre_quat ochre_quat_mul(ochre_quat a, ochre_quat b)
{
    ochre_quat q = {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                    a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    return q;
}

/* The opposite rotation. */
static inline ochre_quat ochre_quat_conjugate(ochre_quat q)
{
    ochre_quat opposite = {-q.x, -q.y, -q.z, q.w};
    return opposite;
}

static inline ochre_vec3 ochre_quat_rotate(ochre_quat q, ochre_vec3 v)
{
    ochre_vec3 axis = ochre_v3(q.x, q.y, q.z);
    ochre_vec3 twice = ochre_vec3_scale(ochre_vec3_cross(axis, v), 2);
    return ochre_vec3_add(v, ochre_vec3_add(ochre_vec3_scale(twice, q.w), ochre_vec3_cross(axis, twice)));
}

/* Zero becomes the identity. */
OCHRE_API ochre_quat ochre_quat_normalize(ochre_quat q);

/* Counter-clockwise, seen from the tip of `axis`, which may have any length. A zero axis gives the identity. */
OCHRE_API ochre_quat ochre_quat_axis_angle(ochre_vec3 axis, float angle);

/* Rolls about Z, then pitches about X, then yaws about Y. */
OCHRE_API ochre_quat ochre_quat_euler(float yaw, float pitch, float roll);

/* Turns -Z to `forward`, and +Y as near to `up` (zero: +Y) as it can be. When the two are parallel, +Y turns to -Z,
 * or stays if `forward` lies along Z. */
OCHRE_API ochre_quat ochre_quat_look_at(ochre_vec3 forward, ochre_vec3 up);

/* The shortest rotation from one direction to another. They may have any length. */
OCHRE_API ochre_quat ochre_quat_between(ochre_vec3 from, ochre_vec3 to);

/* At a steady rate, the short way round. */
OCHRE_API ochre_quat ochre_quat_slerp(ochre_quat a, ochre_quat b, float t);

/* Matrices. */

/* Takes +X, +Y and +Z to these axes, and the origin to `origin`. */
static inline ochre_mat4 ochre_mat4_from_axes(ochre_vec3 x, ochre_vec3 y, ochre_vec3 z, ochre_vec3 origin)
{
#ifdef __GNUC__
    /* A processor stalls on copying a column that has just been stored in parts. */
    typedef float column __attribute__((vector_size(16)));
#else
    typedef ochre_vec4 column;
#endif
    column columns[4] = {{x.x, x.y, x.z, 0}, {y.x, y.y, y.z, 0}, {z.x, z.y, z.z, 0}, {origin.x, origin.y, origin.z, 1}};
    ochre_mat4 m;
    memcpy(&m, columns, sizeof m);
    return m;
}

/* Scales, then moves: a shape one unit across fills the box of this centre and size. */
static inline ochre_mat4 ochre_mat4_place(ochre_vec3 center, ochre_vec3 size)
{
    return ochre_mat4_from_axes(ochre_v3(size.x, 0, 0), ochre_v3(0, size.y, 0), ochre_v3(0, 0, size.z), center);
}

static inline ochre_mat4 ochre_mat4_scale(ochre_vec3 factors)
{
    return ochre_mat4_place(ochre_v3(0, 0, 0), factors);
}

static inline ochre_mat4 ochre_mat4_translate(ochre_vec3 offset)
{
    return ochre_mat4_place(offset, ochre_v3(1, 1, 1));
}

static inline ochre_mat4 ochre_mat4_identity(void)
{
    return ochre_mat4_scale(ochre_v3(1, 1, 1));
}

/* Columns 0 to 2 are the axes, and 3 is the translation. */
static inline ochre_vec3 ochre_mat4_column(ochre_mat4 m, int column)
{
    return ochre_v3(m.m[4 * column], m.m[4 * column + 1], m.m[4 * column + 2]);
}

/* Applies `b`, then `a`. */
static inline ochre_mat4 ochre_mat4_mul(ochre_mat4 a, ochre_mat4 b)
{
    ochre_mat4 product;
    for (int column = 0; column < 16; column += 4)
        for (int row = 0; row < 4; row++)
            product.m[column + row] = a.m[row] * b.m[column] + a.m[4 + row] * b.m[column + 1] +
                                      a.m[8 + row] * b.m[column + 2] + a.m[12 + row] * b.m[column + 3];
    return product;
}

static inline ochre_vec4 ochre_mat4_apply(ochre_mat4 m, ochre_vec4 v)
{
    return ochre_v4(m.m[0] * v.x + m.m[4] * v.y + m.m[8] * v.z + m.m[12] * v.w,
                    m.m[1] * v.x + m.m[5] * v.y + m.m[9] * v.z + m.m[13] * v.w,
                    m.m[2] * v.x + m.m[6] * v.y + m.m[10] * v.z + m.m[14] * v.w,
                    m.m[3] * v.x + m.m[7] * v.y + m.m[11] * v.z + m.m[15] * v.w);
}

/* Leaves out the translation. */
static inline ochre_vec3 ochre_mat4_direction(ochre_mat4 m, ochre_vec3 v)
{
    return ochre_v3(m.m[0] * v.x + m.m[4] * v.y + m.m[8] * v.z, m.m[1] * v.x + m.m[5] * v.y + m.m[9] * v.z,
                    m.m[2] * v.x + m.m[6] * v.y + m.m[10] * v.z);
}

/* Does not divide by w: for a projection, use ochre_mat4_apply. */
static inline ochre_vec3 ochre_mat4_point(ochre_mat4 m, ochre_vec3 point)
{
    return ochre_vec3_add(ochre_mat4_direction(m, point), ochre_mat4_column(m, 3));
}

OCHRE_API ochre_mat4 ochre_mat4_rotate(float angle, ochre_vec3 axis);

/* Scales, then rotates, then translates. `rotation` may have any length; zero means none. */
OCHRE_API ochre_mat4 ochre_mat4_trs(ochre_vec3 translation, ochre_quat rotation, ochre_vec3 scale);

OCHRE_API ochre_mat4 ochre_mat4_transpose(ochre_mat4 m);

/* All zeros if there is none. */
OCHRE_API ochre_mat4 ochre_mat4_inverse(ochre_mat4 m);

/* Whether `m` turns a right hand into a left one, and so reverses the winding of triangles. */
OCHRE_API bool ochre_mat4_mirrors(ochre_mat4 m);

/* The matrix for normals: the inverse transpose up to a positive factor, so normalise what it gives. It exists even
 * when `m` flattens one axis. */
OCHRE_API ochre_mat4 ochre_mat4_for_normals(ochre_mat4 m);

/* Undoes ochre_mat4_trs. A mirror becomes a negative X scale, and shear is lost. */
OCHRE_API ochre_transform ochre_mat4_decompose(ochre_mat4 m);

/* Transforms. */

static inline ochre_transform ochre_transform_at(float x, float y, float z)
{
    ochre_transform transform = {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}};
    return transform;
}

static inline ochre_transform ochre_transform_identity(void)
{
    return ochre_transform_at(0, 0, 0);
}

static inline ochre_transform ochre_transform_moved(ochre_transform transform, ochre_vec3 offset)
{
    transform.position = ochre_vec3_add(transform.position, offset);
    return transform;
}

static inline ochre_transform ochre_transform_scaled(ochre_transform transform, float factor)
{
    transform.scale = ochre_vec3_scale(transform.scale, factor);
    return transform;
}

static inline ochre_mat4 ochre_transform_matrix(ochre_transform transform)
{
    return ochre_mat4_trs(transform.position, transform.rotation, transform.scale);
}

/* Turns it where it stands, about an axis of its parent's space. */
OCHRE_API ochre_transform ochre_transform_rotated(ochre_transform transform, ochre_vec3 axis, float angle);

/* Where its -Z axis points, as a unit vector. */
OCHRE_API ochre_vec3 ochre_transform_forward(ochre_transform transform);

/* The world matrix of the last of `count` transforms, each the child of the one before. */
OCHRE_API ochre_mat4 ochre_transform_chain(const ochre_transform *root_first, size_t count);

/* Boxes. */

static inline ochre_box ochre_box_empty(void)
{
    ochre_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    return box;
}

static inline bool ochre_box_is_empty(ochre_box box)
{
    return !(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z);
}

static inline ochre_box ochre_box_add_point(ochre_box box, ochre_vec3 point)
{
    ochre_box grown = {ochre_vec3_min(point, box.min), ochre_vec3_max(point, box.max)};
    return grown;
}

/* An empty operand must be ochre_box_empty(). */
static inline ochre_box ochre_box_union(ochre_box a, ochre_box b)
{
    ochre_box both = {ochre_vec3_min(a.min, b.min), ochre_vec3_max(a.max, b.max)};
    return both;
}

/* Zero for an empty box. */
static inline ochre_vec3 ochre_box_center(ochre_box box)
{
    return ochre_box_is_empty(box) ? ochre_v3(0, 0, 0) : ochre_vec3_lerp(box.min, box.max, 0.5f);
}

/* Zero for an empty box. */
static inline ochre_vec3 ochre_box_size(ochre_box box)
{
    return ochre_box_is_empty(box) ? ochre_v3(0, 0, 0) : ochre_vec3_sub(box.max, box.min);
}

/* The box round the moved corners. Empty stays empty. */
OCHRE_API ochre_box ochre_box_transform(ochre_mat4 m, ochre_box box);

/* Colours. */

/* The sRGB curve, with 1 for white on both sides. */
OCHRE_API float ochre_srgb_to_linear(float encoded);
OCHRE_API float ochre_linear_to_srgb(float linear);

/* An opaque colour from sRGB bytes, as a colour picker shows them. */
OCHRE_API ochre_color ochre_rgb(uint8_t red, uint8_t green, uint8_t blue);

static inline ochre_color ochre_color_with_alpha(ochre_color color, float alpha)
{
    color.a = alpha;
    return color;
}

#endif
