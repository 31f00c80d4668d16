#version 460
// Makes one level of the light tree.
#include "lib/prelude.glsl"
#include "shared/paths.h"

#include "rays/keys.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(level_args);

light_node take_child(uint index)
{
    light_node_pointer place = ELEMENT(light_node, args.nodes, args.first_below + index);
    if (index >= args.count_below)
        place.at[0] = light_node(vec3(0), 0, 0, 0, 0, 0);
    else if (!IS_NULL(args.keys))
        place.at[0] = light_node_reader(args.leaves).at[index_in_key(args.keys.at[index], args.index_bits)];
    return place.at[0];
}

void make_nodes(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    light_node children[NODE_WIDTH];
    light_node node = light_node(vec3(0), 0, 0, 0, 0, 0);
    for_unrolled (uint i = 0; i < NODE_WIDTH; i++) {
        children[i] = take_child(NODE_WIDTH * index + i);
        node.intensity += children[i].intensity;
        node.range = max(node.range, children[i].range);
        if (children[i].intensity > 0)
            node.center += (children[i].center - node.center) * (children[i].intensity / node.intensity);
    }
    for_unrolled (uint i = 0; i < NODE_WIDTH; i++)
        if (children[i].intensity > 0)
            node.radius = max(node.radius, distance(node.center, children[i].center) + children[i].radius);
    light_node_pointer(args.nodes).at[args.first + index] = node;
}

void main()
{
    RUN_JOBS((args.count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, make_nodes);
}
