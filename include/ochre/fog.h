/* Fog of two kinds: distance fog, which fades surfaces into a colour, and volumetric fog, which the lights shine
 * through. Both last until they are set again, and a scene may have both. */
#ifndef OCHRE_FOG_H
#define OCHRE_FOG_H

#include "math.h"

#define OCHRE_MAX_FOG_VOLUMES 1024 /* in a frame */

/* Fades surfaces, but not the sky, into a colour. Distances are from the eye, or from an orthographic camera's plane.
 * A part whose fields are zero is off; of the ramp and the density, the thicker counts. */
typedef struct ochre_fog {
    ochre_vec3 color; /* radiance */
    float start, end; /* linear: none up to `start`, and full from `end` */
    float density;    /* exponential: exp(-density * distance) of a surface shows. With no `end`, from `start` on */

    /* Ground fog: a surface above this Y gets exp(-height_falloff * (y - height)) of the fog. With no ramp and no
     * density, what lies below is hidden at any distance. */
    float height, height_falloff;

    float sky; /* from 0 to 1: how much of `color` gives way to that of the sky or environment behind the surface */
} ochre_fog;

/* Null is no fog. Fog with a bad value is reported, and the previous one stays. */
OCHRE_API void ochre_set_fog(ochre_context *gfx, const ochre_fog *fog);

/* Air that scatters light towards the eye, with shafts where the sun gets through and cones under lamps. It veils the
 * sky too. Start from ochre_volumetric_fog_default(). */
typedef struct ochre_volumetric_fog {
    uint32_t struct_size;
    float density;    /* exp(-density * distance) of what lies behind shows; default 0.01. Zero leaves only volumes */
    ochre_vec3 color; /* the share of the light that it stops which it scatters, from 0 to 1; default white */

    /* Above this Y the density is times exp(-height_falloff * (y - height)). Defaults 0 and 0.05. */
    float height, height_falloff;

    /* The rest holds for volumes too. */
    float forward;             /* from -0.9 to 0.9: how much brighter it is towards a light; default 0.5 */
    float sun, lamps, ambient; /* scale the light that it takes from each; 1, the default, is physical */
    float reach;               /* how far it has lamps, volumes and fine shafts; zero: by the camera and density */
} ochre_volumetric_fog;

OCHRE_API void ochre_volumetric_fog_init(ochre_volumetric_fog *fog, size_t size);

static inline ochre_volumetric_fog ochre_volumetric_fog_default(void)
{
    ochre_volumetric_fog fog;
    ochre_volumetric_fog_init(&fog, sizeof fog);
    return fog;
}

/* Null is none. Fog with a bad value is reported, and the previous one stays. */
OCHRE_API void ochre_set_volumetric_fog(ochre_context *gfx, const ochre_volumetric_fog *fog);

typedef enum ochre_fog_shape {
    OCHRE_FOG_BOX,       /* from -0.5 to 0.5 on each axis */
    OCHRE_FOG_ELLIPSOID, /* the ball that fits in that */
} ochre_fog_shape;

/* A patch of volumetric fog, which adds to any other. */
typedef struct ochre_fog_volume {
    ochre_fog_shape shape;
    ochre_mat4 world_from_shape; /* a flat one, or all zeroes, has no inside: it adds nothing, and is no error */
    float density;               /* for each world unit */
    ochre_vec3 color;            /* as in ochre_volumetric_fog; black smoke only dims */
    float softness; /* from 0 to 1: the share of the way from its surface to its middle over which it thickens */
} ochre_fog_volume;

/* For this frame. It needs no ochre_set_volumetric_fog. One with a bad value is reported and skipped. */
OCHRE_API void ochre_add_fog_volume(ochre_context *gfx, const ochre_fog_volume *volume);

#endif
