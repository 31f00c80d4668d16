/* A window, a loop and input, for programs that have none of their own. This is a second library: link ochre_app. */
#ifndef OCHRE_APP_H
#define OCHRE_APP_H

#include "ochre.h"

/* Places on the keyboard, named as on a US layout. The numbers are USB usage codes, so any other key has one too. */
/* clang-format off */
typedef enum ochre_key {
    OCHRE_KEY_A = 4, OCHRE_KEY_B, OCHRE_KEY_C, OCHRE_KEY_D, OCHRE_KEY_E, OCHRE_KEY_F, OCHRE_KEY_G, OCHRE_KEY_H,
    OCHRE_KEY_I, OCHRE_KEY_J, OCHRE_KEY_K, OCHRE_KEY_L, OCHRE_KEY_M, OCHRE_KEY_N, OCHRE_KEY_O, OCHRE_KEY_P,
    OCHRE_KEY_Q, OCHRE_KEY_R, OCHRE_KEY_S, OCHRE_KEY_T, OCHRE_KEY_U, OCHRE_KEY_V, OCHRE_KEY_W, OCHRE_KEY_X,
    OCHRE_KEY_Y, OCHRE_KEY_Z,
    OCHRE_KEY_1, OCHRE_KEY_2, OCHRE_KEY_3, OCHRE_KEY_4, OCHRE_KEY_5, OCHRE_KEY_6, OCHRE_KEY_7, OCHRE_KEY_8,
    OCHRE_KEY_9, OCHRE_KEY_0,
    OCHRE_KEY_ENTER, OCHRE_KEY_ESCAPE, OCHRE_KEY_BACKSPACE, OCHRE_KEY_TAB, OCHRE_KEY_SPACE,
    OCHRE_KEY_F1 = 58, OCHRE_KEY_F2, OCHRE_KEY_F3, OCHRE_KEY_F4, OCHRE_KEY_F5, OCHRE_KEY_F6, OCHRE_KEY_F7,
    OCHRE_KEY_F8, OCHRE_KEY_F9, OCHRE_KEY_F10, OCHRE_KEY_F11, OCHRE_KEY_F12,
    OCHRE_KEY_INSERT = 73, OCHRE_KEY_HOME, OCHRE_KEY_PAGE_UP, OCHRE_KEY_DELETE, OCHRE_KEY_END, OCHRE_KEY_PAGE_DOWN,
    OCHRE_KEY_RIGHT = 79, OCHRE_KEY_LEFT, OCHRE_KEY_DOWN, OCHRE_KEY_UP,
    OCHRE_KEY_LEFT_CONTROL = 224, OCHRE_KEY_LEFT_SHIFT, OCHRE_KEY_LEFT_ALT,
    OCHRE_KEY_RIGHT_CONTROL = 228, OCHRE_KEY_RIGHT_SHIFT, OCHRE_KEY_RIGHT_ALT,
    OCHRE_KEY_COUNT = 256
} ochre_key;
/* clang-format on */

typedef enum ochre_button {
    OCHRE_BUTTON_LEFT,
    OCHRE_BUTTON_MIDDLE,
    OCHRE_BUTTON_RIGHT,
    OCHRE_BUTTON_COUNT,
} ochre_button;

/* `pressed` and `released` tell what happened since the last frame, so a tap between two frames sets both. What follows
 * such a tap waits for the next frame: however slow the frames are, no tap is lost or comes out of turn. */
typedef struct ochre_switch {
    bool down, pressed, released;
    bool repeated; /* a held key struck again, at the system's rate */
} ochre_switch;

#define OCHRE_MAX_GAMEPADS 4

/* Places on a gamepad: south is an Xbox pad's A, and a PlayStation pad's cross. */
typedef enum ochre_pad_button {
    OCHRE_PAD_SOUTH,
    OCHRE_PAD_EAST,
    OCHRE_PAD_WEST,
    OCHRE_PAD_NORTH,
    OCHRE_PAD_BACK,
    OCHRE_PAD_GUIDE,
    OCHRE_PAD_START,
    OCHRE_PAD_LEFT_STICK,
    OCHRE_PAD_RIGHT_STICK,
    OCHRE_PAD_LEFT_SHOULDER,
    OCHRE_PAD_RIGHT_SHOULDER,
    OCHRE_PAD_UP,
    OCHRE_PAD_DOWN,
    OCHRE_PAD_LEFT,
    OCHRE_PAD_RIGHT,
    OCHRE_PAD_BUTTON_COUNT,
} ochre_pad_button;

/* One that is not connected is at rest. */
typedef struct ochre_gamepad {
    bool connected;
    const char *name;                   /* for this frame; null unless it is connected */
    ochre_vec2 left_stick, right_stick; /* X right and Y down, at most 1 long, and zero within the dead zone */
    float left_trigger, right_trigger;  /* from 0 to 1 */
    ochre_switch buttons[OCHRE_PAD_BUTTON_COUNT];
} ochre_gamepad;

/* Places and movements are in view units, from the top left. Movements are since the last frame. */
typedef struct ochre_input {
    ochre_vec2 mouse;
    ochre_vec2 press; /* where the left button last went down */
    ochre_vec2 motion;
    ochre_vec2 drag[OCHRE_BUTTON_COUNT]; /* the part of the motion made with that button down */
    float wheel;                         /* notches, positive away from the user */
    bool double_click;                   /* the left button's press in this frame is the second of two */
    bool shifted;                        /* Shift was down at this frame's last press of another key */
    ochre_switch buttons[OCHRE_BUTTON_COUNT];
    ochre_switch keys[OCHRE_KEY_COUNT];
    const char *dropped_file; /* the path of the last file dropped on the window, for this frame; or null */

    /* UTF-8, for this frame, and empty unless `text_input` is set. */
    const char *text;        /* what was typed. It came after this frame's presses of keys */
    const char *composition; /* what an input method is still putting together: show it at the caret */

    ochre_gamepad gamepads[OCHRE_MAX_GAMEPADS]; /* each keeps its place for as long as it is connected */

    bool has_focus; /* keys go to this window */
    bool has_mouse; /* the pointer is over it */
} ochre_input;

/* What each callback is given. Each window has one, with its own size and input. */
typedef struct ochre_app {
    ochre_context *gfx;
    void *user;
    bool headless;

    ochre_vec2 size; /* in view units */
    float scale;     /* pixels in a view unit: 1.5 on a display set to 150% */
    uint64_t frame;  /* counted from 0 */
    double time;     /* seconds: the sum of the deltas */
    float delta;     /* seconds since the last frame, at most 0.25; exactly 1/60 when headless */
    ochre_input input;
    bool mouse_on_panel; /* the left button went down on a panel; its drag is then left out of the input */

    /* These are yours to set. */
    bool quit;          /* end after this frame; or for a further window, close it */
    bool still;         /* nothing moves by itself, so sleep until there is input */
    bool capture_mouse; /* hide the pointer and keep it in the window; motion is still reported */
    bool full_screen;   /* F11 flips it */
    bool show_stats;    /* F3 flips it. Profiling is turned on and off with it */
    bool text_input;    /* a field has the focus: take text, through any input method or on-screen keyboard */
    ochre_rect caret;   /* where it goes, so that an input method can put its list beside it */

    ochre_target target; /* not yours to set: what a further window shows; null for the first */
} ochre_app;

/* Every field may be zero. */
typedef struct ochre_app_desc {
    const char *title; /* null: "Ochre" */
    ochre_desc gfx;    /* its window is ignored, and its size is in view units */
    bool no_vsync;
    bool full_screen;
    uint32_t draw_budget; /* warn, on screen and in the log, of a frame with more instances than this; zero: never */

    ochre_result (*init)(ochre_app *app); /* a failure ends the program */
    void (*update)(ochre_app *app);       /* once a frame; not while every window is minimised */
    void (*draw)(ochre_app *app);         /* after it; the app then ends the frame */
    void (*shutdown)(ochre_app *app);     /* whenever init has run, even if it failed; the context is still there */
    void *user;

    uint32_t frames;             /* end after this many; zero: when closed, or after one when headless */
    const char *shot;            /* run headless, and save the last frame here */
    const char *no_display_shot; /* where the frame goes when there is no display; null: "frame.png" */

    /* main's arguments. `--frames N` and `--shot FILE` replace the fields above, and the others are left to you. */
    int argc;
    char **argv;

    /* Asked five times a second while a `still` app sleeps. True wakes it, as input would. */
    bool (*wake)(ochre_app *app);

    /* Is given each SDL_Event of SDL 3, before the app reads it. True keeps it from the app. */
    bool (*event)(ochre_app *app, const void *sdl_event);

    bool gamepads; /* look for them, now and as they are plugged in */
} ochre_app_desc;

/* Call it on the main thread. Returns a status for main: 0; 1 after a failure, which includes a frame that reported an
 * error; 2 for a bad argument. */
OCHRE_API int ochre_app_run(const ochre_app_desc *desc);

OCHRE_API void ochre_app_set_title(ochre_app *app, const char *title);

/* Asks for a size in view units, which the system may refuse. The window's `size` follows in a later frame. */
OCHRE_API void ochre_app_set_size(ochre_app *app, uint32_t width, uint32_t height);

typedef struct ochre_app_window_desc {
    const char *title;      /* null: "Ochre" */
    uint32_t width, height; /* in view units; zero: 1280 by 720 */
    /* Once a frame, after the first window's, unless this one is minimised. Its target is begun. May be null. */
    void (*draw)(ochre_app *window);
    void *user; /* null: that of `app` */
} ochre_app_window_desc;

/* Opens a further window on the same context, from `init` or in any frame. Setting its `quit` closes it, and the user's
 * closing it sets that. The pointer lasts until the app ends, even after that. It is null after a failure, which is
 * logged. In a headless app the window is drawn, but not shown. */
OCHRE_API ochre_app *ochre_app_open_window(ochre_app *app, const ochre_app_window_desc *desc);

/* The clipboard's text, in UTF-8; empty if it has none. It lasts until the next call of either. A headless app has a
 * clipboard of its own. Setting returns false if the system refused, and null clears it. */
OCHRE_API const char *ochre_app_get_clipboard(ochre_app *app);
OCHRE_API bool ochre_app_set_clipboard(ochre_app *app, const char *text);

/* The SDL_Window, for what the app does not cover; null when headless. */
OCHRE_API void *ochre_app_sdl_window(ochre_app *app);

/* Panels take this layer and the next. */
#define OCHRE_PANEL_LAYER (INT32_MAX - 1)

/* What a scrolling panel keeps from frame to frame. Start it zeroed. */
typedef struct ochre_scroll {
    float offset; /* how far the controls have moved up; set it to the panel's `rect.height` to bring the next to the
                     top */
    float length; /* of all the controls, in the last frame */
} ochre_scroll;

/* A column of controls, made afresh in each frame. Each control returns whether the user changed its value. */
typedef struct ochre_panel {
    ochre_app *app;
    ochre_rect rect; /* it grows downwards with each control */
    ochre_pen previous_pen;
    ochre_scroll *scroll; /* null unless it scrolls */
    ochre_rect room;      /* outside which it shows nothing, and takes no clicks */
} ochre_panel;

OCHRE_API ochre_panel ochre_panel_begin(ochre_app *app, float x, float y, float width);

/* A panel that stays within `room`. If its controls need more, the wheel and a bar scroll them. */
OCHRE_API ochre_panel ochre_panel_begin_scrolling(ochre_app *app, ochre_rect room, ochre_scroll *scroll);
OCHRE_API void ochre_panel_end(ochre_panel *panel);

/* Either string may be null. A label that would run into its value is cut short. */
OCHRE_API void ochre_panel_text(ochre_panel *panel, const char *label, const char *value);

/* A value outside the range is left alone until the user moves it. */
OCHRE_API bool ochre_panel_slider(ochre_panel *panel, const char *label, float *value, float least, float most);
OCHRE_API bool ochre_panel_checkbox(ochre_panel *panel, const char *label, bool *value);

/* A click steps to the next name. */
OCHRE_API bool ochre_panel_choice(ochre_panel *panel, const char *label, uint32_t *index, const char *const *names,
                                  uint32_t count);

/* A row of a list, lit while it is chosen. Returns whether it was clicked. */
OCHRE_API bool ochre_panel_item(ochre_panel *panel, const char *label, const char *value, bool chosen);

/* The names side by side; a click chooses one. An `index` past the last chooses none. */
OCHRE_API bool ochre_panel_tabs(ochre_panel *panel, uint32_t *index, const char *const *names, uint32_t count);

/* A camera that circles a target. The fields are those of ochre_camera_orbit. */
typedef struct ochre_orbit {
    ochre_vec3 target;
    float yaw, pitch, distance;
    float fov_y; /* zero: 60 degrees */
} ochre_orbit;

/* The left button turns; the others, or Shift with the left, pan; the wheel zooms. Returns whether it moved. */
OCHRE_API bool ochre_orbit_update(ochre_orbit *orbit, const ochre_app *app);

/* Sets the distance at which the whole box is in view, with a small margin. */
OCHRE_API void ochre_orbit_fit(ochre_orbit *orbit, ochre_box box, float aspect);

OCHRE_API ochre_camera ochre_orbit_camera(const ochre_orbit *orbit);

/* A camera that flies freely. With no yaw or pitch it looks along -Z; yaw turns it left and pitch up. */
typedef struct ochre_fly {
    ochre_vec3 position;
    float yaw, pitch;
    float speed;      /* world units a second; zero: 10 */
    float fov_y;      /* zero: 60 degrees */
    bool always_look; /* turn with every movement of a captured mouse */
} ochre_fly;

/* Steers by the mouse while its right button is held. The keys are WASD for travel, E to climb, Q to sink and Shift to
 * hurry. */
OCHRE_API void ochre_fly_update(ochre_fly *fly, const ochre_app *app);

OCHRE_API void ochre_fly_look_at(ochre_fly *fly, ochre_vec3 point);
OCHRE_API ochre_vec3 ochre_fly_forward(const ochre_fly *fly);
OCHRE_API ochre_camera ochre_fly_camera(const ochre_fly *fly);

#endif
