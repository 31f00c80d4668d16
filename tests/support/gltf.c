#include "support/gltf.h"

#include "base/common.h"
#include "base/file.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

int test_gltf_begin(void **state)
{
    test_gltf *file = calloc(1, sizeof *file);
    if (!file) return 1;
    file->options.hooks = test_hooks(&file->host);
    file->views = json_array();
    file->accessors = json_array();
    *state = file;
    return 0;
}

static void forget_asset(test_gltf *file)
{
    ochre_asset_free(file->asset);
    ochre_player_destroy(file->player);
    file->asset = NULL;
    file->contents = NULL;
    file->player = NULL;
}

int test_gltf_end(void **state)
{
    test_gltf *file = *state;
    forget_asset(file);
    bool clean = file->host.live_allocations == 0 && file->host.errors == 0;
    if (!clean)
        print_error("%ld blocks leaked; last message: %s\n", (long)file->host.live_allocations,
                    file->host.last_message);
    json_decref(file->views);
    json_decref(file->accessors);
    free(file->data);
    free(file);
    return !clean;
}

void test_gltf_view(test_gltf *file, const void *bytes, size_t size)
{
    size_t padded = align_up(size, 4);
    uint8_t *data = realloc(file->data, file->size + padded);
    if (!data) abort();
    memset(data + file->size, 0, padded);
    memcpy(data + file->size, bytes, size);
    json_array_append_new(file->views,
                          json_pack("{sisisi}", "buffer", 0, "byteOffset", (int)file->size, "byteLength", (int)size));
    file->data = data;
    file->size += padded;
}

void test_gltf_accessor(test_gltf *file, const char *type, int component, bool normalized, const void *bytes,
                        size_t size)
{
    static const int COMPONENT_SIZES[] = {1, 1, 2, 2, 4, 4, 4};
    int width = type[0] == 'S' ? 1 : type[3] - '0';
    if (type[0] == 'M') width *= width;
    json_array_append_new(file->accessors, json_pack("{sisssisbsi}", "bufferView", (int)json_array_size(file->views),
                                                     "type", type, "componentType", component, "normalized", normalized,
                                                     "count", (int)size / width / COMPONENT_SIZES[component - 5120]));
    test_gltf_view(file, bytes, size);
}

void test_gltf_texel(test_gltf *file, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha)
{
    const char *path = test_scratch_path("texel.png");
    ochre_image image = {.width = 1, .height = 1, .pixels = (uint8_t[]){red, green, blue, alpha}};
    file_bytes png;
    assert_ok(ochre_image_save(NULL, &image, path));
    assert_ok(file_read(NULL, path, &png));
    test_gltf_view(file, png.data, png.size);
    free(png.data);
}

char *test_json(const char *text)
{
    char *json = strdup(text);
    if (!json) abort();
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

static char *document(const test_gltf *file, const char *members)
{
    json_t *braced = json_sprintf("{%s}", members);
    char *text = test_json(json_string_value(braced));
    json_error_t error;
    json_t *root = json_loads(text, 0, &error);
    free(text);
    json_decref(braced);
    if (!root) fail_msg("the test's JSON is wrong at column %d: %s", error.column, error.text);

    json_object_update_missing_new(root, json_pack("{s{ss}s[{si}]sOsO}", "asset", "version", "2.0", "buffers",
                                                   "byteLength", (int)file->size, "bufferViews", file->views,
                                                   "accessors", file->accessors));
    text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

uint8_t *test_gltf_glb(const test_gltf *file, const char *members, size_t *size)
{
    char *text = document(file, members);
    size_t length = strlen(text);
    uint32_t padded = (uint32_t)align_up(length, 4);
    *size = 28 + padded + file->size;
    const uint32_t header[] = {0x46546c67, 2, (uint32_t)*size, padded, 0x4e4f534a};
    const uint32_t binary_header[] = {(uint32_t)file->size, 0x004e4942};

    uint8_t *glb = malloc(*size);
    if (!glb) abort();
    memset(glb, ' ', *size);
    memcpy(glb, header, sizeof header);
    memcpy(glb + sizeof header, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
    memcpy(glb + sizeof header + padded, binary_header, sizeof binary_header);
    if (file->size) memcpy(glb + *size - file->size, file->data, file->size);
    free(text);
    return glb;
}

static ochre_result adopt(test_gltf *file, ochre_result result)
{
    assert_int_equal(file->asset != NULL, result == OCHRE_OK);
    file->contents = ochre_asset_contents(file->asset);
    return result == OCHRE_OK ? ochre_player_create(file->contents, &file->player) : result;
}

ochre_result test_gltf_decode(test_gltf *file, const void *bytes, size_t size, const char *name)
{
    forget_asset(file);
    return adopt(file, ochre_asset_decode(bytes, size, name, &file->options, &file->asset));
}

ochre_result test_gltf_load(test_gltf *file, const char *path)
{
    forget_asset(file);
    return adopt(file, ochre_asset_load(path, &file->options, &file->asset));
}

ochre_result test_gltf_read(test_gltf *file, const char *members)
{
    size_t size;
    uint8_t *glb = test_gltf_glb(file, members, &size);
    ochre_result result = test_gltf_decode(file, glb, size, "test.glb");
    free(glb);
    return result;
}

void check_xyz(ochre_vec3 value, ochre_vec3 expected, const char *what, const char *file, int line)
{
    check_near(value.x, expected.x, 2e-5, what, file, line);
    check_near(value.y, expected.y, 2e-5, what, file, line);
    check_near(value.z, expected.z, 2e-5, what, file, line);
}
