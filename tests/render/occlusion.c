/* Ambient occlusion. */
#include "support/effects.h"

enum {
    SIDE = 128
};

/* A floor that meets a wall along the X axis, which the camera has across its middle. */
static void render_crease_at(stage *stage, const ochre_material_desc *desc, float x, float scale, bool is_orthographic)
{
    assert_ok(ochre_resize(stage->gfx, SIDE, SIDE));
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {x, 2 * scale, 2 * scale},
                                                 .target = {x, 0, 0},
                                                 .ortho_half_height = is_orthographic ? scale : 0});
    ochre_material material = stage_material(stage, desc);
    ochre_draw_mesh(stage->gfx, stage->plane, material, placed_at(x, 0, 0, 20 * scale));
    ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(x, 0, 0, 20 * scale));
    stage_render(stage);
}

static void render_crease(stage *stage, const ochre_material_desc *desc, float scale, bool is_orthographic)
{
    render_crease_at(stage, desc, 0, scale, is_orthographic);
}

static void light_evenly(stage *stage, float strength)
{
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    edit_view(stage, view.occlusion.strength = strength);
}

/* A wall hides half of the sky from the floor at its foot. The nearest pixels are a little way from it. */
static void a_crease_loses_nearly_half_and_open_ground_nothing(void **state)
{
    stage *stage = *state;
    ochre_material_desc matte = matte_desc();
    for (int variant = 0; variant < 3; variant++) {
        light_evenly(stage, 1);
        edit_view(stage, view.occlusion.radius = 1, view.samples = variant == 2 ? 4 : 1);
        render_crease(stage, &matte, 1, variant == 1);
        assert_near(stage_light(stage, 64, 64).r, 0.6, 0.1);
        assert_true(stage_light(stage, 64, 70).r > stage_light(stage, 64, 64).r);
        for (uint32_t x = 0; x < SIDE; x++) {
            assert_near(stage_light(stage, x, 10).r, 1, 0.005);
            assert_near(stage_light(stage, x, 120).r, 1, 0.005);
        }
    }
}

static void strength_scales_it_and_the_debug_view_shows_it(void **state)
{
    stage *stage = *state;
    ochre_material_desc matte = matte_desc();
    light_evenly(stage, 1);
    render_crease(stage, &matte, 1, false);
    float full = stage_light(stage, 64, 65).r;
    light_evenly(stage, 0.5f);
    render_crease(stage, &matte, 1, false);
    assert_near(stage_light(stage, 64, 65).r, (1 + full) / 2, 0.01);

    ochre_set_ambient(stage->gfx, ochre_v3(0, 0, 0));
    edit_view(stage, view.occlusion = (ochre_occlusion){.strength = 1, .show = true});
    render_crease(stage, &matte, 1, false);
    assert_color(stage_light(stage, 64, 65), full, full, full, 0.01);
}

static void the_default_radius_suits_any_scale(void **state)
{
    stage *stage = *state;
    ochre_material_desc matte = matte_desc();
    light_evenly(stage, 1);
    render_crease(stage, &matte, 1, false);
    assert_true(stage_light(stage, 64, 64).r < 0.8f);
    ochre_image unit = stage_keep_light(stage);
    render_crease(stage, &matte, 1e-3f, false);
    assert_int_equal(stage_count_differences(stage, &unit, 0.03f), 0);
    render_crease(stage, &matte, 1e4f, false);
    assert_int_equal(stage_count_differences(stage, &unit, 0.03f), 0);
    render_crease_at(stage, &matte, 1e4f, 1, false);
    assert_int_equal(stage_count_differences(stage, &unit, 0.03f), 0);
    ochre_image_free(&unit);
}

static void lights_and_emission_keep_their_strength(void **state)
{
    stage *stage = *state;
    ochre_material_desc glowing = matte_desc();
    glowing.emissive = ochre_v3(0, 0.5f, 0);
    edit_view(stage, view.occlusion.strength = 1);
    ochre_add_light(stage->gfx, &(ochre_light){.color = {OCHRE_PI, 0, 0}, .direction = {0, -1, 0}});
    render_crease(stage, &glowing, 1, false);
    assert_color(stage_light(stage, 64, 65), 1, 0.5, 0, 0.01);
}

static void a_rough_metal_loses_its_reflection_in_a_crease(void **state)
{
    stage *stage = *state;
    ochre_material_desc metal = ochre_material_default();
    metal.metallic = 1;
    metal.roughness = 1;
    light_evenly(stage, 1);
    render_crease(stage, &metal, 1, false);
    assert_true(stage_light(stage, 64, 64).r < 0.8f * stage_light(stage, 64, 120).r);
}

static void a_ball_casts_no_halo_on_a_distant_wall(void **state)
{
    stage *stage = *state;
    ochre_material_desc matte = matte_desc();
    ochre_material material = stage_material(stage, &matte);
    light_evenly(stage, 1);
    ochre_draw_mesh(stage->gfx, stage->sphere, material, placed_at(0, 0, 2, 1));
    ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, 0, 4));
    stage_render(stage);
    for (uint32_t x = 0; x < STAGE_SIDE; x++)
        assert_near(stage_light(stage, x, 30).r, 1, 0.01);
}

/* The ball is round, so the floor can only grow lighter away from the line under it. */
static void an_overhang_shades_the_floor_without_speckle(void **state)
{
    stage *stage = *state;
    ochre_material_desc matte = matte_desc();
    ochre_material material = stage_material(stage, &matte);
    light_evenly(stage, 1);
    assert_ok(ochre_resize(stage->gfx, 2 * SIDE, 4 * SIDE));
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 1, 2}});
    ochre_draw_mesh(stage->gfx, stage->plane, material, placed_at(0, 0, 0, 20));
    ochre_draw_mesh(stage->gfx, stage->sphere, material, placed_at(0, 0.4f, 0, 0.8f));
    stage_render(stage);
    assert_true(stage_light(stage, SIDE, 2 * SIDE + 12).r < 0.9f);
    float worst = 0;
    for (uint32_t y = 2 * SIDE + 12; y < 3 * SIDE; y++) {
        float lightest = 0;
        for (uint32_t x = SIDE; x < 2 * SIDE; x++) {
            lightest = fmaxf(lightest, stage_light(stage, x, y).r);
            worst = fmaxf(worst, lightest - stage_light(stage, x, y).r);
        }
    }
    assert_near(worst, 0, 0.04);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_crease_loses_nearly_half_and_open_ground_nothing),
        stage_test(strength_scales_it_and_the_debug_view_shows_it),
        stage_test(the_default_radius_suits_any_scale),
        stage_test(lights_and_emission_keep_their_strength),
        stage_test(a_rough_metal_loses_its_reflection_in_a_crease),
        stage_test(a_ball_casts_no_halo_on_a_distant_wall),
        stage_test(an_overhang_shades_the_floor_without_speckle),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
