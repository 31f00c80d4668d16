/* Panels and their controls. They keep no state: a control is held while the last press lies on it. */
#include "state.h"

static const float PADDING = 10;
static const float TEXT_SIZE = 13;
static const float TEXT_HEIGHT = 18;
static const float CONTROL_HEIGHT = 24;
static const float KNOB_RADIUS = 6;
static const float TRACK_WIDTH = 4;
static const float BOX_SIDE = 14;

static const ochre_color BACKGROUND = {0.006f, 0.007f, 0.009f, 0.93f};
static const ochre_color TEXT = {0.85f, 0.85f, 0.85f, 1};
static const ochre_color TRACK = {0.12f, 0.125f, 0.14f, 1};
static const ochre_color ACCENT = {0.8f, 0.36f, 0.04f, 1};

static bool holds(ochre_rect rect, ochre_vec2 point)
{
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y && point.y < rect.y + rect.height;
}

void panels_take_input(app_state *state)
{
    ochre_app *app = &state->app;
    const ochre_switch *button = &app->input.buttons[OCHRE_BUTTON_LEFT];
    if (button->pressed || !(button->down || button->released)) app->mouse_on_panel = false;
    for (uint32_t i = 0; i < state->panel_count && button->pressed; i++)
        app->mouse_on_panel |= holds(state->panels[i], app->input.press);
    if (app->mouse_on_panel) app->input.drag[OCHRE_BUTTON_LEFT] = ochre_v2(0, 0);
    state->panel_count = 0;
}

ochre_panel ochre_panel_begin(ochre_app *app, float x, float y, float width)
{
    ochre_panel panel = {app, {x, y, width, PADDING}, ochre_get_pen(app->gfx)};
    ochre_set_pen(app->gfx, (ochre_pen){.layer = OCHRE_PANEL_LAYER + 1});
    return panel;
}

void ochre_panel_end(ochre_panel *panel)
{
    app_state *state = (app_state *)panel->app;
    ochre_context *gfx = panel->app->gfx;
    panel->rect.height += PADDING;
    ochre_set_pen(gfx, (ochre_pen){.layer = OCHRE_PANEL_LAYER});
    ochre_draw_rounded_rect(gfx, panel->rect, KNOB_RADIUS, BACKGROUND);
    ochre_set_pen(gfx, panel->previous_pen);
    if (state->panel_count < MAX_PANELS) state->panels[state->panel_count++] = panel->rect;
}

static ochre_rect next_row(ochre_panel *panel, float height)
{
    ochre_rect *rect = &panel->rect;
    ochre_rect row = {rect->x + PADDING, rect->y + rect->height, rect->width - 2 * PADDING, height};
    rect->height += height;
    return row;
}

/* `side` is 0 for the row's left end and 1 for its right. */
static void write_in(const ochre_panel *panel, ochre_rect row, float side, const char *text, ochre_color color)
{
    ochre_draw_text(panel->app->gfx, text, ochre_v2(row.x + side * row.width, row.y + row.height / 2), color,
                    &(ochre_text_style){.size = TEXT_SIZE, .pivot = {side, 0.5f}});
}

void panel_row(ochre_panel *panel, const char *left, const char *right, ochre_color color)
{
    ochre_rect row = next_row(panel, TEXT_HEIGHT);
    write_in(panel, row, 0, left, color);
    write_in(panel, row, 1, right, color);
}

void ochre_panel_text(ochre_panel *panel, const char *label, const char *value)
{
    panel_row(panel, label, value, TEXT);
}

static bool is_clicked(const ochre_panel *panel, ochre_rect row)
{
    const ochre_input *input = &panel->app->input;
    return input->buttons[OCHRE_BUTTON_LEFT].pressed && holds(row, input->press);
}

bool ochre_panel_slider(ochre_panel *panel, const char *label, float *value, float least, float most)
{
    ochre_context *gfx = panel->app->gfx;
    const ochre_input *input = &panel->app->input;
    const ochre_switch *button = &input->buttons[OCHRE_BUTTON_LEFT];
    ochre_rect caption = next_row(panel, TEXT_HEIGHT);
    ochre_rect row = next_row(panel, TEXT_HEIGHT);
    float start = row.x + KNOB_RADIUS;
    float length = row.width - 2 * KNOB_RADIUS;
    float before = *value;
    bool is_held = (button->down || button->released) && holds(row, input->press);
    if (is_held) {
        float share = SDL_clamp((input->mouse.x - start) / length, 0, 1);
        *value = (1 - share) * least + share * most;
    }

    char number[32];
    SDL_snprintf(number, sizeof number, fabsf(most - least) < 100 ? "%.2f" : "%.0f", *value);
    write_in(panel, caption, 0, label, TEXT);
    write_in(panel, caption, 1, number, TEXT);
    ochre_vec2 knob = {start + length * ochre_clamp((*value - least) / (most - least), 0, 1), row.y + row.height / 2};
    ochre_rect track = {row.x, knob.y - TRACK_WIDTH / 2, row.width, TRACK_WIDTH};
    ochre_draw_rounded_rect(gfx, track, TRACK_WIDTH, TRACK);
    track.width = knob.x - row.x;
    ochre_draw_rounded_rect(gfx, track, TRACK_WIDTH, ACCENT);
    ochre_rect disc = {knob.x - KNOB_RADIUS, knob.y - KNOB_RADIUS, 2 * KNOB_RADIUS, 2 * KNOB_RADIUS};
    ochre_draw_rounded_rect(gfx, disc, KNOB_RADIUS, is_held ? ACCENT : TEXT);
    return is_held && *value != before;
}

bool ochre_panel_checkbox(ochre_panel *panel, const char *label, bool *value)
{
    ochre_context *gfx = panel->app->gfx;
    ochre_rect row = next_row(panel, CONTROL_HEIGHT);
    bool clicked = is_clicked(panel, row);
    *value ^= clicked;
    write_in(panel, row, 0, label, TEXT);
    ochre_rect box = {row.x + row.width - BOX_SIDE, row.y + (row.height - BOX_SIDE) / 2, BOX_SIDE, BOX_SIDE};
    ochre_draw_rounded_rect(gfx, box, 3, *value ? ACCENT : TRACK);
    if (*value) {
        const ochre_color white = {1, 1, 1, 1};
        ochre_draw_line(gfx, ochre_v2(box.x + 3, box.y + 7), ochre_v2(box.x + 6.5f, box.y + 10.5f), 2, white);
        ochre_draw_line(gfx, ochre_v2(box.x + 5.5f, box.y + 10.5f), ochre_v2(box.x + 11, box.y + 4), 2, white);
    }
    return clicked;
}

bool ochre_panel_choice(ochre_panel *panel, const char *label, uint32_t *index, const char *const *names,
                        uint32_t count)
{
    ochre_rect row = next_row(panel, CONTROL_HEIGHT);
    bool clicked = count > 1 && is_clicked(panel, row);
    if (clicked) *index = (*index + 1) % count;
    write_in(panel, row, 0, label, TEXT);
    if (*index < count) write_in(panel, row, 1, names[*index], ACCENT);
    return clicked;
}
