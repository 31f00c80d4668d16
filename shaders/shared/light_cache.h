/* Live light's cache of irradiance: a hash table of cells in the world, which are larger further from the camera. */
#ifndef SHARED_LIGHT_CACHE_H
#define SHARED_LIGHT_CACHE_H

#include "language.h"

CONSTANT(BUCKET_CELLS, 8);
CONSTANT(POSE_WORDS, 1 << 16);

STRUCT(light_cell)
{
    uint64_t key;
    uint64_t request; /* the greatest of this round: a site, or in an empty slot the key that wants it */
    vec4 light;       /* an enclosure, without what comes straight from lights */
    uint64_t site;    /* where its rays start */
    float age;        /* the rounds that are blended in it */
    uint idle;        /* the rounds since it was last asked for */
};
DECLARE_POINTER(light_cell, 16);

STRUCT(light_cache)
{
    POINTER(uint) tags; /* for each slot, a hash of its key; zero: it is empty */
    POINTER(light_cell) cells;
    POINTER(uint) poses; /* a bit for the hash of each instance as it stands: see live/movers.glsl */
    READER(uint) last_poses;
    vec3 eye; /* the camera's place in the world is the sum of these two */
    vec3 eye_rest;
    uint capacity;
    float cells_across; /* the height of the picture */
};

#endif
