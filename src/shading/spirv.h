/* Reads compiled shaders. */
#pragma once

#include "gpu/gpu.h"

/* Sets bit i if a function whose name starts with one of `prefixes` writes the member members[i] of a `structure`, or
 * makes a whole one from its parts. Both lists end with null. The code must have kept its names. */
ochre_result spirv_find_writes(const ochre_hooks *hooks, const gpu_code *code, const char *const *prefixes,
                               const char *structure, const char *const *members, uint32_t *written);
