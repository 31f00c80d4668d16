#include "image/avif.h"

#if OCHRE_AVIF

static void a_lossless_file_is_exact(void **state)
{
    (void)state;
    buffer file;
    encode_avif(new_avif(8, AVIF_PIXEL_FORMAT_YUV444, false), &file);
    ochre_image image = decode(&file, OCHRE_RGBA8, AVIF_WIDTH, AVIF_HEIGHT);
    for (uint32_t y = 0; y < AVIF_HEIGHT; y++)
        for (uint32_t x = 0; x < AVIF_WIDTH; x++)
            assert_texel(&image, x, y, 0, x, y, 77, 200);
    ochre_image_free(&image);
    assert_damage_is_handled(&file);
}

static void every_depth_gives_bytes_with_straight_alpha(void **state)
{
    (void)state;
    for (uint32_t depth = 8; depth <= 12; depth += 2) {
        buffer file;
        encode_avif(new_avif(depth, AVIF_PIXEL_FORMAT_YUV420, true), &file);
        ochre_image image = decode(&file, OCHRE_RGBA8, AVIF_WIDTH, AVIF_HEIGHT);
        assert_texel(&image, 3, 2, 1, 200, 100, 30, 64);
        ochre_image_free(&image);
        if (depth == 8) continue;
        image = decode_deep(&file);
        assert_texel(&image, 3, 2, 100, 200 * 257, 100 * 257, 30 * 257, 64 * 257);
        ochre_image_free(&image);
    }
}

static void it_is_turned_and_then_mirrored(void **state)
{
    (void)state;
    /* The stored texels that end at the top left and the top right. Axis 0 exchanges top and bottom. */
    static const struct {
        uint8_t quarters;
        int axis;
        uint8_t left[2], right[2];
    } CASES[] = {{1, -1, {5, 0}, {5, 3}}, {2, -1, {5, 3}, {0, 3}}, {3, -1, {0, 3}, {0, 0}},
                 {0, 0, {0, 3}, {5, 3}},  {0, 1, {5, 0}, {0, 0}},  {1, 0, {0, 0}, {0, 3}}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        avifImage *picture = new_avif(8, AVIF_PIXEL_FORMAT_YUV444, false);
        picture->transformFlags = AVIF_TRANSFORM_IROT | (CASES[i].axis < 0 ? 0 : AVIF_TRANSFORM_IMIR);
        picture->irot.angle = CASES[i].quarters;
        picture->imir.axis = CASES[i].axis == 1;
        buffer file;
        encode_avif(picture, &file);
        bool is_upright = CASES[i].quarters % 2;
        ochre_image image =
            decode(&file, OCHRE_RGBA8, is_upright ? AVIF_HEIGHT : AVIF_WIDTH, is_upright ? AVIF_WIDTH : AVIF_HEIGHT);
        assert_texel(&image, 0, 0, 0, CASES[i].left[0], CASES[i].left[1], 77, 200);
        assert_texel(&image, image.width - 1, 0, 0, CASES[i].right[0], CASES[i].right[1], 77, 200);
        ochre_image_free(&image);
    }
}

static void it_is_cropped(void **state)
{
    (void)state;
    avifImage *picture = new_avif(8, AVIF_PIXEL_FORMAT_YUV444, false);
    picture->transformFlags = AVIF_TRANSFORM_CLAP;
    assert_true(avifCleanApertureBoxFromCropRect(&picture->clap, &(avifCropRect){2, 1, 3, 2}, AVIF_WIDTH, AVIF_HEIGHT,
                                                 &(avifDiagnostics){0}));
    buffer file;
    encode_avif(picture, &file);
    ochre_image image = decode(&file, OCHRE_RGBA8, 3, 2);
    assert_texel(&image, 0, 0, 0, 2, 1, 77, 200);
    assert_texel(&image, 2, 1, 0, 4, 2, 77, 200);
    ochre_image_free(&image);
}

static void state_size(buffer *file, uint32_t width, uint32_t height)
{
    uint8_t *box = file->bytes;
    while (memcmp(box, "ispe", 4) != 0)
        box++;
    memcpy(box + 8, (uint32_t[]){__builtin_bswap32(width), __builtin_bswap32(height)}, 8);
}

static void a_size_past_a_limit_is_refused(void **state)
{
    (void)state;
    buffer file;
    encode_avif(new_avif(8, AVIF_PIXEL_FORMAT_YUV444, false), &file);
    state_size(&file, 20000, 20000);
    assert_refused(&file, OCHRE_ERROR_LIMIT, "past the limit");

    state_size(&file, 1024, 1024);
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    hooks.limit_scale = 0.001f;
    assert_int_equal(ochre_image_decode(&hooks, file.bytes, file.size, "large", &(ochre_image){0}), OCHRE_ERROR_LIMIT);
    assert_logged(&host, "would decode to 4 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lossless_file_is_exact),       cmocka_unit_test(every_depth_gives_bytes_with_straight_alpha),
        cmocka_unit_test(it_is_turned_and_then_mirrored), cmocka_unit_test(it_is_cropped),
        cmocka_unit_test(a_size_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void)
{
    return TEST_SKIPPED;
}

#endif
