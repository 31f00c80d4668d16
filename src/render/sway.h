/* The motion of vertex programs: each is run again as in the last frame, for the surfaces that show. */
#pragma once

#include "render/transparency/transparency.h"

/* Whether a draw in this kind of bin has a vertex program of a user's. */
bool workload_sways(const workload *load, const resources *resources, bin_target target);

/* If a program's inputs have changed, it makes room for the results, and notes in `motion` that objects have moved. */
void sway_prepare(frame *frame, const fragment_pool *pool, motion *motion);

void pass_sway(const frame *frame, const visibility *visibility, const gbuffer *gbuffer);

/* The fragments must have been sorted. */
void pass_sway_fragments(const frame *frame, const visibility *visibility, const fragment_pool *pool);
