/* Chooses which nodes of a binary tree become the slots of a wide one. */
#pragma once

#include "geometry/box_tree.h"
#include "shared/ray_tree.h"

/* For each binary node: the least cost of all below it, were that to take from 1 to NODE_WIDTH - 1 slots. */
typedef struct slot_costs {
    float within[NODE_WIDTH - 1];
    uint32_t is_leaf; /* when it takes one */
} slot_costs;

typedef struct collapse {
    const box_node *nodes; /* with an item in each leaf */
    slot_costs *costs;
    float scale; /* that brings the root's sides to about 1 */
} collapse;

/* A box tree's finish_run. */
void collapse_weigh(void *user, uint32_t first, uint32_t end);

#define NO_SLOT UINT32_MAX

typedef struct wide_plan {
    uint32_t source;            /* the binary node that it stands for */
    uint32_t slots[NODE_WIDTH]; /* binary nodes, or NO_SLOT */
    uint32_t contents;          /* as in wide_node */
    uint32_t first_child, first_triangle;
} wide_plan;

/* Fills in the slots and the contents, for a node on this level. */
void collapse_plan(const collapse *tree, uint32_t level, wide_plan *plan);
