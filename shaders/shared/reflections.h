/* The arguments of screen-space reflections. */
#ifndef SHARED_REFLECTIONS_H
#define SHARED_REFLECTIONS_H

#include "shading.h"

STRUCT(reflections_args)
{
    gbuffer_indices gbuffer;
    gbuffer_indices survey; /* what rays look at: depth, the thin record, and light in place of emission */
    uint lit;
    uint blurred;
    uint occlusion; /* zero: none */
    uint result;
    float strength;
    float roughness_limit;
    float inverse_distance; /* zero: no limit */
    uint steps;
};

#endif
