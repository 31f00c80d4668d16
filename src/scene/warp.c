#include "scene/warp.h"

#include "base/common.h"
#include "scene/effect_list.h"

enum {
    NEWTON_STEPS = 8
};

warp warp_of_view(const ochre_view *view, ochre_vec2 size)
{
    warp found = {.center = ochre_vec2_scale(size, 0.5f)};
    if (view->occlusion.show || view->show) return found;
    effect_list stack;
    list_effects(view, &stack);
    for (const ochre_effect *effect = stack.effects; effect < stack.effects + stack.count; effect++)
        if (effect->type == OCHRE_EFFECT_LENS && effect->as.lens.distortion != 0)
            found.bends[found.count++] = effect->as.lens.distortion * BEND_FOR_EACH_UNIT;
    return found;
}

/* As in post/lens.glsl. A radius of 1 reaches the picture's corners, past which the scale stays as it is there. */
static float scale_to_source(float bend, float radius)
{
    return (1 + bend * MIN(radius * radius, 1)) / (1 + MAX(bend, 0));
}

static float radius_of(const warp *warp, ochre_vec2 place)
{
    return ochre_vec2_length(ochre_vec2_sub(place, warp->center)) / ochre_vec2_length(warp->center);
}

static ochre_vec2 through_lens(const warp *warp, float bend, ochre_vec2 place)
{
    float wanted = MIN(radius_of(warp, place) * (1 + MAX(bend, 0)), 1 + bend);
    float radius = wanted;
    for (int i = 0; i < NEWTON_STEPS; i++)
        radius -= (radius + bend * radius * radius * radius - wanted) / (1 + 3 * bend * radius * radius);
    return ochre_vec2_lerp(warp->center, place, 1 / scale_to_source(bend, radius));
}

ochre_vec2 warp_apply(const warp *warp, ochre_vec2 place)
{
    for (uint32_t i = 0; i < warp->count; i++)
        place = through_lens(warp, warp->bends[i], place);
    return place;
}

ochre_vec2 warp_undo(const warp *warp, ochre_vec2 place)
{
    for (uint32_t i = warp->count; i-- > 0;)
        place = ochre_vec2_lerp(warp->center, place, scale_to_source(warp->bends[i], radius_of(warp, place)));
    return place;
}

/* A side bulges most at its ends, or where it passes the centre. */
void warp_bounds(const warp *warp, ochre_vec2 *min, ochre_vec2 *max)
{
    for (uint32_t i = 0; i < warp->count; i++) {
        const float xs[] = {min->x, CLAMP(warp->center.x, min->x, max->x), max->x};
        const float ys[] = {min->y, CLAMP(warp->center.y, min->y, max->y), max->y};
        for (int point = 0; point < 9; point++) {
            ochre_vec2 moved = through_lens(warp, warp->bends[i], ochre_v2(xs[point % 3], ys[point / 3]));
            *min = point ? ochre_v2(MIN(min->x, moved.x), MIN(min->y, moved.y)) : moved;
            *max = point ? ochre_v2(MAX(max->x, moved.x), MAX(max->y, moved.y)) : moved;
        }
    }
}
