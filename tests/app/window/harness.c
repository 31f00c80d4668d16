#include "harness.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdio.h>

/* SDL unloads Xlib as it quits, and what that still holds would count as leaked. */
const char *__asan_default_options(void); /* NOLINT(bugprone-reserved-identifier) */
__attribute__((visibility("default"))) const char *
__asan_default_options(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "detect_leaks=0";
}

screen server;

bool start_server(void)
{
    if (!screen_open(&server, SCREEN_WIDTH, SCREEN_HEIGHT)) return false;
    char name[16];
    snprintf(name, sizeof name, ":%d", server.display);
    return setenv("DISPLAY", name, 1) == 0 && setenv("SDL_VIDEO_DRIVER", "x11", 1) == 0 &&
           setenv("SDL_VIDEO_X11_SCALING_FACTOR", "1", 1) == 0;
}

/* The server keeps its screen in a file that ends with the pixels. */
uint32_t color_on_screen(int x, int y)
{
    file_bytes file;
    uint32_t color;
    assert_ok(file_read(NULL, test_scratch_path("Xvfb_screen0"), &file));
    memcpy(&color, file.data + file.size - sizeof color * (size_t)(SCREEN_WIDTH * (SCREEN_HEIGHT - y) - x),
           sizeof color);
    memory_free(NULL, file.data);
    return color & 0xffffff;
}

const ochre_switch *key(const ochre_app *app, ochre_key key)
{
    return &app->input.keys[key];
}

void assert_size(const ochre_app *app, uint32_t width, uint32_t height)
{
    uint32_t pixels[2];
    ochre_get_size(app->gfx, &pixels[0], &pixels[1]);
    assert_int_equal(pixels[0], width);
    assert_int_equal(pixels[1], height);
    assert_near(app->size.x * app->scale, width, 1e-3);
    assert_near(ochre_get_view_size(app->gfx).y * app->scale, height, 1e-3);
}

void run_window(const char *title, void (*draw_frame)(ochre_app *))
{
    uint32_t step = 0;
    ochre_app_desc desc = {
        title, {160, 120, .validate = true}, .draw = draw_frame, .user = &step, .frames = MAX_FRAMES};
    assert_int_equal(ochre_app_run(&desc), 0);
    assert_int_equal(step, UINT32_MAX);
}

void finish(ochre_app *app)
{
    *(uint32_t *)app->user = UINT32_MAX;
    app->quit = true;
}
