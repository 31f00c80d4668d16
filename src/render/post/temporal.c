#include "render/post/post.h"

static uint32_t pair_images(chain *chain, const gpu_image *present, gpu_image *previous)
{
    return (present ? present->level_indices[0] : 0) | (previous ? chain_read(chain, previous) << 16 : 0);
}

void pass_temporal(const frame *frame, chain *chain, const post_inputs *inputs)
{
    const motion *motion = inputs->motion;
    const draw_list *cameras = &inputs->visibility->cameras;
    if (!motion->resolved) return;
    chain_resolve(frame, chain);
    /* Only the ids in the visibility buffer tell which pixels may move unseen. */
    struct motion followed = *motion;
    followed.objects_have_moved |= frame->load->moves_unseen;
    gpu_buffer *lists = followed.camera_has_moved || followed.objects_have_moved ? inputs->fragment_lists : NULL;
    temporal_args args = {
        .visibility = cameras->target->address,
        .fragment_lists = lists ? lists->address : 0,
        .depth = chain_read(chain, inputs->gbuffer->depth),
        .colors = pair_images(chain, motion->resolved, motion->previous_resolved),
        .notes = pair_images(chain, motion->notes, motion->previous_notes),
        .traces = pair_images(chain, NULL, motion->previous_traces) |
                  (motion->traces ? chain_read(chain, motion->traces) : 0),
    };
    chain_set_stage(frame, chain, "temporal", &shader_temporal_comp, &args, sizeof args);
    chain->kernel = motion_kernel(frame, &followed, &shader_temporal_comp);
    if (scene_is_upscaled(frame->scene)) chain->kernel.features |= FEATURE_UPSCALED;
    uvec2 samples = frame->constants.temporal.size;
    chain->history = (struct chain_history){
        .result = motion->resolved,
        .notes = motion->notes,
        .reads = {cameras->target, cameras->draws, lists, lists ? inputs->fragments : NULL},
        .samples = {samples.x, samples.y, frame->size.layers},
    };
}
