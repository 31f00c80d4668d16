/* Finds the sun in a panorama. */
#pragma once

#include <ochre/image.h>
#include <ochre/light.h>

/* If a small spot gives much of the light, this dims it to the sky round it, and returns a directional light with what
 * was taken. Otherwise it returns a zeroed one. The panorama is in OCHRE_RGBA16F, with nothing negative. */
ochre_light panorama_take_sun(ochre_image *panorama);
