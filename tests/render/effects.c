/* The effects that read their neighbours, and the stack that orders them. */
#include "support/effects.h"

#include <math.h>

#define PIXEL (2.0f / STAGE_SIDE)

static light_spread render_spot(stage *stage, float light, float x, float half_side, float z)
{
    stage_rectangle(stage, GREY(light), x - half_side, -half_side, x + half_side, half_side, z);
    stage_render(stage);
    return stage_spread(stage);
}

static void bloom_adds_its_share_of_what_is_past_the_threshold(void **state)
{
    stage *stage = *state;
    assert_ok(ochre_resize(stage->gfx, 100, 100));
    edit_view(stage, view.bloom = (ochre_bloom){.strength = 0.5f, .threshold = 2});
    assert_near(render_spot(stage, 1.9f, 0, 0.08f, 0).total, 64 * 1.9, 0.2);
    light_spread glow = render_spot(stage, 10, 0.12f, 0.08f, 0);
    assert_near(glow.total, 64 * (10 + 0.5 * (10 - 2)), 4);
    assert_near(glow.x, 56, 0.05);
    assert_near(glow.y, 50, 0.05);

    /* Even light stays even up to the frame's edges. */
    render_spot(stage, 4, 0, 2, 0);
    assert_near(stage_light(stage, 0, 0).r, 5, 0.02);
    assert_near(stage_light(stage, 99, 99).r, 5, 0.02);
}

static void bloom_scales_with_the_height(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.bloom = (ochre_bloom){.strength = 100});
    const uint32_t heights[] = {360, 720, 1200};
    double shares[3];
    for (int i = 0; i < 3; i++) {
        assert_ok(ochre_resize(stage->gfx, heights[i] / 3, heights[i]));
        shares[i] = render_spot(stage, 1, 0, 1.0f / 60, 0).deviation / heights[i];
    }
    assert_true(shares[1] > 0.015);
    assert_near(shares[0] / shares[1], 1, 0.1);
    assert_near(shares[2] / shares[1], 1, 0.1);
}

static void ghosts_lie_opposite_the_light(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.bloom.strength = 0.5f);
    render_spot(stage, 20, 0.6f, 0.06f, 0);
    assert_near(stage_light(stage, 11, 32).r, 0, 1e-4);
    edit_view(stage, view.bloom.ghosts = 1);
    render_spot(stage, 20, 0.6f, 0.06f, 0);
    assert_true(stage_light(stage, 11, 32).r > 0.01f);
    assert_near(stage_light(stage, 32, 4).r, 0, 1e-4);
}

static void a_blur_is_a_gaussian_that_scales_with_the_height(void **state)
{
    stage *stage = *state;
    set_stack(stage, {OCHRE_EFFECT_BLUR, {.blur = stage_length(stage, 9)}});
    for (uint32_t scale = 1; scale <= 2; scale++) {
        assert_ok(ochre_resize(stage->gfx, scale * STAGE_SIDE, scale * STAGE_SIDE));
        light_spread blurred = render_spot(stage, 1, 0, PIXEL, 0);
        double side = 2.0 * scale;
        assert_near(blurred.total / (side * side), 1, 0.01);
        assert_near(blurred.deviation, sqrt(9.0 * scale * scale + (side * side - 1) / 12), 0.05 * scale);
    }
}

static void focus_on_the_origin(stage *stage)
{
    edit_view(stage, view.depth_of_field = (ochre_depth_of_field){5, 1, stage_length(stage, 8)});
}

static void a_focused_plane_stays_sharp_and_leaks_nothing_behind_it(void **state)
{
    stage *stage = *state;
    focus_on_the_origin(stage);
    stage_rectangle(stage, (ochre_color){0, 0, 1, 1}, -2, -2, 2, 2, -5);
    stage_rectangle(stage, (ochre_color){1, 0, 0, 1}, -2, -2, PIXEL, 2, 0.9f);
    stage_rectangle(stage, (ochre_color){0, 1, 0, 1}, -2 * PIXEL, -2, -PIXEL, 2, 0.95f);
    stage_render(stage);
    for (uint32_t x = 0; x < STAGE_SIDE; x++)
        assert_color(stage_light(stage, x, 32), x <= 32 && x != 30, x == 30, x > 32, 0.02);
}

static void a_point_out_of_focus_becomes_an_even_disc(void **state)
{
    stage *stage = *state;
    focus_on_the_origin(stage);
    for (int side = -1; side <= 1; side += 2) {
        light_spread disc = render_spot(stage, 50, 0, 2 * PIXEL, 3 * (float)side);
        assert_near(disc.total / (16 * 50), 1, 0.1);
        assert_near(disc.deviation, sqrt(8 * 8 / 4.0 + 4 * 4 / 12.0), 0.3);
        if (side < 0) assert_near(stage_light(stage, 35, 32).r, 16 * 50 / (OCHRE_PI * 8 * 8), 0.2);
        assert_near(stage_light(stage, 46, 32).r, 0, 1e-3);
    }
}

static void a_blurred_foreground_spills_over_what_is_sharp(void **state)
{
    stage *stage = *state;
    focus_on_the_origin(stage);
    stage_rectangle(stage, (ochre_color){0, 1, 0, 1}, -2, -2, 2, 2, 0);
    stage_rectangle(stage, (ochre_color){1, 0, 0, 1}, -2, -2, 0, 2, 3);
    stage_render(stage);
    assert_color(stage_light(stage, 20, 32), 1, 0, 0, 0.01);
    assert_color(stage_light(stage, 32, 32), 0.46, 0.54, 0, 0.05);
    assert_color(stage_light(stage, 43, 32), 0, 1, 0, 0.01);
}

/* The sun is in the middle of the view, behind a wall with a gap on the left. */
static void render_gap(stage *stage, float travel_z)
{
    ochre_add_light(stage->gfx, &(ochre_light){.color = {3, 0, 0}, .direction = {0, 0, travel_z}});
    stage_rectangle(stage, GREY(0), -0.5f, -9, 9, 9, 0);
    stage_rectangle(stage, GREY(0), -9, -9, -1.2f, 9, 0);
    stage_render(stage);
}

static void god_rays_run_from_a_gap_away_from_the_sun(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.god_rays.strength = 1);
    render_gap(stage, 1);
    assert_near(stage_spread(stage).total, 0, 1e-6); /* orthographic */
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}});
    render_gap(stage, -1);
    assert_near(stage_spread(stage).total, 0, 1e-6);
    render_gap(stage, 1);
    assert_true(stage_light(stage, 14, 32).r > 0.05f && stage_light(stage, 14, 32).g == 0);
    assert_true(stage_light(stage, 4, 32).r < stage_light(stage, 14, 32).r);
    assert_near(stage_light(stage, 50, 32).r, 0, 1e-6);

    /* A sky on its side puts that sun under the horizon. */
    ochre_sky sky = ochre_sky_default();
    sky.atmosphere = ochre_atmosphere_default(60000);
    sky.up = ochre_v3(0, 0, 1);
    ochre_set_sky(stage->gfx, &sky);
    render_gap(stage, 1);
    ochre_set_sky(stage->gfx, NULL);
    assert_near(stage_light(stage, 14, 32).r, 0, 1e-4);
}

static void a_lens_bends_and_splits_about_the_centre(void **state)
{
    stage *stage = *state;
    edit_view(stage, view.lens.distortion = 1);
    assert_true(render_spot(stage, 1, 0.5f, PIXEL, 0).x > 48 + 2);
    assert_near(render_spot(stage, 1, 0, 2, 0).total, STAGE_SIDE * STAGE_SIDE, 1);
    edit_view(stage, view.lens.distortion = -1);
    assert_true(render_spot(stage, 1, 0.75f, PIXEL, 0).x > 56 + 2);

    /* 18 units move red out by a tenth. */
    edit_view(stage, view.lens = (ochre_lens){.aberration = 18});
    assert_near(render_spot(stage, 1, 0.5f, 2 * PIXEL, 0).x, 32 + 16 / 0.9, 0.1);
    assert_color(stage_light(stage, 46, 32), 0, 1, 1, 0.2);
}

static void an_outline_follows_silhouettes_steps_and_creases(void **state)
{
    stage *stage = *state;
    set_stack(stage, {OCHRE_EFFECT_OUTLINE, {.outline = {{1, 0, 0, 1}, stage_length(stage, 2)}}});
    ochre_mat4 turned = ochre_mat4_trs(ochre_v3(-0.5f, 0, 0), ochre_quat_axis_angle(ochre_v3(0, 1, 0), OCHRE_PI / 4),
                                       ochre_v3(sqrtf(0.125f), 4, sqrtf(0.125f)));
    ochre_draw_mesh(stage->gfx, stage->cube, stage_unlit(stage, GREY(0)), turned);
    stage_rectangle(stage, GREY(0), 0, -2, 2, 2, 0);
    stage_rectangle(stage, GREY(0), 0.5f, -2, 2, 2, 1);
    stage_render(stage);
    for (uint32_t x = 0; x < STAGE_SIDE; x++) {
        uint32_t edge = (x + 1) / 8 * 8;
        bool is_inked = (x + 1) % 8 < 2 && edge != 0 && edge != 40 && edge < 56;
        assert_near(stage_light(stage, x, 32).r, is_inked, 1e-3);
    }
}

static void the_order_of_the_stack_matters(void **state)
{
    stage *stage = *state;
    const ochre_effect clip = {OCHRE_EFFECT_TONEMAP, {.tonemap = OCHRE_TONEMAP_NONE}};
    const ochre_effect bloom = {OCHRE_EFFECT_BLOOM, {.bloom = {1, 1}}};
    set_stack(stage, bloom, clip);
    render_spot(stage, 8, 0, 0.25f, 0);
    assert_true(stage_pixel(stage, 42, 32)[0] > 100);
    set_stack(stage, clip, bloom);
    render_spot(stage, 8, 0, 0.25f, 0);
    assert_int_equal(stage_pixel(stage, 42, 32)[0], 0);

    /* The light that is read back is what the tone mapper was given, whatever follows it. */
    const ochre_effect blur = {OCHRE_EFFECT_BLUR, {.blur = 100}};
    set_stack(stage, {OCHRE_EFFECT_GRAYSCALE, {.grayscale = 1}}, clip, blur, blur);
    render_spot(stage, 8, 0, 0.25f, 0);
    assert_near(stage_light(stage, 39, 32).r, 8, 0.02);
    assert_near(stage_light(stage, 40, 32).r, 0, 1e-6);
    assert_true(stage_pixel(stage, 42, 32)[0] > 50);
}

static void turn_everything_on(stage *stage)
{
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_FXAA, view.occlusion.strength = 1, view.dither = true,
              view.depth_of_field.focus_distance = 2, view.motion_blur.strength = 1, view.bloom.strength = 0.3f,
              view.god_rays.strength = 1, view.lens = (ochre_lens){1, 0.1f}, view.vignette = 0.3f, view.grain = 0.02f,
              view.grade = (ochre_grade){1.1f, 1.1f});
}

static void alpha_survives_every_effect(void **state)
{
    stage *stage = *state;
    turn_everything_on(stage);
    edit_view(stage, view.background = (ochre_color){0});
    set_stack(stage, {OCHRE_EFFECT_BLUR, {.blur = 30}}, {OCHRE_EFFECT_FOG, {.fog = {WHITE, 0.01f}}},
              {OCHRE_EFFECT_CROSSHATCH, {.crosshatch = {0.2f}}}, {OCHRE_EFFECT_GRAYSCALE, {.grayscale = 0.5f}});
    ochre_cut_camera(stage->gfx);
    render_spot(stage, 2, 0, 0.25f, 0);
    assert_int_equal(stage_pixel(stage, 32, 32)[3], 255);
    assert_int_equal(stage_pixel(stage, 2, 2)[3], 0);
    /* The glow is seen through, and as bright as its alpha lets it be. */
    const uint8_t *glow = stage_pixel(stage, 46, 32);
    assert_true(glow[3] > 0 && glow[3] < 128 && glow[0] > 250);
}

static void light_that_is_not_a_number_spreads_nowhere(void **state)
{
    stage *stage = *state;
    if (!OCHRE_SHADERC) skip();
    ochre_effect_shader poison;
    assert_ok(ochre_effect_shader_create(stage->gfx,
                                         "vec4 ochre_effect(vec2 pixel) {\n"
                                         "    vec4 nan = vec4(uintBitsToFloat(0x7fc00000u + uint(pixel.x)));\n"
                                         "    return pixel == vec2(8.5) ? nan : ochre_source(pixel);\n"
                                         "}",
                                         NULL, &poison));
    turn_everything_on(stage);
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL);
    set_stack(stage, {OCHRE_EFFECT_CUSTOM, {.custom = {poison}}}, {OCHRE_EFFECT_BLOOM, {.bloom = {1, 1}}},
              {OCHRE_EFFECT_BLUR, {.blur = 100}});
    for (int frame = 0; frame < 2; frame++) {
        stage_rectangle(stage, GREY(0.5f), -2, -2, 2, 2, 0);
        assert_true(isfinite(render_spot(stage, 1e30f, 0.8f, PIXEL, 1).total));
        assert_near(stage_light(stage, 10, 10).r, 0.5, 0.03);
    }
}

static void texels_that_are_not_finite_spread_through_neither_bloom_nor_history(void **state)
{
    stage *stage = *state;
    float texels[] = {NAN, NAN, NAN, 1, INFINITY, -INFINITY, NAN, 1};
    ochre_material_desc desc = unlit_desc(WHITE);
    assert_ok(ochre_texture_create(stage->gfx, &(ochre_image){2, 1, OCHRE_RGBA32F, .pixels = texels}, NULL,
                                   &desc.maps[OCHRE_MAP_BASE_COLOR].texture));
    ochre_material poisoned = stage_material(stage, &desc);
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL, view.bloom.strength = 0.3f);
    for (int frame = 0; frame < 3; frame++) {
        stage_rectangle(stage, GREY(0.5f), -2, -2, 2, 2, 0);
        if (frame < 2) ochre_draw_mesh(stage->gfx, stage->quad, poisoned, placed_at(0.8f, 0.8f, 1, 4 * PIXEL));
        stage_render(stage);
        assert_true(isfinite(stage_spread(stage).total));
        assert_near(stage_light(stage, 4, 60).g, 0.5, 0.01);
    }
    assert_near(stage_light(stage, 57, 6).g, 0.5, 0.01);
}

/* Straight alpha: wherever anything shows, be it the object, its edge or its glow, it is pure red. */
static void bloom_and_anti_aliasing_leave_no_fringe_on_a_clear_background(void **state)
{
    stage *stage = *state;
    for (ochre_antialiasing kind = OCHRE_ANTIALIASING_FXAA; kind <= OCHRE_ANTIALIASING_TEMPORAL; kind++) {
        edit_view(stage, view.antialiasing = kind, view.bloom.strength = 0.3f, view.background = (ochre_color){0});
        for (int frame = 0; frame < 4; frame++) {
            ochre_draw_mesh(stage->gfx, stage->sphere, stage_unlit(stage, (ochre_color){2, 0, 0, 1}),
                            placed_at(0, 0, 0, 0.4f));
            stage_render(stage);
        }
        assert_int_equal(stage_pixel(stage, 32, 32)[3], 255);
        assert_int_equal(stage_pixel(stage, 0, 0)[3], 0);
        for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
            const uint8_t *pixel = stage_pixel(stage, i % STAGE_SIDE, i / STAGE_SIDE);
            assert_true(pixel[3] == 0 || (pixel[0] > 250 && pixel[1] == 0 && pixel[2] == 0));
        }
    }
}

static void a_custom_effect_sees_the_picture_distances_and_its_inputs(void **state)
{
    stage *stage = *state;
    if (!OCHRE_SHADERC) skip();
    ochre_custom_effect custom = {.texture = stage_texture(stage, 1, 1, (const uint8_t[]){0, 0, 51, 255}, true),
                                  .parameters[7] = 3};
    assert_ok(ochre_effect_shader_create(stage->gfx,
                                         "float luminance(vec2 p) { return ochre_source(ochre_size() - p).r; }\n"
                                         "vec4 ochre_effect(vec2 pixel) {\n"
                                         "    return vec4(luminance(pixel), min(ochre_distance(pixel), 9),\n"
                                         "                ochre_texture(pixel).b * ochre_parameter(7), 1);\n"
                                         "}",
                                         "mirror", &custom.shader));
    set_stack(stage, {OCHRE_EFFECT_CUSTOM, {.custom = custom}});
    render_spot(stage, 0.5f, 0.5f, 0.25f, 1);
    assert_color(stage_light(stage, 16, 32), 0.5, 9, 0.6, 0.01);
    assert_color(stage_light(stage, 48, 32), 0, 4, 0.6, 0.01);

    /* Every pixel samples past the corner of a target, which does not tile, and whose blue texel is there. */
    ochre_target target;
    assert_ok(ochre_target_create(stage->gfx, &(ochre_target_desc){0, 2, 1, .format = OCHRE_TARGET_HDR}, &target));
    ochre_target_begin(stage->gfx, target);
    ochre_draw_rect(stage->gfx, (ochre_rect){1, 0, 1, 1}, (ochre_color){0, 0, 1, 1});
    ochre_target_end(stage->gfx);
    custom.texture = ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_COLOR);
    set_stack(stage, {OCHRE_EFFECT_CUSTOM, {.custom = custom}});
    render_spot(stage, 0.5f, 0.5f, 0.25f, 1);
    assert_near(stage_light(stage, 16, 32).b, 3, 0.01);
    ochre_effect_shader_destroy(stage->gfx, custom.shader);
    render_spot(stage, 0.5f, 0.5f, 0.25f, 1);
    assert_color(stage_light(stage, 48, 32), 0.5, 0.5, 0.5, 0.01);

    const char *broken = "vec4 ochre_effect(vec2 pixel) {\n    return tint;\n}";
    assert_int_equal(ochre_effect_shader_create(stage->gfx, broken, "a.glsl", &custom.shader), OCHRE_ERROR_SHADER);
    assert_logged(&stage->host, "a.glsl:2");
    assert_int_equal(ochre_effect_shader_create(stage->gfx, "", NULL, &custom.shader), OCHRE_ERROR_SHADER);
    assert_logged(&stage->host, "must define vec4 ochre_effect");
}

#define assert_refused(stage, words, ...)                                                                              \
    do {                                                                                                               \
        edit_view(stage, view.exposure = 2, __VA_ARGS__);                                                              \
        assert_logged(&(stage)->host, words);                                                                          \
        assert_near(ochre_get_view((stage)->gfx).exposure, 1, 0);                                                      \
    } while (0)

static void bad_settings_are_named_and_refused(void **state)
{
    stage *stage = *state;
    assert_refused(stage, "bloom.strength", view.bloom.strength = NAN);
    assert_refused(stage, "occlusion.radius", view.occlusion.radius = -1);
    assert_refused(stage, "depth_of_field.radius", view.depth_of_field.radius = 1e9f);
    assert_refused(stage, "god_rays.samples", view.god_rays.samples = UINT32_MAX);
    assert_refused(stage, "lens.distortion", view.lens.distortion = 2);
    assert_refused(stage, "effect_count", view.effect_count = OCHRE_MAX_EFFECTS + 1);
    assert_refused(stage, "two tone mappers", view.effect_count = 2);
    assert_refused(stage, "ochre_effect_type", view.effect_count = 1, view.effects[0].type = (ochre_effect_type)99);
    assert_refused(stage, "lut.table", view.lut.table = stage_texture(stage, 1, 1, (const uint8_t[4]){0}, true));
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
}

static void every_effect_runs_on_an_empty_frame_of_one_pixel(void **state)
{
    stage *stage = *state;
    assert_ok(ochre_resize(stage->gfx, 1, 1));
    turn_everything_on(stage);
    edit_view(stage, view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL, view.grain = 0);
    stage_render(stage);
    stage_render(stage);
    assert_memory_equal(stage_pixel(stage, 0, 0), ((const uint8_t[]){0, 0, 0, 255}), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(bloom_adds_its_share_of_what_is_past_the_threshold),
        stage_test(bloom_scales_with_the_height),
        stage_test(ghosts_lie_opposite_the_light),
        stage_test(a_blur_is_a_gaussian_that_scales_with_the_height),
        stage_test(a_focused_plane_stays_sharp_and_leaks_nothing_behind_it),
        stage_test(a_point_out_of_focus_becomes_an_even_disc),
        stage_test(a_blurred_foreground_spills_over_what_is_sharp),
        stage_test(god_rays_run_from_a_gap_away_from_the_sun),
        stage_test(a_lens_bends_and_splits_about_the_centre),
        stage_test(an_outline_follows_silhouettes_steps_and_creases),
        stage_test(the_order_of_the_stack_matters),
        stage_test(alpha_survives_every_effect),
        stage_test(light_that_is_not_a_number_spreads_nowhere),
        stage_test(texels_that_are_not_finite_spread_through_neither_bloom_nor_history),
        stage_test(bloom_and_anti_aliasing_leave_no_fringe_on_a_clear_background),
        stage_test(a_custom_effect_sees_the_picture_distances_and_its_inputs),
        stage_test(bad_settings_are_named_and_refused),
        stage_test(every_effect_runs_on_an_empty_frame_of_one_pixel),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
