/* What worlds hold, and that each keeps to itself. */
#include "base/common.h"
#include "gpu/gpu.h"
#include "resources/context.h"
#include "support/command.h"
#include "support/worlds.h"

#include <math.h>
#include <string.h>

enum {
    SIDE = 12,
    PIXELS = SIDE * SIDE,
    MIDDLE = SIDE * SIDE / 2 + SIDE / 2,
    WORLDS = 9,
    OBJECTS = 20,
};

/* Gives slot `place` the content that `seed` stands for. Worlds differ in all that they can. */
static void furnish(stage *stage, ochre_worlds worlds, uint32_t place, uint32_t seed, const ochre_material *materials)
{
    ochre_world_object objects[OBJECTS] = {0};
    float poses[OBJECTS][7];
    ochre_color tints[OBJECTS];
    uint32_t random = seed + 1;
    for (uint32_t i = 0; i < OBJECTS; i++) {
        for (int k = 0; k < 7; k++)
            poses[i][k] = 2 * test_random(&random) - 1;
        tints[i] = (ochre_color){test_random(&random), test_random(&random), 1, 1};
        if (i < 3 + 2 * seed)
            objects[i] = (ochre_world_object){(i + seed) % 2 ? stage->cube : stage->sphere, materials[i % 2],
                                              placed_at(0, 0, 0, i ? 0.6f : 1.5f), i, 100 * seed + i + 1};
    }
    const ochre_world_selection one = {&place, 1};
    ochre_world_light sun = {{.color = {3, 2, (float)seed}, .direction = {-1, -1, -1}, .shadows = true}, 1};
    ochre_world_camera camera = {{.position = {(float)seed / 4, 1, 3}}, OCHRE_NONE};
    ochre_world_environment environment = ochre_world_environment_default();
    environment.background.g = (float)seed / WORLDS;
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, &one, objects));
    assert_ok(ochre_worlds_set_tints(stage->gfx, worlds, &one, tints));
    assert_ok(ochre_worlds_set_poses(stage->gfx, worlds, &one, poses[0]));
    assert_ok(ochre_worlds_set_lights(stage->gfx, worlds, &one, &sun));
    assert_ok(ochre_worlds_set_cameras(stage->gfx, worlds, &one, &camera));
    assert_ok(ochre_worlds_set_environments(stage->gfx, worlds, &one, &environment));
}

static ochre_worlds make_posed(stage *stage, uint32_t count)
{
    ochre_worlds_desc desc = plain_worlds(count, OBJECTS, SIDE);
    desc.pose_count = OBJECTS;
    desc.pose_format = OCHRE_POSE_POSITION_XYZW;
    return make_worlds(stage, desc);
}

static void a_world_among_many_is_as_it_is_alone_whatever_the_others_hold(void **state)
{
    stage *stage = *state;
    ochre_material_desc metal = ochre_material_default();
    metal.metallic = 1;
    const ochre_material materials[] = {{0}, stage_material(stage, &metal)};
    ochre_worlds many = make_posed(stage, WORLDS);
    ochre_worlds alone = make_posed(stage, 1);
    for (uint32_t i = 0; i < WORLDS; i++)
        furnish(stage, many, i, i, materials);
    const float spoilt[OBJECTS][7] = {{NAN}, {0, 0, 0, INFINITY}, {1e38f, 0, 0, 0, 0, 0, 1}};
    assert_ok(ochre_worlds_set_poses(stage->gfx, many, &(ochre_world_selection){&(uint32_t){4}, 1}, spoilt[0]));
    assert_ok(ochre_worlds_draw(stage->gfx, many, NULL));

    const ochre_attachment kinds[] = {OCHRE_ATTACHMENT_COLOR, OCHRE_ATTACHMENT_DEPTH, OCHRE_ATTACHMENT_ID};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        uint32_t(*together)[PIXELS] = read_worlds(stage, many, kinds[kind]);
        for (uint32_t i = 0; i < WORLDS; i++) {
            furnish(stage, alone, 0, i, materials);
            assert_ok(ochre_worlds_draw(stage->gfx, alone, NULL));
            uint32_t *own = read_worlds(stage, alone, kinds[kind]);
            assert_int_equal(memcmp(together[i], own, sizeof *together) == 0, i != 4);
            free(own);
        }
        for (int i = 0; i < PIXELS && kinds[kind] == OCHRE_ATTACHMENT_ID; i++)
            assert_int_equal(together[4][i], 0);
        free(together);
    }
}

static void only_the_selected_worlds_are_drawn_and_read(void **state)
{
    stage *stage = *state;
    ochre_worlds worlds = make_worlds(stage, plain_worlds(4, 1, 1));
    ochre_world_object objects[4];
    for (uint32_t i = 0; i < 4; i++)
        objects[i] = fixed_object(stage->cube, (ochre_material){0}, ochre_mat4_identity(), 10 + i);
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, objects));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, &(ochre_world_selection){(uint32_t[]){3, 1}, 2}));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, &(ochre_world_selection){(uint32_t[]){0}, 0}));
    uint32_t ids[3];
    const ochre_world_selection three = {(uint32_t[]){3, 0, 1}, 3};
    assert_ok(ochre_worlds_read(stage->gfx, worlds, &three, OCHRE_ATTACHMENT_ID, ids, sizeof ids));
    assert_memory_equal(ids, ((uint32_t[]){13, 0, 11}), sizeof ids);
}

static uint32_t dispatches_for(stage *stage, uint32_t count)
{
    ochre_worlds worlds = make_worlds(stage, plain_worlds(count, 1, 1));
    ochre_world_object object = fixed_object(stage->cube, (ochre_material){0}, ochre_mat4_identity(), 7);
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, EACH_WORLD, &object));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, &(ochre_world_selection){.world_count = 1}));
    gpu_take_counts(stage->gfx->gpu);
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    uint32_t dispatches = gpu_take_counts(stage->gfx->gpu).dispatches;
    assert_int_equal(world_word(stage, worlds, OCHRE_ATTACHMENT_ID, count - 1), 7);
    ochre_worlds_destroy(stage->gfx, worlds);
    return dispatches;
}

static void the_most_worlds_take_as_many_dispatches_as_one(void **state)
{
    assert_int_equal(dispatches_for(*state, OCHRE_MAX_WORLDS), dispatches_for(*state, 1));
}

/* One cube under each pixel, in a shuffled order, and a wall behind them. */
static void every_object_of_a_full_world_is_found(void **state)
{
    stage *stage = *state;
    const uint32_t sides[] = {2, 3, 8, 23, 64};
    for (size_t n = 0; n < COUNT_OF(sides); n++) {
        uint32_t side = sides[n];
        uint32_t count = side * side;
        ochre_worlds worlds = make_worlds(stage, plain_worlds(1, count, side));
        ochre_world_object *objects = calloc(count, sizeof *objects);
        assert_non_null(objects);
        float pitch = 2 / (float)side;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t pixel = i * 1237 % count;
            uint32_t row = pixel / side;
            ochre_mat4 place =
                placed_at(((float)(pixel % side) + 0.5f) * pitch - 1, 1 - ((float)row + 0.5f) * pitch, 0, pitch / 2);
            objects[i] =
                fixed_object(stage->cube, (ochre_material){0}, i ? place : placed_at(0, 0, -20, 30), pixel + 1);
        }
        assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, objects));
        assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
        uint32_t *ids = read_worlds(stage, worlds, OCHRE_ATTACHMENT_ID);
        for (uint32_t i = 0; i < count; i++)
            assert_int_equal(ids[i], i + 1);
        free(ids);
        free(objects);
    }
}

/* A quarter turn about Z, and then a step up. The cube starts at (0.5, 0), and so ends at (0, 0.75). */
static void every_format_gives_the_same_pose(void **state)
{
    stage *stage = *state;
    const float poses[][16] = {
        [OCHRE_POSE_MAT4] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0.25f, 0, 1},
        [OCHRE_POSE_ROWS_4X4] = {0, -1, 0, 0, 1, 0, 0, 0.25f, 0, 0, 1, 0, 0, 0, 0, 1},
        [OCHRE_POSE_ROWS_3X4] = {0, -1, 0, 0, 1, 0, 0, 0.25f, 0, 0, 1, 0},
        [OCHRE_POSE_POSITION_XYZW] = {0, 0.25f, 0, 0, 0, 3, 3},
        [OCHRE_POSE_POSITION_WXYZ] = {0, 0.25f, 0, 0.5f, 0, 0, 0.5f},
    };
    for (ochre_pose_format format = 0; format < COUNT_OF(poses); format++) {
        ochre_worlds_desc desc = plain_worlds(2, 1, 5);
        desc.pose_count = 2;
        desc.pose_format = format;
        ochre_worlds worlds = make_worlds(stage, desc);
        ochre_world_object cube = {stage->cube, .pose_from_mesh = placed_at(0.5f, 0, 0, 0.3f), 1, 9};
        assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, EACH_WORLD, &cube));
        assert_ok(ochre_worlds_set_poses(stage->gfx, worlds, WORLD_SLOT(1, 1), poses[format]));
        assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
        uint32_t *ids = read_worlds(stage, worlds, OCHRE_ATTACHMENT_ID);
        for (int i = 0; i < 50; i++)
            assert_int_equal(ids[i], i == 2 * 5 + 3 || i == 25 + 2 ? 9 : 0);
        free(ids);
    }
}

static ochre_color draw_middle(stage *stage, ochre_worlds worlds)
{
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    return world_color(stage, worlds, MIDDLE);
}

static void objects_take_changes_and_follow_their_resources(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_quad(&shape));
    ochre_mesh mesh;
    assert_ok(ochre_mesh_create(gfx, &shape, &mesh));
    ochre_material white = stage_unlit(stage, (ochre_color){1, 1, 1, 1});
    ochre_material green = stage_unlit(stage, (ochre_color){0, 1, 0, 1});
    ochre_worlds worlds = make_worlds(stage, plain_worlds(1, 2, SIDE));
    ochre_world_object square = fixed_object(mesh, white, ochre_mat4_identity(), 1);
    assert_ok(ochre_worlds_set_objects(gfx, worlds, WORLD_SLOT(0, 1), &square));
    assert_color(draw_middle(stage, worlds), 1, 1, 1, 0);
    assert_ok(ochre_worlds_set_tints(gfx, worlds, WORLD_SLOT(0, 1), &(ochre_color){1, 0.5f, 0.25f, 1}));
    assert_color(draw_middle(stage, worlds), 1, 0.5, 0.25, 0.005);
    assert_ok(ochre_worlds_set_materials(gfx, worlds, WORLD_SLOT(0, 1), &green));
    assert_color(draw_middle(stage, worlds), 0, 0.5, 0, 0.005);
    assert_ok(ochre_worlds_set_visible(gfx, worlds, NULL, (bool[]){true, false}));
    assert_color(draw_middle(stage, worlds), 0, 0, 0, 0);
    assert_ok(ochre_worlds_set_visible(gfx, worlds, NULL, (bool[]){false, true}));

    /* A frame that is being queued must not hold the update back. */
    ochre_draw_mesh(gfx, mesh, green, ochre_mat4_identity());
    ochre_material_desc red = unlit_desc((ochre_color){1, 0, 0, 1});
    assert_ok(ochre_material_update(gfx, green, &red));
    assert_color(draw_middle(stage, worlds), 1, 0, 0, 0);
    stage_render(stage);
    assert_color(stage_light(stage, STAGE_SIDE / 2, STAGE_SIDE / 2), 0, 1, 0, 0);

    assert_ok(ochre_geometry_transform(&shape, placed_at(-0.8f, 0, 0, 1)));
    assert_ok(ochre_mesh_update(gfx, mesh, &shape));
    assert_color(draw_middle(stage, worlds), 0, 0, 0, 0);
    assert_color(world_color(stage, worlds, PIXELS / 2), 1, 0, 0, 0);
    ochre_mesh_destroy(gfx, mesh);
    ochre_mesh successor = stage_mesh(stage, &shape);
    square = fixed_object(successor, white, placed_at(0, 9, 0, 1), 1);
    assert_ok(ochre_worlds_set_objects(gfx, worlds, WORLD_SLOT(0, 0), &square));
    draw_middle(stage, worlds);
    assert_color(world_color(stage, worlds, PIXELS / 2), 0, 0, 0, 0);
}

static void a_material_that_cannot_be_drawn_is_refused_or_warned_of(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_material_desc plain = unlit_desc((ochre_color){1, 1, 1, 1});
    ochre_material_desc furry = plain;
    furry.fur_shells = 2;
    ochre_material material = stage_material(stage, &plain);
    ochre_worlds worlds = make_worlds(stage, plain_worlds(1, 1, SIDE));
    ochre_world_object cube = fixed_object(stage->cube, material, ochre_mat4_identity(), 1);
    assert_ok(ochre_worlds_set_objects(gfx, worlds, NULL, &cube));
    assert_ok(ochre_material_update(gfx, material, &furry));
    for (int draw = 0; draw < 2; draw++)
        assert_color(draw_middle(stage, worlds), 0, 0, 0, 0);
    assert_int_equal(atomic_exchange(&stage->host.warnings, 0), 1);
    assert_non_null(strstr(stage->host.last_message, "fur"));
    assert_int_equal(ochre_worlds_set_objects(gfx, worlds, NULL, &cube), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "fur");
    assert_ok(ochre_material_update(gfx, material, &plain));
    assert_color(draw_middle(stage, worlds), 1, 1, 1, 0);
}

static void a_model_rides_on_one_pose_or_on_one_for_each_node(void **state)
{
    stage *stage = *state;
    command_write_square("square.gltf", 0.25, 0.5);
    ochre_model model;
    assert_ok(ochre_model_load(stage->gfx, test_scratch_path("square.gltf"), &model));
    const ochre_contents *contents = ochre_model_contents(stage->gfx, model);
    ochre_worlds_desc desc = plain_worlds(2, 1, SIDE);
    desc.pose_count = 1 + contents->node_count;
    ochre_worlds worlds = make_worlds(stage, desc);
    ochre_world_object objects[2];
    uint32_t count;
    for (int i = 0; i < 2; i++)
        assert_ok(
            ochre_model_list_objects(stage->gfx, model, &(ochre_model_options){.id = 5}, 1, i, &objects[i], 1, &count));
    assert_int_equal(count, 1);
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, objects));
    ochre_mat4 left = ochre_mat4_translate(ochre_v3(-0.5f, 0, 0));
    ochre_mat4 node = ochre_mat4_mul(left, contents->nodes[contents->parts[0].node].model_from_node);
    assert_ok(ochre_worlds_set_poses(stage->gfx, worlds, WORLD_SLOT(0, 1), left.m));
    assert_ok(ochre_worlds_set_poses(stage->gfx, worlds, WORLD_SLOT(1, 1 + contents->parts[0].node), node.m));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    uint32_t *ids = read_worlds(stage, worlds, OCHRE_ATTACHMENT_ID);
    assert_true(ids[MIDDLE] == 5 && ids[MIDDLE + 3] == 0);
    assert_memory_equal(ids, ids + PIXELS, PIXELS * sizeof *ids);
    free(ids);
}

static void simplified_meshes_stay_within_their_error(void **state)
{
    stage *stage = *state;
    ochre_geometry ball = {0};
    assert_ok(ochre_geometry_sphere(64, 128, &ball));
    ochre_world_object object = fixed_object(stage_mesh(stage, &ball), (ochre_material){0}, placed_at(0, 0, 0, 6), 1);
    const uint32_t PLAIN = COLOR_BIT | DEPTH_BIT | ID_BIT;
    const struct {
        uint32_t attachments;
        float lod_error;
        double least, most; /* pixels */
    } cases[] = {
        {PLAIN, 0, 0, 0.02},
        {PLAIN, OCHRE_WORLD_LOD_AUTO, 0.02, 0.2},
        {EVERY_ATTACHMENT, OCHRE_WORLD_LOD_AUTO, 0, 0.02},
        {EVERY_ATTACHMENT, 0.25f, 0.02, 0.25},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_worlds_desc desc = plain_worlds(1, 1, SIDE);
        desc.attachments = cases[i].attachments;
        desc.lod_error = cases[i].lod_error;
        ochre_worlds worlds = make_worlds(stage, desc);
        assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, &object));
        assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
        float *depths = read_worlds(stage, worlds, OCHRE_ATTACHMENT_DEPTH);
        double worst = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                double aside = hypot(2 * x + 1 - SIDE, 2 * y + 1 - SIDE) / SIDE;
                worst = fmax(worst, fabs(hypot(aside, 5 - depths[y * SIDE + x]) - 3) * SIDE / 2);
            }
        assert_true(worst > cases[i].least && worst < cases[i].most);
        free(depths);
    }
}

/* A plate that fills the picture, with a bevel beyond it. Simplifying leaves little but the bevel's vertices. */
static void the_normals_of_a_bevel_do_not_spread_over_a_face(void **state)
{
    stage *stage = *state;
    ochre_geometry plate = {0};
    assert_ok(ochre_geometry_plane(32, &plate));
    for (uint32_t i = 0; i < plate.vertex_count; i++) {
        ochre_vec3 at = plate.positions[i];
        bool is_rim = fmaxf(fabsf(at.x), fabsf(at.z)) > 0.49f;
        plate.positions[i] = ochre_v3(at.x, -at.z, 0);
        plate.normals[i] = is_rim ? ochre_vec3_normalize(ochre_v3(at.x, -at.z, 0.1f)) : ochre_v3(0, 0, 1);
    }
    ochre_world_object object =
        fixed_object(stage_mesh(stage, &plate), (ochre_material){0}, placed_at(0, 0, 0, 2.2f), 1);
    const float errors[] = {OCHRE_WORLD_LOD_AUTO, 0.2f};
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        ochre_worlds_desc desc = plain_worlds(1, 1, SIDE);
        desc.attachments = EVERY_ATTACHMENT;
        desc.lod_error = errors[i];
        ochre_worlds worlds = make_worlds(stage, desc);
        assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, &object));
        assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
        ochre_vec4 *normals = read_worlds(stage, worlds, OCHRE_ATTACHMENT_NORMAL);
        for (int pixel = 0; pixel < PIXELS; pixel++)
            assert_true(normals[pixel].z >= (i ? 0.85f : 0.9999f));
        free(normals);
    }
}

static void steps_take_no_more_memory(void **state)
{
    stage *stage = *state;
    const ochre_material materials[2] = {0};
    ochre_worlds worlds = make_posed(stage, 1);
    long allocations = 0;
    for (int step = 0; step < 60; step++) {
        furnish(stage, worlds, 0, 1, materials);
        assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
        if (step == 30) allocations = stage->host.total_allocations;
    }
    assert_int_equal(stage->host.total_allocations, allocations);
}

#define assert_refused(call, result, words)                                                                            \
    do {                                                                                                               \
        assert_int_equal(call, result);                                                                                \
        assert_logged(&stage->host, words);                                                                            \
    } while (0)

static void bad_descriptions_are_refused(void **state)
{
    stage *stage = *state;
    ochre_worlds worlds;
    ochre_worlds_desc desc = plain_worlds(OCHRE_MAX_WORLDS + 1, 1, 1);
    assert_refused(ochre_worlds_create(stage->gfx, &desc, &worlds), OCHRE_ERROR_LIMIT, "65537 worlds");
    desc = plain_worlds(OCHRE_MAX_WORLDS, 1, 4096);
    assert_refused(ochre_worlds_create(stage->gfx, &desc, &worlds), OCHRE_ERROR_LIMIT, "samples in all");
    desc = plain_worlds(1, 0, 1);
    assert_refused(ochre_worlds_create(stage->gfx, &desc, &worlds), OCHRE_ERROR_ARGUMENT, "at least 1");
    desc = plain_worlds(1, 1, 1);
    desc.samples = 3;
    assert_refused(ochre_worlds_create(stage->gfx, &desc, &worlds), OCHRE_ERROR_ARGUMENT, "`samples`");
    desc = plain_worlds(1, 1, 1);
    desc.lod_error = -0.5f;
    assert_refused(ochre_worlds_create(stage->gfx, &desc, &worlds), OCHRE_ERROR_ARGUMENT, "lod_error");
    assert_refused(ochre_worlds_create(stage->gfx, NULL, &worlds), OCHRE_ERROR_ARGUMENT, "null");
    assert_refused(ochre_worlds_draw(stage->gfx, worlds, NULL), OCHRE_ERROR_ARGUMENT, "destroyed");
}

static void a_bad_call_names_its_cause_and_changes_nothing(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    const ochre_result BAD = OCHRE_ERROR_ARGUMENT;
    ochre_worlds worlds = make_worlds(stage, plain_worlds(2, 1, 1));
    ochre_world_object objects[] = {fixed_object(stage->cube, (ochre_material){0}, ochre_mat4_identity(), 1),
                                    {stage->cube}};
    assert_refused(ochre_worlds_set_objects(gfx, worlds, NULL, objects), BAD, "object 0 of world 1: its pose");
    assert_refused(ochre_worlds_set_objects(gfx, worlds, WORLD_SLOT(2, 0), objects), BAD, "no world 2");
    assert_refused(ochre_worlds_set_objects(gfx, worlds, WORLD_SLOT(0, 1), objects), BAD, "no object slot 1");
    assert_refused(ochre_worlds_set_objects(gfx, worlds, NULL, NULL), BAD, "null");
    assert_refused(ochre_worlds_set_poses(gfx, worlds, NULL, (float[32]){0}), BAD, "no pose slot");
    assert_refused(ochre_worlds_set_tints(gfx, worlds, EACH_WORLD, &(ochre_color){NAN}), BAD, "not finite");
    assert_refused(ochre_worlds_set_materials(gfx, worlds, EACH_WORLD, &(ochre_material){99}), BAD, "its material");
    assert_refused(ochre_worlds_set_environments(gfx, worlds, EACH_WORLD, &(ochre_world_environment){0}), BAD,
                   "exposure");
    assert_refused(ochre_worlds_set_lights(gfx, worlds, EACH_WORLD, &(ochre_world_light){{.color = {1}}}), BAD,
                   "direction");
    ochre_world_camera camera = FLAT_CAMERA;
    camera.coefficients[0] = 1;
    assert_refused(ochre_worlds_set_cameras(gfx, worlds, EACH_WORLD, &camera), BAD, "more coefficients");
    objects[0].pose_from_mesh.m[3] = 1;
    assert_refused(ochre_worlds_set_objects(gfx, worlds, EACH_WORLD, objects), BAD, "column by column");
    camera.distortion = OCHRE_DISTORTION_FISHEYE;
    assert_refused(ochre_worlds_set_cameras(gfx, worlds, EACH_WORLD, &camera), BAD, "orthographic");
    assert_refused(ochre_worlds_draw(gfx, worlds, &(ochre_world_selection){(uint32_t[]){1, 1}, 2}), BAD, "twice");
    assert_refused(ochre_worlds_draw_shared(gfx, worlds, NULL, 1), BAD, "ochre_worlds_create_shared");
    uint32_t ids[2];
    assert_refused(ochre_worlds_read(gfx, worlds, NULL, OCHRE_ATTACHMENT_NORMAL, ids, 8), BAD, "without attachment");
    assert_refused(ochre_worlds_read(gfx, worlds, NULL, OCHRE_ATTACHMENT_ID, ids, 4), BAD, "take 8 bytes");
    assert_ok(ochre_worlds_draw(gfx, worlds, NULL));
    assert_int_equal(world_word(stage, worlds, OCHRE_ATTACHMENT_ID, 0), 0);
}

static void worlds_destroyed_before_any_draw_leak_nothing(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){0});
    ochre_worlds_desc desc = ochre_worlds_desc_default();
    ochre_worlds worlds;
    assert_ok(ochre_worlds_create(stage->gfx, &desc, &worlds));
    ochre_worlds_destroy(stage->gfx, worlds);
    stage_close(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_world_among_many_is_as_it_is_alone_whatever_the_others_hold),
        stage_test(only_the_selected_worlds_are_drawn_and_read),
        stage_test(the_most_worlds_take_as_many_dispatches_as_one),
        stage_test(every_object_of_a_full_world_is_found),
        stage_test(every_format_gives_the_same_pose),
        stage_test(objects_take_changes_and_follow_their_resources),
        stage_test(a_material_that_cannot_be_drawn_is_refused_or_warned_of),
        stage_test(a_model_rides_on_one_pose_or_on_one_for_each_node),
        stage_test(simplified_meshes_stay_within_their_error),
        stage_test(the_normals_of_a_bevel_do_not_spread_over_a_face),
        stage_test(steps_take_no_more_memory),
        cmocka_unit_test(worlds_destroyed_before_any_draw_leak_nothing),
        stage_test(bad_descriptions_are_refused),
        stage_test(a_bad_call_names_its_cause_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
