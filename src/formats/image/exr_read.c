#include "base/common.h"
#include "formats/image/codecs.h"

#if OCHRE_OPENEXR
#include "base/half.h"
#include "base/parallel.h"
#include "formats/image/exr.h"

#include <string.h>

enum {
    MAX_BANDS = 64, /* each is a run of chunks that shares one decoder's buffers */
    ABSENT = -1,
};

typedef struct exr_reader {
    exr_problem problem;
    const image_file *file;
    exr_context_t context;
    ochre_image *image;
    int sources[4]; /* the channel behind red, green, blue and alpha, or ABSENT */
    bool is_grey, is_tiled;
    int top;
    uint32_t chunk_width, chunk_height, band_count;
} exr_reader;

static int64_t read_bytes(exr_const_context_t context, void *user, void *buffer, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t on_error)
{
    (void)context, (void)on_error;
    const image_file *file = ((const exr_reader *)user)->file;
    if (offset >= file->size) return 0;
    size = MIN(size, file->size - offset);
    memcpy(buffer, file->bytes + offset, size);
    return (int64_t)size;
}

static int64_t query_size(exr_const_context_t context, void *user)
{
    (void)context;
    return (int64_t)((const exr_reader *)user)->file->size;
}

static ochre_result check(exr_reader *reader, exr_result_t code)
{
    if (exr_note(&reader->problem, code, NULL)) return OCHRE_OK;
    if (code == EXR_ERR_OUT_OF_MEMORY)
        return FAIL(reader->file->hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", reader->file->name);
    return FAIL_DAMAGED(reader->file, "or truncated OpenEXR", reader->problem.cause);
}

static ochre_result refuse(const exr_reader *reader, const char *what)
{
    return FAIL(reader->file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: an OpenEXR file with %s is not supported",
                reader->file->name, what);
}

/* `layer` is any channel's name in the layer: "diffuse.R" and "G" find "diffuse.G". */
static int find_channel(const exr_attr_chlist_t *channels, const char *layer, const char *name)
{
    const char *dot = strrchr(layer, '.');
    size_t prefix = dot ? dot + 1 - layer : 0;
    for (int i = 0; i < channels->num_channels; i++) {
        const char *candidate = channels->entries[i].name.str;
        if (strncmp(candidate, layer, prefix) == 0 && strcmp(candidate + prefix, name) == 0) return i;
    }
    return ABSENT;
}

/* The unnamed layer if it has colour or luminance, or else the first layer with red. */
static const char *choose_layer(const exr_attr_chlist_t *channels)
{
    if (find_channel(channels, "", "R") != ABSENT || find_channel(channels, "", "Y") != ABSENT) return "";
    for (int i = 0; i < channels->num_channels; i++) {
        const char *name = channels->entries[i].name.str;
        const char *dot = strrchr(name, '.');
        if (dot && strcmp(dot, ".R") == 0) return name;
    }
    return "";
}

static ochre_result choose_channels(exr_reader *reader, const exr_attr_chlist_t *channels)
{
    static const char *const names[] = {"R", "G", "B", "A"};
    const char *layer = choose_layer(channels);
    int *sources = reader->sources;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        sources[i] = find_channel(channels, layer, names[i]);

    if (channels->num_channels == 1) {
        sources[0] = 0;
        sources[1] = sources[2] = sources[3] = ABSENT;
        reader->is_grey = true;
    } else if (sources[0] == ABSENT && sources[1] == ABSENT && sources[2] == ABSENT) {
        if (find_channel(channels, layer, "RY") != ABSENT) return refuse(reader, "luminance and chroma channels");
        sources[0] = find_channel(channels, layer, "Y");
        if (sources[0] == ABSENT) return refuse(reader, "no channel named R, G, B or Y");
        reader->is_grey = true;
    }

    reader->image->format = OCHRE_RGBA16F;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (sources[i] == ABSENT) continue;
        const exr_attr_chlist_entry_t *channel = &channels->entries[sources[i]];
        if (channel->x_sampling != 1 || channel->y_sampling != 1) return refuse(reader, "subsampled channels");
        if (channel->pixel_type != EXR_PIXEL_HALF) reader->image->format = OCHRE_RGBA32F;
    }
    return OCHRE_OK;
}

static ochre_result read_chunk_size(exr_reader *reader)
{
    if (reader->is_tiled)
        return check(reader, exr_get_tile_descriptor(reader->context, 0, &reader->chunk_width, &reader->chunk_height,
                                                     NULL, NULL));
    int32_t rows;
    TRY(check(reader, exr_get_scanlines_per_chunk(reader->context, 0, &rows)));
    reader->chunk_width = reader->image->width;
    reader->chunk_height = rows;
    return OCHRE_OK;
}

static ochre_result read_header(exr_reader *reader)
{
    exr_storage_t storage;
    exr_attr_box2i_t window;
    const exr_attr_chlist_t *channels;
    TRY(check(reader, exr_get_storage(reader->context, 0, &storage)));
    TRY(check(reader, exr_get_data_window(reader->context, 0, &window)));
    TRY(check(reader, exr_get_channels(reader->context, 0, &channels)));
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED) return refuse(reader, "deep data");
    TRY(choose_channels(reader, channels));

    ochre_image *image = reader->image;
    image->width = (uint32_t)window.max.x - (uint32_t)window.min.x + 1;
    image->height = (uint32_t)window.max.y - (uint32_t)window.min.y + 1;
    reader->top = window.min.y;
    reader->is_tiled = storage == EXR_STORAGE_TILED;
    TRY(read_chunk_size(reader));
    /* The channels that we leave out are decompressed too. */
    if (channels->num_channels > 4)
        TRY(image_check_expansion(reader->file, (double)image->width * image->height * channels->num_channels * 4));
    return image_allocate_for_file(reader->file, image);
}

/* Fills in the components that the file does not have. Inlined for each `size`, the copies are single moves. */
static inline void complete_row(const exr_reader *reader, uint8_t *row, size_t count, const void *one, size_t size)
{
    for (size_t target = 0; target < 4; target++) {
        if (reader->sources[target] != ABSENT) continue;
        for (uint8_t *texel = row; texel < row + count * size * 4; texel += size * 4) {
            if (target == 3)
                memcpy(texel + target * size, one, size);
            else if (reader->is_grey)
                memcpy(texel + target * size, texel, size);
            else
                memset(texel + target * size, 0, size);
        }
    }
}

static void complete_chunk(const exr_reader *reader, const exr_chunk_info_t *chunk, size_t left, size_t top)
{
    const ochre_image *image = reader->image;
    const uint16_t half_one = half_from_float(1);
    const float float_one = 1;
    for (size_t y = top; y < top + chunk->height; y++) {
        size_t first = (y * image->width + left) * 4;
        if (image->format == OCHRE_RGBA16F)
            complete_row(reader, (uint8_t *)image->pixels + first * 2, chunk->width, &half_one, sizeof half_one);
        else
            complete_row(reader, (uint8_t *)image->pixels + first * 4, chunk->width, &float_one, sizeof float_one);
    }
}

static exr_result_t decode_chunk(const exr_reader *reader, exr_decode_pipeline_t *decoder, uint32_t column,
                                 uint32_t row)
{
    exr_const_context_t context = reader->context;
    uint32_t left = column * reader->chunk_width;
    uint32_t top = row * reader->chunk_height;
    exr_chunk_info_t chunk;
    exr_result_t code = reader->is_tiled ? exr_read_tile_chunk_info(context, 0, (int)column, (int)row, 0, 0, &chunk)
                                         : exr_read_scanline_chunk_info(context, 0, reader->top + (int)top, &chunk);
    if (code != EXR_ERR_SUCCESS) return code;
    code = decoder->channels ? exr_decoding_update(context, 0, &chunk, decoder)
                             : exr_decoding_initialize(context, 0, &chunk, decoder);
    if (code != EXR_ERR_SUCCESS) return code;

    for (size_t component = 0; component < 4; component++) {
        int source = reader->sources[component];
        if (source != ABSENT) exr_bind_channel(&decoder->channels[source], reader->image, component, left, top);
    }
    code = exr_decoding_choose_default_routines(context, 0, decoder);
    if (code == EXR_ERR_SUCCESS) code = exr_decoding_run(context, 0, decoder);
    if (code == EXR_ERR_SUCCESS) complete_chunk(reader, &chunk, left, top);
    return code;
}

static void decode_band(void *user, uint32_t band)
{
    exr_reader *reader = user;
    uint32_t columns = divide_up(reader->image->width, reader->chunk_width);
    uint32_t rows = divide_up(reader->image->height, reader->chunk_height);
    uint32_t end = rows * (band + 1) / reader->band_count * columns;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    for (uint32_t i = rows * band / reader->band_count * columns; i < end && !reader->problem.code; i++)
        exr_note(&reader->problem, decode_chunk(reader, &decoder, i % columns, i / columns), NULL);
    exr_decoding_destroy(reader->context, &decoder);
}

static ochre_result read_image(exr_reader *reader)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = reader;
    setup.error_handler_fn = exr_keep_error;
    setup.read_fn = read_bytes;
    setup.size_fn = query_size;
    setup.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    TRY(check(reader, exr_start_read(&reader->context, reader->file->name, &setup)));
    TRY(read_header(reader));

    /* The library may have complained of an attribute that it could do without. */
    reader->problem.code = EXR_ERR_SUCCESS;
    reader->band_count = MIN(divide_up(reader->image->height, reader->chunk_height), MAX_BANDS);
    parallel_for(reader->file->hooks, reader->band_count, decode_band, reader);
    return check(reader, reader->problem.code);
}

ochre_result decode_exr(const image_file *file, ochre_image *out)
{
    exr_reader reader = {.file = file, .image = out};
    ochre_result result = read_image(&reader);
    exr_finish(&reader.context);
    return result;
}

#else

ochre_result decode_exr(const image_file *file, ochre_image *out)
{
    (void)out;
    return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: OpenEXR needs a build with OCHRE_OPENEXR on", file->name);
}

#endif
