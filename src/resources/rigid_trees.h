/* A mesh's ray trees for worlds: at rest, and at several levels of detail. They go when the mesh is updated. */
#pragma once

#include "resources/mesh.h"
#include "shared/worlds.h"

typedef struct rigid_trees {
    uint32_t level_count; /* the first is the mesh itself */
    bool is_simplified;   /* as far as it can be */
    ray_tree_buffers levels[MAX_RIGID_LEVELS];
    float errors[MAX_RIGID_LEVELS]; /* in the mesh's units */
} rigid_trees;

static inline bool rigid_trees_serve(const rigid_trees *trees, bool simplified)
{
    return trees && (trees->is_simplified || !simplified);
}

/* On all cores. Each mesh must have a triangle. */
ochre_result rigid_trees_build(struct resources *resources, mesh *const *meshes, uint32_t count, bool simplified);

/* Null is harmless to both. */
void rigid_trees_free(struct resources *resources, rigid_trees *trees);
uint64_t rigid_trees_bytes(const rigid_trees *trees);
