/* The sky of three colours, its sun and stars, and what it lights. */
#include "base/common.h"
#include "support/outdoors.h"

#include <string.h>

/* Nothing but the ground shines, and that is red. */
static ochre_sky bare_sky(stage *stage)
{
    ochre_sky sky = ochre_sky_default();
    sky.zenith = sky.horizon = sky.sun = ochre_v3(0, 0, 0);
    sky.ground = ochre_v3(1, 0, 0);
    sky.haze = 0;
    stage_show_environment(stage, true);
    return sky;
}

static ochre_color light_towards(stage *stage, ochre_vec3 direction)
{
    stage_gaze(stage, ochre_v3(0, 0, 0), direction, 1e-3f);
    stage_render(stage);
    return stage_light(stage, 32, 32);
}

/* Green radiance, summed over the solid angle of a narrow view. */
static double green_flux(const stage *stage, float fov_y)
{
    double sum = 0;
    for (uint32_t pixel = 0; pixel < stage->light.width * stage->light.height; pixel++)
        sum += stage_light_of(stage, pixel).g;
    return sum * pow(2 * tan(fov_y / 2.0) / stage->light.height, 2);
}

static void the_colours_follow_the_up_axis_and_vacuum_keeps_the_ground(void **state)
{
    stage *stage = *state;
    ochre_sky sky = bare_sky(stage);
    sky.up = ochre_v3(0, 0, -3);
    sky.zenith = ochre_v3(0, 0, 2);
    sky.horizon = ochre_v3(0, 1, 0);
    for (int i = 0; i < 3; i++) {
        sky.vacuum = (float)i / 2;
        ochre_set_sky(stage->gfx, &sky);
        assert_color(light_towards(stage, ochre_v3(0, 0, -1)), 0, 0, 2 * (1 - sky.vacuum), 0.01);
        assert_color(light_towards(stage, ochre_v3(1, 0, -0.0005f)), 0, 1 - sky.vacuum, 0, 0.01);
        assert_color(light_towards(stage, ochre_v3(0, 1, 0.1f)), 1, 0, 0, 0.001);
    }
}

/* A plane tilted by t sees (1 - cos t) / 2 of the ground, and one that faces a disc of angle a sees sin(a)^2 of it. */
static void surfaces_are_lit_by_the_share_of_ground_that_they_see(void **state)
{
    stage *stage = *state;
    ochre_sky sky = bare_sky(stage);
    ochre_material matte = stage_matte(stage);
    const float units[] = {1e-9f, 1, 1e8f};
    for (size_t unit = 0; unit < COUNT_OF(units); unit++) {
        ochre_view view = ochre_get_view(stage->gfx);
        view.exposure = 1 / units[unit];
        ochre_set_view(stage->gfx, &view);
        sky.ground = ochre_v3(units[unit], 0, 0);
        sky.vacuum = 1;
        ochre_set_sky(stage->gfx, &sky);
        for (int i = -3; i <= 3; i++) {
            ochre_vec3 normal = towards(0.5f * (float)i, (float)i);
            assert_near(stage_patch_light(stage, matte, normal).r, (1 - normal.y) / 2, 0.01);
        }
    }
    ochre_material mirror = stage_metal(stage, 0);
    for (int i = 0; i < 2; i++) {
        sky.ground_angle = 0.6f * (float)i;
        ochre_set_sky(stage->gfx, &sky);
        assert_near(stage_patch_light(stage, matte, ochre_v3(0, -1, 0)).r, pow(sin(0.6 * i), 2), 0.01);
        assert_near(stage_patch_light(stage, mirror, towards(0.53f - OCHRE_PI / 2, 1)).r, i, 0.01);
        assert_near(stage_patch_light(stage, mirror, towards(0.67f - OCHRE_PI / 2, 1)).r, 0, 0.01);
    }
}

static void a_white_sky_is_a_furnace_and_its_disc_lights_nothing(void **state)
{
    stage *stage = *state;
    ochre_sky sky = bare_sky(stage);
    sky.zenith = sky.horizon = sky.ground = ochre_v3(1, 1, 1);
    sky.sun = ochre_v3(1000, 1000, 1000);
    sky.sun_size = 0.3f;
    ochre_set_sky(stage->gfx, &sky);
    ochre_vec3 normal = towards(0.8f, 2);
    for (int i = 0; i <= 5; i++)
        assert_near(stage_patch_light(stage, stage_metal(stage, (float)i / 5), normal).g, 1, 0.02);
    stage_add_sun(stage, normal);
    assert_near(stage_patch_light(stage, stage_matte(stage), normal).g, 2, 0.01);
}

static void the_disc_keeps_its_energy_at_any_size_and_sets(void **state)
{
    stage *stage = *state;
    ochre_sky sky = bare_sky(stage);
    sky.sun = ochre_v3(0, 10, 0);
    const float sizes[] = {0.05f, 0.012f, 0.0005f};
    for (size_t i = 0; i < 3 * COUNT_OF(sizes); i++) {
        sky.sun_size = sizes[i / 3];
        ochre_set_sky(stage->gfx, &sky);
        float elevation = 0.5f * ((float)(i % 3) - 1);
        stage_add_sun(stage, towards(elevation, 1));
        stage_gaze(stage, ochre_v3(0, 0, 0), towards(elevation, 1), 0.15f);
        stage_render(stage);
        double whole = 10 * M_PI * M_PI * pow(sky.sun_size, 2);
        assert_near(green_flux(stage, 0.15f) / whole, (double)(i % 3) / 2, 0.04);
    }
}

static void haze_gathers_round_the_sun_and_needs_air(void **state)
{
    stage *stage = *state;
    ochre_sky sky = bare_sky(stage);
    sky.haze = 1;
    float glow[4];
    for (int i = 0; i < 4; i++) {
        sky.vacuum = i == 3 ? 1 : 0;
        ochre_set_sky(stage->gfx, &sky);
        stage_add_sun(stage, towards(0.3f, 0));
        glow[i] = light_towards(stage, towards(0.35f + 0.5f * (float)(i % 3), 0)).g;
    }
    assert_true(glow[0] > 0.3f && glow[0] > 4 * glow[1] && glow[1] > 4 * glow[2]);
    assert_near(glow[3], 0, 0);
}

static double starlight(stage *stage, const ochre_sky *sky, float elevation, uint32_t side)
{
    ochre_set_sky(stage->gfx, sky);
    assert_ok(ochre_resize(stage->gfx, side, side));
    stage_gaze(stage, ochre_v3(0, 0, 0), towards(elevation, 0.3f), 0.4f);
    stage_render(stage);
    return green_flux(stage, 0.4f);
}

static void stars_come_out_in_the_dark_and_are_as_bright_at_any_resolution(void **state)
{
    stage *stage = *state;
    ochre_sky sky = bare_sky(stage);
    sky.zenith = sky.horizon = ochre_v3(0, 0, 0.5f);
    sky.stars = 1;
    assert_near(starlight(stage, &sky, 0.7f, 256), 0, 0);
    sky.vacuum = 1;
    double flux = starlight(stage, &sky, 0.7f, 256);
    assert_true(flux > 1e-6);
    assert_near(starlight(stage, &sky, 0.7f, 512) / flux, 1, 0.05);
    assert_near(starlight(stage, &sky, -0.7f, 256), 0, 0);
    sky.stars = 3;
    assert_near(starlight(stage, &sky, 0.7f, 256) / flux, 3, 0.01);
}

/* Green where z is positive. */
static ochre_environment half_green(stage *stage)
{
    uint8_t texels[64][4] = {0};
    for (int i = 32; i < 64; i++)
        texels[i][1] = 255;
    ochre_environment environment;
    assert_ok(ochre_environment_create(stage->gfx, &(ochre_image){64, 1, .pixels = texels}, NULL, &environment));
    return environment;
}

static void space_shows_and_shines_above_the_ground(void **state)
{
    stage *stage = *state;
    ochre_sky sky = bare_sky(stage);
    sky.space = half_green(stage);
    sky.space_intensity = 2;
    /* This turns +Z to +X. */
    sky.space_rotation = OCHRE_PI / 2;
    ochre_set_sky(stage->gfx, &sky);
    assert_near(light_towards(stage, towards(0.5f, 0)).g, 2, 0.01);
    assert_near(light_towards(stage, towards(0.5f, 3)).g, 0, 0.01);
    assert_near(light_towards(stage, towards(-0.5f, 0)).g, 0, 0.01);
    assert_near(stage_patch_light(stage, stage_metal(stage, 0), towards(0.5f, 0)).g, 2, 0.02);
    assert_near(stage_patch_light(stage, stage_matte(stage), ochre_v3(0, 1, 0)).g, 1, 0.02);
    assert_near(stage_patch_light(stage, stage_matte(stage), ochre_v3(0, -1, 0)).g, 0, 0.02);

    ochre_environment_destroy(stage->gfx, sky.space);
    assert_near(stage_patch_light(stage, stage_matte(stage), ochre_v3(0, 1, 0)).g, 0, 0);
    ochre_set_sky(stage->gfx, &sky);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "destroyed");
}

static void an_environment_replaces_the_sky_which_replaces_the_ambient_light(void **state)
{
    stage *stage = *state;
    ochre_sky sky = bare_sky(stage);
    ochre_environment white = stage_white_environment(stage);
    ochre_set_ambient(stage->gfx, ochre_v3(0.25f, 0, 0));
    const float expected[] = {0.25f, 1, 3};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        if (i == 1) ochre_set_sky(stage->gfx, &sky);
        if (i == 2) ochre_set_environment(stage->gfx, white, 3, 0);
        assert_near(light_towards(stage, ochre_v3(0, -1, 0)).r, expected[i], 0.01);
        assert_near(stage_patch_light(stage, stage_matte(stage), ochre_v3(0, -1, 0)).r, expected[i], 0.02);
    }
    ochre_environment_destroy(stage->gfx, white);
}

static bool filters_the_sky(stage *stage, float sun_elevation)
{
    stage_add_sun(stage, towards(sun_elevation, 0));
    stage_render(stage);
    ochre_stats stats = ochre_get_stats(stage->gfx);
    for (uint32_t i = 0; i < stats.pass_count; i++)
        if (strcmp(stats.passes[i].name, "sky") == 0) return true;
    return false;
}

static void the_sky_is_filtered_only_when_it_changes(void **state)
{
    stage *stage = *state;
    ochre_sky sky = ochre_sky_default();
    ochre_set_profiling(stage->gfx, true);
    ochre_set_sky(stage->gfx, &sky);
    assert_true(filters_the_sky(stage, 1));
    ochre_set_sky(stage->gfx, &sky);
    stage_look(stage, ochre_v3(1, 2, 3), ochre_v3(0, 0, 0));
    assert_false(filters_the_sky(stage, 1));
    assert_true(filters_the_sky(stage, 0.5f));
    sky.vacuum = 0.1f;
    ochre_set_sky(stage->gfx, &sky);
    assert_true(filters_the_sky(stage, 0.5f));
    ochre_set_profiling(stage->gfx, false);
}

static void a_bad_sky_is_reported_and_the_old_stays(void **state)
{
    stage *stage = *state;
    ochre_sky good = bare_sky(stage);
    ochre_set_sky(stage->gfx, &good);
    good.atmosphere = ochre_atmosphere_default(100);
    ochre_sky sky;
    const struct {
        float *field, value;
        const char *words;
    } cases[] = {
        {&sky.up.y, 0, "up is zero"},
        {&sky.horizon.z, -1, "colour"},
        {&sky.sun_size, 2, "sun_size"},
        {&sky.vacuum, 1.5f, "vacuum"},
        {&sky.stars, NAN, "stars"},
        {&sky.space_rotation, INFINITY, "space_rotation"},
        {&sky.atmosphere.height, -1, "height"},
        {&sky.atmosphere.planet_radius, 0, "planet_radius"},
        {&sky.atmosphere.altitude, NAN, "altitude"},
        {&sky.atmosphere.mie, -1, "mie"},
        {&sky.atmosphere.night.x, -1, "night"},
        {&sky.atmosphere.forward, 1, "forward"},
        {&sky.atmosphere.intensity, INFINITY, "intensity"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sky = good;
        *cases[i].field = cases[i].value;
        ochre_set_sky(stage->gfx, &sky);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, cases[i].words);
    }
    ochre_set_sky(stage->gfx, &(ochre_sky){0});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "ochre_sky_default");
    good.atmosphere = (ochre_atmosphere){.height = 3000};
    ochre_set_sky(stage->gfx, &good);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "ochre_atmosphere_default");
    assert_near(light_towards(stage, ochre_v3(0, -1, 0)).r, 1, 1e-3);
}

/* A quadratic B-spline is 3/4 at its middle, and spreads a texel's energy without changing it. */
static void a_magnified_texel_is_a_round_spot(void **state)
{
    stage *stage = *state;
    enum {
        ROWS = 129
    };
    static ochre_color texels[ROWS][2 * ROWS + 1];
    texels[ROWS / 2][ROWS].g = 1;
    ochre_environment spot;
    assert_ok(ochre_environment_create(stage->gfx, &(ochre_image){2 * ROWS + 1, ROWS, OCHRE_RGBA32F, .pixels = texels},
                                       NULL, &spot));
    ochre_set_environment(stage->gfx, spot, 1, 0);
    stage_show_environment(stage, true);
    assert_near(light_towards(stage, towards(0, 0)).g, 0.75 * 0.75, 0.01);
    float texel = OCHRE_PI / ROWS;
    float aside = light_towards(stage, towards(0, 0.5f * texel)).g;
    assert_near(light_towards(stage, towards(0.354f * texel, 0.354f * texel)).g, aside, 0.02);
    stage_gaze(stage, ochre_v3(0, 0, 0), towards(0, 0), 0.1f);
    stage_render(stage);
    assert_near(green_flux(stage, 0.1f) / (texel * texel), 1, 0.02);
    ochre_environment_destroy(stage->gfx, spot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(the_colours_follow_the_up_axis_and_vacuum_keeps_the_ground),
        stage_test(surfaces_are_lit_by_the_share_of_ground_that_they_see),
        stage_test(a_white_sky_is_a_furnace_and_its_disc_lights_nothing),
        stage_test(the_disc_keeps_its_energy_at_any_size_and_sets),
        stage_test(haze_gathers_round_the_sun_and_needs_air),
        stage_test(stars_come_out_in_the_dark_and_are_as_bright_at_any_resolution),
        stage_test(space_shows_and_shines_above_the_ground),
        stage_test(an_environment_replaces_the_sky_which_replaces_the_ambient_light),
        stage_test(the_sky_is_filtered_only_when_it_changes),
        stage_test(a_bad_sky_is_reported_and_the_old_stays),
        stage_test(a_magnified_texel_is_a_round_spot),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
