/* Quaternions, and the transforms that hold them. */
#include <ochre/math.h>

/* Unit vectors whose cross product is shorter than this are parallel, as far as a float can tell. */
static const float PARALLEL_SINE = 1e-6f;

ochre_vec3 ochre_vec3_perpendicular(ochre_vec3 v)
{
    if (v.x == 0) return ochre_v3(1, 0, 0);
    return ochre_vec3_normalize(fabsf(v.y) > fabsf(v.z) ? ochre_v3(-v.y, v.x, 0) : ochre_v3(v.z, 0, -v.x));
}

ochre_quat ochre_quat_normalize(ochre_quat q)
{
    double length = sqrt((double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z + (double)q.w * q.w);
    if (length == 0) return ochre_quat_identity();
    double factor = 1 / length;
    return (ochre_quat){(float)(q.x * factor), (float)(q.y * factor), (float)(q.z * factor), (float)(q.w * factor)};
}

ochre_quat ochre_quat_axis_angle(ochre_vec3 axis, float angle)
{
    ochre_vec3 part = ochre_vec3_scale(ochre_vec3_normalize(axis), sinf(angle / 2));
    if (ochre_vec3_length(axis) == 0) return ochre_quat_identity();
    return (ochre_quat){part.x, part.y, part.z, cosf(angle / 2)};
}

ochre_quat ochre_quat_euler(float yaw, float pitch, float roll)
{
    ochre_quat about_y = ochre_quat_axis_angle(ochre_v3(0, 1, 0), yaw);
    ochre_quat about_x = ochre_quat_axis_angle(ochre_v3(1, 0, 0), pitch);
    ochre_quat about_z = ochre_quat_axis_angle(ochre_v3(0, 0, 1), roll);
    return ochre_quat_mul(about_y, ochre_quat_mul(about_x, about_z));
}

/* Shepperd (1978): works from the largest component, which is never near zero. */
static ochre_quat quat_from_axes(ochre_vec3 x, ochre_vec3 y, ochre_vec3 z)
{
    float trace = x.x + y.y + z.z;
    if (trace > 0) return ochre_quat_normalize((ochre_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace});
    if (x.x >= y.y && x.x >= z.z)
        return ochre_quat_normalize((ochre_quat){1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y});
    if (y.y >= z.z) return ochre_quat_normalize((ochre_quat){y.x + x.y, 1 + y.y - x.x - z.z, z.y + y.z, z.x - x.z});
    return ochre_quat_normalize((ochre_quat){z.x + x.z, z.y + y.z, 1 + z.z - x.x - y.y, x.y - y.x});
}

ochre_quat ochre_quat_look_at(ochre_vec3 forward, ochre_vec3 up)
{
    if (ochre_vec3_length(forward) == 0) return ochre_quat_identity();
    if (ochre_vec3_length(up) == 0) up = ochre_v3(0, 1, 0);
    ochre_vec3 back = ochre_vec3_scale(ochre_vec3_normalize(forward), -1);
    ochre_vec3 right = ochre_vec3_cross(ochre_vec3_normalize(up), back);
    if (ochre_vec3_length(right) < PARALLEL_SINE)
        right = ochre_vec3_cross(fabsf(back.z) < 0.9f ? ochre_v3(0, 0, -1) : ochre_v3(0, 1, 0), back);
    ochre_vec3 top = ochre_vec3_normalize(ochre_vec3_cross(back, right));
    return quat_from_axes(ochre_vec3_cross(top, back), top, back);
}

ochre_quat ochre_quat_between(ochre_vec3 from, ochre_vec3 to)
{
    from = ochre_vec3_normalize(from);
    to = ochre_vec3_normalize(to);
    /* Equal to cross(from, to), but it keeps its digits when the two are almost opposite. */
    ochre_vec3 axis = ochre_vec3_cross(from, ochre_vec3_add(from, to));
    float sine = ochre_vec3_length(axis);
    float cosine = ochre_vec3_dot(from, to);
    if (sine < PARALLEL_SINE && cosine < 0) axis = ochre_vec3_perpendicular(from);
    return ochre_quat_axis_angle(axis, atan2f(sine, cosine));
}

ochre_quat ochre_quat_slerp(ochre_quat a, ochre_quat b, float t)
{
    const float straight_cosine = 0.9999f; /* above it, the chord is as good as the arc */
    float cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    float of_a = 1 - t;
    float of_b = t;
    if (fabsf(cosine) < straight_cosine) {
        float angle = acosf(fabsf(cosine));
        of_a = sinf(of_a * angle);
        of_b = sinf(of_b * angle);
    }
    if (cosine < 0) of_b = -of_b;
    return ochre_quat_normalize((ochre_quat){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                                             a.w * of_a + b.w * of_b});
}

ochre_transform ochre_mat4_decompose(ochre_mat4 m)
{
    ochre_vec3 axes[3];
    float scale[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = ochre_vec3_normalize(ochre_mat4_column(m, i));
        scale[i] = ochre_vec3_length(ochre_mat4_column(m, i));
    }
    if (ochre_mat4_mirrors(m)) {
        axes[0] = ochre_vec3_scale(axes[0], -1);
        scale[0] = -scale[0];
    }

    /* An axis that was scaled to nothing is rebuilt from those that are left. */
    for (int i = 0; i < 3; i++) {
        if (scale[i] != 0) continue;
        ochre_vec3 next = axes[(i + 1) % 3];
        ochre_vec3 last = axes[(i + 2) % 3];
        axes[i] = ochre_vec3_normalize(ochre_vec3_cross(next, last));
        if (ochre_vec3_length(axes[i]) == 0) axes[i] = ochre_vec3_perpendicular(ochre_vec3_add(next, last));
    }
    return (ochre_transform){
        ochre_mat4_column(m, 3), quat_from_axes(axes[0], axes[1], axes[2]), {scale[0], scale[1], scale[2]}};
}

ochre_transform ochre_transform_rotated(ochre_transform transform, ochre_vec3 axis, float angle)
{
    transform.rotation = ochre_quat_mul(ochre_quat_axis_angle(axis, angle), ochre_quat_normalize(transform.rotation));
    return transform;
}

ochre_vec3 ochre_transform_forward(ochre_transform transform)
{
    return ochre_quat_rotate(ochre_quat_normalize(transform.rotation), ochre_v3(0, 0, -1));
}

ochre_mat4 ochre_transform_chain(const ochre_transform *root_first, size_t count)
{
    ochre_mat4 world = ochre_mat4_identity();
    for (size_t i = 0; i < count; i++)
        world = ochre_mat4_mul(world, ochre_transform_matrix(root_first[i]));
    return world;
}
