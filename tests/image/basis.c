#include "image/basis.h"
#include "formats/image/convert.h"

#include <math.h>

static void etc1s_gives_what_was_encoded(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(ETC1S_RECIPES); i++) {
        const etc1s_recipe *recipe = &ETC1S_RECIPES[i];
        buffer file;
        uint8_t expected[ETC1S_TEXEL_BYTES];
        encode_etc1s(recipe, &file, expected);
        ochre_image image = decode(&file, OCHRE_RGBA8, recipe->width, recipe->height);
        assert_int_equal(image.level_count, recipe->level_count);
        assert_memory_equal(image.pixels, expected, image_size(&image));
        ochre_image_free(&image);
    }
}

static void two_etc1s_channels_are_a_normal_map_or_grey_with_alpha(void **state)
{
    (void)state;
    buffer file;
    uint8_t stored[ETC1S_TEXEL_BYTES];
    encode_etc1s(&(etc1s_recipe){16, 16, 1, LINEAR, {ETC1S_RRR, ETC1S_GGG}}, &file, stored);
    ochre_image image = decode(&file, OCHRE_RGBA8, 16, 16);
    for (size_t i = 0; i < 256; i++) {
        const uint8_t *texel = stored + 4 * i;
        double z = sqrt(fmax(1 - pow(texel[0] / 127.5 - 1, 2) - pow(texel[3] / 127.5 - 1, 2), 0));
        assert_texel(&image, i, 0, 0.501, texel[0], texel[3], (z + 1) * 127.5, 255);
    }
    ochre_image_free(&image);

    encode_etc1s(&(etc1s_recipe){16, 16, 1, SRGB, {ETC1S_RRR, ETC1S_GGG}}, &file, stored);
    image = decode(&file, OCHRE_RGBA8, 16, 16);
    assert_memory_equal(image.pixels, stored, image_size(&image));
    ochre_image_free(&image);
}

/* The checksums are of what Binomial's transcoder, as three.js r188 has it, makes of the same files. */
static void every_uastc_mode_and_pattern_matches_the_reference(void **state)
{
    (void)state;
    static const uint32_t CHECKSUMS[UASTC_MODES] = {0xcc497617, 0x733ffa9b, 0x17f4340e, 0xc0d89b6e, 0x521dd162,
                                                    0xed86a8e3, 0x91399c58, 0x7c607924, 0x48ff721b, 0xf9c25684,
                                                    0xdfce3bd6, 0xd040c63f, 0x64e48462, 0x93a9e7ff, 0x54882f6e,
                                                    0xb2752134, 0x3becbca3, 0x99d64025, 0xfeae9b0c};
    for (uint32_t mode = 0; mode < UASTC_MODES; mode++) {
        buffer file;
        encode_uastc_noise(mode, 240, mode % 2 ? PLAIN : ZSTANDARD, &file);
        ochre_image image = decode(&file, OCHRE_RGBA8, 960, 4);
        assert_int_equal(crc32_z(0, image.pixels, image_size(&image)), CHECKSUMS[mode]);
        ochre_image_free(&image);
    }
}

/* In mode 8, which is its code in five bits and then the colour. */
static void make_solid_block(uint32_t rgba, uint8_t out[16])
{
    memcpy(out, (uint64_t[2]){(uint64_t)rgba << 5 | 0x17}, 16);
}

static void encode_solid(uint32_t rgba, uint8_t channels, buffer *file)
{
    uint8_t block[16];
    make_solid_block(rgba, block);
    encode_ktx2((uint32_t[HEADER_WORDS]){[WIDTH] = 3, 2}, block, (size_t[]){16}, file);
    add_descriptor(file, MODEL_UASTC, LINEAR, channels, 0);
}

static void assert_solid(const buffer *file, double red, double green, double blue, double alpha)
{
    ochre_image image = decode(file, OCHRE_RGBA8, 3, 2);
    assert_texel(&image, 2, 1, 0, red, green, blue, alpha);
    ochre_image_free(&image);
}

/* 204 is an X of 0.6 and 128 a Y of 0, so Z is 0.8. */
static void uastc_channels_and_swizzles_are_followed(void **state)
{
    (void)state;
    buffer file;
    encode_solid(0x40302010, UASTC_RGBA, &file);
    assert_solid(&file, 0x10, 0x20, 0x30, 0x40);
    add_ktx2_layout(&file, "ab01", "rd");
    assert_solid(&file, 0x40, 0x30, 0, 255);
    encode_solid(0x80cccccc, UASTC_RRRG, &file);
    assert_solid(&file, 204, 128, 229, 255);
    encode_solid(0xff0080cc, UASTC_RG, &file);
    assert_solid(&file, 204, 128, 229, 255);
}

/* Large enough for threads. Each block's colour is its level and its row. */
static void bands_of_a_large_image_land_in_their_places(void **state)
{
    (void)state;
    static uint8_t blocks[(256 * 99 + 128 * 50) * 16];
    static const size_t SIZES[] = {256 * 99 * 16, 128 * 50 * 16};
    uint8_t *block = blocks;
    for (uint32_t level = 0; level < 2; level++)
        for (uint32_t i = 0; i < SIZES[level] / 16; i++, block += 16)
            make_solid_block(level | i / (256 >> level) << 8, block);
    buffer file;
    encode_ktx2((uint32_t[HEADER_WORDS]){[WIDTH] = 1022, 394, [LEVELS] = 2, ZSTANDARD}, blocks, SIZES, &file);
    add_descriptor(&file, MODEL_UASTC, SRGB, UASTC_RGBA, 0);
    ochre_image image = decode(&file, OCHRE_RGBA8, 1022, 394);
    const uint32_t *texel = image.pixels;
    size_t wrong = 0;
    for (uint32_t level = 0; level < 2; level++)
        for (uint32_t y = 0; y < 394u >> level; y++)
            for (uint32_t x = 0; x < 1022u >> level; x++)
                wrong += *texel++ != (level | y / 4 << 8);
    assert_int_equal(wrong, 0);
    ochre_image_free(&image);
}

static uint8_t *section(buffer *file, size_t word)
{
    uint32_t offset;
    memcpy(&offset, file->bytes + 12 + 4 * word, 4);
    return file->bytes + offset;
}

static void assert_refused_with(buffer *file, uint8_t *byte, uint8_t value, ochre_result result, const char *words)
{
    uint8_t was = *byte;
    *byte = value;
    assert_refused(file, result, words);
    *byte = was;
}

static void what_cannot_be_read_is_named(void **state)
{
    (void)state;
    buffer file;
    encode_solid(0, UASTC_RGBA, &file);
    uint8_t *model = section(&file, DESCRIPTOR_OFFSET) + 12;
    assert_refused_with(&file, model, 167, OCHRE_ERROR_UNSUPPORTED, "use ETC1S or UASTC LDR");
    assert_refused_with(&file, model, MODEL_ETC1S, OCHRE_ERROR_FORMAT, "needs BasisLZ");
    assert_refused_with(&file, section(&file, HEADER_WORDS), 0x45, OCHRE_ERROR_FORMAT, "a UASTC block is not valid");
    assert_damage_is_handled(&file);

    encode_etc1s(&ETC1S_RECIPES[1], &file, (uint8_t[ETC1S_TEXEL_BYTES]){0});
    uint8_t *global = section(&file, GLOBAL_OFFSET);
    assert_refused_with(&file, global, 200, OCHRE_ERROR_FORMAT, "endpoints are not valid");
    assert_refused_with(&file, global + 2, 200, OCHRE_ERROR_FORMAT, "selectors are not valid");
    assert_refused_with(&file, global + 12, 9, OCHRE_ERROR_FORMAT, "Huffman tables are not valid");
    assert_refused_with(&file, global + 15, 1, OCHRE_ERROR_FORMAT, "longer than its global data");
    assert_refused_with(&file, global + 20, 2, OCHRE_ERROR_FORMAT, "frame of a video");
    assert_refused_with(&file, global + 28, 2, OCHRE_ERROR_FORMAT, "level 0: an ETC1S slice is not valid");
    assert_refused_with(&file, global + 53, 9, OCHRE_ERROR_FORMAT, "level 1: an ETC1S slice lies outside");
    assert_damage_is_handled(&file);

    memcpy(file.bytes + 12 + 4 * WIDTH, (uint32_t[]){32768, 32768}, 8);
    assert_refused(&file, OCHRE_ERROR_LIMIT, "would decode to 5120 MiB");
}

static long allocations_left;

static void *reallocate_until_refused(void *user, void *memory, size_t size)
{
    if (size > 0 && allocations_left-- == 0) return NULL;
    return test_hooks(user).reallocate(user, memory, size);
}

static void each_lack_of_memory_is_one_error(void **state)
{
    (void)state;
    buffer file;
    encode_etc1s(&ETC1S_RECIPES[0], &file, (uint8_t[ETC1S_TEXEL_BYTES]){0});
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    hooks.reallocate = reallocate_until_refused;
    ochre_image image;
    ochre_result result;
    long allowed = 0;
    while ((result = ochre_image_decode(&hooks, file.bytes, file.size, "test", &image)) == OCHRE_ERROR_MEMORY) {
        assert_logged(&host, "memory");
        assert_int_equal(host.live_allocations, 0);
        allocations_left = ++allowed;
    }
    assert_ok(result);
    assert_true(allowed > 10);
    ochre_image_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(etc1s_gives_what_was_encoded),
        cmocka_unit_test(two_etc1s_channels_are_a_normal_map_or_grey_with_alpha),
        cmocka_unit_test(every_uastc_mode_and_pattern_matches_the_reference),
        cmocka_unit_test(uastc_channels_and_swizzles_are_followed),
        cmocka_unit_test(bands_of_a_large_image_land_in_their_places),
        cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(each_lack_of_memory_is_one_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
