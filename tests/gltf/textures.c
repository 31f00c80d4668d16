/* Which of a texture's images is used, and what is made of block-compressed ones. */
#include "support/gltf.h"

#include <stdlib.h>
#include <string.h>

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

static void an_absent_file_gives_way_to_another_source(void **state)
{
    test_gltf *file = *state;
    add_views(file);
    file->options.root = test_scratch_path("");
    assert_int_equal(chosen_image(file, MODEL("MSFT_texture_dds", "{'uri':'a.dds'},{'bufferView':2}", FALLBACK)), 1);
    assert_int_equal(chosen_image(file, MODEL("KHR_texture_basisu", "{'bufferView':2},{'uri':'a.png'}", FALLBACK)), 0);
    assert_refused(file, MODEL("MSFT_texture_dds", "{'uri':'a.dds'},{'uri':'a.png'}", FALLBACK), OCHRE_ERROR_FILE,
                   "a.png");
}

/* A DDS file of BC3, whose alpha is 200 all over. */
static const ochre_asset_material *read_glossy_blocks(test_gltf *file, uint32_t side, ochre_result expected)
{
    size_t size = 128 + (size_t)side * side;
    uint32_t *words = calloc(size, 1);
    memcpy(words, (uint32_t[]){0x20534444, 124, 0x1007, side, side, [19] = 32, 4, 0x35545844}, 22 * sizeof *words);
    for (size_t block = 32; block < size / 4; block += 4)
        words[block] = 200;
    ADD_TRIANGLE(file);
    test_gltf_view(file, words, size);
    free(words);
    static const char MEMBERS[] = ONE_PRIMITIVE(
        "",
        ",'material':0") ",'images':[{'bufferView':1}],"
                         "'textures':[{'source':0}],'materials':[{'extensions':{'KHR_materials_pbrSpecularGlossiness':"
                         "{'glossinessFactor':0.5,'specularGlossinessTexture':{'index':0}}}}]";
    assert_int_equal(test_gltf_read(file, MEMBERS), expected);
    return expected == OCHRE_OK ? &file->contents->materials[file->contents->parts[0].material] : NULL;
}

static void glossiness_is_read_from_blocks(void **state)
{
    test_gltf *file = *state;
    const ochre_asset_material *material = read_glossy_blocks(file, 8, OCHRE_OK);
    assert_int_equal(ochre_asset_image(file->asset, material->images[OCHRE_MAP_SPECULAR_COLOR])->format, OCHRE_BC3);
    const uint8_t *texels = ochre_asset_image(file->asset, material->images[OCHRE_MAP_METALLIC_ROUGHNESS])->pixels;
    assert_int_equal(texels[63 * 4 + 1], 255 - 200 / 2);
}

/* The blocks take 1 MiB, and their copy and the roughness map 4 MiB each. */
static void decoded_blocks_count_towards_the_limit(void **state)
{
    test_gltf *file = *state;
    file->options.memory_limit = 8 << 20;
    read_glossy_blocks(file, 1024, OCHRE_ERROR_LIMIT);
    assert_logged(&file->host, "limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(an_extension_comes_first_if_the_build_has_it), gltf_test(an_extension_needs_no_fallback),
        gltf_test(an_absent_file_gives_way_to_another_source),   gltf_test(glossiness_is_read_from_blocks),
        gltf_test(decoded_blocks_count_towards_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
