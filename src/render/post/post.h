/* The passes of a view's stack. Each leaves its last dispatch waiting in the chain, where the steps after it join in.
 * Each does nothing when its settings turn it off. */
#pragma once

#include "render/post/chain.h"

typedef struct post_inputs {
    const visibility *visibility;
    const motion *motion;
    const gbuffer *gbuffer;
    gpu_buffer *fragment_lists, *fragments; /* null if nothing is transparent */
    gpu_image *occlusion;                   /* null without it */
    gpu_image *false_colors;                /* replaces the light; null for most frames */
} post_inputs;

/* A finished picture, and what makes the image that its tone mapper was given. */
typedef struct picture {
    gpu_image *image;
    chain light;
} picture;

/* The frame ran its last effects and the tone mapper as one, so the light between them may never have been stored. The
 * constants must be those of the picture. */
gpu_image *picture_light(gpu *gpu, const picture *picture);

/* Puts false colours or occlusion in place of the light, if the view shows them. */
void pass_show_data(const frame *frame, chain *pending, const post_inputs *inputs);

/* Runs the view's effects, and leaves the last of them waiting for pass_output. `light` is as in a picture. */
void pass_stack(const frame *frame, chain *pending, const post_inputs *inputs, chain *light);

typedef struct metering {
    gpu_address previous, present; /* zero with no history */
    float blend;
    exposure_state next;
} metering;

/* With no history, it adapts at once. */
ochre_result exposure_prepare(const frame *frame, exposure_history *history, metering *out);
void pass_exposure(const frame *frame, chain *pending, const metering *metering);

/* Temporal anti-aliasing, which takes an empty chain. */
void pass_temporal(const frame *frame, chain *chain, const post_inputs *inputs);

/* Under temporal upscaling, the frame of all the passes from there on. */
typedef struct enlarged_frame {
    frame frame; /* of its views, only the first is there */
    view first_view;
    gbuffer gbuffer; /* just what the view's effects read */
    post_inputs inputs;
} enlarged_frame;

/* Replaces the constants on the GPU, so the light must be finished. */
void pass_enlarge(const frame *rendered, const post_inputs *inputs, enlarged_frame *out);

void pass_sharpen(const frame *frame, chain *chain, float strength);
void pass_depth_of_field(const frame *frame, chain *chain, const gbuffer *gbuffer, ochre_depth_of_field settings);
void pass_motion_blur(const frame *frame, chain *chain, const post_inputs *inputs, ochre_motion_blur settings);
void pass_bloom(const frame *frame, chain *chain, ochre_bloom settings);
void pass_god_rays(const frame *frame, chain *chain, const gbuffer *gbuffer, ochre_god_rays settings);
void pass_lens(const frame *frame, chain *chain, ochre_lens settings);
void pass_blur(const frame *frame, chain *chain, float radius);
void pass_edges(const frame *frame, chain *chain, const gbuffer *gbuffer, ochre_edge_outline settings);
void pass_custom_effect(const frame *frame, chain *chain, const gbuffer *gbuffer, const ochre_custom_effect *settings);
void pass_show_occlusion(const frame *frame, chain *chain, const post_inputs *inputs);

/* What bloom adds to an image of the frame's size. */
gpu_image *bloom_glow(const frame *frame, gpu_image *light, ochre_bloom settings);

/* Any effect that needs only its own pixel. */
void pass_step(const frame *frame, chain *chain, const gbuffer *gbuffer, const ochre_effect *effect);

/* For an encoded picture, or for light if the frame is linear. */
gpu_image *picture_image(const frame *frame, const char *name, gpu_extent size);

/* Runs what is left of the chain, with FXAA if the view has it, and encodes the picture. */
void pass_output(const frame *frame, chain *pending, picture *out);

/* Stretches a picture that was rendered smaller than it is shown. */
gpu_image *pass_upscale(const frame *frame, gpu_image *picture, gpu_extent shown);
