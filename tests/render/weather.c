/* The sky's clouds and its night. */
#include "base/common.h"
#include "support/outdoors.h"
#include "support/traced.h"

enum {
    PIXELS = STAGE_SIDE * STAGE_SIDE
};

static const ochre_vec3 UP = {0, 1, 0};
static const ochre_vec3 NOTHING = {0, 0, 0};

static ochre_sky black_sky(stage *stage)
{
    ochre_sky sky = ochre_sky_default();
    sky.zenith = sky.horizon = sky.ground = sky.night.glow = NOTHING;
    sky.haze = sky.night.stars = 0;
    stage_show_environment(stage, true);
    return sky;
}

/* Small unlit clouds before a white space, seen from below with +X to the right. */
static ochre_sky silhouettes(stage *stage)
{
    ochre_sky sky = black_sky(stage);
    sky.space = stage_white_environment(stage);
    sky.clouds.size = 0.1f;
    ochre_set_camera(stage->gfx, &(ochre_camera){.target = UP, .up = {0, 0, 1}, .fov_y = 2 * atanf(0.5f)});
    return sky;
}

static void render_sky(stage *stage, const ochre_sky *sky, ochre_vec3 to_sun)
{
    ochre_set_sky(stage->gfx, sky);
    if (ochre_vec3_length(to_sun) > 0) stage_add_sun(stage, to_sun);
    stage_render(stage);
}

static void coverage_is_the_share_of_the_sky_overhead(void **state)
{
    stage *stage = *state;
    ochre_sky sky = silhouettes(stage);
    const float coverages[] = {0.2f, 0.7f};
    for (size_t i = 0; i < COUNT_OF(coverages); i++) {
        sky.clouds.coverage = coverages[i];
        double clear = 0;
        /* One view has too few banks of cloud. */
        for (int day = 0; day < 3; day++) {
            sky.clouds.offset.y = (float)day / 3;
            render_sky(stage, &sky, NOTHING);
            clear += stage_count_red(stage, 0.1f) / (3.0 * PIXELS);
        }
        assert_near(1 - clear, coverages[i], 0.08);
    }
}

/* The view is one altitude wide, so an eighth of one is 8 pixels. */
static void clouds_drift_by_their_offset_and_the_wind(void **state)
{
    stage *stage = *state;
    ochre_sky sky = silhouettes(stage);
    sky.clouds.coverage = 0.5f;
    render_sky(stage, &sky, NOTHING);
    ochre_image still = stage_keep_light(stage);
    sky.clouds.offset.x = -0.125f;
    sky.clouds.wind.x = 0.0625f;
    ochre_set_time(stage->gfx, 4);
    render_sky(stage, &sky, NOTHING);
    ochre_set_time(stage->gfx, 0);

    double errors[17] = {0};
    for (uint32_t shift = 0; shift < COUNT_OF(errors); shift++)
        for (uint32_t y = 0; y < STAGE_SIDE; y++)
            for (uint32_t x = 0; x < STAGE_SIDE - 16; x++)
                errors[shift] += fabsf(stage_light(stage, x + shift, y).r -
                                       ((const ochre_color *)still.pixels)[y * STAGE_SIDE + x].r);
    ochre_image_free(&still);
    assert_true(errors[8] < errors[7] && errors[8] < errors[9] && errors[8] < errors[0] / 4);
}

static void an_overcast_sky_hides_the_sun_and_the_stars(void **state)
{
    stage *stage = *state;
    ochre_sky sky = black_sky(stage);
    sky.stars = 1000;
    sky.sun_size = 0.1f;
    stage_gaze(stage, NOTHING, towards(1, 0), 0.5f);
    render_sky(stage, &sky, towards(1, 0));
    assert_true(stage_count_red(stage, 100) > 400);
    sky.clouds.coverage = 1;
    render_sky(stage, &sky, towards(1, 0));
    assert_int_equal(stage_count_red(stage, 1), 0);
    assert_int_equal(stage_count_red(stage, 0.05f), PIXELS);
}

static void clouds_need_only_a_coverage(void **state)
{
    stage *stage = *state;
    ochre_sky sky = ochre_sky_default();
    stage_show_environment(stage, true);
    sky.clouds.coverage = 0.4f;
    render_sky(stage, &sky, UP);
    ochre_image usual = stage_keep_light(stage);
    sky.clouds = (ochre_clouds){.coverage = 0.4f};
    render_sky(stage, &sky, UP);
    assert_int_equal(stage_count_differences(stage, &usual, 0), 0);
    ochre_image_free(&usual);
}

/* A wall 500 away fills the view. It must look as the sky does without it, but that it hides the sun. */
static void a_wall_vanishes_into_the_clouds_behind_it(void **state)
{
    stage *stage = *state;
    ochre_material red = stage_unlit(stage, RED);
    const ochre_vec3 to_sun = towards(0.4f, -OCHRE_PI / 2);
    stage_show_environment(stage, true);
    stage_gaze(stage, UP, to_sun, 0.7f);
    ochre_set_fog(stage->gfx, &(ochre_fog){.density = 0.02f, .sky = 1});
    for (int has_atmosphere = 0; has_atmosphere < 2; has_atmosphere++) {
        ochre_sky sky = ochre_sky_default();
        if (has_atmosphere) sky.atmosphere = ochre_atmosphere_default(3000);
        sky.clouds.coverage = 0.35f;
        sky.sun = NOTHING;
        render_sky(stage, &sky, to_sun);
        ochre_image open = stage_keep_light(stage);
        sky.sun = ochre_v3(40, 40, 40);
        sky.sun_size = 0.2f;
        ochre_draw_mesh(stage->gfx, stage->quad, red, placed_at(0, 0, -500, 2000));
        render_sky(stage, &sky, to_sun);
        assert_int_equal(stage_count_differences(stage, &open, 0.005f), 0);
        ochre_image_free(&open);
    }
}

/* What a white floor would show of the sky that five cameras see, which make the faces of a cube. */
static double gather_red(stage *stage, const ochre_sky *sky, ochre_vec3 to_sun)
{
    const ochre_vec3 faces[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    double sum = 0;
    for (size_t face = 0; face < COUNT_OF(faces); face++) {
        stage_gaze(stage, NOTHING, faces[face], OCHRE_PI / 2);
        render_sky(stage, sky, to_sun);
        for (uint32_t pixel = 0; pixel < PIXELS; pixel++) {
            ochre_vec3 way = ochre_vec3_normalize(stage_ray(stage, pixel).direction);
            double solid_angle = 4.0 / PIXELS * pow(ochre_vec3_dot(way, faces[face]), 3);
            sum += stage_light_of(stage, pixel).r * fmax(way.y, 0) * solid_angle / OCHRE_PI;
        }
    }
    return sum;
}

static ochre_color floor_light(stage *stage, const ochre_sky *sky, ochre_vec3 to_sun)
{
    ochre_set_sky(stage->gfx, sky);
    stage_add_sun(stage, to_sun);
    return stage_patch_light(stage, stage_matte(stage), UP);
}

static void surfaces_get_the_light_of_the_clouds_that_are_seen(void **state)
{
    stage *stage = *state;
    const ochre_vec3 to_sun = towards(0.6f, 1);
    ochre_sky sky = black_sky(stage);
    sky.sun = NOTHING;
    sky.clouds.coverage = 0.5f;
    double scattered = gather_red(stage, &sky, to_sun);
    assert_true(scattered > 0.1);
    assert_near(floor_light(stage, &sky, to_sun).r, to_sun.y + scattered, 0.04 * scattered);

    sky.clouds.coverage = 1;
    sky.clouds.density = 0.5f;
    scattered = gather_red(stage, &sky, to_sun);
    double expected = to_sun.y * exp(-2) + scattered;
    assert_near(floor_light(stage, &sky, to_sun).r, expected, 0.04 * scattered);
}

static void a_low_sun_turns_clouds_orange_in_either_kind_of_sky(void **state)
{
    stage *stage = *state;
    ochre_sky sky = black_sky(stage);
    sky.clouds.coverage = 0.5f;
    stage_gaze(stage, NOTHING, towards(0.6f, 2), 0.8f);
    for (int i = 0; i < 4; i++) {
        sky.atmosphere = ochre_atmosphere_default(i < 2 ? 0 : 1000);
        render_sky(stage, &sky, towards(i % 2 ? 0 : 1, 0));
        ochre_color mean = stage_mean(stage);
        assert_true(i % 2 ? mean.r > 1.8f * mean.b : mean.r < 1.1f * mean.b);
    }
}

/* At an angle a from the sun, (1 - cos a) / 2 of the disc is lit, on the sun's side. */
static void the_phase_of_the_moon_follows_the_sun(void **state)
{
    stage *stage = *state;
    ochre_sky sky = black_sky(stage);
    sky.night.enabled = true;
    sky.night.to_moon = towards(0.4f, 0);
    stage_gaze(stage, NOTHING, sky.night.to_moon, 2 * sky.night.moon_size);
    for (int i = 1; i <= 3; i += 2) {
        float angle = (float)i * OCHRE_PI / 3.5f;
        render_sky(stage, &sky, towards(0.4f - angle, 0));
        assert_near((float)stage_count_red(stage, 0.02f) / (PIXELS * OCHRE_PI / 4), (1 - cosf(angle)) / 2, 0.04);
        assert_true(stage_light(stage, 32, 62).r > 0.3f && stage_light(stage, 32, 1).r < 0.02f);
    }
}

static void moonlight_takes_the_place_of_the_sun_and_its_shadows(void **state)
{
    stage *stage = *state;
    ochre_sky sky = black_sky(stage);
    sky.night.enabled = true;
    stage_show_environment(stage, false);
    sky.night.to_moon = ochre_v3(1, 1, 0);
    sky.night.moonlight = ochre_v3(0, 0, OCHRE_PI);
    const double expected = (1 + sqrt(0.5)) / 2 * sqrt(0.5);
    ochre_material matte = stage_matte(stage);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 5, 0}, .ortho_half_height = 2});
    for (int has_air = 0; has_air < 2; has_air++) {
        sky.atmosphere = ochre_atmosphere_default(has_air ? 60000 : 0);
        ochre_add_light(stage->gfx,
                        &(ochre_light){.color = {3, 3, 3}, .direction = UP, .shadows = true, .shadow_size = 128});
        ochre_draw_mesh(stage->gfx, stage->plane, matte, placed_at(0, 0, 0, 4));
        ochre_draw_mesh(stage->gfx, stage->cube, matte, placed_at(0, 1, 0, 0.6f));
        render_sky(stage, &sky, NOTHING);
        assert_color(stage_light_at(stage, ochre_v3(1, 0, 0)), 0, 0, expected, 0.005);
        assert_color(stage_light_at(stage, ochre_v3(-1, 0, 0)), 0, 0, 0, 0.005);
    }
}

static void the_sun_alone_makes_a_day_that_is_never_black(void **state)
{
    stage *stage = *state;
    ochre_sky sky = ochre_sky_default();
    sky.night.enabled = true;
    stage_show_environment(stage, true);
    for (int has_air = 0; has_air < 2; has_air++) {
        sky.atmosphere = ochre_atmosphere_default(has_air ? 60000 : 0);
        float noon = floor_light(stage, &sky, UP).g;
        const float elevations[] = {-0.25f, -0.0595f, -0.0605f};
        float shares[COUNT_OF(elevations)];
        for (size_t i = 0; i < COUNT_OF(elevations); i++) {
            shares[i] = floor_light(stage, &sky, towards(elevations[i], 0)).g / noon;
            assert_true(shares[i] > 0.03f && shares[i] < 0.2f);
        }
        /* The moon takes over between these. */
        assert_near(shares[1] / shares[2], 1, 0.02);
    }
}

static void bad_weather_is_reported(void **state)
{
    stage *stage = *state;
    ochre_sky sky;
    const struct {
        float *field, value;
        const char *words;
    } cases[] = {
        {&sky.clouds.coverage, 1.5f, "coverage"}, {&sky.clouds.density, -1, "density"},
        {&sky.clouds.size, 0.01f, "size"},        {&sky.clouds.wind.z, NAN, "wind"},
        {&sky.night.glow.x, -1, "glow"},          {&sky.night.moon_size, 1, "moon_size"},
        {&sky.night.to_moon.y, NAN, "to_moon"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sky = ochre_sky_default();
        sky.clouds.coverage = 0.5f;
        *cases[i].field = cases[i].value;
        ochre_set_sky(stage->gfx, &sky);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(coverage_is_the_share_of_the_sky_overhead),
        stage_test(clouds_drift_by_their_offset_and_the_wind),
        stage_test(an_overcast_sky_hides_the_sun_and_the_stars),
        stage_test(clouds_need_only_a_coverage),
        stage_test(a_wall_vanishes_into_the_clouds_behind_it),
        stage_test(surfaces_get_the_light_of_the_clouds_that_are_seen),
        stage_test(a_low_sun_turns_clouds_orange_in_either_kind_of_sky),
        stage_test(the_phase_of_the_moon_follows_the_sun),
        stage_test(moonlight_takes_the_place_of_the_sun_and_its_shadows),
        stage_test(the_sun_alone_makes_a_day_that_is_never_black),
        stage_test(bad_weather_is_reported),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
