/* A tree of boxes over a geometry's triangles, for picking. */
#pragma once

#include "geometry/box_tree.h"

#include <ochre/geometry.h>

typedef struct ray_tree {
    box_node *nodes; /* the root is first; null when there is nothing to hit */
    uint32_t *triangles;
    uint32_t node_count;
} ray_tree;

/* The geometry must be valid. Lines and points give an empty tree. */
ochre_result ray_tree_build(const ochre_hooks *hooks, const ochre_geometry *geometry, ray_tree *out);

/* Follows vertices that have moved, in a fraction of the time that building takes. */
void ray_tree_refit(ray_tree *tree, const ochre_geometry *geometry);

/* Whether the ray comes into the box. */
bool ray_meets_box(ochre_ray ray, ochre_box box);

/* Harmless on a zeroed tree. */
void ray_tree_free(const ochre_hooks *hooks, ray_tree *tree);

/* The nearest hit on the geometry that the tree was built from. No ray slips between triangles that share an edge.
 * The direction may have any length. A miss leaves `hit` alone, and a matrix with no inverse always misses. */
bool ray_tree_intersect(const ray_tree *tree, const ochre_geometry *geometry, ochre_mat4 world_from_mesh,
                        ochre_ray world_ray, ochre_hit *hit);
