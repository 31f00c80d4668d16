#include "formats/image/png_quick.h"

#include "base/common.h"
#include "base/memory.h"

#include <libdeflate.h>
#include <string.h>

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_OVERHEAD = 12, /* length, type and checksum */
    CHUNK_DATA = 8,
    HEADER_DEPTH = 24, /* the place in the file of the bit depth, which the colour type follows */
    HEADER_INTERLACE = 28,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
};

enum {
    FILTER_NONE,
    FILTER_LEFT,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH,
};

/* A pixel's channels side by side, which the compiler maps to SIMD. */
typedef uint8_t bytes __attribute__((vector_size(4)));
typedef int16_t channels __attribute__((vector_size(8)));

static uint32_t big_endian(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* The IDAT chunks, which follow one another. */
typedef struct data_chunks {
    const uint8_t *first;
    size_t count, size;
} data_chunks;

/* None, unless the file is whole and needs nothing that this leaves to libpng. */
static data_chunks find_data(const image_file *file)
{
    data_chunks found = {0};
    for (size_t at = SIGNATURE_BYTES; file->size - at >= CHUNK_OVERHEAD;) {
        const uint8_t *chunk = file->bytes + at;
        size_t length = big_endian(chunk);
        if (length > file->size - at - CHUNK_OVERHEAD || memcmp(chunk + 4, "tRNS", 4) == 0) break;
        if (memcmp(chunk + 4, "IEND", 4) == 0) return found;
        if (memcmp(chunk + 4, "IDAT", 4) == 0) {
            if (!found.first) found.first = chunk;
            if (chunk != found.first + found.size + found.count * CHUNK_OVERHEAD ||
                libdeflate_crc32(0, chunk + 4, 4 + length) != big_endian(chunk + CHUNK_DATA + length))
                break;
            found.count++;
            found.size += length;
        }
        at += CHUNK_OVERHEAD + length;
    }
    return (data_chunks){0};
}

static inline channels load(const uint8_t *at)
{
    bytes pixel;
    memcpy(&pixel, at, sizeof pixel);
    return __builtin_convertvector(pixel, channels);
}

static inline channels choose(channels condition, channels if_true, channels if_false)
{
    return (condition & if_true) | (~condition & if_false);
}

static inline channels magnitude(channels value)
{
    channels sign = value >> 15;
    return (value ^ sign) - sign;
}

static inline channels predict(int filter, channels left, channels up, channels corner)
{
    if (filter == FILTER_LEFT) return left;
    if (filter == FILTER_UP) return up;
    if (filter == FILTER_AVERAGE) return (left + up) >> 1;
    if (filter != FILTER_PAETH) return (channels){0};
    channels from_left = magnitude(up - corner);
    channels from_up = magnitude(left - corner);
    channels from_corner = magnitude(up - corner + left - corner);
    return choose((from_left > from_up) | (from_left > from_corner), choose(from_up > from_corner, corner, up), left);
}

/* An RGB pixel is read with the next one's first byte, which the opaque alpha then covers. */
static inline void unfilter_row(int filter, const uint8_t *source, size_t stride, const uint8_t *above, uint8_t *row,
                                size_t width)
{
    const channels opaque = {0, 0, 0, stride == 3 ? UINT8_MAX : 0};
    channels left = {0};
    channels corner = {0};
    for (size_t x = 0; x < width; x++) {
        channels up = load(above + 4 * x);
        left = (load(source + stride * x) + predict(filter, left, up, corner)) & UINT8_MAX;
        corner = up;
        bytes pixel = __builtin_convertvector(left | opaque, bytes);
        memcpy(row + 4 * x, &pixel, sizeof pixel);
    }
}

static bool unfilter(const uint8_t *source, size_t stride, const uint8_t *above, ochre_image *image)
{
    size_t width = image->width;
    for (size_t y = 0; y < image->height; y++, source += 1 + stride * width) {
        uint8_t *row = (uint8_t *)image->pixels + y * 4 * width;
        /* A constant filter gives each its own loop. */
        switch (source[0]) {
        case FILTER_NONE: unfilter_row(FILTER_NONE, source + 1, stride, above, row, width); break;
        case FILTER_LEFT: unfilter_row(FILTER_LEFT, source + 1, stride, above, row, width); break;
        case FILTER_UP: unfilter_row(FILTER_UP, source + 1, stride, above, row, width); break;
        case FILTER_AVERAGE: unfilter_row(FILTER_AVERAGE, source + 1, stride, above, row, width); break;
        case FILTER_PAETH: unfilter_row(FILTER_PAETH, source + 1, stride, above, row, width); break;
        default: return false;
        }
        above = row;
    }
    return true;
}

static ochre_result inflate_all(const ochre_hooks *hooks, data_chunks data, uint8_t *result, size_t size)
{
    uint8_t *joined = data.count > 1 ? memory_resize(hooks, NULL, data.size, 1) : NULL;
    if (data.count > 1 && !joined) return OCHRE_ERROR_MEMORY;
    const uint8_t *chunk = data.first;
    for (size_t at = 0; joined && at < data.size; at += big_endian(chunk), chunk += CHUNK_OVERHEAD + big_endian(chunk))
        memcpy(joined + at, chunk + CHUNK_DATA, big_endian(chunk));

    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool is_whole = inflater && libdeflate_zlib_decompress(inflater, joined ? joined : data.first + CHUNK_DATA,
                                                           data.size, result, size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    memory_free(hooks, joined);
    return is_whole ? OCHRE_OK : OCHRE_ERROR_FORMAT;
}

ochre_result png_decode_quickly(const image_file *file, ochre_image *image)
{
    uint8_t color = file->bytes[HEADER_DEPTH + 1];
    if (memcmp(file->bytes + SIGNATURE_BYTES + 4, "IHDR", 4) != 0 || file->bytes[HEADER_DEPTH] != 8 ||
        file->bytes[HEADER_INTERLACE] != 0 || (color != COLOR_RGB && color != COLOR_RGBA))
        return OCHRE_ERROR_FORMAT;
    data_chunks data = find_data(file);
    if (data.count == 0) return OCHRE_ERROR_FORMAT;

    /* Fresh memory is slow to touch, so the filtered rows lie at the end of the pixels' own, where the finished rows
     * never catch up with them. After them comes the row of zeroes that lies above the first. */
    size_t stride = color == COLOR_RGB ? 3 : 4;
    size_t row_size = 4 * (size_t)image->width;
    size_t end = (1 + row_size) * image->height;
    size_t filtered_size = (1 + stride * image->width) * image->height;
    uint8_t *memory = memory_resize(file->hooks, image->pixels, end + row_size, 1);
    if (!memory) return OCHRE_ERROR_MEMORY;
    image->pixels = memory;
    memset(memory + end, 0, row_size);
    TRY(inflate_all(file->hooks, data, memory + end - filtered_size, filtered_size));
    return unfilter(memory + end - filtered_size, stride, memory + end, image) ? OCHRE_OK : OCHRE_ERROR_FORMAT;
}
