/* Real files, from many exporters. */
#include "base/common.h"
#include "formats/image/convert.h"
#include "support/gltf.h"

#include <glob.h>
#include <string.h>
#include <zlib.h>

static const bool HAS_EVERY_CODEC = OCHRE_DRACO + OCHRE_WEBP == 2;

static void play_every_clip(test_gltf *file)
{
    for (uint32_t clip = 0; clip < file->contents->clip_count; clip++) {
        assert_ok(ochre_player_play(file->player, clip, &(ochre_play_options){.fade = 1}));
        ochre_player_advance(file->player, 0.4f * file->contents->clips[clip].duration);
        for (uint32_t node = 0; node < file->contents->node_count; node++)
            assert_true(ochre_vec3_is_finite(
                ochre_mat4_point(ochre_player_node_matrix(file->player, node), ochre_v3(1, 1, 1))));
    }
}

static void every_model_loads(void **state)
{
    test_gltf *file = *state;
    glob_t found;
    assert_int_equal(glob(test_asset_path("gltf/*/*.gl[bt]*"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        ochre_result result = test_gltf_load(file, path);
        if (result != OCHRE_OK && !HAS_EVERY_CODEC &&
            (strstr(file->host.last_message, "Draco") || strstr(file->host.last_message, "WebP"))) {
            assert_logged(&file->host, "");
            continue;
        }
        if (result != OCHRE_OK) fail_msg("%s", file->host.last_message);
        assert_true(file->contents->triangle_count > 0);
        assert_false(ochre_box_is_empty(file->contents->bounds));
        bool scatters = strstr(path, "/DiffuseTransmissionCube/");
        bool is_invalid = strstr(path, "/Cameras/"); /* it has the rotation [-0.3, 0, 0, 0.9] */
        assert_int_equal(atomic_exchange(&file->host.warnings, 0), scatters + is_invalid);
        if (is_invalid) assert_non_null(strstr(file->host.last_message, "quaternion of length 0.94"));
        if (scatters) assert_non_null(strstr(file->host.last_message, "KHR_materials_volume_scatter"));
        play_every_clip(file);
    }
    globfree(&found);
}

/* The exporter wrote the bounds of what it compressed into each accessor. */
static void draco_positions_fill_their_declared_bounds(void **state)
{
    test_gltf *file = *state;
    if (!HAS_EVERY_CODEC) skip();
    assert_ok(test_gltf_load(file, test_asset_path("gltf/BathDay/BathDay.glb")));
    ochre_box bounds = ochre_geometry_bounds(ochre_asset_geometry(file->asset, file->contents->parts[0].geometry));
    assert_near(bounds.min.x, -14.44895, 2e-3);
    assert_near(bounds.max.y, 68.46870, 2e-3);
    assert_near(bounds.min.z, -30.77579, 2e-3);
}

/* The checksums are of every level from Binomial's transcoder, as three.js r188 has it. */
static void basis_textures_match_the_reference(void **state)
{
    test_gltf *file = *state;
    if (!HAS_EVERY_CODEC) skip();
    static const struct {
        const char *path;
        uint32_t checksums[3];
    } MODELS[] = {{"gltf/BasisuQuadsDraco/BasisuQuadsDraco.glb", {0x71a6b0e7, 0xa9907d39}},
                  {"gltf/CesiumBalloonKTX2/CesiumBalloonKTX2.glb", {0x21895635, 0xfe26e3ca, 0x94888888}}};
    for (size_t i = 0; i < COUNT_OF(MODELS); i++) {
        assert_ok(test_gltf_load(file, test_asset_path(MODELS[i].path)));
        for (uint32_t index = 0; index < 3 && MODELS[i].checksums[index]; index++) {
            const ochre_image *image = ochre_asset_image(file->asset, index);
            assert_int_equal(crc32_z(0, image->pixels, image_size(image)), MODELS[i].checksums[index]);
        }
    }
}

int main(void)
{
    if (!test_assets_exist()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        gltf_test(every_model_loads),
        gltf_test(basis_textures_match_the_reference),
        gltf_test(draco_positions_fill_their_declared_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
