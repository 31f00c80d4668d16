/* Levels of detail chosen by distance. */
#include "support/scenery.h"

static void picks_the_coarser_level_at_a_hand_over(void **state)
{
    (void)state;
    ochre_lod lod = {.distances = {25, 70}};
    const float distances[] = {0, 24.9f, 25, 69.9f, 70, INFINITY};
    for (uint32_t i = 0; i < 6; i++)
        assert_int_equal(ochre_lod_pick(&lod, distances[i]), i / 2);
    assert_int_equal(ochre_lod_pick(&(ochre_lod){0}, 1e9f), 0);
    assert_int_equal(ochre_lod_pick(&(ochre_lod){.distances = {1, 2, 3, 4, 5, 6, 7}}, 8), OCHRE_MAX_LOD_LEVELS - 1);
}

/* The camera is at z = 5, and a unit is 32 pixels. */
static void draws_each_level_and_then_nothing(void **state)
{
    stage *stage = *state;
    ochre_camera camera = {.position = {0, 0, 5}, .ortho_half_height = 1};
    ochre_set_camera(stage->gfx, &camera);
    ochre_lod lod = {{stage->cube, stage->sphere}, {6, 9}};
    const float areas[] = {32 * 32, OCHRE_PI * 16 * 16, 0};
    for (int level = 0; level < 3; level++) {
        ochre_draw_lod(stage->gfx, &lod, stage_unlit(stage, RED), placed_at(0, 0, -2.5f * (float)level, 1), NULL);
        stage_render(stage);
        assert_near(stage_count_red(stage, 0.5f), areas[level], 0.03 * areas[level]);
    }
}

/* At 5 it is halfway through a fade from 4 to 6: the cube's corners are half there, and the middle is whole. */
static void levels_cross_fade(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 1});
    ochre_lod lod = {{stage->cube, stage->sphere}, {6}, .fade = 1 / 3.0f};
    ochre_draw_lod(stage->gfx, &lod, stage_unlit(stage, RED), placed_at(0, 0, 0, 2), NULL);
    stage_render(stage);
    assert_near(stage_count_red(stage, 0.5f) / 4096.0, (1 + OCHRE_PI / 4) / 2, 0.01);
}

/* The roof is above the camera's view, and has the default material. */
static void a_dissolving_draw_lightens_its_shadow_and_follows_its_material(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = matte_desc();
    ochre_material floor = stage_material(stage, &desc);
    ochre_light sun = white_sun(ochre_v3(0, 0, -1));
    sun.shadows = true;
    sun.shadow_size = 256;
    for (int step = 1; step <= 3; step++) {
        desc.base_color.g = 1 / (float)step;
        assert_ok(ochre_material_update(stage->gfx, floor, &desc));
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh_with(stage->gfx, stage->quad, floor, placed_at(0, 0, 0, 2),
                             &(ochre_draw_options){.dissolve = 1e-6f});
        ochre_draw_mesh_with(stage->gfx, stage->quad, (ochre_material){0}, placed_at(0, 0, 20, 4),
                             &(ochre_draw_options){.dissolve = (float)step / 4});
        stage_render(stage);
        ochre_vec2 sum = {0};
        for (uint32_t i = 0; i < STAGE_SIDE; i++)
            sum = ochre_vec2_add(sum, ochre_v2(stage_light(stage, i, 30).r, stage_light(stage, i, 30).g));
        assert_near(sum.x / STAGE_SIDE, step / 4.0, 0.03);
        assert_near(sum.y / sum.x, 1.0 / step, 0.01);
    }
    ochre_draw_mesh_with(stage->gfx, stage->quad, floor, ochre_mat4_identity(), &(ochre_draw_options){.dissolve = NAN});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "dissolve");
}

static void refuses_distances_out_of_order(void **state)
{
    stage *stage = *state;
    const ochre_lod bad[] = {{.distances = {5, 4}}, {.distances = {0, 4}}, {.distances = {-1}}, {.distances = {NAN}}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        ochre_draw_lod(stage->gfx, &bad[i], (ochre_material){0}, ochre_mat4_identity(), NULL);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "distances");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_the_coarser_level_at_a_hand_over),
        stage_test(draws_each_level_and_then_nothing),
        stage_test(levels_cross_fade),
        stage_test(a_dissolving_draw_lightens_its_shadow_and_follows_its_material),
        stage_test(refuses_distances_out_of_order),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
