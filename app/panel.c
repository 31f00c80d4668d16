/* Panels: where they lie, how they scroll, and what input they keep for themselves. */
#include "panel.h"

static const float CORNER_RADIUS = 6;
static const float SCROLL_PER_NOTCH = 54;
static const float BAR_WIDTH = 4;
static const float LEAST_BAR_LENGTH = 20;
static const float LEAST_ROOM_HEIGHT = 60;
static const ochre_color BACKGROUND = {0.006f, 0.007f, 0.009f, 0.98f};

static bool holds(ochre_rect rect, ochre_vec2 point)
{
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y && point.y < rect.y + rect.height;
}

static bool overlap(ochre_rect a, ochre_rect b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

void panels_take_input(app_state *state)
{
    ochre_app *app = &state->app;
    ochre_input *input = &app->input;
    const ochre_switch *button = &input->buttons[OCHRE_BUTTON_LEFT];
    if (button->pressed || !(button->down || button->released)) app->mouse_on_panel = false;
    state->panel_wheel = 0;
    for (const drawn_panel *panel = state->panels; panel < state->panels + state->panel_count; panel++) {
        app->mouse_on_panel |= button->pressed && holds(panel->rect, input->press);
        if (!panel->scrolls || !holds(panel->rect, input->mouse)) continue;
        state->panel_wheel += input->wheel;
        input->wheel = 0;
    }
    if (app->mouse_on_panel) input->drag[OCHRE_BUTTON_LEFT] = ochre_v2(0, 0);
    state->panel_count = 0;
}

/* The first side of `taken` that has room enough, or failing that the largest. */
static ochre_rect room_beside(ochre_rect room, ochre_rect taken, float width)
{
    float right = taken.x + taken.width;
    float bottom = taken.y + taken.height;
    const ochre_rect sides[] = {
        {right, room.y, room.x + room.width - right, room.height},
        {room.x, room.y, room.width, taken.y - room.y},
        {room.x, room.y, taken.x - room.x, room.height},
        {room.x, bottom, room.width, room.y + room.height - bottom},
    };
    ochre_rect largest = {room.x, room.y};
    for (size_t i = 0; i < SDL_arraysize(sides); i++) {
        if (sides[i].width >= width && sides[i].height >= LEAST_ROOM_HEIGHT) return sides[i];
        if (sides[i].width * sides[i].height > largest.width * largest.height) largest = sides[i];
    }
    return largest;
}

static ochre_rect grown(ochre_rect rect, float by)
{
    return (ochre_rect){rect.x - by, rect.y - by, fmaxf(rect.width + 2 * by, 0), fmaxf(rect.height + 2 * by, 0)};
}

ochre_rect panels_free_room(const app_state *state, float width, float margin)
{
    ochre_rect room = grown((ochre_rect){0, 0, state->app.size.x, state->app.size.y}, -margin);
    for (uint32_t i = 0; i < state->panel_count; i++) {
        ochre_rect taken = grown(state->panels[i].rect, margin);
        if (overlap(room, taken)) room = room_beside(room, taken, width);
    }
    return room;
}

ochre_panel ochre_panel_begin(ochre_app *app, float x, float y, float width)
{
    ochre_panel panel = {app, {x, y, width, PANEL_PADDING}, ochre_get_pen(app->gfx), .room = {x, y, width, INFINITY}};
    ochre_set_pen(app->gfx, (ochre_pen){.layer = OCHRE_PANEL_LAYER + 1});
    return panel;
}

/* The bar runs down the padding on the right, which no control uses. */
static ochre_rect bar_track(ochre_rect room)
{
    return (ochre_rect){room.x + room.width - PANEL_PADDING, room.y + CORNER_RADIUS, PANEL_PADDING,
                        room.height - 2 * CORNER_RADIUS};
}

static float bar_length(ochre_rect room, const ochre_scroll *scroll)
{
    return fmaxf(bar_track(room).height * room.height / scroll->length, LEAST_BAR_LENGTH);
}

static void follow_scrolling(const app_state *state, ochre_rect room, ochre_scroll *scroll)
{
    const ochre_input *input = &state->app.input;
    const ochre_switch *button = &input->buttons[OCHRE_BUTTON_LEFT];
    float most = fmaxf(scroll->length - room.height, 0);
    ochre_rect track = bar_track(room);
    float bar = bar_length(room, scroll);
    if (holds(room, input->mouse)) scroll->offset -= state->panel_wheel * SCROLL_PER_NOTCH;
    if ((button->down || button->released) && holds(track, input->press) && track.height > bar)
        scroll->offset = most * (input->mouse.y - track.y - bar / 2) / (track.height - bar);
    scroll->offset = roundf(ochre_clamp(scroll->offset, 0, most));
}

ochre_panel ochre_panel_begin_scrolling(ochre_app *app, ochre_rect room, ochre_scroll *scroll)
{
    room = grown(room, 0);
    follow_scrolling((app_state *)app, room, scroll);
    ochre_panel panel = ochre_panel_begin(app, room.x, room.y - scroll->offset, room.width);
    panel.scroll = scroll;
    panel.room = room;
    ochre_push_clip(app->gfx, room);
    return panel;
}

static void end_scrolling(ochre_panel *panel)
{
    ochre_scroll *scroll = panel->scroll;
    ochre_rect room = panel->room;
    scroll->length = panel->rect.height;
    panel->rect = (ochre_rect){room.x, room.y, room.width, fminf(scroll->length, room.height)};
    if (scroll->length > room.height) {
        ochre_rect track = bar_track(room);
        float length = bar_length(room, scroll);
        float top = track.y + (track.height - length) * fminf(scroll->offset / (scroll->length - room.height), 1);
        ochre_rect bar = {track.x + (track.width - BAR_WIDTH) / 2, top, BAR_WIDTH, length};
        ochre_draw_rounded_rect(panel->app->gfx, bar, BAR_WIDTH, PANEL_TRACK);
    }
    ochre_pop_clip(panel->app->gfx);
}

void ochre_panel_end(ochre_panel *panel)
{
    app_state *state = (app_state *)panel->app;
    ochre_context *gfx = panel->app->gfx;
    panel->rect.height += PANEL_PADDING;
    if (panel->scroll) end_scrolling(panel);
    ochre_set_pen(gfx, (ochre_pen){.layer = OCHRE_PANEL_LAYER});
    ochre_draw_rounded_rect(gfx, panel->rect, CORNER_RADIUS, BACKGROUND);
    ochre_set_pen(gfx, panel->previous_pen);
    if (state->panel_count < MAX_PANELS)
        state->panels[state->panel_count++] = (drawn_panel){panel->rect, panel->scroll != NULL};
}

ochre_rect panel_next_row(ochre_panel *panel, float height)
{
    ochre_rect *rect = &panel->rect;
    ochre_rect row = {rect->x + PANEL_PADDING, rect->y + rect->height, fmaxf(rect->width - 2 * PANEL_PADDING, 0),
                      height};
    rect->height += height;
    return row;
}

bool panel_shows(const ochre_panel *panel, ochre_rect row)
{
    return overlap(panel->room, row);
}

bool panel_has_press(const ochre_panel *panel, ochre_rect row)
{
    return holds(row, panel->app->input.press) && holds(panel->room, panel->app->input.press);
}
