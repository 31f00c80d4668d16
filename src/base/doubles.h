/* Places in a large world. */
#pragma once

#include <ochre/math.h>

static inline bool dvec3_is_zero(ochre_dvec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* And within what a float holds. */
static inline bool dvec3_is_finite(ochre_dvec3 v)
{
    return fabs(v.x) + fabs(v.y) + fabs(v.z) < 1e30;
}

static inline ochre_dvec3 dvec3_sub(ochre_dvec3 a, ochre_dvec3 b)
{
    return (ochre_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* Rounds once. */
static inline ochre_vec3 dvec3_move(ochre_vec3 point, ochre_dvec3 by)
{
    return ochre_v3((float)(point.x + by.x), (float)(point.y + by.y), (float)(point.z + by.z));
}
