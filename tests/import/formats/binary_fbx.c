/* What is found in the bytes of a binary FBX file, as rigs.c finds it in text. */
#include "import/formats/twins.h"

#include <stdarg.h>

typedef struct fbx_file {
    uint8_t bytes[4096];
    uint32_t size, open[8], depth;
} fbx_file;

static void put(fbx_file *file, const void *bytes, size_t size)
{
    memcpy(file->bytes + file->size, bytes, size);
    file->size += (uint32_t)size;
}

/* In a string, "|" stands for the zero and the one that part a name from its class. */
static void put_string(fbx_file *file, const char *text)
{
    put(file, &(uint32_t){(uint32_t)strlen(text) + (strchr(text, '|') != NULL)}, 4);
    for (; *text; text++)
        put(file, *text == '|' ? "\0\1" : text, *text == '|' ? 2 : 1);
}

/* Each letter of `types` is one of the format's own. An array comes as its length and its address. */
static void open_record(fbx_file *file, const char *name, const char *types, ...)
{
    uint32_t start = file->open[file->depth++] = file->size;
    put(file, (uint32_t[]){0, (uint32_t)strlen(types), 0}, 12);
    put(file, &(uint8_t){(uint8_t)strlen(name)}, 1);
    put(file, name, strlen(name));
    uint32_t first = file->size;
    va_list values;
    va_start(values, types);
    for (; *types; types++) {
        put(file, types, 1);
        if (*types == 'S') put_string(file, va_arg(values, const char *));
        if (*types == 'D') put(file, &(double){va_arg(values, double)}, 8);
        if (*types == 'I' || *types == 'L') put(file, &(int64_t){va_arg(values, int)}, *types == 'I' ? 4 : 8);
        if (*types != 'd' && *types != 'i') continue;
        uint32_t count = (uint32_t)va_arg(values, int);
        uint32_t size = count * (*types == 'd' ? 8 : 4);
        put(file, (uint32_t[]){count, 0, size}, 12);
        put(file, va_arg(values, void *), size);
    }
    va_end(values);
    memcpy(file->bytes + start + 8, &(uint32_t){file->size - first}, 4);
}

static void close_record(fbx_file *file, bool has_children)
{
    if (has_children) put(file, (uint8_t[13]){0}, 13);
    memcpy(file->bytes + file->open[--file->depth], &file->size, 4);
}

#define LEAF(file, ...) (open_record(file, __VA_ARGS__), close_record(file, false))

static void write_objects(fbx_file *file)
{
    open_record(file, "Geometry", "LSS", 1, "flag|Geometry", "Mesh");
    LEAF(file, "Vertices", "d", 9, (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0});
    LEAF(file, "PolygonVertexIndex", "i", 3, (int32_t[]){0, 1, -3});
    close_record(file, true);
    for (int i = 0; i < 2; i++) {
        open_record(file, "Model", "LSS", 2 + i, i ? "shown|Model" : "hidden|Model", "Mesh");
        open_record(file, "Properties70", "");
        LEAF(file, "P", "SSSSD", "Visibility", "Visibility", "", "A", (double)i);
        close_record(file, true);
        close_record(file, true);
    }
    open_record(file, "Deformer", "LSS", 4, "|Deformer", "BlendShape");
    close_record(file, true);
    open_record(file, "Deformer", "LSS", 5, "face.wide|SubDeformer", "BlendShapeChannel");
    LEAF(file, "DeformPercent", "D", 60.0);
    close_record(file, true);
    open_record(file, "Geometry", "LSS", 6, "wide|Geometry", "Shape");
    LEAF(file, "Indexes", "i", 1, (int32_t[]){0});
    LEAF(file, "Vertices", "d", 3, (double[]){-1, 0, 0});
    close_record(file, true);
}

static void a_binary_file_has_hidden_nodes_and_morph_weights(void **state)
{
    static const int LINKS[][2] = {{2, 0}, {3, 0}, {1, 2}, {1, 3}, {4, 1}, {5, 4}, {6, 5}};
    test_gltf *file = *state;
    fbx_file fbx = {0};
    put(&fbx, "Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0", 27);
    open_record(&fbx, "FBXHeaderExtension", "");
    LEAF(&fbx, "FBXVersion", "I", 7400);
    close_record(&fbx, true);
    open_record(&fbx, "Objects", "");
    write_objects(&fbx);
    close_record(&fbx, true);
    open_record(&fbx, "Connections", "");
    for (size_t i = 0; i < COUNT_OF(LINKS); i++)
        LEAF(&fbx, "C", "SLL", "OO", LINKS[i][0], LINKS[i][1]);
    close_record(&fbx, true);
    put(&fbx, (uint8_t[13]){0}, 13);

    assert_ok(test_gltf_decode(file, fbx.bytes, fbx.size, "flags.fbx"));
    const ochre_node *shown = &file->contents->nodes[ochre_find_node(file->contents, "shown")];
    assert_true(shown->visible);
    assert_false(file->contents->nodes[ochre_find_node(file->contents, "hidden")].visible);
    assert_int_equal(file->contents->triangle_count, 1);
    assert_near(shown->morph_weights[0], 0.6, 1e-6);
}

int run_binary_fbx_tests(void)
{
    const struct CMUnitTest tests[] = {gltf_test(a_binary_file_has_hidden_nodes_and_morph_weights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
