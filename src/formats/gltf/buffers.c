/* Buffers and their views, with meshopt compression undone. */
#include "formats/gltf/json.h"
#include "formats/load/uri.h"

#include "base/parallel.h"

#include <inttypes.h>
#include <meshoptimizer.h>

enum {
    MAX_STRIDE_BYTES = 256
};

typedef enum meshopt_mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES,
} meshopt_mode;

typedef enum meshopt_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR,
} meshopt_filter;

static const char *const MODES[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const FILTERS[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};

static const char VIEW_LEFT_OUT[] = "what uses this view is left out";

typedef struct compressed_view {
    const json_t *json;
    byte_span source;
    gltf_view *view;
    uint8_t *decoded;
    uint32_t count, stride;
    meshopt_mode mode;
    meshopt_filter filter;
} compressed_view;

typedef struct buffer_set {
    gltf_reader *reader;
    const json_t *json;
    byte_span *loaded;
    uint64_t *declared_sizes;
    uint32_t count;
    compressed_view *compressed;
    uint32_t compressed_count;
} buffer_set;

/* A buffer is read when a view first needs it, so the fallback of a compressed file never is. */
static bool load_buffer(buffer_set *buffers, uint32_t index)
{
    if (buffers->loaded[index].data) return true;
    gltf_reader *reader = buffers->reader;
    const json_t *json = json_array_get(buffers->json, index);
    byte_span bytes = reader->binary_chunk;
    bool in_chunk = index == 0 && bytes.data && !gltf_member(reader, json, "uri");
    if (!in_chunk && !uri_fetch(reader->load, json, gltf_text(reader, json, "uri", NULL), URI_BUFFER, &bytes))
        return false;
    gltf_require(reader, json, "byteLength", "the data's length is used");
    buffers->declared_sizes[index] = gltf_size(reader, json, "byteLength");
    buffers->loaded[index] = (byte_span){bytes.data ? bytes.data : (const uint8_t *)"", bytes.size};
    return loader_ok(reader->load);
}

/* A buffer that is shorter than it says has been cut if a view needs the rest, and otherwise has a wrong length. */
static bool check_length(buffer_set *buffers, uint32_t index, uint64_t end)
{
    loader *load = buffers->reader->load;
    const json_t *json = json_array_get(buffers->json, index);
    uint64_t declared = buffers->declared_sizes[index];
    size_t size = buffers->loaded[index].size;
    if (end > size && declared > size)
        return LOAD_INVALID(load, json, "byteLength", "is %" PRIu64 ", but the data has %zu bytes", declared, size);
    if (declared > size || (declared > 0 && end > declared && end <= size))
        loader_defect(load, "the data's length is used", json, "byteLength",
                      "is %" PRIu64 ", but the data has %zu bytes", declared, size);
    return true;
}

static bool read_range(buffer_set *buffers, const json_t *json, byte_span *out)
{
    gltf_reader *reader = buffers->reader;
    uint32_t index = gltf_required_index(reader, json, "buffer", "buffer", buffers->count, VIEW_LEFT_OUT);
    uint64_t offset = gltf_size(reader, json, "byteOffset");
    uint64_t end = offset + gltf_size(reader, json, "byteLength");
    if (index == OCHRE_NONE || !load_buffer(buffers, index) || !check_length(buffers, index, end)) return false;

    byte_span buffer = buffers->loaded[index];
    if (end > buffer.size)
        loader_defect(reader->load, offset < buffer.size ? "it ends with the buffer" : VIEW_LEFT_OUT, json, NULL,
                      "ends at byte %" PRIu64 ", past the %zu of buffer %u", end, buffer.size, index);
    if (end > buffer.size && offset >= buffer.size) return false;
    if (!gltf_require(reader, json, "byteLength", "the view ends with the buffer")) end = buffer.size;
    *out = (byte_span){buffer.data + offset, MIN(end, buffer.size) - offset};
    return true;
}

/* KHR_meshopt_compression's colour filter, and its version 1 of the attributes' encoding, need 0.25. */
#if MESHOPTIMIZER_VERSION >= 250
#define UNFILTER_COLOR meshopt_decodeFilterColor
#else
#define UNFILTER_COLOR NULL
#endif

static bool needs_newer_decoder(const compressed_view *view)
{
    const uint8_t version_1_header = 0xa1;
    bool is_version_1 = view->mode == MODE_ATTRIBUTES && view->source.size && view->source.data[0] == version_1_header;
    return (is_version_1 || view->filter == FILTER_COLOR) && MESHOPTIMIZER_VERSION < 250;
}

/* The decoder asserts these. */
static bool stride_suits(const compressed_view *view)
{
    if (view->mode != MODE_ATTRIBUTES) return view->filter == FILTER_NONE && (view->stride == 2 || view->stride == 4);
    if (view->filter == FILTER_QUATERNION) return view->stride == 8;
    if (view->filter == FILTER_OCTAHEDRAL || view->filter == FILTER_COLOR)
        return view->stride == 4 || view->stride == 8;
    return view->stride > 0 && view->stride <= MAX_STRIDE_BYTES && view->stride % 4 == 0;
}

static bool plan_decoding(buffer_set *buffers, const json_t *json, gltf_view *out)
{
    gltf_reader *reader = buffers->reader;
    compressed_view *view = &buffers->compressed[buffers->compressed_count];
    *view = (compressed_view){
        .json = json,
        .view = out,
        .count = gltf_uint(reader, json, "count", 0),
        .stride = gltf_uint(reader, json, "byteStride", 0),
        .mode = gltf_choice(reader, json, "mode", MODES, MODE_ATTRIBUTES),
        .filter = gltf_choice(reader, json, "filter", FILTERS, FILTER_NONE),
    };
    if (!gltf_require(reader, json, "mode", VIEW_LEFT_OUT) || !read_range(buffers, json, &view->source)) return false;
    if (needs_newer_decoder(view))
        return LOAD_FAIL(reader->load, OCHRE_ERROR_UNSUPPORTED, json, NULL,
                         "needs meshoptimizer 0.25 or later, and Ochre was built with an older one");
    if (!stride_suits(view))
        return LOAD_DEFECT(reader->load, VIEW_LEFT_OUT, json, "byteStride", "%u does not suit mode %s with filter %s",
                           view->stride, MODES[view->mode], FILTERS[view->filter]);
    if (view->count == 0 || (view->mode == MODE_TRIANGLES && view->count % 3))
        return LOAD_DEFECT(reader->load, VIEW_LEFT_OUT, json, "count", "%u does not suit mode %s", view->count,
                           MODES[view->mode]);

    view->decoded = SCRATCH(reader->load, json, uint8_t, (uint64_t)view->count * view->stride);
    buffers->compressed_count++;
    out->bytes = (byte_span){view->decoded, (size_t)view->count * view->stride};
    return view->decoded != NULL;
}

static void decode_view(void *user, uint32_t index)
{
    static int (*const DECODERS[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const UNFILTERS[])(void *, size_t, size_t) = {NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                                                                meshopt_decodeFilterExp, UNFILTER_COLOR};
    buffer_set *buffers = user;
    const compressed_view *view = &buffers->compressed[index];
    view->view->broken =
        DECODERS[view->mode](view->decoded, view->count, view->stride, view->source.data, view->source.size) != 0;
    if (view->view->broken)
        loader_defect(buffers->reader->load, VIEW_LEFT_OUT, view->json, NULL, "the compressed data is damaged");
    else if (view->filter != FILTER_NONE)
        UNFILTERS[view->filter](view->decoded, view->count, view->stride);
}

static bool read_view(buffer_set *buffers, const json_t *json, gltf_view *view)
{
    gltf_reader *reader = buffers->reader;
    view->stride = gltf_uint(reader, json, "byteStride", 0);
    const json_t *compression = gltf_object(reader, json, "extensions.KHR_meshopt_compression");
    if (!compression) compression = gltf_object(reader, json, "extensions.EXT_meshopt_compression");
    return compression ? plan_decoding(buffers, compression, view) : read_range(buffers, json, &view->bytes);
}

bool gltf_read_buffers(gltf_reader *reader)
{
    buffer_set buffers = {.reader = reader};
    buffers.json = gltf_objects(reader, reader->root, "buffers", &buffers.count);
    const json_t *views = gltf_objects(reader, reader->root, "bufferViews", &reader->view_count);
    buffers.loaded = SCRATCH(reader->load, buffers.json, byte_span, buffers.count);
    buffers.declared_sizes = SCRATCH(reader->load, buffers.json, uint64_t, buffers.count);
    buffers.compressed = SCRATCH(reader->load, views, compressed_view, reader->view_count);
    reader->views = SCRATCH(reader->load, views, gltf_view, reader->view_count);
    if (!loader_ok(reader->load)) return false;

    for (uint32_t i = 0; i < reader->view_count && loader_ok(reader->load); i++)
        reader->views[i].broken = !read_view(&buffers, json_array_get(views, i), &reader->views[i]);
    if (!loader_ok(reader->load)) return false;
    parallel_for(&reader->load->hooks, buffers.compressed_count, decode_view, &buffers);
    return loader_ok(reader->load);
}
