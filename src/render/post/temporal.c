#include "render/post/post.h"

static uint32_t pair_images(chain *chain, const gpu_image *present, gpu_image *previous)
{
    return (present ? present->level_indices[0] : 0) | (previous ? chain_read(chain, previous) << 16 : 0);
}

void pass_temporal(const frame *frame, chain *chain, const post_inputs *inputs)
{
    const motion *motion = inputs->motion;
    const visibility *visibility = inputs->visibility;
    if (!motion->resolved) return;
    chain_resolve(frame, chain);
    gpu_buffer *lists = motion->camera_has_moved || motion->objects_have_moved ? inputs->fragment_lists : NULL;
    temporal_args args = {
        .visibility = visibility->cameras.target->address,
        .fragment_lists = lists ? lists->address : 0,
        .depth = chain_read(chain, inputs->gbuffer->depth),
        .colors = pair_images(chain, motion->resolved, motion->previous_resolved),
        .speeds = pair_images(chain, motion->speeds, motion->previous_speeds),
        .traces = pair_images(chain, NULL, motion->previous_traces) |
                  (motion->traces ? chain_read(chain, motion->traces) : 0),
    };
    chain_set_stage(frame, chain, "temporal", &shader_temporal_comp, &args, sizeof args);
    chain->kernel = motion_kernel(frame, motion, &shader_temporal_comp);
    chain->history = (struct chain_history){
        motion->resolved, motion->speeds, {visibility->cameras.target, visibility->cameras.draws, lists}};
}
