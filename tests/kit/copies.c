/* Copies of models and batches, models in batches, and crowds, against the same parts queued one by one. */
#include "base/common.h"
#include "support/attachments.h"
#include "support/gltf.h"
#include "support/scenery.h"

enum {
    PARTS = 4,
    COLUMNS = 6,
    SEEN = COLUMNS * COLUMNS,
    UNSEEN = 400, /* queued first: more parts than a scene takes one by one */
};

#define SQUARE(material, more) "{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':" #material more "}]}"
#define PAINT(color, more) "{'pbrMetallicRoughness':{'baseColorFactor':[" color "],'metallicFactor':0}" more "}"
#define NIGHT ",'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}"

/* A red wall, a green poster in its plane, a pane of glass, a mirrored sign that shades the wall, and a hidden part. */
static const char ROOM[] =
    "'extensions':{'KHR_materials_variants':{'variants':[{'name':'night'}]}},"
    "'materials':[" PAINT("1,0,0,1", "") "," PAINT("0,1,0,1", "") "," PAINT(
        "0,0,1,0.5", ",'alphaMode':'BLEND'") "],"
                                             "'meshes':[" SQUARE(0, NIGHT) "," SQUARE(1, "") "," SQUARE(
                                                 2, "") "],"
                                                        "'nodes':[{'mesh':0},{'mesh':0,'extensions':{'KHR_node_"
                                                        "visibility':{'visible':false}}},"
                                                        "{'mesh':1,'scale':[0.4,0.4,1],'translation':[0.2,0.2,0]},{'"
                                                        "mesh':2,'scale':[0.4,0.7,1],'translation':[-0.2,0,0.1]},"
                                                        "{'mesh':1,'scale':[-0.3,0.3,1],'translation':[0.1,-0.3,0.3]}]";

typedef struct street {
    stage *stage;
    ochre_context *gfx;
    test_gltf *file;
    ochre_model room;
    ochre_batch batch;
} street;

static int street_begin(void **state)
{
    street *street = test_calloc(1, sizeof *street);
    void *file;
    if (stage_reset(state) || test_gltf_begin(&file)) return 1;
    *street = (struct street){*state, ((stage *)*state)->gfx, file};
    *state = street;
    ADD_FLOATS(file, "VEC3", -0.5f, -0.5f, 0, 0.5f, -0.5f, 0, -0.5f, 0.5f, 0, 0.5f, 0.5f, 0);
    assert_ok(test_gltf_read(file, ROOM));
    assert_ok(ochre_model_create(street->gfx, street->file->asset, &street->room));
    assert_ok(ochre_batch_create(street->gfx, NULL, 0, &street->batch));
    ochre_set_ambient(street->gfx, ochre_v3(0.5f, 0.5f, 0.5f));
    ochre_get_attachment(street->gfx, THE_FRAME, OCHRE_ATTACHMENT_COLOR);
    ochre_get_attachment(street->gfx, THE_FRAME, OCHRE_ATTACHMENT_ID);
    ochre_get_attachment(street->gfx, THE_FRAME, OCHRE_ATTACHMENT_MOTION);
    return 0;
}

static int street_end(void **state)
{
    street *street = *state;
    void *file = street->file;
    ochre_batch_destroy(street->gfx, street->batch);
    ochre_model_destroy(street->gfx, street->room);
    test_free(street);
    return test_gltf_end(&file);
}

static const ochre_attachment COMPARED[] = {OCHRE_ATTACHMENT_COLOR, OCHRE_ATTACHMENT_ID, OCHRE_ATTACHMENT_MOTION};

typedef struct outcome {
    ochre_image images[COUNT_OF(COMPARED)];
    ochre_stats stats;
} outcome;

static outcome render(street *street)
{
    stage_render(street->stage);
    outcome seen = {.stats = ochre_get_stats(street->gfx)};
    for (size_t i = 0; i < COUNT_OF(COMPARED); i++)
        seen.images[i] = read_attachment(street->stage, THE_FRAME, COMPARED[i]);
    return seen;
}

/* Frees `expected`, and returns this frame's figures. */
static ochre_stats check_renders_as(street *street, outcome expected)
{
    outcome seen = render(street);
    assert_true(stage_count_red(street->stage, 0.05f) > 20);
    for (size_t i = 0; i < COUNT_OF(COMPARED); i++) {
        assert_memory_equal(seen.images[i].pixels, expected.images[i].pixels,
                            ochre_image_level_size(seen.images[i].format, STAGE_SIDE, STAGE_SIDE));
        ochre_image_free(&seen.images[i]);
        ochre_image_free(&expected.images[i]);
    }
    assert_int_equal(seen.stats.instances, expected.stats.instances);
    assert_int_equal(seen.stats.instances_drawn, expected.stats.instances_drawn);
    assert_int_equal(seen.stats.triangles_drawn, expected.stats.triangles_drawn);
    return seen.stats;
}

static ochre_mat4 place_of(uint32_t index, float turn)
{
    uint32_t row = index / COLUMNS;
    ochre_vec3 center = {((float)(index % COLUMNS) - 2.5f) * 0.25f, ((float)row - 2.5f) * 0.25f, 0};
    ochre_quat rotation = ochre_quat_axis_angle(ochre_v3(0, 0, 1), turn * (float)index);
    return ochre_mat4_trs(center, rotation, ochre_v3(index % 5 ? 0.375f : -0.375f, 0.375f, 0.375f));
}

/* A model's draw, spelled out. */
static void draw_parts(const street *street, ochre_mat4 world, const ochre_model_options *options)
{
    const ochre_contents *contents = street->file->contents;
    for (uint32_t i = 0; i < contents->part_count; i++) {
        const ochre_node *node = &contents->nodes[contents->parts[i].node];
        if (!node->visible) continue;
        const ochre_mat4 *before = options->previous_world_from_model;
        ochre_mat4 previous = ochre_mat4_mul(before ? *before : world, node->model_from_node);
        uint32_t id =
            options->id + (options->id_per_part ? i : 0) + (options->id_per_node ? contents->parts[i].node : 0);
        ochre_draw_mesh_with(street->gfx, ochre_model_mesh(street->gfx, street->room, i),
                             ochre_model_material(street->gfx, street->room, i, options->variant),
                             ochre_mat4_mul(world, node->model_from_node),
                             &(ochre_draw_options){options->tint, id, &previous, options->dissolve});
    }
}

static void draw_whole(const street *street, ochre_mat4 world, const ochre_model_options *options)
{
    ochre_draw_model_with(street->gfx, street->room, world, options);
}

typedef void draw_function(const street *street, ochre_mat4 world, const ochre_model_options *options);

static void draw_unseen(const street *street, draw_function *draw)
{
    for (uint32_t i = 0; i < UNSEEN; i++)
        draw(street, placed_at(3 + (float)i / 128, 0, 0, 0.25f), &(ochre_model_options){0});
}

static void paint_wall(const street *street, ochre_color color)
{
    ochre_material wall = ochre_model_material(street->gfx, street->room, 0, NULL);
    ochre_material_desc desc = *ochre_material_get(street->gfx, wall);
    desc.base_color = color;
    assert_ok(ochre_material_update(street->gfx, wall, &desc));
}

/* The rooms overlap in one plane, so their order shows. */
static void draw_busy_street(const street *street, draw_function *draw)
{
    paint_wall(street, RED);
    draw_unseen(street, draw);
    for (uint32_t i = 0; i < SEEN; i++) {
        ochre_mat4 previous = place_of(i + 1, 0.2f);
        ochre_model_options options = {
            .variant = i % 7 == 3 ? "night" : NULL,
            .tint = i % 3 == 1 ? &(ochre_color){0.5f, 0.25f, 1, 1} : NULL,
            .id = 100 * i,
            .id_per_part = i % 2,
            .id_per_node = i % 4 == 1,
            .previous_world_from_model = i % 4 == 2 ? &previous : NULL,
            .dissolve = i % 8 == 5 ? 0.5f : 0,
        };
        draw(street, place_of(i, 0.3f), &options);
        ochre_billboard sign = ochre_billboard_default();
        sign.position = ochre_mat4_point(previous, ochre_v3(0, 0, 1));
        sign.size = ochre_v2(0.1f, 0.1f);
        if (i % 9 == 0) ochre_draw_billboard(street->gfx, &sign);
        if (i % 5 == 0) ochre_draw_mesh(street->gfx, street->stage->quad, (ochre_material){0}, place_of(i, 1));
        if (i == 20) paint_wall(street, (ochre_color){1, 1, 0, 1});
        if (i == 25) ochre_draw_batch(street->gfx, street->batch);
    }
}

static void copies_equal_their_parts_with_every_option_and_among_other_draws(void **state)
{
    street *street = *state;
    ochre_batch_item crate = {street->stage->cube, .world_from_mesh = placed_at(0, 0, 0, 0.2f), .id = 7};
    assert_ok(ochre_batch_add(street->gfx, street->batch, &crate, NULL));
    draw_busy_street(street, draw_parts);
    outcome expected = render(street);
    draw_busy_street(street, draw_whole);
    ochre_stats stats = check_renders_as(street, expected);
    assert_uint_in_range(stats.instances_drawn, SEEN * PARTS, SEEN * PARTS + 13);
    /* The chunks of unseen copies were rejected whole. */
    assert_true(stats.cull_tests + 256 < expected.stats.cull_tests);
}

static void draw_sunny_street(const street *street, draw_function *draw)
{
    ochre_light sun = white_sun(ochre_v3(-1, 0.5f, -1));
    sun.shadows = true;
    ochre_add_light(street->gfx, &sun);
    draw_unseen(street, draw);
    for (uint32_t i = 0; i < SEEN; i += 2)
        draw(street, place_of(i, 0), &(ochre_model_options){0});
    /* Out of sight, but not its shadow. */
    draw(street, placed_at(2, -1, 2, 0.5f), &(ochre_model_options){0});
}

static void copies_cast_the_shadows_of_their_parts_and_keep_their_maps(void **state)
{
    street *street = *state;
    draw_sunny_street(street, draw_parts);
    outcome expected = render(street);
    assert_true(expected.stats.shadow_redraws > 0);
    draw_sunny_street(street, draw_whole);
    check_renders_as(street, expected);
    draw_sunny_street(street, draw_whole);
    stage_render(street->stage);
    assert_int_equal(ochre_get_stats(street->gfx).shadow_redraws, 0);
}

static void bad_copies_are_reported_and_a_destroyed_model_finishes_its_frame(void **state)
{
    street *street = *state;
    draw_unseen(street, draw_whole);
    ochre_draw_model(street->gfx, street->room, placed_at(NAN, 0, 0, 1));
    assert_frame_fails(street->stage, OCHRE_ERROR_ARGUMENT, "transform is not finite");
    draw_unseen(street, draw_whole);
    draw_whole(street, placed_at(0, 0, 0, 1), &(ochre_model_options){.tint = &(ochre_color){NAN}});
    assert_frame_fails(street->stage, OCHRE_ERROR_ARGUMENT, "tint or previous transform is not finite");

    draw_unseen(street, draw_parts);
    draw_parts(street, placed_at(0, 0, 0, 1), &(ochre_model_options){0});
    outcome expected = render(street);
    draw_unseen(street, draw_whole);
    ochre_draw_model(street->gfx, street->room, placed_at(0, 0, 0, 1));
    ochre_model_destroy(street->gfx, street->room);
    check_renders_as(street, expected);
}

/* One that lies within the draws before it takes a shorter way. */
static void a_bad_draw_is_reported_among_good_ones(void **state)
{
    street *street = *state;
    const float values[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 12; i++) {
        ochre_mat4 bad = placed_at(0, 0, 0, 0.5f);
        bad.m[4 * (i % 4) + i % 3] = values[i / 4];
        ochre_draw_mesh(street->gfx, street->stage->cube, (ochre_material){0}, placed_at(0, 0, 0, 1));
        ochre_draw_mesh(street->gfx, street->stage->cube, (ochre_material){0}, bad);
        assert_frame_fails(street->stage, OCHRE_ERROR_ARGUMENT, "transform is not finite");
    }
}

static void a_batch_holds_models_through_its_edits(void **state)
{
    street *street = *state;
    ochre_context *gfx = street->gfx;
    const ochre_color grey = {0.5f, 0.5f, 0.5f, 1};
    ochre_batch_item crate = {street->stage->cube, .world_from_mesh = place_of(30, 1), .id = 7};
    ochre_model_options plain = {.id = 10, .id_per_part = true};
    ochre_model_options night = {.variant = "night", .tint = &grey, .id = 20};
    uint32_t indices[3];
    assert_ok(ochre_batch_add_model(gfx, street->batch, street->room, place_of(7, 1), &plain, &indices[0]));
    assert_ok(ochre_batch_add(gfx, street->batch, &crate, &indices[1]));
    assert_ok(ochre_batch_add_model(gfx, street->batch, street->room, place_of(8, 1), &night, &indices[2]));
    assert_memory_equal(indices, ((uint32_t[]){0, 1, 2}), sizeof indices);
    assert_int_equal(ochre_batch_count(gfx, street->batch), 3);
    draw_parts(street, place_of(7, 1), &plain);
    ochre_draw_meshes(gfx, &crate, 1);
    draw_parts(street, place_of(8, 1), &night);
    outcome expected = render(street);
    ochre_draw_batch(gfx, street->batch);
    check_renders_as(street, expected);

    /* A model shrinks to a mesh, a mesh grows into a model, and a model moves and keeps its tint. */
    assert_ok(ochre_batch_set(gfx, street->batch, 0, &crate));
    assert_ok(ochre_batch_set_model(gfx, street->batch, 1, street->room, place_of(28, 1), &plain));
    assert_ok(ochre_batch_set_model(gfx, street->batch, 2, street->room, place_of(9, 1),
                                    &(ochre_model_options){.variant = "night", .id = 20}));
    ochre_mat4 previous = place_of(8, 1);
    night.previous_world_from_model = &previous;
    ochre_draw_meshes(gfx, &crate, 1);
    draw_parts(street, place_of(9, 1), &night);
    draw_parts(street, place_of(28, 1), &plain);
    expected = render(street);
    ochre_draw_batch(gfx, street->batch);
    check_renders_as(street, expected);

    /* The index of a removed item comes back without its tint. */
    assert_ok(ochre_batch_remove_items(gfx, street->batch, NULL, 3));
    assert_ok(ochre_batch_add(gfx, street->batch, &crate, &indices[0]));
    assert_int_equal(indices[0], 2);
    ochre_draw_meshes(gfx, &crate, 1);
    expected = render(street);
    ochre_draw_batch(gfx, street->batch);
    check_renders_as(street, expected);
}

static void a_batch_refuses_bad_models_and_tints(void **state)
{
    street *street = *state;
    ochre_context *gfx = street->gfx;
    test_host *host = &street->stage->host;
    const ochre_mat4 here = ochre_mat4_identity();
    assert_int_equal(ochre_batch_add_model(gfx, street->batch, street->room, placed_at(NAN, 0, 0, 1), NULL, NULL),
                     OCHRE_ERROR_ARGUMENT);
    assert_logged(host, "transform is not finite");
    assert_int_equal(ochre_batch_set_model(gfx, street->batch, 0, street->room, here, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(host, "has no item 0");

    ochre_model morphed;
    assert_ok(test_gltf_read(street->file, "'nodes':[{'mesh':0}],'meshes':[{'weights':[1],'primitives':[{'mode':5,"
                                           "'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}]"));
    assert_ok(ochre_model_create(gfx, street->file->asset, &morphed));
    assert_int_equal(ochre_batch_add_model(gfx, street->batch, morphed, here, NULL, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(host, "part 0 is skinned or morphed");
    assert_int_equal(ochre_batch_count(gfx, street->batch), 0);

    /* A draw of it is no copy, and so is twice as large however many came before. */
    draw_unseen(street, draw_whole);
    ochre_draw_model(gfx, morphed, placed_at(0, 0, 0, 0.5f));
    stage_render(street->stage);
    assert_int_equal(stage_count_red(street->stage, 0.01f), STAGE_SIDE * STAGE_SIDE / 4);
    ochre_model_destroy(gfx, morphed);

    assert_ok(ochre_batch_add_model(gfx, street->batch, street->room, here, NULL, NULL));
    assert_int_equal(ochre_batch_set_tint(gfx, street->batch, 0, (ochre_color){NAN}), OCHRE_ERROR_ARGUMENT);
    assert_logged(host, "tint is not finite");
}

/* Item 1 moves by itself in the second round, and from the third on some have tints. */
static void check_moved_batch(street *street, uint32_t count)
{
    ochre_context *gfx = street->gfx;
    ochre_batch_item *items = test_calloc(count, sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / 8;
        items[i] = (ochre_batch_item){street->stage->cube, .id = i,
                                      .world_from_mesh = placed_at(100 + (float)(i % 8), (float)row, 0, 0.75f)};
    }
    ochre_batch batch;
    assert_ok(ochre_batch_create(gfx, items, count, &batch));
    ochre_mat4 turned =
        ochre_mat4_trs(ochre_v3(0, 0, 0), ochre_quat_axis_angle(ochre_v3(0, 0, 1), 0.4f), ochre_v3(0.1f, 0.1f, 0.1f));
    const ochre_mat4 whole = ochre_mat4_mul(turned, placed_at(-103, -3, 0, 1));
    const ochre_mat4 before = ochre_mat4_mul(turned, placed_at(-104, -3, 0, 1));
    const ochre_color tints[] = {{1, 0.5f, 0.25f, 1}, {0.5f, 0.5f, 0.125f, 1}, {0.5f, 1, 0.5f, 1}};
    for (int round = 0; round < 4; round++) {
        ochre_batch_options options = {&tints[2], 1000, round % 2 ? NULL : &before};
        ochre_mat4 item_was = items[1].world_from_mesh;
        items[1].world_from_mesh.m[13] -= (float)round;
        assert_ok(ochre_batch_set(gfx, batch, 1, &items[1]));
        if (round == 2)
            assert_ok(ochre_batch_set_tints(gfx, batch, (uint32_t[]){1, 10}, (ochre_color[]){tints[0], tints[0]}, 2));
        for (uint32_t i = 0; i < count; i++) {
            ochre_mat4 previous =
                ochre_mat4_mul(round % 2 ? whole : before, i == 1 ? item_was : items[i].world_from_mesh);
            const ochre_color *tint = &tints[round >= 2 && (i == 1 || i == 10) ? 1 : 2];
            ochre_draw_mesh_with(gfx, items[i].mesh, items[i].material, ochre_mat4_mul(whole, items[i].world_from_mesh),
                                 &(ochre_draw_options){tint, 1000 + i, &previous});
        }
        outcome expected = render(street);
        ochre_draw_batch_with(gfx, batch, whole, &options);
        ochre_stats stats = check_renders_as(street, expected);
        assert_uint_in_range(stats.instances_drawn, 32, 200);
        assert_uint_in_range(stats.cull_tests, 32, 1500);
    }
    ochre_batch_destroy(gfx, batch);
    test_free(items);
}

static void a_small_batch_follows_the_transform_of_the_whole(void **state)
{
    check_moved_batch(*state, 32);
}

static void a_large_batch_follows_the_transform_of_the_whole(void **state)
{
    check_moved_batch(*state, 5000);
}

static void a_moved_batch_takes_its_shadow_along(void **state)
{
    street *street = *state;
    ochre_batch_item roof = {street->stage->cube, .world_from_mesh = placed_at(50, 0, 0, 1)};
    assert_ok(ochre_batch_add(street->gfx, street->batch, &roof, NULL));
    ochre_set_ambient(street->gfx, ochre_v3(0, 0, 0));
    ochre_light sun = white_sun(ochre_v3(-1, 0, -1));
    sun.shadows = true;
    for (int side = -1; side <= 1; side += 2) {
        float y = 0.5f * (float)side;
        ochre_add_light(street->gfx, &sun);
        ochre_draw_mesh(street->gfx, street->stage->quad, stage_matte(street->stage), placed_at(0, 0, 0, 2));
        ochre_draw_batch_with(street->gfx, street->batch, placed_at(3 - 25, y, 3, 0.5f), NULL);
        stage_render(street->stage);
        assert_near(stage_red_at(street->stage, 0, y), 0, 0.01);
        assert_near(stage_red_at(street->stage, 0, -y), sqrtf(0.5f), 0.01);
    }
}

static ochre_vec3 place_of_figure(uint32_t index, int frame)
{
    uint32_t row = index / 8;
    float step = (float)(frame * (int)(index % 3)) / 64;
    return ochre_v3((float)(index % 8) / 4 - 0.9f + step, (float)row / 4 - 0.9f, 0);
}

/* Two parts share the skin. The second is drawn a little higher by its morph. */
static void draw_figure(const street *street, ochre_model model, ochre_player *player, uint32_t index, int frame)
{
    if (player) {
        ochre_draw_model_with(street->gfx, model, ochre_mat4_identity(), &(ochre_model_options){player, .id = index});
        return;
    }
    ochre_vec3 now = place_of_figure(index, frame);
    ochre_vec3 before = place_of_figure(index, frame - 1);
    const ochre_mat4 joints[] = {placed_at(now.x, now.y, 0, 0.125f), placed_at(before.x, before.y, 0, 0.125f)};
    for (uint32_t part = 0; part < 2; part++) {
        ochre_draw_options pose = {.id = index, .joints = joints, 1, &(float){0.5f}, part, &joints[frame > 0]};
        ochre_draw_mesh_with(street->gfx, ochre_model_mesh(street->gfx, model, part),
                             ochre_model_material(street->gfx, model, part, NULL), ochre_mat4_identity(), &pose);
    }
}

/* A player's past pose is taken from the frame before, unless that did not draw it. */
static void a_crowd_has_the_poses_and_the_motion_of_its_joints(void **state)
{
    enum {
        FIGURES = 64,
        FRAMES = 6
    };
    street *street = *state;
    ADD_BYTES(street->file, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(street->file, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(street->file, "VEC3", 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0);
    assert_ok(test_gltf_read(
        street->file,
        "'nodes':[{'mesh':0,'skin':0},{'mesh':1,'skin':0},{}],'skins':[{'joints':[2]}],'meshes':["
        "{'primitives':[{'mode':5,'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]},{'weights':[0.5],"
        "'primitives':[{'mode':5,'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'targets':[{'POSITION':3}]}]}"
        "]"));
    ochre_model model;
    assert_ok(ochre_model_create(street->gfx, street->file->asset, &model));
    ochre_player *players[FIGURES];
    for (uint32_t i = 0; i < FIGURES; i++)
        assert_ok(ochre_player_create(street->file->contents, &players[i]));

    outcome seen[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        ochre_player_advance_all(players, FIGURES, 0);
        for (uint32_t i = 0; i < FIGURES; i++) {
            ochre_transform local = {place_of_figure(i, frame), ochre_quat_identity(), {0.125f, 0.125f, 0.125f}};
            assert_ok(ochre_player_set_node(players[i], 2, local));
            assert_near(ochre_player_node_matrix(players[i], 2).m[12], local.position.x, 0);
            if (frame != 2 || i % 5) draw_figure(street, model, players[i], i, frame);
        }
        seen[frame] = render(street);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < FIGURES; i++)
            if (frame != 2 || i % 5) draw_figure(street, model, NULL, i, frame);
        check_renders_as(street, seen[frame]);
    }
    for (uint32_t i = 0; i < FIGURES; i++)
        ochre_player_destroy(players[i]);
    ochre_model_destroy(street->gfx, model);
}

#define street_test(function) cmocka_unit_test_setup_teardown(function, street_begin, street_end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        street_test(copies_equal_their_parts_with_every_option_and_among_other_draws),
        street_test(copies_cast_the_shadows_of_their_parts_and_keep_their_maps),
        street_test(bad_copies_are_reported_and_a_destroyed_model_finishes_its_frame),
        street_test(a_bad_draw_is_reported_among_good_ones),
        street_test(a_batch_holds_models_through_its_edits),
        street_test(a_batch_refuses_bad_models_and_tints),
        street_test(a_small_batch_follows_the_transform_of_the_whole),
        street_test(a_large_batch_follows_the_transform_of_the_whole),
        street_test(a_moved_batch_takes_its_shadow_along),
        street_test(a_crowd_has_the_poses_and_the_motion_of_its_joints),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
