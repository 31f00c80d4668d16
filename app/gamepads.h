/* The gamepads that are plugged in, each in its place in the input. */
#pragma once

#include <ochre/app.h>

#include <SDL3/SDL.h>

typedef struct gamepads {
    SDL_Gamepad *handles[OCHRE_MAX_GAMEPADS];
} gamepads;

/* Takes any event. Returns whether it ends a tap which began in this frame. */
bool gamepads_apply_event(gamepads *pads, ochre_input *input, const SDL_Event *event);

/* Sets all but the buttons, after a frame's events. */
void gamepads_measure(const gamepads *pads, ochre_input *input);

void gamepads_close(gamepads *pads);
