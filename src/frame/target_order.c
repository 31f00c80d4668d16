/* Draws the frame's targets, each after those that it shows. */
#include "frame/renderer.h"
#include "resources/texture.h"
#include "scene/effect_list.h"

/* Depth first. In a cycle, the target that is reached again shows its last picture. */
static ochre_result draw_in_order(ochre_context *gfx, output *target) /* NOLINT(misc-no-recursion) */
{
    const renderer *renderer = gfx->renderer;
    if (target->is_ordered || output_is_minimised(target)) return OCHRE_OK;
    target->is_ordered = true;
    for (uint32_t i = 0; i < renderer->queued.count; i++) {
        output *other = renderer->queued.items[i];
        if (workload_shows(&target->scene.queue.load, output_source(other))) TRY(draw_in_order(gfx, other));
    }
    return draw_output(gfx, target);
}

static void note_shown_texture(ochre_context *gfx, output *target, ochre_texture handle)
{
    const texture *texture = pool_get(&gfx->resources.textures, handle.id);
    if (texture) workload_show(&target->scene.queue.load, texture->source);
}

static void note_effects(ochre_context *gfx, output *target)
{
    effect_list stack;
    list_effects(&target->scene.settings.imaging, &stack);
    for (const ochre_effect *effect = stack.effects; effect < stack.effects + stack.count; effect++) {
        if (effect->type == OCHRE_EFFECT_CUSTOM) note_shown_texture(gfx, target, effect->as.custom.texture);
        if (effect->type == OCHRE_EFFECT_LUT) note_shown_texture(gfx, target, effect->as.lut.table);
    }
}

ochre_result targets_draw(ochre_context *gfx)
{
    const renderer *renderer = gfx->renderer;
    for (uint32_t i = 0; i < renderer->queued.count; i++)
        note_effects(gfx, renderer->queued.items[i]);
    /* From the last, so that a cycle is drawn in the order in which it was begun. */
    for (uint32_t i = renderer->queued.count; i-- > 0;)
        TRY(draw_in_order(gfx, renderer->queued.items[i]));
    return OCHRE_OK;
}
