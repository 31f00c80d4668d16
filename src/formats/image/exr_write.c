#include "base/common.h"
#include "formats/image/writers.h"

#if OCHRE_OPENEXR
#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/image/deflate.h"
#include "formats/image/exr.h"

#include <libdeflate.h>
#include <string.h>

enum {
    CHUNK_ROWS = 16,   /* fixed by ZIP compression */
    ROUND_CHUNKS = 32, /* compressed in parallel, then written in order */
    VECTOR_BYTES = 16, /* a loop of a fixed length becomes a few instructions */
    HEADER_BYTES = 4096,
    CHUNK_OVERHEAD_BYTES = 16, /* its row, its size and its entry in the table */
};

static size_t channel_count(const ochre_image *image)
{
    return image->format == OCHRE_R32F ? 1 : 4;
}

/* In the file's order, which is alphabetical. */
static const char *channel_name(const ochre_image *image, size_t index)
{
    static const char *const names[] = {"A", "B", "G", "R"};
    return channel_count(image) == 1 ? "Y" : names[index];
}

typedef struct stored_chunk {
    const void *bytes;
    size_t size;
} stored_chunk;

typedef struct exr_writer {
    exr_problem problem;
    const ochre_hooks *hooks;
    const ochre_image *image;
    exr_context_t context;
    uint8_t *bytes;
    size_t size, capacity;
    exr_encode_pipeline_t encoders[ROUND_CHUNKS];
    stored_chunk chunks[ROUND_CHUNKS];
    uint8_t *scratch;
    size_t scratch_size; /* of each chunk */
} exr_writer;

static int64_t write_bytes(exr_const_context_t context, void *user, const void *bytes, uint64_t size, uint64_t offset,
                           exr_stream_error_func_ptr_t on_error)
{
    (void)context, (void)on_error;
    exr_writer *writer = user;
    if (offset + size > writer->capacity) return -1;
    memcpy(writer->bytes + offset, bytes, size);
    writer->size = MAX(writer->size, offset + size);
    return (int64_t)size;
}

static bool succeeds(exr_writer *writer, exr_result_t code)
{
    return exr_note(&writer->problem, code, NULL);
}

static bool write_header(exr_writer *writer, const char *path)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = writer;
    setup.write_fn = write_bytes;
    setup.error_handler_fn = exr_keep_error;
    const ochre_image *image = writer->image;
    int part;
    bool ok = succeeds(writer, exr_start_write(&writer->context, path, EXR_WRITE_FILE_DIRECTLY, &setup)) &&
              succeeds(writer, exr_add_part(writer->context, NULL, EXR_STORAGE_SCANLINE, &part)) &&
              succeeds(writer, exr_initialize_required_attr_simple(writer->context, 0, (int32_t)image->width,
                                                                   (int32_t)image->height, EXR_COMPRESSION_ZIP));
    for (size_t i = 0; i < channel_count(image) && ok; i++)
        ok = succeeds(writer, exr_add_channel(writer->context, 0, channel_name(image, i), exr_pixel_type(image),
                                              EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    return ok && succeeds(writer, exr_write_header(writer->context));
}

static exr_result_t leave_for_later(exr_encode_pipeline_t *encoder)
{
    (void)encoder;
    return EXR_ERR_SUCCESS;
}

static bool prepare_chunk(exr_writer *writer, exr_encode_pipeline_t *encoder, uint32_t top)
{
    exr_chunk_info_t chunk;
    if (!succeeds(writer, exr_write_scanline_chunk_info(writer->context, 0, (int)top, &chunk))) return false;
    exr_result_t code = encoder->channels ? exr_encoding_update(writer->context, 0, &chunk, encoder)
                                          : exr_encoding_initialize(writer->context, 0, &chunk, encoder);
    if (!succeeds(writer, code)) return false;
    size_t count = channel_count(writer->image);
    for (size_t i = 0; i < count; i++)
        exr_bind_channel(&encoder->channels[i], writer->image, count - 1 - i, 0, top);
    code = exr_encoding_choose_default_routines(writer->context, 0, encoder);
    encoder->compress_fn = leave_for_later;
    encoder->yield_until_ready_fn = leave_for_later;
    encoder->write_fn = leave_for_later;
    return succeeds(writer, code);
}

/* OpenEXR's ZIP puts the even bytes before the odd ones, and stores each less the one before it, plus 128. */
static void predict(const uint8_t *restrict bytes, size_t size, uint8_t *restrict even, uint8_t *restrict odd)
{
    even[0] = bytes[0];
    odd[0] = (uint8_t)(bytes[1] - bytes[size - 2] + 128);
    size_t i = 1;
    for (; i + VECTOR_BYTES <= size / 2; i += VECTOR_BYTES) {
        uint8_t steps[2 * VECTOR_BYTES];
        for (size_t lane = 0; lane < sizeof steps; lane++)
            steps[lane] = (uint8_t)(bytes[2 * i + lane] - bytes[2 * i - 2 + lane] + 128);
        for (size_t lane = 0; lane < VECTOR_BYTES; lane++) {
            even[i + lane] = steps[2 * lane];
            odd[i + lane] = steps[2 * lane + 1];
        }
    }
    for (; i < size / 2; i++) {
        even[i] = (uint8_t)(bytes[2 * i] - bytes[2 * i - 2] + 128);
        odd[i] = (uint8_t)(bytes[2 * i + 1] - bytes[2 * i - 1] + 128);
    }
}

/* A chunk that would grow is stored as it is. */
static void compress_chunk(void *user, uint32_t index)
{
    exr_writer *writer = user;
    exr_encode_pipeline_t *encoder = &writer->encoders[index];
    if (!succeeds(writer, exr_encoding_run(writer->context, 0, encoder))) return;
    size_t size = encoder->packed_bytes;
    uint8_t *predicted = writer->scratch + index * writer->scratch_size;
    predict(encoder->packed_buffer, size, predicted, predicted + size / 2);
    uint8_t *stream = predicted + size;
    zlib_put_header(stream);
    size_t length = ZLIB_HEADER_BYTES + deflate_blocks(predicted, size, stream + ZLIB_HEADER_BYTES);
    zlib_put_trailer(libdeflate_adler32(1, predicted, size), stream + length);
    length += ZLIB_TRAILER_BYTES;
    writer->chunks[index] =
        length < size ? (stored_chunk){stream, length} : (stored_chunk){encoder->packed_buffer, size};
}

static void write_round(exr_writer *writer, uint32_t top)
{
    uint32_t count = MIN(divide_up(writer->image->height - top, CHUNK_ROWS), ROUND_CHUNKS);
    for (uint32_t i = 0; i < count; i++) {
        if (!prepare_chunk(writer, &writer->encoders[i], top + i * CHUNK_ROWS)) return;
    }
    parallel_for(writer->hooks, count, compress_chunk, writer);
    for (uint32_t i = 0; i < count && !writer->problem.code; i++) {
        succeeds(writer, exr_write_scanline_chunk(writer->context, 0, writer->encoders[i].chunk.start_y,
                                                  writer->chunks[i].bytes, writer->chunks[i].size));
    }
}

static void write_image(exr_writer *writer, const char *path)
{
    if (write_header(writer, path)) {
        for (uint32_t top = 0; top < writer->image->height && !writer->problem.code; top += ROUND_CHUNKS * CHUNK_ROWS)
            write_round(writer, top);
        for (uint32_t i = 0; i < ROUND_CHUNKS; i++)
            exr_encoding_destroy(writer->context, &writer->encoders[i]);
    }
    succeeds(writer, exr_finish(&writer->context));
}

ochre_result save_exr(const ochre_hooks *hooks, const ochre_image *image, const char *path)
{
    exr_writer writer = {.hooks = hooks, .image = image};
    size_t chunk_size = ochre_image_level_size(image->format, image->width, MIN(image->height, CHUNK_ROWS));
    writer.scratch_size = chunk_size + ZLIB_HEADER_BYTES + deflate_bound(chunk_size) + ZLIB_TRAILER_BYTES;
    size_t scratch_count = MIN(divide_up(image->height, CHUNK_ROWS), ROUND_CHUNKS);
    writer.capacity = HEADER_BYTES + ochre_image_level_size(image->format, image->width, image->height) +
                      divide_up(image->height, CHUNK_ROWS) * CHUNK_OVERHEAD_BYTES;
    writer.bytes = memory_resize(hooks, NULL, writer.capacity + scratch_count * writer.scratch_size, 1);
    if (!writer.bytes) return OCHRE_ERROR_MEMORY;
    writer.scratch = writer.bytes + writer.capacity;

    write_image(&writer, path);
    ochre_result result = writer.problem.code
                              ? FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot write: %s", path, writer.problem.cause)
                              : file_write(hooks, path, writer.bytes, writer.size);
    memory_free(hooks, writer.bytes);
    return result;
}

#else

ochre_result save_exr(const ochre_hooks *hooks, const ochre_image *image, const char *path)
{
    (void)image;
    return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED, "%s: OpenEXR needs a build with OCHRE_OPENEXR on", path);
}

#endif
