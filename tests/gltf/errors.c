#include "support/gltf.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

static void add_accessors(test_gltf *file)
{
    ADD_TRIANGLE(file);
    ADD_BYTES(file, "SCALAR", 0, 1, 3);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, NAN, 0, 0, 0, 0);
    ADD_FLOATS(file, "SCALAR", 0, 2, 1);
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
        gltf_test(bounds_that_are_not_a_number_do_not_pass_for_empty),
        gltf_test(what_is_not_supported_is_named),
        gltf_test(a_damaged_file_loads_or_gives_one_error),
        gltf_test(running_out_of_memory_anywhere_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
