/* Lights as the GPU holds them. */
#ifndef SHARED_LIGHT_H
#define SHARED_LIGHT_H

#include "language.h"

CONSTANT(MAX_DIRECTIONAL_LIGHTS, 8);

/* A cluster's lights are those in both its tile's mask and its depth slice's. Slices are ranges of a float's bits. */
CONSTANT(LIGHT_TILE_SIDE, 32);
CONSTANT(LIGHT_SLICES, 512);
CONSTANT(LIGHT_SLICE_SHIFT, 18); /* 32 to an octave */
CONSTANT(LIGHTS_PER_BLOCK, 128); /* the bits of a uvec4 */

/* The filter reads this far from a point, and offsets move the point a little more. */
CONSTANT(SHADOW_MARGIN_TEXELS, 4);

/* Before each map in the atlas: the hash of its casters in this frame and the last. */
CONSTANT(SHADOW_HEADER_TEXELS, 4);

STRUCT(light_shadow)
{
    uint first_view;
    uint view_count; /* cascades; or 1 for a spot map and 6 for a cube; zero: no shadow */
    float lightness;
    float reach; /* of cascades, from the camera */
};

STRUCT(directional_light)
{
    vec3 to_light;
    uint padding;
    vec3 color;
    uint end_padding;
    light_shadow shadow;
};

CONSTANT(LIGHT_SPOT, 1 << 0);
CONSTANT(LIGHT_SHADOWED, 1 << 1);

STRUCT(local_light)
{
    vec3 position; /* from the first camera's origin */
    float inverse_range_squared;
    vec3 color;
    uint flags;
    vec3 axis;
    float cos_outer;
    vec4 bounds; /* a sphere round all that it lights */
    light_shadow shadow;
    float cone_scale; /* 1 / (cos inner - cos outer) */
    float range;      /* zero: none */
    uvec2 padding;
};
DECLARE_POINTER(local_light, 16);

STRUCT(ambient_light)
{
    vec3 intensity;   /* the radiance itself when there are no textures */
    uint panorama;    /* textures; zero: none */
    uint reflections; /* a cube; level k of n has roughness (k / (n - 1)) ^ 1.5 */
    uint irradiance;  /* a cube, divided by pi */
    vec2 rotation;    /* cosine and sine */
    float last_level;
    uint reflectance_table;
    uvec2 padding;
};

CONSTANT(REFLECTANCE_TABLE_SIDE, 64);

#endif
