/* The app's windows. The first shows the frame, and each further one a target. */
#include "state.h"

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720,
};

ochre_result windows_open(app_state *state, const char *title, uint32_t *width, uint32_t *height)
{
    ochre_app *app = &state->app;
    *width = *width ? *width : DEFAULT_WIDTH;
    *height = *height ? *height : DEFAULT_HEIGHT;
    app->size = ochre_v2((float)*width, (float)*height);
    app->scale = 1;
    app->input.text = app->input.composition = "";
    if (app->headless) return OCHRE_OK;

    if (!window_open(&state->window, title ? title : "Ochre", *width, *height)) {
        app_say(state->first, OCHRE_ERROR_DEVICE, "cannot open a window: %s", SDL_GetError());
        return OCHRE_ERROR_DEVICE;
    }
    window_measure(&state->window, app);
    state->window.surface_source.no_vsync = state->first->desc.no_vsync;
    *width = state->window.width;
    *height = state->window.height;
    return OCHRE_OK;
}

static bool is_away(const app_state *state)
{
    return !state->app.headless && (state->window.width == 0 || state->window.height == 0);
}

bool windows_are_all_away(const app_state *first)
{
    for (const app_state *each = first; each; each = each->next)
        if (!is_away(each)) return false;
    return true;
}

static void share_clock(app_state *state)
{
    const ochre_app *first = &state->first->app;
    state->app.frame = first->frame;
    state->app.time = first->time;
    state->app.delta = first->delta;
}

static ochre_result follow_size(const app_state *state)
{
    const ochre_app *app = &state->app;
    const app_window *window = &state->window;
    if (app->headless) return OCHRE_OK;
    if (app->target.id) return ochre_target_resize(app->gfx, app->target, window->width, window->height);
    ochre_set_view_size(app->gfx, app->size);
    return ochre_resize(app->gfx, window->width, window->height);
}

ochre_result windows_follow(app_state *first)
{
    ochre_result result = OCHRE_OK;
    for (app_state *each = first; each && result == OCHRE_OK; each = each->next) {
        share_clock(each);
        result = follow_size(each);
    }
    return result;
}

void windows_draw(app_state *first)
{
    if (first->desc.draw && !is_away(first)) first->desc.draw(&first->app);
    for (app_state *each = first->next; each; each = each->next) {
        if (is_away(each)) continue;
        ochre_target_begin(each->app.gfx, each->app.target);
        if (!each->app.headless) ochre_set_view_size(each->app.gfx, each->app.size);
        if (each->desc.draw) each->desc.draw(&each->app);
        ochre_target_end(each->app.gfx);
    }
}

static ochre_result open_further(app_state *state, const ochre_app_window_desc *desc)
{
    ochre_target_desc target = {.label = desc->title, .width = desc->width, .height = desc->height};
    ochre_result opened = windows_open(state, desc->title, &target.width, &target.height);
    if (opened != OCHRE_OK) return opened;
    target.window = state->app.headless ? NULL : &state->window.surface_source;
    return ochre_target_create(state->app.gfx, &target, &state->app.target);
}

ochre_app *ochre_app_open_window(ochre_app *app, const ochre_app_window_desc *desc)
{
    const ochre_app_window_desc defaults = {0};
    if (!desc) desc = &defaults;
    app_state *last = ((app_state *)app)->first;
    app_state *state = SDL_malloc(sizeof *state);
    if (!state) {
        app_say(last, OCHRE_ERROR_MEMORY, "cannot open a window: out of memory");
        return NULL;
    }
    *state = (app_state){
        .app = {app->gfx, desc->user ? desc->user : app->user, app->headless}, .desc.draw = desc->draw, .first = last};
    share_clock(state);
    if (open_further(state, desc) != OCHRE_OK) {
        window_close(&state->window);
        SDL_free(state);
        return NULL;
    }
    while (last->next)
        last = last->next;
    last->next = state;
    return &state->app;
}

/* Its state is kept, so that the program's pointer never dangles. */
static void retire(app_state **link)
{
    app_state *state = *link;
    *link = state->next;
    window_close(&state->window);
    state->app.target = (ochre_target){0};
    state->app.input = (ochre_input){.text = "", .composition = ""};
    state->closed = state->first->closed;
    state->first->closed = state;
}

void windows_close_finished(app_state *first)
{
    for (app_state **link = &first->next; *link;) {
        if ((*link)->app.quit) {
            ochre_target_destroy(first->app.gfx, (*link)->app.target);
            retire(link);
        } else {
            link = &(*link)->next;
        }
    }
}

void windows_free(app_state *first)
{
    while (first->next)
        retire(&first->next);
    while (first->closed) {
        app_state *state = first->closed;
        first->closed = state->closed;
        SDL_free(state);
    }
    window_close(&first->window);
}

void ochre_app_set_title(ochre_app *app, const char *title)
{
    SDL_Window *handle = ochre_app_sdl_window(app);
    if (handle) SDL_SetWindowTitle(handle, title);
}

void ochre_app_set_size(ochre_app *app, uint32_t width, uint32_t height)
{
    if (ochre_app_sdl_window(app)) window_set_size(&((app_state *)app)->window, width, height);
}

void *ochre_app_sdl_window(ochre_app *app)
{
    return ((app_state *)app)->window.handle;
}
