/* Hands each of SDL's events to the window that it happened in. */
#include "state.h"

/* The first window takes those that belong to none, such as a gamepad's. */
static app_state *owner_of(app_state *first, const SDL_Event *event)
{
    SDL_Window *handle = SDL_GetWindowFromEvent(event);
    for (app_state *each = first->next; each; each = each->next)
        if (each->window.handle == handle) return each;
    return first;
}

/* A press that follows text waits for the next frame, since it may be a Backspace or move the caret. */
static bool fetch_event(app_state *first, SDL_Event *event)
{
    if (SDL_PeepEvents(event, 1, SDL_PEEKEVENT, SDL_EVENT_FIRST, SDL_EVENT_LAST) <= 0) return false;
    bool is_press =
        (event->type == SDL_EVENT_KEY_DOWN && !event->key.repeat) || event->type == SDL_EVENT_MOUSE_BUTTON_DOWN;
    if (is_press && owner_of(first, event)->window.text) return false;
    return SDL_PeepEvents(event, 1, SDL_GETEVENT, SDL_EVENT_FIRST, SDL_EVENT_LAST) > 0;
}

/* Returns whether the frame's input is full. */
static bool deliver(app_state *first, const SDL_Event *event)
{
    if (first->desc.event && first->desc.event(&first->app, event)) return false;
    app_state *owner = owner_of(first, event);
    if (event->type != SDL_EVENT_WINDOW_CLOSE_REQUESTED) return window_take_event(&owner->window, &owner->app, event);
    if (owner != first) owner->app.quit = true;
    /* SDL asks to quit only for the last window. */
    if (first->next && SDL_GetWindowFromEvent(event) == first->window.handle)
        SDL_PushEvent(&(SDL_Event){SDL_EVENT_QUIT});
    return false;
}

bool events_read(app_state *first)
{
    for (app_state *each = first; each; each = each->next) {
        each->window.has_company = first->next != NULL;
        window_start_input(&each->window, &each->app);
    }
    bool any = false;
    bool is_full = false;
    /* SDL_PollEvent would fetch nothing new in the frame after one that stopped early. */
    SDL_PumpEvents();
    for (SDL_Event event; !is_full && fetch_event(first, &event); any = true)
        is_full = deliver(first, &event);
    for (app_state *each = first; each; each = each->next)
        window_end_input(&each->window, &each->app);
    return any;
}
