/* FXAA, temporal anti-aliasing and motion blur. */
#include "support/effects.h"

#include <math.h>

#define PIXEL (2.0f / STAGE_SIDE)
#define TILT 0.2f /* radians */

enum {
    SETTLING_FRAMES = 17,
    SUBSAMPLES = 16,
};

/* All below a tilted line through the centre. */
static void draw_slope(stage *stage, ochre_color color)
{
    ochre_mat4 place = ochre_mat4_mul(ochre_mat4_rotate(TILT, ochre_v3(0, 0, 1)), rectangle_at(-4, -4, 4, 0, 0));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, color), place);
}

static double supersampled(uint32_t x, uint32_t y)
{
    int covered = 0;
    for (int row = 0; row < SUBSAMPLES; row++)
        for (int column = 0; column < SUBSAMPLES; column++)
            covered += 32 - (y + (row + 0.5) / SUBSAMPLES) < tanf(TILT) * (x + (column + 0.5) / SUBSAMPLES - 32);
    return (double)covered / (SUBSAMPLES * SUBSAMPLES);
}

/* The sum of a column's errors, on average, in the picture's red (as linear light) or in its alpha. */
static double edge_error(const stage *stage, int channel)
{
    double sum = 0;
    for (uint32_t x = 8; x < 56; x++)
        for (uint32_t y = 0; y < STAGE_SIDE; y++) {
            float value = (float)stage_pixel(stage, x, y)[channel] / 255;
            sum += fabs((channel == 3 ? value : ochre_srgb_to_linear(value)) - supersampled(x, y));
        }
    return sum / 48;
}

static void render_slope(stage *stage, ochre_color color, int frames)
{
    for (int i = 0; i < frames; i++) {
        draw_slope(stage, color);
        stage_render(stage);
    }
}

static void an_edge_comes_close_to_its_supersampled_coverage(void **state)
{
    stage *stage = *state;
    render_slope(stage, WHITE, 1);
    assert_true(edge_error(stage, 0) > 0.2);
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_FXAA);
    render_slope(stage, WHITE, 1);
    assert_near(edge_error(stage, 0), 0, 0.09);
    render_slope(stage, GREY(50), 1);
    assert_near(edge_error(stage, 0), 0, 0.09);
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL);
    render_slope(stage, WHITE, SETTLING_FRAMES);
    assert_near(edge_error(stage, 0), 0, 0.09);
}

static void edges_on_a_clear_background_go_into_alpha_and_keep_their_colour(void **state)
{
    stage *stage = *state;
    for (ochre_antialiasing kind = OCHRE_ANTIALIASING_FXAA; kind <= OCHRE_ANTIALIASING_TEMPORAL; kind++) {
        edit_view(stage, view.antialiasing = kind, view.background = (ochre_color){0});
        render_slope(stage, ochre_rgb(10, 0, 200), kind == OCHRE_ANTIALIASING_FXAA ? 1 : SETTLING_FRAMES);
        assert_near(edge_error(stage, 3), 0, 0.09);
        for (uint32_t y = 0; y < STAGE_SIDE; y++)
            if (stage_pixel(stage, 20, y)[3]) assert_near(stage_pixel(stage, 20, y)[2], 200, 1);
    }
}

static void fxaa_leaves_a_straight_edge_sharp(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_FXAA);
    stage_rectangle(stage, WHITE, -2, -2, 0, 2, 0);
    stage_render(stage);
    assert_int_equal(stage_pixel(stage, 31, 30)[0], 255);
    assert_int_equal(stage_pixel(stage, 32, 30)[0], 0);
}

/* Stripes of black and red, a pixel wide: no clamp can keep a darker red out of their history. */
static void draw_stripes(stage *stage)
{
    ochre_material red = stage_unlit(stage, (ochre_color){1, 0, 0, 1});
    stage_rectangle(stage, GREY(0), -2, -2, 2, 2, -2);
    for (int x = 0; x < STAGE_SIDE; x += 2)
        ochre_draw_mesh(stage->gfx, stage->quad, red,
                        rectangle_at((float)x * PIXEL - 1, -2, (float)(x + 1) * PIXEL - 1, 2, -1));
}

typedef void draw_mover(stage *stage, float x, float previous_x);

static void draw_moving_object(stage *stage, float x, float previous_x)
{
    ochre_mat4 previous = placed_at(previous_x, 0, 0, 0.5f);
    ochre_draw_mesh_with(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){0.5f, 0, 0, 1}),
                         placed_at(x, 0, 0, 0.5f), &(ochre_draw_options){.previous_world_from_mesh = &previous});
}

/* The same square, carried by a joint while its own transform stands still. */
static void draw_moving_skin(stage *stage, float x, float previous_x)
{
    ochre_geometry skin = {
        .vertex_count = 4,
        .positions = (ochre_vec3[]){{-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}, {-0.5f, 0.5f, 0}},
        .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
        .index_count = 6,
        .influence_count = 1,
        .joints = (uint16_t[]){0, 0, 0, 0},
        .weights = (float[]){1, 1, 1, 1},
    };
    ochre_mat4 joint = placed_at(x, 0, 0, 0.5f);
    ochre_mat4 previous = placed_at(previous_x, 0, 0, 0.5f);
    ochre_draw_mesh_with(stage->gfx, stage_mesh(stage, &skin), stage_unlit(stage, (ochre_color){0.5f, 0, 0, 1}),
                         ochre_mat4_identity(),
                         &(ochre_draw_options){.joints = &joint, .joint_count = 1, .previous_joints = &previous});
}

static void a_moving_object_and_a_moving_skin_leave_no_ghost(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL);
    draw_mover *const movers[] = {draw_moving_object, draw_moving_skin};
    for (int i = 0; i < 2; i++) {
        ochre_cut_camera(stage->gfx);
        for (int frame = -8; frame <= 0; frame++) {
            draw_stripes(stage);
            movers[i](stage, (float)frame * 3 * PIXEL, (float)(frame - 1) * 3 * PIXEL);
            stage_render(stage);
        }
        /* It now covers columns 24 to 39, and its edge takes one more. */
        for (uint32_t x = 0; x < 23; x++)
            assert_near(stage_light(stage, x, 32).r, x % 2 == 0, 0.02);
        for (uint32_t x = 25; x < 39; x++)
            assert_near(stage_light(stage, x, 32).r, 0.5, 0.02);
    }
}

static void history_follows_the_camera(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL);
    for (int is_orthographic = 0; is_orthographic < 2; is_orthographic++) {
        ochre_cut_camera(stage->gfx);
        for (int frame = 1 - SETTLING_FRAMES; frame <= 0; frame++) {
            float y = (float)frame * PIXEL;
            ochre_set_camera(stage->gfx, &(ochre_camera){{0, y, 1},
                                                         {0, y, 0},
                                                         .fov_y = OCHRE_PI / 2,
                                                         .ortho_half_height = (float)is_orthographic});
            render_slope(stage, WHITE, 1);
        }
        assert_near(edge_error(stage, 0), 0, 0.09);
    }
}

static void a_cut_and_a_resize_forget_the_past(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL);
    for (int change = 0; change < 3; change++) {
        assert_ok(ochre_resize(stage->gfx, STAGE_SIDE, STAGE_SIDE));
        for (int frame = 0; frame < 4; frame++) {
            stage_rectangle(stage, (ochre_color){0.5f, 0, 0, 1}, -2, -2, 2, 2, 0);
            stage_render(stage);
        }
        if (change == 1) ochre_cut_camera(stage->gfx);
        if (change == 2) assert_ok(ochre_resize(stage->gfx, STAGE_SIDE + 2 * 16, STAGE_SIDE));
        draw_stripes(stage);
        stage_render(stage);
        assert_int_equal(stage_light(stage, 30, 30).r > 0.99f, change != 0);
    }
}

/* The first sight of so many layers overflows their pool, and the frame is recorded again. */
static void a_frame_that_is_drawn_twice_counts_once(void **state)
{
    stage *stage = *state;
    ochre_material_desc unseen = unlit_desc((ochre_color){0, 0, 0, 0});
    unseen.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_material layer = stage_material(stage, &unseen);
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL);
    ochre_cut_camera(stage->gfx);
    stage_rectangle(stage, GREY(0), -2, -2, 2, 2, 0);
    stage_render(stage);
    draw_stripes(stage);
    for (int i = 0; i < 20; i++)
        ochre_draw_mesh(stage->gfx, stage->quad, layer, placed_at(0, 0, 1, 4));
    stage_render(stage);
    assert_true(ochre_get_stats(stage->gfx).waits >= 2);
    assert_near(stage_light(stage, 30, 30).r, 0.5, 0.01);
}

static void motion_blur_spreads_what_moves_along_its_path(void **state)
{
    stage *stage = *state;
    enum {
        SIDE = 192,
        TRAVEL = 16
    };
    const float step = 2.0f * TRAVEL / SIDE;
    assert_ok(ochre_resize(stage->gfx, SIDE, SIDE));
    edit_view(stage, view.motion_blur = (ochre_motion_blur){.strength = 1, .samples = 32});
    for (int mover = 0; mover < 3; mover++) {
        ochre_camera camera = {{mover == 2 ? step : 0, 0, 5}, {mover == 2 ? step : 0, 0, 0}, .ortho_half_height = 1};
        ochre_set_camera(stage->gfx, &camera);
        stage_render(stage);
        ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 1});
        (mover == 1 ? draw_moving_skin : draw_moving_object)(stage, 0, mover == 2 ? 0 : -step);
        stage_render(stage);

        /* It covers pixels 72 to 119, so each of its sides becomes a ramp 16 pixels long. */
        for (uint32_t x = 56; x < 88; x++)
            assert_near(stage_light(stage, x, 96).r, 0.5 * fmin(fmax((x + 0.5 - 64) / TRAVEL, 0), 1), 0.04);
        assert_near(stage_light(stage, 96, 71).r, 0, 1e-3);
        assert_near(stage_light(stage, 96, 72).r, 0.5, 1e-3);
    }
}

static void motion_blur_spares_what_stands_in_front_and_a_cut(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.motion_blur.strength = 1);
    ochre_cut_camera(stage->gfx);
    draw_moving_object(stage, 0, -6 * PIXEL);
    stage_rectangle(stage, (ochre_color){0, 1, 0, 1}, -2 * PIXEL, -1, 2 * PIXEL, 1, 1);
    stage_render(stage);
    assert_color(stage_light(stage, 30, 32), 0, 1, 0, 1e-3);
    assert_true(stage_light(stage, 23, 32).r > 0.05f);

    ochre_set_camera(stage->gfx, &(ochre_camera){{0.5f, 0, 5}, {0.5f, 0, 0}, .ortho_half_height = 1});
    ochre_cut_camera(stage->gfx);
    draw_moving_object(stage, 0.5f, 0.5f);
    stage_render(stage);
    assert_near(stage_light(stage, 23, 32).r, 0, 1e-3);
    assert_near(stage_light(stage, 24, 32).r, 0.5, 1e-3);
}

static void a_mesh_that_is_scaled_flat_blurs_as_it_grows(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.motion_blur.strength = 1);
    float outside[2];
    for (int thickness = 0; thickness < 2; thickness++) {
        ochre_cut_camera(stage->gfx);
        ochre_mat4 previous = ochre_mat4_scale(ochre_v3(0.25f, 0.5f, (float)thickness));
        ochre_draw_mesh_with(stage->gfx, stage->quad, stage_unlit(stage, WHITE),
                             ochre_mat4_scale(ochre_v3(0.5f, 0.5f, (float)thickness)),
                             &(ochre_draw_options){.previous_world_from_mesh = &previous});
        stage_render(stage);
        /* It covers columns 24 to 39, and each side has come 4 pixels. */
        outside[thickness] = stage_light(stage, 40, 32).r;
        assert_true(outside[thickness] > 0.1f);
        assert_near(stage_light(stage, 44, 32).r, 0, 1e-3);
    }
    assert_near(outside[0], outside[1], 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(an_edge_comes_close_to_its_supersampled_coverage),
        stage_test(edges_on_a_clear_background_go_into_alpha_and_keep_their_colour),
        stage_test(fxaa_leaves_a_straight_edge_sharp),
        stage_test(a_moving_object_and_a_moving_skin_leave_no_ghost),
        stage_test(history_follows_the_camera),
        stage_test(a_cut_and_a_resize_forget_the_past),
        stage_test(a_frame_that_is_drawn_twice_counts_once),
        stage_test(motion_blur_spreads_what_moves_along_its_path),
        stage_test(motion_blur_spares_what_stands_in_front_and_a_cut),
        stage_test(a_mesh_that_is_scaled_flat_blurs_as_it_grows),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
