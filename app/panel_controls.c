/* The controls of a panel. They keep no state: a control is held while the last press lies on it. */
#include "panel.h"

static const float TEXT_SIZE = 13;
static const float TEXT_HEIGHT = 18;
static const float TEXT_GAP = 6;
static const float ITEM_HEIGHT = 20;
static const float CONTROL_HEIGHT = 24;
static const float KNOB_RADIUS = 6;
static const float TRACK_WIDTH = 4;
static const float BOX_SIDE = 14;

static const ochre_color ACCENT = {0.8f, 0.36f, 0.04f, 1};
static const ochre_color CHOSEN = {0.2f, 0.09f, 0.01f, 1};
static const ochre_color FAINT = {0.35f, 0.35f, 0.35f, 1};

static float width_of(const ochre_panel *panel, const char *text)
{
    return ochre_measure_text(panel->app->gfx, text, &(ochre_text_style){.size = TEXT_SIZE}).size.x;
}

/* `side` is 0 for the row's left end and 1 for its right. */
static void write_in(const ochre_panel *panel, ochre_rect row, float side, const char *text, ochre_color color)
{
    ochre_context *gfx = panel->app->gfx;
    ochre_push_clip(gfx, row);
    ochre_draw_text(gfx, text, ochre_v2(row.x + side * row.width, row.y + row.height / 2), color,
                    &(ochre_text_style){.size = TEXT_SIZE, .pivot = {side, 0.5f}});
    ochre_pop_clip(gfx);
}

/* A long list costs only the rows that show. */
static void write_pair(const ochre_panel *panel, ochre_rect row, const char *label, ochre_color label_color,
                       const char *value, ochre_color value_color)
{
    if (!panel_shows(panel, row)) return;
    write_in(panel, row, 1, value, value_color);
    if (value) row.width = fmaxf(row.width - width_of(panel, value) - TEXT_GAP, 0);
    write_in(panel, row, 0, label, label_color);
}

void panel_row(ochre_panel *panel, const char *left, const char *right, ochre_color color)
{
    write_pair(panel, panel_next_row(panel, TEXT_HEIGHT), left, color, right, color);
}

void ochre_panel_text(ochre_panel *panel, const char *label, const char *value)
{
    panel_row(panel, label, value, PANEL_TEXT);
}

static bool is_clicked(const ochre_panel *panel, ochre_rect row)
{
    return panel->app->input.buttons[OCHRE_BUTTON_LEFT].pressed && panel_has_press(panel, row);
}

bool ochre_panel_slider(ochre_panel *panel, const char *label, float *value, float least, float most)
{
    ochre_context *gfx = panel->app->gfx;
    const ochre_input *input = &panel->app->input;
    const ochre_switch *button = &input->buttons[OCHRE_BUTTON_LEFT];
    ochre_rect caption = panel_next_row(panel, TEXT_HEIGHT);
    ochre_rect row = panel_next_row(panel, TEXT_HEIGHT);
    float start = row.x + KNOB_RADIUS;
    float length = row.width - 2 * KNOB_RADIUS;
    float before = *value;
    bool is_held = (button->down || button->released) && panel_has_press(panel, row);
    if (is_held) {
        float share = SDL_clamp((input->mouse.x - start) / length, 0, 1);
        *value = (1 - share) * least + share * most;
    }

    char number[32];
    SDL_snprintf(number, sizeof number, fabsf(most - least) < 100 ? "%.2f" : "%.0f", *value);
    write_pair(panel, caption, label, PANEL_TEXT, number, PANEL_TEXT);
    ochre_vec2 knob = {start + length * ochre_clamp((*value - least) / (most - least), 0, 1), row.y + row.height / 2};
    ochre_rect track = {row.x, knob.y - TRACK_WIDTH / 2, row.width, TRACK_WIDTH};
    ochre_draw_rounded_rect(gfx, track, TRACK_WIDTH, PANEL_TRACK);
    track.width = knob.x - row.x;
    ochre_draw_rounded_rect(gfx, track, TRACK_WIDTH, ACCENT);
    ochre_rect disc = {knob.x - KNOB_RADIUS, knob.y - KNOB_RADIUS, 2 * KNOB_RADIUS, 2 * KNOB_RADIUS};
    ochre_draw_rounded_rect(gfx, disc, KNOB_RADIUS, is_held ? ACCENT : PANEL_TEXT);
    return is_held && *value != before;
}

bool ochre_panel_checkbox(ochre_panel *panel, const char *label, bool *value)
{
    ochre_context *gfx = panel->app->gfx;
    ochre_rect row = panel_next_row(panel, CONTROL_HEIGHT);
    bool clicked = is_clicked(panel, row);
    *value ^= clicked;
    write_in(panel, row, 0, label, PANEL_TEXT);
    ochre_rect box = {row.x + row.width - BOX_SIDE, row.y + (row.height - BOX_SIDE) / 2, BOX_SIDE, BOX_SIDE};
    ochre_draw_rounded_rect(gfx, box, 3, *value ? ACCENT : PANEL_TRACK);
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
    ochre_rect row = panel_next_row(panel, CONTROL_HEIGHT);
    bool clicked = count > 1 && is_clicked(panel, row);
    if (clicked) *index = (*index + 1) % count;
    write_pair(panel, row, label, PANEL_TEXT, *index < count ? names[*index] : NULL, ACCENT);
    return clicked;
}

bool ochre_panel_item(ochre_panel *panel, const char *label, const char *value, bool chosen)
{
    ochre_rect row = panel_next_row(panel, ITEM_HEIGHT);
    ochre_rect light = {row.x - TEXT_GAP / 2, row.y, row.width + TEXT_GAP, row.height};
    if (chosen) ochre_draw_rounded_rect(panel->app->gfx, light, 3, CHOSEN);
    write_pair(panel, row, label, PANEL_TEXT, value, chosen ? PANEL_TEXT : FAINT);
    return is_clicked(panel, row);
}

bool ochre_panel_tabs(ochre_panel *panel, uint32_t *index, const char *const *names, uint32_t count)
{
    ochre_rect tab = panel_next_row(panel, TEXT_HEIGHT);
    float spare = tab.width;
    for (uint32_t i = 0; i < count; i++)
        spare -= width_of(panel, names[i]);
    uint32_t before = *index;
    for (uint32_t i = 0; i < count; i++) {
        tab.width = fmaxf(width_of(panel, names[i]) + spare / (float)count, 0);
        if (is_clicked(panel, tab)) *index = i;
        write_in(panel, tab, spare > 0 ? 0.5f : 0, names[i], i == before ? ACCENT : PANEL_TEXT);
        tab.x += tab.width;
    }
    return *index != before;
}
