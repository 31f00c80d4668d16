/* FBX and COLLADA. Each file has Z up and is in inches. A joint 100 inches up turns a quarter round X in 2 seconds,
 * and carries one corner of a triangle whole and another by half. */
#pragma once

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
