#version 460
// Makes one level of the top tree.
#include "lib/prelude.glsl"
#include "shared/rays.h"

#include "rays/boxes.glsl"
#include "rays/keys.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(level_args);

tree_box take_child(uint index)
{
    if (index >= args.count_below) return NO_BOX;
    if (IS_NULL(args.keys)) return args.boxes.at[args.first_below + index];
    uint leaf = index_in_key(args.keys.at[index], args.index_bits);
    portal_pointer(args.nodes).at[args.first_below + index] = portal_reader(args.leaves).at[leaf];
    return args.leaf_boxes.at[leaf];
}

// The free one that lies most nearly in the direction of `offset`.
uint best_slot(vec3 offset, uint taken)
{
    uint best = findLSB(~taken);
    float most = -1;
    for_unrolled (uint slot = 0; slot < NODE_WIDTH; slot++) {
        float fit = dot(max(offset * (2 * vec3(slot & 1, slot >> 1 & 1, slot >> 2) - 1), 0.0), vec3(1));
        if (has_flag(taken, 1u << slot) || !(fit > most)) continue;
        most = fit;
        best = slot;
    }
    return best;
}

void make_nodes(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    tree_box children[NODE_WIDTH];
    tree_box slots[NODE_WIDTH];
    tree_box whole = NO_BOX;
    for_unrolled (uint i = 0; i < NODE_WIDTH; i++) {
        children[i] = take_child(NODE_WIDTH * index + i);
        whole = joined(whole, children[i]);
        slots[i] = NO_BOX;
    }
    wide_node node;
    node.first_child = args.first_below + NODE_WIDTH * index;
    node.first_triangle = node.order = 0;
    uint taken = 0;
    for_unrolled (uint i = 0; i < NODE_WIDTH; i++) {
        if (is_empty(children[i])) continue;
        uint slot = best_slot(children[i].low + children[i].high - whole.low - whole.high, taken);
        taken |= 1u << slot;
        node.order |= i << 3 * slot;
        for_unrolled (uint each = 0; each < NODE_WIDTH; each++)
            if (each == slot) slots[each] = children[i];
    }
    node.contents = taken << CHILDREN_SHIFT;
    args.boxes.at[args.first + index] = set_boxes(node, slots);
    wide_node_pointer(args.nodes).at[args.first + index] = node;
}

void main()
{
    RUN_JOBS((args.count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, make_nodes);
}
