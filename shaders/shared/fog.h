/* Fog as the GPU holds it. */
#ifndef SHARED_FOG_H
#define SHARED_FOG_H

#include "language.h"

STRUCT(fog_record)
{
    vec3 color; /* less the sky's share */
    float density;
    vec2 ramp;    /* distance * x + y */
    float height; /* above the first camera's origin */
    float falloff;
    float sky;
    float delay; /* the distance at which the density begins */
};

/* A camera's view is cut into columns of a few pixels a side, and those into slices, which make froxels. The slices
 * are squares of one image. The last stands for all that is beyond the grid's reach. */
CONSTANT(FOG_SLICES_A_ROW, 8);
CONSTANT(FOG_SLICES, FOG_SLICES_A_ROW *FOG_SLICES_A_ROW);
CONSTANT(FOG_FAR_SLICE, FOG_SLICES - 1);
CONSTANT(MAX_FOG_VOLUMES, 1024);

STRUCT(volumetric_record)
{
    uint image;       /* zero: there is no volumetric fog */
    uint column_side; /* pixels */
    uvec2 first_column, column_counts;

    /* Slice k starts at scale * (exp2(k * octaves) - 1) along the view's axis. */
    float scale, octaves;
    float reach;

    vec3 color;
    float density;
    float height; /* above the first camera's origin */
    float falloff;
    float forward;
    vec3 strengths; /* of suns, lamps and ambient light */
    uint volumes_hash;
};

STRUCT(fog_volume)
{
    vec3 axes[3]; /* the world's, in its own space, where it spans -1 to 1 */
    vec3 center;
    float radius;
    vec3 color;
    float density;
    float hardness; /* one over its softness */
    uint is_round;
    float padding;
};
DECLARE_POINTER(fog_volume, 16);

/* The means over those of its rays that the camera can see. */
STRUCT(froxel)
{
    uvec2 halves; /* the exposed light that it would show if it were opaque, and its optical depth */
    float weight; /* of those rays */
};
DECLARE_POINTER(froxel, 4);

STRUCT(froxel_args)
{
    POINTER(froxel) froxels; /* a column's lie together */
    READER(fog_volume) volumes;
    uint volume_count;
    uint depth, result;
};

#endif
