#include "render/post/post.h"

void pass_sharpen(const frame *frame, chain *chain, float strength)
{
    if (strength == 0) return;
    chain_resolve(frame, chain);
    chain_set_stage(frame, chain, "sharpen", &shader_sharpen_comp, &(sharpen_args){strength}, sizeof(sharpen_args));
}
