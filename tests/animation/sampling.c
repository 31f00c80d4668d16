#include "support/clips.h"

#include "animation/player.h"

static void pose_at(test_gltf *file, uint32_t clip, float seconds)
{
    assert_ok(ochre_player_play(file->player, clip, &(ochre_play_options){.once = true}));
    assert_ok(ochre_player_seek(file->player, 0, seconds));
}

static void uneven_keys_are_interpolated_stepped_and_clamped(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "SCALAR", 1, 1.25f, 1.5f, 5);
    ADD_FLOATS(file, "VEC3", 10, 0, 0, 20, 0, 0, 0, 0, 0, 7, 0, 0);
    assert_ok(test_gltf_read(file, "'nodes':[{}],'animations':[" SIMPLE_CLIP(0, 1, LINEAR, translation) "," SIMPLE_CLIP(
                                       0, 1, STEP, translation) "]"));
    assert_near(file->contents->clips[0].duration, 5, 0);
    const float cases[][3] = {{-1, 10, 10},     {0.5f, 10, 10}, {1.125f, 15, 10}, {1.25f, 20, 20},
                              {1.375f, 10, 20}, {2, 1, 0},      {5, 7, 7},        {9, 7, 7}};
    for (int i = 0; i < 8; i++) {
        for (uint32_t clip = 0; clip < 2; clip++) {
            pose_at(file, clip, cases[i][0]);
            assert_xyz(position_of(file, 0), cases[i][1 + clip], 0, 0);
        }
    }
}

static void rotations_turn_evenly_and_the_short_way(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "SCALAR", 0, 1, 2, 3);
    ADD_FLOATS(file, "VEC4", ABOUT_Z(0), ABOUT_Z(50), ABOUT_Z(210), ABOUT_Z(-140));
    assert_ok(test_gltf_read(file, "'nodes':[{}],'animations':[" SIMPLE_CLIP(0, 1, LINEAR, rotation) "]"));
    const float cases[][2] = {{0.2f, 10}, {0.5f, 25}, {1.25f, 90}, {2.5f, 215}};
    for (int i = 0; i < 4; i++) {
        pose_at(file, 0, cases[i][0]);
        assert_turned(file, 0, cases[i][1]);
    }
}

/* Rotations are sampled and composed four at a time. One of these is too wide for the series. */
static void each_link_of_a_chain_turns_by_its_own_keys(void **state)
{
    test_gltf *file = *state;
    const float degrees[] = {10, 20, 120, 30, -40, 50};
    ADD_FLOATS(file, "SCALAR", 0, 1);
    for (int i = 0; i < 6; i++)
        ADD_FLOATS(file, "VEC4", ABOUT_Z(0), ABOUT_Z(degrees[i]));
#define LINK(i) SAMPLER(0, i, LINEAR)
#define TURN(i) CHANNEL(i, i, rotation)
    assert_ok(test_gltf_read(
        file, "'nodes':[{'children':[1]},{'children':[2]},{'children':[3]},{'children':[4]},{'children':[5]},{}],"
              "'animations':[" CLIP(LINK(1) "," LINK(2) "," LINK(3) "," LINK(4) "," LINK(5) "," LINK(6),
                                    TURN(0) "," TURN(1) "," TURN(2) "," TURN(3) "," TURN(4) "," TURN(5)) "]"));
    pose_at(file, 0, 0.25f);
    float total = 0;
    for (uint32_t i = 0; i < 6; i++) {
        total += degrees[i] / 4;
        assert_turned(file, i, total);
    }
}

static void splines_use_their_tangents(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "SCALAR", 0, 2);
    /* x = t^3 and y = 3 t - t^2, as in-tangent, value and out-tangent. */
    ADD_FLOATS(file, "VEC3", 9, 9, 9, 0, 0, 0, 0, 3, 0, 12, -1, 0, 8, 2, 0, 9, 9, 9);
    ADD_FLOATS(file, "VEC4", 0, 0, 0, 0, ABOUT_Z(0), 0, 0, 0, 0, 0, 0, 0, 0, ABOUT_Z(90), 0, 0, 0, 0);
    assert_ok(test_gltf_read(
        file, "'nodes':[{}],'animations':[" CLIP(SAMPLER(0, 1, CUBICSPLINE) "," SAMPLER(0, 2, CUBICSPLINE),
                                                 CHANNEL(0, 0, translation) "," CHANNEL(1, 0, rotation)) "]"));
    pose_at(file, 0, 0.5f);
    assert_xyz(position_of(file, 0), 0.125f, 1.25f, 0);
    pose_at(file, 0, 1);
    assert_turned(file, 0, 45);
    pose_at(file, 0, 3);
    assert_xyz(position_of(file, 0), 8, 2, 0);
}

static void morph_weights_come_from_the_file_a_clip_or_the_hand(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_ACCESSOR(file, "SCALAR", uint8_t, 5121, true, 0, 51, 255, 51);
    assert_ok(test_gltf_read(
        file, "'nodes':[{'mesh':0}],'meshes':[{'weights':[0.75,0],'primitives':[{'attributes':{'POSITION':0},"
              "'targets':[{},{}]}]}],'animations':[" SIMPLE_CLIP(1, 2, LINEAR, weights) "]"));
    assert_near(ochre_player_morph(file->player, 0, 0), 0.75, 0);
    pose_at(file, 0, 0.25f);
    assert_near(ochre_player_morph(file->player, 0, 0), 0.25, 1e-7);
    assert_ok(ochre_player_set_morph(file->player, 0, 1, -2));
    ochre_player_advance(file->player, 0.25f);
    assert_memory_equal(file->player->posture.morph_weights, ((float[]){0.5f, -2}), 2 * sizeof(float));
    assert_ok(ochre_player_release_node(file->player, 0));
    assert_near(ochre_player_morph(file->player, 0, 1), 0.2, 1e-7);
}

static void pointers_drive_nodes_lights_cameras_materials_and_visibility(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_FLOATS(file, "SCALAR", 1, 3);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 4, 0, 0);
    ADD_BYTES(file, "SCALAR", 1, 0);
    assert_ok(test_gltf_read(
        file,
        "'nodes':[{'children':[1]},{'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}}],'materials':[{}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.5}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','color':[1,0.5,0]}]}},'animations':[" CLIP(
            SAMPLER(0, 1, LINEAR) "," SAMPLER(0, 2, LINEAR) "," SAMPLER(0, 3, STEP),
            POINTER(0, "/cameras/0/perspective/yfov") "," POINTER(
                0,
                "/extensions/KHR_lights_punctual/lights/0/"
                "intensity") "," POINTER(0,
                                         "/materials/0/"
                                         "normalTexture/"
                                         "extensions/"
                                         "KHR_texture_"
                                         "transform/rotation") "," POINTER(1,
                                                                           "/materials/0/emissiveFactor") "," POINTER(1,
                                                                                                                      "/nodes/0/translation") "," POINTER(2,
                                                                                                                                                          "/nodes/0/extensions/"
                                                                                                                                                          "KHR_node_visibility/"
                                                                                                                                                          "visible") "," POINTER(0,
                                                                                                                                                                                 "/extras/mood")) "]"));
    assert_int_equal(file->host.warnings, 1);

    pose_at(file, 0, 0.5f);
    assert_near(ochre_player_camera(file->player, 0).fov_y, 2, 0);
    assert_xyz(ochre_player_light(file->player, 0).color, 2, 1, 0);
    assert_xyz(ochre_player_light(file->player, 0).position, 2, 0, 0);
    assert_true(ochre_player_node_visible(file->player, 1));
    ochre_material_desc desc = ochre_material_default();
    animated_fields_store(contents_of(file->contents)->animated_materials[0], file->player->slots, &desc);
    assert_xyz(desc.emissive, 2, 0, 0);
    assert_near(desc.maps[OCHRE_MAP_NORMAL].transform.rotation, 2, 0);
    pose_at(file, 0, 1);
    assert_false(ochre_player_node_visible(file->player, 1));
}

static void joints_take_their_inverse_binds_and_keep_the_last_pose(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_FLOATS(file, "VEC4", ABOUT_Z(0), ABOUT_Z(90));
    ADD_FLOATS(file, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -2, 0, 0, 1);
    assert_ok(test_gltf_read(file, "'nodes':[{'translation':[2,0,0]}],'skins':[{'joints':[0],'inverseBindMatrices':2}],"
                                   "'animations':[" SIMPLE_CLIP(0, 1, LINEAR, rotation) "]"));
    pose_at(file, 0, 0);
    ochre_player_advance(file->player, 0);
    ochre_player_advance(file->player, 1);
    assert_xyz(ochre_mat4_point(file->player->posture.joints[0], ochre_v3(3, 0, 0)), 2, 1, 0);
    assert_xyz(ochre_mat4_point(player_previous(file->player)->joints[0], ochre_v3(3, 0, 0)), 3, 0, 0);
}

static void any_transform_gives_the_matrix_of_the_maths_library(void **state)
{
    test_gltf *file = *state;
    assert_ok(test_gltf_read(file, "'nodes':[{}]"));
    ochre_transform local = {{1, 2, 3}, ochre_quat_euler(0.3f, -1.1f, 2), {2, -3, 0.5f}};
    assert_ok(ochre_player_set_node(file->player, 0, local));
    for (int i = 0; i < 16; i++)
        assert_near(ochre_player_node_matrix(file->player, 0).m[i], ochre_transform_matrix(local).m[i], 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(uneven_keys_are_interpolated_stepped_and_clamped),
        gltf_test(rotations_turn_evenly_and_the_short_way),
        gltf_test(each_link_of_a_chain_turns_by_its_own_keys),
        gltf_test(splines_use_their_tangents),
        gltf_test(morph_weights_come_from_the_file_a_clip_or_the_hand),
        gltf_test(pointers_drive_nodes_lights_cameras_materials_and_visibility),
        gltf_test(joints_take_their_inverse_binds_and_keep_the_last_pose),
        gltf_test(any_transform_gives_the_matrix_of_the_maths_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
