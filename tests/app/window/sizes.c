/* A window's layout, scale and size, minimised and on the full screen. */
#include "harness.h"

#include <stdio.h>
#include <unistd.h>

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

int run_size_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stats_keep_clear_of_other_panels),
        cmocka_unit_test(sizes_and_picking_are_in_view_units_at_150_percent),
        cmocka_unit_test(the_window_may_change_size_in_every_frame),
        cmocka_unit_test(nothing_is_drawn_while_the_window_is_away),
        cmocka_unit_test(the_full_screen_comes_and_goes),
    };
    return cmocka_run_group_tests_name("size", tests, NULL, NULL);
}
