#include "image/ktx2.h"
#include "formats/image/convert.h"

static void blocks_and_their_mips_are_kept_under_every_scheme(void **state)
{
    (void)state;
    static const struct {
        uint32_t vulkan_format;
        ochre_pixel_format format;
        size_t block_size;
    } cases[] = {
        {131, OCHRE_BC1, 8}, {134, OCHRE_BC1, 8},  {135, OCHRE_BC2, 16},  {138, OCHRE_BC3, 16},
        {139, OCHRE_BC4, 8}, {141, OCHRE_BC5, 16}, {143, OCHRE_BC6H, 16}, {146, OCHRE_BC7, 16},
    };
    static const uint32_t schemes[] = {PLAIN, ZSTANDARD, ZLIB};
    uint8_t blocks[10 * 16];
    for (size_t i = 0; i < sizeof blocks; i++)
        blocks[i] = (uint8_t)(i / 3);

    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(schemes); i++) {
        size_t block = cases[i / 3].block_size;
        /* 10x6, 5x3, 2x1 and 1x1 texels */
        size_t sizes[] = {6 * block, 2 * block, block, block};
        uint32_t header[HEADER_WORDS] = {
            cases[i / 3].vulkan_format, [WIDTH] = 10, [HEIGHT] = 6, [FACES] = 1, [LEVELS] = 4,
            [SCHEME] = schemes[i % 3]};
        buffer file;
        encode_ktx2(header, blocks, sizes, &file);
        ochre_image image = decode(&file, cases[i / 3].format, 10, 6);
        assert_int_equal(image.level_count, 4);
        assert_int_equal(image_size(&image), 10 * block);
        assert_memory_equal(image.pixels, blocks, 10 * block);
        ochre_image_free(&image);
        if (i < COUNT_OF(schemes)) assert_damage_is_handled(&file);
    }
}

/* A 2x1 image and its mip. */
static void assert_expands(uint32_t vulkan_format, const void *texels, size_t texel_size, ochre_pixel_format format,
                           const void *expected)
{
    uint32_t header[HEADER_WORDS] = {vulkan_format, [WIDTH] = 2, [HEIGHT] = 1, [FACES] = 1, [LEVELS] = 2};
    buffer file;
    encode_ktx2(header, texels, (size_t[]){2 * texel_size, texel_size}, &file);
    ochre_image image = decode(&file, format, 2, 1);
    assert_memory_equal(image.pixels, expected, image_size(&image));
    ochre_image_free(&image);
    assert_damage_is_handled(&file);
}

static void plain_formats_become_rgba(void **state)
{
    (void)state;
    const uint8_t bytes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    assert_expands(43, bytes, 4, OCHRE_RGBA8, bytes);
    assert_expands(9, bytes, 1, OCHRE_RGBA8, (uint8_t[]){1, 0, 0, 255, 2, 0, 0, 255, 3, 0, 0, 255});
    assert_expands(29, bytes, 3, OCHRE_RGBA8, (uint8_t[]){1, 2, 3, 255, 4, 5, 6, 255, 7, 8, 9, 255});
    assert_expands(44, bytes, 4, OCHRE_RGBA8, (uint8_t[]){3, 2, 1, 4, 7, 6, 5, 8, 11, 10, 9, 12});
    assert_expands(83, (uint16_t[]){1, 2, 3, 4, 5, 6}, 4, OCHRE_RGBA16F,
                   (uint16_t[]){1, 2, 0, 0x3c00, 3, 4, 0, 0x3c00, 5, 6, 0, 0x3c00});
    assert_expands(100, (float[]){7, 8, 9}, 4, OCHRE_RGBA32F, (float[]){7, 0, 0, 1, 8, 0, 0, 1, 9, 0, 0, 1});
}

static void assert_refused_with(size_t word, uint32_t value, ochre_result result, const char *words)
{
    uint32_t header[HEADER_WORDS] = {37, [WIDTH] = 1, [HEIGHT] = 1, [FACES] = 1, [LEVELS] = 1};
    header[word] = value;
    buffer file;
    encode_ktx2(header, "01234567", (size_t[]){4, 4}, &file);
    assert_refused(&file, result, words);
}

static void swizzle_and_orientation_reach_every_level(void **state)
{
    (void)state;
    static const uint8_t TEXELS[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    buffer file;
    encode_ktx2((uint32_t[HEADER_WORDS]){16, [WIDTH] = 2, [HEIGHT] = 2, [LEVELS] = 2}, TEXELS, (size_t[]){8, 2}, &file);
    add_ktx2_layout(&file, "r10g", "ru");
    ochre_image image = decode(&file, OCHRE_RGBA8, 2, 2);
    assert_memory_equal(image.pixels,
                        ((uint8_t[]){5, 255, 0, 6, 7, 255, 0, 8, 1, 255, 0, 2, 3, 255, 0, 4, 9, 255, 0, 10}), 20);
    ochre_image_free(&image);
}

/* The block's first row runs from its first end through its second to the two steps between. */
static void blocks_are_decoded_only_if_their_layout_needs_it(void **state)
{
    (void)state;
    static const uint8_t BC3[] = {210, 70, 0x88, 0x06, 0, 0, 0, 0, 0x00, 0xf8, 0x1f, 0x00, 0xe4, 0, 0, 0};
    buffer file;
    encode_ktx2((uint32_t[HEADER_WORDS]){137, [WIDTH] = 4, [HEIGHT] = 3}, BC3, (size_t[]){16}, &file);
    add_ktx2_layout(&file, "rgba", "rd");
    ochre_image image = decode(&file, OCHRE_BC3, 4, 3);
    ochre_image_free(&image);
    add_ktx2_layout(&file, "bgra", "lu");
    image = decode(&file, OCHRE_RGBA8, 4, 3);
    assert_texel(&image, 3, 2, 0, 0, 0, 255, 210);
    assert_texel(&image, 2, 2, 0, 255, 0, 0, 70);
    assert_texel(&image, 1, 2, 0, 85, 0, 170, 190);
    assert_texel(&image, 0, 2, 0, 170, 0, 85, 170);
    ochre_image_free(&image);
}

/* Mode 6, from black with no alpha to white. Only the last texel has an index: 8, which weighs 34 64ths. */
static void bc7_is_decoded_to_be_turned(void **state)
{
    (void)state;
    static const uint8_t BC7[] = {0x40, 0xc0, 0x1f, 0xf0, 0x07, 0xfc, 0x01, 0x7f, 0x01, [15] = 0x80};
    buffer file;
    encode_ktx2((uint32_t[HEADER_WORDS]){145, [WIDTH] = 4, [HEIGHT] = 4}, BC7, (size_t[]){16}, &file);
    add_ktx2_layout(&file, "rg0a", "ru");
    ochre_image image = decode(&file, OCHRE_RGBA8, 4, 4);
    assert_texel(&image, 3, 0, 0, 135, 135, 0, 135);
    assert_texel(&image, 3, 3, 0, 0, 0, 0, 0);
    ochre_image_free(&image);
}

static void what_cannot_be_read_is_named(void **state)
{
    (void)state;
    assert_refused_with(FORMAT, 0, OCHRE_ERROR_FORMAT, "no data format descriptor");
    assert_refused_with(SCHEME, 4, OCHRE_ERROR_UNSUPPORTED, "scheme 4");
    assert_refused_with(FORMAT, 157, OCHRE_ERROR_UNSUPPORTED, "VkFormat 157");
    assert_refused_with(FACES, 6, OCHRE_ERROR_UNSUPPORTED, "cube map");
    assert_refused_with(LEVELS, 2, OCHRE_ERROR_FORMAT, "more mip levels");
    assert_refused_with(WIDTH, 2, OCHRE_ERROR_FORMAT, "level 0: its length");
    assert_refused_with(WIDTH, 0, OCHRE_ERROR_FORMAT, "empty");
    assert_refused_with(WIDTH, UINT32_MAX, OCHRE_ERROR_LIMIT, "past the limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_and_their_mips_are_kept_under_every_scheme),
        cmocka_unit_test(plain_formats_become_rgba),
        cmocka_unit_test(swizzle_and_orientation_reach_every_level),
        cmocka_unit_test(blocks_are_decoded_only_if_their_layout_needs_it),
        cmocka_unit_test(bc7_is_decoded_to_be_turned),
        cmocka_unit_test(what_cannot_be_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
