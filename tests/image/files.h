/* What the tests of image files share: a buffer to build a file in, and checks on decoding it. */
#pragma once

#include "base/common.h"
#include "base/half.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

typedef struct buffer {
    uint8_t bytes[1 << 16];
    size_t size;
} buffer;

static inline void append(buffer *file, const void *bytes, size_t size)
{
    assert_true(size <= sizeof file->bytes - file->size);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

#define APPEND_BYTES(file, ...) append(file, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static inline ochre_image decode(const buffer *file, ochre_pixel_format format, uint32_t width, uint32_t height)
{
    ochre_image image;
    assert_ok(ochre_image_decode(NULL, file->bytes, file->size, "test", &image));
    assert_int_equal(image.format, format);
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    return image;
}

static inline ochre_image decode_deep(const buffer *file)
{
    ochre_image image;
    assert_ok(ochre_image_decode_exact(NULL, file->bytes, file->size, "test", &image));
    assert_int_equal(image.format, OCHRE_RGBA16);
    return image;
}

static inline float value_at(const ochre_image *image, size_t x, size_t y, size_t component)
{
    size_t index = (y * image->width + x) * 4 + component;
    if (image->format == OCHRE_RGBA8) return ((const uint8_t *)image->pixels)[index];
    if (image->format == OCHRE_RGBA16) return ((const uint16_t *)image->pixels)[index];
    if (image->format == OCHRE_RGBA16F) return float_from_half(((const uint16_t *)image->pixels)[index]);
    return ((const float *)image->pixels)[index];
}

#define assert_texel(image, x, y, tolerance, ...)                                                                      \
    for (size_t component = 0; component < 4; component++)                                                             \
    assert_near(value_at(image, x, y, component), ((const double[]){__VA_ARGS__})[component], tolerance)

/* Decodes a copy of exactly `size` bytes, so that a sanitizer sees any read past the end. */
static inline ochre_result try_decoding(test_host *host, const uint8_t *bytes, size_t size)
{
    ochre_hooks hooks = test_hooks(host);
    void *copy = malloc(MAX(size, 1));
    memcpy(copy, bytes, size);
    ochre_image image;
    ochre_result result = ochre_image_decode(&hooks, copy, size, "bad.bin", &image);
    free(copy);
    assert_int_equal(image.pixels != NULL, result == OCHRE_OK);
    ochre_image_free(&image);
    assert_int_equal(host->live_allocations, 0);
    return result;
}

static inline void assert_refused(const buffer *file, ochre_result result, const char *words)
{
    test_host host = {0};
    assert_int_equal(try_decoding(&host, file->bytes, file->size), result);
    assert_logged(&host, words);
    assert_non_null(strstr(host.last_message, "bad.bin: "));
}

/* Every shorter copy is refused, and a copy with any one byte changed either decodes or gives one message. */
static inline void assert_damage_is_handled(buffer *file)
{
    test_host host = {0};
    for (size_t i = 0; i < file->size; i++) {
        assert_int_equal(try_decoding(&host, file->bytes, i), OCHRE_ERROR_FORMAT);
        assert_logged(&host, "bad.bin: ");

        file->bytes[i] ^= 0x85;
        if (try_decoding(&host, file->bytes, file->size) != OCHRE_OK) assert_logged(&host, "bad.bin: ");
        assert_int_equal(host.errors, 0);
        file->bytes[i] ^= 0x85;
    }
}
