#include "support/clips.h"

enum {
    HIP,
    KNEE,
    FOOT,
    BODY
};

/* A straight leg that hangs from the origin, with a thigh of 3 and a shin of 4. */
static ochre_player *read_leg(test_gltf *file)
{
    assert_ok(test_gltf_read(file, "'nodes':[{'children':[1]},{'children':[2],'translation':[0,-3,0]},{'translation':["
                                   "0,-4,0]},{'children':[0]}]"));
    return file->player;
}

static void a_limb_bends_towards_its_pole(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_leg(file);
    /* In a 3-4-5 triangle the right angle lies 9/5 along the long side and 12/5 off it. */
    assert_ok(ochre_player_reach(player, FOOT, ochre_v3(0, -5, 0), &(ochre_vec3){0, 0, 9}, 1));
    assert_xyz(position_of(file, FOOT), 0, -5, 0);
    assert_xyz(position_of(file, KNEE), 0, -1.8f, 2.4f);
    assert_xyz(ochre_mat4_column(ochre_player_node_matrix(player, HIP), 0), 1, 0, 0);

    assert_ok(ochre_player_reach(player, FOOT, ochre_v3(5, 0, 0), NULL, 1));
    assert_xyz(position_of(file, KNEE), 1.8f, 0, 2.4f);
    assert_ok(ochre_player_reach(player, FOOT, ochre_v3(5, 0, 0), &(ochre_vec3){-3, 1, 0}, 1));
    assert_xyz(position_of(file, KNEE), 1.8f, 2.4f, 0);
    assert_xyz(position_of(file, FOOT), 5, 0, 0);
    ochre_player_advance(player, 0);
    assert_xyz(position_of(file, FOOT), 0, -7, 0);
}

static void a_target_out_of_reach_is_approached(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_leg(file);
    assert_ok(ochre_player_reach(player, FOOT, ochre_v3(20, 0, 0), NULL, 0.5f));
    assert_xyz(position_of(file, FOOT), 7 / sqrtf(2), -7 / sqrtf(2), 0);
    assert_ok(ochre_player_reach(player, FOOT, ochre_v3(0.5f, 0, 0), NULL, 1));
    assert_xyz(position_of(file, FOOT), 1, 0, 0);
    assert_ok(ochre_player_reach(player, FOOT, ochre_v3(0, 0, 0), NULL, 1));
    assert_near(ochre_vec3_length(position_of(file, FOOT)), 1, 1e-5);
}

static void a_mirrored_and_scaled_limb_reaches_too(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_leg(file);
    assert_ok(ochre_player_set_node(player, BODY, (ochre_transform){{1, 0, 0}, ochre_quat_euler(1, 2, 3), {-2, 2, 2}}));
    assert_ok(ochre_player_reach(player, FOOT, ochre_v3(1, 10, 0), &(ochre_vec3){9, 0, 0}, 1));
    assert_xyz(position_of(file, FOOT), 1, 10, 0);
    assert_xyz(position_of(file, KNEE), 1 + 4.8f, 3.6f, 0);
}

static void a_node_looks_as_far_as_its_limit(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_leg(file);
    assert_ok(ochre_player_look_at(player, KNEE, ochre_v3(1, 0, 0), ochre_v3(0, 5, 0), ochre_radians(60), 0.5f));
    assert_turned(file, KNEE, 30);
    assert_ok(ochre_player_look_at(player, KNEE, ochre_v3(1, 0, 0), ochre_v3(-1, -2, 0), OCHRE_PI, 1));
    assert_turned(file, KNEE, 135);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(a_limb_bends_towards_its_pole),
        gltf_test(a_target_out_of_reach_is_approached),
        gltf_test(a_mirrored_and_scaled_limb_reaches_too),
        gltf_test(a_node_looks_as_far_as_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
