/* Fits a directional light's shadow maps to the cameras and the scene. */
#pragma once

#include "render/views.h"
#include "resources/islands.h"

#include <ochre/light.h>

typedef struct cascade_scene {
    const view *cameras; /* which share the maps */
    uint32_t camera_count;
    float focus; /* the distance to their subject */
    const islands *islands;
    ochre_dvec3 origin_drift;        /* from where the grid of texels is fixed */
    bool shades_air;                 /* between the cameras and the scene too */
    ochre_box bounds, caster_bounds; /* of those that are being fitted; cascades.c fills these in */
} cascade_scene;

/* Returns how many maps it made, finest first, and how far from the camera they count. */
uint32_t cascades_fit(const cascade_scene *scene, const ochre_light *sun, uint32_t side, view maps[OCHRE_MAX_CASCADES],
                      float *reach);

/* Whether the maps that the cameras would share are about as sharp as their own, or sharper than their pixels. */
bool cascades_suit_all(const cascade_scene *scene, const ochre_light *sun, uint32_t side);
