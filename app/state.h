/* What the app keeps besides what its callbacks see. */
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

/* stats_panel.c */
void draw_stats_panel(app_state *state, const ochre_stats *stats);
void draw_budget_warning(ochre_app *app, const char *warning);
