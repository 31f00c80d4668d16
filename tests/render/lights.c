/* Direct light against its formulas, by clusters and by volumes. */
#include "base/common.h"
#include "support/scenery.h"
#include "support/vectors.h"

enum {
    PIXELS = STAGE_SIDE * STAGE_SIDE
};

static void draw_wall(stage *stage)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_matte(stage), placed_at(0, 0, 0, 2));
}

static void set_lighting(stage *stage, ochre_lighting lighting)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.lighting = lighting;
    ochre_set_view(stage->gfx, &view);
}

/* KHR_lights_punctual, on a white matte wall that faces +Z. */
static double expected_light(const ochre_light *light, ochre_vec3 point)
{
    ochre_vec3 offset = ochre_vec3_sub(point, light->position);
    double distance = ochre_vec3_length(offset);
    double window = light->range > 0 ? fmax(1 - pow(distance / light->range, 4), 0) : 1;
    double cone = 1;
    if (light->type == OCHRE_LIGHT_SPOT) {
        double cosine = ochre_vec3_dot(offset, ochre_vec3_normalize(light->direction)) / distance;
        double outer = cosf(light->outer_angle);
        cone = pow(fmin(fmax((cosine - outer) / fmax(cosf(light->inner_angle) - outer, 1e-9), 0), 1), 2);
    }
    return light->color.x * window * cone * -offset.z / pow(distance, 3) / OCHRE_PI;
}

static void falloff_range_and_cone_follow_their_formulas(void **state)
{
    stage *stage = *state;
    const ochre_light lights[] = {
        {OCHRE_LIGHT_POINT, {1, 1, 1}, {0.2f, 0.1f, 0.5f}},
        {OCHRE_LIGHT_POINT, {1, 1, 1}, {0.2f, 0.1f, 0.5f}, .range = 0.9f},
        {OCHRE_LIGHT_POINT, {1, 1, 1}, {0.2f, 0.1f, 0.5f}, .range = 1e30f},
        {OCHRE_LIGHT_SPOT, {3, 3, 3}, {0, 0, 1}, {0, 0, -7}, 0, 0.3f, 0.6f},
        {OCHRE_LIGHT_SPOT, {3, 3, 3}, {-1, 0, 1}, {1, 0.2f, -1}, 2, 0.1f, 0.4f},
        {OCHRE_LIGHT_SPOT, {1, 1, 1}, {0, 0, 0.4f}, {1, 0, -0.2f}, 1, 0, OCHRE_PI / 2},
        {OCHRE_LIGHT_SPOT, {3, 3, 3}, {0, 0, 1}, {0, 0, -1}, 3, 0.5f, 0.5f},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(lights); i++) {
        set_lighting(stage, i % 2 ? OCHRE_LIGHTING_VOLUMES : OCHRE_LIGHTING_CLUSTERS);
        ochre_add_light(stage->gfx, &lights[i / 2]);
        draw_wall(stage);
        stage_render(stage);
        for (uint32_t pixel = 0; pixel < PIXELS; pixel++) {
            ochre_vec3 point = stage_ray(stage, pixel).origin;
            double expected = expected_light(&lights[i / 2], ochre_v3(point.x, point.y, 0));
            assert_near(stage_light(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE).r, expected, 1e-3 + 5e-3 * expected);
        }
    }
}

static void no_light_on_a_crowded_spot_is_dropped(void **state)
{
    enum {
        COUNT = 16384
    };
    stage *stage = *state;
    ochre_resize(stage->gfx, 9, 9);
    /* Red counts them all. Green and blue are the first and the last alone. */
    for (int i = 0; i < COUNT; i++) {
        ochre_vec3 color = {OCHRE_PI / COUNT, i == 0 ? OCHRE_PI : 0, i == COUNT - 1 ? OCHRE_PI : 0};
        ochre_add_light(stage->gfx, &(ochre_light){OCHRE_LIGHT_POINT, color, {0, 0, 1}, .range = 20});
    }
    draw_wall(stage);
    stage_render(stage);
    assert_color(stage_light(stage, 4, 4), 1, 1, 1, 2e-3);
    assert_int_equal(ochre_get_stats(stage->gfx).lights, COUNT);
    assert_int_equal(ochre_get_stats(stage->gfx).lights_refused, 0);
}

static void the_light_past_the_limit_is_refused(void **state)
{
    stage *stage = *state;
    for (int i = 0; i <= OCHRE_MAX_LIGHTS; i++)
        ochre_add_light(stage->gfx, &(ochre_light){OCHRE_LIGHT_POINT, {1, 1, 1}, .range = 1});
    assert_frame_fails(stage, OCHRE_ERROR_LIMIT, "at most 65536 lights");
    assert_ok(ochre_wait(stage->gfx));
    assert_int_equal(ochre_get_stats(stage->gfx).lights, OCHRE_MAX_LIGHTS);
    assert_int_equal(ochre_get_stats(stage->gfx).lights_refused, 1);
}

static void suns_add_up(void **state)
{
    stage *stage = *state;
    float expected = 0;
    for (int i = 0; i < OCHRE_MAX_DIRECTIONAL_LIGHTS; i++) {
        float angle = 1.05f * (float)i / OCHRE_MAX_DIRECTIONAL_LIGHTS;
        ochre_light sun = white_sun(ochre_v3(3 * sinf(angle), 0, -3 * cosf(angle)));
        ochre_add_light(stage->gfx, &sun);
        expected += cosf(angle);
    }
    draw_wall(stage);
    stage_render(stage);
    assert_near(stage_red_at(stage, 0, 0), expected, expected / 700);
}

static void bad_lights_are_reported_and_counted(void **state)
{
    stage *stage = *state;
    const struct {
        ochre_light light;
        const char *words;
    } cases[] = {
        {{OCHRE_LIGHT_POINT, .color = {NAN, 1, 1}}, "colour"},
        {{OCHRE_LIGHT_POINT, .color = {1, -1, 1}}, "colour"},
        {{OCHRE_LIGHT_POINT, .position = {0, INFINITY, 0}}, "position"},
        {{OCHRE_LIGHT_POINT, .range = -1}, "range"},
        {{OCHRE_LIGHT_POINT, .range = NAN}, "range"},
        {{OCHRE_LIGHT_DIRECTIONAL}, "direction"},
        {{OCHRE_LIGHT_SPOT, .direction = {0, NAN, 1}}, "direction"},
        {{OCHRE_LIGHT_SPOT, .direction = {0, 0, 1}, .outer_angle = 30}, "angles"},
        {{OCHRE_LIGHT_POINT, .shadow_lightness = 2}, "shadow_lightness"},
        {{OCHRE_LIGHT_POINT, .shadow_distance = -2}, "shadow_distance"},
        {{.type = 7}, "type"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_light sun = white_sun(ochre_v3(0, 0, -1));
        ochre_add_light(stage->gfx, &sun);
        ochre_add_light(stage->gfx, &cases[i].light);
        draw_wall(stage);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, cases[i].words);
        ochre_image_free(&stage->light);
        assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA32F, &stage->light));
        assert_near(stage_red_at(stage, 0, 0), 1, 2e-3);
        assert_int_equal(ochre_get_stats(stage->gfx).lights, 1);
        assert_int_equal(ochre_get_stats(stage->gfx).lights_refused, 1);
    }
    ochre_set_ambient(stage->gfx, ochre_v3(-1, 0, 0));
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "ochre_set_ambient");
}

static void draw_lamp_field(stage *stage, ochre_material paint)
{
    uint32_t seed = 5;
    ochre_draw_mesh(stage->gfx, stage->plane, paint, placed_at(0, 0, 0, 60));
    for (int i = 0; i < 12; i++) {
        ochre_vec3 at = ochre_vec3_scale(test_random_vec3(&seed), 6);
        ochre_draw_mesh(stage->gfx, stage->cube, paint, placed_at(at.x, 0.5f, at.z, 1));
    }
    for (int i = 0; i < 200; i++) {
        ochre_vec3 at = ochre_vec3_mul(test_random_vec3(&seed), ochre_v3(12, 0.5f, 12));
        ochre_light light = {i % 2 ? OCHRE_LIGHT_POINT : OCHRE_LIGHT_SPOT, {0.5f, 0.1f * (float)(i % 5), 0.2f}};
        light.position = ochre_v3(at.x, at.y + 0.8f, at.z);
        light.direction = test_random_vec3(&seed);
        light.range = 0.5f + 4 * test_random(&seed);
        light.outer_angle = 0.1f + 1.47f * test_random(&seed);
        light.shadows = i % 25 == 0;
        light.shadow_size = 32;
        ochre_add_light(stage->gfx, &light);
    }
    ochre_add_light(stage->gfx, &(ochre_light){OCHRE_LIGHT_POINT, {1, 2, 1}, {0, 2, 6}, .range = 30});
    ochre_add_light(stage->gfx, &(ochre_light){OCHRE_LIGHT_SPOT, {4, 4, 9}, {0, 2, 7}, {0, -0.3f, -1}, 25});
    ochre_add_light(stage->gfx, &(ochre_light){.color = {0.1f, 0.1f, 0.1f}, .direction = {1, -1, 0}});
}

/* The first three cameras are inside the last two lamps, and the far planes cut many volumes. */
static void clusters_equal_volumes(void **state)
{
    stage *stage = *state;
    const ochre_camera cameras[] = {
        {.position = {0, 2, 6}},
        {.position = {0, 2, 6}, .fov_y = 2.6f},
        {.position = {0, 2, 6}, .z_near = 3, .z_far = 10},
        {.position = {6, 6, 6}, .ortho_half_height = 7, .z_far = 14},
    };
    ochre_material paint = stage_matte(stage);
    ochre_resize(stage->gfx, 150, 100);
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        ochre_set_camera(stage->gfx, &cameras[i]);
        set_lighting(stage, OCHRE_LIGHTING_CLUSTERS);
        draw_lamp_field(stage, paint);
        stage_render(stage);
        assert_true(stage_count_red(stage, 0.05f) > 1000);
        ochre_image clustered = stage_keep_light(stage);
        set_lighting(stage, OCHRE_LIGHTING_VOLUMES);
        draw_lamp_field(stage, paint);
        /* Volumes round the sum to a half float after each light. */
        assert_renders_as(stage, &clustered, 0.006f, 0);
        ochre_image_free(&clustered);
    }
}

static void the_back_of_a_sheet_is_lit_from_its_own_side(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = matte_desc();
    desc.double_sided = true;
    ochre_material paint = stage_material(stage, &desc);
    ochre_add_light(stage->gfx, &(ochre_light){.color = {OCHRE_PI, 0, 0}, .direction = {0, 0, -1}});
    ochre_add_light(stage->gfx, &(ochre_light){.color = {0, OCHRE_PI, 0}, .direction = {0, 0, 1}});
    ochre_draw_mesh(stage->gfx, stage->quad, paint, stretched(ochre_v3(-0.5f, 0, 0), ochre_v3(-1, 1, -1)));
    ochre_draw_mesh(stage->gfx, stage->quad, paint, stretched(ochre_v3(0.5f, 0, 0), ochre_v3(1, 1, -1)));
    stage_render(stage);
    assert_color(stage_light(stage, 16, 32), 1, 0, 0, 2e-3);
    assert_color(stage_light(stage, 48, 32), 1, 0, 0, 2e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(falloff_range_and_cone_follow_their_formulas), stage_test(no_light_on_a_crowded_spot_is_dropped),
        stage_test(the_light_past_the_limit_is_refused),          stage_test(suns_add_up),
        stage_test(bad_lights_are_reported_and_counted),          stage_test(clusters_equal_volumes),
        stage_test(the_back_of_a_sheet_is_lit_from_its_own_side),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
