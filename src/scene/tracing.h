/* A view's light mode. */
#pragma once

#include "resources/resources.h"

#include <ochre/view.h>

/* Null, or a sentence fragment. */
const char *tracing_problem(const resources *resources, const ochre_view *view);

/* The view with the tracer's defaults filled in, and without what paths do by themselves. */
ochre_view imaging_of(const ochre_view *view);

static inline bool imaging_is_traced(const ochre_view *imaging)
{
    return imaging->light == OCHRE_LIGHT_MODE_TRACED;
}
