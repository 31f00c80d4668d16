// Boxes, and how a node holds them. src/geometry/wide_tree.c does the same on the CPU.
#ifndef BOXES_GLSL
#define BOXES_GLSL

const tree_box NO_BOX = tree_box(vec3(1e30), 0, vec3(-1e30), 0);

// For boxes that the threads of a workgroup hand to one another.
REFERENCE(16) coherent buffer shared_boxes
{
    tree_box at[];
};

bool is_empty(tree_box box)
{
    return !(box.low.x <= box.high.x);
}

tree_box joined(tree_box a, tree_box b)
{
    return tree_box(min(a.low, b.low), 0, max(a.high, b.high), 0);
}

// Sets the node's corner, steps and planes, and returns the box round them all.
tree_box set_boxes(inout wide_node node, tree_box boxes[NODE_WIDTH])
{
    tree_box whole = NO_BOX;
    for_unrolled (uint slot = 0; slot < NODE_WIDTH; slot++)
        whole = joined(whole, boxes[slot]);
    vec3 size = max(whole.high - whole.low, 0.0);
    vec3 spare = size * (2 * SPARE_STEPS / NODE_STEPS) + SPARE_SHARE * largest(size);
    precise vec3 corner = whole.low - 2 * spare - abs(whole.low) * (SPARE_SHARE / 4);
    precise vec3 least = max(((whole.high - corner) + 2 * spare) / NODE_STEPS, LEAST_STEP);
    uvec3 steps = (floatBitsToUint(least) >> STEP_SHIFT) + 1;
    vec3 inverse_step = 1 / uintBitsToFloat(steps << STEP_SHIFT);
    node.corner = corner;
    node.steps = steps.x | steps.y << STEP_BITS | steps.z << 2 * STEP_BITS;
    node.planes = uvec4[](uvec4(0), uvec4(0), uvec4(0));
    for_unrolled (uint slot = 0; slot < NODE_WIDTH; slot++) {
        precise vec3 low = (boxes[slot].low - corner) - spare;
        precise vec3 high = (boxes[slot].high - corner) + spare;
        uvec3 lows = uvec3(clamp(floor(low * inverse_step), 0.0, NODE_STEPS));
        uvec3 highs = uvec3(clamp(floor(high * inverse_step) + 1, 0.0, NODE_STEPS));
        for_unrolled (uint axis = 0; axis < 3; axis++) {
            node.planes[axis][slot / 4] |= lows[axis] << 8 * (slot % 4);
            node.planes[axis][2 + slot / 4] |= highs[axis] << 8 * (slot % 4);
        }
    }
    return whole;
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

// Makes a node of a top tree, whose children lie in a row, and returns the box round them.
tree_box node_over(tree_box children[NODE_WIDTH], uint first_child, out wide_node node)
{
    tree_box slots[NODE_WIDTH];
    tree_box whole = NO_BOX;
    for_unrolled (uint i = 0; i < NODE_WIDTH; i++) {
        whole = joined(whole, children[i]);
        slots[i] = NO_BOX;
    }
    node.first_child = first_child;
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
    return set_boxes(node, slots);
}

#endif
