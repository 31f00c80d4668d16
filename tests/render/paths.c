/* The path tracer's light, against values that are known in closed form. */
#include "base/common.h"
#include "support/rooms.h"
#include "support/traced.h"
#include "support/vectors.h"

static const ochre_vec3 ORIGIN = {0, 0, 0};

static void start(stage *stage, uint32_t side, uint32_t samples)
{
    stage_resize(stage, side);
    stage_trace(stage, samples);
}

/* Its top is the plane z = 0. */
static void draw_ground(stage *stage, ochre_material material)
{
    ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, 0, 1000));
}

static ochre_material_desc furnace_material(int index)
{
    ochre_material_desc desc = ochre_material_default();
    switch (index) {
    case 0: return matte_desc();
    case 1: desc.roughness = 0.3f; break;
    case 2: return metal_desc(0);
    case 3: return metal_desc(0.5f);
    case 4: return metal_desc(1);
    case 5: desc.clearcoat = 1; break;
    case 6:
        desc.clearcoat = desc.metallic = 1;
        desc.clearcoat_roughness = 0.4f;
        break;
    case 7:
        desc.sheen_color = ochre_v3(1, 1, 1);
        desc.sheen_roughness = 0.5f;
        break;
    case 8: desc.diffuse_transmission = 0.5f; break;
    case 9: return clear_glass_desc(0);
    case 10: return clear_glass_desc(1);
    case 11:
    case 12:
        desc = clear_glass_desc((float)index - 11);
        desc.roughness = 0.5f;
        break;
    case 13:
        desc = clear_glass_desc(1);
        desc.dispersion = 1;
        break;
    case 14:
        desc = metal_desc(0.4f);
        desc.anisotropy = 0.3f;
        break;
    default: desc.iridescence = desc.metallic = 1;
    }
    return desc;
}

/* Whatever absorbs nothing vanishes in light that is the same all round. */
static void every_white_lobe_vanishes_in_a_furnace(void **state)
{
    enum {
        COLUMNS = 4,
        CELL = 8
    };
    stage *stage = *state;
    start(stage, COLUMNS * CELL, 64);
    EDIT_VIEW(stage, view.show_environment = true);
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    for (int i = 0; i < COLUMNS * COLUMNS; i++) {
        ochre_material_desc desc = furnace_material(i);
        int row = i / COLUMNS;
        ochre_draw_mesh(
            stage->gfx, stage->sphere, stage_material(stage, &desc),
            placed_at(0.5f * (float)(i % COLUMNS) - 0.75f, 0.75f - 0.5f * (float)row, -20.0f * (float)i, 0.5f));
    }
    stage_render(stage);
    for (uint32_t i = 0; i < COLUMNS * COLUMNS; i++)
        assert_color(stage_mean_of(stage, i % COLUMNS * CELL, i / COLUMNS * CELL, CELL, CELL), 1, 1, 1, 0.03);
}

/* From a point to a rectangle that is parallel to its surface, with a corner straight above it at a height of 1. */
static double form_factor(double x, double y)
{
    return (x / hypot(1, x) * atan(y / hypot(1, x)) + y / hypot(1, y) * atan(x / hypot(1, y))) / (2 * OCHRE_PI);
}

static void a_glowing_rectangle_lights_by_its_form_factor(void **state)
{
    stage *stage = *state;
    start(stage, 16, 16);
    stage_inspect(stage, ORIGIN, ochre_v3(0, -0.1f, 0.1f));
    for (int i = 0; i < 3; i++) {
        float width = 0.01f * powf(20, (float)i);
        draw_ground(stage, stage_matte(stage));
        ochre_draw_mesh(stage->gfx, stage->quad, stage_glow(stage, 100),
                        stretched(ochre_v3(width / 2, width, 1), ochre_v3(width, 2 * width, 1)));
        stage_render(stage);
        assert_near(stage_mean(stage).r / (100 * form_factor(width, 2 * width)), 1, 0.02);
    }
}

/* The ball returns its albedo of the shell's radiance. The shell adds what it reflects of the ball and of itself. */
static void a_ball_in_a_glowing_shell_has_all_its_bounces(void **state)
{
    stage *stage = *state;
    start(stage, 16, 32);
    stage_inspect(stage, ochre_v3(0, 0, 0.5f), ochre_v3(0, 0, 0.3f));
    ochre_material_desc shell = matte_desc();
    shell.base_color = (ochre_color){0, 0.5f, 0.8f, 1};
    shell.emissive = ochre_v3(1, 1, 1);
    for (uint32_t bounces = 1; bounces <= 64; bounces *= 64) {
        EDIT_VIEW(stage, view.tracing.bounces = bounces);
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_grey(stage, 0.6f), placed_at(0, 0, 0, 1));
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, &shell), placed_at(0, 0, 0, 2));
        stage_render(stage);
        double returned = bounces > 1 ? 0.75 + 0.25 * 0.6 : 0;
        ochre_color light = stage_mean(stage);
        assert_near(light.r / 0.6, 1, 0.02);
        assert_near(light.g * (1 - 0.5 * returned) / 0.6, 1, 0.02);
        assert_near(light.b * (1 - 0.8 * returned) / 0.6, 1, 0.03);
    }
}

static double schlick(double cosine)
{
    return 0.04 + 0.96 * pow(1 - cosine, 5);
}

static void render_slab(stage *stage, const ochre_material_desc *glass, float angle)
{
    stage_inspect(stage, ORIGIN, ochre_v3(sinf(angle), 0, cosf(angle)));
    ochre_draw_mesh(stage->gfx, stage->cube, stage_material(stage, glass),
                    stretched(ochre_v3(0, 0, -0.25f), ochre_v3(100, 100, 0.5f)));
}

/* The sum over all the reflections inside it, with Beer's law on each crossing. */
static void a_slab_reflects_refracts_and_absorbs(void **state)
{
    stage *stage = *state;
    start(stage, 16, 32);
    ochre_material_desc glass = clear_glass_desc(1);
    glass.attenuation_color = ochre_v3(1, 0.5f, 0.1f);
    glass.attenuation_distance = 0.5f;
    for (int i = 0; i < 3; i++) {
        float angle = 0.6f * (float)i;
        render_slab(stage, &glass, angle);
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, WHITE), placed_at(0, 0, -1, 100));
        stage_render(stage);
        double reflected = schlick(cosf(angle));
        double through[3];
        for (int channel = 0; channel < 3; channel++) {
            double kept = pow((double[]){1, 0.5, 0.1}[channel], 1 / cos(asin(sinf(angle) / 1.5)));
            through[channel] = pow(1 - reflected, 2) * kept / (1 - pow(reflected * kept, 2));
        }
        assert_color(stage_mean(stage), through[0], through[1], through[2], 0.01);
    }
}

/* A strip below the slab lies just where Snell's law takes green, and dispersion takes the others past it. */
static void a_slab_shifts_each_colour_by_its_own_index(void **state)
{
    stage *stage = *state;
    start(stage, 16, 16);
    const float angle = 1;
    const float shift = 0.5f * tanf(asinf(sinf(angle) / 1.5f)) + 0.01f * tanf(angle);
    ochre_material_desc glass = clear_glass_desc(1);
    for (int disperses = 0; disperses < 2; disperses++) {
        glass.dispersion = 10 * (float)disperses;
        render_slab(stage, &glass, angle);
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, WHITE),
                        stretched(ochre_v3(-shift, 0, -0.51f), ochre_v3(0.03f, 1, 1)));
        stage_render(stage);
        ochre_color light = stage_mean(stage);
        if (!disperses) assert_near(light.g, pow(1 - schlick(cosf(angle)), 2), 0.02);
        if (disperses) assert_true(light.g > 0.3f && light.g > 3 * light.r && light.g > 3 * light.b);
    }
}

static void sunlight_gets_through_a_pane_and_a_blend(void **state)
{
    stage *stage = *state;
    start(stage, 8, 8);
    EDIT_VIEW(stage, view.tracing.bounces = 1);
    stage_inspect(stage, ORIGIN, ochre_v3(0, -0.1f, 0.1f));
    ochre_material_desc thin = clear_glass_desc(0);
    thin.base_color = (ochre_color){1, 0.5f, 0, 1};
    ochre_material_desc thick = clear_glass_desc(1);
    ochre_material_desc veil = matte_desc();
    veil.alpha_mode = OCHRE_ALPHA_BLEND;
    veil.base_color.a = 0.25f;
    ochre_material_desc ghost = matte_desc();
    ghost.no_shadow = true;
    ochre_light sun = white_sun(ochre_v3(0, 0, -1));
    ochre_add_light(stage->gfx, &sun);
    draw_ground(stage, stage_matte(stage));
    stage_pane(stage, &thin, placed_at(0.1f, 0, 1, 1));
    ochre_draw_mesh(stage->gfx, stage->cube, stage_material(stage, &thick), placed_at(0.1f, 0, 2, 1));
    stage_pane(stage, &veil, placed_at(0.1f, 0, 3, 1));
    stage_pane(stage, &ghost, placed_at(0.1f, 0, 4, 1));
    stage_render(stage);
    double through = pow(0.96, 3) * 0.75;
    assert_color(stage_mean(stage), through, through / 2, 0, 0.005);
}

/* A straight edge at a height of 1 hides a segment of the light's disc. */
static void a_light_with_a_radius_has_a_penumbra(void **state)
{
    stage *stage = *state;
    start(stage, 8, 64);
    stage_inspect(stage, ORIGIN, ochre_v3(0, -0.1f, 0.1f));
    ochre_light lights[] = {white_sun(ochre_v3(0, 0, -1)), {OCHRE_LIGHT_POINT, {4 * OCHRE_PI, 0, 0}, {0, 0, 2}}};
    lights[0].radius = atanf(0.05f);
    lights[1].radius = 0.1f;
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        ochre_add_light(stage->gfx, &lights[i]);
        draw_ground(stage, stage_matte(stage));
        ochre_draw_mesh(stage->gfx, stage->quad, stage_grey(stage, 0), placed_at(1.025f, 0, 1, 2));
        stage_render(stage);
        assert_near(stage_mean(stage).r, 1 - (acos(0.5) - 0.5 * sqrt(0.75)) / OCHRE_PI, 0.015);
    }
}

static void thousands_of_lamps_add_up(void **state)
{
    stage *stage = *state;
    start(stage, 16, 32);
    stage_inspect(stage, ORIGIN, ochre_v3(0, -0.1f, 0.1f));
    uint32_t seed = 7;
    double expected = 0;
    for (int i = 0; i < 3000; i++) {
        ochre_light lamp = {i % 3 ? OCHRE_LIGHT_POINT : OCHRE_LIGHT_SPOT, {test_random(&seed), 0, 0}};
        lamp.position = ochre_vec3_scale(test_random_vec3(&seed), 20);
        lamp.direction = ochre_vec3_scale(lamp.position, i % 2 ? 1 : -1);
        lamp.inner_angle = 0.3f;
        lamp.range = i % 5 ? 0 : 25;
        ochre_add_light(stage->gfx, &lamp);
        double distance = ochre_vec3_length(lamp.position);
        double fade = lamp.range > 0 ? fmax(1 - pow(distance / lamp.range, 4), 0) : 1;
        if (i % 6 != 3) expected += fade * lamp.color.x * fmax(lamp.position.z, 0) / pow(distance, 3) / OCHRE_PI;
    }
    draw_ground(stage, stage_matte(stage));
    stage_render(stage);
    assert_near(stage_mean(stage).r / expected, 1, 0.02);
}

static ochre_color sky_with_a_sun(ochre_vec3 direction)
{
    bool is_sun = direction.y > 0 && direction.y < 0.1f && direction.x > 0 && direction.x < 0.1f && direction.z > 0;
    return (ochre_color){is_sun ? 10000 : 0, 1, 0, 1};
}

/* The sun is one texel, which a path that did not aim would find once in 300 tries. */
static void a_panorama_is_sampled_by_its_light(void **state)
{
    stage *stage = *state;
    start(stage, 8, 64);
    ochre_environment panorama = stage_environment(stage, sky_with_a_sun);
    const double side = OCHRE_PI / 32;
    for (int turns = 0; turns < 2; turns++) {
        ochre_set_environment(stage->gfx, panorama, 2, (float)turns);
        draw_ground(stage, stage_matte(stage));
        stage_render(stage);
        double expected = 2 * 10000 * side * side / OCHRE_PI * cos(turns + side / 2);
        assert_near(stage_mean(stage).r / expected, 1, 0.02);
        assert_near(stage_mean(stage).g, 2, 0.04);
        for (uint32_t i = 0; i < 64; i++)
            assert_near(stage_light(stage, i % 8, i / 8).r / expected, 1, 0.25);
    }
    ochre_environment_destroy(stage->gfx, panorama);
}

static void draw_lit_pane(stage *stage, const ochre_material_desc *desc)
{
    const ochre_light lights[] = {
        white_sun(ochre_v3(0.3f, -0.5f, -1)),
        {OCHRE_LIGHT_POINT, {1, 2, 0.5f}, {-0.5f, 0.3f, 1}, .range = 3},
        {OCHRE_LIGHT_SPOT, {3, 1, 2}, {0.8f, -0.5f, 1.5f}, {-0.4f, 0.2f, -1}, .inner_angle = 0.2f},
    };
    ochre_add_lights(stage->gfx, lights, COUNT_OF(lights));
    stage_pane(stage, desc, placed_at(0, 0, 0, 10));
    stage_render(stage);
}

static void with_nothing_to_bounce_off_it_is_the_rasterisers_picture(void **state)
{
    enum {
        SIDE = 24,
        BLOCK = 4
    };
    stage *stage = *state;
    stage_resize(stage, SIDE);
    stage_look(stage, ochre_v3(0.5f, -1, 2), ORIGIN);
    ochre_set_ambient(stage->gfx, ochre_v3(0.2f, 0.3f, 0.4f));
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = (ochre_color){0.8f, 0.4f, 0.2f, 1};
    desc.metallic = 0.3f;
    desc.emissive = ochre_v3(0, 0.1f, 0);
    desc.clearcoat = desc.clearcoat_roughness = 0.6f;
    desc.sheen_color = ochre_v3(0.1f, 0.2f, 0.5f);
    desc.sheen_roughness = 0.6f;
    desc.iridescence = 0.5f;
    draw_lit_pane(stage, &desc);
    ochre_color expected[SIDE / BLOCK * SIDE / BLOCK];
    for (uint32_t i = 0; i < COUNT_OF(expected); i++)
        expected[i] = stage_mean_of(stage, i * BLOCK % SIDE, i * BLOCK / SIDE * BLOCK, BLOCK, BLOCK);
    stage_trace(stage, 128);
    draw_lit_pane(stage, &desc);
    for (uint32_t i = 0; i < COUNT_OF(expected); i++)
        assert_color(stage_mean_of(stage, i * BLOCK % SIDE, i * BLOCK / SIDE * BLOCK, BLOCK, BLOCK), expected[i].r,
                     expected[i].g, expected[i].b, 0.02);
}

/* One sample a pixel, so that a single ray that came back to its own surface would show. */
static void no_surface_shadows_itself_at_any_scale_or_place(void **state)
{
    stage *stage = *state;
    start(stage, 32, 1);
    const struct {
        float size, distance, away;
    } cases[] = {{1, 1, 0}, {1e-5f, 1e-5f, 0}, {1e6f, 1e6f, 0}, {1e4f, 1, 0}, {1, 1e3f, 0}, {1, 1, 1e3f}};
    ochre_quat tilt = ochre_quat_euler(0.3f, 0.7f, 0.2f);
    ochre_vec3 normal = ochre_quat_rotate(tilt, ochre_v3(0, 0, 1));
    ochre_light sun = white_sun(ochre_quat_rotate(tilt, ochre_v3(sqrtf(1 - 1e-4f), 0, -0.01f)));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float size = cases[i].size;
        ochre_vec3 center = {cases[i].away, cases[i].away, -cases[i].away};
        ochre_vec3 eye = ochre_vec3_add(center, ochre_vec3_scale(normal, cases[i].distance));
        ochre_set_camera(stage->gfx, &(ochre_camera){eye, center, .fov_y = fminf(0.5f * size / cases[i].distance, 1)});
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, stage->quad, stage_matte(stage),
                        ochre_mat4_trs(center, tilt, ochre_v3(size, size, size)));
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.0095f), 32 * 32);
        assert_int_equal(stage_count_red(stage, 0.0105f), 0);
    }
}

static void no_light_enters_a_sealed_box(void **state)
{
    stage *stage = *state;
    start(stage, 32, 8);
    stage_look(stage, ochre_v3(0.1f, 0.1f, 0.2f), ochre_v3(-1, -1, -1));
    ochre_set_ambient(stage->gfx, ochre_v3(100, 100, 100));
    ochre_light sun = white_sun(ochre_v3(1, 1, 1));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, stage->cube, stage_grey(stage, 0.8f), placed_at(0, 0, 0, 1));
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(every_white_lobe_vanishes_in_a_furnace),
        stage_test(a_glowing_rectangle_lights_by_its_form_factor),
        stage_test(a_ball_in_a_glowing_shell_has_all_its_bounces),
        stage_test(a_slab_reflects_refracts_and_absorbs),
        stage_test(a_slab_shifts_each_colour_by_its_own_index),
        stage_test(sunlight_gets_through_a_pane_and_a_blend),
        stage_test(a_light_with_a_radius_has_a_penumbra),
        stage_test(thousands_of_lamps_add_up),
        stage_test(a_panorama_is_sampled_by_its_light),
        stage_test(with_nothing_to_bounce_off_it_is_the_rasterisers_picture),
        stage_test(no_surface_shadows_itself_at_any_scale_or_place),
        stage_test(no_light_enters_a_sealed_box),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
