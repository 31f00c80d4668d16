/* The path tracer. */
#pragma once

#include "render/lighting/lighting.h"
#include "render/rays/rays.h"
#include "shared/paths.h"

/* A group's share of a piece of work. */
typedef struct progress {
    ochre_progress_function *function; /* may be null */
    void *user;
    float start, span;
} progress;

/* The same for a part of that. */
static inline progress progress_part(progress whole, uint32_t first, uint32_t count, uint32_t total)
{
    float each = whole.span / (float)total;
    return (progress){whole.function, whole.user, whole.start + each * (float)first, each * (float)count};
}

typedef struct light_trees {
    light_leaves_args leaves;
    light_sources sources;
} light_trees;

typedef struct paths {
    ray_trees trees;
    light_trees lights;
    const gpu_code *shader; /* the user's, which stands in for all below */
    gpu_address settings;
    gpu_buffer *sums;
    uint32_t first_sample;
    path_count next; /* for the history */
} paths;

/* Whether it needs the rasteriser beside the rays: for attachments, effects, or what rays do not see. */
bool paths_need_raster(const frame *frame, const attachment_images *attachments);

/* After the lights have been prepared. With no history the frame's paths are all that it has. */
ochre_result paths_prepare(frame *frame, const light_plan *plan, hardware_trees *hardware, path_history *history,
                           paths *out);

/* Adds the frame's paths to the sums, in submissions that it waits for but for the last two. */
ochre_result pass_paths(const frame *frame, const paths *paths, progress progress);

/* Replaces the light by the sums' mean, denoised, or by what the user's shader makes. */
void pass_traced_light(const frame *frame, const visibility *visibility, const paths *paths, scene_light *light);

/* For a kernel that lights what rays have met of one shader's surfaces. */
gpu_kernel shading_kernel(const frame *frame, const light_trees *lights, const gpu_code *code, uint32_t slot);

/* light_trees.c */
void light_trees_prepare(frame *frame, light_trees *out);
void pass_light_trees(const frame *frame, const light_trees *trees);
