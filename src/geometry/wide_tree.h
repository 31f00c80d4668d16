/* Builds the tree that the GPU's rays search. It needs no context, and may run on any thread. */
#pragma once

#include "shared/ray_tree.h"

#include <ochre/geometry.h>

enum {
    MAX_TREE_TRIANGLES = 40000000
};

typedef struct tree_part {
    const ochre_geometry *geometry; /* may be null; lines and points add nothing either */
    vec4 rows[3];                   /* into the tree's space */
} tree_part;

static inline tree_part tree_part_whole(const ochre_geometry *geometry)
{
    return (tree_part){geometry, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

/* Starts with a tree_header, whose pointers are offsets. Free it with memory_free. */
typedef struct packed_tree {
    tree_header *header;
    size_t size;
} packed_tree;

uint32_t tree_part_triangles(const ochre_geometry *geometry);

/* There must be a triangle. */
ochre_result wide_tree_build(const ochre_hooks *hooks, const tree_part *parts, uint32_t part_count, packed_tree *out);
