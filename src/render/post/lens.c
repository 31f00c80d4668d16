#include "render/post/post.h"
#include "scene/warp.h"

#define SPLIT_FOR_EACH_UNIT (3.0f / 540)

void pass_lens(const frame *frame, chain *chain, ochre_lens settings)
{
    if (settings.aberration == 0 && settings.distortion == 0) return;
    chain_resolve(frame, chain);
    lens_args args = {settings.aberration * SPLIT_FOR_EACH_UNIT, settings.distortion * BEND_FOR_EACH_UNIT};
    chain_set_stage(frame, chain, "lens", &shader_lens_comp, &args, sizeof args);
}
