/* What the kit tells its own shaders. */
#ifndef SHARED_KIT_H
#define SHARED_KIT_H

#include "shading.h"

/* Among a shader's textures. The layers come first. */
CONSTANT(TERRAIN_LAYERS, 4);
CONSTANT(TERRAIN_SPLAT, 4);
CONSTANT(TERRAIN_NORMALS, 5);
CONSTANT(TERRAIN_HEIGHTS, 6);

/* A level starts to turn into the next at this share of its reach, and has done so just short of the end. */
#define TERRAIN_MORPH_START 0.82f
#define TERRAIN_MORPH_END 0.999f

/* Lengths are in cells, but for the first two members'. */
STRUCT(terrain_uniforms)
{
    vec3 origin; /* of the first sample, at a height of zero */
    float cell;
    vec4 layers[TERRAIN_LAYERS]; /* colour and roughness */
    vec3 eye;                    /* y is how far it is above or below all of the ground */
    float reach;                 /* of the finest level */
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
CONSTANT(IMPOSTOR_PLAIN_ATLASES, 4); /* only lobes need the rest */
CONSTANT(IMPOSTOR_SPECULAR, 4);
CONSTANT(IMPOSTOR_SHEEN, 5);
CONSTANT(IMPOSTOR_CLEARCOAT, 6);
CONSTANT(IMPOSTOR_TRANSLUCENCY, 7);
CONSTANT(IMPOSTOR_ATLASES, 8);

STRUCT(impostor_bake_args)
{
    POINTER(uint) texels; /* RGBA8, atlas after atlas */
    gbuffer_indices gbuffer;
    uint first_view;
    uint views;
    uint rings;
};

#endif
