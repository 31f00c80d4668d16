/* Rays, and the arguments of the kernels that build their trees and cast them. */
#ifndef SHARED_RAYS_H
#define SHARED_RAYS_H

#include "scene.h"

CONSTANT(RAY_GROUP_SIZE, 64);

/* Modes of the kernels that search. */
CONSTANT(RAYS_HOLED, 1 << FEATURE_MODE_SHIFT); /* some draw is RAY_DRAW_HOLED */
CONSTANT(RAYS_RESUME, 2 << FEATURE_MODE_SHIFT);

/* A batch whose instances are all in one tree. */
STRUCT(merged_draws)
{
    vec4 rows[3]; /* from the tree to the space round the first camera's origin */
    READER(tree_header) tree;
    uint first;
    uint count;
    vec3 padding;
    float span;
};
DECLARE_POINTER(merged_draws, 16);

/* As Vulkan lays it out. */
STRUCT(hardware_instance)
{
    vec4 rows[3];
    uint draw; /* and EVERY_RAY */
    uint flags;
    uint64_t tree; /* zero: it is left out. Mesa then needs it to come after all that are not */
};
DECLARE_POINTER(hardware_instance, 16);

#define EVERY_RAY 0xff000000u

/* In place of a draw's number, for the one instance that holds the triangles of all moved draws. */
CONSTANT(MOVED_DRAWS, 0xffffff);

STRUCT(top_instances_args)
{
    READER(uint64_t) keys;
    READER(hardware_instance) instances;
    POINTER(hardware_instance) result;
    uint index_bits;
    uint count;
};

STRUCT(ray_draws_args)
{
    READER(uint64_t) trees; /* for each ray mesh */
    READER(merged_draws) merged;
    POINTER(tree_box) boxes;
    POINTER(uint64_t) keys;
    POINTER(hardware_instance) instances;
    uint merged_count;
    uint index_bits;
};

STRUCT(move_args)
{
    POINTER(tree_box) boxes; /* of the draws */
    POINTER(tree_box) node_boxes;
    uint triangle_capacity;
    uint shader_slot;
};

CONSTANT(SORT_WAYS, 8);

STRUCT(sort_args)
{
    READER(uint64_t) keys; /* no two are equal */
    POINTER(uint64_t) result;
    uint count;
    uint run_bits; /* runs of 1 << this are in order already */
};

/* One level of a tree whose nodes each take the next NODE_WIDTH of the level below. The lowest level is the leaves, in
 * the order of their keys. */
STRUCT(level_args)
{
    READER(uint64_t) keys; /* null unless the level below is the lowest, which is then to be filled in */
    uint64_t leaves;
    uint64_t nodes;
    READER(tree_box) leaf_boxes;
    POINTER(tree_box) boxes;
    uint index_bits;
    uint first;
    uint count;
    uint first_below;
    uint count_below;
};

#define FARTHEST_RAY 1e16f

CONSTANT(RAY_SHADOW, 1 << 0);     /* it asks how much light gets along it */
CONSTANT(RAY_CULLS, 1 << 1);      /* it passes the backs of one-sided surfaces, as a camera does */
CONSTANT(RAY_FIRM, 1 << 2);       /* nothing is left to chance: what is half there is there */
CONSTANT(RAY_OPAQUE, 1 << 3);     /* holes stop it too */
CONSTANT(RAY_THIN_GLASS, 1 << 4); /* the only glass that a shadow ray passes */
CONSTANT(RAY_PAST_GLASS, 1 << 5); /* though no shadow ray, it goes through clear glass as they do */
CONSTANT(RAY_SEED_SHIFT, 8);

STRUCT(traced_ray)
{
    vec3 origin;
    float reach;
    vec3 direction; /* of length 1 */
    uint flags;     /* and above them, a random number */
};
DECLARE_POINTER(traced_ray, 16);

CONSTANT(NO_DRAW, 0x7fffffff);

CONSTANT(HIT_ROW_MASK, (1 << 28) - 1);
CONSTANT(HIT_BACK, 1 << 28);    /* as the tree winds it */
CONSTANT(HIT_PARKED, 1 << 29);  /* a custom shader is to say whether the ray goes on */
CONSTANT(HIT_RESUMES, 1 << 30); /* it does */

STRUCT(ray_hit)
{
    float distance;
    uint draw; /* NO_DRAW: there is no hit */
    uint triangle;
    uint place;    /* the triangle's row in its tree, and HIT_ flags */
    vec2 weights;  /* the second and third barycentric coordinates */
    uvec2 through; /* halves: of a ray that passes glass, the share of each colour that has come this far */
};
DECLARE_POINTER(ray_hit, 16);

/* Which of an array's rays are to be cast: those of the first list, and then those of the second. */
STRUCT(ray_queue)
{
    READER(traced_ray) rays;
    POINTER(ray_hit) hits;
    READER(uint) first; /* null: all of them, in order */
    READER(uint) second;
    READER(uint) counts; /* of the two */
};

/* A subgroup takes so many rays for each thread at a time, and stops after so many turns. */
CONSTANT(RAYS_A_TURN, 2);
CONSTANT(MOST_TURNS, 64);

STRUCT(cast_args)
{
    ray_queue queue;
    POINTER(uint) cursor; /* starts at zero */
    uint shader_slot;
};

/* As ochre_ray_hit. */
STRUCT(ray_result)
{
    float distance;
    vec3 normal;
    uint id;
    uint triangle;
};
DECLARE_POINTER(ray_result, 4);

STRUCT(ray_results_args)
{
    READER(ray_hit) hits;
    POINTER(ray_result) results;
    uint count;
};

/* Pixels are numbered by tiles of this size, so that the rays of a subgroup start together. */
CONSTANT(RAY_TILE_WIDTH, 8);
CONSTANT(RAY_TILE_HEIGHT, 4);
CONSTANT(RAY_TILE_PIXELS, 32);

STRUCT(ray_shader_args)
{
    POINTER(uint) cursor;
    uint first;
    uint count;
    uint result;
    float parameters[8];
};

#endif
