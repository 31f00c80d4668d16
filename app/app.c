/* The loop, with a window or without. */
#include "panel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    SETTLING_FRAMES = 3, /* drawn after the last input before a still app sleeps, in case one outgrew a pool */
    WAKE_PERIOD_MS = 200,
};

static const float HEADLESS_DELTA_SECONDS = 1.0f / 60;
static const float MAX_DELTA_SECONDS = 0.25f;

void app_say(const app_state *state, ochre_result result, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const ochre_hooks *hooks = &state->desc.gfx.hooks;
    if (hooks->log)
        hooks->log(hooks->user,
                   &(ochre_message){result == OCHRE_OK ? OCHRE_LOG_WARNING : OCHRE_LOG_ERROR, result, text});
    else
        fprintf(stderr, "ochre: %s\n", text);
}

static bool read_arguments(app_state *state)
{
    ochre_app_desc *desc = &state->desc;
    for (int i = 1; i < desc->argc; i++) {
        const char *value = i + 1 < desc->argc ? desc->argv[i + 1] : "";
        if (strcmp(desc->argv[i], "--shot") == 0) {
            desc->shot = value;
            if (*value) continue;
            app_say(state, OCHRE_ERROR_ARGUMENT, "--shot takes the name of a file");
            return false;
        }
        if (strcmp(desc->argv[i], "--frames") == 0) {
            char *end;
            long long frames = strtoll(value, &end, 10);
            desc->frames = (uint32_t)frames;
            if (!*end && frames >= 1 && frames <= UINT32_MAX) continue;
            app_say(state, OCHRE_ERROR_ARGUMENT, "--frames takes a whole number from 1 up, not '%s'", value);
            return false;
        }
    }
    return true;
}

static ochre_result create_context(app_state *state)
{
    ochre_desc gfx = state->desc.gfx;
    ochre_result opened = windows_open(state, state->desc.title, &gfx.width, &gfx.height);
    if (opened != OCHRE_OK) return opened;
    gfx.window = state->app.headless ? NULL : &state->window.surface_source;
    if (!state->app.headless && state->desc.gamepads && !SDL_InitSubSystem(SDL_INIT_GAMEPAD))
        app_say(state, OCHRE_OK, "gamepads will not work: %s", SDL_GetError());
    return ochre_create(&gfx, &state->app.gfx);
}

static void sleep_until_woken(app_state *state)
{
    bool (*wake)(ochre_app *) = state->desc.wake;
    while (!SDL_WaitEventTimeout(NULL, wake ? WAKE_PERIOD_MS : -1))
        if (!wake || wake(&state->app)) break;
    state->last_frame_ns = SDL_GetTicksNS();
    for (app_state *each = state; each; each = each->next)
        each->window.listened_ns = state->last_frame_ns;
    state->quiet_frames = 0;
}

/* Sleeps while there is nothing to draw, then sets the input and the clock of the next frame. */
static void await_frame(app_state *state)
{
    ochre_app *app = &state->app;
    bool sleep = app->still && !app->show_stats && !state->desc.frames && state->quiet_frames >= SETTLING_FRAMES;
    do {
        if (sleep) sleep_until_woken(state);
        bool busy = events_read(state) || !app->still;
        state->quiet_frames = busy ? 0 : state->quiet_frames + 1;
        windows_close_finished(state);
        sleep = windows_are_all_away(state);
    } while (sleep && !app->quit);

    for (app_state *each = state; each; each = each->next) {
        panels_take_input(each);
        app->show_stats ^= each->app.input.keys[OCHRE_KEY_F3].pressed;
        each->app.full_screen ^= each->app.input.keys[OCHRE_KEY_F11].pressed;
    }
    uint64_t now = SDL_GetTicksNS();
    app->delta = fminf((float)(now - state->last_frame_ns) / SDL_NS_PER_SECOND, MAX_DELTA_SECONDS);
    state->last_frame_ns = now;
}

/* The log hears of it once each time that the budget is passed. */
static void watch_budget(app_state *state, const ochre_stats *stats)
{
    uint32_t budget = state->desc.draw_budget;
    bool was_over = state->is_over_budget;
    state->is_over_budget = budget && stats->instances > budget;
    if (!state->is_over_budget) return;
    char warning[80];
    SDL_snprintf(warning, sizeof warning, "%u draws, over the budget of %u", stats->instances, budget);
    if (!was_over) app_say(state, OCHRE_OK, "the frame has %s", warning);
    draw_budget_warning(&state->app, warning);
}

static void show_figures(app_state *state)
{
    ochre_app *app = &state->app;
    if (app->show_stats != state->is_profiling) ochre_set_profiling(app->gfx, app->show_stats);
    state->is_profiling = app->show_stats;
    ochre_stats stats = ochre_get_stats(app->gfx);
    if (app->show_stats) draw_stats_panel(state, &stats);
    watch_budget(state, &stats);
}

static ochre_result run_frames(app_state *state)
{
    ochre_app *app = &state->app;
    const ochre_app_desc *desc = &state->desc;
    uint64_t frames = app->headless ? 1 : UINT64_MAX;
    if (desc->frames) frames = desc->frames;

    state->last_frame_ns = SDL_GetTicksNS();
    for (; app->frame < frames && !app->quit; app->frame++) {
        if (app->headless)
            windows_close_finished(state);
        else
            await_frame(state);
        if (app->quit) break;
        app->time += app->delta;
        ochre_result result = windows_follow(state);
        if (result != OCHRE_OK) return result;
        if (desc->update) desc->update(app);
        windows_draw(state);
        show_figures(state);
        result = ochre_frame_end(app->gfx);
        if (result != OCHRE_OK) return result;
    }
    return OCHRE_OK;
}

static ochre_result save_shot(const app_state *state)
{
    const ochre_app_desc *desc = &state->desc;
    if (desc->shot) return ochre_save_image(state->app.gfx, desc->shot);
    const char *path = desc->no_display_shot ? desc->no_display_shot : "frame.png";
    ochre_result result = ochre_save_image(state->app.gfx, path);
    if (result == OCHRE_OK) app_say(state, OCHRE_OK, "there is no display, so the picture is in %s", path);
    return result;
}

int ochre_app_run(const ochre_app_desc *desc)
{
    app_state state = {.app = {.user = desc->user, .delta = HEADLESS_DELTA_SECONDS}, .desc = *desc, .first = &state};
    if (!read_arguments(&state)) return EXIT_USAGE;
    ochre_app *app = &state.app;
    app->full_screen = desc->full_screen;
    app->headless = state.desc.shot || !display_open();

    ochre_result result = create_context(&state);
    if (result == OCHRE_OK) {
        if (desc->init) result = desc->init(app);
        if (result == OCHRE_OK) result = run_frames(&state);
        if (result == OCHRE_OK && app->headless && app->frame > 0) result = save_shot(&state);
        if (desc->shutdown) desc->shutdown(app);
        ochre_destroy(app->gfx);
    }
    SDL_free(state.clipboard);
    windows_free(&state);
    display_close();
    return result == OCHRE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
