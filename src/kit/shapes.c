/* View units, sprites and plain 2D shapes. */
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/texture.h"
#include "scene/scene.h"
#include "scene/warp.h"

#include <ochre/context.h>

#include <math.h>

static vec2 size_in_pixels(const ochre_context *gfx)
{
    return ochre_v2((float)gfx->scene->settings.width, (float)gfx->scene->settings.height);
}

ochre_vec2 ochre_get_view_size(const ochre_context *gfx)
{
    return gfx->scene->queue.canvas.view_size.x > 0 ? gfx->scene->queue.canvas.view_size : size_in_pixels(gfx);
}

static vec2 rescale(vec2 place, vec2 old_size, vec2 size)
{
    return ochre_v2(place.x * (size.x / old_size.x), place.y * (size.y / old_size.y));
}

bool ochre_project(const ochre_context *gfx, ochre_vec3 point, ochre_vec2 *out)
{
    vec2 size = size_in_pixels(gfx);
    const ochre_camera camera = settings_camera(&gfx->scene->settings, 0);
    if (size.x * size.y == 0 || !ochre_camera_project(&camera, size, point, out)) return false;
    warp warp = warp_of_view(&gfx->scene->settings.imaging, size);
    *out = rescale(warp_apply(&warp, *out), size, ochre_get_view_size(gfx));
    return true;
}

ochre_ray ochre_screen_ray(const ochre_context *gfx, ochre_vec2 place)
{
    vec2 size = size_in_pixels(gfx);
    const ochre_camera camera = settings_camera(&gfx->scene->settings, 0);
    if (size.x * size.y == 0) return ochre_camera_screen_ray(&camera, ochre_v2(2, 2), ochre_v2(1, 1));
    warp warp = warp_of_view(&gfx->scene->settings.imaging, size);
    return ochre_camera_screen_ray(&camera, size, warp_undo(&warp, rescale(place, ochre_get_view_size(gfx), size)));
}

static void add(ochre_context *gfx, canvas_shape *shape, ochre_color color, const char *what)
{
    vec2 sum = ochre_vec2_add(ochre_vec2_add(shape->points[0], shape->points[1]), shape->points[2]);
    const vec4 *texels = &shape->texels;
    if (!isfinite(sum.x + sum.y + texels->x + texels->y + texels->z + texels->w) || !color_is_finite(color)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a %s is skipped: its place, size or colour is not finite", what);
        return;
    }
    shape->color = canvas_color(color);
    if (color.a > 0) canvas_add_shape(gfx, shape);
}

void ochre_draw_sprite(ochre_context *gfx, const ochre_sprite *sprite, ochre_color tint)
{
    if (!sprite) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a sprite is skipped: it is null");
        return;
    }
    const texture *texture = pool_get(&gfx->resources.textures, sprite->texture.id);
    if (!texture) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                     "a sprite is skipped: its texture is null, destroyed or another context's");
        return;
    }
    ochre_rect region = sprite->region;
    if (region.width < 0 || region.height < 0) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a sprite is skipped: its region has a negative side");
        return;
    }
    gpu_extent whole = texture->image->desc.size;
    if (region.width == 0 && region.height == 0) region = (ochre_rect){0, 0, (float)whole.width, (float)whole.height};
    if (region.width == 0 || region.height == 0) return;
    vec2 size = sprite->size.x == 0 && sprite->size.y == 0 ? ochre_v2(region.width, region.height) : sprite->size;
    vec2 turn = sprite->rotation == 0 ? ochre_v2(1, 0) : ochre_v2(cosf(sprite->rotation), sinf(sprite->rotation));
    vec2 right = ochre_vec2_scale(turn, size.x / 2);
    vec2 down = ochre_vec2_scale(ochre_v2(-turn.y, turn.x), size.y / 2);
    vec2 to_center = ochre_vec2_add(ochre_vec2_scale(right, 1 - 2 * sprite->pivot.x),
                                    ochre_vec2_scale(down, 1 - 2 * sprite->pivot.y));
    canvas_shape shape = {
        .points = {ochre_vec2_add(sprite->position, to_center), right, down},
        .style = SHAPE_SPRITE | (sprite->nearest || texture->is_nearest ? SHAPE_NEAREST : 0),
        .source = texture->image->texture_index | (texture->tiles ? SOURCE_TILES : 0),
        .texels = {region.x, region.y, region.x + region.width, region.y + region.height},
    };
    workload_show(&gfx->scene->queue.load, texture->source);
    add(gfx, &shape, tint, "sprite");
}

void ochre_draw_rounded_rect(ochre_context *gfx, ochre_rect rect, float radius, ochre_color color)
{
    vec2 half = {rect.width / 2, rect.height / 2};
    canvas_shape shape = {.points = {{rect.x + half.x, rect.y + half.y}, {half.x, 0}, {0, half.y}}, .texels = {radius}};
    add(gfx, &shape, color, "rectangle");
}

void ochre_draw_rect(ochre_context *gfx, ochre_rect rect, ochre_color color)
{
    ochre_draw_rounded_rect(gfx, rect, 0, color);
}

void ochre_draw_line(ochre_context *gfx, ochre_vec2 from, ochre_vec2 to, float width, ochre_color color)
{
    vec2 half = ochre_vec2_scale(ochre_vec2_sub(to, from), 0.5f);
    vec2 aside = ochre_vec2_scale(ochre_vec2_normalize(ochre_v2(-half.y, half.x)), width / 2);
    add(gfx, &(canvas_shape){.points = {ochre_vec2_add(from, half), half, aside}}, color, "line");
}

void ochre_draw_triangle(ochre_context *gfx, ochre_vec2 a, ochre_vec2 b, ochre_vec2 c, ochre_color color)
{
    float area = canvas_turn(a, b, c);
    canvas_shape shape = {.points = {a, area > 0 ? b : c, area > 0 ? c : b}, .style = SHAPE_TRIANGLE};
    if (area != 0) add(gfx, &shape, color, "triangle");
}
