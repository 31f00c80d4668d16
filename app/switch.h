/* Keys and buttons, of any device. */
#pragma once

#include <ochre/app.h>

/* Returns whether that ends a tap which began in this frame. */
static inline bool switch_flip(ochre_switch *state, bool down)
{
    state->pressed |= down && !state->down;
    state->released |= !down && state->down;
    state->down = down;
    return state->pressed && !down;
}

/* A new frame remembers only which are down. */
static inline void switches_carry(const ochre_switch *last, ochre_switch *next, size_t count)
{
    for (size_t i = 0; i < count; i++)
        next[i] = (ochre_switch){.down = last[i].down};
}
