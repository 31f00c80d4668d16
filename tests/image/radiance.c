#include "image/files.h"

static void start(buffer *file, const char *header)
{
    file->size = 0;
    append(file, header, strlen(header));
}

/* Two rows of 8. A mantissa m with exponent e is m * 2^(e - 136). */
static void append_encoded_rows(buffer *file)
{
    for (uint8_t row = 0; row < 2; row++) {
        APPEND_BYTES(file, 2, 2, 0, 8);
        APPEND_BYTES(file, 3, 128, 129, 130, 128 + 5, 200);
        APPEND_BYTES(file, 128 + 8, 64);
        APPEND_BYTES(file, 8, 0, 1, 2, 3, 4, 5, 6, 7);
        APPEND_BYTES(file, 128 + 7, (uint8_t)(136 + 12 * row), 1, 0);
    }
}

static void append_flat_rows(buffer *file)
{
    for (uint8_t row = 0; row < 2; row++) {
        for (uint8_t x = 0; x < 8; x++)
            APPEND_BYTES(file, (uint8_t)(x < 3 ? 128 + x : 200), 64, x, (uint8_t)(x < 7 ? 136 + 12 * row : 0));
    }
}

static void any_header_and_either_kind_of_scanline_give_the_same_picture(void **state)
{
    (void)state;
    static const char *const headers[] = {
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n",
        "#?RGBE\n\n-Y 2 +X 8\n",
        "#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 2 +X 8\r\n",
        ("#?RADIANCE\n# A comment that goes on for longer than any line that the reader has a use for, and then goes "
         "on for longer still, and longer\nGAMMA=1\nPRIMARIES=0 0 0 0 0 0 0 0\nFORMAT=32-bit_rle_rgbe\n"
         "EXPOSURE=1.0\n\n-Y     2 +X     8\n"),
    };
    for (size_t i = 0; i < 2 * COUNT_OF(headers); i++) {
        buffer file;
        start(&file, headers[i / 2]);
        (i % 2 ? append_flat_rows : append_encoded_rows)(&file);
        ochre_image image = decode(&file, OCHRE_RGBA32F, 8, 2);
        assert_texel(&image, 1, 0, 0, 129, 64, 1, 1);
        assert_texel(&image, 6, 1, 0, 819200, 262144, 24576, 1);
        assert_texel(&image, 7, 1, 0, 0, 0, 0, 1);
        ochre_image_free(&image);
        assert_damage_is_handled(&file);
    }
}

static void the_old_repeat_markers_are_expanded(void **state)
{
    (void)state;
    buffer file;
    start(&file, "#?RADIANCE\n\n-Y 1 +X 261\n");
    APPEND_BYTES(&file, 128, 64, 32, 129, 1, 1, 1, 3, 1, 1, 1, 1, 128, 0, 0, 128);
    ochre_image image = decode(&file, OCHRE_RGBA32F, 261, 1);
    assert_texel(&image, 259, 0, 0, 1, 0.5, 0.25, 1);
    assert_texel(&image, 260, 0, 0, 0.5, 0, 0, 1);
    ochre_image_free(&image);
    assert_damage_is_handled(&file);
}

static void every_orientation_comes_out_upright(void **state)
{
    (void)state;
    static const struct {
        const char *header;
        uint8_t order[6];
    } cases[] = {
        {"#?RGBE\n\n-Y 2 +X 3\n", {0, 1, 2, 3, 4, 5}}, {"#?RGBE\n\n+Y 2 +X 3\n", {3, 4, 5, 0, 1, 2}},
        {"#?RGBE\n\n-Y 2 -X 3\n", {2, 1, 0, 5, 4, 3}}, {"#?RGBE\n\n+Y 2 -X 3\n", {5, 4, 3, 2, 1, 0}},
        {"#?RGBE\n\n+X 3 -Y 2\n", {0, 3, 1, 4, 2, 5}}, {"#?RGBE\n\n+X 3 +Y 2\n", {3, 0, 4, 1, 5, 2}},
        {"#?RGBE\n\n-X 3 -Y 2\n", {2, 5, 1, 4, 0, 3}}, {"#?RGBE\n\n-X 3 +Y 2\n", {5, 2, 4, 1, 3, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer file;
        start(&file, cases[i].header);
        for (size_t texel = 0; texel < 6; texel++)
            APPEND_BYTES(&file, cases[i].order[texel], 128, 0, 136);
        ochre_image image = decode(&file, OCHRE_RGBA32F, 3, 2);
        for (int texel = 0; texel < 6; texel++)
            assert_texel(&image, texel % 3, texel / 3, 0, texel, 128, 0, 1);
        ochre_image_free(&image);
    }
}

static void faults_are_named(void **state)
{
    (void)state;
    buffer file;
    start(&file, "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 2 +X 8\n");
    assert_refused(&file, OCHRE_ERROR_UNSUPPORTED, "xyze");
    start(&file, "#?RADIANCE\n\n-Y -2 +X 8\n");
    assert_refused(&file, OCHRE_ERROR_FORMAT, "a size such as");
    start(&file, "#?RADIANCE\n\n-Y 30000 +X 30000\n");
    assert_refused(&file, OCHRE_ERROR_LIMIT, "would decode to");
    start(&file, "#?RADIANCE\n\n-Y 1 +X 8\n");
    APPEND_BYTES(&file, 2, 2, 0, 8, 128 + 9, 0);
    assert_refused(&file, OCHRE_ERROR_FORMAT, "scanline 0: a run does not fit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_header_and_either_kind_of_scanline_give_the_same_picture),
        cmocka_unit_test(the_old_repeat_markers_are_expanded),
        cmocka_unit_test(every_orientation_comes_out_upright),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
