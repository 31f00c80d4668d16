/* Runs a view's effects in their order. */
#include "frame/renderer.h"
#include "passes/effects.h"
#include "resources/effect_list.h"

static void run_effect(frame *frame, chain *chain, const gbuffer *gbuffer, const ochre_effect *effect)
{
    switch (effect->type) {
    case OCHRE_EFFECT_DEPTH_OF_FIELD: pass_depth_of_field(frame, chain, gbuffer, effect->as.depth_of_field); break;
    case OCHRE_EFFECT_MOTION_BLUR: pass_motion_blur(frame, chain, gbuffer, effect->as.motion_blur); break;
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
static void keep_light(frame *frame, chain *pending, chain *light)
{
    if (frame->settings.effect_count) chain_resolve(frame, pending);
    pending->spared = pending->source;
    *light = chain_repeat(pending);
}

void run_stack(frame *frame, chain *pending, const gbuffer *gbuffer, chain *light)
{
    if (frame->false_colors) {
        chain_resolve(frame, pending);
        pending->source = frame->false_colors;
        keep_light(frame, pending, light);
        return;
    }
    if (frame->settings.occlusion.show) {
        pass_show_occlusion(frame, pending, gbuffer);
        keep_light(frame, pending, light);
        return;
    }
    effect_list stack;
    list_effects(&frame->settings, &stack);
    for (uint32_t i = 0; i < stack.count; i++) {
        if (i == stack.tonemap) keep_light(frame, pending, light);
        run_effect(frame, pending, gbuffer, &stack.effects[i]);
    }
}
