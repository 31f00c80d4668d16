/* The one descriptor set, and the copies that feed everything else. */
#ifndef SHARED_BINDINGS_H
#define SHARED_BINDINGS_H

#include "language.h"

CONSTANT(BINDING_TEXTURES, 0);
CONSTANT(BINDING_IMAGES, 1);
CONSTANT(BINDING_SAMPLERS, 2);
CONSTANT(BINDING_CONSTANTS, 3);

/* A sampler's index is the sum of these, the wraps times an ochre_wrap. */
CONSTANT(SAMPLER_NEAREST, 1);
CONSTANT(SAMPLER_ISOTROPIC, 2);
CONSTANT(SAMPLER_WRAP_U, 4);
CONSTANT(SAMPLER_WRAP_V, 12);
CONSTANT(SAMPLER_COUNT, 36);
CONSTANT(SAMPLER_CLAMP, SAMPLER_ISOTROPIC + SAMPLER_WRAP_U + SAMPLER_WRAP_V);
CONSTANT(SAMPLER_PANORAMA, SAMPLER_ISOTROPIC + SAMPLER_WRAP_V);

CONSTANT(COPY_GROUP_SIZE, 256);

STRUCT(copy_piece)
{
    POINTER(uvec4) source; /* null: zeroes */
    POINTER(uvec4) destination;
    uint count;
    uint padding;
};
DECLARE_POINTER(copy_piece, 8);

STRUCT(copy_args)
{
    POINTER(copy_piece) pieces;
    uint count;
};

/* In the push constants, after the arguments of a kernel whose grid may be divided. */
CONSTANT(FIRST_GROUP_OFFSET, 120);

#endif
