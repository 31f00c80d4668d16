/* Blended surfaces, glass and particles. */
#pragma once

#include "render/lighting/lighting.h"

/* Each pixel's transparent fragments. All are null if nothing is transparent. */
typedef struct fragment_pool {
    gpu_buffer *lists, *fragments;
    gpu_buffer *sums;   /* for tiles that find the pool full; null in a frame that would be drawn again instead */
    gpu_buffer *shaded; /* null without custom shaders */
    gpu_buffer *transmittance; /* null without particles */
    uint32_t capacity;
    bool is_sorted;
} fragment_pool;

/* Lists those that are not behind an opaque surface. */
fragment_pool pass_list_fragments(frame *frame, const visibility *visibility, const lights *lights);

/* Sorts, shades and blends them over the light. */
void pass_composite(const frame *frame, const visibility *visibility, fragment_pool *pool, scene_light *light);

/* Blends particles over the light in order, each seen through the fragments in front of it. */
void pass_particles(const frame *frame, const motion *motion, const fragment_pool *pool, scene_light *light);
