/* A build without an optional dependency refuses what needs it, and names the option to turn on. */
#include "base/file.h"
#include "support/gltf.h"

#include <string.h>

static void assert_image_refused(test_gltf *file, const char *start, const char *words)
{
    ochre_image image;
    assert_int_equal(ochre_image_decode(&file->options.hooks, start, strlen(start), "picture", &image),
                     OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&file->host, words);
}

static void webp_is_refused(void **state)
{
    if (OCHRE_WEBP) skip();
    assert_image_refused(*state, "RIFF....WEBPVP8L", "picture: WebP needs a build with OCHRE_WEBP on");
}

static void avif_is_refused(void **state)
{
    if (OCHRE_AVIF) skip();
    assert_image_refused(*state, "....ftypavif", "picture: AVIF needs a build with OCHRE_AVIF on");
}

static void openexr_is_refused(void **state)
{
    if (OCHRE_OPENEXR) skip();
    test_gltf *file = *state;
    assert_image_refused(file, "v/1\x01....", "picture: OpenEXR needs a build with OCHRE_OPENEXR on");

    ochre_image image = {.width = 1, .height = 1, .format = OCHRE_RGBA32F, .pixels = (float[4]){0}};
    assert_int_equal(ochre_image_save(&file->options.hooks, &image, test_scratch_path("out.exr")),
                     OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&file->host, "out.exr: OpenEXR needs a build with OCHRE_OPENEXR on");
}

static void draco_is_refused(void **state)
{
    if (OCHRE_DRACO) skip();
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_refused(
        file,
        ONE_PRIMITIVE("", ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}"),
        OCHRE_ERROR_UNSUPPORTED, "this build has no Draco decoder (see OCHRE_DRACO)");
}

static void zip_is_refused(void **state)
{
    if (OCHRE_ZIP) skip();
    test_gltf *file = *state;
    static const char start[] = "PK\3\4....";
    assert_int_equal(test_gltf_decode(file, start, sizeof start, "pack.zip"), OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&file->host, "pack.zip: this build reads no ZIP files (see OCHRE_ZIP)");
}

static void what_assimp_reads_is_refused(void **state)
{
    assert_int_equal(ochre_asset_reads_extension("A.OBJ"), OCHRE_ASSIMP);
    if (OCHRE_ASSIMP) skip();
    test_gltf *file = *state;
    assert_int_equal(test_gltf_decode(file, "ply\n", 4, "scan"), OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&file->host, "scan: this build reads no PLY files (see OCHRE_ASSIMP)");
}

static void glsl_is_refused(void **state)
{
    if (OCHRE_SHADERC) skip();
    test_gltf *file = *state;
    static const char text[] = "void ochre_edit_surface(ochre_point point, inout ochre_surface surface) {}";
    const char *path = test_scratch_path("plain.glsl");
    assert_ok(file_write(NULL, path, text, strlen(text)));
    assert_int_equal(ochre_shader_compile(&file->options.hooks, path, test_scratch_path("plain.shader")),
                     OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&file->host, "plain.glsl: this build cannot compile GLSL (OCHRE_SHADERC is off)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(webp_is_refused),
        gltf_test(avif_is_refused),
        gltf_test(openexr_is_refused),
        gltf_test(draco_is_refused),
        gltf_test(zip_is_refused),
        gltf_test(glsl_is_refused),
        gltf_test(what_assimp_reads_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
