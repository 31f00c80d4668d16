/* The showcase's textures, computed texel by texel. */
#pragma once

#include "command.h"

typedef enum pattern {
    PATTERN_NONE,
    PATTERN_TILES,
    PATTERN_MARBLE,
    PATTERN_PLASTER,
    PATTERN_RIPPLES,
    PATTERN_DIMPLES,
} pattern;

/* From 0 to 1, and the same for the same arguments. */
float pattern_random(int x, int y);

/* Octaves of value noise, from -0.5 to 0.5, that repeat with the texture. `uv` is not negative. */
float pattern_noise(ochre_vec2 uv, int period, int octaves);

/* Gives the material the pattern's colour and normal maps, which tile. */
ochre_result pattern_apply(ochre_context *gfx, pattern pattern, ochre_material_desc *material);
