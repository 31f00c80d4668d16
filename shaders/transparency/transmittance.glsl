// Reads what the transparent fragments have left for a pixel.
#ifndef TRANSMITTANCE_GLSL
#define TRANSMITTANCE_GLSL

#include "shared/transparency.h"
#include "transparency/blocks.glsl"

bool has_fragments(fragment_list list)
{
    return list.end != 0 && list.first != NO_LIST;
}

// The place of the last node that is nearer than `distance`, or else of the first.
uint node_before(transmittance_node_reader nodes, fragment_list list, float distance)
{
    uint count = (list.end - list.first) / FRAGMENT_STRIDE;
    uint found = 0;
    for (int bit = findMSB(count - 1); bit >= 0; bit--) {
        uint later = min(found + (1u << bit), count - 1);
        if (nodes.at[list.first + later * FRAGMENT_STRIDE].distance < distance) found = later;
    }
    return list.first + found * FRAGMENT_STRIDE;
}

// Columns: the light that it adds, and the share that it lets through.
mat2x3 unpack_node(transmittance_node one)
{
    vec2 red = unpackHalf2x16(one.colors[0]);
    vec2 green = unpackHalf2x16(one.colors[1]);
    vec2 blue = unpackHalf2x16(one.colors[2]);
    return mat2x3(red.x, green.x, blue.x, red.y, green.y, blue.y);
}

// What a particle is seen through, in the same columns. A soft one sinks into each node gradually, so that no line
// shows where they cross.
mat2x3 transmittance_at(transmittance_node_reader nodes, fragment_list list, float distance, float hardness)
{
    mat2x3 front = mat2x3(vec3(0), vec3(1));
    mat2x3 last = front;
    uint place = node_before(nodes, list, distance);
    float sunk;
    do {
        transmittance_node one = nodes.at[place];
        sunk = 1 - saturate((one.distance - distance) * hardness);
        front += sunk * (unpack_node(one) - last);
        last = unpack_node(one);
    } while (sunk > 0 && (place += FRAGMENT_STRIDE) < list.end);
    return front;
}

#endif
