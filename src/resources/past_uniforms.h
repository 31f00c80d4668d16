/* Keeps the last frame's uniforms of a material with a vertex program, from which its motion is found. */
#pragma once

#include "resources/resources.h"

/* `record` is about to take the place of `old`, which is null for a new material. */
void past_uniforms_follow(resources *resources, const material_record *old, material_record *record);
