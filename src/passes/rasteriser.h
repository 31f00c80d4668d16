/* The two rasterisers behind one interface, for the passes that draw meshlets. */
#pragma once

#include "passes/frame.h"

/* Every bin of one kind in one list, drawn into one sink. */
typedef struct raster_round {
    const draw_list *list;
    bin_target bins;
    uint32_t sink;
    gpu_buffer *target;
    uint32_t repeat;       /* how many times these bins have been drawn before in this frame */
    uint32_t plane;        /* stencil: only the bins that write this plane */
    gpu_buffer *fragments; /* layers */
    uint32_t share;        /* SHARE_ */
} raster_round;

/* The rounds run side by side and share their barriers. They must have different lists, unless the second weighs the
 * layers that the first fills in. */
void rasterise(frame *frame, const raster_round *rounds, uint32_t count);
