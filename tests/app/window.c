/* Drives the fly camera and a panel with real input. Needs Xvfb and xdotool. */
#include "support/screen.h"

#include <ochre/app.h>

#include <stdio.h>

enum {
    MAX_FRAMES = 20000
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

static int start_server(void **state)
{
    (void)state;
    if (!screen_open(&server, 320, 240)) return -1;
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
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_fly_the_camera_and_the_mouse_works_a_panel)};
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
