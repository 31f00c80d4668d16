/* The parts of a file in the Khronos KTX File Format 2.0. */
#pragma once

#include "formats/image/codecs.h"

enum {
    KTX_SCHEME_NONE,
    KTX_SCHEME_BASIS_LZ,
    KTX_SCHEME_ZSTANDARD,
    KTX_SCHEME_ZLIB,
};

/* As in the file, which is little-endian. */
typedef struct ktx_header {
    uint8_t identifier[12];
    uint32_t vulkan_format, type_size;
    uint32_t width, height, depth;
    uint32_t layer_count, face_count, level_count;
    uint32_t scheme;
    uint32_t descriptor_offset, descriptor_size;
    uint32_t pairs_offset, pairs_size; /* of the key/value data */
    uint64_t global_offset, global_size;
} ktx_header;

typedef struct ktx_level {
    uint64_t offset, size, uncompressed_size;
} ktx_level;

/* Whether a range lies within the first `total` bytes. */
static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t total)
{
    return offset <= total && size <= total - offset;
}

/* Checks that it is of one flat image, and that its levels lie in the file. */
ochre_result ktx_read_header(const image_file *file, ktx_header *out);

ktx_level ktx_find_level(const image_file *file, uint32_t index);

/* Undoes Zstandard or zlib, or else copies. Returns null, or what is wrong. It logs nothing. */
const char *ktx_unpack_level(const image_file *file, uint32_t scheme, uint32_t index, uint8_t *out, size_t size);

ochre_result ktx_fail_level(const image_file *file, uint32_t index, const char *problem);
