/* Whatever is deflated, zlib and libdeflate must read back. */
#include "formats/image/deflate.h"
#include "base/common.h"
#include "support/test.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    MOST_BYTES = 2 * DEFLATE_PIECE_BYTES + 77
};

static uint8_t data[MOST_BYTES];

/* Each buffer has no byte to spare, for the sanitizers. Returns the stream's size. */
static size_t check_round_trip(size_t size)
{
    uint8_t *source = memcpy(malloc(size), data, size);
    uint8_t *blocks = malloc(deflate_bound(size));
    size_t length = deflate_blocks(source, size, blocks);
    static uint8_t stream[2 * MOST_BYTES];
    zlib_put_header(stream);
    memcpy(stream + ZLIB_HEADER_BYTES, blocks, length);
    zlib_put_trailer((uint32_t)adler32(1, data, (uInt)size), stream + ZLIB_HEADER_BYTES + length);
    length += ZLIB_HEADER_BYTES + ZLIB_TRAILER_BYTES;

    uLongf read = size;
    memset(source, 0x55, size);
    assert_int_equal(uncompress(source, &read, stream, length), Z_OK);
    assert_int_equal(read, size);
    assert_memory_equal(source, data, size);
    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_zlib_decompress(reader, stream, length, source, size, NULL), LIBDEFLATE_SUCCESS);
    libdeflate_free_decompressor(reader);
    free(blocks);
    free(source);
    return length;
}

static void noise_is_stored_and_runs_vanish(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (size_t i = 0; i < MOST_BYTES; i++)
        data[i] = (uint8_t)(test_random(&seed) * 255.99f);
    assert_true(check_round_trip(MOST_BYTES) < MOST_BYTES + 64);
    for (size_t size = 1; size < 300; size++)
        check_round_trip(size);

    for (size_t i = 4; i < MOST_BYTES; i++)
        data[i] = data[i - 4];
    assert_true(check_round_trip(MOST_BYTES) < MOST_BYTES / 400);
    for (size_t size = 1; size < 800; size++)
        check_round_trip(size);
}

static void runs_of_every_length_between_noise_come_back(void **state)
{
    (void)state;
    uint32_t seed = 2;
    for (int trial = 0; trial < 40; trial++) {
        float spread = 255.99f * test_random(&seed);
        for (size_t at = 0; at < MOST_BYTES;) {
            bool is_run = at >= 4 && test_random(&seed) < 0.5f;
            size_t end = at + (size_t)(test_random(&seed) * (is_run ? 600.0f : 10.0f * (float)(trial + 1)));
            for (; at < MIN(end, MOST_BYTES); at++)
                data[at] = is_run ? data[at - 4] : (uint8_t)(test_random(&seed) * test_random(&seed) * spread);
        }
        check_round_trip(MOST_BYTES - (size_t)trial * 6000);
    }
}

/* Counts that follow Fibonacci's numbers give the deepest tree. Their entropy is 2.51 bits a byte. */
static void very_rare_bytes_get_codes_within_the_limit(void **state)
{
    (void)state;
    size_t size = 0;
    for (size_t value = 0, count = 1, next = 2; value < 23; value++, next += count, count = next - count) {
        memset(data + size, (int)value, count);
        size += count;
    }
    uint32_t seed = 3;
    for (size_t i = size - 1; i > 0; i--) {
        size_t other = (size_t)(test_random(&seed) * (float)i);
        uint8_t kept = data[i];
        data[i] = data[other];
        data[other] = kept;
    }
    assert_near(8.0 * (double)check_round_trip(size) / (double)size, 2.6, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_is_stored_and_runs_vanish),
        cmocka_unit_test(runs_of_every_length_between_noise_come_back),
        cmocka_unit_test(very_rare_bytes_get_codes_within_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
