/* Reflection probes and light grids as the GPU holds them. Positions are from the first camera's origin. */
#ifndef SHARED_PROBES_H
#define SHARED_PROBES_H

#include "language.h"

/* The box round a frame's probes is cut into slabs along each axis. A slab has a bit for each probe that touches it, so
 * three masks give the probes that may hold a point, for any camera and with no pass to find them. */
CONSTANT(PROBE_SLABS, 64);

/* The volume is a box that is rounded by the radius: a sphere has no extent, and a box no radius. */
STRUCT(probe_record)
{
    vec3 center;
    float radius;
    vec3 extent;
    float inverse_margin;
    vec3 eye;   /* from the centre */
    float lift; /* a surface counts as this far off itself, which puts a wall on the side that it faces */
    uint cube;  /* levels as in ambient_light */
    float last_level;
    float intensity;
    uint projects;
};
DECLARE_POINTER(probe_record, 16);

CONSTANT(MAX_LIGHT_GRIDS, 4);
CONSTANT(HARMONIC_COUNT, 9);

/* A grid's texture has a layer for each Y, a row for each Z, and this many runs of X side by side. Red, green and blue
 * have two each for their first eight terms, and share the next. The terms are those of irradiance over pi. Then each
 * axis has two channels: 1 and the place for a wall, and zeroes for none. */
CONSTANT(GRID_SHARED_RUN, 6);
CONSTANT(GRID_WALL_RUN, 7);
CONSTANT(GRID_RUNS, 9);

/* In cells: how wide the step in light at a wall is. */
#define WALL_WIDTH 0.004f

STRUCT(grid_record)
{
    vec3 origin;
    uint texels;
    vec3 inverse_spacing;
    float intensity;
    vec3 last_cell;
    float reach;
};

STRUCT(local_ambient)
{
    grid_record grids[MAX_LIGHT_GRIDS];
    READER(probe_record) probes; /* each covers those after it */
    READER(uint) slab_masks;     /* by word, axis and slab */
    vec3 slab_origin;
    uint probe_words;
    vec3 slabs_a_unit;
    uint grid_count;
};

/* A bake's light has six layers for each place that it sees from. */
CONSTANT(HARMONICS_GROUP_SIZE, 64);

/* What a cell of a grid saw. */
STRUCT(cell_sight)
{
    vec3 sums[HARMONIC_COUNT];
};
DECLARE_POINTER(cell_sight, 4);

STRUCT(bake_args)
{
    POINTER(cell_sight) sights; /* from the first cell's */
    uint light;
    uint side;
    uint first_layer; /* of the probe */
    uint cube;
};

#endif
