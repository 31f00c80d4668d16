// Reads what the transparent layers have left for a pixel.
#ifndef PANES_GLSL
#define PANES_GLSL

#include "shared/layers.h"

bool has_fragments(layer_list list)
{
    return list.end != 0 && list.first != NO_LIST;
}

// The last pane that is nearer than `distance`. The first must be.
pane pane_before(pane_reader panes, layer_list list, float distance)
{
    uint count = (list.end - list.first) / LAYER_STRIDE;
    uint found = 0;
    for (int bit = findMSB(count - 1); bit >= 0; bit--) {
        uint later = min(found + (1u << bit), count - 1);
        if (panes.at[list.first + later * LAYER_STRIDE].distance < distance) found = later;
    }
    return panes.at[list.first + found * LAYER_STRIDE];
}

// Columns: the light that it adds, and the share that it lets through.
mat2x3 unpack_pane(pane one)
{
    vec2 red = unpackHalf2x16(one.colors[0]);
    vec2 green = unpackHalf2x16(one.colors[1]);
    vec2 blue = unpackHalf2x16(one.colors[2]);
    return mat2x3(red.x, green.x, blue.x, red.y, green.y, blue.y);
}

#endif
