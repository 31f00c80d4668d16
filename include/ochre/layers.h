/* Says what sees and touches a draw: layers, draws that only cast a shadow, and draws in the first person. */
#ifndef OCHRE_LAYERS_H
#define OCHRE_LAYERS_H

#include "base.h"

#define OCHRE_LAYER_COUNT 8

/* For the `ignored_layers` of a camera, a light or a decal. Its bits past the last layer do nothing. */
#define OCHRE_LAYER_BIT(layer) (1u << (layer))

typedef enum ochre_presence {
    OCHRE_PRESENCE_WORLD,
    OCHRE_PRESENCE_SHADOW_ONLY,  /* casts its shadow, and is never seen */
    OCHRE_PRESENCE_FIRST_PERSON, /* in front of the world, with a depth of its own; casts no shadow */
} ochre_presence;

typedef struct ochre_draw_mode {
    uint32_t layer; /* below OCHRE_LAYER_COUNT */
    ochre_presence presence;
} ochre_draw_mode;

/* Applies to all that is drawn in 3D from now on, until it is set again or the frame ends. Null, like a mode of zeroes,
 * is the world on layer 0. A target has a mode of its own. A bad mode is reported, and the previous one stays. */
OCHRE_API void ochre_set_draw_mode(ochre_context *gfx, const ochre_draw_mode *mode);
OCHRE_API ochre_draw_mode ochre_get_draw_mode(const ochre_context *gfx);

#endif
