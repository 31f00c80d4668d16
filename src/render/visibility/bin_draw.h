/* What the rasteriser's front and its hardware back end share. */
#pragma once

#include "render/visibility/rasteriser.h"

/* Every sink takes fragments in any order, so bins need no barrier between them, and one fills the GPU while another
 * waits for its last workgroups. Each of them needs a queue of its own. */
enum {
    MAX_BINS_AT_ONCE = 4
};

typedef struct bin_draw {
    bin_key key;
    uint64_t meshlet_bound, spill_bound;
    uint32_t features;
    raster_args args;
} bin_draw;

/* Some of a round's bins. */
typedef struct bin_group {
    const visibility *visibility;
    const raster_round *round;
    bin_draw draws[MAX_BINS_AT_ONCE];
    uint32_t count;
    uint32_t last; /* the last bin taken */
    gpu_buffer *queues;
} bin_group;

static inline uint32_t with_sink(uint32_t features, uint32_t sink)
{
    return features | sink << FEATURE_MODE_SHIFT;
}

/* Declares all that drawing these bins reaches, but for their target. */
void bins_declare(frame *frame, const bin_group *group);
void bins_declare_target(frame *frame, const bin_group *group);

/* For gpu_expect: the work of drawing what one of them has queued. */
uint64_t bins_queued_steps(const frame *frame, const bin_group *group);

/* A custom shader's version of an entry point, where that can make a difference. */
const gpu_code *bin_code(frame *frame, const bin_group *group, const bin_draw *draw, const gpu_code *built_in);

/* Draws the triangles that the bins have queued. */
void draw_in_hardware(frame *frame, const bin_group *group);
