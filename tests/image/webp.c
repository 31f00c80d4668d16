#include "image/files.h"

#if OCHRE_WEBP
#include <webp/encode.h>

enum {
    WIDTH = 7,
    HEIGHT = 5,
};

static void encode(const uint8_t *pixels, bool lossless, buffer *file)
{
    uint8_t *bytes;
    size_t size = lossless ? WebPEncodeLosslessRGBA(pixels, WIDTH, HEIGHT, WIDTH * 4, &bytes)
                           : WebPEncodeRGBA(pixels, WIDTH, HEIGHT, WIDTH * 4, 100, &bytes);
    file->size = 0;
    append(file, bytes, size);
    WebPFree(bytes);
}

static void a_lossless_file_is_exact(void **state)
{
    (void)state;
    uint8_t pixels[WIDTH * HEIGHT * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * 7 | 1);
    buffer file;
    encode(pixels, true, &file);
    ochre_image image = decode(&file, OCHRE_RGBA8, WIDTH, HEIGHT);
    assert_memory_equal(image.pixels, pixels, sizeof pixels);
    ochre_image_free(&image);
    assert_damage_is_handled(&file);
}

static void a_lossy_file_keeps_straight_alpha(void **state)
{
    (void)state;
    uint8_t pixels[WIDTH * HEIGHT * 4];
    for (size_t i = 0; i < sizeof pixels; i += 4)
        memcpy(pixels + i, (const uint8_t[]){200, 100, 30, 64}, 4);
    buffer file;
    encode(pixels, false, &file);
    ochre_image image = decode(&file, OCHRE_RGBA8, WIDTH, HEIGHT);
    assert_texel(&image, 3, 2, 2, 200, 100, 30, 64);
    ochre_image_free(&image);
    assert_damage_is_handled(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lossless_file_is_exact),
        cmocka_unit_test(a_lossy_file_keeps_straight_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void)
{
    return TEST_SKIPPED;
}

#endif
