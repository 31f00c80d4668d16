/* The arguments of the transparency kernels. */
#ifndef SHARED_TRANSPARENCY_H
#define SHARED_TRANSPARENCY_H

#include "raster.h"

CONSTANT(SHADED_GLASS_WORDS, 4); /* of 8 bytes; one is enough in a frame without glass */

/* A dispatch over the blocks of lists is this many wide. */
CONSTANT(BLOCKS_A_ROW, 128);

/* Where a thread shades one fragment, each tile's run of the pool is whole subgroups, which light their tile together.
 */
CONSTANT(FRAGMENTS_A_GROUP, 64);

/* The modes of the compositing kernel. */
CONSTANT(KEEPS_TRANSMITTANCE, 1); /* for particles */
CONSTANT(CLEARS_GLASS, 2);

/* A sorted fragment together with all that are in front of it, as they act on a particle behind them. */
STRUCT(transmittance_node)
{
    float distance; /* along the view's axis */
    uint colors[3]; /* for each channel, two halves: the light that they add, and the share that they let through */
};
DECLARE_POINTER(transmittance_node, 16);

STRUCT(transparency_args)
{
    POINTER(fragment_list) lists;
    POINTER(uvec2) fragments;          /* id and depth */
    POINTER(uvec4) sums;               /* for each list of a tile that found the pool full; may be null */
    POINTER(uvec2) shaded;             /* for each fragment, its light, unless compositing shades it */
    POINTER(transmittance_node) nodes; /* for each fragment; null without particles */
    POINTER(uvec2) results;            /* for each list, its pixel's light in halves; null without glass */
    uint is_sorted;                    /* by an earlier dispatch */
    uint shader_slot;
    uint capacity;
    uint opaque;
    uint depth;
    uint surveyed_light; /* these three are what refraction looks at */
    uint surveyed_depth;
    uint blurred;
    uint result;
    uint round;               /* of live light */
    READER(uvec2) visibility; /* of the opaque surfaces, for compositing */
};

STRUCT(halve_args)
{
    uint source;
    float source_level;
    uint result;
    uvec2 size;
};

#endif
