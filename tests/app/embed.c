/* Runs the example that owns its Vulkan device, with no display. */
#include "support/command.h"

#include <string.h>

static void the_host_draws_over_ochres_picture(void **state)
{
    (void)state;
    command_output output = command_run("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "
                                        "example-embed --frames 2 --shot embed.png");
    assert_int_equal(output.status, 0);
    assert_null(strstr(output.text, "Validation"));
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path("embed.png"), &picture));
    uint8_t(*rows)[960][4] = picture.pixels;
    const uint8_t *sky = rows[10][900];
    assert_true(sky[2] > 150 && sky[2] > sky[0]);
    /* The host's bar is linear (1, 0.3, 0.02), and 3 pixels long in the second frame. */
    assert_int_equal(rows[535][2][0], 255);
    assert_near(rows[535][2][1], 149, 1);
    assert_true(rows[535][3][0] < 200);
    ochre_image_free(&picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_host_draws_over_ochres_picture)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
