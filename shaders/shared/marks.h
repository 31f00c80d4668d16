/* Decals, outlines and x-ray. */
#ifndef SHARED_MARKS_H
#define SHARED_MARKS_H

#include "shading.h"

STRUCT(decal)
{
    vec3 center; /* world space */
    float radius;
    vec4 rows[3]; /* XYZ: from an offset from the centre to the box, which spans -0.5 to 0.5 */
    vec4 tint;
    vec3 up;
    uint ignored_layers;
    uint material;
    uint padding[3];
};
DECLARE_POINTER(decal, 16);

STRUCT(decals_args)
{
    READER(decal) decals;
    uint count;
    gbuffer_indices source;
    gbuffer_indices result; /* the same images */
};

/* The steps of the marks kernel. */
CONSTANT(MARKS_SEED, 0);
CONSTANT(MARKS_ROWS, 1);
CONSTANT(MARKS_COLUMNS, 2);

STRUCT(marks_args)
{
    READER(uvec2) marks;  /* the visibility buffer of the marked draws alone */
    READER(uvec2) opaque; /* that of the scene */
    POINTER(uint) seeds;
    POINTER(uint) row_seeds; /* the best seed in each pixel's row */
    uint search;             /* pixels each way; zero when there are no outlines */
    uint source;
    uint result; /* the same image */
};

#endif
