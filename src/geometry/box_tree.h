/* A binary tree over boxes, from which both the trees for picking and those for the GPU's rays are made. */
#pragma once

#include "base/wide_box.h"

#include <ochre/base.h>

enum {
    BOX_TREE_MAX_DEPTH = 66,
    BOX_TREE_MAX_ITEMS = 1 << 26,
};

/* A box that carries a number in its spare lane, as a float that arithmetic is quick with. */
typedef wide_box numbered_box;

#define BOX_NUMBER_BIAS 0x20000000

static inline numbered_box number_box(wide_box box, uint32_t number)
{
    lane_mask low = (lane_mask)box.min;
    low[3] = (int32_t)number + BOX_NUMBER_BIAS;
    return (numbered_box){(lanes)low, box.max};
}

static inline uint32_t box_number(const numbered_box *box)
{
    return (uint32_t)(((lane_mask)box->min)[3] - BOX_NUMBER_BIAS);
}

typedef struct box_node {
    ochre_box bounds;
    uint32_t first; /* a leaf's first item; otherwise the first of two adjacent children, which come after it */
    uint32_t count; /* of the items below it */
} box_node;

typedef struct box_tree {
    numbered_box *items; /* are put in the order of the leaves */
    uint32_t item_count;
    uint32_t leaf_items; /* a node with no more is a leaf */
    box_node *nodes;     /* with room for box_tree_room; the root is first */

    /* If it is given, the tree is built on all cores, with gaps between the runs of its nodes. It is then called for
     * each run, after it has been for those that their children are in. */
    void (*finish_run)(void *user, uint32_t first, uint32_t end);
    void *user;
} box_tree;

size_t box_tree_room(uint32_t item_count);

/* Returns the number of nodes, if there are no gaps. There must be an item. */
uint32_t box_tree_build(const ochre_hooks *hooks, const box_tree *tree);

/* Half of it, for a box whose sides are first multiplied by `scale`. */
static inline float box_area(wide_box box, float scale)
{
    lanes size = (box.max - box.min) * scale;
    return size[0] * size[1] + size[2] * (size[0] + size[1]);
}

static inline float box_longest_side(wide_box box)
{
    lanes size = box.max - box.min;
    float level = size[0] > size[2] ? size[0] : size[2];
    return level > size[1] ? level : size[1];
}
