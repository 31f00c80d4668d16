/* The trees that rays search, and casting rays into them. */
#pragma once

#include "render/frame.h"
#include "shared/rays.h"

/* The driver's trees that last one recording. Valid when zeroed. */
typedef struct hardware_trees {
    gpu_tree *top, *moved;
} hardware_trees;

/* The top tree is made for each group of cameras, since billboards, levels of detail and vertex programs follow its
 * first, and positions are measured from there. */
typedef struct ray_trees {
    uint32_t draw_count; /* with the gaps at the ends of segments */
    uint32_t leaf_count; /* at most */
    ray_draws_args draws;
    move_args moves;
    gpu_address nodes, node_boxes; /* of the top tree */
    hardware_trees *hardware;      /* null without ray queries */
    gpu_address instances;         /* of their top tree: any moved draws, and then the leaves */
} ray_trees;

void rays_prepare(frame *frame, hardware_trees *hardware, ray_trees *out);
void hardware_trees_free(gpu *gpu, hardware_trees *trees);

/* Lists the draws, refits those that are moved, and builds the top tree. Billboards must have been turned. */
void pass_ray_trees(const frame *frame, const ray_trees *trees);

/* For the kernels of this folder, each of which needs all before it. */
void run_after_all(const frame *frame, gpu_kernel kernel, uint64_t threads, const void *args, size_t size);

/* levels.c: trees whose nodes each take NODE_WIDTH of the level below, and whose leaves are sorted by their keys. */

/* The bits that a leaf's index takes in its key. */
uint32_t key_index_bits(uint32_t key_count);

/* Keys take twice their own room. */
gpu_address key_buffer(gpu *gpu, const char *name, uint32_t key_count);

/* Returns where they are then. */
gpu_address sort_keys(const frame *frame, gpu_address keys, uint32_t count);

/* With its leaves, when each level is filled up to a multiple of NODE_WIDTH. */
uint64_t levels_node_count(uint32_t leaf_count);

/* Takes the leaves with the lowest keys. `args` has all but which level to make. */
void build_levels(const frame *frame, const gpu_code *code, level_args args, uint32_t key_count, uint32_t leaf_count);

/* cast.c */

/* A kernel that searches, or one that reads materials for rays. */
gpu_kernel search_kernel(const frame *frame, const gpu_code *code);
void run_search(const frame *frame, gpu_kernel kernel, uint64_t most_rays, const void *args, size_t size);

/* How many rays, or paths, to have under way at once. */
uint32_t rays_at_once(const gpu *gpu);

enum {
    CAST_CURSORS = 13
};

/* Leaves a hit for each ray of the queue. `cursors` is CAST_CURSORS words of zero. */
void cast_queue(const frame *frame, ray_queue queue, uint64_t most_rays, gpu_address cursors);

/* The numbers that all the texels of an image take, and the frame's pixels: see rays/pixels.glsl. */
uint32_t ray_texel_count(gpu_extent size);
uint32_t ray_pixel_count(const frame *frame);
