/* The arguments of the kernels that prepare textures and environments. */
#ifndef SHARED_RESOURCES_H
#define SHARED_RESOURCES_H

#include "material.h"

CONSTANT(MIPS_SRGB, 1 << 0);
CONSTANT(MIPS_HALF, 1 << 1);
CONSTANT(MIPS_COVERAGE, 1 << 2);
CONSTANT(MIPS_IN_PLACE, 1 << 3); /* transparent texels take their neighbours' colour; normals lose their alpha */
CONSTANT(MIPS_NORMALS, 1 << 4);  /* alpha is as MAP_HAS_SPREAD says */
CONSTANT(MIPS_CLAMPED, 1 << 5);  /* its opposite edges are not neighbours */
CONSTANT(MIPS_DEEP, 1 << 6);     /* integers of 16 bits */

/* The kernel's mode for an image that can be written, in place of a buffer. */
CONSTANT(MIPS_OF_IMAGE, 1);

STRUCT(mips_args)
{
    POINTER(uint) source;
    POINTER(uint) result;
    uvec2 source_size;
    uvec2 size;
    uint flags;
    uint source_image, source_level, result_image, first_layer;
};

CONSTANT(COMPRESS_GROUP_SIZE, 64);

/* A thread makes one block. The levels follow one another: as RGBA8, each from a multiple of 16 bytes, and as blocks
 * with no gaps. */
STRUCT(compress_args)
{
    READER(uint) texels;
    POINTER(uvec2) blocks;
    uvec2 size;
    uint block_count; /* of all levels */
    uint channel_count;
    uint sources; /* a byte for each channel of the blocks: which of the texels' it holds */
};

STRUCT(hole_map_args)
{
    uint source;
    uint result;
    uvec2 size;
};

CONSTANT(CUBE_FROM_PANORAMA, 0);
CONSTANT(CUBE_HALVE, 1);
CONSTANT(CUBE_SAMPLE_LOBE, 2);
CONSTANT(CUBE_SUM_LOBE, 3);
CONSTANT(CUBE_COPY, 4);

/* A part of a panorama that is dimmed. Zeroed: none. */
STRUCT(panorama_spot)
{
    vec3 direction;
    float radius; /* a chord */
    vec3 ceiling;
};

STRUCT(cube_args)
{
    uint mode;
    uint source;
    uint result;
    uint side;
    uint count; /* samples a side, samples in all, or the side of the level that is summed */
    float source_level;
    float source_side;
    float roughness;
    panorama_spot spot;
};

STRUCT(reflectance_args)
{
    uint result;
};

#endif
