/* FBX and COLLADA. */
#include "import/rigs.h"
#include "import/formats/twins.h"

#include <stdio.h>

static snapshot rig_twin(test_gltf *file, bool morphs, float seconds)
{
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 2.54f, 5.08f, 0, 0, 5.08f, 0);
    ADD_FLOATS(file, "VEC2", 0, 1, 1, 0, 0, 0);
    ADD_BYTES(file, "VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0);
    ADD_FLOATS(file, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0, 0);
    ADD_FLOATS(file, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,
               -2.54f, 0, 1);
    ADD_FLOATS(file, "SCALAR", 0, 2);
    ADD_FLOATS(file, "VEC4", 0, 0, 0, 1, 0.70710678f, 0, 0, 0.70710678f);
    ADD_FLOATS(file, "VEC3", -2.54f, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(file, "SCALAR", 0, morphs);
    test_gltf_texel(file, 10, 200, 30, 255);
    write_texel("rig/textures/weave.png", 10, 200, 30, 255);
    return twin_at(file,
                   "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{'translation':[0,2.54,0]}],'meshes':[{'primitives':"
                   "[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'JOINTS_0':2,'WEIGHTS_0':3},'material':0,"
                   "'targets':[{'POSITION':7}]}]}],'skins':[{'joints':[1,2],'inverseBindMatrices':4}],"
                   "'animations':[{'samplers':[{'input':5,'output':6},{'input':5,'output':8}],'channels':[{'sampler':0,"
                   "'target':{'node':2,'path':'rotation'}},{'sampler':1,'target':{'node':0,'path':'weights'}}]}],"
                   "'images':[{'bufferView':9}],'textures':[{'source':0}],'materials':[{'pbrMetallicRoughness':{"
                   "'baseColorTexture':{'index':0},'metallicFactor':0,'roughnessFactor':0.5}}]",
                   seconds);
}

static void assert_rig(test_gltf *file, const char *name, const char *text, snapshot twin)
{
    assert_ok(load_text(file, name, text));
    assert_int_equal(file->host.warnings, 0);
    assert_xyz(file->contents->bounds.max, 2.54f, 5.08f, 0);
    assert_string_equal(file->contents->parts[0].name, "cloth");
    assert_int_equal(file->contents->clip_count, 1);
    assert_near(file->contents->clips[0].duration, 2, 1e-6);
    pose_at(file, 1);
    assert_twins(take_snapshot(file), twin);
}

static void an_fbx_file_moves_as_its_twin_does(void **state)
{
    test_gltf *file = *state;
    snapshot twin = rig_twin(file, true, 1);
    assert_rig(file, "rig/flag.fbx", FBX_SCENE, twin);
    assert_survives_lack_of_memory("rig/flag.fbx");
    assert_string_equal(file->contents->generator, "A test");
    assert_int_equal(ochre_find_clip(file->contents, "wave"), 0);
    assert_int_equal(ochre_find_morph(file->contents, ochre_find_node(file->contents, "flag"), "wide"), 0);
    assert_rig(file, "rig/FLAG.FBX", replaced(FBX_SCENE, "\n", "\r\n"), twin);
    /* As Maya and Mixamo write a joint: a turn before its own, which the keys undo. */
    const char *oriented = replaced(FBX_SCENE, "\"A\",0,0,100\n",
                                    "\"A\",0,0,100\n P: \"PreRotation\", \"Vector3D\", \"Vector\", \"\",30,0,0\n"
                                    " P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",-30,0,0\n");
    assert_rig(file, "rig/flag.fbx", replaced(oriented, "a: 0,90", "a: -30,60"), twin);

    assert_text_refused(file, "rig/flag.fbx", replaced(FBX_SCENE, "7400", "6100"), OCHRE_ERROR_FORMAT,
                        "cannot be read as FBX");
}

#define PROPERTIES(list) "{\n Properties70:  {\n P: " list "\n }\n"
#define INVISIBLE PROPERTIES("\"Visibility\", \"Visibility\", \"\", \"A\",0")

static bool shows(test_gltf *file, const char *name)
{
    return file->contents->nodes[ochre_find_node(file->contents, name)].visible;
}

static void hidden_fbx_nodes_stay_hidden(void **state)
{
    test_gltf *file = *state;
    write_texel("weave.png", 10, 200, 30, 255);
    const char *no_base = replaced(FBX_SCENE, "base\", \"LimbNode\" {\n", "base\", \"LimbNode\" " INVISIBLE);
    assert_ok(load_text(file, "flag.fbx", no_base));
    assert_true(shows(file, "flag") && !shows(file, "base") && !shows(file, "hinge"));
    assert_ok(load_text(file, "flag.fbx", replaced(no_base, "A test", "Blender")));
    assert_true(shows(file, "hinge"));
    assert_ok(load_text(file, "flag.fbx",
                        replaced(FBX_SCENE, "Model::flag\", \"Mesh\" {\n",
                                 "Model::flag\", \"Mesh\" " PROPERTIES("\"Show\", \"bool\", \"\", \"\",0"))));
    assert_int_equal(file->contents->triangle_count, 0);
    assert_warned(file, "all its meshes are hidden");
}

static void an_fbx_morph_has_its_weight_at_rest(void **state)
{
    test_gltf *file = *state;
    write_texel("weave.png", 10, 200, 30, 255);
    assert_ok(
        load_text(file, "flag.fbx",
                  replaced(FBX_SCENE, "\"BlendShapeChannel\" {\n", "\"BlendShapeChannel\" {\n DeformPercent: 25\n")));
    assert_near(file->contents->bounds.min.x, -0.25 * 2.54, 1e-5);
}

/* In the file, where V runs up, (1, 1) is scaled to (2, 4), turned a quarter to (-4, 2), and moved to (-3.5, 2.25). */
static void an_fbx_texture_is_scaled_turned_and_moved(void **state)
{
#define PLACED(scale, angle)                                                                                           \
    "weave\", \"\" " PROPERTIES("\"Scaling\", \"Vector\", \"\", \"A\"," scale ",1\n"                                   \
                                "P: \"Rotation\", \"Vector\", \"\", \"A\",0,0," angle "\n"                             \
                                "P: \"Translation\", \"Vector\", \"\", \"A\",0.5,0.25,0")
    static const char *const WRITERS[][2] = {{"Maya", PLACED("2,4", "90")},
                                             {"Blender", PLACED("0.5,0.25", "-1.5707963")}};
    test_gltf *file = *state;
    write_texel("weave.png", 10, 200, 30, 255);
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++) {
        const char *scene = replaced(FBX_SCENE, "A test", WRITERS[i][0]);
        assert_ok(load_text(file, "flag.fbx", replaced(scene, "weave\", \"\" {\n", WRITERS[i][1])));
        ochre_uv_transform place = file->contents->materials[0].desc.maps[OCHRE_MAP_BASE_COLOR].transform;
        assert_near(place.scale.y, 4, 1e-5);
        /* Of (1, 0), by the matrix of KHR_texture_transform. */
        assert_near(place.offset.x + cosf(place.rotation) * place.scale.x, -3.5, 1e-5);
        assert_near(place.offset.y - sinf(place.rotation) * place.scale.x, 1 - 2.25, 1e-5);
    }
}

static void a_collada_file_moves_as_its_twin_does(void **state)
{
    test_gltf *file = *state;
    snapshot twin = rig_twin(file, false, 1);
    assert_rig(file, "rig/flag.dae", COLLADA_SCENE, twin);
    assert_survives_lack_of_memory("rig/flag.dae");
    assert_rig(file, "rig/flag.xml", replaced(replaced(COLLADA_SCENE, "\n", "\r\n"), "<?xml", "\xef\xbb\xbf<?xml"),
               twin);
    assert_ok(load_text(
        file, "rig/flag.dae",
        replaced(COLLADA_SCENE, "'CHANNEL1'/>",
                 "'CHANNEL1'><extra><technique profile='MAYA'><rotateUV>1</rotateUV></technique></extra></texture>")));
    assert_warned(file, "rotation is ignored");
    assert_text_refused(file, "rig/flag.dae", replaced(COLLADA_SCENE, "</COLLADA>", ""), OCHRE_ERROR_FORMAT,
                        "cannot be read as COLLADA");
}

static void a_collada_morph_leaves_its_base_mesh(void **state)
{
    test_gltf *file = *state;
    write_texel("rig/textures/weave.png", 10, 200, 30, 255);
    const char *morphed = replaced(COLLADA_SCENE, "<controller id='c'><skin source='#g'>",
                                   "<controller id='wide'><morph source='#g'><targets/></morph></controller>"
                                   "<controller id='c'><skin source='#wide'>");
    for (int is_skinned = 0; is_skinned < 2; is_skinned++) {
        assert_ok(
            load_text(file, "rig/flag.dae", replaced(morphed, "url='#c'", is_skinned ? "url='#c'" : "url='#wide'")));
        assert_warned(file, "its morphs are ignored");
        assert_xyz(file->contents->bounds.max, 2.54f, 5.08f, 0);
        assert_int_equal(file->contents->skin_count, is_skinned);
    }
}

static void instances_of_nodes_are_counted_first(void **state)
{
    test_gltf *file = *state;
    const char *endless = "<node id='loop'><instance_node url='#loop'/></node>";
    assert_text_refused(file, "a.dae", replaced(COLLADA_SCENE, "<!-- more -->", endless), OCHRE_ERROR_LIMIT,
                        "a node holds itself");
    char doublings[4096] = "<node id='n0'/>";
    for (int i = 1; i <= 40; i++)
        snprintf(doublings + strlen(doublings), sizeof doublings - strlen(doublings),
                 "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>", i, i - 1, i - 1);
    assert_text_refused(file, "a.dae", replaced(COLLADA_SCENE, "<!-- more -->", doublings), OCHRE_ERROR_LIMIT,
                        "memory limit");
}

int run_rig_tests(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(an_fbx_file_moves_as_its_twin_does),    gltf_test(hidden_fbx_nodes_stay_hidden),
        gltf_test(an_fbx_morph_has_its_weight_at_rest),   gltf_test(an_fbx_texture_is_scaled_turned_and_moved),
        gltf_test(a_collada_file_moves_as_its_twin_does), gltf_test(a_collada_morph_leaves_its_base_mesh),
        gltf_test(instances_of_nodes_are_counted_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
