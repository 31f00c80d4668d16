#include "render/post/post.h"

#define LEAST_RADIUS_PIXELS 0.5f /* a neighbour's weight is then far below what a half float shows */

void pass_blur(const frame *frame, chain *chain, float radius)
{
    radius = effect_pixels(frame, radius);
    for (int axis = 0; axis < 2 && radius >= LEAST_RADIUS_PIXELS; axis++) {
        chain_resolve(frame, chain);
        blur_args args = {{(float)(1 - axis), (float)axis}, radius};
        chain_set_stage(frame, chain, "blur", &shader_blur_comp, &args, sizeof args);
    }
}
