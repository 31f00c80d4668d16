/* The wireframe and the grid. */
#ifndef SHARED_GUIDES_H
#define SHARED_GUIDES_H

#include "shading.h"

STRUCT(guides_args)
{
    READER(uvec2) surfaces; /* a visibility buffer of what the attachments describe */
    vec3 grid_origin;
    float grid_spacing;
    float wireframe;
    uint source;
    uint result; /* the same image */
};

#endif
