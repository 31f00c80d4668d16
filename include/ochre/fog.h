/* Fog, which lasts until it is set again. */
#ifndef OCHRE_FOG_H
#define OCHRE_FOG_H

#include "math.h"

/* Fades surfaces, but not the sky, into a colour. Distances are from the eye, or from an orthographic camera's plane.
 * A part whose fields are zero is off; of the ramp and the density, the thicker counts. */
typedef struct ochre_fog {
    ochre_vec3 color; /* radiance */
    float start, end; /* linear: none up to `start`, and full from `end` */
    float density;    /* exponential: exp(-density * distance) of a surface shows */

    /* Ground fog: a surface above this Y gets exp(-height_falloff * (y - height)) of the fog. With no ramp and no
     * density, what lies below is hidden at any distance. */
    float height, height_falloff;
} ochre_fog;

/* Null is no fog. Fog with a bad value is reported, and the previous one stays. */
OCHRE_API void ochre_set_fog(ochre_context *gfx, const ochre_fog *fog);

#endif
