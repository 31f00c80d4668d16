#include "kit/font.h"
#include "resources/checks.h"
#include "scene/scene.h"

#include <ochre/debug.h>

#include <stdarg.h>
#include <stdio.h>

enum {
    CORNER_COUNT = 8,
    CIRCLE_SEGMENTS = 48,
    PRINTF_BYTES = 4096,
};

void ochre_debug_line_width(ochre_context *gfx, float width)
{
    if (is_length(width))
        gfx->scene->queue.canvas.line_width = width;
    else
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the width is negative or not finite", __func__);
}

static bool check(ochre_context *gfx, const vec3 *points, size_t count, ochre_color color)
{
    bool is_finite = color_is_finite(color);
    for (size_t i = 0; i < count; i++)
        is_finite &= ochre_vec3_is_finite(points[i]);
    if (!is_finite)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a debug shape is skipped: a point or its colour is not finite");
    return is_finite;
}

static void add_line(ochre_context *gfx, vec3 from, vec3 to, uvec2 color)
{
    canvas_add_line(gfx, &(canvas_line){from, to, color, gfx->scene->queue.canvas.line_width});
}

void ochre_debug_line(ochre_context *gfx, ochre_vec3 from, ochre_vec3 to, ochre_color color)
{
    if (check(gfx, (vec3[]){from, to}, 2, color)) add_line(gfx, from, to, canvas_color(color));
}

/* An edge joins two corners whose indices differ in one bit. */
static void add_edges(ochre_context *gfx, const vec3 corners[CORNER_COUNT], ochre_color color)
{
    if (!check(gfx, corners, CORNER_COUNT, color)) return;
    for (int corner = 0; corner < CORNER_COUNT; corner++)
        for (int bit = 1; bit < CORNER_COUNT; bit *= 2)
            if (!(corner & bit)) add_line(gfx, corners[corner], corners[corner | bit], canvas_color(color));
}

static vec3 cube_corner(int index)
{
    return (vec3){index & 1 ? 0.5f : -0.5f, index & 2 ? 0.5f : -0.5f, index & 4 ? 0.5f : -0.5f};
}

void ochre_debug_cube(ochre_context *gfx, ochre_mat4 world_from_cube, ochre_color color)
{
    vec3 corners[CORNER_COUNT];
    for (int i = 0; i < CORNER_COUNT; i++)
        corners[i] = ochre_mat4_point(world_from_cube, cube_corner(i));
    add_edges(gfx, corners, color);
}

void ochre_debug_box(ochre_context *gfx, ochre_box box, ochre_color color)
{
    if (ochre_box_is_empty(box)) return;
    ochre_debug_cube(gfx, ochre_mat4_place(ochre_box_center(box), ochre_box_size(box)), color);
}

void ochre_debug_sphere(ochre_context *gfx, ochre_vec3 center, float radius, ochre_color color)
{
    if (!check(gfx, (vec3[]){center, {radius}}, 2, color)) return;
    vec2 from = {radius, 0};
    for (int i = 1; i <= CIRCLE_SEGMENTS; i++) {
        float angle = 2 * OCHRE_PI * (float)i / CIRCLE_SEGMENTS;
        vec2 to = {radius * cosf(angle), radius * sinf(angle)};
        const vec3 ends[][2] = {{{from.x, from.y, 0}, {to.x, to.y, 0}},
                                {{0, from.x, from.y}, {0, to.x, to.y}},
                                {{from.y, 0, from.x}, {to.y, 0, to.x}}};
        for (size_t circle = 0; circle < COUNT_OF(ends); circle++)
            add_line(gfx, ochre_vec3_add(center, ends[circle][0]), ochre_vec3_add(center, ends[circle][1]),
                     canvas_color(color));
        from = to;
    }
}

void ochre_camera_corners(const ochre_camera *camera, float aspect, ochre_vec3 corners[8])
{
    ochre_camera full = ochre_camera_resolve(camera);
    float far = isinf(full.z_far) ? ochre_vec3_distance(full.position, full.target) : full.z_far;
    ochre_mat4 world_from_view = ochre_mat4_inverse(ochre_camera_view_from_world(camera));
    for (int i = 0; i < CORNER_COUNT; i++) {
        float distance = i & 4 ? far : full.z_near;
        float height = 2 * (full.ortho_half_height > 0 ? full.ortho_half_height : tanf(full.fov_y / 2) * distance);
        vec3 side = cube_corner(i);
        float width = height * (full.aspect > 0 ? full.aspect : aspect);
        corners[i] = ochre_mat4_point(
            world_from_view, (vec3){(side.x + full.shift.x) * width, (side.y + full.shift.y) * height, -distance});
    }
}

void ochre_debug_frustum(ochre_context *gfx, const ochre_camera *camera, float aspect, ochre_color color)
{
    const char *problem = ochre_camera_problem(camera);
    if (problem) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: %s", __func__, problem);
        return;
    }
    vec3 corners[CORNER_COUNT];
    ochre_camera_corners(camera, aspect, corners);
    add_edges(gfx, corners, color);
}

void ochre_debug_axes(ochre_context *gfx, ochre_mat4 world_from_local, float size)
{
    static const ochre_color colors[] = {{1, 0.02f, 0.02f, 1}, {0.02f, 1, 0.02f, 1}, {0.02f, 0.1f, 1, 1}};
    vec3 origin = ochre_mat4_column(world_from_local, 3);
    for (int axis = 0; axis < 3; axis++) {
        vec3 along = ochre_vec3_scale(ochre_mat4_column(world_from_local, axis), size);
        ochre_debug_line(gfx, origin, ochre_vec3_add(origin, along), colors[axis]);
    }
}

void ochre_debug_text(ochre_context *gfx, float x, float y, const char *text)
{
    draw_debug_text(gfx, text, (vec2){x, y}, (vec2){0});
}

void ochre_debug_printf(ochre_context *gfx, float x, float y, const char *format, ...)
{
    char text[PRINTF_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ochre_debug_text(gfx, x, y, text);
}

void ochre_debug_text_3d(ochre_context *gfx, ochre_vec3 point, const char *text)
{
    if (!check(gfx, &point, 1, (ochre_color){0}) ||
        !canvas_begin_run(gfx, (canvas_run){.is_anchored = true, .anchor = point}))
        return;
    draw_debug_text(gfx, text, (vec2){0}, (vec2){0.5f, 0.5f});
    canvas_end_run(gfx);
}
