/* Where the draws that have ids were in the last frame, so that they get motion with no help from the caller. */
#pragma once

#include "base/name_table.h"

#include <ochre/math.h>

typedef struct sighting {
    ochre_mat4 transform;
    bool is_repeated; /* so it names no one object */
} sighting;

typedef struct sighting_table {
    ARRAY(sighting) items;
    name_table indices;
    ochre_dvec3 origin;
} sighting_table;

typedef struct sightings {
    sighting_table last, present;
    bool has_attachment; /* the output keeps motion, whatever its view needs */
} sightings;

/* Whether the scene that is being queued will be drawn with motion, as far as can be told. */
bool sightings_are_wanted(const ochre_context *gfx);

/* Notes where the thing with this handle and id is now. Returns `previous`, filled in, if the last frame had it just
 * once, and otherwise null. A transform with `has_own_origin` is not measured from the scene's. */
const ochre_mat4 *sightings_recall(ochre_context *gfx, uint64_t handle, uint32_t id, const ochre_mat4 *transform,
                                   bool has_own_origin, ochre_mat4 *previous);

/* What a draw should take as its last transform: `given`, or else the recalled one if it has moved, or else null. */
const ochre_mat4 *previous_transform(ochre_context *gfx, uint64_t handle, uint32_t id, const ochre_mat4 *transform,
                                     bool has_own_origin, const ochre_mat4 *given, ochre_mat4 *storage);

/* The scene has been drawn. */
void sightings_turn(sightings *sightings);

void sightings_free(const ochre_hooks *hooks, sightings *sightings);
