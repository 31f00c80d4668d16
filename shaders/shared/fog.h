/* Fog as the GPU holds it. */
#ifndef SHARED_FOG_H
#define SHARED_FOG_H

#include "language.h"

STRUCT(fog_record)
{
    vec3 color;
    float density;
    vec2 ramp;    /* distance * x + y */
    float height; /* above the first camera's origin */
    float falloff;
};

#endif
