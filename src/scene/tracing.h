/* A view's light mode. */
#pragma once

#include "resources/resources.h"

#include <ochre/view.h>

/* Null, or a sentence fragment. */
const char *tracing_problem(const resources *resources, const ochre_view *view);

/* The view with the tracer's counts of samples filled in, and without what rays do by themselves. */
ochre_view imaging_of(const ochre_view *view);

static inline bool imaging_is_traced(const ochre_view *imaging)
{
    return imaging->light == OCHRE_LIGHT_MODE_TRACED;
}

static inline bool imaging_is_live(const ochre_view *imaging)
{
    return imaging->light == OCHRE_LIGHT_MODE_LIVE;
}

static inline bool imaging_uses_rays(const ochre_view *imaging)
{
    return imaging->light != OCHRE_LIGHT_MODE_DIRECT;
}

/* The pixels along each side of a square that shares live light's bounces. */
static inline uint32_t live_stride(const ochre_view *imaging)
{
    static const uint32_t strides[] = {[OCHRE_LIVE_HIGH] = 1, [OCHRE_LIVE_MEDIUM] = 2, [OCHRE_LIVE_LOW] = 3};
    return strides[imaging->live.quality];
}
