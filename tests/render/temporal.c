/* Temporal anti-aliasing and upscaling against supersampled pictures, and sharpening. */
#include "base/common.h"
#include "support/attachments.h"
#include "support/effects.h"

#include <math.h>

#define PIXEL (2.0f / STAGE_SIDE)

enum {
    FINE = 8, /* samples along a pixel's side in the reference */
    STILL_FRAMES = 48,
    MOVING_FRAMES = 16,
    PIXELS = STAGE_SIDE * STAGE_SIDE,
};

typedef struct method {
    ochre_antialiasing antialiasing;
    uint32_t samples;
    float scale;
} method;

static const method FXAA = {OCHRE_ANTIALIASING_FXAA};
static const method MSAA = {.samples = 4};
static const method TEMPORAL = {OCHRE_ANTIALIASING_TEMPORAL};
static const method STRETCHED = {.scale = 0.5f};
static const method UPSCALED = {OCHRE_ANTIALIASING_TEMPORAL, .scale = 0.5f};

static void use(stage *stage, method method)
{
    edit_view(stage, view.antialiasing = method.antialiasing, view.samples = method.samples,
              view.render_scale = method.scale);
}

/* Spokes a third of a pixel to three pixels wide, on a wall with a fine pattern. */
typedef struct wheel {
    ochre_material wall, spoke;
} wheel;

static wheel make_wheel(stage *stage)
{
    uint8_t texels[64][64][4];
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64; x++) {
            uint8_t level = (x / 2 + y / 3) % 2 ? 150 : 70;
            memcpy(texels[y][x], (uint8_t[]){level, level, level, 255}, 4);
        }
    ochre_material_desc wall = unlit_desc(WHITE);
    wall.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 64, 64, &texels[0][0][0], false);
    return (wheel){stage_material(stage, &wall), stage_unlit(stage, WHITE)};
}

/* `slide` is how many pixels the camera stands to the right. */
static void draw_wheel(stage *stage, const wheel *wheel, float slide)
{
    ochre_vec3 eye = {slide * PIXEL, 0.3f * slide * PIXEL, 5};
    ochre_set_camera(stage->gfx, &(ochre_camera){eye, {eye.x, eye.y, 0}, .ortho_half_height = 1});
    ochre_draw_mesh(stage->gfx, stage->quad, wheel->wall, placed_at(0, 0, -1, 2.7f));
    for (int i = 0; i < 9; i++) {
        float width = PIXEL * (float)(i + 1) / 3;
        ochre_mat4 turn = ochre_mat4_rotate(0.1f + 0.7f * (float)i, ochre_v3(0, 0, 1));
        ochre_draw_mesh(stage->gfx, stage->quad, wheel->spoke,
                        ochre_mat4_mul(turn, rectangle_at(0.1f, 0, 0.9f, width, 0)));
    }
    assert_ok(ochre_frame_end(stage->gfx));
}

static void supersample(stage *stage, const wheel *wheel, float reference[PIXELS])
{
    ochre_image fine;
    assert_ok(ochre_resize(stage->gfx, FINE * STAGE_SIDE, FINE * STAGE_SIDE));
    draw_wheel(stage, wheel, 0);
    assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA32F, &fine));
    memset(reference, 0, PIXELS * sizeof *reference);
    for (uint32_t i = 0; i < fine.width * fine.height; i++)
        reference[i / fine.width / FINE * STAGE_SIDE + i % fine.width / FINE] +=
            ((const ochre_color *)fine.pixels)[i].r / (FINE * FINE);
    ochre_image_free(&fine);
    assert_ok(ochre_resize(stage->gfx, STAGE_SIDE, STAGE_SIDE));
}

/* The root of the mean square, in light. */
static double error_of_picture(stage *stage, const float reference[PIXELS])
{
    ochre_image picture;
    assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA8, &picture));
    assert_int_equal(picture.width, STAGE_SIDE);
    double sum = 0;
    for (size_t i = 0; i < PIXELS; i++)
        sum += pow(ochre_srgb_to_linear((float)((const uint8_t *)picture.pixels)[4 * i] / 255) - reference[i], 2);
    ochre_image_free(&picture);
    return sqrt(sum / PIXELS);
}

static double error_of(stage *stage, const wheel *wheel, method method, float speed, const float reference[PIXELS])
{
    use(stage, method);
    ochre_cut_camera(stage->gfx);
    int frames = method.antialiasing != OCHRE_ANTIALIASING_TEMPORAL ? 1 : speed > 0 ? MOVING_FRAMES : STILL_FRAMES;
    for (int frame = 1 - frames; frame <= 0; frame++)
        draw_wheel(stage, wheel, speed * (float)frame);
    return error_of_picture(stage, reference);
}

static void it_beats_multisampling_when_still_and_fxaa_in_motion(void **state)
{
    stage *stage = *state;
    const wheel wheel = make_wheel(stage);
    float reference[PIXELS];
    supersample(stage, &wheel, reference);
    double multisampled = error_of(stage, &wheel, MSAA, 0, reference);
    assert_near(error_of(stage, &wheel, TEMPORAL, 0, reference), 0, multisampled);
    double filtered = error_of(stage, &wheel, FXAA, 0, reference);
    assert_near(error_of(stage, &wheel, TEMPORAL, 0.6f, reference), 0, filtered);
}

static void upscaling_halves_the_error_of_stretching_and_keeps_its_history_as_the_scale_changes(void **state)
{
    stage *stage = *state;
    const wheel wheel = make_wheel(stage);
    float reference[PIXELS];
    supersample(stage, &wheel, reference);
    double stretched = error_of(stage, &wheel, STRETCHED, 0, reference);
    assert_near(error_of(stage, &wheel, UPSCALED, 0.6f, reference), 0, stretched);
    assert_near(error_of(stage, &wheel, UPSCALED, 0, reference), 0, stretched / 2);
    static const float scales[] = {0.8f, 1, 0.55f, 0.5f};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        edit_view(stage, view.render_scale = scales[i]);
        draw_wheel(stage, &wheel, 0);
        assert_near(error_of_picture(stage, reference), 0, stretched / 2);
    }
}

static void bars_a_third_of_a_pixel_wide_keep_their_light_and_hold_still(void **state)
{
    stage *stage = *state;
    use(stage, TEMPORAL);
    ochre_cut_camera(stage->gfx);
    ochre_material white = stage_unlit(stage, WHITE);
    float before[STAGE_SIDE] = {0};
    for (int frame = 0; frame < 80; frame++) {
        for (int x = 8; x < 56; x += 8) {
            float left = ((float)x + 0.01f * (float)x) * PIXEL - 1;
            ochre_draw_mesh(stage->gfx, stage->quad, white, rectangle_at(left, -2, left + PIXEL / 3, 2, 0));
        }
        stage_render(stage);
        for (uint32_t x = 8; x < 56; x += 8) {
            float now = stage_light(stage, x, 30).r;
            /* A cycle of 16 samples finds a third to within a sixteenth. */
            if (frame >= 64) assert_near(now, 1.0 / 3, 1.0 / 16 + 0.03);
            if (frame >= 64) assert_near(now, before[x], 0.03);
            before[x] = now;
        }
    }
}

/* In some frames no sample of the top row meets the thin end of the wedge. */
static void an_edge_that_crosses_the_border_holds_still(void **state)
{
    stage *stage = *state;
    use(stage, UPSCALED);
    ochre_cut_camera(stage->gfx);
    ochre_material white = stage_unlit(stage, WHITE);
    ochre_mat4 tilt =
        ochre_mat4_trs(ochre_v3(0, 1, 0), ochre_quat_axis_angle(ochre_v3(0, 0, 1), 0.1f), ochre_v3(1, 1, 1));
    float before[STAGE_SIDE] = {0};
    for (int frame = 0; frame < 96; frame++) {
        ochre_draw_mesh(stage->gfx, stage->quad, white, ochre_mat4_mul(tilt, rectangle_at(-2, -3, 2, 0, 0)));
        stage_render(stage);
        for (uint32_t x = 0; x < STAGE_SIDE; x++) {
            if (frame >= 64) assert_near(stage_light(stage, x, 0).r, before[x], 0.1);
            before[x] = stage_light(stage, x, 0).r;
        }
    }
}

/* The stripes' contrast is more than the shadow's, so a clamp alone would let it trail. */
static void a_moving_shadow_leaves_no_trail_on_a_pattern(void **state)
{
    stage *stage = *state;
    use(stage, TEMPORAL);
    ochre_cut_camera(stage->gfx);
    ochre_material_desc desc = matte_desc();
    desc.maps[OCHRE_MAP_BASE_COLOR].texture =
        stage_texture(stage, 1, 2, (uint8_t[]){255, 255, 255, 255, 120, 120, 120, 255}, true);
    desc.maps[OCHRE_MAP_BASE_COLOR].filter = OCHRE_FILTER_NEAREST;
    ochre_material wall = stage_material(stage, &desc);
    ochre_set_ambient(stage->gfx, ochre_v3(0.5f, 0.5f, 0.5f));
    float lit = 0;
    for (int frame = -24; frame <= 12; frame++) {
        ochre_add_light(stage->gfx, &(ochre_light){.color = {2, 2, 2}, .direction = {0, -1, -1}, .shadows = true});
        for (int row = 0; row < 8; row++)
            ochre_draw_mesh(stage->gfx, stage->quad, wall,
                            rectangle_at(-1, 2 * PIXEL * (float)(row - 4), 1, 2 * PIXEL * (float)(row - 3), 0));
        /* It is above the picture. Its shadow leaves column 32 in the fourth frame of its way. */
        ochre_draw_mesh(stage->gfx, stage->quad, wall, placed_at(2 * PIXEL * (float)MAX(frame, 0), 2, 2, 0.5f));
        stage_render(stage);
        if (frame == 0) lit = stage_light(stage, 4, 32).r;
        if (frame == 0) assert_true(stage_light(stage, 32, 32).r < 0.6f * lit);
        if (frame >= 8) assert_near(stage_light(stage, 32, 32).r, lit, 0.03 * lit);
    }
}

/* Nothing moves but the camera. The bar is a pixel wide, and passes the wall at 1.6 pixels a frame. */
static void a_near_bar_leaves_no_trail_as_the_camera_passes(void **state)
{
    stage *stage = *state;
    ochre_material grey = stage_unlit(stage, (ochre_color){0.2f, 0.2f, 0.2f, 1});
    ochre_material white = stage_unlit(stage, (ochre_color){1, 1, 1, 1});
    use(stage, (method){OCHRE_ANTIALIASING_TEMPORAL, .scale = 0.75f});
    ochre_cut_camera(stage->gfx);
    for (int frame = -24; frame <= 0; frame++) {
        float x = 0.05f * (float)MAX(frame, -12);
        ochre_set_camera(stage->gfx, &(ochre_camera){{x, 0, 1}, {x, 0, 0}, .fov_y = OCHRE_PI / 2});
        ochre_draw_mesh(stage->gfx, stage->quad, grey, placed_at(0, 0, -100, 400));
        ochre_draw_mesh(stage->gfx, stage->quad, white, rectangle_at(0, -2, PIXEL, 2, 0));
        stage_render(stage);
    }
    for (uint32_t y = 0; y < STAGE_SIDE; y++)
        for (uint32_t x = STAGE_SIDE / 2 + 5; x < STAGE_SIDE; x++)
            assert_near(stage_light(stage, x, y).r, 0.2, 0.005);
}

/* A square of eight pixels that moves by whole pixels is its own reference. */
static void a_moving_billboard_stays_sharp(void **state)
{
    stage *stage = *state;
    use(stage, TEMPORAL);
    uint8_t texels[8][4];
    for (int i = 0; i < 8; i++)
        memcpy(texels[i], (uint8_t[]){i % 2 ? 255 : 0, 0, 0, 255}, 4);
    ochre_billboard sign = ochre_billboard_default();
    sign.texture = stage_texture(stage, 8, 1, &texels[0][0], true);
    sign.size = ochre_v2(8 * PIXEL, 8 * PIXEL);
    sign.nearest = true;
    sign.id = 3;
    for (int cutout = 0; cutout < 2; cutout++) {
        sign.cutout = cutout;
        ochre_cut_camera(stage->gfx);
        for (int frame = -8; frame <= 0; frame++) {
            sign.position.x = (float)frame * PIXEL;
            ochre_draw_billboard(stage->gfx, &sign);
            stage_render(stage);
        }
        for (uint32_t x = 29; x < 35; x++)
            assert_near(stage_light(stage, x, 32).r, x % 2, 0.02);
    }
}

static void effects_and_2d_have_the_full_size_after_upscaling(void **state)
{
    stage *stage = *state;
    use(stage, UPSCALED);
    edit_view(stage, view.motion_blur = (ochre_motion_blur){.strength = 1, .samples = 32});
    set_stack(stage, {OCHRE_EFFECT_FOG, {.fog = {{0, 0, 1, 1}, 0.1f}}},
              {OCHRE_EFFECT_OUTLINE, {.outline = {{0, 1, 0, 1}, stage_length(stage, 2)}}});
    ochre_cut_camera(stage->gfx);
    ochre_mat4 before = rectangle_at(-0.5f - 4 * PIXEL, 0, 0.5f - 4 * PIXEL, 0.5f, 0);
    ochre_draw_mesh_with(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){1, 0, 0, 1}),
                         rectangle_at(-0.5f, 0, 0.5f, 0.5f, 0),
                         &(ochre_draw_options){.previous_world_from_mesh = &before});
    ochre_draw_rect(stage->gfx, (ochre_rect){3, 3, 1, 1}, WHITE);
    stage_render(stage);
    assert_int_equal(stage->light.width, STAGE_SIDE);
    assert_int_equal(stage_pixel(stage, 3, 3)[1], 255);
    assert_int_equal(stage_pixel(stage, 4, 3)[1], 0);

    /* It covers columns 16 to 47 and rows 16 to 31, five units away. */
    assert_color(stage_light(stage, 32, 24), exp(-0.5), 0, 1 - exp(-0.5), 0.01);
    assert_color(stage_light(stage, 32, 31), 0, 1, 0, 1e-3);
    assert_near(stage_light(stage, 32, 29).g, 0, 1e-3);
    assert_true(stage_light(stage, 17, 24).r < 0.95 * exp(-0.5));
}

static void each_camera_of_an_array_is_upscaled(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){.camera_count = 2});
    ochre_texture colors = ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_COLOR);
    ochre_material white = stage_unlit(stage, WHITE);
    for (int frame = 0; frame < STILL_FRAMES; frame++) {
        begin_plain(stage, target, GREY(0));
        use(stage, UPSCALED);
        const ochre_camera cameras[] = {{{0, 0, 5}, .ortho_half_height = 1},
                                        {{-4 * PIXEL, 0, 5}, {-4 * PIXEL, 0, 0}, .ortho_half_height = 1}};
        ochre_set_cameras(stage->gfx, cameras, 2);
        ochre_draw_mesh(stage->gfx, stage->quad, white, rectangle_at(PIXEL, -2, 2, 2, 0));
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    /* The edge halves a rendered pixel. */
    for (uint32_t camera = 0; camera < 2; camera++) {
        ochre_image pair;
        assert_ok(ochre_texture_read(stage->gfx, colors, &(ochre_region){32 + 4 * camera, 30, 2, 1, camera, 1}, &pair));
        assert_near(ochre_srgb_to_linear((float)((const uint8_t *)pair.pixels)[0] / 255), 0, 0.1);
        assert_near(ochre_srgb_to_linear((float)((const uint8_t *)pair.pixels)[4] / 255), 1, 0.1);
        ochre_image_free(&pair);
    }
    ochre_target_destroy(stage->gfx, target);
}

static void sharpening_steepens_a_step_but_rings_no_lamp_in_black(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.sharpen = 0.8f);
    stage_rectangle(stage, GREY(0.25f), -2, -2, 2, 2, -1);
    stage_rectangle(stage, GREY(0.5f), 0, 0, 2, 2, 0);
    stage_rectangle(stage, GREY(100), 0, -2, 2, -0.5f, 0);
    stage_render(stage);
    /* One of the four neighbours is across the step. */
    assert_near(stage_light(stage, 30, 10).r, 0.25, 1e-3);
    assert_near(stage_light(stage, 31, 10).r, 0.25 - 0.8 * 0.25 / 4, 1e-3);
    assert_near(stage_light(stage, 32, 10).r, 0.5 + 0.8 * 0.25 / 4, 1e-3);
    assert_near(stage_light(stage, 31, 56).r, 0.25 / 2, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(it_beats_multisampling_when_still_and_fxaa_in_motion),
        stage_test(upscaling_halves_the_error_of_stretching_and_keeps_its_history_as_the_scale_changes),
        stage_test(bars_a_third_of_a_pixel_wide_keep_their_light_and_hold_still),
        stage_test(an_edge_that_crosses_the_border_holds_still),
        stage_test(a_moving_shadow_leaves_no_trail_on_a_pattern),
        stage_test(a_near_bar_leaves_no_trail_as_the_camera_passes),
        stage_test(a_moving_billboard_stays_sharp),
        stage_test(effects_and_2d_have_the_full_size_after_upscaling),
        stage_test(each_camera_of_an_array_is_upscaled),
        stage_test(sharpening_steepens_a_step_but_rings_no_lamp_in_black),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
