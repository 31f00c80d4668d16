/* The GLB container, the JSON, and what a file says about itself. */
#include "formats/gltf/json.h"

#include <string.h>

enum {
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    CHUNK_JSON = 0x4e4f534a,
    CHUNK_BINARY = 0x004e4942,
    MAX_JSON_DEPTH = 512,
};

static const char *const SUPPORTED_EXTENSIONS[] = {
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu", /* judged image by image */
    "KHR_texture_transform",
    "KHR_xmp_json_ld", /* only metadata */
};

static uint32_t read_word(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool split_glb(gltf_reader *reader, gltf_bytes file, gltf_bytes *text)
{
    if (file.size < GLB_HEADER_BYTES) return GLTF_INVALID(reader, NULL, NULL, "the GLB header is cut short");
    uint32_t version = read_word(file.data + 4);
    size_t length = read_word(file.data + 8);
    if (version != 2)
        return GLTF_FAIL(reader, OCHRE_ERROR_UNSUPPORTED, NULL, NULL, "GLB version %u; only 2 can be read", version);
    if (length > file.size)
        return GLTF_INVALID(reader, NULL, NULL, "cut short: its header says %zu bytes, and it has %zu", length,
                            file.size);

    *text = (gltf_bytes){0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length;) {
        gltf_bytes chunk = {file.data + at + CHUNK_HEADER_BYTES, read_word(file.data + at)};
        uint32_t type = read_word(file.data + at + 4);
        if (chunk.size > length - at - CHUNK_HEADER_BYTES)
            return GLTF_INVALID(reader, NULL, NULL, "the GLB chunk at byte %zu runs past the end", at);
        if (type == CHUNK_JSON && !text->data) *text = chunk;
        if (type == CHUNK_BINARY && !reader->binary_chunk.data) reader->binary_chunk = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    /* Some exporters pad with zeros where spaces belong. */
    while (text->size && !text->data[text->size - 1])
        text->size--;
    return text->data || GLTF_INVALID(reader, NULL, NULL, "the GLB has no JSON chunk");
}

/* The parser's tree is many times the size of the text, and it takes no hooks, so it is priced beforehand. */
static bool afford_json(gltf_reader *reader, gltf_bytes text)
{
    static const uint8_t TREE_BYTES[256] = {['{'] = 224, ['['] = 176, [':'] = 128, [','] = 48};
    uint64_t bytes = 2 * (uint64_t)text.size;
    int64_t depth = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t character = text.data[at];
        if (character == '"')
            for (at++; at < text.size && text.data[at] != '"'; at++)
                at += text.data[at] == '\\';
        bytes += TREE_BYTES[character];
        depth += (character == '{' || character == '[') - (character == '}' || character == ']');
        if (depth > MAX_JSON_DEPTH)
            return GLTF_FAIL(reader, OCHRE_ERROR_LIMIT, NULL, NULL, "its JSON nests past the limit of %d levels",
                             MAX_JSON_DEPTH);
    }
    return gltf_spend(reader, NULL, (double)bytes);
}

static bool parse(gltf_reader *reader, gltf_bytes text)
{
    static const char BYTE_ORDER_MARK[3] = "\xef\xbb\xbf";
    if (text.size >= sizeof BYTE_ORDER_MARK && memcmp(text.data, BYTE_ORDER_MARK, sizeof BYTE_ORDER_MARK) == 0)
        text = (gltf_bytes){text.data + sizeof BYTE_ORDER_MARK, text.size - sizeof BYTE_ORDER_MARK};
    if (text.size == 0) return GLTF_INVALID(reader, NULL, NULL, "it is empty");
    if (!afford_json(reader, text)) return false;

    /* Some exporters leave the zeros of a fixed-size field in a name, which then ends at the first. */
    json_error_t error;
    reader->root = json_loadb((const char *)text.data, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!reader->root)
        return GLTF_INVALID(reader, NULL, NULL, "not glTF, which is JSON in UTF-8: line %d, column %d: %s", error.line,
                            error.column, error.text);
    return json_is_object(reader->root) || GLTF_INVALID(reader, NULL, NULL, "not glTF: the JSON is not an object");
}

static bool check_version(gltf_reader *reader)
{
    if (!gltf_require(reader, reader->root, "asset.version")) return false;
    const char *version = gltf_text(reader, reader->root, "asset.version", "2.0");
    const char *least = gltf_text(reader, reader->root, "asset.minVersion", "2.0");
    bool is_two = version[0] == '2' && (version[1] == '.' || !version[1]);
    if (is_two && strcmp(least, "2.0") == 0) return true;
    return GLTF_FAIL(reader, OCHRE_ERROR_UNSUPPORTED, NULL, is_two ? "asset.minVersion" : "asset.version",
                     "glTF %s; only 2.0 can be read", is_two ? least : version);
}

static bool is_supported(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(SUPPORTED_EXTENSIONS); i++)
        if (strcmp(SUPPORTED_EXTENSIONS[i], extension) == 0) return true;
    return false;
}

static const char **read_texts(gltf_reader *reader, const char *key, uint32_t *count)
{
    const json_t *array = gltf_array(reader, reader->root, key, count);
    const char **texts = KEEP(reader, array, const char *, *count);
    for (uint32_t i = 0; texts && i < *count; i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (!text) (void)GLTF_INVALID(reader, array, NULL, "item %u must be a string", i);
        texts[i] = gltf_keep_text(reader, text ? text : "");
    }
    return texts;
}

static bool read_extensions(gltf_reader *reader)
{
    ochre_contents *shown = &reader->contents->shown;
    shown->extensions = read_texts(reader, "extensionsUsed", &shown->extension_count);
    uint32_t count;
    const char **required = read_texts(reader, "extensionsRequired", &count);
    for (uint32_t i = 0; required && i < count; i++)
        if (!is_supported(required[i]))
            return GLTF_FAIL(reader, OCHRE_ERROR_UNSUPPORTED, NULL, "extensionsRequired", "%s is not supported",
                             required[i]);
    return gltf_ok(reader);
}

bool gltf_read_document(gltf_reader *reader, gltf_bytes file)
{
    gltf_bytes text = file;
    if (file.size >= 4 && memcmp(file.data, "glTF", 4) == 0 && !split_glb(reader, file, &text)) return false;
    if (!parse(reader, text) || !check_version(reader)) return false;

    ochre_contents *shown = &reader->contents->shown;
    shown->file_name = gltf_keep_text(reader, reader->name);
    shown->generator = gltf_keep_text(reader, gltf_text(reader, reader->root, "asset.generator", ""));
    shown->copyright = gltf_keep_text(reader, gltf_text(reader, reader->root, "asset.copyright", ""));
    double center[3] = {0};
    gltf_doubles(reader, reader->root, "extensions.CESIUM_RTC.center", center, 3);
    shown->map_offset = ochre_dv3(center[0], center[1], center[2]);
    return read_extensions(reader);
}
