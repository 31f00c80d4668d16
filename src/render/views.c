#include "render/views.h"

#include <math.h>

static vec4 row(ochre_vec3 direction, float scale, float constant)
{
    return (vec4){direction.x * scale, direction.y * scale, direction.z * scale, constant};
}

static vec4 add_scaled(vec4 a, vec4 b, float scale)
{
    return (vec4){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z, a.w + scale * b.w};
}

static vec4 normalized_plane(vec4 plane)
{
    return add_scaled((vec4){0}, plane, 1 / ochre_vec3_length(ochre_v3(plane.x, plane.y, plane.z)));
}

static void set_depth(const lens *lens, view *view)
{
    float span = lens->z_far - lens->z_near;
    if (lens->orthographic) {
        view->rows[2] = row(lens->forward, -1 / span, lens->z_far / span);
        view->distance_from_depth = (vec4){-span, lens->z_far, 0, 1};
        return;
    }
    float at_infinity = lens->z_near / span;
    float scale = lens->z_near * (1 + at_infinity);
    view->rows[2] = row(lens->forward, -at_infinity, scale);
    view->distance_from_depth = (vec4){0, scale, 1, at_infinity};
}

static void set_side_planes(view *view)
{
    for (int side = 0; side < 4; side++) {
        vec4 border = add_scaled((vec4){0}, view->rows[3], 0.5f * (float)(side < 2 ? view->size.x : view->size.y));
        view->planes[side] = normalized_plane(add_scaled(border, view->rows[side / 2], side % 2 ? 1 : -1));
    }
}

view view_from_lens(const lens *lens)
{
    ochre_vec2 half = {0.5f * (float)lens->width, 0.5f * (float)lens->height};
    float pixel_width = lens->pixel_width > 0 ? lens->pixel_width : lens->pixel_size;
    view view = {
        .pixel_size = lens->pixel_size,
        .size = {lens->width, lens->height},
        .flags = lens->orthographic ? VIEW_ORTHOGRAPHIC : 0,
        .origin = lens->origin,
        .far_distance = lens->cull_distance > 0 ? lens->cull_distance : lens->z_far,
        .forward = lens->forward,
        .step_x = ochre_vec3_scale(lens->right, pixel_width),
        .step_y = ochre_vec3_scale(lens->up, -lens->pixel_size),
        .half_diagonal =
            hypotf(pixel_width * (half.x + fabsf(lens->shift.x)), lens->pixel_size * (half.y + fabsf(lens->shift.y))),
    };
    view.corner = ochre_vec3_add(ochre_vec3_scale(view.step_x, -half.x - lens->shift.x),
                                 ochre_vec3_scale(view.step_y, -half.y - lens->shift.y));
    vec4 w = lens->orthographic ? (vec4){0, 0, 0, 1} : row(lens->forward, 1, 0);
    view.rows[0] = add_scaled(row(lens->right, 1 / pixel_width, 0), w, lens->shift.x);
    view.rows[1] = add_scaled(row(lens->up, -1 / lens->pixel_size, 0), w, lens->shift.y);
    view.rows[3] = w;
    set_depth(lens, &view);

    set_side_planes(&view);
    view.planes[4] = row(lens->forward, 1, -lens->z_near);
    view.planes[5] = isinf(view.far_distance) ? (vec4){0, 0, 0, 1} : row(lens->forward, -1, view.far_distance);
    return view;
}

view view_from_camera(const ochre_camera *camera, uint32_t width, uint32_t height)
{
    ochre_camera resolved = ochre_camera_resolve(camera);
    ochre_mat4 turn = ochre_camera_view_from_world(camera);
    const float *m = turn.m;
    bool orthographic = resolved.ortho_half_height > 0;
    float span = 2 * (orthographic ? resolved.ortho_half_height : tanf(resolved.fov_y / 2));
    view seen = view_from_lens(&(lens){
        .origin = resolved.position,
        .right = {m[0], m[4], m[8]},
        .up = {m[1], m[5], m[9]},
        .forward = {-m[2], -m[6], -m[10]},
        .orthographic = orthographic,
        .pixel_size = span / (float)height,
        .pixel_width = span * resolved.aspect / (float)width,
        .shift = {-resolved.shift.x * (float)width, resolved.shift.y * (float)height},
        .width = width,
        .height = height,
        .z_near = resolved.z_near,
        .z_far = resolved.z_far,
    });
    seen.ignored_layers = camera->ignored_layers;
    return seen;
}

view view_shifted(view view, ochre_vec2 pixels)
{
    view.rows[0] = add_scaled(view.rows[0], view.rows[3], pixels.x);
    view.rows[1] = add_scaled(view.rows[1], view.rows[3], pixels.y);
    view.corner = ochre_vec3_sub(
        view.corner, ochre_vec3_add(ochre_vec3_scale(view.step_x, pixels.x), ochre_vec3_scale(view.step_y, pixels.y)));
    return view;
}

view view_region(const view *whole, ochre_vec2 corner, uvec2 size, float stride)
{
    view part = view_shifted(*whole, ochre_vec2_scale(corner, -1));
    const float shifts[] = {(float)whole->size.x / stride - (float)size.x,
                            (float)whole->size.y / stride - (float)size.y};
    for (int axis = 0; axis < 2; axis++)
        part.rows[axis] =
            add_scaled(add_scaled((vec4){0}, part.rows[axis], 1 / stride), part.rows[3], shifts[axis] / 2);
    part.size = size;
    part.pixel_size *= stride;
    part.step_x = ochre_vec3_scale(part.step_x, stride);
    part.step_y = ochre_vec3_scale(part.step_y, stride);
    set_side_planes(&part);
    return part;
}

view view_resized(view view, uvec2 size)
{
    float across = (float)size.x / (float)view.size.x;
    float down = (float)size.y / (float)view.size.y;
    view.first_texel = view.first_texel / (view.size.x * view.size.y) * size.x * size.y;
    view.size = size;
    view.rows[0] = add_scaled((vec4){0}, view.rows[0], across);
    view.rows[1] = add_scaled((vec4){0}, view.rows[1], down);
    view.step_x = ochre_vec3_scale(view.step_x, 1 / across);
    view.step_y = ochre_vec3_scale(view.step_y, 1 / down);
    view.pixel_size /= down;
    return view;
}

bool views_match(const view *a, const view *b)
{
    return a->flags == b->flags && a->ignored_layers == b->ignored_layers && ochre_vec3_equal(a->origin, b->origin) &&
           ochre_vec3_equal(a->corner, b->corner) && ochre_vec3_equal(a->step_x, b->step_x) &&
           ochre_vec3_equal(a->step_y, b->step_y);
}

void lens_aim(lens *lens, ochre_vec3 direction)
{
    ochre_vec3 reference = fabsf(direction.y) < 0.999f ? ochre_v3(0, 1, 0) : ochre_v3(0, 0, -1);
    lens->forward = direction;
    lens->right = ochre_vec3_normalize(ochre_vec3_cross(direction, reference));
    lens->up = ochre_vec3_cross(lens->right, direction);
}

bool view_holds_sphere(const view *view, ochre_vec3 center, float radius)
{
    ochre_vec3 relative = ochre_vec3_sub(center, view->origin);
    for (const vec4 *plane = view->planes; plane < view->planes + 6; plane++)
        if (ochre_vec3_dot(ochre_v3(plane->x, plane->y, plane->z), relative) + plane->w < -radius) return false;
    return true;
}
