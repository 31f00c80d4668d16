/* Bounds, and places at map coordinates. */
#include "support/clips.h"

#include <stdio.h>
#include <stdlib.h>

#define MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"
#define PAINTED(attributes, material) ONE_PRIMITIVE(attributes, ",'material':0") ",'materials':[{" material "}]"
#define ALPHA(value) ",'pbrMetallicRoughness':{'baseColorFactor':[1,1,1," #value "]}"

static const ochre_dvec3 SITE = {500000.1, 0, -5400000.2};

static ochre_vec3 from_site(const test_gltf *file, ochre_vec3 relative)
{
    ochre_dvec3 shift = ochre_dvec3_sub(file->contents->origin, SITE);
    return ochre_vec3_add(relative, ochre_vec3_from_dvec3(shift));
}

static void bounds_are_those_of_the_vertices_and_not_of_a_turned_box(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(file, MESH ",'nodes':[{'mesh':0,'rotation':[0,0,0.38268343,0.92387953]}]"));
    assert_xyz(file->contents->bounds.max, sqrtf(0.5f), sqrtf(0.5f), 0);
    assert_true(ochre_dvec3_is_zero(file->contents->origin));
    assert_xyz(file->contents->relative_bounds.max, sqrtf(0.5f), sqrtf(0.5f), 0);
}

static void unused_vertices_and_faces_with_no_area_are_not_measured(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 90, 90, 90, 1, 0, 0, 0, 1, 0, 10.1f, 20.2f, 0, 30.3f, 60.6f, 0);
    ADD_BYTES(file, "SCALAR", 0, 4, 5, 0, 2, 3, 5, 5, 2);
    assert_ok(test_gltf_read(file, ONE_PRIMITIVE("", ",'indices':1")));
    assert_xyz(file->contents->bounds.max, 1, 1, 0);
    assert_ok(test_gltf_read(file, MESH ",'nodes':[{'mesh':0,'scale':[9,0,0]}]"));
    assert_true(ochre_box_is_empty(file->contents->bounds));
}

/* 300,000 faces with no area, each of which would have to be posed through 400 morph targets to find that out. */
static void a_pile_that_takes_too_long_to_measure_is_taken_by_its_box(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 1, 2, 3);
    char *members = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&members, &size);
    fputs("'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':1},"
          "{'type':'SCALAR','componentType':5121,'count':900000}],'nodes':[{'mesh':0,'weights':[1]}],"
          "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,'targets':[{'POSITION':0}",
          stream);
    for (int i = 1; i < 400; i++)
        fputs(",{}", stream);
    fputs("]}]}]", stream);
    fclose(stream);
    assert_ok(test_gltf_read(file, members));
    free(members);
    assert_xyz(file->contents->bounds.max, 2, 4, 6);
}

static void faces_that_alpha_removes_are_not_measured(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 9, 0, 0, 0, 9, 0);
    ADD_FLOATS(file, "VEC4", 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0);
    assert_ok(test_gltf_read(file, PAINTED(",'COLOR_0':1", "'alphaMode':'BLEND'")));
    assert_xyz(file->contents->bounds.max, 1, 1, 0);
    assert_ok(test_gltf_read(file, PAINTED(",'COLOR_0':1", "'alphaMode':'OPAQUE'" ALPHA(0))));
    assert_xyz(file->contents->bounds.max, 9, 9, 0);
    assert_ok(test_gltf_read(file, PAINTED("", "'alphaMode':'MASK','alphaCutoff':0" ALPHA(0))));
    assert_xyz(file->contents->bounds.max, 9, 9, 0);
    assert_ok(test_gltf_read(file, PAINTED("", "'alphaMode':'MASK'" ALPHA(0.4))));
    assert_true(ochre_box_is_empty(file->contents->bounds));
}

/* The root turns Z up into Y up, so its children's places pass through a rotation at full size. */
static void nodes_cameras_and_lights_keep_their_digits(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(
        file,
        MESH ",'nodes':[{'rotation':[-0.7071068,0,0,0.7071068],'children':[1]},"
             "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,500000.11,5400000.22,0.03,1]},"
             "{'camera':0,'translation':[500000.14,0,-5400000.15],'extensions':{'KHR_lights_punctual':{'light':0}}}],"
             "'cameras':[{'type':'perspective','perspective':{'yfov':1}}],"
             "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}}"));
    assert_xyz(from_site(file, file->contents->relative_bounds.min), 0.01f, 0.03f, -1.02f);
    assert_near(file->contents->bounds.min.x, 500000.11, 1.0 / 32);
    assert_xyz(ochre_mat4_column(ochre_player_node_matrix_relative(file->player, 1, SITE), 3), 0.01f, 0.03f, -0.02f);
    assert_xyz(ochre_player_camera_relative(file->player, 0, SITE).position, 0.04f, 0, 0.05f);
    assert_xyz(ochre_player_light_relative(file->player, 0, SITE).position, 0.04f, 0, 0.05f);
    assert_near(ochre_player_camera(file->player, 0).position.z, -5400000.15, 0.25);
}

static void skins_and_instances_keep_their_digits(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    ADD_BYTES(file, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(file, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(file, "VEC3", 0, 0, 0.01f, 0, 0, 0.07f);
    assert_ok(test_gltf_read(file,
                             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
                             "'skins':[{'joints':[1,2]}],'nodes':[{'mesh':0,'skin':0},"
                             "{'translation':[500000.1,0,-5400000.2],'children':[2]},{'translation':[0.01,0,0.02]}]"));
    assert_xyz(from_site(file, file->contents->relative_bounds.max), 1.01f, 1, 0.02f);
    assert_ok(test_gltf_read(file, MESH ",'nodes':[{'mesh':0,'translation':[500000.1,0,-5400000.2],'extensions':{"
                                        "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':3}}}}]"));
    assert_xyz(from_site(file, file->contents->relative_bounds.max), 1, 1, 0.07f);
}

static void a_far_node_moves_smoothly_between_its_keys(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_FLOATS(file, "VEC3", 500000, 0, -5400000, 500000, 0, -5400001);
    assert_ok(test_gltf_read(file, "'nodes':[{'translation':[500000.1,0,-5400000.2]}],'animations':[" SIMPLE_CLIP(
                                       0, 1, LINEAR, translation) "]"));
    assert_xyz(ochre_mat4_column(ochre_player_node_matrix_relative(file->player, 0, SITE), 3), 0, 0, 0);
    assert_ok(ochre_player_play(file->player, 0, NULL));
    ochre_player_advance(file->player, 0.3f);
    assert_xyz(ochre_mat4_column(ochre_player_node_matrix_relative(file->player, 0, SITE), 3), -0.1f, 0, -0.1f);
    assert_near(ochre_player_node_local(file->player, 0).position.z, -5400000.3, 0.25);
}

static void a_tile_centre_is_reported_and_moves_nothing(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(file, ONE_PRIMITIVE("", "") ",'extensionsRequired':['CESIUM_RTC'],"
                                                         "'extensions':{'CESIUM_RTC':{'center':[4000000.01,2,3]}}"));
    assert_near(file->contents->map_offset.x, 4000000.01, 0);
    assert_xyz(file->contents->bounds.max, 1, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(bounds_are_those_of_the_vertices_and_not_of_a_turned_box),
        gltf_test(unused_vertices_and_faces_with_no_area_are_not_measured),
        gltf_test(a_pile_that_takes_too_long_to_measure_is_taken_by_its_box),
        gltf_test(faces_that_alpha_removes_are_not_measured),
        gltf_test(nodes_cameras_and_lights_keep_their_digits),
        gltf_test(skins_and_instances_keep_their_digits),
        gltf_test(a_far_node_moves_smoothly_between_its_keys),
        gltf_test(a_tile_centre_is_reported_and_moves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
