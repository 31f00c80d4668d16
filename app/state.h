/* What the app keeps for each window, besides what its callbacks see. */
#pragma once

#include "window.h"

enum {
    MAX_PANELS = 32
};

typedef struct drawn_panel {
    ochre_rect rect;
    bool scrolls;
} drawn_panel;

typedef struct app_state {
    ochre_app app; /* first, so that a callback's pointer leads back here */
    ochre_app_desc desc;
    app_window window;
    struct app_state *first;  /* the window that the app started with */
    struct app_state *next;   /* among those that are open */
    struct app_state *closed; /* the start of the list of the others, or its next */
    uint64_t last_frame_ns;
    uint32_t quiet_frames;
    char *clipboard; /* as last read; when headless, as last set */

    drawn_panel panels[MAX_PANELS]; /* since input was last read */
    uint32_t panel_count;
    float panel_wheel; /* notches that were turned over a scrolling panel */
    ochre_scroll stats_scroll, passes_scroll;
    bool is_profiling; /* for the stats panel */
    bool is_over_budget;
    float smooth_delta;
} app_state;

/* app.c: to the log, as an error unless the result is OCHRE_OK. */
SDL_PRINTF_VARARG_FUNC(3) void app_say(const app_state *state, ochre_result result, const char *format, ...);

/* events.c: replaces each window's input with what has happened since the last call. Returns whether anything has. */
__attribute__((nonnull)) bool events_read(app_state *first);

/* window_list.c: gives the state a window unless it is headless, and sets the size in pixels to draw at. */
ochre_result windows_open(app_state *state, const char *title, uint32_t *width, uint32_t *height);
bool windows_are_all_away(const app_state *first);

void windows_close_finished(app_state *first);

/* Gives every window the first one's clock, and a picture of its own present size. */
ochre_result windows_follow(app_state *first);
void windows_draw(app_state *first);

/* After the context has gone. */
void windows_free(app_state *first);

/* stats_panel.c */
void draw_stats_panel(app_state *state, const ochre_stats *stats);
void draw_budget_warning(ochre_app *app, const char *warning);
