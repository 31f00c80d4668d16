/* The two rasterisers behind one interface, for the passes that draw meshlets. */
#pragma once

#include "render/visibility/visibility.h"

/* Every bin of one kind in one list, drawn into one sink. */
typedef struct raster_round {
    const draw_list *list;
    bin_target bins;
    uint32_t sink;
    gpu_buffer *target;
    uint32_t repeat;              /* how many times these bins have been drawn before in this frame */
    uint32_t plane;               /* stencil: only the bins that write this plane */
    gpu_buffer *fragments;        /* transparent ones */
    uint32_t share;               /* SHARE_ */
    const indirect_reads *lights; /* for a sink that shades */
} raster_round;

enum {
    MAX_RASTER_ROUNDS = 3
};

/* The rounds run side by side and share their barriers. They must have different lists, unless a later one settles
 * the ties of an earlier one. */
void rasterise(frame *frame, const visibility *visibility, const raster_round *rounds, uint32_t count);
