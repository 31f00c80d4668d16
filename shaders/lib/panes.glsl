// Reads what the transparent layers have left for a pixel.
#ifndef PANES_GLSL
#define PANES_GLSL

#include "shared/layers.h"

bool has_fragments(layer_list list)
{
    return list.end != 0 && list.first != NO_LIST;
}

// The place of the last pane that is nearer than `distance`, or else of the first.
uint pane_before(pane_reader panes, layer_list list, float distance)
{
    uint count = (list.end - list.first) / LAYER_STRIDE;
    uint found = 0;
    for (int bit = findMSB(count - 1); bit >= 0; bit--) {
        uint later = min(found + (1u << bit), count - 1);
        if (panes.at[list.first + later * LAYER_STRIDE].distance < distance) found = later;
    }
    return list.first + found * LAYER_STRIDE;
}

// Columns: the light that it adds, and the share that it lets through.
mat2x3 unpack_pane(pane one)
{
    vec2 red = unpackHalf2x16(one.colors[0]);
    vec2 green = unpackHalf2x16(one.colors[1]);
    vec2 blue = unpackHalf2x16(one.colors[2]);
    return mat2x3(red.x, green.x, blue.x, red.y, green.y, blue.y);
}

// What a particle is seen through, in the same columns. A soft one sinks into each pane gradually, so that no line
// shows where they cross.
mat2x3 panes_over(pane_reader panes, layer_list list, float distance, float hardness)
{
    mat2x3 front = mat2x3(vec3(0), vec3(1));
    mat2x3 last = front;
    uint place = pane_before(panes, list, distance);
    float sunk;
    do {
        pane one = panes.at[place];
        sunk = 1 - saturate((one.distance - distance) * hardness);
        front += sunk * (unpack_pane(one) - last);
        last = unpack_pane(one);
    } while (sunk > 0 && (place += LAYER_STRIDE) < list.end);
    return front;
}

#endif
