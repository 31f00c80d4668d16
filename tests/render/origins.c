/* What stays where it is when the scene's origin moves. */
#include "base/common.h"
#include "support/attachments.h"
#include "support/particles.h"

#define V ochre_v3

static const ochre_dvec3 ON_EARTH = {4194304.123, 1234567.456, 4640000.789};

/* Each turn sees the same from the same place: first round zero, then from an origin a little to the right, and then
 * with everything on the Earth's surface. */
enum {
    TURN_COUNT = 3
};

static const ochre_dvec3 *origin_in(int turn)
{
    return turn == 2 ? &ON_EARTH : NULL;
}

/* Returns where the things' origin is in the scene. */
static float look_in(stage *stage, int turn, ochre_vec3 from)
{
    float x = turn ? -16 : 0;
    ochre_dvec3 origin = turn == 2 ? ON_EARTH : (ochre_dvec3){0};
    origin.x -= x;
    ochre_set_camera(stage->gfx,
                     &(ochre_camera){V(x, from.y, from.z), V(x, 0, 0), .ortho_half_height = 1, .origin = origin});
    return x;
}

/* It is 1 across, so it covers a quarter of the picture. */
static void a_terrain_stays_in_the_world(void **state)
{
    stage *stage = *state;
    ochre_terrain_desc desc = ochre_terrain_default();
    desc.columns = desc.rows = 65;
    desc.cell = 1 / 64.0f;
    desc.chunk_size = 8;
    desc.lod_distance = 0.75f;
    desc.center = V(0.5f, 0.25f, 0);
    ochre_terrain terrain;
    assert_ok(ochre_terrain_create(stage->gfx, &desc, &terrain));
    ochre_set_ambient(stage->gfx, V(1, 1, 1));
    for (int turn = 0; turn < TURN_COUNT; turn++) {
        assert_ok(ochre_terrain_set_origin(stage->gfx, terrain, origin_in(turn)));
        look_in(stage, turn, V(0, 0.5f, 0));
        ochre_draw_terrain(stage->gfx, terrain);
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), 32 * 32);
        assert_true(stage_light(stage, 32, 32).r > 0.5f);
        assert_int_equal(ochre_terrain_get_chunk(stage->gfx, terrain, 0, 4).level, 0);
        assert_int_equal(ochre_terrain_get_chunk(stage->gfx, terrain, 7, 4).level, 1);
        assert_near(ochre_terrain_height(stage->gfx, terrain, 0.5f, 0), 0.25, 0);
    }
    assert_int_equal(ochre_terrain_set_origin(stage->gfx, terrain, &(ochre_dvec3){NAN}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_terrain_set_origin: the origin is not finite");
    ochre_terrain_destroy(stage->gfx, terrain);
    assert_int_equal(ochre_terrain_set_origin(stage->gfx, terrain, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_terrain_set_origin: the terrain");
}

/* Its cards were baked red, and its model has since turned green. */
static ochre_forest two_trees(stage *stage)
{
    ochre_material paint = stage_unlit(stage, RED);
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = &(ochre_batch_item){stage->cube, paint, placed_at(0, 0, 0, 0.5f)};
    desc.part_count = desc.rings = 1;
    desc.views = 4;
    desc.pitch = desc.fade = 0;
    desc.resolution = 16;
    desc.distance = 8;
    ochre_impostor impostor;
    assert_ok(ochre_impostor_bake(stage->gfx, &desc, &impostor));
    ochre_material_desc green = unlit_desc(GREEN);
    assert_ok(ochre_material_update(stage->gfx, paint, &green));
    ochre_forest forest;
    const ochre_mat4 trees[] = {placed_at(-0.5f, 0, 0, 1), placed_at(0.5f, 0, -10, 1)};
    assert_ok(ochre_forest_create(stage->gfx, impostor, trees, COUNT_OF(trees), &forest));
    return forest;
}

static void a_forest_stays_in_the_world(void **state)
{
    stage *stage = *state;
    ochre_forest forest = two_trees(stage);
    for (int turn = 0; turn < TURN_COUNT; turn++) {
        assert_ok(ochre_forest_set_origin(stage->gfx, forest, origin_in(turn)));
        look_in(stage, turn, V(0, 0, 5));
        ochre_draw_forest(stage->gfx, forest);
        stage_render(stage);
        assert_color(stage_light(stage, 16, 32), 0, 1, 0, 0.01);
        assert_color(stage_light(stage, 48, 32), 1, 0, 0, 0.01);
    }
}

static void particles_stay_in_the_world_when_either_origin_moves(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.rate = 0;
    desc.lifetime = 9;
    desc.position = V(0.25f, 0, 0);
    desc.velocity = V(0, 0.25f, 0);
    desc.keys[0] = (ochre_life_key){0, 0.125f, RED};
    desc.key_count = 1;
    const ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ADDITIVE);
    for (int turn = 0; turn < TURN_COUNT; turn++) {
        ochre_emitter emitter;
        assert_ok(ochre_emitter_create(gfx, &desc, &emitter));
        assert_ok(ochre_emitter_set_origin(gfx, emitter, origin_in(turn)));
        ochre_emitter_burst(gfx, emitter, 1);
        ochre_emitter_advance(gfx, emitter, 1);
        ochre_dvec3 left = turn == 2 ? ON_EARTH : (ochre_dvec3){0};
        left.x -= 1;
        assert_ok(ochre_emitter_set_origin(gfx, emitter, &left));
        ochre_emitter_burst(gfx, emitter, 1);
        look_in(stage, turn, V(0, 0, 5));
        for (uint32_t step = 0; step < 2; step++) {
            ochre_draw_emitter(gfx, emitter, &style);
            stage_render(stage);
            assert_near(stage_light(stage, 40, 24 - 8 * step).r, 1, 0.01);
            assert_near(stage_light(stage, 8, 32 - 8 * step).r, 1, 0.01);
            ochre_emitter_advance(gfx, emitter, 1);
        }
    }
}

/* In pixels to the right, at a column of the middle row. */
static float motion_at(stage *stage, ochre_target target, uint32_t x)
{
    ochre_vec4 motion;
    read_texel(stage, target, OCHRE_ATTACHMENT_MOTION, x, STAGE_SIDE / 2, &motion, sizeof motion);
    assert_near(motion.w, 1, 0);
    return motion.x;
}

/* The frame's origin moves by 4 pixels in each frame. The cube on the right has an id, and moves by 1 of its own. */
static void a_target_has_the_motion_that_it_shows(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    const ochre_material plain = {0};
    enum {
        ITS_OWN_SCENE,
        PLACED_BY_HAND,
        BATCH_IN_THE_WORLD
    };
    ochre_batch batch;
    assert_ok(
        ochre_batch_create(gfx, &(ochre_batch_item){stage->cube, plain, placed_at(-0.5f, 0, 0, 0.8f)}, 1, &batch));
    assert_ok(ochre_batch_set_origin(gfx, batch, &ON_EARTH));
    for (int kind = ITS_OWN_SCENE; kind <= BATCH_IN_THE_WORLD; kind++) {
        ochre_target target = make_target(stage, (ochre_target_desc){0});
        ochre_get_attachment(gfx, target, OCHRE_ATTACHMENT_MOTION);
        for (int frame = 0; frame < 3; frame++) {
            float walked = 4 * PIXEL * (float)frame;
            ochre_set_camera(gfx, &(ochre_camera){{0, 0, 5}, .origin = {ON_EARTH.x + walked, ON_EARTH.y, ON_EARTH.z}});
            begin_plain(stage, target, BLUE);
            float x = kind == ITS_OWN_SCENE ? 0 : -walked;
            if (kind == BATCH_IN_THE_WORLD)
                ochre_draw_batch(gfx, batch);
            else
                ochre_draw_mesh(gfx, stage->cube, plain, placed_at(x - 0.5f, 0, 0, 0.8f));
            ochre_draw_mesh_with(gfx, stage->cube, plain, placed_at(x + 0.5f + PIXEL * (float)frame, 0, 0, 0.8f),
                                 &(ochre_draw_options){.id = 1});
            ochre_draw_mesh(gfx, stage->cube, plain, placed_at(0, 0.75f, 0, 0.25f));
            ochre_target_end(gfx);
            assert_ok(ochre_frame_end(gfx));
            if (frame == 0) continue;
            assert_near(motion_at(stage, target, 16), kind == ITS_OWN_SCENE ? 0 : -4, 0.01);
            assert_near(motion_at(stage, target, 48), kind == ITS_OWN_SCENE ? 1 : -3, 0.01);
        }
        ochre_target_destroy(gfx, target);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_terrain_stays_in_the_world),
        stage_test(a_forest_stays_in_the_world),
        stage_test(particles_stay_in_the_world_when_either_origin_moves),
        stage_test(a_target_has_the_motion_that_it_shows),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
