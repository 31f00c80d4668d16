/* A defect in one part of a file: one warning and a sensible model, or with `strict` an error. */
#include "support/clips.h"

#include "base/common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GOOD "{'attributes':{'POSITION':0}}"
#define MESH "'meshes':[{'primitives':[" GOOD "]}]"
#define BESIDE(primitive) "'nodes':[{'mesh':0}],'meshes':[{'primitives':[" GOOD "," primitive "]}]"
#define ACCESSOR(members)                                                                                              \
    "'accessors':[{'type':'VEC3','componentType':5126,'bufferView':0,'count':3},{'type':'VEC3','componentType':"       \
    "5126," members "}]," BESIDE("{'attributes':{'POSITION':1}}")
#define PAINTED(material) ONE_PRIMITIVE("", ",'material':0") ",'materials':[{" material "}]"
#define MAPPED(attributes, info)                                                                                       \
    ONE_PRIMITIVE(attributes, ",'material':0") ",'materials':[{'emissiveTexture':{" info "}}]"
#define TEXTURED(info, view) MAPPED(",'TEXCOORD_0':8", info) ",'textures':[{'source':0}],'images':[{" view "}]"
#define ANIMATED(sampler, path) ONE_PRIMITIVE("", "") ",'animations':[" CLIP("{" sampler "}", CHANNEL(0, 0, path)) "]"
#define SKINNED(skin)                                                                                                  \
    "'nodes':[{'mesh':0,'skin':0},{'translation':[5,0,0]}],'skins':[{" skin "}],"                                      \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':5,'WEIGHTS_0':6}}]}]"

static void add_accessors(test_gltf *file)
{
    ADD_TRIANGLE(file);
    ADD_BYTES(file, "SCALAR", 0, 1, 2, 0, 1, 3);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 9, 0, 0, 0, NAN, 0);
    ADD_FLOATS(file, "SCALAR", 0, 2, 1);
    ADD_FLOATS(file, "VEC3", 0, 0, 1, 0, 0, 1);
    ADD_BYTES(file, "VEC4", 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0);
    ADD_FLOATS(file, "VEC4", 0.5f, 0.5f, 0, 0, 0.5f, 0.5f, 0, 0, 0.5f, 0.5f, 0, 0);
    ADD_FLOATS(file, "SCALAR", 0, 1, 2, 3, 4, 5);
    test_gltf_texel(file, 1, 2, 3, 4);          /* view 8 */
    ADD_FLOATS(file, "VEC2", 0, 0, 1, 0, 0, 1); /* accessor 8 */
    ADD_BYTES(file, "SCALAR", 0, 1, 2, 0, 1);
    ADD_FLOATS(file, "VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(file, "SCALAR", 0, 0, 0);
}

static void assert_one_warning(test_gltf *file, const char *words)
{
    int warnings = atomic_exchange(&file->host.warnings, 0);
    if (warnings != 1 || !strstr(file->host.last_message, words))
        fail_msg("expected one warning with \"%s\"; got %d, the last being \"%s\"", words, warnings,
                 file->host.last_message);
}

static void read_with_defect(test_gltf *file, const char *members, const char *words)
{
    file->options.strict = true;
    assert_refused(file, members, OCHRE_ERROR_FORMAT, words);
    file->options.strict = false;
    if (test_gltf_read(file, members) != OCHRE_OK) fail_msg("%s", file->host.last_message);
    assert_one_warning(file, words);
}

/* Each of these files comes out as the plain triangle. */
static void each_defect_is_named_with_its_place(void **state)
{
    static const char *const CASES[][2] = {
        {BESIDE("{'attributes':{'POSITION':0},'indices':99}"),
         "test.glb: meshes[0].primitives[1].indices: accessor 99 does not exist"},
        {BESIDE("{'attributes':{'POSITION':0},'mode':7}"), "mode: 7 is not a mode"},
        {BESIDE("{'attributes':{'POSITION':3}}"), "POSITION: accessor 3 has 1 components"},
        {BESIDE("null"), "primitives: item 1 must be an object"},
        {ONE_PRIMITIVE("", ",'indices':1"), "indices: index 3 is past the 3 vertices"},
        {ONE_PRIMITIVE("", ",'indices':3"), "indices: must hold whole numbers"},
        {ONE_PRIMITIVE("", ",'indices':-1"), "indices: must be a whole number"},
        {ONE_PRIMITIVE("", ",'material':0"), "material: material 0 does not exist"},
        {ONE_PRIMITIVE("", ",'extensions':[]"), "primitives[0].extensions: must be an object"},
        {ONE_PRIMITIVE("", ",'targets':[{'POSITION':4}]"),
         "targets[0].POSITION: has 2 elements, but there are 3 vertices"},
        {ONE_PRIMITIVE(",'NORMAL':3", ""), "attributes.NORMAL: accessor 3 has 1 components, where 3 belong"},
        {ONE_PRIMITIVE(",'NORMAL':2", ""), "attributes.NORMAL: has 6 elements, but there are 3 vertices"},
        {ONE_PRIMITIVE(",'COLOR_0':-1", ""), "attributes.COLOR_0: must be a whole number"},
        {ONE_PRIMITIVE(",'JOINTS_0':5", ""), "attributes.WEIGHTS_0: is missing"},
        {"'nodes':[{'mesh':'0'}]," MESH, "nodes[0].mesh: must be a whole number"},
        {"'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':2}}]}]",
         "has a position that is not finite"},
        {ACCESSOR("'bufferView':0,'count':3,'byteOffset':28"),
         "accessors[1]: ends at byte 64, past the 36 of buffer view 0"},
        {"'accessors':[{'type':'VEC3','componentType':5126,'bufferView':0,'count':6}]," ONE_PRIMITIVE("", ""),
         "accessors[0]: ends at byte 72"},
        {ACCESSOR("'bufferView':0"), "accessors[1].count: is missing"},
        {"'buffers':[{'byteLength':9999}]," ONE_PRIMITIVE("", ""), "buffers[0].byteLength: is 9999, but the data has"},
        {"'buffers':[{'byteLength':4}]," ONE_PRIMITIVE("", ""), "buffers[0].byteLength: is 4, but the data has"},
        {"'asset':{'version':2}," ONE_PRIMITIVE("", ""), "asset.version: must be a string"},
        {MESH ",'nodes':[{'children':[1]},{'mesh':0,'children':[0]}]", "nodes[1].children: node 0 is its own ancestor"},
        {MESH ",'nodes':[{'mesh':0,'children':[0]}],'scenes':[{'nodes':[0]}]", "node 0 is its own ancestor"},
        {MESH ",'nodes':[{'children':[1,1]},{'mesh':0}]", "nodes[0].children: node 1 is already a child of node 0"},
        {MESH ",'nodes':[{'children':[2],'scale':[9,9,9]},{'children':[2]},{'mesh':0}],'scenes':[{'nodes':[1]}]",
         "nodes[0].children: node 2 is already a child of node 1"},
        {MESH ",'nodes':[{'children':[1],'scale':[9,9,9]},{'mesh':0}],'scenes':[{'nodes':[1]}]",
         "node 1 is a root of the scene"},
        {MESH ",'nodes':[{'mesh':0,'scale':[2,2,2]},{'children':[0],'scale':[0.5,0.5,0.5]}],'scenes':[{'nodes':[0,1]}]",
         "scenes[0].nodes: node 0 is not a root"},
        {MESH ",'nodes':[{'mesh':0,'children':[4]}]", "nodes[0].children[0]: node 4 does not exist"},
        {MESH ",'nodes':[{'mesh':0}],'scenes':[{'nodes':[0,0]}]", "node 0 is listed twice"},
        {MESH ",'nodes':[{'mesh':0,'scale':[3,3]}]", "nodes[0].scale: must be an array of 3 numbers"},
        {MESH ",'nodes':[{'mesh':0,'scale':['1',null,1,7]}]", "nodes[0].scale: must be an array of 3 numbers"},
        {MESH ",'nodes':[{'mesh':0},{'scale':[1e30,1,1],'children':[2]},{'mesh':0,'scale':[1e30,1,1]}]",
         "nodes[2]: its transform overflows"},
        {MESH ",'nodes':[{'mesh':0},{'mesh':0,'scale':[3e38,1,1],'translation':[3e38,0,0]}]",
         "nodes[1]: its mesh's place overflows a float"},
        {MESH ",'nodes':[{'mesh':0,'camera':0}],'cameras':[{'type':'orthographic'}]",
         "orthographic.ymag: is missing or zero"},
        {MESH ",'nodes':[{'mesh':0}],'extensions':{'KHR_lights_punctual':{'lights':[{'type':'ambient'}]}}",
         "type: \"ambient\" is not one"},
        {ONE_PRIMITIVE("", "") ",'scene':0", "scene: scene 0 does not exist"},
        {PAINTED("'alphaMode':'\\u001b[2J'"), "materials[0].alphaMode: \"?[2J\" is not one of its values"},
        {PAINTED("'normalTexture':{'index':2}"), "materials[0].normalTexture.index: texture 2 does not exist"},
        {TEXTURED("'index':0", "'bufferView':0"), "test.glb: images[0]: not a PNG"},
        {TEXTURED("'index':0", ""), "images[0].uri: is missing"},
        {SKINNED("'joints':[0,7]"), "skins[0].joints[1]: node 7 does not exist"},
        {SKINNED("'joints':[0]"), "uses joint 1, but its skin has 1 joints"},
        {SKINNED("'joints':[0,1],'inverseBindMatrices':0"), "inverseBindMatrices: accessor 0 has 3 components"},
        {ONE_PRIMITIVE("", ",'material':-1"), "material: must be a whole number, 0 or more"},
        {ONE_PRIMITIVE("", ",'indices':9"), "primitives[0]: has 5 indices, which do not make whole triangles"},
        {"'accessors':[{'type':'VEC3','componentType':5126,'bufferView':2,'count':4}]," ONE_PRIMITIVE("", ""),
         "has 4 vertices, which do not make whole triangles"},
        {MESH ",'nodes':[{'mesh':0,'rotation':[0,0,0,0]}]", "nodes[0].rotation: has a quaternion of length 0"},
        {MESH ",'nodes':[{'mesh':0,'rotation':[0,0,0,2]}]", "nodes[0].rotation: has a quaternion of length 2"},
        {MESH ",'nodes':[{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,2]}]", "matrix: has a last row that"},
        {MESH ",'nodes':[{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],'scale':[2,2,2]}]",
         "has both a matrix and"},
        {MESH ",'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]", "a primitive of its mesh has no joints"},
        {"'nodes':[{'mesh':0,'skin':0},{}],'skins':[{'joints':[0,1]}],'meshes':[{'primitives':[{'attributes':{'"
         "POSITION':0,'JOINTS_0':5,'WEIGHTS_0':10}}]}]",
         "WEIGHTS_0: the weights of a vertex sum to 0"},
        {ANIMATED("'input':11,'output':10", rotation), "output: has a quaternion of length 0"},
        {ONE_PRIMITIVE("", "") ",'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0}}]",
         "znear: must be more than 0"},
        {ONE_PRIMITIVE("", "") ",'cameras':[{'type':'perspective','perspective':{'yfov':45}}]",
         "yfov: 45 is too large"},
        {ONE_PRIMITIVE(
             "", "") ",'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','spot':{'innerConeAngle':1}}]}}",
         "innerConeAngle: is past the outer angle"},
        {ANIMATED("'input':3,'output':0", scale), "samplers[0].input: key 2, at 1 s, is earlier than the one before"},
        {ANIMATED("'input':7,'output':2", scale), "accessors[2]: holds a value that is not finite"},
        {ANIMATED("'input':7,'output':0", rotation), "output: accessor 0 has 3 components, where 4 belong"},
        {ANIMATED("'input':7,'output':0", scale), "has 3 elements, but 6 LINEAR keys need 6"},
        {ANIMATED("'input':7,'output':7", weights), "node 0 has no weights to animate"},
    };
    test_gltf *file = *state;
    add_accessors(file);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        read_with_defect(file, CASES[i][0], CASES[i][1]);
        const ochre_contents *contents = file->contents;
        if (contents->triangle_count != 1) fail_msg("case %zu does not have one triangle", i);
        assert_xyz(contents->bounds.min, 0, 0, 0);
        assert_xyz(contents->bounds.max, 1, 1, 0);
        assert_int_equal(contents->camera_count + contents->light_count, 0);
        assert_int_equal(contents->materials[contents->parts[0].material].images[OCHRE_MAP_EMISSIVE], OCHRE_NONE);
        assert_true(contents->clip_count == 0 || contents->clips[0].duration == 0);
    }
}

static void plain_meanings_are_kept(void **state)
{
    test_gltf *file = *state;
    add_accessors(file);
    read_with_defect(file, TEXTURED("'index':0,'texCoord':-1", "'bufferView':8"), "texCoord: must be a whole number");
    assert_int_equal(file->contents->materials[0].images[OCHRE_MAP_EMISSIVE], 0);
    assert_int_equal(file->contents->materials[0].desc.maps[OCHRE_MAP_EMISSIVE].uv_set, 0);
    read_with_defect(file, ONE_PRIMITIVE(",'TEXCOORD_0':0", ""), "TEXCOORD_0: has 3 components, where 2 belong");
    assert_memory_equal(ochre_asset_geometry(file->asset, 0)->uvs[0], ((float[]){0, 0, 1, 0, 0, 1}), 6 * sizeof(float));
    read_with_defect(file, PAINTED("'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.25,0]}"), "baseColorFactor");
    assert_memory_equal(&file->contents->materials[0].desc.base_color, ((float[]){0.5f, 0.25f, 0, 1}),
                        sizeof(ochre_color));
    read_with_defect(file, PAINTED("'pbrMetallicRoughness':{'metallicFactor':'0.25'}"),
                     "metallicFactor: must be one number");
    assert_near(file->contents->materials[0].desc.metallic, 0.25, 0);
    read_with_defect(file, PAINTED("'doubleSided':1"), "doubleSided: must be true or false");
    assert_true(file->contents->materials[0].desc.double_sided);
    read_with_defect(file, PAINTED("'alphaMode':'blend'"), "such as \"BLEND\"");
    assert_int_equal(file->contents->materials[0].desc.alpha_mode, OCHRE_ALPHA_BLEND);
    read_with_defect(file, PAINTED("'name':42"), "name: must be a string");
    assert_string_equal(file->contents->materials[0].name, "42");
}

static void a_restart_index_ends_a_strip(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD_ACCESSOR(file, "SCALAR", uint16_t, 5123, false, 0, 1, 2, 65535, 65535, 3, 2, 1, 65535);
    read_with_defect(file, ONE_PRIMITIVE("", ",'mode':3,'indices':1"), "holds the restart index 65535");
    assert_int_equal(ochre_asset_geometry(file->asset, 0)->index_count, 8);
    assert_memory_equal(ochre_asset_geometry(file->asset, 0)->indices, ((uint32_t[]){0, 1, 1, 2, 3, 2, 2, 1}), 32);
    file->options.strict = true;
    assert_ok(test_gltf_read(
        file, ONE_PRIMITIVE("", ",'mode':5,'indices':1") ",'extensionsUsed':['KHR_mesh_primitive_restart']"));
    assert_int_equal(file->contents->triangle_count, 2);
    assert_memory_equal(ochre_asset_geometry(file->asset, 0)->indices, ((uint32_t[]){0, 1, 2, 3, 2, 1}), 24);
}

static void text_that_is_not_unicode_and_numbers_that_are_not_finite_are_replaced(void **state)
{
    static const char TEXT[] = "{\"asset\":{\"version\":\"2.0\"},\"extras\":[NaN,-Infinity,1e999],\"nodes\":[{\"name\":"
                               "\"T\xfcr\\ud800 \\\"NaN\\\\ \xc3\xa9\\ud83d\\ude00\",\"translation\":[1.5e2,0,0]}]}";
    test_gltf *file = *state;
    assert_ok(test_gltf_decode(file, TEXT, strlen(TEXT), "a.gltf"));
    assert_one_warning(file, "a.gltf: line 1");
    assert_string_equal(file->contents->nodes[0].name, "T\ufffdr\ufffd \"NaN\\ \u00e9\U0001f600");
    assert_xyz(file->contents->nodes[0].local.position, 150, 0, 0);
    file->options.strict = true;
    assert_int_equal(test_gltf_decode(file, TEXT, strlen(TEXT), "a.gltf"), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "a.gltf: line 1");
}

static void thousands_of_like_defects_are_counted(void **state)
{
    test_gltf *file = *state;
    char *members = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&members, &size);
    fputs("'nodes':[{}", stream);
    for (int i = 0; i < 5000; i++)
        fputs(",{'mesh':-1}", stream);
    fputs("]", stream);
    fclose(stream);
    assert_ok(test_gltf_read(file, members));
    free(members);
    assert_int_equal(file->host.warnings, 3);
    assert_non_null(strstr(file->host.last_message, "nodes[3].mesh: "));
    assert_non_null(strstr(file->host.last_message, "(and 4997 more like it)"));
}

static void only_an_extension_that_changes_the_picture_gets_a_warning(void **state)
{
    test_gltf *file = *state;
    file->options.strict = true;
    assert_ok(
        test_gltf_read(file, "'extensionsUsed':['KHR_audio_emitter','EXT_structural_metadata','KHR_materials_unlit']"));
    assert_int_equal(file->host.warnings, 0);
    assert_ok(test_gltf_read(file, "'extensionsUsed':['EXT_lights_image_based']"));
    assert_one_warning(file, "EXT_lights_image_based: this extension is not supported");
    assert_ok(test_gltf_read(
        file, "'materials':[{'extensions':{'EXT_materials_bump':{}}},{'extensions':{'EXT_materials_bump':{}}}]"));
    assert_one_warning(file, "EXT_materials_bump");
}

static void a_repair_says_what_was_read(void **state)
{
    static const char *const CASES[][3] = {
        {PAINTED("'pbrMetallicRoughness':{'baseColorFactor':[200,0.5,-3,255]}"), "baseColorFactor: 200 is too large",
         "it is read as [1, 0.5, 0, 1]"},
        {PAINTED("'extensions':{'KHR_materials_ior':{'ior':0.5}}"), "ior: 0.5 is too small", "it is read as 1"},
        {MESH ",'nodes':[{'mesh':0,'translation':[null,2,3]}]", "translation: must be", "it is read as [0, 2, 3]"},
        {PAINTED("'doubleSided':'true'"), "doubleSided: must be", "it is read as true"},
        {MAPPED("", "'index':0") ",'textures':[{'source':0}],'images':[{'bufferView':8}]",
         "attributes.TEXCOORD_0: is missing", "one texel"},
        {MAPPED(",'TEXCOORD_0':8", "'index':0,'texCoord':9") ",'textures':[{'source':0}],'images':[{'bufferView':8}]",
         "attributes.TEXCOORD_9: is missing", "one texel"},
        {MAPPED(",'TEXCOORD_0':8", "'index':0") ",'textures':[{'source':0,'sampler':0}],'images':[{'bufferView':8}],'"
                                                "samplers':[{'magFilter':9987}]",
         "magFilter: 9987 is not", "it is linear"},
        {ONE_PRIMITIVE("", "") ",'scenes':[{'nodes':[]}]", "scenes[0].nodes: is empty", "none of the file's meshes"},
    };
    test_gltf *file = *state;
    add_accessors(file);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        read_with_defect(file, CASES[i][0], CASES[i][1]);
        if (!strstr(file->host.last_message, CASES[i][2])) fail_msg("%s", file->host.last_message);
    }
}

static void what_is_valid_or_only_rounded_passes_strictly(void **state)
{
    test_gltf *file = *state;
    add_accessors(file);
    file->options.strict = true;
    assert_ok(test_gltf_read(
        file,
        PAINTED("'extensions':{'KHR_materials_ior':{'ior':0}},'pbrMetallicRoughness':{'metallicFactor':1.0000001}")));
    assert_ok(test_gltf_read(file, MESH ",'nodes':[{'mesh':0,'rotation':[0.707,0,0,0.707]}]"));
    assert_int_equal(file->host.warnings, 0);
    assert_ok(test_gltf_read(file, ONE_PRIMITIVE("", "") ",'scenes':[{}]"));
    assert_one_warning(file, "scenes[0]: no node of the scene has a mesh");
}

static void a_cut_file_and_one_with_nothing_left_are_errors(void **state)
{
    test_gltf *file = *state;
    add_accessors(file);
    test_gltf_view(file, "\x89PNG\r\n\x1a\n", 8);
    assert_refused(file, TEXTURED("'index':0", "'bufferView':13"), OCHRE_ERROR_FORMAT,
                   "images[0]: damaged PNG: the file is truncated");
    assert_refused(file, "'buffers':[{'byteLength':9999}],'bufferViews':[{'buffer':0,'byteLength':9999}]",
                   OCHRE_ERROR_FORMAT, "buffers[0].byteLength: is 9999, but");
    assert_refused(file, ONE_PRIMITIVE("", ",'mode':7"), OCHRE_ERROR_FORMAT,
                   "7 is not a mode from 0 to 6; nothing is left to draw");
    assert_int_equal(file->host.warnings, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(each_defect_is_named_with_its_place),
        gltf_test(plain_meanings_are_kept),
        gltf_test(a_repair_says_what_was_read),
        gltf_test(what_is_valid_or_only_rounded_passes_strictly),
        gltf_test(a_restart_index_ends_a_strip),
        gltf_test(text_that_is_not_unicode_and_numbers_that_are_not_finite_are_replaced),
        gltf_test(thousands_of_like_defects_are_counted),
        gltf_test(only_an_extension_that_changes_the_picture_gets_a_warning),
        gltf_test(a_cut_file_and_one_with_nothing_left_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
