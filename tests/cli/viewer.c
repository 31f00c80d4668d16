/* Drives the viewer with real input on an X server of its own, and reads the screen. Needs Xvfb and xdotool. */
#include "base/file.h"
#include "base/memory.h"
#include "support/screen.h"

#include <stdio.h>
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
static int screenshot_count;

static int start_server(void **state)
{
    (void)state;
    return screen_open(&server, SCREEN_WIDTH, SCREEN_HEIGHT) ? command_run("mkfifo status").status : -1;
}

/* SDL unloads Xlib as it quits, and what that still holds would count as leaked, so leaks are left to the tests with
 * no window. */
static void start_viewer(const char *options)
{
    command_write_square("a.gltf", 1, 0);
    command_output output = command_run(
        "rm -f a-*.png; (DISPLAY=:%d ASAN_OPTIONS=detect_leaks=0 SDL_VIDEO_DRIVER=x11 SDL_VIDEO_X11_SCALING_FACTOR=1 "
        "ochre view a.gltf --tonemap none --background '#0000ff' %s; echo $? >status) >out 2>log &",
        server.display, options);
    assert_int_equal(output.status, 0);
    screenshot_count = 0;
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

/* To a pixel. */
static bool spans(color_patch seen, int left, int top, int right, int bottom)
{
    return seen.count && abs(seen.left - left) <= 1 && abs(seen.top - top) <= 1 && abs(seen.right - right) <= 1 &&
           abs(seen.bottom - bottom) <= 1;
}

/* Waits until the colour spans this rectangle. */
static void expect(uint32_t color, int left, int top, int right, int bottom)
{
    color_patch seen = {0};
    for (int look = 0; look < MAX_LOOKS; look++) {
        seen = find_on_screen(color);
        if (spans(seen, left, top, right, bottom)) return;
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    fail_msg("saw %d,%d to %d,%d, not %d,%d to %d,%d. %s", seen.left, seen.top, seen.right, seen.bottom, left, top,
             right, bottom, command_run("cat log").text);
}

static void expect_shown(uint32_t color, bool is_shown)
{
    for (int look = 0; look < MAX_LOOKS && (find_on_screen(color).count > 0) != is_shown; look++)
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    assert_int_equal(find_on_screen(color).count > 0, is_shown);
}

static void wait_for(const char *file, const char *pattern)
{
    if (command_run("timeout 120 sh -c \"until grep -qe '%s' %s; do sleep 0.05; done\"", pattern, file).status != 0)
        fail_msg("no '%s' in: %s", pattern, command_run("cat %s", file).text);
}

static void act(const char *actions)
{
    screen_act(&server, actions);
}

/* Gives the exit status, and then the log. */
static command_output quit(void)
{
    act("key Escape");
    return command_run("timeout 120 cat status log");
}

static void the_viewer_follows_the_mouse_the_keys_and_the_window(void **state)
{
    (void)state;
    start_viewer("--size 160x160 --validate --orbit 0,90,4 --fov 90"); /* one unit at the square is 20 pixels */
    expect(SQUARE_COLOR, 140, 100, 180, 140);
    act("search --name a.gltf windowmove 0 0 windowfocus --sync");
    expect(SQUARE_COLOR, 60, 60, 100, 100);

    act("mousemove 80 80 mousedown 3 mousemove 110 70 mouseup 3");
    expect(SQUARE_COLOR, 90, 50, 130, 90);
    act("key f");
    expect(SQUARE_COLOR, 60, 60, 100, 100);

    /* Three notches bring it 1 / 0.88^3 = 1.47 times nearer. */
    act("mousemove 80 80 click --repeat 3 4");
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
    expect_shown(SQUARE_VARIANT_COLOR, false);
    act("keyup d keyup shift key f");
    expect(SQUARE_VARIANT_COLOR, 125, 75, 175, 125);

    /* The settings' panel reaches to 290, and hides the square. */
    act("key Tab");
    expect_shown(SQUARE_VARIANT_COLOR, false);
    act("key Tab");
    expect(SQUARE_VARIANT_COLOR, 125, 75, 175, 125);

    act("key Left search --sync --name 'clip 1: sink'");
    act("key space search --sync --name 'sink .paused.'");

    /* Only the picture has the background's colour. */
    act("key g search --sync --name Position");
    act("key g search --sync --name Normal");
    expect_shown(BACKGROUND, false);
    assert_string_equal(quit().text, "0\n");
}

/* Input is handled in order, so the screenshot shows all that came before it. It lasts until the next one. */
static const ochre_image *shoot(const char *actions)
{
    static ochre_image picture;
    static uint8_t pixels[SCREEN_HEIGHT][SCREEN_WIDTH][4];
    char line[256];
    snprintf(line, sizeof line, "%s key F12", actions);
    act(line);
    snprintf(line, sizeof line, "a-%d.png", ++screenshot_count);
    wait_for("log", line);
    ochre_image saved;
    assert_ok(ochre_image_load(NULL, test_scratch_path(line), &saved));
    assert_true(saved.width == SCREEN_WIDTH && saved.height == SCREEN_HEIGHT);
    memcpy(pixels, saved.pixels, sizeof pixels);
    ochre_image_free(&saved);
    picture = (ochre_image){SCREEN_WIDTH, SCREEN_HEIGHT, .pixels = pixels};
    return &picture;
}

static uint32_t color_at(const ochre_image *picture, size_t x, size_t y)
{
    const uint8_t *pixel = (const uint8_t *)picture->pixels + 4 * (y * picture->width + x);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static void assert_square(const ochre_image *picture, int left, int top, int right, int bottom)
{
    color_patch seen = color_patch_find(picture, SQUARE_COLOR);
    if (!spans(seen, left, top, right, bottom))
        fail_msg("saw %d,%d to %d,%d, not %d,%d to %d,%d", seen.left, seen.top, seen.right, seen.bottom, left, top,
                 right, bottom);
}

/* The next tests share a viewer that fills the screen. One unit at the square is 30 pixels. */
static void the_wheel_and_a_double_click_go_to_the_pointer(void **state)
{
    (void)state;
    start_viewer("--size 320x240 --target 0,0,0 --orbit 0,90,4 --fov 90");
    expect(SQUARE_COLOR, 130, 90, 190, 150);
    act("search --name a.gltf windowfocus --sync");

    /* It grows 1.47 times about the pointer: the left side is then 54 * 1.47 from it. */
    assert_square(shoot("mousemove 184 96 click --repeat 3 4"), 105, 87, 193, 175);

    /* The pointer is at 0.8, 0.8. From half of sqrt(16 + 2 * 0.64) away, a unit is 57.7 pixels. */
    assert_square(shoot("key f click --repeat 2 --delay 20 1 mousemove 300 20 click 1"), 56, 108, 172, 224);
}

static void the_printed_camera_draws_the_same_picture(void **state)
{
    (void)state;
    act("key p");
    wait_for("out", "^--size 320x240 --target 0.8,0.8,0 --orbit 0,90,2.07846[0-9]* --fov 90$");
    color_patch shown =
        color_patch_find(shoot("mousemove 20 20 mousedown 1 mousemove 90 60 mouseup 1 key p"), SQUARE_COLOR);
    command_check("ochre render a.gltf -o same.png --tonemap none $(tail -n 1 out)", "");
    ochre_image drawn;
    assert_ok(ochre_image_load(NULL, test_scratch_path("same.png"), &drawn));
    assert_square(&drawn, shown.left, shown.top, shown.right, shown.bottom);
    ochre_image_free(&drawn);
}

static void x_and_b_draw_the_wireframe_and_the_grid(void **state)
{
    (void)state;
    const ochre_image *picture = shoot("key f x");
    assert_int_not_equal(color_at(picture, 150, 110), SQUARE_COLOR); /* on the diagonal */
    assert_int_equal(color_at(picture, 170, 110), SQUARE_COLOR);

    /* Seen from above, the line at an x of zero runs down the middle. */
    picture = shoot("key x b mousemove 60 20 mousedown 1 mousemove 60 120 mouseup 1");
    assert_int_not_equal(color_at(picture, 160, 200), BACKGROUND);
    assert_int_equal(color_at(shoot("key b"), 160, 200), BACKGROUND);
}

static bool is_outlined(const char *actions)
{
    return color_at(shoot(actions), 128, 120) != BACKGROUND;
}

/* A list's rows are 20 high, from 62 down. */
static void clicks_pick_in_the_picture_and_in_the_lists(void **state)
{
    (void)state;
    assert_true(is_outlined("key f mousemove 160 120 click 1"));
    assert_false(is_outlined("mousemove 300 20 click 1"));
    assert_true(is_outlined("key n mousemove 100 72 click 1")); /* the square's parent */
    assert_false(is_outlined("mousemove 120 72 click 1"));
    assert_false(is_outlined("key m mousemove 100 92 click 1")); /* the variant's material */
    assert_true(is_outlined("key v"));
    assert_false(is_outlined("key v m mousemove 300 20 click 1"));

    act("key h");
    expect_shown(SQUARE_COLOR, false);
    act("key h");
}

/* The slider's track runs from 26 to 294, and the clip sinks by a unit in its second. */
static void a_clip_is_chosen_from_the_list_and_set_by_the_slider(void **state)
{
    (void)state;
    act("key t mousemove 100 112 click 1 key t search --sync --name 'clip 1: sink'");
    assert_square(shoot("mousemove 160 211 click 1 key p"), 130, 105, 190, 165);
    wait_for("out", " --clip 1 --time 0.5$");
    assert_square(shoot("key shift+Left shift+Left shift+Left"), 130, 102, 190, 162);
}

static void a_changed_file_is_reloaded_and_a_broken_one_leaves_the_scene(void **state)
{
    (void)state;
    command_run("echo '{' >a.gltf");
    wait_for("log", "a.gltf");
    assert_square(shoot("mousemove 20 20 mousedown 3 mousemove 30 20 mouseup 3"), 140, 102, 200, 162);

    /* The camera, the clip and its time stay. At half the scale it has sunk by 0.2. */
    command_write_square("a.gltf", 0.5, 3);
    expect(SQUARE_COLOR, 245, 111, 275, 141);

    /* A buffer is watched too. This one sinks by 2, and so by 0.4. */
    command_run("head -c 96 square.bin >new; printf '\\0\\0\\0\\300\\0\\0\\0\\0' >>new; mv new square.bin");
    expect(SQUARE_COLOR, 245, 117, 275, 147);

    /* An exporter may write a buffer after the file that names it. */
    command_run("sed -i s/square.bin/later.bin/ a.gltf");
    wait_for("log", "later.bin");
    command_run("head -c 96 square.bin >new; head -c 8 /dev/zero >>new; mv new later.bin");
    expect(SQUARE_COLOR, 245, 105, 275, 135);
    assert_true(strncmp(quit().text, "0\n", 2) == 0);
}

static void roughness_metal_and_depth_have_views_of_their_own(void **state)
{
    (void)state;
    start_viewer("--size 320x240 --orbit 45,90,400 --fov 0.5");
    act("search --sync --name a.gltf windowfocus --sync");
    expect_shown(SQUARE_COLOR, true);
    command_run("sed -i 's/\"baseColorFactor\":\\[1,[^}]*},[^}]*}}/\"roughnessFactor\":0.2,\"metallicFactor\":0.6}/' "
                "a.gltf");
    expect_shown(SQUARE_COLOR, false);

    /* A drag of 100 turns the light by a radian, and leaves the camera. */
    uint32_t lit = color_at(shoot(""), 160, 120);
    const char *turn = "mousemove 20 20 keydown ctrl mousedown 1 mousemove 120 20 mouseup 1 keyup ctrl key p";
    assert_int_not_equal(color_at(shoot(turn), 160, 120), lit);
    wait_for("out", " --orbit 45,90,400 --fov 0.5 --env-rotation 57.2958$");

    assert_int_equal(color_at(shoot("key g g g g"), 160, 120), 0x333333);
    assert_int_equal(color_at(shoot("key g"), 160, 120), 0x999999);

    /* The square spans 49 pixels either way, and its depth varies by only 1.4 in 400. */
    const ochre_image *picture = shoot("key g g g g shift+g");
    assert_true((color_at(picture, 205, 120) & 0xff) > 240 && (color_at(picture, 115, 120) & 0xff) < 60);
    picture = shoot("key g");
    assert_true((color_at(picture, 205, 120) & 0xff) < 15 && (color_at(picture, 115, 120) & 0xff) > 195);
    quit();
}

static void a_rising_figure_stays_in_the_frame(void **state)
{
    (void)state;
    start_viewer("--size 320x240");
    act("search --sync --name a.gltf windowfocus --sync key space search --sync --name 'clip 0'");
    color_patch first = color_patch_find(shoot("mousemove 21 211 click 1"), SQUARE_COLOR);
    color_patch last = color_patch_find(shoot("mousemove 299 211 click 1"), SQUARE_COLOR);
    assert_near(first.bottom, 0.95 * SCREEN_HEIGHT, 8);
    assert_near(last.top, 0.05 * SCREEN_HEIGHT, 8);
    quit();
}

int main(void)
{
    if (!screen_is_available()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_viewer_follows_the_mouse_the_keys_and_the_window),
        cmocka_unit_test(the_wheel_and_a_double_click_go_to_the_pointer),
        cmocka_unit_test(the_printed_camera_draws_the_same_picture),
        cmocka_unit_test(x_and_b_draw_the_wireframe_and_the_grid),
        cmocka_unit_test(clicks_pick_in_the_picture_and_in_the_lists),
        cmocka_unit_test(a_clip_is_chosen_from_the_list_and_set_by_the_slider),
        cmocka_unit_test(a_changed_file_is_reloaded_and_a_broken_one_leaves_the_scene),
        cmocka_unit_test(roughness_metal_and_depth_have_views_of_their_own),
        cmocka_unit_test(a_rising_figure_stays_in_the_frame),
    };
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
