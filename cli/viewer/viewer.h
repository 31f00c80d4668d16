/* What the parts of the viewer share. */
#pragma once

#include "command.h"
#include "showcase.h"
#include "viewer/watch.h"

#include <ochre/app.h>

typedef enum page {
    PAGE_VIEW,
    PAGE_CLIPS,
    PAGE_NODES,
    PAGE_MATERIALS,
    PAGE_KEYS,
    PAGE_COUNT,
} page;

typedef enum steering {
    STEERING_NONE, /* the shot places the camera */
    STEERING_ORBIT,
    STEERING_WALK, /* a drag turns the head */
} steering;

/* A row of the list of nodes, in which each node comes straight before all that are under it. */
typedef struct tree_row {
    uint32_t node, depth;
} tree_row;

/* An index may be OCHRE_NONE. */
typedef struct viewer {
    const options *options;
    ochre_app *app;
    ochre_asset *first_asset; /* read before the window opens, and freed once they are uploaded */
    ochre_image first_panorama;
    showcase showcase;
    ochre_studio *studio;
    uint32_t variant;
    uint32_t finished_frames;

    /* files.c */
    watch model_files, panorama_file; /* the first of each is the one that was opened */
    watch model_folder;               /* only while the model cannot be read, since it may lack a file */
    double next_look_seconds;
    bool is_dropped_model;
    ochre_model arriving_model; /* it was dropped, and is streaming in */
    watch arriving_files;

    /* camera.c */
    ochre_shot shot;
    ochre_camera camera;
    steering steering;
    ochre_orbit orbit;
    uint32_t file_camera;

    /* clips.c */
    bool paused;

    /* display.c */
    uint32_t shown;
    ochre_texture measured_depth;
    float environment_rotation;

    /* selection.c */
    tree_row *tree;
    uint32_t node, material;
    bool outlines_material; /* in place of the node */
    float press_travel;

    /* panels.c */
    bool shows_pages;
    uint32_t page;
    ochre_scroll scrolls[PAGE_COUNT];
    bool reveals_choice; /* the list is yet to scroll to what was picked */

    /* notice.c */
    char notice[512];
    double notice_end_seconds;
} viewer;

/* The studio takes an index as text, and null for OCHRE_NONE. */
typedef struct index_text {
    char digits[16];
} index_text;

const char *index_as_text(uint32_t index, index_text *room);

/* files.c. A file that cannot be read is reported, and leaves the scene as it was. */
ochre_result files_read_first(viewer *viewer);
void files_free_first(viewer *viewer);
void files_open(viewer *viewer, const char *path);
bool files_follow_arrival(viewer *viewer); /* returns whether there was one */
bool files_have_changed(viewer *viewer);
void files_reload_changed(viewer *viewer);
void files_close(viewer *viewer);
const char *files_model_name(const viewer *viewer); /* without its folder; null for the showcase */

/* camera.c */
ochre_result camera_aim(viewer *viewer);  /* puts it back, for the window as it is now */
bool camera_follow_input(viewer *viewer); /* returns whether it is walking on */
void camera_keep_aim(viewer *viewer);
ochre_orbit camera_as_orbit(const viewer *viewer);

/* clips.c */
ochre_playback clips_playback(const viewer *viewer);
void clips_choose(viewer *viewer, uint32_t clip, float seconds);
void clips_seek(viewer *viewer, float seconds); /* and pauses */
void clips_follow_keys(viewer *viewer);
bool clips_advance(viewer *viewer); /* returns whether one is playing */
void variant_choose(viewer *viewer, uint32_t variant);

/* display.c */
enum {
    SHOWN_COUNT = 12
};
const char *display_name(uint32_t shown);
void display_show(viewer *viewer, uint32_t shown);
void display_set_wireframe(viewer *viewer, bool on);
void display_set_grid(viewer *viewer, bool on);
void display_turn_environment(viewer *viewer, float radians);
void display_renew(viewer *viewer, bool keeps_settings); /* for another model or panorama */
void display_follow_input(viewer *viewer);
bool display_fit_depth(viewer *viewer); /* returns whether the greys have changed */

/* selection.c */
void selection_renew(viewer *viewer); /* for another model */
void selection_set(viewer *viewer, uint32_t node, uint32_t material, bool outlines_material);
uint32_t selection_material_of(const viewer *viewer, uint32_t part);
bool surface_under_pointer(const viewer *viewer, ochre_hit *hit);
void selection_follow_mouse(viewer *viewer);

/* export.c */
void export_screenshot(viewer *viewer);
void export_camera(viewer *viewer);

/* notice.c: a line on screen for a few seconds. */
__attribute__((format(OCHRE_PRINTF_STYLE, 2, 3))) void notice_show(viewer *viewer, const char *format, ...);
void notice_show_failure(viewer *viewer, const char *path, const char *text);
void notice_show_error(viewer *viewer, const char *path); /* the context's last, which is about that file */
bool notice_expire(viewer *viewer);                       /* returns whether it has just gone */

/* panels.c, and the pages in settings.c, lists.c and keys.c */
void panels_follow_keys(viewer *viewer);
void panels_draw(viewer *viewer);
void list_settings(viewer *viewer, ochre_panel *panel);
void list_clips(viewer *viewer, ochre_panel *panel, const ochre_contents *contents);
void list_nodes(viewer *viewer, ochre_panel *panel, const ochre_contents *contents);
void list_materials(viewer *viewer, ochre_panel *panel, const ochre_contents *contents);
void list_keys(ochre_panel *panel);
