/* Fits a directional light's shadow maps to the camera and the scene. */
#pragma once

#include "frame/views.h"

#include <ochre/light.h>

typedef struct cascade_scene {
    const view *camera;
    float focus; /* the distance to the camera's target */
    ochre_box bounds, caster_bounds;
} cascade_scene;

/* Returns how many maps it made, finest first, and how far from the camera they count. */
uint32_t cascades_fit(const cascade_scene *scene, const ochre_light *sun, uint32_t side, view maps[OCHRE_MAX_CASCADES],
                      float *reach);
