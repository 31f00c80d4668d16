#include "support/clips.h"

enum {
    ALONG_X,    /* node 0 from 0 to 1, in a second */
    ALONG_Y,    /* node 0 from 0 to 3, in three */
    LIFTED,     /* both nodes at z = 10 */
    TURN_LEFT,  /* node 0 from 170 to 200 degrees, in a second */
    TURN_RIGHT, /* node 0 at -170 degrees */
};

static ochre_player *read_clips(test_gltf *file)
{
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_FLOATS(file, "SCALAR", 0, 3);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 0, 3, 0);
    ADD_FLOATS(file, "VEC3", 0, 0, 10, 0, 0, 10);
    ADD_FLOATS(file, "VEC4", ABOUT_Z(170), ABOUT_Z(200));
    ADD_FLOATS(file, "VEC4", ABOUT_Z(-170), ABOUT_Z(-170));
    assert_ok(test_gltf_read(
        file,
        "'nodes':[{'children':[1]},{}],'animations':[" SIMPLE_CLIP(0, 2, LINEAR, translation) "," SIMPLE_CLIP(
            1, 3, LINEAR,
            translation) "," CLIP(SAMPLER(0, 4, LINEAR),
                                  CHANNEL(0, 0, translation) "," CHANNEL(
                                      0, 1, translation)) "," SIMPLE_CLIP(0, 5, LINEAR,
                                                                          rotation) "," SIMPLE_CLIP(0, 6, LINEAR,
                                                                                                    rotation) "]"));
    return file->player;
}

static void a_clip_loops_or_holds_in_either_direction(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_clips(file);
    assert_ok(ochre_player_play(player, ALONG_X, NULL));
    ochre_player_advance(player, 2.25f);
    assert_ok(ochre_player_play(player, ALONG_X, NULL));
    assert_xyz(position_of(file, 0), 0.25f, 0, 0);
    assert_ok(ochre_player_set_speed(player, 0, -2));
    ochre_player_advance(player, 0.25f);
    assert_xyz(position_of(file, 0), 0.75f, 0, 0);
    assert_ok(ochre_player_seek(player, 0, -0.5f));
    assert_xyz(position_of(file, 0), 0.5f, 0, 0);

    assert_ok(ochre_player_play(player, ALONG_Y, &(ochre_play_options){.once = true}));
    ochre_player_advance(player, 1);
    assert_xyz(position_of(file, 0), 0, 1, 0);
    assert_false(ochre_player_playback(player, 0).finished);
    ochre_player_advance(player, 1e30f);
    ochre_playback playback = ochre_player_playback(player, 0);
    assert_true(playback.finished && playback.clip == ALONG_Y && playback.time == 0);
}

static void a_fade_can_be_interrupted_without_a_jump(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_clips(file);
    assert_ok(ochre_player_play(player, ALONG_X, NULL));
    assert_ok(ochre_player_play(player, ALONG_Y, &(ochre_play_options){.fade = 2}));
    ochre_player_advance(player, 0.5f);
    assert_xyz(position_of(file, 0), 0.75f * 0.5f, 0.25f * 0.5f, 0);
    assert_ok(ochre_player_play(player, LIFTED, &(ochre_play_options){.fade = 0.5f}));
    assert_xyz(position_of(file, 0), 0.75f * 0.5f, 0.25f * 0.5f, 0);
    ochre_player_advance(player, 0.25f);
    assert_xyz(position_of(file, 0), 0.375f * 0.75f, 0.125f * 0.75f, 5);
    assert_xyz(ochre_player_node_local(player, 1).position, 0, 0, 5);
    ochre_player_advance(player, 0.25f);
    assert_false(ochre_player_playback(player, 0).fading);

    assert_ok(ochre_player_stop(player, 0, 1));
    ochre_player_advance(player, 0.75f);
    assert_xyz(position_of(file, 0), 0, 0, 2.5f);
    assert_int_equal(ochre_player_playback(player, 0).clip, OCHRE_NONE);
}

static void a_blend_keeps_its_clips_in_step(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_clips(file);
    assert_ok(ochre_player_blend(player, (ochre_blend_item[]){{ALONG_X, 2}, {ALONG_Y, 2}}, 2, NULL));
    ochre_player_advance(player, 1);
    assert_xyz(position_of(file, 0), 0.25f, 0.75f, 0);
    assert_ok(ochre_player_blend(player, (ochre_blend_item[]){{ALONG_X, 0}, {ALONG_Y, 1}}, 2, NULL));
    ochre_player_advance(player, 0.5f);
    assert_xyz(position_of(file, 0), 0, 2, 0);
}

static void rotations_blend_the_short_way(void **state)
{
    test_gltf *file = *state;
    assert_ok(ochre_player_blend(read_clips(file), (ochre_blend_item[]){{TURN_LEFT, 1}, {TURN_RIGHT, 1}}, 2, NULL));
    assert_turned(file, 0, 180);
}

static void a_layer_replaces_only_what_it_animates_inside_its_mask(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_clips(file);
    assert_ok(ochre_player_play(player, ALONG_X, NULL));
    assert_ok(ochre_player_play(player, LIFTED, &(ochre_play_options){.layer = 1}));
    assert_ok(ochre_player_play(player, TURN_RIGHT, &(ochre_play_options){.layer = 2}));
    assert_ok(ochre_player_set_layer(player, 1, OCHRE_LAYER_REPLACE, 0.5f));
    ochre_player_advance(player, 0.5f);
    assert_xyz(position_of(file, 0), 0.25f, 0, 5);
    assert_turned(file, 0, -170);

    assert_ok(ochre_player_set_mask(player, 1, 1, 1));
    assert_xyz(position_of(file, 0), 0.5f, 0, 0);
    assert_xyz(position_of(file, 1), 0.5f, 0, 5);
    assert_ok(ochre_player_set_mask(player, 1, 0, 0.2f));
    assert_xyz(position_of(file, 1), 0.45f, 0, 2);
    assert_ok(ochre_player_set_mask(player, 1, OCHRE_ALL_NODES, 1));
    assert_xyz(position_of(file, 0), 0.25f, 0, 5);
}

static void a_layer_adds_the_change_since_its_first_key(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_clips(file);
    const uint32_t clips[] = {LIFTED, TURN_RIGHT, ALONG_Y, TURN_LEFT};
    for (uint32_t layer = 0; layer < 4; layer++) {
        assert_ok(ochre_player_play(player, clips[layer], &(ochre_play_options){.layer = layer}));
        if (layer >= 2) assert_ok(ochre_player_set_layer(player, layer, OCHRE_LAYER_ADD, 0.4f));
    }
    ochre_player_advance(player, 0.5f);
    assert_xyz(position_of(file, 0), 0, 0.2f, 10);
    assert_turned(file, 0, -170 + 0.4f * 15);
}

/* The ids of the events that one advance passes, as the digits of a number. */
static uint32_t events_in(ochre_player *player, float seconds)
{
    ochre_player_advance(player, seconds);
    uint32_t count;
    const ochre_event *events = ochre_player_events(player, &count);
    uint32_t digits = 0;
    for (uint32_t i = 0; i < count; i++)
        digits = digits * 10 + events[i].id;
    return digits;
}

static void events_fire_once_a_pass_in_every_loop_and_in_reverse(void **state)
{
    ochre_player *player = read_clips(*state);
    assert_ok(ochre_player_add_event(player, ALONG_X, 1, 3));
    assert_ok(ochre_player_add_event(player, ALONG_X, 0, 1));
    assert_ok(ochre_player_add_event(player, ALONG_X, 0.5f, 2));
    assert_ok(ochre_player_add_event(player, ALONG_Y, 0.5f, 9));
    assert_ok(ochre_player_play(player, ALONG_X, NULL));
    assert_int_equal(events_in(player, 0.5f), 12);
    assert_int_equal(events_in(player, 0), 0);
    assert_int_equal(events_in(player, 0.5f), 3);
    assert_int_equal(events_in(player, 2.25f), 1231231);
    assert_ok(ochre_player_set_speed(player, 0, -1));
    assert_int_equal(events_in(player, 1), 132);

    assert_ok(ochre_player_play(player, ALONG_X, &(ochre_play_options){.once = true}));
    assert_int_equal(events_in(player, 5), 321);
    assert_int_equal(events_in(player, 5), 0);
}

static void a_crowd_advances_together_without_the_heap(void **state)
{
    enum {
        COUNT = 300
    };
    test_gltf *file = *state;
    read_clips(file);
    ochre_player *players[COUNT];
    for (int i = 0; i < COUNT; i++) {
        assert_ok(ochre_player_create(file->contents, &players[i]));
        assert_ok(ochre_player_add_event(players[i], ALONG_X, 0.1f, 1));
        assert_ok(ochre_player_play(players[i], ALONG_X, NULL));
        assert_ok(ochre_player_set_speed(players[i], 0, (float)i / COUNT));
    }
    ochre_asset_free(file->asset);
    file->asset = NULL;
    long allocations = file->host.total_allocations;
    ochre_player_advance_all(players, COUNT, 0.5f);
    assert_int_equal(file->host.total_allocations, allocations);
    for (int i = 0; i < COUNT; i++) {
        assert_xyz(ochre_player_node_local(players[i], 0).position, 0.5f * (float)i / COUNT, 0, 0);
        ochre_player_destroy(players[i]);
    }
}

static void bad_calls_are_reported_and_change_nothing(void **state)
{
    test_gltf *file = *state;
    ochre_player *player = read_clips(file);
    assert_ok(ochre_player_play(player, LIFTED, NULL));
    assert_int_equal(ochre_player_play(player, 5, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(&file->host, "test.glb: player: clip 5 does not exist");
    ochre_player_play(player, ochre_find_clip(file->contents, "absent"), NULL);
    assert_logged(&file->host, "a name that was not found");
    ochre_player_set_mask(player, 0, ochre_find_node(file->contents, "absent"), 0);
    assert_logged(&file->host, "a name that was not found");
    ochre_player_set_root(player, ochre_find_node(file->contents, "absent"));
    assert_logged(&file->host, "a name that was not found");
    ochre_player_play(player, 0, &(ochre_play_options){.layer = OCHRE_MAX_LAYERS});
    assert_logged(&file->host, "layer 8 does not exist");
    ochre_player_blend(player, (ochre_blend_item[]){{0, 0}}, 1, NULL);
    assert_logged(&file->host, "a weight above zero");
    ochre_player_add_event(player, 0, 2, 0);
    assert_logged(&file->host, "is 2, and cannot be above 1");
    ochre_player_advance(player, NAN);
    assert_logged(&file->host, "the time step is not finite");
    ochre_player_reach(player, 1, ochre_v3(0, 0, 0), NULL, 1);
    assert_logged(&file->host, "no grandparent");
    assert_xyz(position_of(file, 0), 0, 0, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(a_clip_loops_or_holds_in_either_direction),
        gltf_test(a_fade_can_be_interrupted_without_a_jump),
        gltf_test(a_blend_keeps_its_clips_in_step),
        gltf_test(rotations_blend_the_short_way),
        gltf_test(a_layer_replaces_only_what_it_animates_inside_its_mask),
        gltf_test(a_layer_adds_the_change_since_its_first_key),
        gltf_test(events_fire_once_a_pass_in_every_loop_and_in_reverse),
        gltf_test(a_crowd_advances_together_without_the_heap),
        gltf_test(bad_calls_are_reported_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
