#include "resources/islands.h"

#include "base/common.h"

/* Islands join when the gap between them is less than this share of the larger one's diagonal. */
#define JOINING_GAP 0.5f

static float squared_length(lanes vector)
{
    return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

static float squared_gap(wide_box a, wide_box b)
{
    return squared_length(lanes_max(lanes_max(a.min - b.max, b.min - a.max), (lanes){0}));
}

static void join(island *into, island more)
{
    wide_box_add(&into->bounds, more.bounds);
    wide_box_add(&into->caster_bounds, more.caster_bounds);
}

/* The one that `more` is to join; the count if there is none. With no room left, that is the nearest. */
static uint32_t partner_of(const islands *all, wide_box more)
{
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < all->count; i++) {
        wide_box own = all->items[i].bounds;
        float gap = squared_gap(own, more);
        if (gap <=
            JOINING_GAP * JOINING_GAP * MAX(squared_length(own.max - own.min), squared_length(more.max - more.min)))
            return i;
        if (gap < least) nearest = i;
        least = MIN(least, gap);
    }
    return all->count == MAX_ISLANDS ? nearest : all->count;
}

void islands_merge(islands *all, island more)
{
    for (uint32_t partner; (partner = partner_of(all, more.bounds)) < all->count;) {
        join(&more, all->items[partner]);
        all->items[partner] = all->items[--all->count];
    }
    all->items[all->count++] = all->items[0];
    all->items[0] = more;
}

static wide_box placed(const ochre_mat4 *transform, wide_box box)
{
    return transform && box.min[0] <= box.max[0] ? wide_box_transform(transform, box) : box;
}

void islands_add_all(islands *all, const islands *more, const ochre_mat4 *transform)
{
    for (const island *each = more->items; each < more->items + more->count; each++) {
        island moved = {placed(transform, each->bounds), placed(transform, each->caster_bounds)};
        if (islands_first_holds(all, moved.bounds))
            wide_box_add(&all->items[0].caster_bounds, moved.caster_bounds);
        else
            islands_merge(all, moved);
    }
}

island islands_near(const islands *all, ochre_box place, float distance)
{
    island near = {widen_box(ochre_box_empty()), widen_box(ochre_box_empty())};
    for (uint32_t i = 0; i < all->count; i++)
        if (sqrtf(squared_gap(all->items[i].bounds, widen_box(place))) <= distance) join(&near, all->items[i]);
    return near;
}

island islands_whole(const islands *all)
{
    return islands_near(all, (ochre_box){0}, INFINITY);
}

float islands_distance(const islands *all, ochre_box place)
{
    float least = INFINITY;
    for (uint32_t i = 0; i < all->count; i++)
        least = MIN(least, squared_gap(all->items[i].bounds, widen_box(place)));
    return sqrtf(least);
}
