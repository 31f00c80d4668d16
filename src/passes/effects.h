/* The passes of a view's stack. Each leaves its last dispatch waiting in the chain, where the steps after it join in.
 * Each does nothing when its settings turn it off. */
#pragma once

#include "passes/chain.h"

/* Temporal anti-aliasing, which takes an empty chain. */
void pass_temporal(frame *frame, chain *chain, const gbuffer *gbuffer);

void pass_depth_of_field(frame *frame, chain *chain, const gbuffer *gbuffer, ochre_depth_of_field settings);
void pass_motion_blur(frame *frame, chain *chain, const gbuffer *gbuffer, ochre_motion_blur settings);
void pass_bloom(frame *frame, chain *chain, ochre_bloom settings);
void pass_god_rays(frame *frame, chain *chain, const gbuffer *gbuffer, ochre_god_rays settings);
void pass_lens(frame *frame, chain *chain, ochre_lens settings);
void pass_blur(frame *frame, chain *chain, float radius);
void pass_edges(frame *frame, chain *chain, const gbuffer *gbuffer, ochre_edge_outline settings);
void pass_custom_effect(frame *frame, chain *chain, const gbuffer *gbuffer, const ochre_custom_effect *settings);
void pass_show_occlusion(frame *frame, chain *chain, const gbuffer *gbuffer);

/* Any effect that needs only its own pixel. */
void pass_step(frame *frame, chain *chain, const gbuffer *gbuffer, const ochre_effect *effect);

/* Runs what is left of the chain, with FXAA if the view has it, and encodes the picture. */
gpu_image *pass_output(frame *frame, chain *chain);
