#include "support/clips.h"
#include "support/stage.h"

#include <stdio.h>
#include <stdlib.h>

#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"
#define PAINT(name, color) "{'name':'" name "','pbrMetallicRoughness':{'baseColorFactor':[" color ",1]}," UNLIT "}"
#define PAINTS "'materials':[" PAINT("red", "1,0,0") "," PAINT("green", "0,1,0") "]"
#define SQUARE(attributes, more) "{'mode':5,'attributes':{'POSITION':0" attributes "}" more "}"

/* A stage, and a file whose accessor 0 is a square half a unit across, facing +Z. */
typedef struct studio {
    stage *stage;
    test_gltf *file;
    ochre_model model;
} studio;

static int studio_begin(void **state)
{
    studio *studio = test_calloc(1, sizeof *studio);
    void *file;
    if (stage_reset(state) || test_gltf_begin(&file)) return 1;
    *studio = (struct studio){*state, file};
    ADD_FLOATS(file, "VEC3", -0.25f, -0.25f, 0, 0.25f, -0.25f, 0, -0.25f, 0.25f, 0, 0.25f, 0.25f, 0);
    *state = studio;
    return 0;
}

static int studio_end(void **state)
{
    studio *studio = *state;
    void *file = studio->file;
    ochre_model_destroy(studio->stage->gfx, studio->model);
    test_free(studio);
    return test_gltf_end(&file);
}

static void make_model(studio *studio, const char *members)
{
    assert_ok(test_gltf_read(studio->file, members));
    assert_ok(ochre_model_create(studio->stage->gfx, studio->file->asset, &studio->model));
}

static void draw_at(const studio *studio, float x, float y, ochre_model_options options)
{
    ochre_draw_model_with(studio->stage->gfx, studio->model, placed_at(x, y, 0, 1), &options);
}

#define assert_seen(studio, x, y, red, green, blue)                                                                    \
    assert_color(stage_light_at((studio)->stage, ochre_v3(x, y, 0)), red, green, blue, 0.01)

static bool pick(const studio *studio, ochre_player *player, float x, float y, ochre_hit *hit)
{
    return ochre_model_intersect(studio->stage->gfx, studio->model, placed_at(0, 0, 1, 1), player,
                                 (ochre_ray){{x, y, 5}, {0, 0, -2}}, hit);
}

static void parts_are_drawn_and_picked_where_nodes_and_instances_put_them(void **state)
{
    studio *studio = *state;
    ADD_FLOATS(studio->file, "VEC3", 0.5f, 0, 0, -0.5f, 0, 0);
    make_model(studio, PAINTS ",'meshes':[{'primitives':[" SQUARE("", ",'material':0") "]},{'primitives':[" SQUARE(
                           "", ",'material':1") "]}],"
                                                "'nodes':[{'mesh':0,'translation':[0,0.5,0],'extensions':{'EXT_mesh_"
                                                "gpu_instancing':{'attributes':{'TRANSLATION':1}}}},"
                                                "{'mesh':1,'translation':[0.75,0.5,0.5],'scale':[-1,1,1]},{'mesh':1,'"
                                                "extensions':{'KHR_node_visibility':{'visible':false}}}]");
    ochre_draw_model(studio->stage->gfx, studio->model, ochre_mat4_identity());
    stage_render(studio->stage);
    assert_seen(studio, -0.5f, 0.5f, 1, 0, 0);
    assert_seen(studio, 0.4f, 0.5f, 1, 0, 0);
    assert_seen(studio, 0.6f, 0.5f, 0, 1, 0);
    assert_seen(studio, 0, 0, 0, 0, 0);

    ochre_hit hit;
    assert_false(pick(studio, NULL, 0, 0, &hit));
    assert_true(pick(studio, NULL, -0.5f, 0.5f, &hit) && hit.part == 0);
    assert_true(pick(studio, NULL, 0.6f, 0.5f, &hit) && hit.part == 1);
    assert_near(hit.distance, 3.5, 1e-6);
    assert_xyz(hit.point, 0.6f, 0.5f, 1.5f);
    assert_xyz(hit.normal, 0, 0, 1);
}

/* Work that grew with the square of the count would not finish. */
static void a_part_may_have_100000_instances(void **state)
{
    enum {
        COLUMNS = 400,
        COUNT = 250 * COLUMNS
    };
    studio *studio = *state;
    static ochre_vec3 places[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int row = i / COLUMNS;
        places[i] = ochre_v3((float)(i % COLUMNS - COLUMNS + 1), (float)(row - 249), 0);
    }
    test_gltf_accessor(studio->file, "VEC3", 5126, false, places, sizeof places);
    make_model(studio,
               PAINTS ",'meshes':[{'primitives':[" SQUARE(
                   "", ",'material':0") "]}],'nodes':[{'mesh':0,"
                                        "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}}]");
    draw_at(studio, 0.5f, 0.5f, (ochre_model_options){0});
    stage_render(studio->stage);
    assert_seen(studio, 0.5f, 0.5f, 1, 0, 0);
    assert_seen(studio, -0.5f, -0.5f, 1, 0, 0);
    assert_seen(studio, 0, 0, 0, 0, 0);
    assert_xyz(studio->file->contents->bounds.min, -399.25f, -249.25f, 0);
}

static ochre_material replace_green(void *user, uint32_t index, const ochre_part *part, ochre_material own)
{
    return index == 0 && part->name[0] == 'g' ? *(ochre_material *)user : own;
}

static void a_draw_may_choose_a_variant_a_material_or_a_tint(void **state)
{
    studio *studio = *state;
    make_model(studio,
               PAINTS ",'nodes':[{'mesh':0}],'extensions':{'KHR_materials_variants':{'variants':[{'name':'summer'},{'"
                      "name':'autumn'}]}},"
                      "'meshes':[{'primitives':[" SQUARE("", ",'material':1,'extensions':{'KHR_materials_variants':{'"
                                                             "mappings':[{'material':0,'variants':[1]}]}}") "]}]");
    const ochre_contents *contents = ochre_model_contents(studio->stage->gfx, studio->model);
    assert_int_equal(ochre_find_variant(contents, "autumn"), 1);
    assert_int_equal(ochre_find_part(contents, "green"), 0);
    assert_int_equal(ochre_find_part(contents, "red"), OCHRE_NONE);
    ochre_material blue = stage_unlit(studio->stage, (ochre_color){0, 0, 1, 1});
    draw_at(studio, -0.5f, 0.5f, (ochre_model_options){.material = replace_green, .user = &blue});
    draw_at(studio, 0.5f, 0.5f, (ochre_model_options){.variant = "autumn"});
    draw_at(studio, -0.5f, -0.5f, (ochre_model_options){.variant = "summer"});
    draw_at(studio, 0.5f, -0.5f, (ochre_model_options){.tint = &(ochre_color){1, 0.5f, 1, 1}});
    stage_render(studio->stage);
    assert_seen(studio, -0.5f, 0.5f, 0, 0, 1);
    assert_seen(studio, 0.5f, 0.5f, 1, 0, 0);
    assert_seen(studio, -0.5f, -0.5f, 0, 1, 0);
    assert_seen(studio, 0.5f, -0.5f, 0, 0.5f, 0);
}

static void an_image_is_colour_in_one_map_and_data_in_another(void **state)
{
    studio *studio = *state;
    ochre_context *gfx = studio->stage->gfx;
    test_gltf_texel(studio->file, 188, 188, 188, 0);
    make_model(studio, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[" SQUARE(
                           "", ",'material':0") "]}],'textures':[{'source':0}],"
                                                "'images':[{'bufferView':1}],'materials':[{'pbrMetallicRoughness':{'"
                                                "baseColorTexture':{'index':0},'metallicFactor':0},"
                                                "'occlusionTexture':{'index':0},'extensions':{'KHR_materials_specular':"
                                                "{'specularFactor':0}}}]");
    ochre_set_ambient(gfx, ochre_v3(1, 1, 1));
    draw_at(studio, 0, 0, (ochre_model_options){0});
    stage_render(studio->stage);
    const float expected = 0.5029f * 188 / 255;
    assert_seen(studio, 0, 0, expected, expected, expected);
}

static void a_pose_is_drawn_measured_and_picked(void **state)
{
    studio *studio = *state;
    test_gltf *file = studio->file;
    ADD_BYTES(file, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(file, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(file, "VEC3", 0, 0.5f, 0, 0, 0.5f, 0, 0, 0.5f, 0, 0, 0.5f, 0);
    make_model(
        studio, PAINTS
        ",'nodes':[{'mesh':0,'skin':0,'translation':[9,0,0]},{'translation':[-0.5,0,0]}],'skins':[{'joints':[1]}],"
        "'meshes':[{'weights':[1],'primitives':[" SQUARE(",'JOINTS_0':1,'WEIGHTS_0':2",
                                                         ",'material':0,'targets':[{'POSITION':3}]") "]}]");
    ochre_player *player = file->player;
    ochre_player_advance(player, 0);
    assert_ok(ochre_player_set_node(player, 1, ochre_transform_at(0.5f, 0, 0)));
    assert_ok(ochre_player_set_morph(player, 0, 0, -1));
    ochre_player_advance(player, 0);
    draw_at(studio, 0, 0, (ochre_model_options){0});
    draw_at(studio, 0, 0, (ochre_model_options){.player = player});
    stage_render(studio->stage);
    assert_seen(studio, -0.5f, 0.5f, 1, 0, 0);
    assert_seen(studio, 0.5f, -0.5f, 1, 0, 0);
    assert_seen(studio, 0, 0, 0, 0, 0);

    assert_xyz(ochre_model_bounds(studio->stage->gfx, studio->model, NULL).min, -0.75f, 0.25f, 0);
    assert_xyz(ochre_model_bounds(studio->stage->gfx, studio->model, player).min, 0.25f, -0.75f, 0);
    ochre_hit hit;
    assert_true(pick(studio, NULL, -0.5f, 0.5f, &hit));
    assert_false(pick(studio, player, -0.5f, 0.5f, &hit));
    assert_true(pick(studio, player, 0.5f, -0.5f, &hit));
    assert_xyz(hit.point, 0.5f, -0.5f, 1);
    assert_ok(ochre_player_set_morph(player, 0, 0, 0));
    assert_true(pick(studio, player, 0.5f, 0, &hit) && pick(studio, player, 0.7f, 0.2f, &hit));
    assert_false(pick(studio, player, 0.5f, -0.5f, &hit));

    float reaches[2];
    ochre_model_extents(studio->stage->gfx, studio->model, placed_at(0, 0, 0, 2), player,
                        (ochre_vec3[]){{1, 1, 0}, {-1, 0, 0}}, 2, reaches);
    assert_near(reaches[0], 2 * (0.75 + 0.25), 1e-6);
    assert_near(reaches[1], 2 * -0.25, 1e-6);
}

static void the_last_of_1500_joints_and_of_80_morph_targets_moves_the_mesh(void **state)
{
    studio *studio = *state;
    test_gltf *file = studio->file;
    ADD_ACCESSOR(file, "VEC4", uint16_t, 5123, false, 1499, 0, 0, 0, 1499, 0, 0, 0, 1499, 0, 0, 0, 1499, 0, 0, 0);
    ADD_FLOATS(file, "VEC4", 0.98f, 0, 0, 0, 0.98f, 0, 0, 0, 0.98f, 0, 0, 0, 0.98f, 0, 0, 0);
    ADD_FLOATS(file, "VEC3", 0, 0.5f, 0, 0, 0.5f, 0, 0, 0.5f, 0, 0, 0.5f, 0);
    char *members = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&members, &size);
    fputs(PAINTS ",'nodes':[{'mesh':0,'skin':0}", stream);
    for (int i = 1; i < 1500; i++)
        fputs(",{}", stream);
    fputs("],'skins':[{'joints':[0", stream);
    for (int i = 1; i < 1500; i++)
        fprintf(stream, ",%d", i);
    fputs("]}],'meshes':[{'primitives':[{'mode':5,'material':0,'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'"
          "targets':[",
          stream);
    for (int i = 1; i < 80; i++)
        fputs("{'POSITION':0},", stream);
    fputs("{'POSITION':3}]}]}]", stream);
    fclose(stream);
    make_model(studio, members);
    free(members);

    assert_ok(ochre_player_set_node(file->player, 1499, ochre_transform_at(0.5f, 0, 0)));
    assert_ok(ochre_player_set_morph(file->player, 0, 79, 1));
    draw_at(studio, 0, 0, (ochre_model_options){.player = file->player});
    stage_render(studio->stage);
    assert_seen(studio, 0.5f, 0.5f, 1, 0, 0);
    assert_seen(studio, 0.2f, 0.5f, 0, 0, 0);
    assert_seen(studio, 0.5f, 0.2f, 0, 0, 0);
}

static void each_player_gives_an_animated_material_its_own_values(void **state)
{
    studio *studio = *state;
    test_gltf *file = studio->file;
    ADD_FLOATS(file, "SCALAR", 0, 1);
    ADD_FLOATS(file, "VEC4", 0, 0, 1, 1, 0, 1, 0, 1);
    make_model(studio, PAINTS
               ",'nodes':[{'mesh':0}],'meshes':[{'primitives':[" SQUARE("", ",'material':0") "]}],'animations':[" CLIP(
                   SAMPLER(1, 2, LINEAR), POINTER(0, "/materials/0/pbrMetallicRoughness/baseColorFactor")) "]");
    long allocations = 0;
    for (int frame = 0; frame < 8; frame++) {
        allocations = studio->stage->host.total_allocations + file->host.total_allocations;
        assert_ok(ochre_player_play(file->player, 0, &(ochre_play_options){.once = true}));
        draw_at(studio, -0.6f, 0, (ochre_model_options){.player = file->player});
        ochre_player_advance(file->player, 0.25f);
        draw_at(studio, 0, 0, (ochre_model_options){.player = file->player});
        draw_at(studio, 0.6f, 0, (ochre_model_options){0});
        allocations -= studio->stage->host.total_allocations + file->host.total_allocations;
        stage_render(studio->stage);
    }
    assert_int_equal(allocations, 0);
    assert_seen(studio, -0.6f, 0, 0, 0, 1);
    assert_seen(studio, 0, 0, 0, 0.25f, 0.75f);
    assert_seen(studio, 0.6f, 0, 1, 0, 0);
}

static void the_files_lights_shine_when_asked_for(void **state)
{
    studio *studio = *state;
    make_model(studio, "'nodes':[{'mesh':0},{'translation':[0,0,2],'extensions':{'KHR_lights_punctual':{'light':0}}},"
                       "{'translation':[0,0,1],'extensions':{'KHR_lights_punctual':{'light':0},'KHR_node_visibility':{'"
                       "visible':false}}}],"
                       "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':3.14159265}]}},"
                       "'meshes':[{'primitives':[" SQUARE(
                           "", ",'material':0") "]}],"
                                                "'materials':[{'pbrMetallicRoughness':{'metallicFactor':0},'extensions'"
                                                ":{'KHR_materials_specular':{'specularFactor':0}}}]");
    for (int lit = 0; lit < 2; lit++) {
        draw_at(studio, 0.7f, 0.7f, (ochre_model_options){.lights = lit});
        stage_render(studio->stage);
        assert_seen(studio, 0.7f, 0.7f, 0.25 * lit, 0.25 * lit, 0.25 * lit);
    }
}

static void assert_frame_fails(const studio *studio, const char *words)
{
    assert_int_equal(ochre_frame_end(studio->stage->gfx), OCHRE_ERROR_ARGUMENT);
    assert_logged(&studio->stage->host, words);
}

static void bad_draws_are_reported_and_a_destroyed_model_finishes_its_frame(void **state)
{
    static const char MEMBERS[] =
        PAINTS ",'nodes':[{'mesh':0}],'meshes':[{'primitives':[" SQUARE("", ",'material':0") "]}]";
    studio *studio = *state;
    ochre_context *gfx = studio->stage->gfx;
    make_model(studio, MEMBERS);
    assert_ok(test_gltf_read(studio->file, MEMBERS));
    draw_at(studio, 0, 0, (ochre_model_options){.player = studio->file->player});
    assert_frame_fails(studio, "the player was made from the contents of another asset");
    draw_at(studio, 0, 0, (ochre_model_options){.variant = "winter"});
    assert_frame_fails(studio, "test.glb: there is no variant \"winter\"");

    ochre_mesh mesh = ochre_model_mesh(gfx, studio->model, 0);
    ochre_material material = ochre_model_material(gfx, studio->model, 0, NULL);
    assert_true(ochre_mesh_geometry(gfx, mesh) && ochre_material_get(gfx, material));
    draw_at(studio, 0, 0, (ochre_model_options){0});
    ochre_model_destroy(gfx, studio->model);
    stage_render(studio->stage);
    assert_seen(studio, 0, 0, 1, 0, 0);
    assert_false(ochre_mesh_geometry(gfx, mesh) || ochre_material_get(gfx, material) ||
                 ochre_model_contents(gfx, studio->model));
    draw_at(studio, 0, 0, (ochre_model_options){0});
    assert_frame_fails(studio, "the model is null or was destroyed");
}

static void a_context_frees_the_models_that_are_left(void **state)
{
    studio *studio = *state;
    assert_ok(test_gltf_read(studio->file, ONE_PRIMITIVE("", "")));
    stage *other = stage_open((ochre_desc){0});
    ochre_model model;
    assert_ok(ochre_model_create(other->gfx, studio->file->asset, &model));
    stage_close(other);
}

static void a_model_at_map_coordinates_is_drawn_measured_and_picked_from_an_origin(void **state)
{
    studio *studio = *state;
    ochre_context *gfx = studio->stage->gfx;
    make_model(studio,
               PAINTS ",'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':0}]}],'nodes':["
                      "{'translation':[50000000,0,0],'children':[1]},{'mesh':0,'translation':[0.6,0,0]}]");
    ochre_player *players[] = {NULL, studio->file->player};
    for (int i = 0; i < 2; i++) {
        ochre_model_options options = {.player = players[i], .origin = {50000000.1, 0, 0}};
        draw_at(studio, 0, 0, options);
        stage_render(studio->stage);
        assert_seen(studio, 0.3f, 0, 1, 0, 0);
        assert_seen(studio, 0.2f, 0, 0, 0, 0);
        assert_xyz(ochre_model_bounds_with(gfx, studio->model, &options).max, 0.75f, 0.25f, 0);
        float reach;
        ochre_model_extents_with(gfx, studio->model, placed_at(0, 0, 0, 2), &options, &(ochre_vec3){-1, 0, 0}, 1,
                                 &reach);
        assert_near(reach, -0.5, 1e-6);
        ochre_ray ray = {{0.26f, 0, 1}, {0, 0, -1}};
        assert_true(ochre_model_intersect_with(gfx, studio->model, ochre_mat4_identity(), &options, ray, NULL));
        ray.origin.x = 0.24f;
        assert_false(ochre_model_intersect_with(gfx, studio->model, ochre_mat4_identity(), &options, ray, NULL));
    }
}

static void a_variant_is_drawn_and_measured_by_its_index(void **state)
{
    studio *studio = *state;
    make_model(
        studio,
        "'materials':[{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0]}}," PAINT(
            "green",
            "0,1,0") "],"
                     "'extensions':{'KHR_materials_variants':{'variants':[{'name':'1'},{'name':'1'}]}}," ONE_PRIMITIVE(
                         "", ",'mode':5,'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,"
                             "'variants':[1]}]}}"));
    ochre_model_options options = {.variant = "1"};
    draw_at(studio, 0, 0, options);
    stage_render(studio->stage);
    assert_seen(studio, 0, 0, 0, 1, 0);
    assert_true(ochre_box_is_empty(ochre_model_bounds(studio->stage->gfx, studio->model, studio->file->player)));
    assert_xyz(ochre_model_bounds_with(studio->stage->gfx, studio->model, &options).max, 0.25f, 0.25f, 0);
}

#define studio_test(function) cmocka_unit_test_setup_teardown(function, studio_begin, studio_end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(parts_are_drawn_and_picked_where_nodes_and_instances_put_them),
        studio_test(a_part_may_have_100000_instances),
        studio_test(a_draw_may_choose_a_variant_a_material_or_a_tint),
        studio_test(an_image_is_colour_in_one_map_and_data_in_another),
        studio_test(a_pose_is_drawn_measured_and_picked),
        studio_test(the_last_of_1500_joints_and_of_80_morph_targets_moves_the_mesh),
        studio_test(each_player_gives_an_animated_material_its_own_values),
        studio_test(the_files_lights_shine_when_asked_for),
        studio_test(bad_draws_are_reported_and_a_destroyed_model_finishes_its_frame),
        studio_test(a_model_at_map_coordinates_is_drawn_measured_and_picked_from_an_origin),
        studio_test(a_variant_is_drawn_and_measured_by_its_index),
        studio_test(a_context_frees_the_models_that_are_left),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
