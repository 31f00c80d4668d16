/* What the app keeps besides what its callbacks see. */
#pragma once

#include "window.h"

enum {
    MAX_PANELS = 32
};

typedef struct app_state {
    ochre_app app; /* first, so that a callback's pointer leads back here */
    ochre_app_desc desc;
    app_window window;
    uint64_t last_frame_ns;
    uint32_t quiet_frames;

    ochre_rect panels[MAX_PANELS]; /* drawn since input was last read */
    uint32_t panel_count;
    bool is_profiling; /* for the stats panel */
    bool is_over_budget;
    float smooth_delta;
} app_state;

/* panel.c: keeps a drag that began on a panel from the cameras. */
void panels_take_input(app_state *state);

/* A row with text at either end. */
void panel_row(ochre_panel *panel, const char *left, const char *right, ochre_color color);

/* stats_panel.c */
void draw_stats_panel(app_state *state, const ochre_stats *stats);
void draw_budget_warning(ochre_app *app, const char *warning);
