/* Lights as the GPU holds them. */
#ifndef SHARED_LIGHT_H
#define SHARED_LIGHT_H

#include "language.h"

CONSTANT(MAX_DIRECTIONAL_LIGHTS, 32);
CONSTANT(MAX_CASCADE_MAPS, 64);

/* A light is a bit in a mask for each tile that it reaches. For each slice of depth, one mask has the lights that start
 * in or before it and another those that end in or after it. Slices are ranges of a float's bits. */
CONSTANT(LIGHT_TILE_SIDE, 32);
CONSTANT(LIGHT_SLICES, 512);
CONSTANT(LIGHT_SLICE_SHIFT, 18); /* 32 to an octave */

/* An array of cameras has these for each one, and its cameras are many and small. */
CONSTANT(ARRAY_LIGHT_SLICES, 16);
CONSTANT(ARRAY_LIGHT_SLICE_SHIFT, 22);

/* The filter reads this far from a point, and offsets move the point a little more. */
CONSTANT(SHADOW_MARGIN_TEXELS, 4);

/* A map is a grid of up to this many tiles a side, and only those that lighting will read need be drawn. A set of a
 * map's tiles is a word for each row. */
CONSTANT(SHADOW_GRID_BITS, 5);
CONSTANT(SHADOW_GRID, 1 << SHADOW_GRID_BITS);

/* Before each map in the atlas, for this frame and the last: the hash of its casters, and then the tiles drawn. */
CONSTANT(SHADOW_HASH_WORDS, 4);
CONSTANT(SHADOW_HEADER_TEXELS, SHADOW_HASH_WORDS + 2 * SHADOW_GRID);

/* What lighting needs of a shadow map. The rows take a position from the first camera's origin. */
STRUCT(shadow_lookup)
{
    vec4 rows[3]; /* texels from the centre; then depth. In perspective the third is the distance that divides them */
    float texel_size;  /* in perspective, at a distance of 1 */
    float depth_scale; /* for each world unit; in perspective, depth is this over distance */
    uint side;
    uint first_texel;
};
DECLARE_POINTER(shadow_lookup, 16);

STRUCT(directional_light)
{
    vec3 to_light;
    float shadow_lightness;
    vec3 color;
    float shadow_reach; /* from the camera */
    uint first_cascade;
    uint cascade_count;
    uint whole_cascades; /* a bit for each that is VIEW_ALL_CASTERS */
    float radius;        /* an angle */
    uint ignored_layers;
};

/* Above these flags, a light's `shape` has its shadow's lightness in a byte, and then its first map. */
CONSTANT(LIGHT_SPOT, 1 << 0);
CONSTANT(LIGHT_SHADOWED, 1 << 1);
CONSTANT(LIGHT_CUBE, 1 << 2);
CONSTANT(LIGHT_FACE, 1 << 3); /* a rectangle, unless it has the next too */
CONSTANT(LIGHT_DISC, 1 << 4);

STRUCT(local_light)
{
    vec3 position; /* from the first camera's origin */
    float inverse_range_squared;
    vec3 color;
    uint shape;
    /* A spot's ramp from edge to core is dot(xyz, direction from the light) + w. For a face: its normal, and half its
     * width. */
    vec4 cone;
    vec3 up;      /* from a face's middle to its top; of unit length for a pattern */
    float radius; /* round the source */
    uint cookie;  /* textures, which need FEATURE_AREA_LIGHTS; zero: none. A point's `cone` has the profile's axis */
    uint profile;
    float cookie_scale; /* one over the cookie's width, at a distance of 1 */
    uint ignored_layers;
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
