#include "base/half.h"
#include "render/post/post.h"

#include <math.h>

#define DEFAULT_WIDTH_PIXELS 2.0f

void pass_edges(const frame *frame, chain *chain, const gbuffer *gbuffer, ochre_edge_outline settings)
{
    ochre_color color = settings.color;
    if (color.a == 0) return;
    chain_resolve(frame, chain);
    float width = effect_pixels(frame, settings.width > 0 ? settings.width : DEFAULT_WIDTH_PIXELS);
    outline_args args = {
        .color = {pack_halves(color.r, color.g), pack_halves(color.b, color.a)},
        .width = (uint32_t)fmaxf(roundf(width), 1),
        .depth = chain_read(chain, gbuffer->depth),
        .thin = chain_read(chain, gbuffer->thin),
    };
    chain_set_stage(frame, chain, "edges", &shader_edges_comp, &args, sizeof args);
}
