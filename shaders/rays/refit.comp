#version 460
// Copies the tree of each moved draw, with boxes that fit its triangles: a workgroup a draw, from the lowest level up.
#include "lib/prelude.glsl"

#include "rays/boxes.glsl"
#include "rays/draws.glsl"

const uint THREADS = 128;
layout(local_size_x = THREADS) in;
ARGS(move_args);

tree_box box_of_triangles(uint first, uint count)
{
    tree_box box = NO_BOX;
    for (uint i = 0; i < count; i++) {
        tree_triangle corners = frame.rays.moved_triangles.at[first + i];
        box = joined(
            box, tree_box(min(corners.a, min(corners.b, corners.c)), 0, max(corners.a, max(corners.b, corners.c)), 0));
    }
    return box;
}

void refit_node(tree_header_reader tree, uvec4 firsts, uint index)
{
    shared_boxes boxes = shared_boxes(ELEMENT(tree_box, args.node_boxes, firsts[RUN_MOVED_NODES]));
    wide_node_pointer nodes = ELEMENT(wide_node, frame.rays.moved_nodes, firsts[RUN_MOVED_NODES]);
    wide_node_reader rest = wide_node_reader(root_of(tree));
    wide_node node = rest.at[index];
    uint next = firsts[RUN_MOVED_TRIANGLES] + (node.first_triangle - rest.at[0].first_triangle) / TRIANGLE_ROWS;
    node.first_triangle =
        uint((uint64_t(ELEMENT(tree_triangle, frame.rays.moved_triangles, next)) - uint64_t(nodes)) / 16);
    tree_box slots[NODE_WIDTH];
    for_unrolled (uint slot = 0; slot < NODE_WIDTH; slot++) {
        uint count = bitCount(node.contents >> LEAF_TRIANGLES * slot & 7);
        slots[slot] = box_of_triangles(next, count);
        next += count;
        if (has_flag(node.contents, 1u << CHILDREN_SHIFT + slot))
            slots[slot] = boxes.at[node.first_child + (node.order >> 3 * slot & 7)];
    }
    boxes.at[index] = set_boxes(node, slots);
    nodes.at[index] = node;
}

void refit_draw(uint job)
{
    uint number = owner_of(RUN_MOVED_DRAWS, job);
    tree_header_reader tree = draw_at(number).tree;
    uvec4 firsts = firsts_of(number);
    uint level = 1;
    while (tree.at[0].level_starts[level] < tree.at[0].node_count)
        level++;
    do {
        uint end = tree.at[0].level_starts[level];
        for (uint i = tree.at[0].level_starts[level - 1] + gl_LocalInvocationIndex; i < end; i += THREADS)
            refit_node(tree, firsts, i);
        memoryBarrierBuffer();
        barrier();
    } while (--level > 0);
    if (gl_LocalInvocationIndex != 0) return;
    args.boxes.at[number] = shared_boxes(args.node_boxes).at[firsts[RUN_MOVED_NODES]];
    frame.rays.portals.at[number].steps = 0;
    frame.rays.portals.at[number].root =
        unpackUint2x32(uint64_t(ELEMENT(wide_node, frame.rays.moved_nodes, firsts[RUN_MOVED_NODES])));
}

void main()
{
    RUN_JOBS(run_total(RUN_MOVED_DRAWS), refit_draw);
}
