/* Compares our tangents with those that MikkTSpace itself wrote into sample models. */
#include "support/test.h"

#include <ochre/asset.h>

static void check_model(const char *name, uint32_t uv_set)
{
    ochre_asset *asset;
    assert_ok(ochre_asset_load(test_asset_path(name), NULL, &asset));
    uint32_t compared = 0;
    ochre_geometry ours = {0};
    for (uint32_t i = 0; i < ochre_asset_contents(asset)->geometry_count; i++) {
        const ochre_geometry *baked = ochre_asset_geometry(asset, i);
        if (!baked->tangents) continue;
        assert_ok(ochre_geometry_copy(baked, &ours));
        assert_ok(ochre_geometry_generate_tangents(&ours, uv_set));
        assert_int_equal(ours.vertex_count, baked->vertex_count);
        for (uint32_t corner = 0; corner < baked->index_count; corner++, compared++) {
            ochre_vec4 error =
                ochre_vec4_sub(ours.tangents[ours.indices[corner]], baked->tangents[baked->indices[corner]]);
            assert_near(sqrtf(ochre_vec4_dot(error, error)), 0, 1e-3);
        }
    }
    assert_true(compared > 0);
    ochre_geometry_free(&ours);
    ochre_asset_free(asset);
}

static void tangents_match_the_baked_ones(void **state)
{
    (void)state;
    check_model("gltf/AnisotropyStrengthTest/AnisotropyStrengthTest.glb", 0);
    check_model("gltf/ClearCoatTest/ClearCoatTest.glb", 0);
    check_model("gltf/MultiUVTest/MultiUVTest.gltf", 1); /* its exporter used the second set */
}

int main(void)
{
    if (!test_assets_exist()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(tangents_match_the_baked_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
