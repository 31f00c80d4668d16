/* Turns a window's events into the input that the app sees. */
#include "switch.h"
#include "window.h"

static const uint64_t DOUBLE_CLICK_NS = 400 * SDL_NS_PER_MS;
static const float DOUBLE_CLICK_TRAVEL = 4; /* in view units */

static void move_mouse(ochre_input *input, const SDL_MouseMotionEvent *event, float units)
{
    ochre_vec2 step = {event->xrel * units, event->yrel * units};
    input->mouse = ochre_v2(event->x * units, event->y * units);
    input->motion = ochre_vec2_add(input->motion, step);
    for (int i = 0; i < OCHRE_BUTTON_COUNT; i++)
        if (input->buttons[i].down) input->drag[i] = ochre_vec2_add(input->drag[i], step);
}

/* SDL times a click when it is read, so a slow frame between two would part them. Here the second counts from the
 * earliest that it may have come. */
static void press_left_button(app_window *window, ochre_input *input, const SDL_MouseButtonEvent *event)
{
    ochre_vec2 place = ochre_vec2_scale(ochre_v2(event->x, event->y), window_units_per_coordinate(window));
    bool is_near = ochre_vec2_length(ochre_vec2_sub(place, input->press)) <= DOUBLE_CLICK_TRAVEL;
    input->double_click = is_near && (event->clicks == 2 || window->listened_ns < window->second_click_deadline_ns);
    window->second_click_deadline_ns = input->double_click ? 0 : event->timestamp + DOUBLE_CLICK_NS;
    input->press = input->mouse = place;
}

static bool click_mouse(app_window *window, ochre_input *input, const SDL_MouseButtonEvent *event)
{
    if (event->button == SDL_BUTTON_LEFT && event->down) press_left_button(window, input, event);
    return event->button >= SDL_BUTTON_LEFT && event->button <= SDL_BUTTON_RIGHT &&
           switch_flip(&input->buttons[event->button - SDL_BUTTON_LEFT], event->down);
}

static bool move_key(ochre_input *input, const SDL_KeyboardEvent *event)
{
    int key = (int)event->scancode;
    if (event->down && key < OCHRE_KEY_LEFT_CONTROL)
        input->shifted = input->keys[OCHRE_KEY_LEFT_SHIFT].down || input->keys[OCHRE_KEY_RIGHT_SHIFT].down;
    if (key >= OCHRE_KEY_COUNT) return false;
    input->keys[key].repeated |= event->repeat;
    return switch_flip(&input->keys[key], event->down);
}

static void replace_text(char **kept, char *text)
{
    SDL_free(*kept);
    *kept = text;
}

static void add_text(app_window *window, const char *text)
{
    char *joined;
    if (SDL_asprintf(&joined, "%s%s", window->text ? window->text : "", text) >= 0) replace_text(&window->text, joined);
    replace_text(&window->composition, NULL);
}

static void follow_text_input(app_window *window, const ochre_app *app)
{
    if (!app->text_input) {
        if (SDL_TextInputActive(window->handle)) SDL_StopTextInput(window->handle);
        replace_text(&window->composition, NULL);
        return;
    }
    float units = window_units_per_coordinate(window);
    SDL_Rect caret = {(int)lroundf(app->caret.x / units), (int)lroundf(app->caret.y / units),
                      (int)lroundf(app->caret.width / units), (int)lroundf(app->caret.height / units)};
    if (!SDL_RectsEqual(&caret, &window->caret)) SDL_SetTextInputArea(window->handle, &caret, 0);
    window->caret = caret;
    if (!SDL_TextInputActive(window->handle)) SDL_StartTextInput(window->handle);
}

bool window_take_event(app_window *window, ochre_app *app, const SDL_Event *event)
{
    ochre_input *input = &app->input;
    switch (event->type) {
    case SDL_EVENT_QUIT: app->quit = true; break;
    case SDL_EVENT_MOUSE_MOTION: move_mouse(input, &event->motion, window_units_per_coordinate(window)); break;
    case SDL_EVENT_MOUSE_WHEEL: input->wheel += event->wheel.y; break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP: return click_mouse(window, input, &event->button);
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP: return move_key(input, &event->key);
    case SDL_EVENT_WINDOW_ENTER_FULLSCREEN:
    case SDL_EVENT_WINDOW_LEAVE_FULLSCREEN:
        app->full_screen = window->full_screen = event->type == SDL_EVENT_WINDOW_ENTER_FULLSCREEN;
        break;
    case SDL_EVENT_DROP_FILE:
        replace_text(&window->dropped_file, SDL_strdup(event->drop.data));
        input->dropped_file = window->dropped_file;
        break;
    case SDL_EVENT_TEXT_INPUT: add_text(window, event->text.text); break;
    case SDL_EVENT_TEXT_EDITING: replace_text(&window->composition, SDL_strdup(event->edit.text)); break;
    default: return gamepads_apply_event(&window->gamepads, input, event);
    }
    return false;
}

static ochre_input held_input(const ochre_input *last)
{
    ochre_input held = {.mouse = last->mouse, .press = last->press, .text = "", .composition = ""};
    switches_carry(last->buttons, held.buttons, OCHRE_BUTTON_COUNT);
    switches_carry(last->keys, held.keys, OCHRE_KEY_COUNT);
    for (int i = 0; i < OCHRE_MAX_GAMEPADS; i++)
        switches_carry(last->gamepads[i].buttons, held.gamepads[i].buttons, OCHRE_PAD_BUTTON_COUNT);
    return held;
}

void window_start_input(app_window *window, ochre_app *app)
{
    app->input = held_input(&app->input);
    replace_text(&window->text, NULL);

    follow_text_input(window, app);
    SDL_SetWindowRelativeMouseMode(window->handle, app->capture_mouse);
    if (app->full_screen != window->full_screen) SDL_SetWindowFullscreen(window->handle, app->full_screen);
    window->full_screen = app->full_screen;
}

void window_end_input(app_window *window, ochre_app *app)
{
    if (window->text) app->input.text = window->text;
    if (window->composition) app->input.composition = window->composition;
    gamepads_measure(&window->gamepads, &app->input);
    window->listened_ns = SDL_GetTicksNS();
    app->input.has_focus = SDL_GetKeyboardFocus() == window->handle;
    app->input.has_mouse = SDL_GetMouseFocus() == window->handle;
    window_measure(window, app);
}
