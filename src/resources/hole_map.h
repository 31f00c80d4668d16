/* Hole maps. A threshold on ordinary mips would thin a cutout away with distance, so one that is far off reads these
 * levels instead, which keep its coverage at any cutoff. */
#pragma once

#include "resources/texture.h"

/* Makes the texture's hole map, unless it has one, or is too small or has no mips. */
ochre_result hole_map_require(gpu *gpu, texture *texture);

/* Works it out from the texture's present texels, if there is one. */
void hole_map_refresh(gpu *gpu, const texture *texture);
