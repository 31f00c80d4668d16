/* Rectangle and disc lights, against form factors and the path tracer. */
#include "base/common.h"
#include "support/room.h"

/* Of a rectangle that faces the point from straight above one corner, with its sides over the distance. */
static float corner_form_factor(float x, float y)
{
    float across = hypotf(1, x);
    float along = hypotf(1, y);
    return (x / across * atanf(y / across) + y / along * atanf(x / along)) / (2 * OCHRE_PI);
}

static float light_under(stage *stage, ochre_light light, ochre_vec3 point)
{
    stage_inspect(stage, point, ochre_v3(0, -3, 0.3f));
    ochre_add_light(stage->gfx, &light);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_grey(stage, 1), placed_at(0, 0, 0, 20));
    stage_render(stage);
    return stage_mean(stage).g;
}

static void a_face_lights_a_floor_by_its_form_factor(void **state)
{
    stage *stage = *state;
    stage_resize(stage, 16);
    /* Both have a radiance of 1. */
    ochre_light panel = {OCHRE_LIGHT_RECTANGLE, {3, 3, 3}, {0, 0, 1}, {0, 0, -1}, .size = {3, 1}};
    ochre_light disc = {OCHRE_LIGHT_DISC, {OCHRE_PI, OCHRE_PI, OCHRE_PI}, {0, 0, 2}, {0, 0, -1}, .radius = 1};
    for (int mode = 0; mode < 3; mode++) {
        if (mode == 1) EDIT_VIEW(stage, view.lighting = OCHRE_LIGHTING_VOLUMES);
        if (mode == 2) stage_trace(stage, 64);
        panel.up = ochre_v3(0, 0, 0);
        assert_near(light_under(stage, panel, ochre_v3(0, 0, 0)), 4 * corner_form_factor(1.5f, 0.5f), 0.005f);
        assert_near(light_under(stage, panel, ochre_v3(1.5f, 0.5f, 0)), corner_form_factor(3, 1), 0.005f);
        panel.up = ochre_v3(1, 0, 0);
        assert_near(light_under(stage, panel, ochre_v3(0.5f, 1.5f, 0)), corner_form_factor(3, 1), 0.005f);
        assert_near(light_under(stage, disc, ochre_v3(0, 0, 0)), 1 / 5.0f, 0.005f);
        ochre_light away = disc;
        away.direction.z = 1;
        assert_near(light_under(stage, away, ochre_v3(0, 0, 0)), 0, 0);
    }
}

static void from_afar_a_face_lights_a_ball_as_a_point_does(void **state)
{
    stage *stage = *state;
    stage_look(stage, ochre_v3(0.5f, 1, 2), ochre_v3(0, 0, 0));
    ochre_material_desc matte = matte_desc();
    ochre_light light = {OCHRE_LIGHT_POINT, {1200, 1200, 1200}, {0, 0, 20}, {0, 0, -1}, .size = {0.5f, 0.5f}};
    ochre_image expected = {0};
    for (int has_face = 0; has_face < 2; has_face++) {
        if (has_face) light.type = OCHRE_LIGHT_RECTANGLE;
        ochre_add_light(stage->gfx, &light);
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, &matte), placed_at(0, 0, 0, 1));
        stage_render(stage);
        if (!has_face) expected = stage_keep_light(stage);
    }
    assert_int_equal(stage_count_differences(stage, &expected, 0.01f), 0);
    ochre_image_free(&expected);
}

/* The light stands in the floor, so that half of it is below the horizon. */
static void its_highlight_comes_near_the_path_tracers(void **state)
{
    stage *stage = *state;
    stage_resize(stage, 32);
    stage_look(stage, ochre_v3(0, 1.5f, 3), ochre_v3(0, 0, 0));
    const float roughnesses[] = {0, 0.3f, 0.7f};
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = 1;
    for (size_t i = 0; i < COUNT_OF(roughnesses); i++) {
        desc.roughness = roughnesses[i];
        ochre_image truth = {0};
        for (int is_direct = 0; is_direct < 2; is_direct++) {
            stage_trace(stage, 128);
            if (is_direct) EDIT_VIEW(stage, view.light = OCHRE_LIGHT_MODE_DIRECT);
            ochre_add_light(stage->gfx,
                            &(ochre_light){OCHRE_LIGHT_RECTANGLE, {6, 6, 6}, {0, 0, -1}, {0, 0, 1}, .size = {2, 3}});
            ochre_draw_mesh(stage->gfx, stage->plane, stage_material(stage, &desc), placed_at(0, 0, 0, 8));
            stage_render(stage);
            if (!is_direct) truth = stage_keep_light(stage);
        }
        if (i == 0) assert_near(stage_light_at(stage, ochre_v3(0, 0, 0)).g, 1, 0.02f);
        assert_true(stage_error_from(stage, &truth, 4) < 0.25f);
        ochre_image_free(&truth);
    }
}

static void a_face_with_no_area_is_refused(void **state)
{
    stage *stage = *state;
    const ochre_light lights[] = {{OCHRE_LIGHT_DISC, {1, 1, 1}, .direction = {0, 0, -1}},
                                  {OCHRE_LIGHT_RECTANGLE, {1, 1, 1}, .direction = {0, 0, -1}, .size = {1, 0}}};
    const char *const messages[] = {"a disc needs a radius", "a rectangle needs a positive"};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        ochre_add_light(stage->gfx, &lights[i]);
        assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
        assert_logged(&stage->host, messages[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_face_lights_a_floor_by_its_form_factor),
        stage_test(from_afar_a_face_lights_a_ball_as_a_point_does),
        stage_test(its_highlight_comes_near_the_path_tracers),
        stage_test(a_face_with_no_area_is_refused),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
