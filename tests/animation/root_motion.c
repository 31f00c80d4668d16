#include "support/clips.h"

/* In a second, clip 0 walks 2 along +Z and rises by 1, and clip 1 does the same while it turns a quarter to the left.
 * Both start at (5, 0, 0), and are written in a skeleton of half the model's scale. */
static ochre_player *read_walks(test_gltf *file)
{
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_FLOATS(file, "VEC3", 2.5f, 0, 0, 2.5f, 0.5f, 1);
    ADD_FLOATS(file, "VEC4", ABOUT_Y(0), ABOUT_Y(90));
    assert_ok(test_gltf_read(
        file, "'nodes':[{},{'children':[0],'scale':[2,2,2]}],'animations':[" SIMPLE_CLIP(
                  0, 1, LINEAR, translation) "," CLIP(SAMPLER(0, 1, LINEAR) "," SAMPLER(0, 2, LINEAR),
                                                      CHANNEL(0, 0, translation) "," CHANNEL(1, 0, rotation)) "]"));
    assert_ok(ochre_player_set_root(file->player, 0));
    return file->player;
}

static ochre_mat4 step(ochre_player *player, ochre_mat4 world_from_model, float seconds)
{
    ochre_player_advance(player, seconds);
    ochre_root_motion motion = ochre_player_root_motion(player);
    return ochre_mat4_mul(
        world_from_model,
        ochre_mat4_trs(motion.translation, ochre_quat_axis_angle(ochre_v3(0, 1, 0), motion.yaw), ochre_v3(1, 1, 1)));
}

static void travel_leaves_the_pose_and_carries_on_across_loops(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_walks(file);
    assert_ok(ochre_player_play(player, 0, NULL));
    ochre_player_advance(player, 2.25f);
    assert_xyz(ochre_player_root_motion(player).translation, 0, 0, 4.5f);
    assert_xyz(position_of(file, 0), 5, 0.25f, 0);
    ochre_player_advance(player, -0.5f);
    assert_xyz(ochre_player_root_motion(player).translation, 0, 0, -1);
    assert_ok(ochre_player_set_root(player, OCHRE_NO_ROOT));
    assert_xyz(position_of(file, 0), 5, 0.75f, 1.5f);
}

static void a_turning_walk_goes_round_a_square_whatever_the_steps(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_walks(file);
    assert_ok(ochre_player_play(player, 1, NULL));
    for (int steps = 1; steps <= 7; steps += 3) {
        assert_ok(ochre_player_seek(player, 0, 0));
        ochre_mat4 world_from_model = ochre_mat4_identity();
        for (int i = 0; i < steps; i++)
            world_from_model = step(player, world_from_model, 2.5f / (float)steps);
        /* Two along +Z, two along +X, and one along -Z; by then it has turned 225 degrees. */
        ochre_mat4 world_from_root = ochre_mat4_mul(world_from_model, ochre_player_node_matrix(player, 0));
        assert_xyz(ochre_mat4_column(world_from_root, 3), 7, 0.5f, 1);
        assert_xyz(ochre_mat4_column(world_from_root, 2), -sqrtf(2), 0, -sqrtf(2));
    }
}

static void a_fade_weighs_the_travel_over_the_whole_step(void **state)
{
    ochre_player *player = read_walks(*state);
    assert_ok(ochre_player_play(player, 0, &(ochre_play_options){.fade = 0.5f}));
    ochre_player_advance(player, 0.75f);
    /* Half a second at half speed on average, then a quarter at full speed. */
    assert_xyz(ochre_player_root_motion(player).translation, 0, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(travel_leaves_the_pose_and_carries_on_across_loops),
        gltf_test(a_turning_walk_goes_round_a_square_whatever_the_steps),
        gltf_test(a_fade_weighs_the_travel_over_the_whole_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
