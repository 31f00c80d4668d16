#include "support/command.h"

#include <ochre/app.h>

#include <string.h>

static void note(ochre_app *app, char letter)
{
    char *calls = app->user;
    calls[strlen(calls)] = letter;
}

static ochre_result refuse(ochre_app *app)
{
    note(app, 'i');
    return OCHRE_ERROR_FILE;
}

static void update(ochre_app *app)
{
    note(app, 'u');
    assert_near(app->time, (double)(app->frame + 1) / 60, 1e-6);
}

static void draw(ochre_app *app)
{
    note(app, 'd');
    ochre_view view = ochre_view_plain();
    view.background = ochre_rgb(0, 0, (uint8_t)(100 + app->frame));
    ochre_set_view(app->gfx, &view);
}

static void finish(ochre_app *app)
{
    note(app, 's');
}

static void a_shot_is_of_the_last_frame(void **state)
{
    (void)state;
    char calls[16] = "";
    char *path = (char *)test_scratch_path("shot.png");
    char *arguments[] = {"example", "--frames", "3", "mine", "--shot", path};
    ochre_app_desc desc = {.gfx = {8, 4, .validate = true},
                           .update = update,
                           .draw = draw,
                           .shutdown = finish,
                           .user = calls,
                           .argc = 6,
                           .argv = arguments};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_string_equal(calls, "udududs");
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, path, &picture));
    assert_int_equal(color_patch_find(&picture, 102).count, 8 * 4);
    ochre_image_free(&picture);
}

static void a_failed_init_only_shuts_down(void **state)
{
    (void)state;
    char calls[16] = "";
    ochre_app_desc desc = {.gfx = {8, 4},
                           .init = refuse,
                           .draw = draw,
                           .shutdown = finish,
                           .user = calls,
                           .shot = test_scratch_path("none.png")};
    assert_int_equal(ochre_app_run(&desc), 1);
    assert_string_equal(calls, "is");
    assert_int_not_equal(command_run("test -e none.png").status, 0);
}

static void a_bad_argument_is_named(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_app_desc desc = {.gfx.hooks = test_hooks(&host), .argc = 3, .argv = (char *[]){"example", "--frames", "3x"}};
    assert_int_equal(ochre_app_run(&desc), 2);
    assert_logged(&host, "'3x'");
}

static void draw_too_much(ochre_app *app)
{
    ochre_mesh cube = ochre_get_shape(app->gfx, OCHRE_SHAPE_CUBE);
    assert_ok(ochre_wait(app->gfx));
    for (int i = 0; i < (app->frame < 2 ? 2 : 3); i++)
        ochre_draw_mesh(app->gfx, cube, (ochre_material){0}, ochre_mat4_identity());
}

static void passing_the_draw_budget_warns_once(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_app_desc desc = {.gfx = {8, 8, .hooks = test_hooks(&host)},
                           .draw_budget = 2,
                           .draw = draw_too_much,
                           .frames = 6,
                           .shot = test_scratch_path("budget.png")};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_int_equal(host.warnings, 1);
    assert_string_equal(host.last_message, "the frame has 3 draws, over the budget of 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_is_of_the_last_frame),
        cmocka_unit_test(passing_the_draw_budget_warns_once),
        cmocka_unit_test(a_failed_init_only_shuts_down),
        cmocka_unit_test(a_bad_argument_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
