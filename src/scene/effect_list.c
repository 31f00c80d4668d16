#include "scene/effect_list.h"

#include "scene/tracing.h"

static void push(effect_list *list, ochre_effect effect)
{
    if (effect.type == OCHRE_EFFECT_TONEMAP) list->tonemap = list->count;
    list->effects[list->count++] = effect;
}

void list_effects(const ochre_view *view, effect_list *list)
{
    list->count = 0;
    list->tonemap = UINT32_MAX;
    ochre_depth_of_field blur = view->depth_of_field;
    /* Paths go through a real lens. */
    if (view->light == OCHRE_LIGHT_MODE_TRACED && blur.focus_distance > 0 && isfinite(blur.focus_distance))
        blur.focus_distance = 0;
    push(list, (ochre_effect){OCHRE_EFFECT_SHARPEN, {.sharpen = view->sharpen}});
    push(list, (ochre_effect){OCHRE_EFFECT_DEPTH_OF_FIELD, {.depth_of_field = blur}});
    push(list, (ochre_effect){OCHRE_EFFECT_MOTION_BLUR, {.motion_blur = view->motion_blur}});
    push(list, (ochre_effect){OCHRE_EFFECT_BLOOM, {.bloom = view->bloom}});
    push(list, (ochre_effect){OCHRE_EFFECT_GOD_RAYS, {.god_rays = view->god_rays}});
    for (uint32_t i = 0; i < view->effect_count; i++)
        push(list, view->effects[i]);
    push(list, (ochre_effect){OCHRE_EFFECT_LENS, {.lens = view->lens}});
    if (list->tonemap == UINT32_MAX) push(list, (ochre_effect){OCHRE_EFFECT_TONEMAP, {.tonemap = view->tonemap}});
    push(list, (ochre_effect){OCHRE_EFFECT_GRADE, {.grade = view->grade}});
    push(list, (ochre_effect){OCHRE_EFFECT_LUT, {.lut = view->lut}});
    push(list, (ochre_effect){OCHRE_EFFECT_VIGNETTE, {.vignette = view->vignette}});
    push(list, (ochre_effect){OCHRE_EFFECT_GRAIN, {.grain = view->grain}});
}

effect_reads effects_read(const ochre_view *view)
{
    effect_list stack;
    list_effects(view, &stack);
    effect_reads reads = {0};
    for (const ochre_effect *effect = stack.effects; effect < stack.effects + stack.count; effect++) {
        switch (effect->type) {
        case OCHRE_EFFECT_MOTION_BLUR: reads.depth |= effect->as.motion_blur.strength > 0; break;
        case OCHRE_EFFECT_OUTLINE: reads.normals = true; break;
        case OCHRE_EFFECT_DEPTH_OF_FIELD: reads.depth |= effect->as.depth_of_field.focus_distance != 0; break;
        case OCHRE_EFFECT_GOD_RAYS: reads.depth |= effect->as.god_rays.strength > 0; break;
        case OCHRE_EFFECT_FOG:
        case OCHRE_EFFECT_CUSTOM: reads.depth = true; break;
        default: break;
        }
    }
    reads.depth |= reads.normals;
    return reads;
}

bool imaging_needs_motion(const ochre_view *imaging)
{
    bool is_needed = imaging->antialiasing == OCHRE_ANTIALIASING_TEMPORAL || imaging->motion_blur.strength > 0;
    for (uint32_t i = 0; i < imaging->effect_count; i++)
        is_needed |= imaging->effects[i].type == OCHRE_EFFECT_MOTION_BLUR;
    return is_needed || imaging->show == OCHRE_ATTACHMENT_MOTION || (imaging_is_live(imaging) && !imaging->live.still);
}
