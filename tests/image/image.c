#include "formats/image/convert.h"
#include "image/files.h"

#include <float.h>
#include <math.h>
#include <unistd.h>

static ochre_image to_half(ochre_pixel_format format, uint32_t width, void *pixels, float expected_scale)
{
    ochre_image source = {.width = width, .height = 1, .format = format, .pixels = pixels};
    ochre_image halves;
    float scale;
    assert_ok(image_to_linear_half(NULL, &source, &halves, &scale));
    assert_int_equal(halves.format, OCHRE_RGBA16F);
    assert_near(scale, expected_scale, 0);
    return halves;
}

static void bytes_are_read_as_srgb(void **state)
{
    (void)state;
    ochre_image halves = to_half(OCHRE_RGBA8, 2, (uint8_t[]){0, 255, 188, 0, 10, 128, 0, 99}, 1);
    assert_texel(&halves, 0, 0, 3e-4, 0, 1, 0.50289, 1);
    assert_texel(&halves, 1, 0, 1e-4, 0.003035, 0.21586, 0, 1);
    ochre_image_free(&halves);
}

static void a_bright_sun_keeps_its_energy_and_bad_texels_are_tamed(void **state)
{
    (void)state;
    float pixels[] = {0.5f, 200000 - 64, 3, 1e9f, NAN, INFINITY, -INFINITY, NAN, -2, -0.0f, 8, 0};
    ochre_image halves = to_half(OCHRE_RGBA32F, 3, pixels, 4);
    assert_texel(&halves, 0, 0, 0, 0.125, 49984, 0.75, 1);
    assert_texel(&halves, 1, 0, 0, 0, 49984, 0, 1);
    assert_texel(&halves, 2, 0, 0, 0, 0, 2, 1);
    ochre_image_free(&halves);

    halves = to_half(OCHRE_RGBA16F, 1, (uint16_t[]){0x7c00, 0x4200, 0x7e00, 0}, 1);
    assert_texel(&halves, 0, 0, 0, 3, 3, 0, 1);
    ochre_image_free(&halves);
}

static void the_scale_is_the_smallest_that_fits(void **state)
{
    (void)state;
    static const float cases[][2] = {{0, 1}, {65504, 1}, {65505, 2}, {131008, 2}, {131009, 4}, {FLT_MAX, 0x1p113f}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_image halves = to_half(OCHRE_RGBA32F, 1, (float[]){0, 0, cases[i][0], 1}, cases[i][1]);
        assert_near((double)value_at(&halves, 0, 0, 2) * cases[i][1], cases[i][0], cases[i][0] / 2000);
        ochre_image_free(&halves);
    }
}

static void sizes_count_whole_blocks_and_all_levels(void **state)
{
    (void)state;
    assert_int_equal(ochre_image_level_size(OCHRE_BC1, 5, 1), 16);
    assert_int_equal(ochre_image_level_size(OCHRE_RGBA32F, 32768, 32768), 1ull << 34);
    assert_int_equal(ochre_image_level_size(OCHRE_PIXEL_FORMAT_COUNT, 1, 1), 0);
    assert_int_equal(image_size(&(ochre_image){.width = 5, .height = 2, .level_count = 3}), (10 + 2 + 1) * 4);
    assert_int_equal(image_size(&(ochre_image){.width = 5, .height = 2}), 10 * 4);
}

static void bad_calls_are_named_and_leave_no_file(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    ochre_image image = {.width = 1, .height = 1, .pixels = (uint8_t[16]){0}};
    ochre_image out;
    float scale;
    assert_int_equal(ochre_image_save(&hooks, &image, test_scratch_path("a.bmp")), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "must end in .png, .jpg, .webp, .exr or .npy");
    assert_int_equal(ochre_image_save(&hooks, &image, test_scratch_path("a.exr")), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "OCHRE_RGBA32F");
    assert_int_equal(access(test_scratch_path("a.exr"), F_OK), -1);
    assert_int_equal(ochre_image_save(&hooks, &image, test_scratch_path("absent/a.png")), OCHRE_ERROR_FILE);
    assert_logged(&host, "absent/a.png");
    assert_int_equal(ochre_image_load(&hooks, test_scratch_path("absent.png"), &out), OCHRE_ERROR_FILE);
    assert_logged(&host, "absent.png");
    assert_int_equal(ochre_image_decode(&hooks, "GIF89a", 6, "a.gif", &out), OCHRE_ERROR_FORMAT);
    assert_logged(&host, "a.gif: not a PNG");
    assert_int_equal(image_allocate(&hooks, OCHRE_RGBA8, 0, 1, &out), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "empty");

    image.format = OCHRE_BC7;
    assert_int_equal(image_to_linear_half(&hooks, &image, &out, &scale), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "panorama");
    assert_int_equal(ochre_image_save(&hooks, &image, test_scratch_path("a.png")), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "OCHRE_RGBA8");
    assert_int_equal(host.live_allocations, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_are_read_as_srgb),
        cmocka_unit_test(a_bright_sun_keeps_its_energy_and_bad_texels_are_tamed),
        cmocka_unit_test(the_scale_is_the_smallest_that_fits),
        cmocka_unit_test(sizes_count_whole_blocks_and_all_levels),
        cmocka_unit_test(bad_calls_are_named_and_leave_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
