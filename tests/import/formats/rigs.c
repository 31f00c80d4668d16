/* FBX and COLLADA. Each file has Z up and is in inches. A joint 100 inches up turns a quarter round X in 2 seconds,
 * and carries one corner of a triangle whole and another by half. */
#include "import/formats/twins.h"

#include <stdio.h>

static const char FBX_SCENE[] =
    "; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n FBXVersion: 7400\n Creator: \"A test\"\n}\n"
    "GlobalSettings:  {\n Properties70:  {\n"
    "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n  P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
    "  P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
    "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n }\n}\nObjects:  {\n"
    " Geometry: 1, \"Geometry::flag\", \"Mesh\" {\n  Vertices: *9 {\n a: 0,0,0,100,0,200,0,0,200\n }\n"
    "  PolygonVertexIndex: *3 {\n a: 0,1,-3\n }\n"
    "  LayerElementUV: 0 {\n MappingInformationType: \"ByPolygonVertex\"\n ReferenceInformationType: \"Direct\"\n"
    "   UV: *6 {\n a: 0,0,1,1,0,1\n }\n }\n"
    "  LayerElementMaterial: 0 {\n MappingInformationType: \"AllSame\"\n"
    "   ReferenceInformationType: \"IndexToDirect\"\n Materials: *1 {\n a: 0\n }\n }\n"
    "  Layer: 0 {\n LayerElement:  {\n Type: \"LayerElementUV\"\n TypedIndex: 0\n }\n"
    "   LayerElement:  {\n Type: \"LayerElementMaterial\"\n TypedIndex: 0\n }\n }\n }\n"
    " Model: 2, \"Model::flag\", \"Mesh\" {\n }\n"
    " Model: 3, \"Model::hinge\", \"LimbNode\" {\n Properties70:  {\n"
    "  P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,0,100\n }\n }\n"
    " Model: 20, \"Model::base\", \"LimbNode\" {\n }\n"
    " Material: 4, \"Material::cloth\", \"\" {\n ShadingModel: \"phong\"\n Properties70:  {\n"
    "  P: \"ShininessExponent\", \"Number\", \"\", \"A\",25\n }\n }\n"
    " Texture: 5, \"Texture::weave\", \"\" {\n RelativeFilename: \"..\\..\\art\\weave.png\"\n }\n"
    " Deformer: 6, \"Deformer::\", \"Skin\" {\n }\n"
    " Deformer: 7, \"SubDeformer::\", \"Cluster\" {\n Indexes: *2 {\n a: 1,2\n }\n Weights: *2 {\n a: 1,0.5\n }\n"
    "  Transform: *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,-100,1\n }\n"
    "  TransformLink: *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,100,1\n }\n }\n"
    " Deformer: 21, \"SubDeformer::\", \"Cluster\" {\n Indexes: *1 {\n a: 2\n }\n Weights: *1 {\n a: 0.5\n }\n"
    "  Transform: *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n }\n"
    "  TransformLink: *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n }\n }\n"
    " Deformer: 12, \"Deformer::\", \"BlendShape\" {\n }\n"
    " Deformer: 13, \"SubDeformer::wide\", \"BlendShapeChannel\" {\n }\n"
    " Geometry: 14, \"Geometry::wide\", \"Shape\" {\n Indexes: *1 {\n a: 0\n }\n Vertices: *3 {\n a: -100,0,0\n }\n }\n"
    " AnimationStack: 8, \"AnimStack::wave\", \"\" {\n }\n AnimationLayer: 9, \"AnimLayer::\", \"\" {\n }\n"
    " AnimationCurveNode: 10, \"AnimCurveNode::R\", \"\" {\n }\n"
    " AnimationCurve: 11, \"AnimCurve::\", \"\" {\n KeyTime: *2 {\n a: 0,92372316000\n }\n"
    "  KeyValueFloat: *2 {\n a: 0,90\n }\n }\n"
    " AnimationCurveNode: 15, \"AnimCurveNode::DeformPercent\", \"\" {\n }\n"
    " AnimationCurve: 16, \"AnimCurve::\", \"\" {\n KeyTime: *2 {\n a: 0,92372316000\n }\n"
    "  KeyValueFloat: *2 {\n a: 0,100\n }\n }\n}\n"
    "Connections:  {\n C: \"OO\",2,0\n C: \"OO\",20,0\n C: \"OO\",3,20\n C: \"OO\",1,2\n C: \"OO\",4,2\n"
    " C: \"OP\",5,4, \"DiffuseColor\"\n C: \"OO\",6,1\n C: \"OO\",7,6\n C: \"OO\",3,7\n C: \"OO\",21,6\n"
    " C: \"OO\",20,21\n C: \"OO\",12,1\n C: \"OO\",13,12\n C: \"OO\",14,13\n C: \"OO\",9,8\n C: \"OO\",10,9\n"
    " C: \"OP\",10,3, \"Lcl Rotation\"\n C: \"OP\",11,10, \"d|X\"\n C: \"OO\",15,9\n"
    " C: \"OP\",15,13, \"DeformPercent\"\n C: \"OP\",16,15, \"d|DeformPercent\"\n}\n";

#define SOURCE(id, kind, total, values, count, stride, params)                                                         \
    "<source id='" id "'><" kind "_array id='" id "-a' count='" #total "'>" values "</" kind                           \
    "_array><technique_common><accessor source='#" id "-a' count='" #count "' stride='" #stride "'>" params            \
    "</accessor></technique_common></source>"
#define PARAM(name, type) "<param name='" name "' type='" type "'/>"

/* clang-format off */
static const char COLLADA_SCENE[] =
    "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset><unit meter='0.0254'/><up_axis>Z_UP</up_axis></asset>\n"
    "<library_images><image id='weave'><init_from>file:///C:/my%20art/weave.png</init_from></image></library_images>"
    "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><phong><diffuse>"
    "<texture texture='weave' texcoord='CHANNEL1'/></diffuse><shininess><float>32</float></shininess></phong>"
    "</technique></profile_COMMON></effect></library_effects>"
    "<library_materials><material id='m' name='cloth'><instance_effect url='#e'/></material></library_materials>"
    "<library_geometries><geometry id='g'><mesh>"
    SOURCE("p", "float", 9, "0 0 0 100 0 200 0 0 200", 3, 3, PARAM("X", "float") PARAM("Y", "float") PARAM("Z", "float"))
    SOURCE("uv", "float", 6, "0 0 1 1 0 1", 3, 2, PARAM("S", "float") PARAM("T", "float"))
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='1' material='m'>"
    "<input semantic='VERTEX' source='#v' offset='0'/><input semantic='TEXCOORD' source='#uv' offset='0'/>"
    "<p>0 1 2</p></triangles></mesh></geometry></library_geometries>\n"
    "<library_controllers><controller id='c'><skin source='#g'>"
    SOURCE("j", "Name", 2, "base hinge", 2, 1, PARAM("JOINT", "name"))
    SOURCE("b", "float", 32, "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 0 0 1 0 0 0 0 1 -100 0 0 0 1", 2, 16,
           PARAM("TRANSFORM", "float4x4"))
    SOURCE("w", "float", 2, "1 0.5", 2, 1, PARAM("WEIGHT", "float"))
    "<joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' source='#b'/></joints>"
    "<vertex_weights count='3'><input semantic='JOINT' source='#j' offset='0'/>"
    "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 2</vcount><v>0 0 1 0 0 1 1 1</v></vertex_weights>"
    "</skin></controller></library_controllers>\n"
    "<library_animations><animation id='wave'>"
    SOURCE("t", "float", 2, "0 2", 2, 1, PARAM("TIME", "float"))
    SOURCE("r", "float", 2, "0 90", 2, 1, PARAM("ANGLE", "float"))
    "<sampler id='s'><input semantic='INPUT' source='#t'/><input semantic='OUTPUT' source='#r'/></sampler>"
    "<channel source='#s' target='hinge/turn.ANGLE'/></animation></library_animations>\n"
    "<library_visual_scenes><visual_scene id='all'><node id='base' sid='base'><node id='hinge' sid='hinge'>"
    "<translate>0 0 100</translate><rotate sid='turn'>1 0 0 0</rotate></node></node>"
    "<node id='flag'><instance_controller url='#c'><bind_material><technique_common>"
    "<instance_material symbol='m' target='#m'/></technique_common></bind_material></instance_controller></node>"
    "<!-- more --></visual_scene></library_visual_scenes><scene><instance_visual_scene url='#all'/></scene></COLLADA>";
/* clang-format on */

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

static void a_collada_file_moves_as_its_twin_does(void **state)
{
    test_gltf *file = *state;
    snapshot twin = rig_twin(file, false, 1);
    assert_rig(file, "rig/flag.dae", COLLADA_SCENE, twin);
    assert_survives_lack_of_memory("rig/flag.dae");
    assert_rig(file, "rig/flag.xml", replaced(replaced(COLLADA_SCENE, "\n", "\r\n"), "<?xml", "\xef\xbb\xbf<?xml"),
               twin);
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
        gltf_test(an_fbx_file_moves_as_its_twin_does),
        gltf_test(a_collada_file_moves_as_its_twin_does),
        gltf_test(a_collada_morph_leaves_its_base_mesh),
        gltf_test(instances_of_nodes_are_counted_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
