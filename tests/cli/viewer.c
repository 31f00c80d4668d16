/* Drives the viewer with real input on an X server of its own, and reads the screen. Needs Xvfb and xdotool. */
#include "base/file.h"
#include "base/memory.h"
#include "support/screen.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SCREEN_WIDTH = 320,
    SCREEN_HEIGHT = 240,
    BACKGROUND = 0x0000ff,
    MAX_LOOKS = 1200, /* at a tenth of a second each */
};

static screen server;

static int start_viewer(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    if (!screen_open(&server, SCREEN_WIDTH, SCREEN_HEIGHT)) return -1;
    /* One unit at the square is 20 pixels. SDL unloads Xlib as it quits, and what that still holds would count as
     * leaked, so leaks are left to the tests with no window. */
    return command_run("mkfifo status; (DISPLAY=:%d ASAN_OPTIONS=detect_leaks=0 SDL_VIDEO_DRIVER=x11 "
                       "SDL_VIDEO_X11_SCALING_FACTOR=1 ochre view "
                       "a.gltf --size 160x160 --validate "
                       "--orbit 0,90,4 --fov 90 --tonemap none --background '#0000ff'; echo $? >status) >log 2>&1 &",
                       server.display)
        .status;
}

static int stop_server(void **state)
{
    (void)state;
    return screen_close(&server);
}

/* The server keeps its screen in a file that ends with the pixels, as blue, green, red and a spare byte. */
static color_patch find_on_screen(uint32_t color)
{
    file_bytes file;
    assert_ok(file_read(NULL, test_scratch_path("Xvfb_screen0"), &file));
    uint8_t *pixels = file.data + file.size - 4 * SCREEN_WIDTH * SCREEN_HEIGHT;
    for (uint8_t *pixel = pixels; pixel < file.data + file.size; pixel += 4)
        memcpy(pixel, (uint8_t[]){pixel[2], pixel[1], pixel[0], UINT8_MAX}, 4);
    color_patch patch = color_patch_find(&(ochre_image){SCREEN_WIDTH, SCREEN_HEIGHT, .pixels = pixels}, color);
    memory_free(NULL, file.data);
    return patch;
}

/* Waits until the colour spans this rectangle, to a pixel. */
static void expect(uint32_t color, int left, int top, int right, int bottom)
{
    color_patch seen = {0};
    for (int look = 0; look < MAX_LOOKS; look++) {
        seen = find_on_screen(color);
        if (seen.count && abs(seen.left - left) <= 1 && abs(seen.top - top) <= 1 && abs(seen.right - right) <= 1 &&
            abs(seen.bottom - bottom) <= 1)
            return;
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    fail_msg("saw %d,%d to %d,%d, not %d,%d to %d,%d. %s", seen.left, seen.top, seen.right, seen.bottom, left, top,
             right, bottom, command_run("cat log").text);
}

static void expect_hidden(uint32_t color)
{
    for (int look = 0; look < MAX_LOOKS && find_on_screen(color).count; look++)
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    assert_int_equal(find_on_screen(color).count, 0);
}

static void act(const char *actions)
{
    screen_act(&server, actions);
}

static void the_viewer_follows_the_mouse_the_keys_and_the_window(void **state)
{
    (void)state;
    expect(SQUARE_COLOR, 140, 100, 180, 140);
    act("search --name a.gltf windowmove 0 0 windowfocus --sync");
    expect(SQUARE_COLOR, 60, 60, 100, 100);

    act("mousemove 80 80 mousedown 3 mousemove 110 70 mouseup 3");
    expect(SQUARE_COLOR, 90, 50, 130, 90);
    act("key f");
    expect(SQUARE_COLOR, 60, 60, 100, 100);

    /* Three notches bring it 1 / 0.88^3 = 1.47 times nearer. */
    act("click --repeat 3 4");
    expect(SQUARE_COLOR, 51, 51, 109, 109);
    act("key f");
    expect(SQUARE_COLOR, 60, 60, 100, 100);

    /* 100 pixels turn it by 0.6 radians: its sides come to 80 cos / (4 +- sin), and the near one is 80 / (4 - sin). */
    act("mousemove 30 80 mousedown 1 mousemove 130 80 mouseup 1");
    expect(SQUARE_COLOR, 61, 57, 94, 103);

    act("key f key v search --name a.gltf windowsize 300 200");
    expect(BACKGROUND, 0, 0, 300, 200);
    expect(SQUARE_VARIANT_COLOR, 125, 75, 175, 125);

    act("key l search --sync --name live");
    expect(SQUARE_VARIANT_COLOR, 125, 75, 175, 125);
    act("key l search --sync --name traced");
    expect(SQUARE_VARIANT_COLOR, 125, 75, 175, 125);
    act("key l");

    /* Running to the right leaves the square behind. */
    act("keydown shift keydown d");
    expect_hidden(SQUARE_VARIANT_COLOR);
    act("keyup d keyup shift key f");
    expect(SQUARE_VARIANT_COLOR, 125, 75, 175, 125);

    /* The settings' panel reaches to 230, and hides the square. */
    act("key Tab");
    expect_hidden(SQUARE_VARIANT_COLOR);
    act("key Tab");
    expect(SQUARE_VARIANT_COLOR, 125, 75, 175, 125);

    act("key Left search --sync --name 'clip 1: sink'");
    act("key space search --sync --name 'sink .paused.'");

    /* Only the picture has the background's colour. */
    act("key g search --sync --name Position");
    act("key g search --sync --name Normal");
    expect_hidden(BACKGROUND);
    act("key Escape");
    assert_string_equal(command_run("timeout 120 cat status log").text, "0\n");
}

int main(void)
{
    if (!screen_is_available()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_viewer_follows_the_mouse_the_keys_and_the_window)};
    return cmocka_run_group_tests(tests, start_viewer, stop_server);
}
