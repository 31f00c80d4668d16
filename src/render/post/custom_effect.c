#include "render/post/post.h"
#include "resources/texture.h"
#include "shading/effect_shader.h"

#include <string.h>

_Static_assert(sizeof(custom_effect_args){0}.parameters == sizeof(float[OCHRE_EFFECT_PARAMETERS]), "they are copied");

void pass_custom_effect(const frame *frame, chain *chain, const gbuffer *gbuffer, const ochre_custom_effect *settings)
{
    const effect_shader *shader = pool_get(&frame->resources->effect_shaders, settings->shader.id);
    const texture *texture = pool_get(&frame->resources->textures, settings->texture.id);
    if (!shader) return;
    chain_resolve(frame, chain);
    custom_effect_args args = {.images = chain_read(chain, gbuffer->depth)};
    if (texture) args.images |= chain_read(chain, texture->image) << 16;
    memcpy(args.parameters, settings->parameters, sizeof args.parameters);
    chain_set_stage(frame, chain, "custom effect", shader->code, &args, sizeof args);
    if (texture) chain->kernel.features |= texture_sampler(texture, 0) << FEATURE_MODE_SHIFT;
}
