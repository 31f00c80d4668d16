// Boxes, and how a node holds them. src/geometry/wide_tree.c does the same on the CPU.
#ifndef BOXES_GLSL
#define BOXES_GLSL

const tree_box NO_BOX = tree_box(vec3(1e30), 0, vec3(-1e30), 0);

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

#endif
