/* Further windows on one context. */
#include "harness.h"

#include <SDL3/SDL.h>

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

int run_further_window_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_further_window_has_its_own_picture_input_and_life),
        cmocka_unit_test(a_headless_app_draws_its_further_windows_too),
    };
    return cmocka_run_group_tests_name("further_window", tests, NULL, NULL);
}
