/* Specimens of glTF and GLB files, and what must hold of any such file. Nothing is read from the disk. */
#include "support/parsers.h"

#include "support/gltf.h"

#include <jansson.h>
#include <meshoptimizer.h>
#include <stdio.h>

enum {
    MEMORY_LIMIT_BYTES = 1 << 19, /* keeps each run short */
    GLB_JSON_LENGTH = 12,         /* places in the file */
    GLB_JSON = 20,
};

/* These are over the accessors and views of add_data. */

static const char PLACED[] =
    "'scene':0,'scenes':[{'name':'a','nodes':[0]},{}],"
    "'nodes':[{'children':[1,2],'translation':[1,2,3],'rotation':[0,0,0,1],'scale':[1,-1,1]},"
    "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]},"
    "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0,'ROTATION':5,'SCALE':1}}}}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3},"
    "{'attributes':{'POSITION':0,'COLOR_0':4},'mode':2},{'attributes':{'POSITION':0},'mode':5}]}]";

static const char DEFORMED[] =
    "'nodes':[{'mesh':0,'skin':0,'children':[1],'weights':[1]},{}],'skins':[{'joints':[0,1],'inverseBindMatrices':7}],"
    "'meshes':[{'weights':[0.5],'extras':{'targetNames':['a']},'primitives':[{"
    "'attributes':{'POSITION':0,'NORMAL':1,'TANGENT':5,'JOINTS_0':4,'WEIGHTS_0':5},"
    "'targets':[{'POSITION':1,'NORMAL':0,'TANGENT':1}]}]}],"
    "'animations':[{'samplers':[{'input':6,'output':5},{'input':6,'output':6,'interpolation':'STEP'},"
    "{'input':6,'output':9,'interpolation':'CUBICSPLINE'}],"
    "'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}},"
    "{'sampler':1,'target':{'node':0,'path':'weights'}},{'sampler':2,'target':{'node':1,'path':'translation'}}]}]";

static const char TEXTURED[] =
    "'extensions':{'KHR_materials_variants':{'variants':[{'name':'a'}]}},'nodes':[{'mesh':0}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3,'material':0,"
    "'targets':[{'POSITION':1}],'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]}"
    "],'materials':[{'alphaMode':'MASK','doubleSided':true,'extensions':{'KHR_materials_ior':{'ior':0}},"
    "'normalTexture':{'index':0,'extensions':{'KHR_texture_transform':{'offset':[0,1],'texCoord':0}}}},"
    "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'specularGlossinessTexture':{'index':0,'texCoord':0}}}},"
    "{'extensions':{'KHR_materials_unlit':{}}}],"
    "'textures':[{'source':0,'sampler':0}],'samplers':[{'wrapS':33648}],'images':[{'bufferView':10}]";

static const char POINTED[] =
    "'extensionsRequired':['KHR_lights_punctual'],'materials':[{}],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','spot':{'outerConeAngle':1}}]}},"
    "'cameras':[{'type':'perspective','perspective':{'yfov':1}},"
    "{'type':'orthographic','orthographic':{'xmag':1,'ymag':1}}],"
    "'nodes':[{'camera':0,'extensions':{'KHR_lights_punctual':{'light':0},'KHR_node_visibility':{'visible':false}}},"
    "{'camera':1}],'animations':[{'samplers':[{'input':6,'output':6},{'input':6,'output':2}],'channels':["
    "{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{"
    "'pointer':'/cameras/0/perspective/yfov'}}}},"
    "{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{"
    "'pointer':'/extensions/KHR_lights_punctual/lights/0/range'}}}},"
    "{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{"
    "'pointer':'/nodes/0/extensions/KHR_node_visibility/visible'}}}},"
    "{'sampler':1,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{"
    "'pointer':'/materials/0/normalTexture/extensions/KHR_texture_transform/scale'}}}}]}]";

static const char SPARSE[] =
    "'accessors':[{'type':'VEC3','componentType':5122,'normalized':true,'count':4,'bufferView':0,'byteOffset':2,"
    "'sparse':{'count':3,'indices':{'bufferView':3,'componentType':5121},'values':{'bufferView':1}}},"
    "{'type':'SCALAR','componentType':5121,'count':3,'bufferView':3,'byteOffset':2}],"
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]";

static const char LINKED[] =
    "'buffers':[{'byteLength':6,'uri':'data:application/octet-stream;base64,AAECAwQF'}],"
    "'bufferViews':[{'buffer':0,'byteLength':6,'byteStride':3}],"
    "'accessors':[{'bufferView':0,'type':'VEC3','componentType':5120,'count':2}],"
    "'materials':[{'emissiveTexture':{'index':0}}],'textures':[{'source':0}],'images':[{'uri':'..\\\\a/./b%20c.png'}],"
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':1,'material':0}]}]";

/* This one has data of its own, whose length it takes. */
static const char COMPRESSED[] =
    "'bufferViews':[{'buffer':1,'byteLength':48,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':%zu,"
    "'byteStride':12,'count':4,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'}}}],"
    "'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':4}],"
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':6}]}]";

static const char *const MEMBERS[] = {PLACED, DEFORMED, TEXTURED, POINTED, SPARSE, COMPRESSED, LINKED};

static void add_data(test_gltf *file)
{
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD_FLOATS(file, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 1);
    ADD_FLOATS(file, "VEC2", 0, 0, 1, 0, 0, 1, 0, 0);
    ADD_BYTES(file, "SCALAR", 0, 1, 2, 0, 3, 1);
    ADD_BYTES(file, "VEC4", 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0);
    ADD_FLOATS(file, "VEC4", 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 0.5f, 0, 0, -1);
    ADD_FLOATS(file, "SCALAR", 0, 0.5f, 1, 4);
    ADD_FLOATS(file, "MAT4", [0] = 1, [5] = 1, [10] = 1, [16] = 2, [21] = 2, [26] = 2, [31] = 1);
    ADD_ACCESSOR(file, "SCALAR", uint16_t, 5123, true, 0, 1, 3, 65535);
    ADD_FLOATS(file, "VEC3", [4] = 1, [35] = 2);
    test_gltf_texel(file, 1, 2, 3, 4);
}

static void make_glb(uint32_t index, buffer *out)
{
    test_gltf *file;
    assert_int_equal(test_gltf_begin((void **)&file), 0);
    uint8_t encoded[256];
    size_t size = meshopt_encodeVertexBuffer(encoded, sizeof encoded, (int[12]){[3] = 1, [7] = 1}, 4, 12);
    char members[1024];
    snprintf(members, sizeof members, COMPRESSED, size);
    if (MEMBERS[index] == COMPRESSED)
        test_gltf_view(file, encoded, size);
    else
        add_data(file);
    uint8_t *glb = test_gltf_glb(file, MEMBERS[index] == COMPRESSED ? members : MEMBERS[index], &size);
    out->size = 0;
    append(out, glb, size);
    free(glb);
    test_gltf_end((void **)&file);
}

static bool glb_specimen(uint32_t index, buffer *out)
{
    static buffer made[COUNT_OF(MEMBERS)];
    if (index >= COUNT_OF(MEMBERS)) return false;
    if (made[index].size == 0) make_glb(index, &made[index]);
    out->size = 0;
    append(out, made[index].bytes, made[index].size);
    return true;
}

/* Gives the JSON, and what follows it. */
static bool split_glb(const buffer *glb, buffer *text, buffer *rest)
{
    uint32_t length;
    memcpy(&length, glb->bytes + GLB_JSON_LENGTH, sizeof length);
    if (glb->size < GLB_JSON || length > glb->size - GLB_JSON) return false;
    text->size = rest->size = 0;
    append(text, glb->bytes + GLB_JSON, length);
    append(rest, glb->bytes + GLB_JSON + length, glb->size - GLB_JSON - length);
    return true;
}

/* The JSON of a GLB, with its binary chunk turned into the file "N.bin". */
static bool gltf_specimen(uint32_t index, buffer *out)
{
    static buffer glb;
    static buffer rest;
    if (!glb_specimen(index, &glb) || !split_glb(&glb, out, &rest)) return false;
    json_t *root = json_loadb((const char *)out->bytes, out->size, 0, NULL);
    json_t *first = json_array_get(json_object_get(root, "buffers"), 0);
    if (!json_object_get(first, "uri")) json_object_set_new(first, "uri", json_sprintf("%u.bin", index));
    out->size = json_dumpb(root, (char *)out->bytes, sizeof out->bytes, JSON_COMPACT);
    json_decref(root);
    return true;
}

static bool supply(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    static buffer files[COUNT_OF(MEMBERS) + 1];
    static buffer glb;
    static buffer text;
    bool is_image = strstr(path, ".png");
    uint32_t index = is_image ? COUNT_OF(MEMBERS) : (uint32_t)(path[strcspn(path, "0123456789")] - '0');
    if (!is_image && index >= COUNT_OF(MEMBERS)) return false;
    if (is_image && files[index].size == 0) PNG_PARSER.specimen(0, &files[index]);
    if (files[index].size == 0 && glb_specimen(index, &glb)) split_glb(&glb, &text, &files[index]);
    size_t chunk_header = is_image ? 0 : 8;
    *bytes = files[index].bytes + chunk_header;
    *size = files[index].size - chunk_header;
    return true;
}

/* Every index that a draw would follow stays in range. */
static void check_parts(const ochre_asset *asset)
{
    const ochre_contents *shown = ochre_asset_contents(asset);
    for (const ochre_part *part = shown->parts; part < shown->parts + shown->part_count; part++) {
        const ochre_geometry *geometry = ochre_asset_geometry(asset, part->geometry);
        assert_true(geometry && part->material < shown->material_count && part->node < shown->node_count);
        for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++) {
            uint32_t image = shown->materials[part->material].images[slot];
            assert_true(image == OCHRE_NONE || ochre_asset_image(asset, image));
        }
        size_t influences = part->skin == OCHRE_NONE ? 0 : (size_t)geometry->vertex_count * geometry->influence_count;
        for (size_t i = 0; i < influences; i++)
            assert_true(geometry->joints[i] < shown->skins[part->skin].joint_count);
    }
    ochre_box bounds = shown->bounds;
    assert_true(ochre_box_is_empty(bounds) || (ochre_vec3_is_finite(bounds.min) && ochre_vec3_is_finite(bounds.max)));
}

static void play_clips(const ochre_contents *shown)
{
    ochre_player *player;
    assert_ok(ochre_player_create(shown, &player));
    for (uint32_t clip = 0; clip < MIN(shown->clip_count, 3); clip++) {
        assert_ok(ochre_player_play(player, clip, &(ochre_play_options){.fade = 1, .once = clip == 1}));
        for (int step = 0; step < 3; step++)
            ochre_player_advance(player, 0.3f + 2 * (float)step);
        for (uint32_t i = 0; i < shown->camera_count; i++)
            ochre_player_camera(player, i);
        for (uint32_t i = 0; i < shown->light_count; i++)
            ochre_player_light(player, i);
    }
    ochre_player_destroy(player);
}

bool check_model(const uint8_t *bytes, size_t size, const char *name, file_supplier *supplier)
{
    test_host host = {0};
    ochre_asset_options options = {
        .read = supplier, .automatic_lod = size % 2, .memory_limit = MEMORY_LIMIT_BYTES, .hooks = test_hooks(&host)};
    ochre_asset *asset;
    ochre_result result = ochre_asset_decode(bytes, size, name, &options, &asset);
    assert_int_equal(asset != NULL, result == OCHRE_OK);
    if (asset) {
        check_parts(asset);
        play_clips(ochre_asset_contents(asset));
    }
    ochre_asset_free(asset);
    return assert_clean_outcome(&host, result);
}

static bool check_gltf(const uint8_t *bytes, size_t size)
{
    return check_model(bytes, size, "models/specimen", supply);
}

static void mutate_gltf(buffer *file, uint32_t *seed, byte_mutator mutate_bytes)
{
    static buffer donors[COUNT_OF(MEMBERS)];
    uint32_t index = random_below(seed, COUNT_OF(MEMBERS));
    if (donors[index].size == 0) gltf_specimen(index, &donors[index]);
    mutate_json(file, &donors[index], seed, mutate_bytes);
}

/* Changes the JSON or the data, and puts the lengths right. */
static void mutate_glb(buffer *file, uint32_t *seed, byte_mutator mutate_bytes)
{
    static buffer text;
    static buffer rest;
    if (!split_glb(file, &text, &rest)) return;
    if (rest.size > 8 && random_below(seed, 2))
        mutate_bytes(rest.bytes + 8, rest.size - 8, rest.size - 8);
    else
        mutate_gltf(&text, seed, mutate_bytes);
    size_t size = GLB_JSON + text.size + rest.size;
    if (size > sizeof file->bytes) return;
    const uint32_t header[] = {0x46546c67, 2, (uint32_t)size, (uint32_t)text.size, 0x4e4f534a};
    file->size = 0;
    append(file, header, sizeof header);
    append(file, text.bytes, text.size);
    append(file, rest.bytes, rest.size);
}

const parser GLTF_PARSER = {"gltf", gltf_specimen, check_gltf, mutate_gltf};
const parser GLB_PARSER = {"glb", glb_specimen, check_gltf, mutate_glb};
