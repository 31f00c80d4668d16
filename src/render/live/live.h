/* Live light: shadows, bounces and reflections for the G-buffer, from a few rays in each frame. */
#pragma once

#include "render/rays/paths.h"
#include "shared/live.h"

/* A frame takes one round of rays, unless it starts afresh. Its first rounds then only fill the cache. */
typedef struct live_round {
    uint32_t number;
    bool is_warm_up;
    bool has_history;
    bool has_shadows;
    uint32_t changes; /* LIVE_ bits */
    float most_age, most_cell_age, shadow_blend, exposure_change;
} live_round;

typedef struct live {
    ray_trees trees;
    light_trees lights;
    const lights *analytic;
    live_memory memory;
    uint64_t cell_bytes;
    bounce_memory waves;
    gpu_address waves_address;
    shadow_rays_args shadow_waves;
    gpu_buffer *cell_list;
    uint32_t stride;
    uint32_t wave_rays;     /* besides those of the cells */
    uint32_t wave_pixels;   /* of shadows */
    uint32_t round_count;   /* of this frame */
    uint32_t shadow_rounds; /* the last so many */
    bool is_fresh, is_still;
    live_round steady; /* the one round of a frame that is not */
    live_state next;   /* for the history */
} live;

/* After the lights have been prepared. With no history, the frame is converged by itself. */
ochre_result live_prepare(frame *frame, const motion *motion, const lights *lights, hardware_trees *hardware,
                          live_history *history, live *out);

live_round live_round_of(const live *live, uint32_t index);

/* The images that a round writes, or that the one before it wrote. */
live_images live_images_for(const frame *frame, const live *live, uint32_t number, bool to_write);

/* Working images, for a round's samples. They have no guides. */
live_images live_samples(const frame *frame, const live *live, bool to_write);

/* Casts the round's bounces, and updates the cache. */
void pass_bounces(const frame *frame, const live *live, const gbuffer *gbuffer, live_round round);

/* Blends the round's samples into the history. */
void pass_accumulate(const frame *frame, const live *live, const visibility *visibility, const motion *motion,
                     const gbuffer *gbuffer, live_round round);

void pass_live_shadows(const frame *frame, const live *live, const visibility *visibility, const motion *motion,
                       const gbuffer *gbuffer, live_round round);

enum {
    EVEN_TILES_PART = 2
};

/* A part of what is kept of one kind of shadow; zero if there is no such light. Rounds take turns at parts 0 and 1. */
gpu_address live_shadows_at(const frame *frame, const live *live, uint32_t kind, uint32_t part);

/* So that the next frame can tell what has moved. */
void pass_note_poses(const frame *frame, const live *live);

/* Blurs the history of the last round, for the light pass. */
live_results pass_live_filter(const frame *frame, const live *live);

/* unrest.c */

light_summary summarise_lights(const frame *frame);

/* The share by which the lights have changed since, from 0 to 1. */
float lights_change(const frame *frame, const light_summary *before);
