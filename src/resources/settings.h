/* What the frame and each target have of their own, and keep until it is set again. */
#pragma once

#include "base/memory.h"

#include <ochre/sky.h>
#include <ochre/view.h>

typedef struct output_settings {
    uint32_t width, height;
    uint32_t layer_count;
    ochre_camera camera;              /* the first */
    ARRAY(ochre_camera) more_cameras; /* for the layers after the first */
    bool has_cut;                     /* since its last picture */
    ochre_view view;
    ochre_vec3 ambient;
    ochre_environment environment;
    float environment_intensity, environment_rotation;
    ochre_sky sky; /* zeroed: none */
    ochre_fog fog;
} output_settings;

output_settings settings_default(uint32_t width, uint32_t height, uint32_t layer_count);
