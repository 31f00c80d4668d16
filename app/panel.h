/* What panels and their controls share. */
#pragma once

#include "state.h"

static const float PANEL_PADDING = 10;
static const ochre_color PANEL_TEXT = {0.85f, 0.85f, 0.85f, 1};
static const ochre_color PANEL_TRACK = {0.12f, 0.125f, 0.14f, 1};

/* Keeps a drag that began on a panel from the cameras, and the wheel while it is over one that scrolls. */
void panels_take_input(app_state *state);

/* The part of the window that the panels drawn so far leave free, less a margin: at least `width` wide, if it can be.
 */
ochre_rect panels_free_room(const app_state *state, float width, float margin);

/* Grows the panel, and returns where the new row is in the window. */
ochre_rect panel_next_row(ochre_panel *panel, float height);
bool panel_shows(const ochre_panel *panel, ochre_rect row);

/* Whether the left button last went down on what shows of the row. */
bool panel_has_press(const ochre_panel *panel, ochre_rect row);

/* panel_controls.c: a row with text at either end. */
void panel_row(ochre_panel *panel, const char *left, const char *right, ochre_color color);
