/* Quads in the scene that turn to face the camera: trees, markers, sprites. Each is a mesh draw, so it is culled,
 * sorted if it is blended, and fogged like any other. */
#ifndef OCHRE_BILLBOARD_H
#define OCHRE_BILLBOARD_H

#include "math.h"

/* Start from ochre_billboard_default(). Fields with no default stated start at zero. */
typedef struct ochre_billboard {
    uint32_t struct_size;
    ochre_texture texture; /* null: the tint alone */
    ochre_vec4 region;     /* of the texture, from 0 to 1: left, top, right, bottom; zero: all of it */
    ochre_color tint;      /* default white */

    ochre_vec3 position;
    ochre_vec2 size;   /* world units; default (1, 1) */
    ochre_vec2 offset; /* in its own plane, over its size: (0, 0.5) stands it on `position` */
    bool upright;      /* it turns about the world's Y axis only */

    bool lit;     /* shaded as a rough surface; otherwise its colour shows as it is */
    bool cutout;  /* hard edges at half alpha, which write depth and cast shadows; otherwise blended, with no shadow */
    bool on_top;  /* nothing hides it */
    bool nearest; /* sharp texels */
    ochre_material material; /* replaces the texture and those four; the region applies to all of its maps */

    uint32_t id; /* yours, as in ochre_draw_options */
    uint32_t padding;
} ochre_billboard;

OCHRE_API void ochre_billboard_init(ochre_billboard *billboard, size_t size);

static inline ochre_billboard ochre_billboard_default(void)
{
    ochre_billboard billboard;
    ochre_billboard_init(&billboard, sizeof billboard);
    return billboard;
}

/* It faces the camera that the frame ends with, even one that is set after this call. */
OCHRE_API void ochre_draw_billboard(ochre_context *gfx, const ochre_billboard *billboard);

#endif
