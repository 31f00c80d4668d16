/* The system's clipboard, or without a window one of the app's own. */
#include "state.h"

static void keep(app_state *state, char *text)
{
    SDL_free(state->clipboard);
    state->clipboard = text;
}

const char *ochre_app_get_clipboard(ochre_app *app)
{
    app_state *state = ((app_state *)app)->first;
    if (!app->headless) keep(state, SDL_GetClipboardText());
    return state->clipboard ? state->clipboard : "";
}

bool ochre_app_set_clipboard(ochre_app *app, const char *text)
{
    if (!text) text = "";
    if (!app->headless) return SDL_SetClipboardText(text);
    char *copy = SDL_strdup(text);
    if (copy) keep(((app_state *)app)->first, copy);
    return copy != NULL;
}
