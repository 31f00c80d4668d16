#include "support/gltf.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

#define ACCESSOR(members) "'accessors':[{'type':'VEC3','componentType':5126," members "}]"
#define ANIMATED(sampler, path)                                                                                        \
    "'nodes':[{}],'animations':[{'samplers':[{" sampler "}],'channels':[{'sampler':0,'target':{'node':0,'path':'" path \
    "'}}]}]"

static void add_accessors(test_gltf *file)
{
    ADD_TRIANGLE(file);
    ADD_BYTES(file, "SCALAR", 0, 1, 3);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, NAN, 0, 0, 0, 0);
    ADD_FLOATS(file, "SCALAR", 0, 2, 1);
}

static void each_fault_is_named_with_its_place(void **state)
{
    static const char *const CASES[][2] = {
        {ONE_PRIMITIVE("", ",'indices':9"), "test.glb: meshes[0].primitives[0].indices: accessor 9 does not exist"},
        {ONE_PRIMITIVE("", ",'indices':1"), "indices: index 3 is past the 3 vertices"},
        {ONE_PRIMITIVE("", ",'indices':3"), "indices: must hold whole numbers"},
        {ONE_PRIMITIVE("", ",'indices':-1"), "indices: must be a whole number"},
        {ONE_PRIMITIVE("", ",'mode':7"), "mode: 7 is not a mode"},
        {ONE_PRIMITIVE("", ",'material':0"), "material: material 0 does not exist"},
        {ONE_PRIMITIVE(",'NORMAL':1", ""), "attributes.NORMAL: accessor 1 has 1 components, where 3 belong"},
        {ONE_PRIMITIVE(",'NORMAL':2", ""), "attributes.NORMAL: has 4 elements, but there are 3 vertices"},
        {ONE_PRIMITIVE(",'JOINTS_0':0", ""), "attributes.WEIGHTS_0: is missing"},
        {ACCESSOR("'bufferView':2,'count':3") "," ONE_PRIMITIVE("", ""), "POSITION: holds a value that is not finite"},
        {ACCESSOR("'bufferView':0,'count':3,'byteOffset':4"),
         "accessors[0]: ends at byte 40, past the 36 of buffer view 0"},
        {ACCESSOR("'count':3,'sparse':{'count':3,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView'"
                  ":0}}"),
         "accessors[0].sparse.indices: index 3 is past the accessor's 3 elements"},
        {"'bufferViews':[{'buffer':0,'byteOffset':99,'byteLength':2}]",
         "bufferViews[0]: ends at byte 101, past the 100 of buffer 0"},
        {"'buffers':[{'byteLength':101}]", "buffers[0].byteLength: is 101, but the data has 100 bytes"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", "is its own ancestor"},
        {"'nodes':[{'children':[1,1]},{}]", "nodes[0].children: node 1 is already a child of node 0"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[1].children: node 2 is already a child of node 0"},
        {"'nodes':[{'children':[4]}]", "nodes[0].children[0]: node 4 does not exist"},
        {"'nodes':[{'children':[1]},{}],'scenes':[{},{'nodes':[1]}]", "scenes[1].nodes: node 1 is not a root"},
        {"'nodes':[{}],'scenes':[{'nodes':[0,0]}]", "node 0 is listed twice"},
        {"'nodes':[{'scale':[1,1]}]", "nodes[0].scale: must be an array of 3 numbers"},
        {"'nodes':[{'scale':[1e30,1,1],'children':[1]},{'scale':[1e30,1,1]}]", "nodes[1]: its transform overflows"},
        {"'nodes':[{'mesh':0,'scale':[3e38,1,1],'translation':[3e38,0,0]}],'meshes':[{'primitives':[{'attributes':{"
         "'POSITION':0}}]}]",
         "nodes[0]: its mesh's place overflows a float"},
        {"'nodes':{}", "test.glb: nodes: must be an array"},
        {"'materials':[{'alphaMode':'\\u001b[2J'}]", "\"?[2J\" is not one"},
        {"'scene':0", "scene: scene 0 does not exist"},
        {"'materials':[{'alphaMode':'CLIP'}]", "materials[0].alphaMode: \"CLIP\" is not one of its values"},
        {"'materials':[{'normalTexture':{'index':2}}]", "materials[0].normalTexture.index: texture 2 does not exist"},
        {"'materials':[{'normalTexture':{'index':0}}],'textures':[{'source':0}],'images':[{'bufferView':0}]"
         "," ONE_PRIMITIVE("", ",'material':0"),
         "test.glb: images[0]: "},
        {ANIMATED("'input':3,'output':0", "scale"), "samplers[0].input: key 2, at 1 s, is earlier than the one before"},
        {ANIMATED("'input':1,'output':0", "rotation"), "output: accessor 0 has 3 components, where 4 belong"},
        {ANIMATED("'input':1,'output':0,'interpolation':'CUBICSPLINE'", "scale"),
         "has 3 elements, but 3 CUBICSPLINE keys need 9"},
    };
    test_gltf *file = *state;
    add_accessors(file);
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_refused(file, CASES[i][0], OCHRE_ERROR_FORMAT, CASES[i][1]);
}

static void bounds_that_are_not_a_number_do_not_pass_for_empty(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "VEC3", 1e30f, 1, 1);
    assert_refused(file,
                   "'nodes':[{'mesh':0,'scale':[1e30,1,1],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{"
                   "'SCALE':1}}}}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]",
                   OCHRE_ERROR_FORMAT, "nodes[0]: its mesh's place overflows");
}

static void what_is_not_supported_is_named(void **state)
{
    test_gltf *file = *state;
    assert_refused(file, "'extensionsRequired':['KHR_materials_unlit','VENDOR_hair']", OCHRE_ERROR_UNSUPPORTED,
                   "VENDOR_hair");
    assert_refused(file, "'asset':{'version':'1.0'}", OCHRE_ERROR_UNSUPPORTED, "glTF 1.0");
    assert_ok(test_gltf_read(file, "'extensionsUsed':['VENDOR_hair']"));
    assert_string_equal(file->contents->extensions[0], "VENDOR_hair");
}

static uint8_t *rich_glb(test_gltf *file, size_t *size)
{
    add_accessors(file);
    test_gltf_texel(file, 1, 2, 3, 4);
    ADD_BYTES(file, "VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0);
    ADD_FLOATS(file, "VEC2", 0, 0, 1, 0, 0, 1);
    return test_gltf_glb(
        file,
        "'nodes':[{'mesh':0,'skin':0,'children':[1]},{'camera':0}],'scenes':[{'nodes':[0]}],'skins':[{'joints':[0,1]}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1}}],'meshes':[{'primitives':[{'mode':5,'material':0,"
        "'attributes':{'POSITION':0,'NORMAL':0,'JOINTS_0':4,'WEIGHTS_0':4,'TEXCOORD_0':5},'targets':[{'POSITION':0}]}]}"
        "],"
        "'materials':[{'normalTexture':{'index':0}}],'textures':[{'source':0}],'images':[{'bufferView':4}],"
        "'animations':[{'samplers':[{'input':1,'output':4},{'input':1,'output':3}],'channels':["
        "{'sampler':0,'target':{'node':1,'path':'rotation'}},{'sampler':1,'target':{'node':0,'path':'weights'}},"
        "{'sampler':1,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/materials/0/"
        "alphaCutoff'}}}}]}]",
        size);
}

static void a_damaged_file_loads_or_gives_one_error(void **state)
{
    test_gltf *file = *state;
    size_t size;
    uint8_t *glb = rich_glb(file, &size);
    assert_ok(test_gltf_decode(file, glb, size, "test.glb"));
    for (size_t at = 0; at < size; at++) {
        uint8_t original = glb[at];
        bool digit = original >= '0' && original <= '9';
        for (int change = 0; change < (digit ? 10 : 1); change++) {
            glb[at] = (uint8_t)(digit ? '0' + change : original ^ 0x41);
            if (test_gltf_decode(file, glb, size, "test.glb") != OCHRE_OK) assert_logged(&file->host, "");
            if (file->player && file->contents->clip_count) assert_ok(ochre_player_play(file->player, 0, NULL));
            if (file->player) ochre_player_advance(file->player, 0.5f);
        }
        glb[at] = original;
        assert_int_equal(test_gltf_decode(file, glb, at, "test.glb"), OCHRE_ERROR_FORMAT);
        assert_logged(&file->host, "test.glb: ");
    }
    free(glb);
}

/* Hooks whose heap runs out after a number of requests. */
typedef struct tight_heap {
    ochre_hooks inner;
    atomic_int left;
} tight_heap;

static void *tight_reallocate(void *user, void *memory, size_t size)
{
    tight_heap *heap = user;
    return size && atomic_fetch_sub(&heap->left, 1) <= 0 ? NULL
                                                         : heap->inner.reallocate(heap->inner.user, memory, size);
}

static void tight_log(void *user, const ochre_message *message)
{
    const tight_heap *heap = user;
    heap->inner.log(heap->inner.user, message);
}

static void running_out_of_memory_anywhere_leaks_nothing(void **state)
{
    test_gltf *file = *state;
    size_t size;
    uint8_t *glb = rich_glb(file, &size);
    tight_heap heap = {.inner = file->options.hooks};
    ochre_asset_options options = {.hooks = {tight_log, tight_reallocate, &heap}};
    ochre_asset *asset = NULL;
    for (int allowed = 0; !asset; allowed++) {
        heap.left = allowed;
        ochre_result result = ochre_asset_decode(glb, size, "test.glb", &options, &asset);
        if (asset) break;
        assert_int_equal(result, OCHRE_ERROR_MEMORY);
        assert_logged(&file->host, "out of memory");
        assert_int_equal(file->host.live_allocations, 0);
    }
    ochre_asset_free(asset);
    free(glb);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(each_fault_is_named_with_its_place),
        gltf_test(bounds_that_are_not_a_number_do_not_pass_for_empty),
        gltf_test(what_is_not_supported_is_named),
        gltf_test(a_damaged_file_loads_or_gives_one_error),
        gltf_test(running_out_of_memory_anywhere_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
