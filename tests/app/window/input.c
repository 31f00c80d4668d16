/* Keys, the mouse, text, the clipboard, gamepads and raw events. */
#include "harness.h"

#include <SDL3/SDL.h>

typedef struct run {
    size_t step;
    bool has_acted;
    ochre_fly fly;
    float seconds; /* for which W has been down in this step */
    ochre_vec3 start;
    float slid;
    bool checked;
} run;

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

int run_input_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_fly_the_camera_and_the_mouse_works_a_panel),
        cmocka_unit_test(quick_taps_all_arrive_in_order),
        cmocka_unit_test(a_slow_frame_does_not_part_a_double_click),
        cmocka_unit_test(a_list_scrolls_and_takes_clicks_only_where_it_shows),
        cmocka_unit_test(text_arrives_in_turn_with_the_keys_that_edit_it),
        cmocka_unit_test(the_clipboard_works_with_a_window_and_without),
        cmocka_unit_test(gamepads_come_and_go_and_keep_their_places),
        cmocka_unit_test(a_program_sees_raw_events_and_may_keep_them),
    };
    return cmocka_run_group_tests_name("input", tests, NULL, NULL);
}
