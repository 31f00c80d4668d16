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

void make_nodes(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    tree_box children[NODE_WIDTH];
    for_unrolled (uint i = 0; i < NODE_WIDTH; i++)
        children[i] = take_child(NODE_WIDTH * index + i);
    wide_node node;
    args.boxes.at[args.first + index] = node_over(children, args.first_below + NODE_WIDTH * index, node);
    wide_node_pointer(args.nodes).at[args.first + index] = node;
}

void main()
{
    RUN_JOBS((args.count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, make_nodes);
}
