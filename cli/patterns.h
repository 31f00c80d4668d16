/* The showcase's textures, computed texel by texel. */
#pragma once

#include "command.h"

typedef enum pattern {
    PATTERN_NONE,
    PATTERN_TILES,
    PATTERN_MARBLE,
    PATTERN_WOOD,
    PATTERN_STRIPES,
    PATTERN_DIMPLES,
} pattern;

/* Gives the material the pattern's colour and normal maps, which tile. */
ochre_result pattern_apply(ochre_context *gfx, pattern pattern, ochre_material_desc *material);
