#include "render/post/post.h"

void pass_show_occlusion(const frame *frame, chain *chain, const post_inputs *inputs)
{
    chain_resolve(frame, chain);
    show_occlusion_args args = {
        .occlusion = inputs->occlusion ? chain_read(chain, inputs->occlusion) : 0,
        .depth = chain_read(chain, inputs->gbuffer->depth),
    };
    chain_set_stage(frame, chain, "show occlusion", &shader_show_occlusion_comp, &args, sizeof args);
}
