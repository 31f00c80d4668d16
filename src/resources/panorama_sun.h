/* Finds the sun in a panorama. */
#pragma once

#include "shared/resources.h"

#include <ochre/light.h>

typedef struct panorama_sun {
    panorama_spot spot; /* dims it to the sky round it */
    ochre_light light;  /* has what that takes away */
} panorama_sun;

/* Zeroed unless a small spot gives much of the light. The panorama is in OCHRE_RGBA16F, with nothing negative. */
panorama_sun panorama_find_sun(const ochre_image *panorama);
