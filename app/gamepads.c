#include "gamepads.h"

#include "switch.h"

/* A stick at rest lies a little off its centre. */
static const float DEAD_ZONE = 0.2f;

_Static_assert((int)OCHRE_PAD_START == SDL_GAMEPAD_BUTTON_START &&
                   (int)OCHRE_PAD_RIGHT == SDL_GAMEPAD_BUTTON_DPAD_RIGHT,
               "the buttons are in SDL's order");

/* OCHRE_MAX_GAMEPADS if it has none. Null finds the first free place. */
static int place_of(const gamepads *pads, const SDL_Gamepad *handle)
{
    int place = 0;
    while (place < OCHRE_MAX_GAMEPADS && pads->handles[place] != handle)
        place++;
    return place;
}

static int place_of_id(const gamepads *pads, SDL_JoystickID id)
{
    const SDL_Gamepad *handle = SDL_GetGamepadFromID(id);
    return handle ? place_of(pads, handle) : OCHRE_MAX_GAMEPADS;
}

/* This also lets in one that was waiting for a place. */
static void fill_places(gamepads *pads)
{
    SDL_JoystickID *ids = SDL_GetGamepads(NULL);
    for (const SDL_JoystickID *id = ids; id && *id; id++) {
        int place = place_of(pads, NULL);
        if (place < OCHRE_MAX_GAMEPADS && place_of_id(pads, *id) == OCHRE_MAX_GAMEPADS)
            pads->handles[place] = SDL_OpenGamepad(*id);
    }
    SDL_free(ids);
}

static void unplug(gamepads *pads, ochre_input *input, int place)
{
    if (place == OCHRE_MAX_GAMEPADS) return;
    SDL_CloseGamepad(pads->handles[place]);
    pads->handles[place] = NULL;
    for (int i = 0; i < OCHRE_PAD_BUTTON_COUNT; i++)
        switch_flip(&input->gamepads[place].buttons[i], false);
}

bool gamepads_apply_event(gamepads *pads, ochre_input *input, const SDL_Event *event)
{
    if (event->type == SDL_EVENT_GAMEPAD_REMOVED) unplug(pads, input, place_of_id(pads, event->gdevice.which));
    if (event->type == SDL_EVENT_GAMEPAD_REMOVED || event->type == SDL_EVENT_GAMEPAD_ADDED) fill_places(pads);
    if (event->type != SDL_EVENT_GAMEPAD_BUTTON_DOWN && event->type != SDL_EVENT_GAMEPAD_BUTTON_UP) return false;
    const SDL_GamepadButtonEvent *button = &event->gbutton;
    int place = place_of_id(pads, button->which);
    return place < OCHRE_MAX_GAMEPADS && button->button < OCHRE_PAD_BUTTON_COUNT &&
           switch_flip(&input->gamepads[place].buttons[button->button], button->down);
}

static float axis_of(SDL_Gamepad *handle, SDL_GamepadAxis axis)
{
    return handle ? (float)SDL_GetGamepadAxis(handle, axis) / SDL_JOYSTICK_AXIS_MAX : 0;
}

/* It keeps its direction, and grows from zero at the dead zone's rim. */
static ochre_vec2 stick_of(SDL_Gamepad *handle, SDL_GamepadAxis across, SDL_GamepadAxis down)
{
    ochre_vec2 stick = {axis_of(handle, across), axis_of(handle, down)};
    float length = ochre_vec2_length(stick);
    if (length <= DEAD_ZONE) return ochre_v2(0, 0);
    return ochre_vec2_scale(stick, (fminf(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length);
}

void gamepads_measure(const gamepads *pads, ochre_input *input)
{
    for (int i = 0; i < OCHRE_MAX_GAMEPADS; i++) {
        SDL_Gamepad *handle = pads->handles[i];
        ochre_gamepad *pad = &input->gamepads[i];
        pad->connected = handle != NULL;
        pad->name = handle ? SDL_GetGamepadName(handle) : NULL;
        if (handle && !pad->name) pad->name = "";
        pad->left_stick = stick_of(handle, SDL_GAMEPAD_AXIS_LEFTX, SDL_GAMEPAD_AXIS_LEFTY);
        pad->right_stick = stick_of(handle, SDL_GAMEPAD_AXIS_RIGHTX, SDL_GAMEPAD_AXIS_RIGHTY);
        pad->left_trigger = axis_of(handle, SDL_GAMEPAD_AXIS_LEFT_TRIGGER);
        pad->right_trigger = axis_of(handle, SDL_GAMEPAD_AXIS_RIGHT_TRIGGER);
    }
}

void gamepads_close(gamepads *pads)
{
    for (int i = 0; i < OCHRE_MAX_GAMEPADS; i++)
        if (pads->handles[i]) SDL_CloseGamepad(pads->handles[i]);
}
