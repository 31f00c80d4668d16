/* 2D shapes, glyphs and debug lines, and the masks that bin them. */
#ifndef SHARED_CANVAS_H
#define SHARED_CANVAS_H

#include "language.h"

/* The low bits of a shape's style. All but triangles are parallelograms. */
CONSTANT(SHAPE_BOX, 0);
CONSTANT(SHAPE_TRIANGLE, 1);
CONSTANT(SHAPE_SPRITE, 2);
CONSTANT(SHAPE_GLYPH, 3);   /* its texels are coverage */
CONSTANT(SHAPE_FIELD, 4);   /* a glyph whose texels are distances */
CONSTANT(SHAPE_PAINTED, 5); /* a triangle with a canvas_paint, whose index is in color.x */
CONSTANT(SHAPE_KIND_MASK, 7);
CONSTANT(SHAPE_BLEND_SHIFT, 3); /* two bits: an ochre_pen_blend */
CONSTANT(SHAPE_HARD, 1 << 5);
CONSTANT(SHAPE_NEAREST, 1 << 6);
CONSTANT(SHAPE_BENT, 1 << 7);     /* it lies in the scene, before the lenses; its bounds are after them */
CONSTANT(SHAPE_TEXTURED, 1 << 8); /* of a painted triangle */
CONSTANT(SHAPE_MIXES_SRGB, 1 << 9);

CONSTANT(SOURCE_TILES, 1 << 23); /* above the texture's index */
CONSTANT(SOURCE_GROWTH_SHIFT, 24);

CONSTANT(BLEND_ADD, 1);
CONSTANT(BLEND_MULTIPLY, 2);
CONSTANT(BLEND_SCREEN, 3);

/* A field holds distances of up to this many texels either side of the edge, from 0 outside to 2 inside. */
CONSTANT(FIELD_SPREAD, 12);

STRUCT(canvas_shape)
{
    /* A triangle's corners. Otherwise the centre and two vectors: as queued, those to the middles of the right and
     * lower sides; on the GPU, those whose dot products with an offset are 1 at these sides. */
    vec2 points[3];
    uint style;
    uint source;  /* the texture; the top byte is how far a field's edge moves out, in 255ths of its spread */
    vec4 texels;  /* left, top, right and bottom; a box has its corners' radius in x */
    uvec2 color;  /* halves, with straight alpha */
    uvec2 bounds; /* the first pixel and one past the last, with x in the low half of each */
};
DECLARE_POINTER(canvas_shape, 16);

/* What varies across a painted triangle, at each of its corners. */
STRUCT(canvas_paint)
{
    vec2 uvs[3];
    uint colors[3]; /* sRGB bytes, with straight alpha */
};
DECLARE_POINTER(canvas_paint, 4);

CONSTANT(CANVAS_GROUP_SIZE, 256);

/* Each column of tiles, and then each row, has a mask with a bit for every shape. A tile's shapes are those in both of
 * its masks, already in order; so there are no lists to size, sort or outgrow. */
STRUCT(canvas_args)
{
    READER(canvas_shape) shapes;
    READER(canvas_paint) paints;
    READER(float) bends; /* of the lenses, in order */
    POINTER(uint) masks;
    uvec2 first_tile;
    uvec2 tile_counts;
    uint shape_count;
    uint last_paint;
    uint word_count; /* in a mask */
    uint source;
    uint result;
    uint bend_count;
    uint is_light; /* the image is linear and premultiplied, not sRGB with straight alpha */
    float gain;
};

#define SHAPE_IS_TRIANGLE(style)                                                                                       \
    (((style)&SHAPE_KIND_MASK) == SHAPE_TRIANGLE || ((style)&SHAPE_KIND_MASK) == SHAPE_PAINTED)

#endif
