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
static inline void islands_add(islands *all, wide_box bounds, bool casts)
{
    island *first = all->items;
    lanes outside = lanes_max(first->bounds.min - bounds.min, bounds.max - first->bounds.max);
    if (!all->count || outside[0] > 0 || outside[1] > 0 || outside[2] > 0)
        islands_merge(all, (island){bounds, casts ? bounds : widen_box(ochre_box_empty())});
    else if (casts)
        wide_box_add(&first->caster_bounds, bounds);
}

/* Round those that come within `distance` of a box. */
island islands_near(const islands *all, ochre_box place, float distance);

/* Round all of them. */
island islands_whole(const islands *all);

/* From a box to the nearest of them. */
float islands_distance(const islands *all, ochre_box place);
