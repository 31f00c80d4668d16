#include "image/dds.h"
#include "formats/image/convert.h"

static void blocks_and_their_mips_are_kept(void **state)
{
    (void)state;
    static const struct {
        dds_recipe recipe;
        ochre_pixel_format format;
        size_t block_size;
    } CASES[] = {
        {{"DXT1"}, OCHRE_BC1, 8},   {{"DXT3"}, OCHRE_BC2, 16}, {{"DXT5"}, OCHRE_BC3, 16}, {{"ATI1"}, OCHRE_BC4, 8},
        {{"BC4U"}, OCHRE_BC4, 8},   {{"ATI2"}, OCHRE_BC5, 16}, {{"BC5U"}, OCHRE_BC5, 16}, {{"", 72}, OCHRE_BC1, 8},
        {{"", 74}, OCHRE_BC2, 16},  {{"", 77}, OCHRE_BC3, 16}, {{"", 80}, OCHRE_BC4, 8},  {{"", 83}, OCHRE_BC5, 16},
        {{"", 95}, OCHRE_BC6H, 16}, {{"", 99}, OCHRE_BC7, 16},
    };
    uint8_t blocks[10 * 16];
    for (size_t i = 0; i < sizeof blocks; i++)
        blocks[i] = (uint8_t)i;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        /* 10x6, 5x3, 2x1 and 1x1 texels are 6, 2, 1 and 1 blocks. */
        size_t size = 10 * CASES[i].block_size;
        buffer file;
        begin_dds(&CASES[i].recipe, 10, 6, 4, &file);
        append(&file, blocks, size);
        ochre_image image = decode(&file, CASES[i].format, 10, 6);
        assert_int_equal(image_size(&image), size);
        assert_memory_equal(image.pixels, blocks, size);
        ochre_image_free(&image);
    }
}

/* An image of one texel and the given bytes, with no count of levels. */
static void assert_becomes(dds_recipe recipe, const void *stored, size_t size, ochre_pixel_format format,
                           const void *expected)
{
    buffer file;
    begin_dds(&recipe, 1, 1, 0, &file);
    append(&file, stored, size);
    ochre_image image = decode(&file, format, 1, 1);
    assert_memory_equal(image.pixels, expected, image_size(&image));
    ochre_image_free(&image);
}

static void packed_texels_become_rgba(void **state)
{
    (void)state;
    static const uint8_t BYTES[] = {0x10, 0x20, 0x30, 0x40};
    static const struct {
        dds_recipe recipe;
        uint32_t size;
        uint8_t expected[4];
    } CASES[] = {
        {{"", 0, DDS_RGB | DDS_ALPHA, 32, {0xff0000, 0xff00, 0xff, 0xff000000}}, 4, {0x30, 0x20, 0x10, 0x40}},
        {{"", 0, DDS_RGB, 32, {0xff, 0xff00, 0xff0000, 0xff000000}}, 4, {0x10, 0x20, 0x30, 255}},
        {{"", 0, DDS_RGB, 24, {0xff0000, 0xff00, 0xff}}, 3, {0x30, 0x20, 0x10, 255}},
        {{"", 0, DDS_LUMINANCE | DDS_ALPHA, 16, {0xff, 0, 0, 0xff00}}, 2, {0x10, 0x10, 0x10, 0x20}},
        {{"", 0, DDS_LUMINANCE | DDS_ALPHA, 16, {0xff, 0xff, 0xff, 0xff000000}}, 2, {0x10, 0x10, 0x10, 0x20}},
        {{"", 0, DDS_LUMINANCE, 8, {0xff000000, 0xff000000, 0xff000000}}, 1, {0x10, 0x10, 0x10, 255}},
        {{"", 29}, 4, {0x10, 0x20, 0x30, 0x40}},
        {{"", 87}, 4, {0x30, 0x20, 0x10, 0x40}},
        {{"", 88}, 4, {0x30, 0x20, 0x10, 255}},
        {{"", 61}, 1, {0x10, 0, 0, 255}},
        {{"", 85}, 2, {33, 0, 132, 255}}, /* 4 and 16 31sts */
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_becomes(CASES[i].recipe, BYTES, CASES[i].size, OCHRE_RGBA8, CASES[i].expected);
}

static void heights_of_16_bits_can_be_kept(void **state)
{
    (void)state;
    buffer file;
    begin_dds(&(dds_recipe){"", 56}, 1, 1, 0, &file);
    APPEND_BYTES(&file, 0x34, 0x12);
    ochre_image image = decode_deep(&file);
    assert_texel(&image, 0, 0, 0, 0x1234, 0, 0, 0xffff);
    ochre_image_free(&image);
}

static void halves_and_floats_are_widened(void **state)
{
    (void)state;
    const uint16_t halves[] = {1, 2, 3, 4};
    assert_becomes((dds_recipe){{113}}, halves, 8, OCHRE_RGBA16F, halves);
    assert_becomes((dds_recipe){"", 34}, halves, 4, OCHRE_RGBA16F, (uint16_t[]){1, 2, 0, 0x3c00});
    assert_becomes((dds_recipe){"", 6}, (float[]){7, 8, 9}, 12, OCHRE_RGBA32F, (float[]){7, 8, 9, 1});
}

static void signed_blocks_become_unsigned(void **state)
{
    (void)state;
    assert_becomes((dds_recipe){"BC5S"}, (int8_t[16]){127, -127, 5, [8] = 0, 64, 6}, 16, OCHRE_BC5,
                   (uint8_t[16]){255, 1, 5, [8] = 128, 192, 6});
}

/* `word` counts from the start of the file. */
static void assert_refused_with(dds_recipe recipe, size_t word, uint32_t value, ochre_result result, const char *words)
{
    buffer file;
    begin_dds(&recipe, 4, 4, 1, &file);
    append(&file, (uint8_t[16]){0}, 16);
    if (word) memcpy(file.bytes + 4 * word, &value, 4);
    assert_refused(&file, result, words);
}

static void what_cannot_be_read_is_named(void **state)
{
    (void)state;
    const dds_recipe bc3 = {"DXT5"};
    const dds_recipe bc7 = {"", 98};
    assert_refused_with((dds_recipe){"", 96}, 0, 0, OCHRE_ERROR_UNSUPPORTED, "DXGI format 96");
    assert_refused_with((dds_recipe){"UYVY"}, 0, 0, OCHRE_ERROR_UNSUPPORTED, "format UYVY");
    assert_refused_with((dds_recipe){{36}}, 0, 0, OCHRE_ERROR_UNSUPPORTED, "format 36");
    assert_refused_with((dds_recipe){"", 0, DDS_RGB, 64}, 0, 0, OCHRE_ERROR_UNSUPPORTED, "64 bits");
    assert_refused_with((dds_recipe){"DXT4"}, 0, 0, OCHRE_ERROR_UNSUPPORTED, "premultiplied");
    assert_refused_with(bc7, 36, 2, OCHRE_ERROR_UNSUPPORTED, "premultiplied");
    assert_refused_with(bc3, 28, 0xfe00, OCHRE_ERROR_UNSUPPORTED, "cube map");
    assert_refused_with(bc7, 35, 2, OCHRE_ERROR_UNSUPPORTED, "array");
    assert_refused_with(bc3, 7, 4, OCHRE_ERROR_FORMAT, "more mip levels");
    assert_refused_with(bc3, 7, 2, OCHRE_ERROR_FORMAT, "truncated");
    assert_refused_with(bc3, 4, 0, OCHRE_ERROR_FORMAT, "empty");
    assert_refused_with(bc3, 4, 32769, OCHRE_ERROR_LIMIT, "past the limit");
}

static void a_cut_or_changed_file_is_handled(void **state)
{
    (void)state;
    buffer file;
    begin_dds(&(dds_recipe){"", 49}, 2, 2, 2, &file);
    append(&file, "0123456789", 10);
    assert_damage_is_handled(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_and_their_mips_are_kept),   cmocka_unit_test(packed_texels_become_rgba),
        cmocka_unit_test(heights_of_16_bits_can_be_kept),   cmocka_unit_test(halves_and_floats_are_widened),
        cmocka_unit_test(signed_blocks_become_unsigned),    cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(a_cut_or_changed_file_is_handled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
