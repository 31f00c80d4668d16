/* Small glTF files, made by the tests that read them. JSON is written with ' for ". */
#pragma once

#include "support/test.h"

typedef struct test_gltf {
    test_host host;
    ochre_asset_options options;
    struct json_t *views, *accessors;
    uint8_t *data;
    size_t size;

    /* From the last read. */
    ochre_asset *asset;
    const ochre_contents *contents;
    ochre_player *player;
} test_gltf;

/* The state of such a test is a test_gltf. It fails if it leaks, or leaves an error that it has not asserted. */
#define gltf_test(function) cmocka_unit_test_setup_teardown(function, test_gltf_begin, test_gltf_end)
int test_gltf_begin(void **state);
int test_gltf_end(void **state);

/* Both count from zero, in the order of the calls. An accessor adds a view too. */
void test_gltf_view(test_gltf *file, const void *bytes, size_t size);
void test_gltf_accessor(test_gltf *file, const char *type, int component, bool normalized, const void *bytes,
                        size_t size);

#define ADD_ACCESSOR(file, type, c_type, component, normalized, ...)                                                   \
    test_gltf_accessor(file, type, component, normalized, (c_type[]){__VA_ARGS__}, sizeof((c_type[]){__VA_ARGS__}))
#define ADD_FLOATS(file, type, ...) ADD_ACCESSOR(file, type, float, 5126, false, __VA_ARGS__)
#define ADD_BYTES(file, type, ...) ADD_ACCESSOR(file, type, uint8_t, 5121, false, __VA_ARGS__)

/* The corners (0, 0, 0), (1, 0, 0) and (0, 1, 0), and the members that show accessor 0 as a mesh. */
#define ADD_TRIANGLE(file) ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)
#define ONE_PRIMITIVE(attributes, more)                                                                                \
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0" attributes "}" more "}]}]"

/* Adds a view that holds a PNG of one texel. */
void test_gltf_texel(test_gltf *file, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha);

/* A GLB of these top members, with the views and accessors so far unless they give their own. Release it with free. */
uint8_t *test_gltf_glb(const test_gltf *file, const char *members, size_t *size);

/* Each replaces the asset and its player. The first reads that GLB under the name "test.glb". */
ochre_result test_gltf_read(test_gltf *file, const char *members);
ochre_result test_gltf_decode(test_gltf *file, const void *bytes, size_t size, const char *name);
ochre_result test_gltf_load(test_gltf *file, const char *path);

/* With the quotes turned. Release it with free. */
char *test_json(const char *text);

#define assert_refused(file, members, result, words)                                                                   \
    do {                                                                                                               \
        assert_int_equal(test_gltf_read(file, members), result);                                                       \
        assert_logged(&(file)->host, words);                                                                           \
    } while (0)

#define assert_xyz(vector, x, y, z) check_xyz(vector, ochre_v3(x, y, z), #vector, __FILE__, __LINE__)
void check_xyz(ochre_vec3 value, ochre_vec3 expected, const char *what, const char *file, int line);
