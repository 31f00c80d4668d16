/* The arguments of the passes that shade. Images are indices into the bindless arrays. */
#ifndef SHARED_SHADING_H
#define SHARED_SHADING_H

#include "scene.h"

STRUCT(gbuffer_indices)
{
    uint depth;
    uint thin;
    uint lobes[2];
    uint emission; /* the HDR image, before it is lit */
};

STRUCT(surface_args)
{
    READER(uvec2) visibility;
    POINTER(uint) tile_shaders; /* for each tile, a bit for the custom shaders in it */
    gbuffer_indices gbuffer;
    uint shader_slot;
    uint lit; /* after lighting: the HDR image, to read */
};

/* Live light has a texel for each square of `stride` pixels, and its rays start at the first of them. */
STRUCT(live_images)
{
    uint guides; /* see live/guides.glsl */
    uint matte;  /* an enclosure */
    uint slopes; /* of its brightness, as the normal turns; and the history's age */
    uint gloss;  /* an enclosure */
    uint stride;
};

STRUCT(live_results)
{
    READER(uint) shadows[2]; /* of the suns and of the lamps */
    live_images images;
    uint padding;
};

STRUCT(light_args)
{
    live_results live;
    gbuffer_indices gbuffer;
    uint result;
    uint sun_count; /* zero when volumes do the lighting */
    uint occlusion; /* zero: none */
    uint picture;   /* zero, unless it is to be tone-mapped and encoded here */
    uint tonemap;
    uint dithers;
};

STRUCT(resolve_args)
{
    READER(uvec2) visibility;
    uint samples;
    uint result;
    float white; /* the most that one sample of an edge counts for */
};

/* Kernels with lobes run few threads at a time, so each takes this many pixels, far apart, and loads for
 * all of them at once: empty parts of the frame then cost little. */
CONSTANT(LOBE_TURNS, 4);

/* A light volume is a grid of latitudes and longitudes, with one more ring that closes on the light. */
CONSTANT(VOLUME_RINGS, 6);
CONSTANT(VOLUME_SEGMENTS, 12);
CONSTANT(VOLUME_VERTICES, (VOLUME_RINGS + 1) * VOLUME_SEGMENTS * 6);

CONSTANT(CLUSTER_GROUP_SIZE, 128);

/* In the order of ochre_tonemap. */
CONSTANT(TONEMAP_NEUTRAL, 0);
CONSTANT(TONEMAP_ACES, 1);
CONSTANT(TONEMAP_AGX, 2);

#endif
