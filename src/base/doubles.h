/* Places in a large world. */
#pragma once

#include <ochre/math.h>

/* And within what a float holds. */
static inline bool dvec3_is_finite(ochre_dvec3 v)
{
    return fabs(v.x) + fabs(v.y) + fabs(v.z) < 1e30;
}

/* Rounds once. */
static inline ochre_vec3 dvec3_move(ochre_vec3 point, ochre_dvec3 by)
{
    return ochre_v3((float)(point.x + by.x), (float)(point.y + by.y), (float)(point.z + by.z));
}
