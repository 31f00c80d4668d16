// What the simulation and the drawing of an emitter share.
#ifndef SIMULATED_PARTICLES_GLSL
#define SIMULATED_PARTICLES_GLSL

#include "shared/particles.h"

// The slot of the particle that is `index` younger than the oldest.
uint ring_slot(ring_span ring, uint index)
{
    uint slot = ring.oldest + index;
    return slot < ring.capacity ? slot : slot - ring.capacity;
}

// From 0 up to 1. This is pcg4d of Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
vec4 random_numbers(uint key, uint stream)
{
    uvec4 state = uvec4(key, stream, 2, 3) * 1664525u + 1013904223u;
    for_unrolled (int round = 0; round < 2; round++) {
        state.x += state.y * state.w;
        state.y += state.z * state.x;
        state.z += state.x * state.y;
        state.w += state.y * state.z;
        if (round == 0) state ^= state >> 16;
    }
    return vec4(state >> 8) / float(1 << 24);
}

#endif
