/* libpng compresses on one core, which takes far longer than rendering the picture. Here each strip of rows is
 * deflated on its own core and ends on a byte, so that the strips join into one stream (the method of pigz). */
#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/image/writers.h"

#include <string.h>
#include <zlib.h>

enum {
    MAX_STRIPS = 32,
    MIN_STRIP_BYTES = 128 * 1024,
    CHUNK_PREFIX_BYTES = 8,    /* length and type */
    CHUNK_OVERHEAD_BYTES = 12, /* those and the checksum */
    FLUSH_BYTES = 16,          /* the empty block that ends a strip */
    FRAMING_BYTES = 128,       /* everything in the file but the strips */
    VECTOR_BYTES = 16,         /* a loop of a fixed length becomes one instruction */
    FILTER_UP = 2,
    COLOR_TYPE_GREY = 0,
    COLOR_TYPE_RGBA = 6,
    DEFLATE_MEMORY_LEVEL = 8,
};

typedef struct strip {
    z_stream stream;
    uint32_t first_row, end_row;
    uint8_t *filtered_row;
    uint8_t *chunk;
    size_t chunk_size;
    uLong adler;
} strip;

typedef struct png_writer {
    const ochre_hooks *hooks;
    const ochre_image *image;
    png_content content;
    size_t row_size;
    uint32_t strip_count;
    strip strips[MAX_STRIPS];
    bool out_of_memory; /* already logged */
} png_writer;

static void *allocate(void *user, uInt count, uInt size)
{
    png_writer *writer = user;
    void *memory = writer->out_of_memory ? NULL : memory_resize(writer->hooks, NULL, count, size);
    writer->out_of_memory = !memory;
    return memory;
}

static void release(void *user, void *memory)
{
    const png_writer *writer = user;
    memory_free(writer->hooks, memory);
}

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
    put_big_endian(chunk + CHUNK_PREFIX_BYTES + size, crc32_z(0, chunk + 4, size + 4));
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
    int last_flush = index + 1 == writer->strip_count ? Z_FINISH : Z_SYNC_FLUSH;
    strip->stream.next_out = strip->chunk + CHUNK_PREFIX_BYTES;
    strip->adler = adler32(0, NULL, 0);
    for (uint32_t y = strip->first_row; y < strip->end_row; y++) {
        filter_row(writer, y, strip->filtered_row);
        strip->stream.next_in = strip->filtered_row;
        strip->stream.avail_in = (uInt)writer->row_size + 1;
        strip->adler = adler32(strip->adler, strip->stream.next_in, strip->stream.avail_in);
        deflate(&strip->stream, y + 1 == strip->end_row ? last_flush : Z_NO_FLUSH);
    }
    strip->chunk_size = seal_chunk(strip->chunk, "IDAT", strip->stream.total_out);
}

/* Allocates here, so that the hooks are only called from the caller's thread. */
static bool open_strip(png_writer *writer, uint32_t index)
{
    strip *strip = &writer->strips[index];
    strip->first_row = writer->image->height * index / writer->strip_count;
    strip->end_row = writer->image->height * (index + 1) / writer->strip_count;
    strip->stream = (z_stream){.zalloc = allocate, .zfree = release, .opaque = writer};
    if (deflateInit2(&strip->stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, DEFLATE_MEMORY_LEVEL, Z_RLE) != Z_OK)
        return false;

    size_t filtered_size = writer->row_size + 1;
    size_t capacity = deflateBound(&strip->stream, filtered_size * (strip->end_row - strip->first_row)) + FLUSH_BYTES;
    strip->filtered_row = memory_resize(writer->hooks, NULL, filtered_size + capacity + CHUNK_OVERHEAD_BYTES, 1);
    if (!strip->filtered_row) return false;
    strip->chunk = strip->filtered_row + filtered_size;
    strip->stream.avail_out = (uInt)capacity;
    return true;
}

static size_t join_strips(const png_writer *writer, uint8_t *file)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t zlib_header[] = {0x78, 0x01};
    static const uint8_t perceptual_intent[] = {0};
    bool is_grey = writer->content == PNG_OF_GREY16;
    uint8_t header[13] = {[8] = is_grey ? 16 : 8, [9] = is_grey ? COLOR_TYPE_GREY : COLOR_TYPE_RGBA};
    put_big_endian(header, writer->image->width);
    put_big_endian(header + 4, writer->image->height);

    memcpy(file, signature, sizeof signature);
    size_t size = sizeof signature;
    size += put_chunk(file + size, "IHDR", header, sizeof header);
    if (writer->content == PNG_OF_COLORS) size += put_chunk(file + size, "sRGB", perceptual_intent, 1);
    size += put_chunk(file + size, "IDAT", zlib_header, sizeof zlib_header);
    uLong adler = adler32(0, NULL, 0);
    for (uint32_t i = 0; i < writer->strip_count; i++) {
        const strip *strip = &writer->strips[i];
        memcpy(file + size, strip->chunk, strip->chunk_size);
        size += strip->chunk_size;
        adler = adler32_combine(adler, strip->adler, (z_off_t)strip->stream.total_in);
    }
    put_big_endian(file + size + CHUNK_PREFIX_BYTES, adler);
    size += seal_chunk(file + size, "IDAT", 4);
    return size + seal_chunk(file + size, "IEND", 0);
}

static ochre_result write_strips(png_writer *writer, const char *path)
{
    for (uint32_t i = 0; i < writer->strip_count; i++) {
        if (!open_strip(writer, i)) return OCHRE_ERROR_MEMORY;
    }
    parallel_for(writer->hooks, writer->strip_count, compress_strip, writer);

    size_t capacity = FRAMING_BYTES;
    for (uint32_t i = 0; i < writer->strip_count; i++)
        capacity += writer->strips[i].chunk_size;
    uint8_t *file = memory_resize(writer->hooks, NULL, capacity, 1);
    if (!file) return OCHRE_ERROR_MEMORY;
    ochre_result result = file_write(writer->hooks, path, file, join_strips(writer, file));
    memory_free(writer->hooks, file);
    return result;
}

ochre_result save_png(const ochre_hooks *hooks, const ochre_image *image, png_content content, const char *path)
{
    /* The strips follow the image and not the machine, so the same image always gives the same file. */
    png_writer writer = {.hooks = hooks, .image = image, .content = content};
    writer.row_size = (size_t)image->width * (content == PNG_OF_GREY16 ? 2 : 4);
    writer.strip_count = (uint32_t)CLAMP(writer.row_size * image->height / MIN_STRIP_BYTES, 1, MAX_STRIPS);
    ochre_result result = write_strips(&writer, path);
    for (uint32_t i = 0; i < writer.strip_count; i++) {
        deflateEnd(&writer.strips[i].stream);
        memory_free(hooks, writer.strips[i].filtered_row);
    }
    return result;
}
