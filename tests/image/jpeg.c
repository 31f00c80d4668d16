#include "base/file.h"
#include "image/files.h"

#include <stdio.h>

#include <jpeglib.h>

#define ROUNDING 2 /* of 255, through YCbCr at the best quality */

typedef struct recipe {
    uint32_t side;
    J_COLOR_SPACE given, stored;
    int component_count;
    uint8_t top[4]; /* the colour of the first 16 rows; the rest is zero */
    bool progressive, no_adobe_marker;
} recipe;

static void encode(const recipe *recipe, buffer *file)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    uint8_t *bytes = file->bytes;
    unsigned long size = sizeof file->bytes;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = jpeg.image_height = recipe->side;
    jpeg.input_components = recipe->component_count;
    jpeg.in_color_space = recipe->given;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, recipe->stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (recipe->progressive) jpeg_simple_progression(&jpeg);
    if (recipe->no_adobe_marker) jpeg.write_Adobe_marker = FALSE;

    jpeg_start_compress(&jpeg, TRUE);
    for (uint32_t y = 0; y < recipe->side; y++) {
        uint8_t row[32 * 4] = {0};
        for (size_t x = 0; x < recipe->side && y < 16; x++)
            memcpy(row + x * recipe->component_count, recipe->top, recipe->component_count);
        jpeg_write_scanlines(&jpeg, (uint8_t *[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    file->size = size;
}

static void assert_decodes_to(recipe recipe, int red, int green, int blue)
{
    buffer file;
    encode(&recipe, &file);
    ochre_image image = decode(&file, OCHRE_RGBA8, recipe.side, recipe.side);
    assert_texel(&image, recipe.side - 1, 0, ROUNDING, red, green, blue, 255);
    int rest = recipe.no_adobe_marker ? 255 : 0;
    if (recipe.side > 16) assert_texel(&image, 0, recipe.side - 1, ROUNDING, rest, rest, rest, 255);
    ochre_image_free(&image);
}

static void baseline_progressive_grey_and_single_pixel_files_decode(void **state)
{
    (void)state;
    assert_decodes_to((recipe){29, JCS_RGB, JCS_YCbCr, 3, {200, 100, 30}}, 200, 100, 30);
    assert_decodes_to((recipe){29, JCS_RGB, JCS_YCbCr, 3, {200, 100, 30}, .progressive = true}, 200, 100, 30);
    assert_decodes_to((recipe){29, JCS_RGB, JCS_RGB, 3, {200, 100, 30}}, 200, 100, 30);
    assert_decodes_to((recipe){29, JCS_GRAYSCALE, JCS_GRAYSCALE, 1, {77}}, 77, 77, 77);
    assert_decodes_to((recipe){1, JCS_RGB, JCS_YCbCr, 3, {10, 220, 130}}, 10, 220, 130);
}

static void inks_become_light(void **state)
{
    (void)state;
    /* No cyan, half magenta and full yellow make orange, which a fifth of black darkens. */
    assert_decodes_to((recipe){29, JCS_CMYK, JCS_CMYK, 4, {255, 128, 0, 204}}, 204, 102, 0);
    assert_decodes_to((recipe){29, JCS_CMYK, JCS_YCCK, 4, {255, 128, 0, 204}}, 204, 102, 0);
    assert_decodes_to((recipe){29, JCS_CMYK, JCS_CMYK, 4, {0, 127, 255, 51}, .no_adobe_marker = true}, 204, 102, 0);
}

static void the_content_decides_and_stray_bytes_are_harmless(void **state)
{
    (void)state;
    buffer file;
    encode(&(recipe){8, JCS_GRAYSCALE, JCS_GRAYSCALE, 1, {77}}, &file);
    file.size -= 2;
    APPEND_BYTES(&file, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, JPEG_EOI, 'e', 'n', 'd');
    const char *path = test_scratch_path("really a jpeg.png");
    assert_ok(file_write(NULL, path, file.bytes, file.size));
    ochre_image image;
    assert_ok(ochre_image_load(NULL, path, &image));
    assert_texel(&image, 7, 7, 0, 77, 77, 77, 255);
    ochre_image_free(&image);
}

static void only_the_end_marker_may_be_missing(void **state)
{
    (void)state;
    for (int progressive = 0; progressive < 2; progressive++) {
        buffer file;
        encode(&(recipe){20, JCS_RGB, JCS_YCbCr, 3, {200, 100, 30}, .progressive = progressive}, &file);
        ochre_image whole = decode(&file, OCHRE_RGBA8, 20, 20);
        test_host host = {0};
        ochre_hooks hooks = test_hooks(&host);
        for (size_t lost = 1; lost <= 2; lost++) {
            ochre_image image;
            assert_ok(ochre_image_decode(&hooks, file.bytes, file.size - lost, "test", &image));
            assert_memory_equal(image.pixels, whole.pixels, 20 * 20 * 4);
            assert_int_equal(host.warnings, lost);
            ochre_image_free(&image);
        }
        ochre_image_free(&whole);
    }
}

static void damage_is_an_error(void **state)
{
    (void)state;
    for (int progressive = 0; progressive < 2; progressive++) {
        buffer file;
        encode(&(recipe){20, JCS_RGB, JCS_YCbCr, 3, {200, 100, 30}, .progressive = progressive}, &file);
        file.size -= 2;
        assert_damage_is_handled(&file);
        file.size -= 3;
        assert_refused(&file, OCHRE_ERROR_FORMAT, "truncated");
    }
}

static size_t find_marker(const buffer *file, uint8_t code)
{
    size_t offset = file->size - 2;
    while (file->bytes[offset] != 0xff || file->bytes[offset + 1] != code)
        offset--;
    return offset;
}

static void sizes_and_scans_are_limited(void **state)
{
    (void)state;
    const uint8_t start_of_progressive_frame = 0xc2;
    const uint8_t start_of_scan = 0xda;
    buffer file;
    encode(&(recipe){8, JCS_GRAYSCALE, JCS_GRAYSCALE, 1, {77}, .progressive = true}, &file);

    buffer endless = file;
    endless.size -= 2;
    size_t scan = find_marker(&file, start_of_scan);
    for (int i = 0; i < 600; i++)
        append(&endless, file.bytes + scan, file.size - 2 - scan);
    assert_refused(&endless, OCHRE_ERROR_LIMIT, "500 scans");

    memset(file.bytes + find_marker(&file, start_of_progressive_frame) + 5, 0x70, 4);
    assert_refused(&file, OCHRE_ERROR_LIMIT, "would decode to");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(baseline_progressive_grey_and_single_pixel_files_decode),
        cmocka_unit_test(inks_become_light),
        cmocka_unit_test(the_content_decides_and_stray_bytes_are_harmless),
        cmocka_unit_test(only_the_end_marker_may_be_missing),
        cmocka_unit_test(damage_is_an_error),
        cmocka_unit_test(sizes_and_scans_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
