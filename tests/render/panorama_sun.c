/* The sun of a panorama becomes a directional light. */
#include "support/traced.h"

enum {
    WIDTH = 128,
    HEIGHT = 64,
    SUN_ROW = 16,
};

#define SKY 0.2f

/* A patch `side` texels wide, 45 degrees up towards +X, that gives this illuminance in all. */
static ochre_environment make_sky(stage *stage, int side, float lux, bool keeps_sun)
{
    static ochre_color texels[HEIGHT][WIDTH];
    const float texel_angle = OCHRE_PI / HEIGHT;
    float radiance = lux / ((float)(side * side) * texel_angle * texel_angle * sqrtf(0.5f));
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            bool is_sun =
                x >= (WIDTH - side) / 2 && x < (WIDTH + side) / 2 && y >= SUN_ROW - side / 2 && y < SUN_ROW + side / 2;
            float light = SKY + (is_sun ? radiance : 0);
            texels[y][x] = (ochre_color){light, light, light, 1};
        }
    }
    ochre_environment sky;
    assert_ok(ochre_environment_create(stage->gfx, &(ochre_image){WIDTH, HEIGHT, OCHRE_RGBA32F, .pixels = texels},
                                       &(ochre_environment_desc){.keep_sun = keeps_sun}, &sky));
    return sky;
}

/* A black ball hangs 2 above the middle of a white floor. */
static void render_floor(stage *stage, ochre_environment sky, float intensity, float rotation)
{
    ochre_set_camera(stage->gfx, &(ochre_camera){{0, 10, 0}, {0, 0, 0}, {0, 0, -1}, .ortho_half_height = 4});
    ochre_set_environment(stage->gfx, sky, intensity, rotation);
    ochre_draw_mesh(stage->gfx, stage->plane, stage_grey(stage, 1), placed_at(0, 0, 0, 10));
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_grey(stage, 0), placed_at(0, 2, 0, 1));
    stage_render(stage);
}

static void it_casts_a_shadow_and_keeps_its_energy_as_the_panorama_turns(void **state)
{
    stage *stage = *state;
    const ochre_environment sky = make_sky(stage, 2, 3, false);
    const float lit = SKY + 3 * sqrtf(0.5f) / OCHRE_PI;
    render_floor(stage, sky, 1, 0);
    assert_near(stage_light_at(stage, ochre_v3(2, 0, 0)).g, lit, 0.02f);
    assert_near(stage_light_at(stage, ochre_v3(-2, 0, 0)).g, SKY, 0.02f);

    /* The path tracer takes the panorama as it is. */
    for (int is_traced = 0; is_traced < 2; is_traced++) {
        if (is_traced) stage_trace(stage, 32);
        render_floor(stage, sky, 2, OCHRE_PI / 2);
        assert_near(stage_mean_of(stage, 30, 46, 4, 4).g, 2 * SKY, 0.04f);
        assert_near(stage_mean_of(stage, 30, 14, 4, 4).g, 2 * lit, 0.06f);
    }
    ochre_environment_destroy(stage->gfx, sky);
}

static void a_wide_source_a_faint_one_and_one_that_is_kept_stay_in_the_panorama(void **state)
{
    stage *stage = *state;
    const ochre_environment skies[] = {make_sky(stage, 16, 3, false), make_sky(stage, 2, 0.1f, false),
                                       make_sky(stage, 2, 3, true)};
    /* The wide one spans 45 degrees of height, over which the cosine's mean is less than at its middle. */
    const float luxes[] = {3 * sinf(OCHRE_PI / 4) / (OCHRE_PI / 4), 0.1f, 3};
    for (int i = 0; i < 3; i++) {
        render_floor(stage, skies[i], 1, 0);
        assert_int_equal(ochre_get_stats(stage->gfx).lights, 0);
        assert_near(stage_light_at(stage, ochre_v3(-2, 0, 0)).g, SKY + luxes[i] * sqrtf(0.5f) / OCHRE_PI, 0.02f);
        ochre_environment_destroy(stage->gfx, skies[i]);
    }
}

static void the_backdrop_still_shows_it(void **state)
{
    stage *stage = *state;
    const ochre_environment sky = make_sky(stage, 2, 3, false);
    EDIT_VIEW(stage, view.show_environment = true);
    ochre_set_environment(stage->gfx, sky, 1, 0);
    ochre_set_camera(stage->gfx, &(ochre_camera){{0, 0, 0}, {1, 1, 0}, .fov_y = 0.5f});
    stage_render(stage);
    assert_true(stage_light(stage, STAGE_SIDE / 2, STAGE_SIDE / 2).g > 300);
    ochre_environment_destroy(stage->gfx, sky);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(it_casts_a_shadow_and_keeps_its_energy_as_the_panorama_turns),
        stage_test(a_wide_source_a_faint_one_and_one_that_is_kept_stay_in_the_panorama),
        stage_test(the_backdrop_still_shows_it),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
