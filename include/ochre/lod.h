/* Levels of detail that you made yourself, chosen by distance. */
#ifndef OCHRE_LOD_H
#define OCHRE_LOD_H

#include "draw.h"

#define OCHRE_MAX_LOD_LEVELS 8

/* A plain value, with nothing to create or destroy: {{fine, coarse}, {25, 70}} draws nothing from 70 on. */
typedef struct ochre_lod {
    ochre_mesh meshes[OCHRE_MAX_LOD_LEVELS];   /* borrowed, from the finest; a null one draws nothing */
    float distances[OCHRE_MAX_LOD_LEVELS - 1]; /* rising: where each hands over to the next; zero: never */
    float fade; /* the share of each distance, just short of it, over which the two levels cross-fade; up to 1 */
} ochre_lod;

/* The index of the level for a distance. At a hand-over it is the coarser. */
OCHRE_API uint32_t ochre_lod_pick(const ochre_lod *lod, float distance);

/* Picks by the distance from the camera to the mesh's origin. `options` may be null. */
OCHRE_API void ochre_draw_lod(ochre_context *gfx, const ochre_lod *lod, ochre_material material,
                              ochre_mat4 world_from_mesh, const ochre_draw_options *options);

#endif
