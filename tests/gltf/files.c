#include "support/gltf.h"

#include "base/common.h"
#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const float CORNERS[] = {0, 0, 0, 1, 0, 0, 0, 2, 0};

/* A triangle with one buffer and, unless its URI is null, one image. The text lasts until the next call. */
static const char *model_text(const char *buffer, const char *image)
{
    static char text[2048];
    snprintf(text, sizeof text,
             "\xef\xbb\xbf{\r\n'asset':{'version':'2.0'},\r\n'buffers':[{'byteLength':36,'uri':'%s'}],'bufferViews':[{'"
             "buffer':0,'byteLength':36}],"
             "'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':3.0},"
             "{'bufferView':0,'type':'VEC2','componentType':5126,'count':3}],'images':[{'uri':'%s'}],"
             "'textures':[{'source':0}],'materials':[{%s}]," ONE_PRIMITIVE(",'TEXCOORD_0':1", ",'material':0") "}\r\n",
             buffer, image ? image : "", image ? "'emissiveTexture':{'index':0}" : "");
    char *json = test_json(text);
    snprintf(text, sizeof text, "%s", json);
    free(json);
    return text;
}

static void write_file(const char *name, const void *bytes, size_t size)
{
    assert_ok(file_write(NULL, test_scratch_path(name), bytes, size));
}

static ochre_result load_with(test_gltf *file, const char *buffer, const char *image)
{
    const char *text = model_text(buffer, image);
    write_file("top/models/MODEL.GLB", text, strlen(text));
    return test_gltf_load(file, test_scratch_path("top/models/MODEL.GLB"));
}

static int make_folders(void **state)
{
    (void)state;
    static const char *const FOLDERS[] = {"top", "top/models", "top/models/sub", "top/models2", "top/textures"};
    static const char *const BUFFERS[] = {"top/models/a b.bin", "top/models/sub/♻.bin", "top/models/100%.bin",
                                          "top/models2/a.bin", "far.bin"};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++)
        mkdir(test_scratch_path(FOLDERS[i]), 0700);
    for (size_t i = 0; i < COUNT_OF(BUFFERS); i++)
        write_file(BUFFERS[i], CORNERS, sizeof CORNERS);
    ochre_image image = {.width = 1, .height = 1, .pixels = (uint8_t[4]){0}};
    assert_ok(ochre_image_save(NULL, &image, test_scratch_path("top/textures/a.png")));
    assert_ok(ochre_image_save(NULL, &image, test_scratch_path("far.png")));
    return symlink(test_scratch_path("far.bin"), test_scratch_path("top/models/link.bin"));
}

static void uris_are_found_as_people_write_them(void **state)
{
    static const char *const URIS[] = {
        "a b.bin",
        "a%20b.bin",
        "./sub/../a b.bin",
        "sub/♻.bin",
        "sub/%E2%99%BB.bin",
        "sub\\\\♻.bin",
        "100%.bin",
        "../models/a b.bin",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA",
    };
    test_gltf *file = *state;
    for (size_t i = 0; i < COUNT_OF(URIS); i++) {
        assert_ok(load_with(file, URIS[i], "../textures/a.png"));
        assert_xyz(file->contents->bounds.max, 1, 2, 0);
        assert_non_null(ochre_asset_image(file->asset, 0));
    }
}

static void uris_that_leave_the_folder_need_a_wider_root(void **state)
{
    test_gltf *file = *state;
    char absolute[1024];
    snprintf(absolute, sizeof absolute, "%s", test_scratch_path("top/models/a b.bin"));
    const char *uris[][2] = {
        {"../models2/a.bin"}, {"%2e%2e/%2e%2e/far.bin"}, {"link.bin"}, {absolute}, {"a b.bin", "../../far.png"}};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        file->options.root = NULL;
        assert_int_equal(load_with(file, uris[i][0], uris[i][1]), OCHRE_ERROR_FILE);
        assert_non_null(strstr(file->host.last_message, uris[i][uris[i][1] != NULL]));
        assert_logged(&file->host, "is refused");
        file->options.root = test_scratch_path("");
        assert_ok(load_with(file, uris[i][0], uris[i][1]));
    }
    assert_int_equal(load_with(file, "scheme:a.bin", NULL), OCHRE_ERROR_FILE);
    assert_logged(&file->host, "buffers[0].uri: \"scheme:a.bin\" is refused");
}

static void links_into_the_folder_of_a_linked_model_are_followed(void **state)
{
    test_gltf *file = *state;
    static const char *const LINKS[][2] = {{"../blobs/1", "snapshot/a.gltf"},
                                           {"../blobs/2", "snapshot/a.bin"},
                                           {"../far.bin", "snapshot/out.bin"},
                                           {"../blobs/sub/3", "snapshot/deep.bin"}};
    static const char *const FOLDERS[] = {"blobs", "blobs/sub", "snapshot"};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++)
        mkdir(test_scratch_path(FOLDERS[i]), 0700);
    for (size_t i = 0; i < COUNT_OF(LINKS); i++)
        assert_int_equal(symlink(LINKS[i][0], test_scratch_path(LINKS[i][1])), 0);
    write_file("blobs/2", CORNERS, sizeof CORNERS);
    write_file("blobs/sub/3", CORNERS, sizeof CORNERS);

    static const char *const URIS[] = {"a.bin", "out.bin", "deep.bin", "../blobs/2"};
    for (size_t i = 0; i < COUNT_OF(URIS); i++) {
        const char *text = model_text(URIS[i], NULL);
        write_file("blobs/1", text, strlen(text));
        assert_int_equal(test_gltf_load(file, test_scratch_path("snapshot/a.gltf")), i ? OCHRE_ERROR_FILE : OCHRE_OK);
        if (i)
            assert_logged(&file->host, "is refused");
        else
            assert_xyz(file->contents->bounds.max, 1, 2, 0);
    }
}

static void a_missing_or_damaged_file_is_named(void **state)
{
    test_gltf *file = *state;
    assert_int_equal(load_with(file, "gone.bin", NULL), OCHRE_ERROR_FILE);
    assert_logged(&file->host, "MODEL.GLB: buffers[0].uri: cannot read \"gone.bin\": No such file");
    assert_int_equal(load_with(file, "a b.bin", "gone.png"), OCHRE_ERROR_FILE);
    assert_logged(&file->host, "images[0].uri: cannot read \"gone.png\"");
    file->options.strict = true;
    assert_int_equal(load_with(file, "a b.bin", "100%.bin"), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "images[0]: \"100%.bin\": not a PNG");
    assert_int_equal(load_with(file, "data:;base64,!!", NULL), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "not valid base64");
    assert_int_equal(test_gltf_load(file, test_scratch_path("gone.glb")), OCHRE_ERROR_FILE);
    assert_logged(&file->host, "gone.glb");
}

static void a_file_in_memory_reads_no_other_unless_allowed(void **state)
{
    test_gltf *file = *state;
    const char *text = model_text("far.bin", NULL);
    assert_int_equal(test_gltf_decode(file, text, strlen(text), test_scratch_path("a.gltf")), OCHRE_ERROR_FILE);
    assert_logged(&file->host, "needs a root");
    file->options.root = test_scratch_path("");
    assert_ok(test_gltf_decode(file, text, strlen(text), test_scratch_path("a.gltf")));
}

static void a_name_ends_at_its_first_zero(void **state)
{
    test_gltf *file = *state;
    static const char TEXT[] = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"name\":\"hull\\u0000\\u0000\"}]}";
    assert_ok(test_gltf_decode(file, TEXT, strlen(TEXT), "a.gltf"));
    assert_int_equal(ochre_find_node(file->contents, "hull"), 0);
}

static void unknown_chunks_are_ignored(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    size_t size;
    uint8_t *glb = test_gltf_glb(file, ONE_PRIMITIVE("", ""), &size);
    uint32_t longer[256];
    memcpy(longer, glb, size);
    free(glb);
    memcpy(longer + size / 4, (uint32_t[]){4, 0x12345678, 0}, 12);
    longer[2] += 12;
    assert_ok(test_gltf_decode(file, longer, size + 12, "test.glb"));
    assert_int_equal(file->contents->triangle_count, 1);
}

static bool supply(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    bool is_model = strcmp(path, "ships/a.gltf") == 0;
    *bytes = is_model ? (const void *)model_text("../data/a%20b.bin", NULL) : CORNERS;
    *size = is_model ? strlen(*bytes) : sizeof CORNERS;
    return is_model || strcmp(path, "data/a b.bin") == 0;
}

static void note_progress(void *user, float fraction)
{
    float *last = user;
    *last = fraction >= *last ? fraction : NAN;
}

static void a_function_may_supply_the_files_and_follow_the_progress(void **state)
{
    test_gltf *file = *state;
    float progress = 0;
    file->options.read = supply;
    file->options.progress = note_progress;
    file->options.user = &progress;
    assert_ok(test_gltf_load(file, "ships/a.gltf"));
    assert_xyz(file->contents->bounds.max, 1, 2, 0);
    assert_true(progress == 1);

    assert_int_equal(test_gltf_load(file, "b.gltf"), OCHRE_ERROR_FILE);
    assert_logged(&file->host, "lacks \"b.gltf\"");
    const char *text = model_text("../a.bin", NULL);
    assert_int_equal(test_gltf_decode(file, text, strlen(text), "a.gltf"), OCHRE_ERROR_FILE);
    assert_logged(&file->host, "leaves the top folder");
}

#if OCHRE_ZIP
#include <zip.h>

static void add_to_pack(const char *name, const void *bytes, size_t size)
{
    zip_t *pack = zip_open(test_scratch_path("pack.zip"), ZIP_CREATE, NULL);
    zip_source_t *source = pack ? zip_source_buffer(pack, bytes, size, 0) : NULL;
    if (!source) abort();
    assert_true(zip_file_add(pack, name, source, 0) >= 0);
    assert_int_equal(zip_close(pack), 0);
}

static void a_zip_file_gives_its_only_model_or_the_named_one(void **state)
{
    test_gltf *file = *state;
    const char *text = model_text("../data/a.bin", NULL);
    add_to_pack("ships/a.gltf", text, strlen(text));
    add_to_pack("__MACOSX/ships/._a.gltf", "x", 1);
    assert_int_equal(test_gltf_load(file, test_scratch_path("pack.zip")), OCHRE_ERROR_FILE);
    assert_logged(&file->host, "cannot read \"data/a.bin\" from the pack");
    add_to_pack("data/a.bin", CORNERS, sizeof CORNERS);
    assert_ok(test_gltf_load(file, test_scratch_path("pack.zip")));
    assert_xyz(file->contents->bounds.max, 1, 2, 0);

    add_to_pack("ships/b.gltf", text, strlen(text));
    assert_int_equal(test_gltf_load(file, test_scratch_path("pack.zip")), OCHRE_ERROR_ARGUMENT);
    assert_logged(&file->host, "several models (ships/a.gltf, ships/b.gltf)");
    file->options.pack = test_scratch_path("pack.zip");
    assert_ok(test_gltf_load(file, "ships/b.gltf"));
    file->options.pack = test_scratch_path("far.bin");
    assert_int_equal(test_gltf_load(file, "ships/b.gltf"), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "cannot open the pack");
}
#endif

static void other_formats_are_named(void **state)
{
    static const char *const FILES[][3] = {
        {"a.glb", "BLENDER-v304", "it is a Blender file"}, {"a.usda", "#usda 1.0", "it is a USD file"},
        {"part", "ISO-10303-21;", "it is a STEP file"},    {"A.3DS", "MM....", "it is a 3D Studio file"},
        {"a.obj", "<!DOCTYPE html>", "it is a web page"},
    };
    test_gltf *file = *state;
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        assert_int_equal(test_gltf_decode(file, FILES[i][1], strlen(FILES[i][1]), FILES[i][0]),
                         OCHRE_ERROR_UNSUPPORTED);
        assert_logged(&file->host, FILES[i][2]);
    }
    assert_int_equal(test_gltf_decode(file, "Dear Ann,", 9, "a.txt"), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "it is in no format that is known");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(other_formats_are_named),
        gltf_test(uris_are_found_as_people_write_them),
        gltf_test(uris_that_leave_the_folder_need_a_wider_root),
        gltf_test(links_into_the_folder_of_a_linked_model_are_followed),
        gltf_test(a_missing_or_damaged_file_is_named),
        gltf_test(a_file_in_memory_reads_no_other_unless_allowed),
        gltf_test(a_name_ends_at_its_first_zero),
        gltf_test(unknown_chunks_are_ignored),
        gltf_test(a_function_may_supply_the_files_and_follow_the_progress),
#if OCHRE_ZIP
        gltf_test(a_zip_file_gives_its_only_model_or_the_named_one),
#endif
    };
    return cmocka_run_group_tests(tests, make_folders, NULL);
}
