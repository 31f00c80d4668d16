/* Blended surfaces, glass and particles. */
#pragma once

#include "render/lighting/lighting.h"

/* Each pixel's transparent fragments. All are null if nothing is transparent. */
typedef struct fragment_pool {
    gpu_buffer *lists, *fragments;
    gpu_buffer *sums;   /* for tiles that find the pool full; null in a frame that would be drawn again instead */
    gpu_buffer *shaded; /* null without custom shaders */
    gpu_buffer *transmittance; /* null without particles */
    uint64_t list_bytes;
    uint32_t capacity;
    bool is_sorted;
} fragment_pool;

/* A frame that may be drawn again takes what the last ones needed. Any other has to be ready for a screen of glass. */
void fragments_raise_budgets(frame *frame);
fragment_pool fragments_prepare(frame *frame);

/* Three steps list the fragments that are not behind an opaque surface. The second finds out whether they fit. */
void pass_clear_fragments(const frame *frame, const fragment_pool *pool);
void pass_count_fragments(frame *frame, const visibility *visibility, const fragment_pool *pool);
void pass_list_fragments(frame *frame, const visibility *visibility, const fragment_pool *pool);

/* Notes the tiles of the shadow maps that they will read.  */
void pass_fragments_want_shadows(const frame *frame, const visibility *visibility, const fragment_pool *pool);

/* The same for the cells of live light's cache. */
void pass_fragments_want_cells(const frame *frame, const visibility *visibility, const fragment_pool *pool,
                               uint32_t round);

/* Shades and sums those that did not fit. */
void pass_weigh_fragments(frame *frame, const visibility *visibility, const lights *lights, const fragment_pool *pool);

/* Sorts, shades and blends them over the light. */
void pass_composite(const frame *frame, const visibility *visibility, fragment_pool *pool, scene_light *light);

/* Uploads the order in which each camera draws the runs of particles. */
gpu_address particles_prepare(const frame *frame);

/* Blends particles over the light in order, each seen through the fragments in front of it. */
void pass_particles(const frame *frame, gpu_address order, const motion *motion, const fragment_pool *pool,
                    scene_light *light);

/* Notes the tiles of the shadow maps that lighting them will read. */
void pass_particles_want_shadows(const frame *frame, gpu_address order, const lights *lights);
