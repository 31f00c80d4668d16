/* What the scenes of a real level share. */
#pragma once

#include "scene.h"

typedef struct level {
    ochre_model model;
    ochre_camera camera;
    ochre_box bounds;
} level;

/* Makes the scene's state a level. */
ochre_result create_level(scene *scene);
ochre_camera look_round(const scene *scene, uint32_t frame);
void draw_level(scene *scene, uint32_t frame);
