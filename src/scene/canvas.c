#include "scene/canvas.h"

#include "base/half.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "scene/scene.h"

static const float DEFAULT_LINE_WIDTH = 1.5f;

_Static_assert((int)BLEND_ADD == OCHRE_PEN_ADD && (int)BLEND_MULTIPLY == OCHRE_PEN_MULTIPLY &&
                   (int)BLEND_SCREEN == OCHRE_PEN_SCREEN,
               "the shader's blend modes are the pen's");

void canvas_restart(canvas *canvas)
{
    canvas->pen = (ochre_pen){0};
    canvas->line_width = DEFAULT_LINE_WIDTH;
    canvas->clips[0] = (canvas_area){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    canvas->clip_depth = 0;
    canvas->run_is_open = false;
    canvas->shapes.count = 0;
    canvas->paints.count = 0;
    canvas->runs.count = 0;
    canvas->lines.count = 0;
}

void canvas_free(const ochre_hooks *hooks, canvas *canvas)
{
    memory_free(hooks, canvas->shapes.items);
    memory_free(hooks, canvas->paints.items);
    memory_free(hooks, canvas->runs.items);
    memory_free(hooks, canvas->lines.items);
    memory_free(hooks, canvas->ranks.items);
}

vec2 canvas_scale(const canvas *canvas, uint32_t width, uint32_t height)
{
    if (canvas->view_size.x == 0) return (vec2){1, 1};
    return (vec2){(float)width / canvas->view_size.x, (float)height / canvas->view_size.y};
}

uvec2 canvas_color(ochre_color color)
{
    return (uvec2){pack_halves(CLAMP(color.r, 0, HALF_MAX), CLAMP(color.g, 0, HALF_MAX)),
                   pack_halves(CLAMP(color.b, 0, HALF_MAX), CLAMP(color.a, 0, 1))};
}

static bool has_room(ochre_context *gfx)
{
    if (canvas_count(&gfx->scene->queue.canvas) < OCHRE_MAX_SHAPES) return true;
    frame_report(gfx, OCHRE_ERROR_LIMIT, "a 2D shape is skipped: the frame has reached the limit of %d",
                 OCHRE_MAX_SHAPES);
    return false;
}

bool canvas_begin_run(ochre_context *gfx, canvas_run run)
{
    canvas *canvas = &gfx->scene->queue.canvas;
    run.first = canvas->shapes.count;
    run.layer = canvas->pen.layer;
    run.clip = canvas->clips[MIN(canvas->clip_depth, OCHRE_MAX_CLIPS)];
    canvas->run_is_open = ARRAY_PUSH(&gfx->hooks, &canvas->runs, run) || frame_check(gfx, OCHRE_ERROR_MEMORY);
    return canvas->run_is_open;
}

void canvas_end_run(ochre_context *gfx)
{
    gfx->scene->queue.canvas.run_is_open = false;
}

void canvas_add_shape(ochre_context *gfx, const canvas_shape *shape)
{
    canvas *canvas = &gfx->scene->queue.canvas;
    if (!has_room(gfx) || (!canvas->run_is_open && !canvas_begin_run(gfx, (canvas_run){0}))) return;
    if (!ARRAY_PUSH(&gfx->hooks, &canvas->shapes, *shape)) {
        frame_check(gfx, OCHRE_ERROR_MEMORY);
        return;
    }
    canvas->runs.items[canvas->runs.count - 1].count++;
    canvas->shapes.items[canvas->shapes.count - 1].style |=
        canvas->pen.blend << SHAPE_BLEND_SHIFT | (canvas->pen.hard_edges ? SHAPE_HARD : 0);
}

void canvas_add_line(ochre_context *gfx, const canvas_line *line)
{
    if (has_room(gfx) && !ARRAY_PUSH(&gfx->hooks, &gfx->scene->queue.canvas.lines, *line))
        frame_check(gfx, OCHRE_ERROR_MEMORY);
}

void ochre_set_view_size(ochre_context *gfx, ochre_vec2 size)
{
    if (is_length(size.x) && is_length(size.y) && (size.x == 0) == (size.y == 0))
        gfx->scene->queue.canvas.view_size = size;
    else
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the sides must be finite, and both positive or both zero",
                     __func__);
}

void ochre_set_canvas_effects(ochre_context *gfx, bool enabled)
{
    gfx->scene->queue.canvas.takes_effects = enabled;
}

void ochre_set_pen(ochre_context *gfx, ochre_pen pen)
{
    canvas *canvas = &gfx->scene->queue.canvas;
    if ((unsigned)pen.blend > OCHRE_PEN_SCREEN) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: blend is not an ochre_pen_blend", __func__);
        return;
    }
    if (pen.layer != canvas->pen.layer) canvas_end_run(gfx);
    canvas->pen = pen;
}

ochre_pen ochre_get_pen(const ochre_context *gfx)
{
    return gfx->scene->queue.canvas.pen;
}

void ochre_push_clip(ochre_context *gfx, ochre_rect rect)
{
    canvas *canvas = &gfx->scene->queue.canvas;
    if (++canvas->clip_depth > OCHRE_MAX_CLIPS) {
        frame_report(gfx, OCHRE_ERROR_LIMIT, "%s: clips nest at most %d deep", __func__, OCHRE_MAX_CLIPS);
        return;
    }
    canvas_area *clip = &canvas->clips[canvas->clip_depth];
    *clip = clip[-1];
    if (!isfinite(rect.x + rect.y + rect.width + rect.height)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the rectangle is not finite", __func__);
        return;
    }
    clip->min = (vec2){MAX(clip->min.x, rect.x), MAX(clip->min.y, rect.y)};
    clip->max = (vec2){MIN(clip->max.x, rect.x + rect.width), MIN(clip->max.y, rect.y + rect.height)};
    canvas_end_run(gfx);
}

void ochre_pop_clip(ochre_context *gfx)
{
    if (gfx->scene->queue.canvas.clip_depth == 0) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: no clip has been pushed in this frame", __func__);
        return;
    }
    gfx->scene->queue.canvas.clip_depth--;
    canvas_end_run(gfx);
}
