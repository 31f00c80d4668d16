#include <ochre/camera.h>

#include "base/common.h"
#include "base/doubles.h"

static const float DEFAULT_FOV_Y_DEGREES = 60;
static const float NEAR_PER_DISTANCE = 0.001f;
static const float MAX_SHIFT = 100;
static const float ORTHO_FAR_PER_SIZE = 100;

typedef struct camera_axes {
    ochre_vec3 right, up, forward;
} camera_axes;

static bool is_orthographic(const ochre_camera *camera)
{
    return camera->ortho_half_height > 0;
}

ochre_camera ochre_camera_resolve(const ochre_camera *camera)
{
    ochre_camera full = *camera;
    float distance = ochre_vec3_distance(full.position, full.target);
    if (ochre_vec3_length(full.up) == 0) full.up = ochre_v3(0, 1, 0);
    if (full.fov_y == 0) full.fov_y = ochre_radians(DEFAULT_FOV_Y_DEGREES);
    if (is_orthographic(&full)) {
        if (full.z_far == 0) full.z_far = ORTHO_FAR_PER_SIZE * MAX(distance, 2 * full.ortho_half_height);
    } else {
        if (full.z_near == 0) full.z_near = NEAR_PER_DISTANCE * distance;
        if (full.z_far == 0) full.z_far = INFINITY;
    }
    return full;
}

const char *ochre_camera_problem(const ochre_camera *camera)
{
    if (!camera) return "it is null";
    if (!dvec3_is_finite(camera->origin)) return "the origin is not finite";
    ochre_camera full = ochre_camera_resolve(camera);
    ochre_vec3 sight = ochre_vec3_sub(full.target, full.position);
    if (!ochre_vec3_is_finite(sight) || !ochre_vec3_is_finite(full.up))
        return "its position, target or up is not finite";
    if (ochre_vec3_length(sight) == 0) return "its position and its target are the same point";
    if (!(full.fov_y > 0 && full.fov_y < OCHRE_PI))
        return "its fov_y is not between 0 and pi (it is in radians), or its intrinsics were not all set";
    if (!isfinite(full.ortho_half_height) || full.ortho_half_height < 0)
        return "its ortho_half_height is negative or not finite";
    if (!(full.aspect >= 0 && isfinite(full.aspect))) return "its aspect is negative or not finite";
    if (!(fabsf(full.shift.x) <= MAX_SHIFT && fabsf(full.shift.y) <= MAX_SHIFT)) return "its shift is not within 100";
    if (!isfinite(full.z_near)) return "its z_near is not finite";
    if (!is_orthographic(&full) && full.z_near <= 0) return "its z_near is not above zero";
    if (!(full.z_far > full.z_near)) return "its z_far is not beyond its z_near";
    if (is_orthographic(&full) && isinf(full.z_far)) return "it is orthographic and its z_far is infinite";
    return NULL;
}

static camera_axes axes_of(const ochre_camera *camera)
{
    const ochre_vec3 origin = {0};
    ochre_quat rotation = ochre_quat_look_at(ochre_vec3_sub(camera->target, camera->position), camera->up);
    ochre_mat4 turned = ochre_mat4_trs(origin, rotation, ochre_v3(1, 1, -1));
    return (camera_axes){ochre_mat4_column(turned, 0), ochre_mat4_column(turned, 1), ochre_mat4_column(turned, 2)};
}

/* Half of what the view spans: at a distance of 1, or everywhere when orthographic. */
static ochre_vec2 half_extent(const ochre_camera *camera, float aspect)
{
    float height = is_orthographic(camera) ? camera->ortho_half_height : tanf(ochre_camera_resolve(camera).fov_y / 2);
    return ochre_v2(height * (camera->aspect > 0 ? camera->aspect : aspect), height);
}

ochre_mat4 ochre_camera_view_from_world(const ochre_camera *camera)
{
    camera_axes axes = axes_of(camera);
    const ochre_vec3 rows[3] = {axes.right, axes.up, ochre_vec3_scale(axes.forward, -1)};
    ochre_mat4 view = ochre_mat4_identity();
    for (int row = 0; row < 3; row++) {
        view.m[row] = rows[row].x;
        view.m[4 + row] = rows[row].y;
        view.m[8 + row] = rows[row].z;
        view.m[12 + row] = -ochre_vec3_dot(rows[row], camera->position);
    }
    return view;
}

ochre_mat4 ochre_camera_clip_from_view(const ochre_camera *camera, float aspect)
{
    ochre_camera full = ochre_camera_resolve(camera);
    ochre_vec2 half = half_extent(camera, aspect);
    float range = full.z_far - full.z_near;
    ochre_mat4 clip = {.m = {[0] = 1 / half.x, [5] = -1 / half.y}};
    if (is_orthographic(camera)) {
        clip.m[12] = -2 * full.shift.x;
        clip.m[13] = 2 * full.shift.y;
        clip.m[10] = 1 / range;
        clip.m[14] = full.z_far / range;
        clip.m[15] = 1;
    } else {
        clip.m[8] = 2 * full.shift.x;
        clip.m[9] = -2 * full.shift.y;
        clip.m[10] = full.z_near / range;
        clip.m[11] = -1;
        clip.m[14] = full.z_near * (1 + clip.m[10]); /* near * far / range, also when far is infinite */
    }
    return clip;
}

ochre_camera ochre_camera_orbit(ochre_vec3 target, float yaw, float pitch, float distance)
{
    ochre_vec3 back = {cosf(pitch) * sinf(yaw), sinf(pitch), cosf(pitch) * cosf(yaw)};
    ochre_camera camera = {
        .position = ochre_vec3_add(target, ochre_vec3_scale(back, distance)),
        .target = target,
        .up = {-sinf(pitch) * sinf(yaw), cosf(pitch), -sinf(pitch) * cosf(yaw)},
    };
    if (ochre_vec3_distance(camera.position, target) == 0) {
        /* Far enough ahead that rounding does not bend the line of sight. */
        float ahead = MAX(1, ochre_vec3_length(target));
        camera.target = ochre_vec3_sub(target, ochre_vec3_scale(back, ahead));
        camera.z_near = NEAR_PER_DISTANCE;
    }
    return camera;
}

bool ochre_camera_mirror(ochre_vec3 eye, ochre_mat4 world_from_quad, ochre_camera *out)
{
    ochre_vec3 across = ochre_mat4_column(world_from_quad, 0);
    ochre_vec3 up = ochre_mat4_column(world_from_quad, 1);
    if (ochre_mat4_mirrors(world_from_quad)) across = ochre_vec3_scale(across, -1);
    ochre_vec3 normal = ochre_vec3_normalize(ochre_vec3_cross(across, up));
    ochre_vec3 offset = ochre_vec3_sub(eye, ochre_mat4_column(world_from_quad, 3));
    float distance = ochre_vec3_dot(offset, normal);
    float width = ochre_vec3_length(across);
    float height = ochre_vec3_length(up);
    ochre_camera camera = {
        .position = ochre_vec3_sub(eye, ochre_vec3_scale(normal, 2 * distance)),
        .target = eye,
        .up = up,
        .fov_y = 2 * atanf(height / (2 * distance)),
        .z_near = distance,
        .aspect = width / height,
        .shift = {ochre_vec3_dot(offset, across) / (width * width), -ochre_vec3_dot(offset, up) / (height * height)},
    };
    if (ochre_camera_problem(&camera)) return false;
    *out = camera;
    return true;
}

bool ochre_camera_project(const ochre_camera *camera, ochre_vec2 view_size, ochre_vec3 point, ochre_vec2 *out)
{
    camera_axes axes = axes_of(camera);
    ochre_vec3 offset = ochre_vec3_sub(point, camera->position);
    float depth = ochre_vec3_dot(offset, axes.forward);
    if (!(is_orthographic(camera) ? depth >= MIN(camera->z_near, 0) : depth > 0)) return false;
    ochre_vec2 half = half_extent(camera, view_size.x / view_size.y);
    if (!is_orthographic(camera)) half = ochre_vec2_scale(half, depth);
    out->x = (1 - 2 * camera->shift.x + ochre_vec3_dot(offset, axes.right) / half.x) * view_size.x / 2;
    out->y = (1 + 2 * camera->shift.y - ochre_vec3_dot(offset, axes.up) / half.y) * view_size.y / 2;
    return true;
}

ochre_ray ochre_camera_screen_ray(const ochre_camera *camera, ochre_vec2 view_size, ochre_vec2 place)
{
    camera_axes axes = axes_of(camera);
    ochre_vec2 half = half_extent(camera, view_size.x / view_size.y);
    ochre_vec2 share = {place.x / view_size.x + camera->shift.x, place.y / view_size.y - camera->shift.y};
    ochre_vec3 aside = ochre_vec3_add(ochre_vec3_scale(axes.right, (2 * share.x - 1) * half.x),
                                      ochre_vec3_scale(axes.up, (1 - 2 * share.y) * half.y));
    if (!is_orthographic(camera))
        return (ochre_ray){camera->position, ochre_vec3_normalize(ochre_vec3_add(axes.forward, aside))};
    ochre_vec3 start = ochre_vec3_add(aside, ochre_vec3_scale(axes.forward, camera->z_near));
    return (ochre_ray){ochre_vec3_add(camera->position, start), axes.forward};
}

/* The eye lies `clearance` inside the plane. */
static ochre_vec4 plane_by_eye(const ochre_camera *camera, ochre_vec3 inward, float clearance)
{
    ochre_vec3 normal = ochre_vec3_normalize(inward);
    return ochre_v4(normal.x, normal.y, normal.z, clearance - ochre_vec3_dot(normal, camera->position));
}

static ochre_vec4 side_plane(const ochre_camera *camera, ochre_vec3 forward, ochre_vec3 inward, float half)
{
    if (is_orthographic(camera)) return plane_by_eye(camera, inward, half);
    return plane_by_eye(camera, ochre_vec3_add(inward, ochre_vec3_scale(forward, half)), 0);
}

ochre_frustum ochre_camera_frustum(const ochre_camera *camera, float aspect)
{
    ochre_camera full = ochre_camera_resolve(camera);
    camera_axes axes = axes_of(camera);
    ochre_vec2 half = half_extent(camera, aspect);
    return (ochre_frustum){{
        side_plane(camera, axes.forward, axes.right, half.x * (1 - 2 * full.shift.x)),
        side_plane(camera, axes.forward, ochre_vec3_scale(axes.right, -1), half.x * (1 + 2 * full.shift.x)),
        side_plane(camera, axes.forward, axes.up, half.y * (1 - 2 * full.shift.y)),
        side_plane(camera, axes.forward, ochre_vec3_scale(axes.up, -1), half.y * (1 + 2 * full.shift.y)),
        plane_by_eye(camera, axes.forward, -full.z_near),
        plane_by_eye(camera, ochre_vec3_scale(axes.forward, -1), full.z_far),
    }};
}

static ochre_vec3 normal_of(ochre_vec4 plane)
{
    return ochre_v3(plane.x, plane.y, plane.z);
}

/* Gribb and Hartmann: each plane is a sum of the matrix's rows. */
ochre_frustum ochre_frustum_of(ochre_mat4 clip_from_world)
{
    static const ochre_vec4 clip_planes[] = {{1, 0, 0, 1}, {-1, 0, 0, 1}, {0, -1, 0, 1},
                                             {0, 1, 0, 1}, {0, 0, -1, 1}, {0, 0, 1, 0}};
    ochre_mat4 rows = ochre_mat4_transpose(clip_from_world);
    ochre_frustum frustum = {0};
    for (size_t i = 0; i < COUNT_OF(clip_planes); i++) {
        ochre_vec4 plane = ochre_mat4_apply(rows, clip_planes[i]);
        float length = ochre_vec3_length(normal_of(plane));
        ochre_vec4 across = frustum.planes[i ^ 1];
        frustum.planes[i] =
            length > 0 ? ochre_vec4_scale(plane, 1 / length) : ochre_v4(-across.x, -across.y, -across.z, INFINITY);
    }
    return frustum;
}

static ochre_vec3 where_planes_meet(ochre_vec4 a, ochre_vec4 b, ochre_vec4 c)
{
    ochre_vec3 along_a = ochre_vec3_cross(normal_of(b), normal_of(c));
    ochre_vec3 sum = ochre_vec3_scale(along_a, a.w);
    sum = ochre_vec3_add(sum, ochre_vec3_scale(ochre_vec3_cross(normal_of(c), normal_of(a)), b.w));
    sum = ochre_vec3_add(sum, ochre_vec3_scale(ochre_vec3_cross(normal_of(a), normal_of(b)), c.w));
    return ochre_vec3_scale(sum, -1 / ochre_vec3_dot(normal_of(a), along_a));
}

void ochre_frustum_corners(const ochre_frustum *frustum, float max_depth, ochre_vec3 corners[8])
{
    ochre_vec4 ends[] = {frustum->planes[4], frustum->planes[5]};
    ends[1].w = fminf(ends[1].w, max_depth - ends[0].w);
    for (int i = 0; i < 8; i++)
        corners[i] = where_planes_meet(frustum->planes[i & 1], frustum->planes[2 + (i >> 1 & 1)], ends[i >> 2]);
}

bool ochre_frustum_sees_point(const ochre_frustum *frustum, ochre_vec3 point)
{
    return ochre_frustum_sees_sphere(frustum, point, 0);
}

bool ochre_frustum_sees_sphere(const ochre_frustum *frustum, ochre_vec3 center, float radius)
{
    for (size_t i = 0; i < COUNT_OF(frustum->planes); i++)
        if (ochre_vec4_dot(frustum->planes[i], ochre_v4(center.x, center.y, center.z, 1)) < -radius) return false;
    return true;
}

bool ochre_frustum_sees_box(const ochre_frustum *frustum, ochre_box box)
{
    if (ochre_box_is_empty(box)) return false;
    for (size_t i = 0; i < COUNT_OF(frustum->planes); i++) {
        ochre_vec4 plane = frustum->planes[i];
        ochre_vec4 innermost = {plane.x > 0 ? box.max.x : box.min.x, plane.y > 0 ? box.max.y : box.min.y,
                                plane.z > 0 ? box.max.z : box.min.z, 1};
        if (ochre_vec4_dot(plane, innermost) < 0) return false;
    }
    return true;
}
