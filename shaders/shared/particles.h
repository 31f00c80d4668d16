/* Particles, their emitters, and the lists that sort them by place on the screen. */
#ifndef SHARED_PARTICLES_H
#define SHARED_PARTICLES_H

#include "transparency.h"

CONSTANT(PARTICLE_GROUP_SIZE, 256);
CONSTANT(MAX_LIFE_KEYS, 6);

/* In the orders of ochre_particle_blend and ochre_emitter_shape. */
CONSTANT(PARTICLES_ALPHA, 0);
CONSTANT(PARTICLES_ADDITIVE, 1);
CONSTANT(PARTICLES_MULTIPLY, 2);
CONSTANT(EMITTER_SPHERE, 0);
CONSTANT(EMITTER_BOX, 1);
CONSTANT(EMITTER_DISC, 2);

/* As ochre_particle. */
STRUCT(particle)
{
    vec3 position;
    float rotation;
    vec2 size;
    vec4 color;
    vec4 region;
};
DECLARE_POINTER(particle, 8);

/* A particle of an emitter, which keeps them in a ring in order of birth. */
STRUCT(simulated_particle)
{
    vec3 position;
    float age;
    vec3 velocity;
    float lifetime;
};
DECLARE_POINTER(simulated_particle, 16);

STRUCT(ring_span)
{
    POINTER(simulated_particle) simulated_particles;
    uint capacity;
    uint oldest; /* a slot */
};

STRUCT(emitter_args)
{
    ring_span ring;
    uint count;       /* from the oldest */
    uint birth_count; /* the last of those */
    uint newest_key;  /* of its random numbers; each older particle's is one less */
    float seconds;
    float newest_age, birth_interval;

    vec3 position;
    vec3 emitter_velocity;
    vec3 extent;
    uint shape;
    vec3 velocity;
    float spread, speed_variation;
    float lifetime, lifetime_variation;
    vec3 gravity;
    float damping;
    uint is_shift; /* no step, but a new origin: `position` is added to the living */
};

/* As ochre_life_key. */
STRUCT(life_key)
{
    float at;
    float size;
    vec4 color;
};

/* A look is these bits, a sampler's index, a blend mode, and a texture's index. */
CONSTANT(LOOK_TEXTURED, 1 << 7);
CONSTANT(LOOK_BLEND_SHIFT, 8);
CONSTANT(LOOK_TEXTURE_SHIFT, 10);

/* One call's particles. */
STRUCT(particle_run)
{
    ring_span ring; /* its capacity is zero if they came as an array */
    uint count;
    uint first_listed; /* among those that came as arrays */
    uint look;
    float hardness; /* one over the depth of the soft fade */
    vec2 texture_size;
    uint is_lit;
    float forward;
    uint layer;

    vec3 offset; /* from the scene's origin to that of an emitter's particles */
    uint seed;
    uint key_count;
    float size_variation, rotation, spin, stretch;
    uvec2 grid;
    life_key keys[MAX_LIFE_KEYS];
};
DECLARE_POINTER(particle_run, 8);

/* A particle on the screen. */
STRUCT(sprite)
{
    vec4 place;   /* its centre in pixels, its distance along the view's axis, and its hardness */
    vec4 axes;    /* two rows, from pixels off the centre to -1 to 1 across it */
    uvec4 colors; /* halves: the tint and alpha; then the light that fog adds, and the texture's level */
    uvec4 source; /* the region as 16-bit fractions; then the look */
};
DECLARE_POINTER(sprite, 16);

/* The screen is cut into at most this many macrotiles, each of which lists its sprites. A macrotile has MACROTILE_CELLS
 * cells a side, and a cell is one tile or more. */
CONSTANT(MAX_MACROTILES, 512);
CONSTANT(MACROTILE_CELL_BITS, 2);
CONSTANT(MACROTILE_CELLS, 1 << MACROTILE_CELL_BITS);

/* A workgroup looks through this many of a list at a time. */
CONSTANT(SPRITE_BATCH, 4 * PARTICLE_GROUP_SIZE);

/* Bits of the kernels' mode. */
CONSTANT(PARTICLES_AMONG_FRAGMENTS, 1 << 0);
CONSTANT(PARTICLES_LEAVE_TRACES, 1 << 1); /* for temporal anti-aliasing */
CONSTANT(PARTICLES_LIT, 1 << 2);

/* A dispatch has a layer of workgroups for each of several cameras, and the buffers from `sprites` to `entries` a part.
 */
STRUCT(particles_args)
{
    READER(particle_run) runs;
    READER(uvec2) order; /* for each camera, each run in the order of drawing: its first sprite, and its index */
    READER(particle) listed;
    POINTER(sprite) sprites;
    POINTER(uvec2) boxes;      /* each sprite's first and last pixel, 16 bits an axis */
    POINTER(uint) starts;      /* for each macrotile and group of sprites: how many it has, and then where they go */
    POINTER(uvec2) macrotiles; /* each list's start and length; after them, the entries taken so far */
    POINTER(uint) entries;     /* a sprite's index, over a bit for each row and column of cells that it touches */
    READER(fragment_list) fragment_lists;
    READER(transmittance_node) nodes;
    uint run_count, count, group_count;
    uint capacity; /* of entries, for a camera; zero: there are no lists */
    uint cell_shift, macrotile_columns, macrotile_count;
    uint first_camera;
    uint depth, light, result, traces;
};

#endif
