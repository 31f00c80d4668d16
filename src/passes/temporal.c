#include "passes/effects.h"

static uint32_t pair_images(chain *chain, const gpu_image *present, gpu_image *previous)
{
    return (present ? present->level_indices[0] : 0) | (previous ? chain_read(chain, previous) << 16 : 0);
}

void pass_temporal(frame *frame, chain *chain, const gbuffer *gbuffer)
{
    const frame_past *past = &frame->past;
    if (!past->resolved) return;
    gpu_buffer *layers = past->camera_has_moved || past->objects_have_moved ? frame->layer_lists : NULL;
    temporal_args args = {
        .visibility = frame->cameras.target->address,
        .layer_counts = layers ? layers->address : 0,
        .depth = chain_read(chain, gbuffer->depth),
        .colors = pair_images(chain, past->resolved, past->previous_resolved),
        .speeds = pair_images(chain, past->speeds, past->previous_speeds),
        .traces =
            pair_images(chain, NULL, past->previous_traces) | (past->traces ? chain_read(chain, past->traces) : 0),
    };
    chain_set_stage(frame, chain, "temporal", &shader_temporal_comp, &args, sizeof args);
    chain->kernel = frame_motion_kernel(frame, &shader_temporal_comp);
    chain->history =
        (struct chain_history){past->resolved, past->speeds, {frame->cameras.target, frame->cameras.draws, layers}};
}
