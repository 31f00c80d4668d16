/* 2D drawing over the finished picture: by layer, and within a layer in the order of the calls. Places are in view
 * units from the top left, with Y down. Colours are linear with straight alpha, and are shown exactly. */
#ifndef OCHRE_CANVAS_H
#define OCHRE_CANVAS_H

#include "math.h"

#define OCHRE_MAX_CLIPS 32
#define OCHRE_MAX_SHAPES (1 << 22) /* in a frame: sprites, shapes, glyphs and debug lines */

typedef struct ochre_rect {
    float x, y, width, height;
} ochre_rect;

/* How many view units the frame spans; zero: one for each pixel. It applies to the whole frame and lasts. Set it before
 * drawing text, which is fitted to the pixels as it is queued. */
OCHRE_API void ochre_set_view_size(ochre_context *gfx, ochre_vec2 size);
OCHRE_API ochre_vec2 ochre_get_view_size(const ochre_context *gfx);

/* Where the current camera shows a point, in view units and through the view's lens. False for a point behind it. */
OCHRE_API bool ochre_project(const ochre_context *gfx, ochre_vec3 point, ochre_vec2 *out);

/* The reverse, for picking: the ray that a place sees. */
OCHRE_API ochre_ray ochre_screen_ray(const ochre_context *gfx, ochre_vec2 place);

/* While this is on, a frame with no meshes takes its 2D through exposure, the tone mapper and the view's effects. */
OCHRE_API void ochre_set_canvas_effects(ochre_context *gfx, bool enabled);

typedef enum ochre_pen_blend {
    OCHRE_PEN_OVER,
    OCHRE_PEN_ADD,
    OCHRE_PEN_MULTIPLY,
    OCHRE_PEN_SCREEN,
} ochre_pen_blend;

/* Applies to the 2D calls that follow, text included. Each frame starts with a zeroed one. */
typedef struct ochre_pen {
    int32_t layer; /* higher is nearer */
    ochre_pen_blend blend;
    bool hard_edges; /* no anti-aliasing, so that tiles or triangles that share an edge leave no seam */
} ochre_pen;

OCHRE_API void ochre_set_pen(ochre_context *gfx, ochre_pen pen);
OCHRE_API ochre_pen ochre_get_pen(const ochre_context *gfx);

/* Keeps 2D inside this rectangle and all pushed before it, to the nearest pixel. A frame starts with none. */
OCHRE_API void ochre_push_clip(ochre_context *gfx, ochre_rect rect);
OCHRE_API void ochre_pop_clip(ochre_context *gfx);

typedef struct ochre_sprite {
    ochre_texture texture;
    ochre_vec2 position; /* of the pivot */
    ochre_vec2 size;     /* zero: a view unit for each texel. A negative side mirrors it about the pivot */
    ochre_vec2 pivot;    /* (0, 0) is its top left corner, and (0.5, 0.5) its centre */
    float rotation;      /* radians, clockwise */
    ochre_rect region;   /* in texels; zero: the whole texture */
    bool nearest;        /* unfiltered, for pixel art */
} ochre_sprite;

OCHRE_API void ochre_draw_sprite(ochre_context *gfx, const ochre_sprite *sprite, ochre_color tint);

OCHRE_API void ochre_draw_rect(ochre_context *gfx, ochre_rect rect, ochre_color color);

/* A radius of half the shorter side, or more, gives a pill or a circle. */
OCHRE_API void ochre_draw_rounded_rect(ochre_context *gfx, ochre_rect rect, float radius, ochre_color color);

/* It is cut off square at both points. */
OCHRE_API void ochre_draw_line(ochre_context *gfx, ochre_vec2 from, ochre_vec2 to, float width, ochre_color color);

OCHRE_API void ochre_draw_triangle(ochre_context *gfx, ochre_vec2 a, ochre_vec2 b, ochre_vec2 c, ochre_color color);

/* Laid out as Dear ImGui's ImDrawVert. */
typedef struct ochre_vertex_2d {
    ochre_vec2 position;
    ochre_vec2 uv;    /* (0, 0) is the texture's top left corner, and (1, 1) its bottom right */
    uint8_t color[4]; /* sRGB red, green and blue, and straight alpha. It multiplies the texture */
} ochre_vertex_2d;

typedef struct ochre_triangles {
    const ochre_vertex_2d *vertices;
    const void *indices; /* three for each triangle, in either winding; null: the vertices in order */
    uint32_t vertex_count, index_count;
    ochre_texture texture;  /* null: white. Its edges are clamped */
    const ochre_rect *clip; /* as if pushed for this call alone; null: none */
    bool short_indices;     /* uint16_t; otherwise uint32_t */
    bool nearest;           /* unfiltered, for pixel art */
    bool mix_in_srgb;       /* interpolate, tint and blend sRGB values, as UI toolkits expect, and not linear light */
} ochre_triangles;

/* For the output of a UI toolkit. Edges are hard, so triangles that share one leave no seam. The arrays are copied. */
OCHRE_API void ochre_draw_triangles(ochre_context *gfx, const ochre_triangles *triangles);

#endif
