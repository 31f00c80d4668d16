/* What the kit tells its own shaders. */
#ifndef SHARED_KIT_H
#define SHARED_KIT_H

#include "shading.h"

/* Among a shader's textures. The layers come first. */
CONSTANT(TERRAIN_LAYERS, 4);
CONSTANT(TERRAIN_SPLAT, 4);
CONSTANT(TERRAIN_NORMALS, 5);
CONSTANT(TERRAIN_HEIGHTS, 6);

/* A shader has too few textures for the layers' normal maps, so they take the slots from iridescence to transmission,
 * which do nothing while those factors are zero. */
CONSTANT(TERRAIN_FIRST_NORMAL_MAP, MAP_IRIDESCENCE);

CONSTANT(LAYER_TRIPLANAR, 1 << 0);
CONSTANT(LAYER_HIDES_TILING, 1 << 1);

STRUCT(terrain_layer)
{
    vec3 color;
    float roughness;
    float repeats;      /* in a world unit */
    float normal_scale; /* zero: it has no normal map */
    uint flags;
    uint padding;
};

/* A level starts to turn into the next at this share of its reach, and has done so just short of the end. */
#define TERRAIN_MORPH_START 0.82f
#define TERRAIN_MORPH_END 0.999f

/* Lengths are in cells, but for the first two members'. */
STRUCT(terrain_uniforms)
{
    vec3 origin; /* of the first sample, at a height of zero */
    float cell;
    terrain_layer layers[TERRAIN_LAYERS];
    vec3 eye;    /* y is how far it is above or below all of the ground */
    float reach; /* of the finest level */
    vec2 last_sample;
    float chunk_size;
    float coarsest_stride;
};

CONSTANT(IMPOSTOR_MAX_RINGS, 4);

/* In model space. */
STRUCT(impostor_uniforms)
{
    vec3 center;
    float radius; /* half the side of a view */
    vec3 eye;     /* in the world: cards nearer to it than `hidden_distance` are not drawn */
    float hidden_distance;
    vec4 crops[IMPOSTOR_MAX_RINGS]; /* the least and greatest corners of all that a ring's views show, from -1 to 1 */
    float foot;                     /* the least Y */
    float pitch;
    float pitch_step;
    uint views;
    uint rings;
    uint follows_cameras; /* each camera of an array is its own `eye` */
};

/* An impostor's atlases: a column for each view, and a row for each ring. */
CONSTANT(IMPOSTOR_COLOR, 0);
CONSTANT(IMPOSTOR_NORMAL, 1);
CONSTANT(IMPOSTOR_FACTORS, 2); /* occlusion, roughness, metallic */
CONSTANT(IMPOSTOR_EMISSION, 3);
CONSTANT(IMPOSTOR_RELIEF, 4);        /* the face normal's X and Y, and the high and low bytes of a height */
CONSTANT(IMPOSTOR_PLAIN_ATLASES, 5); /* only lobes need the rest */
CONSTANT(IMPOSTOR_SPECULAR, 5);
CONSTANT(IMPOSTOR_SHEEN, 6);
CONSTANT(IMPOSTOR_CLEARCOAT, 7);
CONSTANT(IMPOSTOR_TRANSLUCENCY, 8);
CONSTANT(IMPOSTOR_ATLASES, 9);

/* Of a height, to each radius, from one radius behind the centre. Its lowest bit says that the model covers the texel.
 */
#define RELIEF_STEPS 32767.0f
CONSTANT(RELIEF_COVERED, 1 << 24);

STRUCT(impostor_bake_args)
{
    POINTER(uint) texels; /* RGBA8, atlas after atlas */
    gbuffer_indices gbuffer;
    uint first_view;
    uint views;
    uint rings;
    float radius;    /* the cameras are two of these from the centre */
    float brightest; /* the emission that a full texel stands for */
};

#endif
