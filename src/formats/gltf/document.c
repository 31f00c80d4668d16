/* The GLB container, the JSON, and what a file says about itself. */
#include "formats/gltf/json.h"

#include <string.h>

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    CHUNK_JSON = 0x4e4f534a,
    CHUNK_BINARY = 0x004e4942,
};

static uint32_t read_word(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool split_glb(gltf_reader *reader, byte_span file, byte_span *text)
{
    if (file.size < GLB_HEADER_BYTES) return LOAD_INVALID(reader->load, NULL, NULL, "the GLB header is cut short");
    uint32_t version = read_word(file.data + 4);
    size_t length = read_word(file.data + 8);
    if (version != 2)
        return LOAD_FAIL(reader->load, OCHRE_ERROR_UNSUPPORTED, NULL, NULL, "GLB version %u; only 2 can be read",
                         version);
    if (length > file.size)
        return LOAD_INVALID(reader->load, NULL, NULL, "cut short: its header says %zu bytes, and it has %zu", length,
                            file.size);

    *text = (byte_span){0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length;) {
        byte_span chunk = {file.data + at + CHUNK_HEADER_BYTES, read_word(file.data + at)};
        uint32_t type = read_word(file.data + at + 4);
        size_t end = at + CHUNK_HEADER_BYTES + chunk.size;
        if (end > length && end <= file.size) {
            loader_defect(reader->load, "the file's length is used", NULL, NULL,
                          "its header says %zu bytes, and it has %zu", length, file.size);
            length = file.size;
        }
        if (end > length)
            return LOAD_INVALID(reader->load, NULL, NULL, "the GLB chunk at byte %zu runs past the end", at);
        if (type == CHUNK_JSON && !text->data) *text = chunk;
        if (type == CHUNK_BINARY && !reader->binary_chunk.data) reader->binary_chunk = chunk;
        at = end;
    }
    /* Some exporters pad with zeros where spaces belong. */
    while (text->size && !text->data[text->size - 1])
        text->size--;
    return text->data || LOAD_INVALID(reader->load, NULL, NULL, "the GLB has no JSON chunk");
}

static bool check_version(gltf_reader *reader)
{
    const json_t *given = json_object_get(json_object_get(reader->root, "asset"), "version");
    if (!json_is_string(given) && json_number_value(given) != 2)
        return LOAD_INVALID(reader->load, NULL, "asset.version", "%s", given ? "must be \"2.0\"" : "is missing");
    const char *version = gltf_text(reader, reader->root, "asset.version", "2.0");
    const char *least = gltf_text(reader, reader->root, "asset.minVersion", "2.0");
    bool is_two = version[0] == '2' && (version[1] == '.' || !version[1]);
    if (is_two && strcmp(least, "2.1") < 0) return true;
    return LOAD_FAIL(reader->load, OCHRE_ERROR_UNSUPPORTED, NULL, is_two ? "asset.minVersion" : "asset.version",
                     "glTF %s; only 2.0 can be read", is_two ? least : version);
}

bool gltf_read_document(gltf_reader *reader, byte_span file)
{
    byte_span text = file;
    if (file.size >= 4 && memcmp(file.data, "glTF", 4) == 0 && !split_glb(reader, file, &text)) return false;
    if (!gltf_parse(reader, text) || !check_version(reader)) return false;

    ochre_contents *shown = &reader->builder->contents->shown;
    shown->generator = loader_keep_text(reader->load, gltf_text(reader, reader->root, "asset.generator", ""));
    shown->copyright = loader_keep_text(reader->load, gltf_text(reader, reader->root, "asset.copyright", ""));
    double center[3] = {0};
    gltf_doubles(reader, reader->root, "extensions.CESIUM_RTC.center", center, 3);
    shown->map_offset = ochre_dv3(center[0], center[1], center[2]);
    return gltf_read_extensions(reader);
}
