/* Clips that come from another file than the model. */
#include "support/clips.h"

/* The asset that was last read becomes the caller's. */
static ochre_asset *take_asset(test_gltf *file)
{
    ochre_asset *asset = file->asset;
    file->asset = NULL;
    return asset;
}

/* In two seconds, the tail and the hand turn by 90 degrees, the tail and the hips move 4 along X, and the hand 2 along
 * Y. */
static ochre_asset *read_walk(test_gltf *file)
{
    ADD_FLOATS(file, "SCALAR", 0, 2);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 4, 0, 0);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 0, 2, 0);
    ADD_FLOATS(file, "VEC4", ABOUT_Z(0), ABOUT_Z(90));
    /* clang-format off */
    assert_ok(test_gltf_read(file, "'nodes':[{'name':'hips'},{'name':'tail'},{'name':'hand'}],'animations':["
        CLIP(SAMPLER(0, 1, LINEAR) "," SAMPLER(0, 2, LINEAR) "," SAMPLER(0, 3, LINEAR),
             CHANNEL(0, 0, translation) "," CHANNEL(0, 1, translation) "," CHANNEL(1, 2, translation) ","
             CHANNEL(2, 1, rotation) "," CHANNEL(2, 2, rotation)) "]"));
    /* clang-format on */
    return take_asset(file);
}

static void a_clip_moves_the_nodes_with_the_same_names(void **state)
{
    test_gltf *file = *state;
    ochre_asset *walk = read_walk(file);
    assert_ok(test_gltf_read(file, "'nodes':[{'name':'hand'},{'name':'hat','translation':[0,0,7]},{},{'name':'hips'}],"
                                   "'animations':[" SIMPLE_CLIP(0, 1, LINEAR, translation) "]"));
    uint32_t clip;
    assert_ok(ochre_player_add_clip(file->player, ochre_asset_contents(walk), 0, &clip));
    assert_int_equal(file->host.warnings, 1);
    assert_string_equal(file->host.last_message, "test.glb: player: 2 of the 5 channels in clip 0 of test.glb match "
                                                 "nothing here by name, such as that of 'tail'");
    ochre_asset_free(walk);
    assert_int_equal(clip, 1);

    assert_ok(ochre_player_play(file->player, clip, NULL));
    ochre_player_advance(file->player, 3);
    assert_xyz(position_of(file, 3), 2, 0, 0);
    assert_xyz(position_of(file, 0), 0, 1, 0);
    assert_turned(file, 0, 45);
    assert_xyz(position_of(file, 1), 0, 0, 7);
    assert_turned(file, 1, 0);

    assert_ok(ochre_player_blend(file->player, (ochre_blend_item[]){{0, 1}, {clip, 1}}, 2, NULL));
    assert_xyz(position_of(file, 0), 1, 0.5f, 0);
    assert_turned(file, 0, 22.5f);
}

static void it_has_events_and_root_motion(void **state)
{
    test_gltf *file = *state;
    ochre_asset *walk = read_walk(file);
    assert_ok(test_gltf_read(file, "'nodes':[{'name':'tail'},{'name':'hand'},{'name':'hips'}]"));
    uint32_t clip;
    assert_ok(ochre_player_add_clip(file->player, ochre_asset_contents(walk), 0, &clip));
    ochre_asset_free(walk);
    assert_int_equal(file->host.warnings, 0);
    assert_ok(ochre_player_set_root(file->player, 2));
    assert_ok(ochre_player_add_event(file->player, clip, 1.25f, 9));
    assert_ok(ochre_player_play(file->player, clip, NULL));
    ochre_player_advance(file->player, 1.5f);
    assert_xyz(ochre_player_root_motion(file->player).translation, 3, 0, 0);
    assert_xyz(position_of(file, 2), 0, 0, 0);
    uint32_t count;
    const ochre_event *events = ochre_player_events(file->player, &count);
    assert_true(count == 1 && events[0].id == 9);
}

#define FACE(names)                                                                                                    \
    "'nodes':[{'name':'face','mesh':0}],'meshes':[{'extras':{'targetNames':[" names "]},'primitives':[{'attributes':"  \
    "{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':0}]}]}]"

static void morph_targets_match_by_name_or_else_in_order(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_FLOATS(file, "SCALAR", 0, 0, 1, 0.5f);
    const char *const sources[] = {FACE("'smile','blink'") ",'animations':[" SIMPLE_CLIP(1, 2, LINEAR, weights) "]",
                                   FACE("") ",'animations':[" SIMPLE_CLIP(1, 2, LINEAR, weights) "]"};
    const char *const models[] = {FACE("'blink','smile'"), FACE("")};
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(test_gltf_read(file, sources[i]));
        ochre_asset *source = take_asset(file);
        assert_ok(test_gltf_read(file, models[i]));
        uint32_t clip;
        assert_ok(ochre_player_add_clip(file->player, ochre_asset_contents(source), 0, &clip));
        ochre_asset_free(source);
        assert_ok(ochre_player_play(file->player, clip, NULL));
        ochre_player_advance(file->player, 0.5f);
        assert_near(ochre_player_morph(file->player, 0, 1 - i), 0.5, 1e-6);
        assert_near(ochre_player_morph(file->player, 0, i), 0.25, 1e-6);
    }
}

static void a_clip_that_does_not_fit_is_refused(void **state)
{
    test_gltf *file = *state;
    ochre_asset *walk = read_walk(file);
    ADD_FLOATS(file, "VEC3", 6e6f, 0, 0, 6e6f + 4, 0, 0);
    assert_ok(test_gltf_read(file, "'nodes':[{'name':'root','translation':[6e6,0,0]}],'animations':[" SIMPLE_CLIP(
                                       0, 4, LINEAR, translation) "]"));
    ochre_asset *far = take_asset(file);
    assert_ok(test_gltf_read(file, "'nodes':[{'name':'root'},{}]"));
    uint32_t clip;
    assert_int_equal(ochre_player_add_clip(file->player, ochre_asset_contents(walk), 0, &clip), OCHRE_ERROR_ARGUMENT);
    assert_logged(&file->host, "5 of the 5 channels");
    assert_int_equal(clip, OCHRE_NONE);
    assert_int_equal(ochre_player_add_clip(file->player, ochre_asset_contents(walk), 1, &clip), OCHRE_ERROR_ARGUMENT);
    assert_logged(&file->host, "other file's clip 1 does not exist");
    assert_int_equal(ochre_player_add_clip(file->player, ochre_asset_contents(far), 0, &clip), OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&file->host, "'root', which is at map coordinates");
    assert_int_equal(ochre_player_add_clip(file->player, NULL, 0, &clip), OCHRE_ERROR_ARGUMENT);
    assert_logged(&file->host, "a file's contents");
    assert_int_equal(ochre_player_play(file->player, 0, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(&file->host, "there are 0");
    ochre_asset_free(walk);
    ochre_asset_free(far);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(a_clip_moves_the_nodes_with_the_same_names),
        gltf_test(it_has_events_and_root_motion),
        gltf_test(morph_targets_match_by_name_or_else_in_order),
        gltf_test(a_clip_that_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
