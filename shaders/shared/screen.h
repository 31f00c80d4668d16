/* Views, and the way that passes divide them up. */
#ifndef SHARED_SCREEN_H
#define SHARED_SCREEN_H

#include "language.h"

/* Kernels with a thread for each pixel work in tiles of this side. */
CONSTANT(TILE_SIDE, 16);

/* Those that shade take this many of a tile's rows. Few of their workgroups fit on a processor at once, and each keeps
 * its place until its slowest thread has done. */
CONSTANT(SHADING_ROWS, 8);

CONSTANT(VIEW_ORTHOGRAPHIC, 1 << 0);
CONSTANT(VIEW_CACHED, 1 << 1); /* a shadow map whose texels are still those of the last frame */
CONSTANT(VIEW_ALL_CASTERS,
         1 << 2); /* a cascade that holds every caster near the cameras, however far behind a receiver lies */

/* A camera, a cascade, a spot map or a cube face. Positions are relative to `origin`, to keep them precise. */
STRUCT(view)
{
    vec4 rows[4];     /* to clip space, where x / w and y / w are pixels from the centre, and z / w is reversed depth */
    vec3 offset;      /* from the first camera's origin to this one's */
    float pixel_size; /* world units; in perspective, at a distance of 1 */
    uvec2 size;
    uint first_texel; /* of its rows, in the buffer that it is drawn into */
    uint flags;

    vec3 origin;
    float far_distance;
    vec4 planes[6];           /* inside where dot(xyz, position) + w is positive, in world units */
    vec4 distance_from_depth; /* (depth * x + y) / (depth * z + w) */

    /* A pixel lies at `corner + x * step_x + y * step_y` on the plane through the origin, or in perspective, on the
     * plane at `forward`. */
    vec3 forward;
    vec3 corner;
    vec3 step_x;
    vec3 step_y;
    float half_diagonal; /* on that plane, from the axis to the farthest corner */
    uint page;           /* a shadow map's place while the hardware draws it: an array of depth images, */
    uint layer;          /* and one of them */
    uint ignored_layers;
};
DECLARE_POINTER(view, 16);

#endif
