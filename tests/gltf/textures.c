/* Which of a texture's images is used. */
#include "support/gltf.h"

#define MODEL(extension, images, fallback)                                                                             \
    ONE_PRIMITIVE(",'TEXCOORD_0':1", ",'material':0")                                                                  \
    ",'materials':[{'emissiveTexture':{'index':0}}],'extensionsRequired':['" extension "'],'images':[" images "],"     \
    "'textures':[{" fallback "'extensions':{'" extension "':{'source':0}}}]"
#define FALLBACK "'source':1,"
#define BOTH "{'bufferView':2},{'bufferView':3}"

/* Two PNGs serve, since the content decides how an image is decoded. */
static void add_views(test_gltf *file)
{
    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "VEC2", 0, 0, 1, 0, 0, 1);
    test_gltf_texel(file, 1, 1, 1, 1);
    test_gltf_texel(file, 2, 2, 2, 2);
}

static uint32_t chosen_image(test_gltf *file, const char *members)
{
    assert_ok(test_gltf_read(file, members));
    assert_int_equal(file->host.warnings, 0);
    uint32_t image = file->contents->materials[file->contents->parts[0].material].images[OCHRE_MAP_EMISSIVE];
    assert_non_null(ochre_asset_image(file->asset, image));
    return image;
}

static void an_extension_comes_first_if_the_build_has_it(void **state)
{
    add_views(*state);
    assert_int_equal(chosen_image(*state, MODEL("MSFT_texture_dds", BOTH, FALLBACK)), 0);
    assert_int_equal(chosen_image(*state, MODEL("EXT_texture_avif", BOTH, FALLBACK)), !OCHRE_AVIF);
    assert_int_equal(chosen_image(*state, MODEL("EXT_texture_webp", BOTH, FALLBACK)), !OCHRE_WEBP);
}

static void an_extension_needs_no_fallback(void **state)
{
    add_views(*state);
    assert_int_equal(chosen_image(*state, MODEL("KHR_texture_basisu", BOTH, "")), 0);
    assert_int_equal(chosen_image(*state, MODEL("EXT_texture_avif", BOTH, "")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(an_extension_comes_first_if_the_build_has_it),
        gltf_test(an_extension_needs_no_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
