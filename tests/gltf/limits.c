/* A small file that asks for much is refused cheaply, and what a file names many times is made once. */
#include "support/gltf.h"

#include "base/common.h"
#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MEGABYTE = 1000000
};

#define VECTORS "'type':'VEC3','componentType':5126"
#define TRIANGLE "{" VECTORS ",'count':3,'bufferView':0}"
#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}"
#define ONE_MESH "'nodes':[{'mesh':0}]," MESH
#define INSTANCED "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}}"
#define TEXTURED_PARTS(count)                                                                                          \
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[<" #count ":{'attributes':{'POSITION':0},'material':#}>]}],"        \
    "'materials':[<" #count ":{'emissiveTexture':{'index':#}}>],'textures':[<" #count ":{'source':#}>],"

/* Every byte that was asked of the hooks since the last read, whether freed since or not. */
static atomic_size_t bytes_asked;

static void *meter(void *user, void *memory, size_t size)
{
    bytes_asked += size;
    return test_hooks(user).reallocate(user, memory, size);
}

/* "<N:item>" stands for N items with commas between them, and "#" in one for its number. Release it with free. */
static char *expand(const char *pattern)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (const char *at = pattern; *at; at++) {
        if (*at != '<') {
            fputc(*at, stream);
            continue;
        }
        char *colon;
        long count = strtol(at + 1, &colon, 10);
        for (long i = 0; i < count; i++) {
            fputs(i ? "," : "", stream);
            for (at = colon + 1; *at != '>'; at++)
                (void)(*at == '#' ? fprintf(stream, "%ld", i) : fputc(*at, stream));
        }
    }
    fclose(stream);
    return text;
}

static ochre_result decode_metered(test_gltf *file, const void *bytes, size_t size)
{
    file->options.hooks.reallocate = meter;
    file->options.root = test_scratch_path("");
    bytes_asked = 0;
    return test_gltf_decode(file, bytes, size, test_scratch_path("a.glb"));
}

static ochre_result read_expanded(test_gltf *file, const char *pattern)
{
    char *members = expand(pattern);
    size_t size;
    uint8_t *glb = test_gltf_glb(file, members, &size);
    ochre_result result = decode_metered(file, glb, size);
    free(glb);
    free(members);
    return result;
}

static void assert_past_limit(test_gltf *file, const char *pattern, const char *words, size_t most_megabytes)
{
    assert_int_equal(read_expanded(file, pattern), OCHRE_ERROR_LIMIT);
    assert_logged(&file->host, words);
    assert_true(bytes_asked <= most_megabytes * MEGABYTE);
}

static void what_meshes_and_instances_would_take_is_refused_before_any_is_taken(void **state)
{
    static const char *const CASES[] = {
        "'accessors':[{" VECTORS ",'count':2000000000}]," ONE_MESH "}]}]",
        "'accessors':[{" VECTORS ",'count':1000000}]," ONE_MESH ",'mode':0,'targets':[<8:{}>]}]}]",
        "'accessors':[{" VECTORS ",'count':30000}]," ONE_MESH ",'targets':[<1000:{'POSITION':0}>]}]}]",
        "'accessors':[<100:{" VECTORS ",'count':300000}>],'nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[<100:{'attributes':{'POSITION':#}}>]}]",
        "'accessors':[" TRIANGLE ",{" VECTORS ",'count':100000}],'nodes':[<100:" INSTANCED ">]," MESH "}]}]",
        "'nodes':[<4000:{'mesh':0}>],'meshes':[{'primitives':[<4000:{'attributes':{'POSITION':0}}>]}]",
        "'accessors':[{" VECTORS ",'count':300000}],'nodes':[<1000:{'mesh':0}>]," MESH ",'targets':[{}]}]}]",
    };
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_past_limit(file, CASES[i], "memory limit", 4);
}

static void the_outline_of_a_file_has_a_lower_limit(void **state)
{
    static const char *const CASES[] = {
        "'bufferViews':[<100:{'buffer':0,'byteLength':4,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
        "'byteLength':4,'byteStride':4,'count':2000000,'mode':'ATTRIBUTES'}}}>],'accessors':[]",
        "'accessors':[{'type':'SCALAR','componentType':5126,'count':1000000},{" VECTORS ",'count':1000000}],"
        "'nodes':[{}],'animations':[<100:{'samplers':[{'input':0,'output':1}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}>]",
        "'nodes':[<6000:{'mesh':0}>]," MESH ",'targets':[<6000:{}>]}]}]",
    };
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_past_limit(file, CASES[i], "memory limit", 110);
}

static void what_would_stall_the_gpu_is_refused_unless_the_limits_are_raised(void **state)
{
    static const char MANY[] =
        "'accessors':[{" VECTORS ",'count':3000000},{" VECTORS ",'count':2000}],'nodes':[" INSTANCED "]," MESH "}]}]";
    static const char PILE[] =
        "'accessors':[" TRIANGLE ",{" VECTORS ",'count':70000}],'nodes':[" INSTANCED "]," MESH "}]}]";
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_past_limit(file, MANY, "it draws 2000000000 triangles", 1);

    /* Each has an area of 1/2 and edges of 2, within a diagonal of the root of 2: 1/4 + 2 / (1024 * 1.414). */
    assert_past_limit(file, PILE, "an overdraw of 17597, past the limit of 16384", 10);
    assert_past_limit(file,
                      "'accessors':[" TRIANGLE ",{" VECTORS ",'count':7000}],'nodes':[" INSTANCED "],"
                      "'materials':[{'alphaMode':'BLEND'}]," MESH ",'material':0}]}]",
                      "an overdraw of 28155", 1);
    file->options.hooks.limit_scale = 2;
    assert_ok(read_expanded(file, PILE));
}

static void json_is_limited_in_depth_and_in_what_its_tree_takes(void **state)
{
    test_gltf *file = *state;
    static char brackets[513];
    memset(brackets, '[', sizeof brackets);
    assert_int_equal(decode_metered(file, brackets, sizeof brackets), OCHRE_ERROR_LIMIT);
    assert_logged(&file->host, "nests past the limit of 512");

    file->options.memory_limit = MEGABYTE;
    assert_past_limit(file, "'extras':[<5000:{}>]", "memory limit of 1000000 bytes", 1);
    assert_ok(read_expanded(file, "'extras':'\\'<5000:{[>'"));
}

static void save_black(const char *name, uint32_t side)
{
    void *pixels = calloc((size_t)side * side, 4);
    assert_ok(ochre_image_save(NULL, &(ochre_image){side, side, .pixels = pixels}, test_scratch_path(name)));
    free(pixels);
}

static void images_are_counted_together_from_their_headers(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_past_limit(file, TEXTURED_PARTS(9) "'images':[<9:{'uri':'data:,%23?RGBE%0A%0A-Y 4000 +X 400#%0A'}>]",
                      "images[4]: the file decodes to more", 1);

    save_black("black.png", 512);
    static const char ONE[] = TEXTURED_PARTS(1) "'images':[{'uri':'black.png'}]";
    file->options.memory_limit = 512 * 512 * 4;
    assert_past_limit(file, ONE, "images[0]: the file decodes to more than its memory limit of 1048576 bytes", 1);
    file->options.memory_limit += 50000;
    assert_ok(read_expanded(file, ONE));
}

static void a_file_past_the_limit_is_not_read(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_ok(file_write(NULL, test_scratch_path("huge.bin"), "", 0));
    assert_int_equal(truncate(test_scratch_path("huge.bin"), (off_t)9 << 20), 0);
    file->options.hooks.limit_scale = 0x1p-10f;
    assert_past_limit(file, "'buffers':[{'uri':'huge.bin','byteLength':36}]",
                      "huge.bin: a file of 9 MiB is past the limit of 8 MiB; raise limit_scale", 1);
}

static void what_is_named_many_times_is_read_and_decoded_once(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    save_black("black.png", 512);
    assert_ok(read_expanded(file, TEXTURED_PARTS(100) "'images':[<100:{'uri':'folder#/../black.png'}>]"));
    assert_true(bytes_asked < 3 * MEGABYTE);
    assert_int_equal(file->contents->materials[99].images[OCHRE_MAP_EMISSIVE], 0);

    assert_ok(read_expanded(file,
                            "'nodes':[<100:{'mesh':#}>],'meshes':[<100:{'primitives':[{'attributes':{'POSITION':0}},"
                            "{'attributes':{'POSITION':0,'NORMAL':0}}]}>]"));
    assert_int_equal(file->contents->geometry_count, 2);
}

/* Random triangles share few edges, so most corners need a copy of their vertex, with all its targets. */
static void vertices_that_tangents_add_are_counted(void **state)
{
    enum {
        VERTICES = 64,
        TRIANGLES = 2000
    };
    test_gltf *file = *state;
    float values[3 * VERTICES];
    uint8_t indices[3 * TRIANGLES];
    uint32_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = test_random(&seed);
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        indices[i] = (uint8_t)(VERTICES * test_random(&seed));
    test_gltf_accessor(file, "VEC3", 5126, false, values, sizeof values);
    test_gltf_accessor(file, "VEC2", 5126, false, values, sizeof values / 3 * 2);
    test_gltf_accessor(file, "SCALAR", 5121, false, indices, sizeof indices);
    assert_past_limit(file,
                      "'materials':[{'extensions':{'KHR_materials_anisotropy':{'anisotropyStrength':1}}}],"
                      "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'indices':2,'material':0,"
                      "'attributes':{'POSITION':0,'NORMAL':0,'TEXCOORD_0':1},'targets':[<2000:{'POSITION':0}>]}]}]",
                      "memory limit", 4);
}

#if OCHRE_DRACO
/* One triangle in Draco's sequential coding, with nothing compressed. */
static ochre_result read_draco(test_gltf *file, const void *counts_and_indices, size_t size, uint8_t components)
{
    uint8_t data[128] = "DRACO\2\2\1";
    const uint8_t attribute[] = {1, 1, 0, 9, components, 0, 0, 0};
    memcpy(data + 11, counts_and_indices, size);
    memcpy(data + 11 + size, attribute, sizeof attribute);
    memcpy(data + 11 + size + sizeof attribute, (float[]){0, 0, 0, 2, 0, 0, 0, 3, 0}, 36);
    file->size = 0;
    test_gltf_view(file, data, sizeof data);
    return read_expanded(file, "'bufferViews':[{'buffer':0,'byteLength':128}],"
                               "'accessors':[{" VECTORS ",'count':3}]," ONE_MESH ",'extensions':{"
                               "'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}}]}]");
}

static void draco_is_stopped_before_it_trusts_its_own_counts(void **state)
{
    test_gltf *file = *state;
    assert_ok(read_draco(file, "\1\3\1\0\1\2", 6, 3));
    assert_xyz(file->contents->bounds.max, 2, 3, 0);

    /* 2^28 vertices, and then 2^20 of 255 components each. */
    assert_int_equal(read_draco(file, (uint8_t[19]){1, 128, 128, 128, 128, 1, 1}, 19, 3), OCHRE_ERROR_LIMIT);
    assert_logged(&file->host, "meshes[0].primitives[0]: the file decodes to more");
    assert_int_equal(read_draco(file, (uint8_t[]){1, 128, 128, 64, 1, 0, 1, 2}, 8, 255), OCHRE_ERROR_LIMIT);
    assert_logged(&file->host, "memory limit");
}
#endif

#if OCHRE_ZIP
#include <zip.h>

static void a_zip_entry_is_judged_by_its_size_before_it_is_inflated(void **state)
{
    static char text[4 * MEGABYTE] = "{\"asset\":{\"version\":\"2.0\"}}";
    test_gltf *file = *state;
    memset(text + strlen(text), ' ', sizeof text - strlen(text));
    zip_t *pack = zip_open(test_scratch_path("a.zip"), ZIP_CREATE, NULL);
    if (!pack) abort();
    for (int i = 0; i < 2; i++) {
        zip_source_t *source = zip_source_buffer(pack, text, sizeof text, 0);
        if (!source) abort();
        assert_int_equal(zip_file_add(pack, i ? "stored.gltf" : "packed.gltf", source, 0), i);
    }
    assert_int_equal(zip_set_file_compression(pack, 1, ZIP_CM_STORE, 0), 0);
    assert_int_equal(zip_close(pack), 0);

    file->options = (ochre_asset_options){.pack = test_scratch_path("a.zip"), .hooks = file->options.hooks};
    file->options.hooks.reallocate = meter;
    file->options.hooks.limit_scale = 0.035f; /* 3.5 MB, and 2.24 bytes for each that is stored */
    bytes_asked = 0;
    assert_int_equal(test_gltf_load(file, "packed.gltf"), OCHRE_ERROR_LIMIT);
    assert_logged(&file->host, "memory limit");
    assert_true(bytes_asked < MEGABYTE);
    assert_ok(test_gltf_load(file, "stored.gltf"));
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(what_meshes_and_instances_would_take_is_refused_before_any_is_taken),
        gltf_test(the_outline_of_a_file_has_a_lower_limit),
        gltf_test(what_would_stall_the_gpu_is_refused_unless_the_limits_are_raised),
        gltf_test(json_is_limited_in_depth_and_in_what_its_tree_takes),
        gltf_test(images_are_counted_together_from_their_headers),
        gltf_test(a_file_past_the_limit_is_not_read),
        gltf_test(what_is_named_many_times_is_read_and_decoded_once),
        gltf_test(vertices_that_tangents_add_are_counted),
#if OCHRE_DRACO
        gltf_test(draco_is_stopped_before_it_trusts_its_own_counts),
#endif
#if OCHRE_ZIP
        gltf_test(a_zip_entry_is_judged_by_its_size_before_it_is_inflated),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
