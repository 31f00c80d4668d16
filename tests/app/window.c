/* Drives a window with real input. Needs Xvfb and xdotool, and for the full screen, Openbox. */
#include "base/file.h"
#include "base/memory.h"
#include "support/screen.h"

#include <ochre/app.h>

#include <SDL3/SDL.h>

#include <stdio.h>
#include <unistd.h>

enum {
    MAX_FRAMES = 20000,
    SCREEN_WIDTH = 320,
    SCREEN_HEIGHT = 240,
};

/* SDL unloads Xlib as it quits, and what that still holds would count as leaked. */
const char *__asan_default_options(void); /* NOLINT(bugprone-reserved-identifier) */
__attribute__((visibility("default"))) const char *
__asan_default_options(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "detect_leaks=0";
}

static screen server;

typedef struct run {
    size_t step;
    bool has_acted;
    ochre_fly fly;
    float seconds; /* for which W has been down in this step */
    ochre_vec3 start;
    float slid;
    bool checked;
} run;

static const ochre_switch *key(const ochre_app *app, ochre_key key)
{
    return &app->input.keys[key];
}

static bool has_flown(const ochre_app *app, const run *run)
{
    (void)app;
    return run->seconds > 0.05f;
}

static void assert_flown(const run *run, float speed)
{
    assert_near(run->fly.position.x, run->start.x, 1e-3);
    assert_near(run->fly.position.z, run->start.z - speed * run->seconds, 1e-3);
}

static bool has_flown_ahead(const ochre_app *app, const run *run)
{
    assert_flown(run, 2);
    return has_flown(app, run);
}

static bool has_stopped(const ochre_app *app, const run *run)
{
    (void)run;
    return key(app, OCHRE_KEY_W)->released;
}

static bool has_shift(const ochre_app *app, const run *run)
{
    assert_flown(run, 0);
    return key(app, OCHRE_KEY_LEFT_SHIFT)->down;
}

static bool has_flown_fast(const ochre_app *app, const run *run)
{
    assert_flown(run, 8);
    return has_flown(app, run);
}

static bool has_turned_right(const ochre_app *app, const run *run)
{
    return app->input.buttons[OCHRE_BUTTON_RIGHT].released && ochre_fly_forward(&run->fly).x > 0;
}

/* The track runs from 16 to 116, and the drag leaves the panel. */
static bool has_slid(const ochre_app *app, const run *run)
{
    assert_near(app->input.drag[OCHRE_BUTTON_LEFT].x, 0, 0);
    if (!app->input.buttons[OCHRE_BUTTON_LEFT].released) return false;
    assert_near(run->slid, 7.5, 1e-4);
    assert_false(run->checked);
    return true;
}

static bool has_checked(const ochre_app *app, const run *run)
{
    return run->checked && !app->input.buttons[OCHRE_BUTTON_LEFT].down;
}

static bool has_timed_the_panel(const ochre_app *app, const run *run)
{
    (void)run;
    ochre_stats stats = ochre_get_stats(app->gfx);
    return app->show_stats && stats.pass_count && strcmp(stats.passes[stats.pass_count - 1].name, "2D") == 0;
}

static const struct {
    const char *actions;
    bool (*is_done)(const ochre_app *app, const run *run);
} steps[] = {
    {"search --sync --name Flight windowmove 0 0 windowfocus --sync mousemove 100 100 keydown w", has_flown_ahead},
    {"keyup w", has_stopped},
    {"keydown Shift_L", has_shift},
    {"keydown 25", has_flown_fast}, /* W's key code, which leaves Shift alone */
    {"keyup 25 keyup Shift_L", has_stopped},
    {"mousedown 3 mousemove 130 100 mouseup 3", has_turned_right},
    {"mousemove 30 37 mousedown 1 mousemove 91 110 mouseup 1", has_slid},
    {"mousemove 30 58 click 1", has_checked},
    {"key F3", has_timed_the_panel},
};

static void draw(ochre_app *app)
{
    run *run = app->user;
    ochre_fly_update(&run->fly, app);
    if (key(app, OCHRE_KEY_W)->down) run->seconds += app->delta;
    ochre_panel panel = ochre_panel_begin(app, 0, 0, 132);
    ochre_panel_slider(&panel, "Slider", &run->slid, 0, 10);
    ochre_panel_checkbox(&panel, "Checkbox", &run->checked);
    ochre_panel_end(&panel);

    if (run->has_acted) {
        if (!steps[run->step].is_done(app, run)) return;
        app->quit = ++run->step == sizeof steps / sizeof steps[0];
    }
    run->has_acted = true;
    run->seconds = 0;
    run->start = run->fly.position;
    if (!app->quit) screen_act(&server, steps[run->step].actions);
}

static void keys_fly_the_camera_and_the_mouse_works_a_panel(void **state)
{
    (void)state;
    run run = {.fly.speed = 2};
    ochre_app_desc desc = {"Flight", {160, 120, .validate = true}, .draw = draw, .user = &run, .frames = MAX_FRAMES};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_int_equal(run.step, sizeof steps / sizeof steps[0]);
}

static void assert_size(const ochre_app *app, uint32_t width, uint32_t height)
{
    uint32_t pixels[2];
    ochre_get_size(app->gfx, &pixels[0], &pixels[1]);
    assert_int_equal(pixels[0], width);
    assert_int_equal(pixels[1], height);
    assert_near(app->size.x * app->scale, width, 1e-3);
    assert_near(ochre_get_view_size(app->gfx).y * app->scale, height, 1e-3);
}

static void run_window(const char *title, void (*draw_frame)(ochre_app *))
{
    uint32_t step = 0;
    ochre_app_desc desc = {
        title, {160, 120, .validate = true}, .draw = draw_frame, .user = &step, .frames = MAX_FRAMES};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_int_equal(step, UINT32_MAX);
}

static void finish(ochre_app *app)
{
    *(uint32_t *)app->user = UINT32_MAX;
    app->quit = true;
}

/* All the input of a step is waiting before the next frame reads any. */
static void draw_taps(ochre_app *app)
{
    static const ochre_key typed[] = {OCHRE_KEY_G, OCHRE_KEY_G, OCHRE_KEY_A, OCHRE_KEY_G, OCHRE_KEY_B};
    uint32_t *step = app->user;
    if (app->frame == 0) screen_act(&server, "search --sync --name Taps windowfocus --sync key g g shift+a g b");
    for (ochre_key code = 0; code < OCHRE_KEY_LEFT_CONTROL; code++) {
        if (!key(app, code)->pressed) continue;
        assert_int_equal(code, typed[(*step)++]);
        assert_int_equal(app->input.shifted, code == OCHRE_KEY_A);
    }
    if (*step == sizeof typed / sizeof typed[0]) finish(app);
}

static void quick_taps_all_arrive_in_order(void **state)
{
    (void)state;
    run_window("Taps", draw_taps);
}

static void draw_double_click(ochre_app *app)
{
    uint32_t *presses = app->user;
    if (app->frame == 0) screen_act(&server, "search --sync --name Twice windowmove --sync 0 0 mousemove 9 9 click 1");
    if (!app->input.buttons[OCHRE_BUTTON_LEFT].pressed) return;
    assert_int_equal(app->input.double_click, ++*presses == 2);
    if (*presses == 1) screen_act(&server, "click 1 sleep 0.7");
    if (*presses == 2) finish(app);
}

static void a_slow_frame_does_not_part_a_double_click(void **state)
{
    (void)state;
    run_window("Twice", draw_double_click);
}

/* Rows are 20 high below a padding of 10, and two notches scroll by 108: so row 7 lies from 42 to 62. */
static void draw_list(ochre_app *app)
{
    static ochre_scroll scroll;
    uint32_t *step = app->user;
    assert_near(app->input.wheel, 0, 0);
    ochre_panel panel = ochre_panel_begin_scrolling(app, (ochre_rect){0, 0, 100, 80}, &scroll);
    for (int row = 0; row < 20; row++)
        if (ochre_panel_item(&panel, "Row", NULL, false)) {
            assert_int_equal(row, 7);
            finish(app);
        }
    ochre_panel_end(&panel);
    assert_near(panel.rect.height, 80, 0);
    if (app->frame == 0)
        screen_act(&server, "search --sync --name List windowmove --sync 0 0 mousemove 40 50 click --repeat 2 5");
    if (scroll.offset == 108 && *step == 0) {
        *step = 1;
        screen_act(&server, "mousemove 40 100 click 1 mousemove 40 50 click 1");
    }
}

static void a_list_scrolls_and_takes_clicks_only_where_it_shows(void **state)
{
    (void)state;
    run_window("List", draw_list);
}

/* Stats come on in frame 1. The app's own panel reaches to 100, and must look as it did. */
static void draw_beside_stats(ochre_app *app)
{
    static ochre_image alone;
    if (app->frame == 1) assert_ok(ochre_read_image(app->gfx, OCHRE_RGBA8, &alone));
    if (app->frame == 2) {
        ochre_image both;
        assert_ok(ochre_read_image(app->gfx, OCHRE_RGBA8, &both));
        const uint32_t *before = alone.pixels;
        const uint32_t *after = both.pixels;
        for (size_t y = 0; y < 38; y++)
            assert_memory_equal(before + y * 160, after + y * 160, 100 * sizeof *after);
        assert_memory_not_equal(before, after, sizeof *after * 160 * 120);
        ochre_image_free(&alone);
        ochre_image_free(&both);
        finish(app);
    }
    ochre_view plain = ochre_view_plain();
    ochre_set_view(app->gfx, &plain);
    app->show_stats = app->frame >= 1;
    ochre_panel panel = ochre_panel_begin(app, 0, 0, 100);
    ochre_panel_text(&panel, "Mine", NULL);
    ochre_panel_end(&panel);
}

static void the_stats_keep_clear_of_other_panels(void **state)
{
    (void)state;
    run_window("Stats", draw_beside_stats);
}

static void draw_scaled(ochre_app *app)
{
    assert_near(app->scale, 1.5, 0);
    assert_size(app, 240, 180);
    ochre_set_camera(app->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 3});
    if (app->frame == 0)
        screen_act(&server, "search --sync --name Scaled windowmove --sync 0 0 mousemove 180 45 click 1");
    if (!app->input.buttons[OCHRE_BUTTON_LEFT].pressed) return;
    assert_near(app->input.mouse.x, 120, 1e-3);
    assert_near(app->input.mouse.y, 30, 1e-3);
    ochre_vec3 picked = ochre_screen_ray(app->gfx, app->input.mouse).origin;
    assert_near(picked.x, 2, 1e-4);
    assert_near(picked.y, 1.5, 1e-4);
    ochre_vec2 place;
    assert_true(ochre_project(app->gfx, ochre_v3(2, 1.5f, 0), &place));
    assert_near(place.x, 120, 1e-3);
    finish(app);
}

static void sizes_and_picking_are_in_view_units_at_150_percent(void **state)
{
    (void)state;
    assert_int_equal(setenv("SDL_VIDEO_X11_SCALING_FACTOR", "1.5", 1), 0);
    run_window("Scaled", draw_scaled);
    assert_int_equal(setenv("SDL_VIDEO_X11_SCALING_FACTOR", "1", 1), 0);
}

/* Each frame is drawn for a window that has changed since it was measured. */
static void draw_resized(ochre_app *app)
{
    static const uint32_t sizes[][2] = {{160, 120}, {97, 61}, {1, 1}, {300, 17}, {33, 200}, {161, 120}, {64, 64}};
    assert_size(app, sizes[app->frame][0], sizes[app->frame][1]);
    ochre_debug_text(app->gfx, 0, 0, "Resized");
    if (app->frame + 1 == sizeof sizes / sizeof sizes[0]) {
        finish(app);
        return;
    }
    char actions[96];
    snprintf(actions, sizeof actions, "search --sync --name Resized windowsize --sync %u %u", sizes[app->frame + 1][0],
             sizes[app->frame + 1][1]);
    screen_act(&server, actions);
}

static void the_window_may_change_size_in_every_frame(void **state)
{
    (void)state;
    run_window("Resized", draw_resized);
}

static void draw_minimised(ochre_app *app)
{
    assert_size(app, 160, 120);
    if (app->frame == 0) {
        screen_act(&server, "search --sync --name Minimised windowunmap --sync");
        command_run("(sleep 0.5; touch shown; DISPLAY=:%d xdotool search --name Minimised windowmap) >/dev/null 2>&1 &",
                    server.display);
        return;
    }
    assert_int_equal(access(test_scratch_path("shown"), F_OK), 0);
    finish(app);
}

static void nothing_is_drawn_while_the_window_is_away(void **state)
{
    (void)state;
    run_window("Minimised", draw_minimised);
}

/* F11 fills the display, and the program itself then gives it back. */
static void draw_full_screen(ochre_app *app)
{
    uint32_t *step = app->user;
    if (app->frame == 0) screen_act(&server, "search --sync --name Full windowactivate --sync key F11");
    if (*step == 0 && app->full_screen && app->size.x == 320 && app->size.y == 240) {
        assert_size(app, 320, 240);
        app->full_screen = false;
        *step = 1;
    } else if (*step == 1 && app->size.x == 160 && app->size.y == 120) {
        assert_false(app->full_screen);
        finish(app);
    }
}

/* This one comes last, since the window manager lives as long as the server. */
static void the_full_screen_comes_and_goes(void **state)
{
    (void)state;
    if (command_run("command -v openbox").status != 0) skip();
    command_run("mkfifo managed; DISPLAY=:%d HOME=$PWD openbox --startup 'sh -c \"echo >managed\"' >/dev/null 2>&1 & "
                "timeout 60 cat managed",
                server.display);
    run_window("Full", draw_full_screen);
}

static char typed[32];

/* A text field. All its input is waiting before a frame reads any, and the keys overlap as a quick typist's do. */
static void draw_typing(ochre_app *app)
{
    const ochre_input *input = &app->input;
    if (app->frame == 0) screen_act(&server, "search --sync --name Typing windowfocus --sync key x");
    if (key(app, OCHRE_KEY_X)->released) {
        app->text_input = true;
        app->caret = (ochre_rect){30, 40, 1, 16};
    } else if (app->text_input && (*(uint32_t *)app->user)++ == 0) {
        SDL_Rect caret;
        assert_true(SDL_GetTextInputArea(ochre_app_sdl_window(app), &caret, NULL));
        assert_true(caret.x == 30 && caret.y == 40 && caret.h == 16);
        screen_act(&server, "key A keydown b keydown BackSpace keyup b keyup BackSpace key percent key s keydown Home");
    }
    if (key(app, OCHRE_KEY_BACKSPACE)->pressed && *typed) typed[strlen(typed) - 1] = 0;
    SDL_strlcat(typed, input->text, sizeof typed);
    if (key(app, OCHRE_KEY_HOME)->repeated && !*input->composition) {
        screen_act(&server, "keyup Home");
        SDL_PushEvent(&(SDL_Event){.edit = {SDL_EVENT_TEXT_EDITING, .text = "\u304b"}});
    }
    if (strstr(typed, "\u6f22")) {
        assert_string_equal(input->composition, "");
        finish(app);
    } else if (strcmp(input->composition, "\u304b") == 0) {
        SDL_PushEvent(&(SDL_Event){.text = {SDL_EVENT_TEXT_INPUT, .text = "\u6f22"}});
        SDL_PushEvent(&(SDL_Event){.text = {SDL_EVENT_TEXT_INPUT, .text = "\u5b57"}});
    }
}

static void text_arrives_in_turn_with_the_keys_that_edit_it(void **state)
{
    (void)state;
    run_window("Typing", draw_typing);
    assert_string_equal(typed, "A%s\u6f22\u5b57");
}

static void draw_clipboard(ochre_app *app)
{
    assert_string_equal(app->input.text, "");
    assert_true(ochre_app_set_clipboard(app, "caf\u00e9 %n"));
    assert_true(ochre_app_set_clipboard(app, ochre_app_get_clipboard(app)));
    assert_string_equal(ochre_app_get_clipboard(app), "caf\u00e9 %n");
    assert_int_equal(SDL_WasInit(SDL_INIT_VIDEO) && SDL_HasClipboardText(), !app->headless);
    assert_true(ochre_app_set_clipboard(app, NULL));
    assert_string_equal(ochre_app_get_clipboard(app), "");
    if (!app->headless) {
        assert_true(SDL_SetClipboardText("from elsewhere"));
        assert_string_equal(ochre_app_get_clipboard(app), "from elsewhere");
    }
    finish(app);
}

static ochre_result use_clipboard_and_stop(ochre_app *app)
{
    draw_clipboard(app);
    return OCHRE_OK;
}

static void the_clipboard_works_with_a_window_and_without(void **state)
{
    (void)state;
    run_window("Clipboard", draw_clipboard);
    uint32_t step = 0;
    ochre_app_desc desc = {.init = use_clipboard_and_stop, .user = &step, .shot = "unused.png"};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_int_equal(step, UINT32_MAX);
}

static SDL_Joystick *plug_in(const char *name)
{
    SDL_VirtualJoystickDesc desc = {sizeof desc, SDL_JOYSTICK_TYPE_GAMEPAD, .naxes = SDL_GAMEPAD_AXIS_COUNT,
                                    .nbuttons = OCHRE_PAD_BUTTON_COUNT, .name = name};
    SDL_Joystick *joystick = SDL_OpenJoystick(SDL_AttachVirtualJoystick(&desc));
    assert_non_null(joystick);
    return joystick;
}

/* The machine may have gamepads of its own. */
static int place_of_pad(const ochre_app *app, const char *name)
{
    for (int i = 0; i < OCHRE_MAX_GAMEPADS; i++)
        if (app->input.gamepads[i].connected && strcmp(app->input.gamepads[i].name, name) == 0) return i;
    fail_msg("no gamepad is named %s", name);
    return 0;
}

static void draw_gamepads(ochre_app *app)
{
    static SDL_Joystick *joysticks[2];
    static int places[2];
    const ochre_gamepad *first = &app->input.gamepads[places[0]];
    const ochre_gamepad *second = &app->input.gamepads[places[1]];
    if (app->frame == 0) {
        joysticks[0] = plug_in("First");
        joysticks[1] = plug_in("Second");
    } else if (app->frame == 1) {
        places[0] = place_of_pad(app, "First");
        places[1] = place_of_pad(app, "Second");
        /* 0.6 of the way out, which is half way from the dead zone; and a stick that rests off centre. */
        SDL_SetJoystickVirtualAxis(joysticks[1], SDL_GAMEPAD_AXIS_LEFTX, 11796);
        SDL_SetJoystickVirtualAxis(joysticks[1], SDL_GAMEPAD_AXIS_LEFTY, -15728);
        SDL_SetJoystickVirtualAxis(joysticks[1], SDL_GAMEPAD_AXIS_RIGHTX, 5000);
        SDL_SetJoystickVirtualAxis(joysticks[1], SDL_GAMEPAD_AXIS_RIGHT_TRIGGER, SDL_JOYSTICK_AXIS_MAX);
        SDL_SetJoystickVirtualButton(joysticks[0], SDL_GAMEPAD_BUTTON_NORTH, true);
    } else if (app->frame == 2) {
        assert_near(second->left_stick.x, 0.3, 1e-3);
        assert_near(second->left_stick.y, -0.4, 1e-3);
        assert_near(second->right_stick.x, 0, 0);
        assert_near(second->left_trigger, 0, 0);
        assert_near(second->right_trigger, 1, 0);
        assert_true(first->buttons[OCHRE_PAD_NORTH].pressed && !second->buttons[OCHRE_PAD_NORTH].down);
    } else if (app->frame == 3) {
        assert_true(first->buttons[OCHRE_PAD_NORTH].down && !first->buttons[OCHRE_PAD_NORTH].pressed);
        SDL_DetachVirtualJoystick(SDL_GetJoystickID(joysticks[0]));
    } else {
        assert_true(!first->connected && first->buttons[OCHRE_PAD_NORTH].released);
        assert_int_equal(place_of_pad(app, "Second"), places[1]);
        finish(app);
    }
}

static void gamepads_come_and_go_and_keep_their_places(void **state)
{
    (void)state;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    uint32_t step = 0;
    ochre_app_desc desc = {"Pads", {160, 120}, .draw = draw_gamepads, .user = &step, .gamepads = true};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_int_equal(step, UINT32_MAX);
}

static bool refuse_the_first_quit(ochre_app *app, const void *sdl_event)
{
    return ((const SDL_Event *)sdl_event)->type == SDL_EVENT_QUIT && ++*(uint32_t *)app->user == 1;
}

static void ask_to_quit(ochre_app *app)
{
    (void)app;
    SDL_PushEvent(&(SDL_Event){SDL_EVENT_QUIT});
}

static void a_program_sees_raw_events_and_may_keep_them(void **state)
{
    (void)state;
    uint32_t quits = 0;
    ochre_app_desc desc = {"Raw",          {160, 120},  .draw = ask_to_quit,
                           .user = &quits, .frames = 9, .event = refuse_the_first_quit};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_int_equal(quits, 2);
}

/* As 0xRRGGBB. The server keeps its screen in a file that ends with the pixels. */
static uint32_t color_on_screen(int x, int y)
{
    file_bytes file;
    uint32_t color;
    assert_ok(file_read(NULL, test_scratch_path("Xvfb_screen0"), &file));
    memcpy(&color, file.data + file.size - sizeof color * (size_t)(SCREEN_WIDTH * (SCREEN_HEIGHT - y) - x),
           sizeof color);
    memory_free(NULL, file.data);
    return color & 0xffffff;
}

/* The first window lies at 0, 0 and is red. The second is blue, and lies at 200, 0. */
static ochre_app *second;
static ochre_texture green;
static uint64_t frames_drawn[2];

/* Both show one texture, in a square of 10 that keeps to their bottom right corner. */
static void paint(ochre_app *window, ochre_color background)
{
    ochre_view view = ochre_view_plain();
    view.background = background;
    ochre_set_view(window->gfx, &view);
    ochre_sprite sprite = {.texture = green, .position = {window->size.x - 10, window->size.y - 10}, .size = {10, 10}};
    ochre_draw_sprite(window->gfx, &sprite, (ochre_color){1, 1, 1, 1});
    frames_drawn[window == second]++;
}

static void draw_first(ochre_app *window)
{
    paint(window, (ochre_color){1, 0, 0, 1});
}

static void draw_second(ochre_app *window)
{
    assert_size(window, (uint32_t)window->size.x, (uint32_t)window->size.y);
    paint(window, (ochre_color){0, 0, 1, 1});
}

static ochre_result open_second(ochre_app *app)
{
    second = ochre_app_open_window(app, &(ochre_app_window_desc){"Second", 60, 40, draw_second});
    assert_non_null(second);
    ochre_image texel = {1, 1, OCHRE_RGBA8, .pixels = (uint8_t[]){0, 255, 0, 255}};
    return ochre_texture_create(app->gfx, &texel, NULL, &green);
}

static void ask_to_close(ochre_app *window)
{
    SDL_WindowID id = SDL_GetWindowID(ochre_app_sdl_window(window));
    SDL_PushEvent(&(SDL_Event){.window = {SDL_EVENT_WINDOW_CLOSE_REQUESTED, .windowID = id}});
}

static bool shows_window(int left, int width, int height, uint32_t color)
{
    return color_on_screen(left + width - 11, height - 1) == color &&
           color_on_screen(left + width - 10, height - 10) == 0x00ff00 &&
           color_on_screen(left + width, height - 1) == 0;
}

static bool has_drawn_without(int away)
{
    static uint64_t before[2];
    bool has = frames_drawn[away] == before[away] && frames_drawn[!away] == before[!away] + 1;
    memcpy(before, frames_drawn, sizeof before);
    return has;
}

/* Returns whether the step is done, and if so starts the next. */
static bool take_step_with_two(ochre_app *app, uint32_t step)
{
    switch (step) {
    case 0:
        screen_act(&server,
                   "search --sync --name First windowmove --sync 0 0 search --name Second windowmove --sync 200 0");
        return true;
    case 1:
        if (!shows_window(0, 160, 120, 0xff0000) || !shows_window(200, 60, 40, 0x0000ff)) return false;
        screen_act(&server, "search --name Second windowfocus --sync mousemove 230 15 keydown k click 1 keyup k");
        return true;
    case 2:
        assert_false(app->input.buttons[OCHRE_BUTTON_LEFT].pressed || key(app, OCHRE_KEY_K)->down);
        if (!second->input.buttons[OCHRE_BUTTON_LEFT].pressed) return false;
        assert_true(key(second, OCHRE_KEY_K)->down && second->input.has_focus && second->input.has_mouse);
        assert_false(app->input.has_focus || app->input.has_mouse);
        assert_near(second->input.press.x, 30, 0);
        ochre_app_set_size(second, 90, 70);
        return true;
    case 3:
        if (!shows_window(200, 90, 70, 0x0000ff)) return false;
        screen_act(&server, "search --name Second windowunmap --sync");
        return true;
    case 4:
        if (!has_drawn_without(1)) return false;
        screen_act(&server, "search --name Second windowmap --sync search --name First windowunmap --sync");
        return true;
    case 5:
        if (!has_drawn_without(0) || !shows_window(200, 90, 70, 0x0000ff)) return false;
        screen_act(&server, "search --name First windowmap --sync");
        ask_to_close(second);
        return true;
    case 6:
        if (color_on_screen(210, 10) != 0 || !shows_window(0, 160, 120, 0xff0000)) return false;
        assert_true(second->quit);
        assert_non_null(ochre_app_open_window(app, &(ochre_app_window_desc){.width = 20, .height = 20}));
        ask_to_close(app);
        return true;
    default: return false;
    }
}

static void update_two(ochre_app *app)
{
    uint32_t *step = app->user;
    *step += take_step_with_two(app, *step);
    assert_true(app->frame < MAX_FRAMES);
}

static void a_further_window_has_its_own_picture_input_and_life(void **state)
{
    (void)state;
    uint32_t step = 0;
    ochre_app_desc desc = {"First",      {160, 120, .validate = true}, .init = open_second, update_two, draw_first,
                           .user = &step};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_int_equal(step, 7);
}

static void read_second(ochre_app *app)
{
    ochre_texture color = ochre_get_attachment(app->gfx, second->target, OCHRE_ATTACHMENT_COLOR);
    ochre_image image;
    assert_ok(ochre_texture_read(app->gfx, color, NULL, &image));
    assert_int_equal(image.width, 60);
    assert_memory_equal(image.pixels, ((uint8_t[]){0, 0, 255, 255}), 4);
    ochre_image_free(&image);
}

static void a_headless_app_draws_its_further_windows_too(void **state)
{
    (void)state;
    ochre_app_desc desc = {
        .gfx = {16, 16}, .init = open_second, .shutdown = read_second, .shot = test_scratch_path("two.png")};
    assert_int_equal(ochre_app_run(&desc), 0);
}

static int start_server(void **state)
{
    (void)state;
    if (!screen_open(&server, SCREEN_WIDTH, SCREEN_HEIGHT)) return -1;
    char name[16];
    snprintf(name, sizeof name, ":%d", server.display);
    return setenv("DISPLAY", name, 1) || setenv("SDL_VIDEO_DRIVER", "x11", 1) ||
           setenv("SDL_VIDEO_X11_SCALING_FACTOR", "1", 1);
}

static int stop_server(void **state)
{
    (void)state;
    return screen_close(&server);
}

int main(void)
{
    if (!screen_is_available()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_fly_the_camera_and_the_mouse_works_a_panel),
        cmocka_unit_test(quick_taps_all_arrive_in_order),
        cmocka_unit_test(a_slow_frame_does_not_part_a_double_click),
        cmocka_unit_test(a_list_scrolls_and_takes_clicks_only_where_it_shows),
        cmocka_unit_test(the_stats_keep_clear_of_other_panels),
        cmocka_unit_test(sizes_and_picking_are_in_view_units_at_150_percent),
        cmocka_unit_test(the_window_may_change_size_in_every_frame),
        cmocka_unit_test(nothing_is_drawn_while_the_window_is_away),
        cmocka_unit_test(text_arrives_in_turn_with_the_keys_that_edit_it),
        cmocka_unit_test(the_clipboard_works_with_a_window_and_without),
        cmocka_unit_test(gamepads_come_and_go_and_keep_their_places),
        cmocka_unit_test(a_program_sees_raw_events_and_may_keep_them),
        cmocka_unit_test(a_further_window_has_its_own_picture_input_and_life),
        cmocka_unit_test(a_headless_app_draws_its_further_windows_too),
        cmocka_unit_test(the_full_screen_comes_and_goes),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
