/* Checks a view's effects. */
#pragma once

#include <ochre/view.h>

/* Null if they can be used; otherwise a sentence fragment that says what is wrong. */
const char *effects_problem(const ochre_context *gfx, const ochre_view *view);
