/* The 2D shapes and debug lines of a frame. They are kept in view and world units, and know nothing of the
 * image or the camera that they will be drawn with. */
#pragma once

#include "base/memory.h"
#include "shared/canvas.h"

#include <ochre/canvas.h>

typedef struct canvas_area {
    vec2 min, max;
} canvas_area;

/* Consecutive shapes that are placed, clipped and sorted as one. */
typedef struct canvas_run {
    uint32_t first, count;
    int32_t layer;
    canvas_area clip;
    bool is_anchored; /* its places are measured from where the camera shows the anchor */
    vec3 anchor;
} canvas_run;

typedef struct canvas_line {
    vec3 from, to;
    uvec2 color;
    float width;
} canvas_line;

typedef struct canvas_rank {
    uint32_t key;
    uint32_t run;
} canvas_rank;

typedef struct canvas {
    vec2 view_size;
    bool takes_effects;

    ochre_pen pen;
    float line_width;
    canvas_area clips[OCHRE_MAX_CLIPS + 1]; /* the first is everything */
    uint32_t clip_depth;                    /* with pushes that were refused, so that their pops still match */
    bool run_is_open;

    ARRAY(canvas_shape) shapes;
    ARRAY(canvas_paint) paints;
    ARRAY(canvas_run) runs;
    ARRAY(canvas_line) lines;
    ARRAY(canvas_rank) ranks; /* working memory for sorting */
} canvas;

static inline uint32_t canvas_count(const canvas *canvas)
{
    return canvas->shapes.count + canvas->lines.count;
}

/* Positive if the corners run clockwise, as those of a queued triangle must. */
static inline float canvas_turn(vec2 a, vec2 b, vec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

void canvas_restart(canvas *canvas);
void canvas_free(const ochre_hooks *hooks, canvas *canvas);

/* Pixels for each view unit, on an image of this size. */
vec2 canvas_scale(const canvas *canvas, uint32_t width, uint32_t height);

uvec2 canvas_color(ochre_color color);

/* These report their own failures. Shapes go into a plain run, unless another has been begun and not yet ended. */
void canvas_add_shape(ochre_context *gfx, const canvas_shape *shape);
void canvas_add_line(ochre_context *gfx, const canvas_line *line);
bool canvas_begin_run(ochre_context *gfx, canvas_run run);
void canvas_end_run(ochre_context *gfx);
