/* Where a scene's draws are, in a few boxes, so that one far from the rest does not stretch the box round those. */
#pragma once

#include "base/wide_box.h"

enum {
    MAX_ISLANDS = 8
};

typedef struct island {
    wide_box bounds, caster_bounds;
} island;

/* Valid when zeroed. */
typedef struct islands {
    island items[MAX_ISLANDS];
    uint32_t count;
} islands;

void islands_merge(islands *all, island more);

/* Nearly every draw lies within the first, which is the one that grew last. */
static inline bool islands_first_holds(const islands *all, wide_box bounds)
{
    return all->count && wide_box_holds(all->items[0].bounds, bounds);
}

/* Whether adding the box would change nothing, which also shows that it is finite. */
static inline bool islands_hold(const islands *all, wide_box bounds, bool casts)
{
    return all->count && wide_box_holds(casts ? all->items[0].caster_bounds : all->items[0].bounds, bounds);
}

static inline void islands_add(islands *all, wide_box bounds, bool casts)
{
    if (!islands_first_holds(all, bounds))
        islands_merge(all, (island){bounds, casts ? bounds : widen_box(ochre_box_empty())});
    else if (casts)
        wide_box_add(&all->items[0].caster_bounds, bounds);
}

/* Adds all of `more`, under a transform unless that is null. */
void islands_add_all(islands *all, const islands *more, const ochre_mat4 *transform);

/* Round those that come within `distance` of a box. */
island islands_near(const islands *all, ochre_box place, float distance);

/* Round all of them. */
island islands_whole(const islands *all);

/* From a box to the nearest of them. */
float islands_distance(const islands *all, ochre_box place);
