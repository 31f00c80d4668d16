/* Writes KTX2 files. */
#pragma once

#include "image/files.h"

#include <zlib.h>
#include <zstd.h>

/* Places in the header, counted in words after the identifier. */
enum {
    FORMAT = 0,
    TYPE_SIZE = 1,
    WIDTH = 2,
    HEIGHT = 3,
    FACES = 6,
    LEVELS = 7,
    SCHEME = 8,
    DESCRIPTOR_OFFSET = 9,
    PAIRS_OFFSET = 11,
    GLOBAL_OFFSET = 13,
    HEADER_WORDS = 17,
};

enum {
    PLAIN,
    BASIS_LZ,
    ZSTANDARD,
    ZLIB,
};

/* `texels` has the largest level first. The file has it last. */
static inline void encode_ktx2(const uint32_t header[HEADER_WORDS], const void *texels, const size_t *sizes,
                               buffer *file)
{
    *file = (buffer){0};
    append(file, "\xabKTX 20\xbb\r\n\x1a\n", 12);
    append(file, header, HEADER_WORDS * sizeof *header);
    uint8_t *index = file->bytes + file->size;
    size_t level_count = MAX(header[LEVELS], 1);
    file->size += level_count * 3 * sizeof(uint64_t);

    for (size_t level = level_count; level-- > 0;) {
        const uint8_t *source = texels;
        for (size_t larger = 0; larger < level; larger++)
            source += sizes[larger];
        uint8_t *target = file->bytes + file->size;
        uLongf size = sizeof file->bytes - file->size;
        if (header[SCHEME] == ZSTANDARD) {
            size = ZSTD_compress(target, size, source, sizes[level], 1);
        } else if (header[SCHEME] == ZLIB) {
            assert_int_equal(compress(target, &size, source, sizes[level]), Z_OK);
        } else {
            size = sizes[level];
            memcpy(target, source, size);
        }
        uint64_t entry[] = {file->size, size, sizes[level]};
        memcpy(index + level * sizeof entry, entry, sizeof entry);
        file->size += size;
    }
}

/* Adds key/value data with a swizzle of four letters and an orientation of two. */
static inline void add_ktx2_layout(buffer *file, const char *swizzle, const char *orientation)
{
    uint32_t start = (uint32_t)file->size;
    append(file, "\x12\0\0\0KTXorientation", 19);
    append(file, orientation, 2);
    append(file, (uint8_t[3]){0}, 3);
    append(file, "\x10\0\0\0KTXswizzle", 15);
    append(file, swizzle, 5);
    memcpy(file->bytes + 12 + 4 * PAIRS_OFFSET, (uint32_t[]){start, (uint32_t)file->size - start}, 8);
}
