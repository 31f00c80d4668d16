/* Lays out the time slider, the notice and the pages. Each takes from the room that the last left, so none overlap. */
#include "viewer/viewer.h"

#include <stdio.h>

static const float MARGIN = 10;
static const float GAP = 4;
static const float PAGES_WIDTH = 290;
static const float STATS_WIDTH = 270; /* with its margins */
static const float ROW_PANEL_HEIGHT = 38;
static const float SLIDER_PANEL_HEIGHT = 56;
static const float NOTICE_TEXT_SIZE = 13;
static const float NOTICE_PADDING = 22;

static const char *const PAGE_NAMES[PAGE_COUNT] = {"View", "Clips", "Nodes", "Materials", "Keys"};

static void turn_to(viewer *viewer, uint32_t page)
{
    viewer->shows_pages = true;
    viewer->page = page;
    viewer->reveals_choice = true;
    if (page == PAGE_NODES || page == PAGE_MATERIALS)
        selection_set(viewer, viewer->node, viewer->material, page == PAGE_MATERIALS);
}

void panels_follow_keys(viewer *viewer)
{
    static const struct {
        ochre_key key;
        page page;
    } shortcuts[] = {
        {OCHRE_KEY_H, PAGE_KEYS},  {OCHRE_KEY_F1, PAGE_KEYS},     {OCHRE_KEY_T, PAGE_CLIPS},
        {OCHRE_KEY_N, PAGE_NODES}, {OCHRE_KEY_M, PAGE_MATERIALS},
    };
    const ochre_app *app = viewer->app;
    const ochre_switch *keys = app->input.keys;
    for (size_t i = 0; i < COUNT_OF(shortcuts); i++) {
        if (!keys[shortcuts[i].key].pressed) continue;
        if (viewer->shows_pages && viewer->page == shortcuts[i].page)
            viewer->shows_pages = false;
        else
            turn_to(viewer, shortcuts[i].page);
    }
    if (keys[OCHRE_KEY_TAB].pressed) {
        viewer->shows_pages = !viewer->shows_pages;
        if (viewer->shows_pages) turn_to(viewer, PAGE_VIEW);
    }
    bool is_narrow = app->size.x < MARGIN + PAGES_WIDTH + STATS_WIDTH;
    if (is_narrow && keys[OCHRE_KEY_F3].pressed && app->show_stats) viewer->shows_pages = false;
}

static ochre_panel begin_at_bottom(ochre_app *app, ochre_rect *room, float width, float height)
{
    room->height -= height + GAP;
    return ochre_panel_begin(app, room->x, room->y + room->height + GAP, fminf(width, room->width));
}

static void draw_time_slider(viewer *viewer, ochre_rect *room)
{
    ochre_playback playback = clips_playback(viewer);
    if (playback.clip == OCHRE_NONE) return;
    const ochre_clip *clip = &ochre_studio_contents(viewer->studio)->clips[playback.clip];
    if (clip->duration <= 0) return;
    char name[128];
    char label[sizeof name + 32];
    ochre_escape_text(clip->name, name, sizeof name);
    snprintf(label, sizeof label, "%s%s", *name ? name : "Time", viewer->paused ? " (paused)" : "");
    ochre_panel panel = begin_at_bottom(viewer->app, room, room->width, SLIDER_PANEL_HEIGHT);
    if (ochre_panel_slider(&panel, label, &playback.time, 0, clip->duration)) clips_seek(viewer, playback.time);
    ochre_panel_end(&panel);
}

static void draw_notice(viewer *viewer, ochre_rect *room)
{
    if (!viewer->notice[0]) return;
    const ochre_text_style style = {.size = NOTICE_TEXT_SIZE};
    float width = ochre_measure_text(viewer->app->gfx, viewer->notice, &style).size.x + NOTICE_PADDING;
    ochre_panel panel = begin_at_bottom(viewer->app, room, width, ROW_PANEL_HEIGHT);
    ochre_panel_text(&panel, viewer->notice, NULL);
    ochre_panel_end(&panel);
}

static void list_page(viewer *viewer, ochre_panel *panel)
{
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    if (viewer->page == PAGE_VIEW)
        list_settings(viewer, panel);
    else if (viewer->page == PAGE_KEYS)
        list_keys(panel);
    else if (!contents)
        ochre_panel_text(panel, "Drop a model on the window", NULL);
    else if (viewer->page == PAGE_CLIPS)
        list_clips(viewer, panel, contents);
    else if (viewer->page == PAGE_NODES)
        list_nodes(viewer, panel, contents);
    else
        list_materials(viewer, panel, contents);
}

static void draw_pages(viewer *viewer, ochre_rect room)
{
    if (!viewer->shows_pages || room.height < ROW_PANEL_HEIGHT) return;
    room.width = fminf(room.width, PAGES_WIDTH);
    uint32_t page = viewer->page;
    ochre_panel panel = ochre_panel_begin(viewer->app, room.x, room.y, room.width);
    if (ochre_panel_tabs(&panel, &page, PAGE_NAMES, PAGE_COUNT)) turn_to(viewer, page);
    ochre_panel_end(&panel);

    room.y += panel.rect.height + GAP;
    room.height -= panel.rect.height + GAP;
    panel = ochre_panel_begin_scrolling(viewer->app, room, &viewer->scrolls[viewer->page]);
    list_page(viewer, &panel);
    ochre_panel_end(&panel);
}

void panels_draw(viewer *viewer)
{
    ochre_vec2 size = viewer->app->size;
    ochre_rect room = {MARGIN, MARGIN, size.x - 2 * MARGIN, size.y - 2 * MARGIN};
    if (room.width <= 0) return;
    draw_time_slider(viewer, &room);
    draw_notice(viewer, &room);
    draw_pages(viewer, room);
}
