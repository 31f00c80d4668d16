/* Runs the example of Dear ImGui, where it has been built. */
#include "support/command.h"

static void the_demo_has_the_colours_of_imguis_style(void **state)
{
    (void)state;
    assert_int_equal(command_run("example-imgui --frames 2 --shot imgui.png").status, 0);
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path("imgui.png"), &picture));
    uint8_t(*rows)[1280][4] = picture.pixels;
    /* The demo's window starts at x = 650, and is 0.06 grey with an alpha of 0.94. The sky is the same just beside it.
     */
    for (int channel = 0; channel < 3; channel++)
        assert_near(rows[650][655][channel], 0.94 * 15 + 0.06 * rows[650][645][channel], 1);
    /* The title bar of the window with the focus is (0.16, 0.29, 0.48). */
    assert_memory_equal(rows[28][200], ((uint8_t[]){41, 74, 122}), 3);
    ochre_image_free(&picture);
}

int main(void)
{
    if (command_run("command -v example-imgui").status != 0) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_demo_has_the_colours_of_imguis_style)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
