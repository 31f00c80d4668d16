/* Runs a view's effects in their order. */
#include "render/post/post.h"
#include "scene/effect_list.h"

static void run_effect(const frame *frame, chain *chain, const post_inputs *inputs, const ochre_effect *effect)
{
    const gbuffer *gbuffer = inputs->gbuffer;
    switch (effect->type) {
    case OCHRE_EFFECT_SHARPEN: pass_sharpen(frame, chain, effect->as.sharpen); break;
    case OCHRE_EFFECT_DEPTH_OF_FIELD: pass_depth_of_field(frame, chain, gbuffer, effect->as.depth_of_field); break;
    case OCHRE_EFFECT_MOTION_BLUR: pass_motion_blur(frame, chain, inputs, effect->as.motion_blur); break;
    case OCHRE_EFFECT_BLOOM: pass_bloom(frame, chain, effect->as.bloom); break;
    case OCHRE_EFFECT_GOD_RAYS: pass_god_rays(frame, chain, gbuffer, effect->as.god_rays); break;
    case OCHRE_EFFECT_LENS: pass_lens(frame, chain, effect->as.lens); break;
    case OCHRE_EFFECT_BLUR: pass_blur(frame, chain, effect->as.blur); break;
    case OCHRE_EFFECT_OUTLINE: pass_edges(frame, chain, gbuffer, effect->as.outline); break;
    case OCHRE_EFFECT_CUSTOM: pass_custom_effect(frame, chain, gbuffer, &effect->as.custom); break;
    default: pass_step(frame, chain, gbuffer, effect);
    }
}

/* What waits at the tone mapper is run again only if the light is read back. A view's own effects may not be: they can
 * name what is destroyed by then, or write over the images that it reads. */
static void keep_light(const frame *frame, chain *pending, chain *light)
{
    if (frame->imaging.effect_count) chain_resolve(frame, pending);
    pending->spared = pending->source;
    *light = chain_repeat(pending);
}

void pass_show_data(const frame *frame, chain *pending, const post_inputs *inputs)
{
    if (inputs->false_colors) {
        chain_resolve(frame, pending);
        pending->source = inputs->false_colors;
    } else if (frame->imaging.occlusion.show) {
        pass_show_occlusion(frame, pending, inputs);
    }
}

void pass_stack(const frame *frame, chain *pending, const post_inputs *inputs, chain *light)
{
    if (imaging_shows_data(&frame->imaging)) {
        keep_light(frame, pending, light);
        return;
    }

    effect_list stack;
    list_effects(&frame->imaging, &stack);
    for (uint32_t i = 0; i < stack.count; i++) {
        if (i == stack.tonemap) keep_light(frame, pending, light);
        run_effect(frame, pending, inputs, &stack.effects[i]);
    }
}
