#include "scene/effect_list.h"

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
