/* libpng compresses on one core, which takes far longer than rendering the picture. Here each strip of rows is
 * deflated on its own core and ends on a byte, so that the strips join into one stream (the method of pigz). */
#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/image/deflate.h"
#include "formats/image/writers.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

enum {
    MAX_STRIPS = 32,
    CHUNK_PREFIX_BYTES = 8,    /* length and type */
    CHUNK_OVERHEAD_BYTES = 12, /* those and the checksum */
    FRAMING_BYTES = 128,       /* everything in the file but the strips */
    VECTOR_BYTES = 16,         /* a loop of a fixed length becomes one instruction */
    FILTER_UP = 2,
    COLOR_TYPE_GREY = 0,
    COLOR_TYPE_RGBA = 6,
};

static const size_t TEXEL_BYTES[] = {[PNG_OF_COLORS] = 4, [PNG_OF_DATA] = 4, [PNG_OF_GREY16] = 2, [PNG_OF_RGBA16] = 8};

typedef struct strip {
    uint32_t first_row, end_row;
    uint8_t *filtered; /* room for a piece */
    uint8_t *chunk;
    size_t chunk_size;
    uint32_t adler;
} strip;

typedef struct png_writer {
    const ochre_image *image;
    png_content content;
    size_t row_size;
    uint32_t piece_rows; /* that are deflated at once */
    uint32_t strip_count;
    strip strips[MAX_STRIPS];
} png_writer;

static void put_big_endian(uint8_t *bytes, size_t value)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Frames the `size` bytes of data that are already in place, and returns the size of the whole chunk. */
static size_t seal_chunk(uint8_t *chunk, const char type[4], size_t size)
{
    put_big_endian(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_PREFIX_BYTES + size, libdeflate_crc32(0, chunk + 4, size + 4));
    return size + CHUNK_OVERHEAD_BYTES;
}

static size_t put_chunk(uint8_t *chunk, const char type[4], const void *data, size_t size)
{
    memcpy(chunk + CHUNK_PREFIX_BYTES, data, size);
    return seal_chunk(chunk, type, size);
}

static void filter_row(const png_writer *writer, uint32_t y, uint8_t *restrict filtered)
{
    size_t size = writer->row_size;
    const uint8_t *row = (const uint8_t *)writer->image->pixels + y * size;
    *filtered++ = FILTER_UP;
    if (y == 0) {
        memcpy(filtered, row, size);
        return;
    }
    const uint8_t *above = row - size;
    size_t i = 0;
    for (; i + VECTOR_BYTES <= size; i += VECTOR_BYTES) {
        for (size_t lane = 0; lane < VECTOR_BYTES; lane++)
            filtered[i + lane] = (uint8_t)(row[i + lane] - above[i + lane]);
    }
    for (; i < size; i++)
        filtered[i] = (uint8_t)(row[i] - above[i]);
}

static void compress_strip(void *user, uint32_t index)
{
    png_writer *writer = user;
    strip *strip = &writer->strips[index];
    size_t size = 0;
    strip->adler = 1;
    for (uint32_t top = strip->first_row; top < strip->end_row; top += writer->piece_rows) {
        size_t filtered = 0;
        for (uint32_t y = top; y < MIN(top + writer->piece_rows, strip->end_row); y++, filtered += writer->row_size + 1)
            filter_row(writer, y, strip->filtered + filtered);
        strip->adler = libdeflate_adler32(strip->adler, strip->filtered, filtered);
        size += deflate_blocks(strip->filtered, filtered, strip->chunk + CHUNK_PREFIX_BYTES + size);
    }
    strip->chunk_size = seal_chunk(strip->chunk, "IDAT", size);
}

/* The chunks lie in `file`, at or after the places that they move to. */
static size_t join_strips(const png_writer *writer, uint8_t *file)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t perceptual_intent[] = {0};
    bool is_grey = writer->content == PNG_OF_GREY16;
    uint8_t header[13] = {
        [8] = is_grey || writer->content == PNG_OF_RGBA16 ? 16 : 8, [9] = is_grey ? COLOR_TYPE_GREY : COLOR_TYPE_RGBA};
    put_big_endian(header, writer->image->width);
    put_big_endian(header + 4, writer->image->height);

    memcpy(file, signature, sizeof signature);
    size_t size = sizeof signature;
    size += put_chunk(file + size, "IHDR", header, sizeof header);
    if (writer->content == PNG_OF_COLORS) size += put_chunk(file + size, "sRGB", perceptual_intent, 1);
    zlib_put_header(file + size + CHUNK_PREFIX_BYTES);
    size += seal_chunk(file + size, "IDAT", ZLIB_HEADER_BYTES);
    uLong adler = adler32(0, NULL, 0);
    for (uint32_t i = 0; i < writer->strip_count; i++) {
        const strip *strip = &writer->strips[i];
        memmove(file + size, strip->chunk, strip->chunk_size);
        size += strip->chunk_size;
        adler = adler32_combine(adler, strip->adler,
                                (z_off_t)((strip->end_row - strip->first_row) * (writer->row_size + 1)));
    }
    zlib_put_trailer((uint32_t)adler, file + size + CHUNK_PREFIX_BYTES);
    size += seal_chunk(file + size, "IDAT", ZLIB_TRAILER_BYTES);
    return size + seal_chunk(file + size, "IEND", 0);
}

ochre_result save_png(const ochre_hooks *hooks, const ochre_image *image, png_content content, const char *path)
{
    /* The strips follow the image and not the machine, so the same image always gives the same file. */
    png_writer writer = {image, content, (size_t)image->width * TEXEL_BYTES[content]};
    writer.piece_rows = (uint32_t)CLAMP(DEFLATE_PIECE_BYTES / (writer.row_size + 1), 1, image->height);
    uint32_t piece_count = divide_up(image->height, writer.piece_rows);
    uint32_t strip_pieces = divide_up(piece_count, MAX_STRIPS);
    writer.strip_count = divide_up(piece_count, strip_pieces);

    size_t piece_size = writer.piece_rows * (writer.row_size + 1);
    size_t strip_room = strip_pieces * deflate_bound(piece_size) + CHUNK_OVERHEAD_BYTES + piece_size;
    uint8_t *file = memory_resize(hooks, NULL, FRAMING_BYTES + writer.strip_count * strip_room, 1);
    if (!file) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0, rows = strip_pieces * writer.piece_rows; i < writer.strip_count; i++) {
        uint8_t *room = file + FRAMING_BYTES + i * strip_room;
        writer.strips[i] = (strip){i * rows, MIN((i + 1) * rows, image->height), room, room + piece_size};
    }
    parallel_for(hooks, writer.strip_count, compress_strip, &writer);
    ochre_result result = file_write(hooks, path, file, join_strips(&writer, file));
    memory_free(hooks, file);
    return result;
}
