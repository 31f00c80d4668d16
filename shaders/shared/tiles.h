/* The arguments of the kernel that puts tiles together. */
#ifndef SHARED_TILES_H
#define SHARED_TILES_H

#include "language.h"

/* Its modes: what a texel takes of its pixels. */
CONSTANT(GATHER_MEAN, 0);
CONSTANT(GATHER_MIDDLE, 1);
CONSTANT(GATHER_NORMAL, 2); /* the middle thin record's last word, which is its face normal */

STRUCT(gather_args)
{
    uint source;
    uint result;
    uvec2 corner;     /* of the source, in the picture's pixels */
    uvec2 first, end; /* the pixels to take */
    uint stride;
};

#endif
