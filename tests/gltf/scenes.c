#include "support/gltf.h"

#include <stdio.h>
#include <stdlib.h>

#define MESH "'meshes':[{'name':'sail','primitives':[{'attributes':{'POSITION':0}}]}]"
#define QUARTER_TURN_ABOUT_Y "'rotation':[0,0.70710678,0,0.70710678]"

static void nodes_compose_from_their_parents(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(
        file, MESH ",'nodes':[{'name':'tip','mesh':0,'matrix':[1,0,0,0,1,1,0,0,0,0,1,0,1,0,0,1]},"
                   "{'name':'0','children':[0],'translation':[0,5,0],'scale':[-2,2,2]," QUARTER_TURN_ABOUT_Y "}]"));
    const ochre_contents *contents = file->contents;
    assert_int_equal(contents->nodes[ochre_find_node(contents, "tip")].parent, 1);
    assert_int_equal(ochre_find_node(contents, "0"), 0);
    assert_int_equal(ochre_find_node(contents, "1"), 1);
    assert_int_equal(ochre_find_node(contents, "2"), OCHRE_NONE);
    assert_string_equal(contents->parts[0].mesh_name, "sail");
    /* The shear takes (0, 1, 0) to (2, 1, 0), the mirror to (-4, 2, 0), and the turn to (0, 2, 4). */
    assert_xyz(ochre_mat4_point(contents->nodes[0].model_from_node, ochre_v3(0, 1, 0)), 0, 7, 4);
    assert_xyz(ochre_mat4_point(ochre_player_node_matrix(file->player, 0), ochre_v3(0, 1, 0)), 0, 7, 4);
}

static void an_index_always_means_that_index(void **state)
{
    test_gltf *file = *state;
    assert_ok(test_gltf_read(file, "'nodes':[{'name':'1'},{'name':'2024'},{'name':'01'},{'name':'a'},{'name':'a'},{}],"
                                   "'scenes':[{'name':'1'},{'name':'0'}]"));
    static const char *const WANTED[] = {"0", "1", "2", "3", "4", "5"};
    for (uint32_t i = 0; i < 6; i++)
        assert_int_equal(ochre_find_node(file->contents, WANTED[i]), i);
    assert_int_equal(ochre_find_node(file->contents, "2024"), 1);
    assert_int_equal(ochre_find_node(file->contents, "01"), 2);
    assert_int_equal(ochre_find_node(file->contents, "a"), 3);
    assert_int_equal(ochre_find_node(file->contents, ""), OCHRE_NONE);
    file->options.scene = "1";
    assert_ok(test_gltf_read(file, "'scenes':[{'name':'1'},{'name':'0'}]"));
    assert_int_equal(file->contents->scene, 1);
}

static void a_hierarchy_may_be_very_deep(void **state)
{
    enum {
        DEPTH = 50000
    };
    test_gltf *file = *state;
    char *members = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&members, &size);
    fputs("'nodes':[{}", stream);
    for (int i = 1; i < DEPTH; i++)
        fprintf(stream, ",{'children':[%d],'translation':[1,0,0]}", i - 1);
    fputs("]", stream);
    fclose(stream);
    assert_ok(test_gltf_read(file, members));
    free(members);
    assert_xyz(ochre_mat4_column(file->contents->nodes[0].model_from_node, 3), DEPTH - 1, 0, 0);
}

static void the_scene_is_the_chosen_the_default_or_the_first(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
#define TWO_SCENES MESH ",'nodes':[{'mesh':0},{'mesh':0}],'scenes':[{'name':'day','nodes':[0]},{'nodes':[1,0]}]"
    assert_ok(test_gltf_read(file, TWO_SCENES));
    assert_int_equal(file->contents->part_count, 1);
    assert_ok(test_gltf_read(file, TWO_SCENES ",'scene':1"));
    assert_int_equal(file->contents->part_count, 2);
    file->options.scene = "day";
    assert_ok(test_gltf_read(file, TWO_SCENES ",'scene':1"));
    assert_int_equal(file->contents->scene, 0);
    file->options.scene = "night";
    assert_refused(file, TWO_SCENES, OCHRE_ERROR_ARGUMENT, "no scene \"night\"");
}

static void hidden_and_collapsed_parts_have_no_say_in_the_bounds(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(
        file, MESH
        ",'nodes':[{'mesh':0},{'mesh':0,'translation':[9,9,9],'scale':[0,0,0]},"
        "{'mesh':0,'translation':[9,9,9]},{'children':[2],'extensions':{'KHR_node_visibility':{'visible':false}}}]"));
    assert_false(file->contents->nodes[2].visible);
    assert_xyz(file->contents->bounds.max, 1, 1, 0);
}

static void instances_lie_in_their_node(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 3, 0, 0);
    ADD_FLOATS(file, "VEC3", 1, 1, 1, 1, 4, 1);
    assert_ok(test_gltf_read(file, MESH ",'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
                                        "{'attributes':{'TRANSLATION':1,'SCALE':2}}}}]"));
    assert_int_equal(file->contents->triangle_count, 2);
    assert_xyz(file->contents->bounds.max, 8, 8, 0);
}

static void a_skinned_part_follows_its_joints_and_not_its_node(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    ADD_BYTES(file, "VEC4", 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(file, "VEC4", 1, 0, 0, 0, 0.49f, 0.49f, 0, 0, 0, 0, 0, 0);
#define SKINNED                                                                                                        \
    "'nodes':[{'mesh':0,'skin':0,'translation':[100,0,0],'weights':[0.5]},{},{'translation':[4,0,0]}],"                \
    "'meshes':[{'weights':[1],'extras':{'targetNames':['swell']},"                                                     \
    "'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'targets':[{'POSITION':0}]}]}]"
    assert_ok(test_gltf_read(file, SKINNED ",'skins':[{'joints':[1,2]}]"));
    assert_xyz(file->contents->bounds.min, 0, 0, 0);
    assert_xyz(file->contents->bounds.max, 1.5f + 2, 1.5f, 0);
    assert_int_equal(ochre_find_morph(file->contents, 0, "swell"), 0);
}

static void cameras_and_lights_look_along_their_nodes(void **state)
{
    test_gltf *file = *state;
    assert_ok(test_gltf_read(
        file,
        "'nodes':[{'name':'crane','camera':0,'translation':[1,2,3],'scale':[5,5,5]," QUARTER_TURN_ABOUT_Y
        ",'extensions':{'KHR_lights_punctual':{'light':0}}},{'camera':1}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.1}},"
        "{'name':'plan','type':'orthographic','orthographic':{'xmag':6,'ymag':3,'znear':0,'zfar':9}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','color':[1,0.5,0],'intensity':20,'range':7,"
        "'spot':{'innerConeAngle':0.25}}]}}"));
    const ochre_contents *contents = file->contents;
    ochre_camera crane = contents->cameras[ochre_find_camera(contents, "crane")].camera;
    assert_xyz(crane.target, 0, 2, 3);
    assert_xyz(ochre_v3(crane.fov_y, crane.z_near, crane.z_far), 0.5f, 0.1f, 0);
    const ochre_asset_camera *plan = &contents->cameras[ochre_find_camera(contents, "plan")];
    assert_xyz(ochre_v3(plan->camera.ortho_half_height, plan->aspect, plan->camera.z_far), 3, 2, 9);

    ochre_light light = contents->lights[0].light;
    assert_int_equal(light.type, OCHRE_LIGHT_SPOT);
    assert_xyz(light.color, 20, 10, 0);
    assert_xyz(light.position, 1, 2, 3);
    assert_xyz(light.direction, -1, 0, 0);
    assert_xyz(ochre_v3(light.range, light.inner_angle, light.outer_angle), 7, 0.25f, OCHRE_PI / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(nodes_compose_from_their_parents),
        gltf_test(an_index_always_means_that_index),
        gltf_test(a_hierarchy_may_be_very_deep),
        gltf_test(the_scene_is_the_chosen_the_default_or_the_first),
        gltf_test(hidden_and_collapsed_parts_have_no_say_in_the_bounds),
        gltf_test(instances_lie_in_their_node),
        gltf_test(a_skinned_part_follows_its_joints_and_not_its_node),
        gltf_test(cameras_and_lights_look_along_their_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
