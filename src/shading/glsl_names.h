/* The global names in a user's GLSL. It shares a scope with the engine's, so a `PI` of its own needs another name. */
#pragma once

#include <ochre/base.h>

#define GLSL_PRIVATE_PREFIX "users_own_"

bool glsl_declares(const char *text, const char *name);

/* A copy in which each global name and macro has the prefix, with lines as they were. Null when memory ran out. */
char *glsl_make_private(const ochre_hooks *hooks, const char *text);
