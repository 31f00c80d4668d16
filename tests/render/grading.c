/* The effects that need only their own pixel, lookup tables, and dithering. */
#include "base/common.h"
#include "base/file.h"
#include "support/effects.h"

#include <math.h>
#include <string.h>

static void fill(stage *stage, ochre_color color)
{
    stage_rectangle(stage, color, -2, -2, 2, 2, 0);
    stage_render(stage);
}

static ochre_color shown_at(const stage *stage, uint32_t x, uint32_t y)
{
    const uint8_t *pixel = stage_pixel(stage, x, y);
    return ochre_rgb(pixel[0], pixel[1], pixel[2]);
}

static void assert_shows(const stage *stage, int red, int green, int blue)
{
    assert_near(stage_pixel(stage, 32, 32)[0], red, 1);
    assert_near(stage_pixel(stage, 32, 32)[1], green, 1);
    assert_near(stage_pixel(stage, 32, 32)[2], blue, 1);
}

static double mean_red(const stage *stage)
{
    double sum = 0;
    for (uint32_t y = 0; y < STAGE_SIDE; y++)
        for (uint32_t x = 0; x < STAGE_SIDE; x++)
            sum += stage_pixel(stage, x, y)[0];
    return sum / (STAGE_SIDE * STAGE_SIDE);
}

static void saturation_and_contrast_follow_their_formulas(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.grade.saturation = 0);
    fill(stage, (ochre_color){1, 0, 0, 1});
    assert_color(shown_at(stage, 9, 9), 0.2126, 0.2126, 0.2126, 0.004);
    edit_view(stage, view.grade = (ochre_grade){1, 2});
    fill(stage, (ochre_color){0.36f, 0.18f, 0.09f, 1});
    assert_color(shown_at(stage, 9, 9), 0.72, 0.18, 0.045, 0.005);
}

static void a_long_stack_runs_every_step(void **state)
{
    stage *stage = *state;
    for (int i = 0; i < OCHRE_MAX_EFFECTS; i++)
        edit_view(stage,
                  view.effects[view.effect_count++] = (ochre_effect){OCHRE_EFFECT_GRAYSCALE, {.grayscale = 0.1f}});
    fill(stage, (ochre_color){1, 0, 0, 1});
    assert_near(stage_light(stage, 9, 9).r, 0.2126 + (1 - 0.2126) * pow(0.9, OCHRE_MAX_EFFECTS), 0.003);
}

static void a_vignette_darkens_the_corners_and_the_background_too(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.vignette = 0.75f, view.background = WHITE);
    stage_render(stage);
    assert_shows(stage, 255, 255, 255);
    assert_near(shown_at(stage, 0, 63).r, 0.25, 0.01);
    assert_near(stage_light(stage, 0, 63).r, 1, 1e-6);
}

static void grain_keeps_the_mean_and_changes_in_each_frame(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.grain = 0.05f);
    uint8_t first[4 * STAGE_SIDE];
    fill(stage, ochre_rgb(128, 128, 128));
    memcpy(first, stage_pixel(stage, 0, 0), sizeof first);
    fill(stage, ochre_rgb(128, 128, 128));
    assert_memory_not_equal(first, stage_pixel(stage, 0, 0), sizeof first);
    assert_near(mean_red(stage), 128, 0.5);
}

static void fog_follows_the_distance_and_spares_the_background(void **state)
{
    stage *stage = *state;
    set_stack(stage, {OCHRE_EFFECT_FOG, {.fog = {{0, 1, 0, 1}, 0.25f, 1}}});
    stage_rectangle(stage, (ochre_color){1, 0, 0, 1}, -2, -2, 0, 2, 0);
    stage_render(stage);
    assert_color(stage_light(stage, 9, 9), exp(-1), 1 - exp(-1), 0, 0.002);
    assert_color(stage_light(stage, 40, 9), 0, 0, 0, 1e-6);
}

static void hatching_grows_with_darkness(void **state)
{
    stage *stage = *state;
    set_stack(stage, {OCHRE_EFFECT_CROSSHATCH, {.crosshatch = {1, stage_length(stage, 8)}}});
    const float tones[] = {0.9f, 0.4f, 0.2f, 0.02f};
    double clear[COUNT_OF(tones)];
    for (size_t i = 0; i < COUNT_OF(tones); i++) {
        fill(stage, GREY(tones[i]));
        clear[i] = stage_spread(stage).total / (tones[i] * STAGE_SIDE * STAGE_SIDE);
        assert_true(i == 0 || clear[i] < clear[i - 1] - 0.1);
    }
    assert_near(clear[0], 1, 0.002);
}

static void dithering_keeps_levels_between_two_codes_and_exact_colours_exact(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.dither = true, view.background = GREY(0.5f));
    for (int quarter = 1; quarter < 4; quarter++) {
        float code = 40 + (float)quarter / 4;
        fill(stage, GREY(ochre_srgb_to_linear(code / 255)));
        assert_near(mean_red(stage), code, 0.1);
    }
    stage_render(stage);
    assert_near(mean_red(stage), 188, 0);

    assert_ok(ochre_resize(stage->gfx, STAGE_SIDE, 256));
    for (int code = 0; code < 256; code++)
        stage_rectangle(stage, ochre_rgb((uint8_t)code, 0, 0), -1, 1 - (float)(code + 1) / 128, 1,
                        1 - (float)code / 128, 0);
    stage_render(stage);
    for (uint32_t i = 0; i < STAGE_SIDE * 256; i++)
        assert_int_equal(stage_pixel(stage, i % STAGE_SIDE, i / STAGE_SIDE)[0], i / STAGE_SIDE);
}

static void fill_through(stage *stage, const char *path)
{
    edit_view(stage, assert_ok(ochre_lut_load(stage->gfx, path, &view.lut.table)));
    fill(stage, ochre_rgb(200, 100, 30));
}

static void a_graded_strip_grades_the_picture(void **state)
{
    stage *stage = *state;
    ochre_image strip;
    assert_ok(ochre_lut_neutral(NULL, 16, &strip));
    edit_view(stage, assert_ok(ochre_lut_create(stage->gfx, &strip, &view.lut.table)));
    fill(stage, ochre_rgb(200, 100, 30));
    assert_shows(stage, 200, 100, 30);

    uint8_t *bytes = strip.pixels;
    for (uint32_t i = 0; i < 4 * strip.width * strip.height; i++)
        bytes[i] = i % 4 == 3 ? 255 : 255 - bytes[i];
    assert_ok(ochre_image_save(NULL, &strip, test_scratch_path("negative.png")));
    fill_through(stage, test_scratch_path("negative.png"));
    assert_shows(stage, 55, 155, 225);
    edit_view(stage, view.lut.strength = 0.5f);
    fill(stage, WHITE);
    assert_near(shown_at(stage, 9, 9).r, 0.5, 0.005);
    ochre_texture_destroy(stage->gfx, ochre_get_view(stage->gfx).lut.table);
    fill(stage, WHITE);
    assert_shows(stage, 255, 255, 255);

    ochre_texture table;
    strip.width--;
    assert_int_equal(ochre_lut_create(stage->gfx, &strip, &table), OCHRE_ERROR_FORMAT);
    assert_logged(&stage->host, "255x16 is not a strip");
    ochre_image_free(&strip);
}

static const char *write_cube(const char *text)
{
    const char *path = test_scratch_path("look.CUBE");
    assert_ok(file_write(NULL, path, text, strlen(text)));
    return path;
}

/* Red takes green's value, green takes blue's, and blue red's. */
#define ROTATING_ROWS "0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1"

static void cube_files_are_read_as_tools_write_them(void **state)
{
    stage *stage = *state;
    static const struct {
        const char *text;
        int red, green, blue;
    } cases[] = {
        {"LUT_3D_SIZE 2\n" ROTATING_ROWS, 100, 30, 200},
        {"\xef\xbb\xbf# A note\r\nTITLE \"A # 1\"\r\n\r\n LUT_3D_SIZE\t2 \r" ROTATING_ROWS " # end\n\n", 100, 30, 200},
        {"LUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 2.0 2.0 2.0\n" ROTATING_ROWS, 50, 15, 100},
        {"LUT_1D_SIZE 2\n+1. 0 -0.0\n0 5E-1 .1e1\n", 55, 50, 30},
        {"LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n2 0 0\n0 2 2\n" ROTATING_ROWS, 100, 30, 55},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fill_through(stage, write_cube(cases[i].text));
        assert_shows(stage, cases[i].red, cases[i].green, cases[i].blue);
    }
}

static void a_damaged_cube_file_is_refused_with_its_line(void **state)
{
    stage *stage = *state;
    static const struct {
        const char *text, *words;
    } cases[] = {
        {"", "no LUT_3D_SIZE"},
        {"0 0 0", ":1: \"0 0 0\" comes before"},
        {"LUT_3D_SIZE 2\n0 0 0\n", "ends after 1 of its 8 rows"},
        {"LUT_3D_SIZE 2\n" ROTATING_ROWS "\n0 0 0", ":10: \"0 0 0\" is a row more"},
        {"LUT_3D_SIZE 2\r\n0,5 0 0", ":2: \"0,5 0 0\" is neither"},
        {"LUT_3D_SIZE 2\n0 0 1e99", ":2:"},
        {"LUT_1D_SIZE 2\n3e38 0 0\n-3e38 0 0", ":2: \"3e38 0 0\" has a value past"},
        {"LUT_3D_SIZE 1", "from 2 up"},
        {"LUT_3D_SIZE 4000", "past the limit"},
        {"DOMAIN_MAX 0 1 1\nLUT_3D_SIZE 2\n" ROTATING_ROWS, "minimum is not below"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_texture table;
        assert_int_not_equal(ochre_lut_load(stage->gfx, write_cube(cases[i].text), &table), OCHRE_OK);
        assert_logged(&stage->host, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(saturation_and_contrast_follow_their_formulas),
        stage_test(a_long_stack_runs_every_step),
        stage_test(a_vignette_darkens_the_corners_and_the_background_too),
        stage_test(grain_keeps_the_mean_and_changes_in_each_frame),
        stage_test(fog_follows_the_distance_and_spares_the_background),
        stage_test(hatching_grows_with_darkness),
        stage_test(dithering_keeps_levels_between_two_codes_and_exact_colours_exact),
        stage_test(a_graded_strip_grades_the_picture),
        stage_test(cube_files_are_read_as_tools_write_them),
        stage_test(a_damaged_cube_file_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
