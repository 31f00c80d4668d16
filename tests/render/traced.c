/* Traced pictures: how they build up, what they show beside light, and the denoiser. */
#include "support/traced.h"
#include "base/common.h"
#include "support/attachments.h"

enum {
    SIDE = 24
};

typedef struct corner {
    stage *stage;
    ochre_material walls, ball;
    float height;
} corner;

/* A ball on a floor before a wall, under the ambient light. */
static corner make_corner(stage *stage, uint32_t samples)
{
    stage_resize(stage, SIDE);
    stage_trace(stage, samples);
    stage_look(stage, ochre_v3(0, 1.5f, 2), ochre_v3(0, 0.3f, 0));
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    return (corner){stage, stage_grey(stage, 0.7f), stage_grey(stage, 0.3f), 0.5f};
}

static void draw_corner(const corner *scene)
{
    stage *stage = scene->stage;
    ochre_draw_mesh(stage->gfx, stage->plane, scene->walls, placed_at(0, 0, 0, 8));
    ochre_draw_mesh(stage->gfx, stage->quad, scene->walls, placed_at(0, 0, -1, 8));
    ochre_draw_mesh_with(stage->gfx, stage->sphere, scene->ball, placed_at(0, scene->height, 0, 1),
                         &(ochre_draw_options){.id = 5});
}

static uint32_t render_corner(const corner *scene)
{
    draw_corner(scene);
    stage_render(scene->stage);
    return ochre_get_stats(scene->stage->gfx).traced_samples;
}

static void frames_add_up_to_the_bytes_of_one_and_stop_at_the_limit(void **state)
{
    stage *stage = *state;
    corner scene = make_corner(stage, 8);
    for (int denoises = 0; denoises < 2; denoises++) {
        stage_trace(stage, 8);
        EDIT_VIEW(stage, view.tracing.unbiased = !denoises);
        assert_int_equal(render_corner(&scene), 8);
        ochre_image whole = stage_keep_light(stage);
        scene.height++;
        render_corner(&scene);
        scene.height--;
        EDIT_VIEW(stage, view.tracing.samples = 3);
        for (uint32_t frame = 1; frame <= 4; frame++) {
            assert_int_equal(render_corner(&scene), MIN(3 * frame, 8));
            assert_int_equal(stage_count_differences(stage, &whole, 0) == 0, frame >= 3);
        }
        ochre_image_free(&whole);
    }
}

static void a_change_to_the_light_starts_again_and_one_after_it_does_not(void **state)
{
    stage *stage = *state;
    corner scene = make_corner(stage, 1);
    EDIT_VIEW(stage, view.tracing.sample_limit = 0);
    ochre_material_desc desc = *ochre_material_get(stage->gfx, scene.ball);
    render_corner(&scene);
    for (int change = 0; change < 6; change++) {
        EDIT_VIEW(stage, view.exposure *= 1.5f);
        ochre_set_time(stage->gfx, (float)change);
        assert_ok(ochre_material_update(stage->gfx, scene.ball, &desc));
        assert_int_equal(render_corner(&scene), 2);
        if (change == 0) scene.height += 1e-3f;
        if (change == 1) stage_look(stage, ochre_v3(0, 1.5f, 2), ochre_v3(0, 0.31f, 0));
        if (change == 2) ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 2));
        if (change == 3) desc.base_color.g = 0.1f;
        if (change == 4) EDIT_VIEW(stage, view.tracing.bounces = 3);
        if (change == 5) ochre_add_light(stage->gfx, &(ochre_light){.color = {1, 1, 1}, .direction = {0, -1, 0}});
        assert_ok(ochre_material_update(stage->gfx, scene.ball, &desc));
        assert_int_equal(render_corner(&scene), 1);
    }
    ochre_set_time(stage->gfx, 0);
}

static void each_camera_of_an_array_gets_its_own_picture_and_attachments(void **state)
{
    stage *stage = *state;
    corner scene = make_corner(stage, 4);
    const ochre_view view = ochre_get_view(stage->gfx);
    const ochre_camera cameras[] = {{{0, 0.5f, 3}, {0, 0.5f, 0}}, {{0, 4.5f, 0}, {0, 0, 0}}};
    ochre_target target =
        make_target(stage, (ochre_target_desc){NULL, SIDE, SIDE, COUNT_OF(cameras), OCHRE_TARGET_HDR});
    ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_ID);
    ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_DEPTH);
    ochre_target_begin(stage->gfx, target);
    ochre_set_view(stage->gfx, &view);
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    ochre_set_cameras(stage->gfx, cameras, COUNT_OF(cameras));
    draw_corner(&scene);
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));

    ochre_image colors = read_attachment(stage, target, OCHRE_ATTACHMENT_COLOR);
    ochre_image ids = read_attachment(stage, target, OCHRE_ATTACHMENT_ID);
    ochre_image depths = read_attachment(stage, target, OCHRE_ATTACHMENT_DEPTH);
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        size_t middle = (i * SIDE + SIDE / 2) * SIDE + SIDE / 2;
        assert_int_equal(((uint32_t *)ids.pixels)[middle], 5);
        assert_near(((float *)depths.pixels)[middle], 2.5 + (double)i, 0.03);
        ochre_set_camera(stage->gfx, &cameras[i]);
        render_corner(&scene);
        ochre_image layer = {SIDE, SIDE, .pixels = (ochre_color *)colors.pixels + i * SIDE * SIDE};
        assert_uint_in_range(stage_count_differences(stage, &layer, 0.002f), 0, 2);
    }
    ochre_image_free(&colors);
    ochre_image_free(&ids);
    ochre_image_free(&depths);
    ochre_target_destroy(stage->gfx, target);
}

typedef struct listener {
    int calls;
    float share;
} listener;

static void listen(void *user, float share)
{
    listener *heard = user;
    assert_true(share >= heard->share && share <= 1);
    *heard = (listener){heard->calls + 1, share};
}

static void long_work_reports_its_progress(void **state)
{
    stage *stage = *state;
    make_corner(stage, 512);
    stage_resize(stage, 128);
    EDIT_VIEW(stage, view.tracing.bounces = 1);
    if (ochre_get_device(stage->gfx)->software) stage_resize(stage, SIDE);
    listener heard = {0};
    ochre_set_progress(stage->gfx, listen, &heard);
    stage_render(stage);
    ochre_set_progress(stage->gfx, NULL, NULL);
    assert_true(heard.calls >= 4 && heard.share >= 0.75f);
}

/* An edge at twice the focus distance is blurred over the lens's own width, on the plane that is in focus. */
static void a_lens_blurs_what_is_out_of_focus(void **state)
{
    stage *stage = *state;
    stage_resize(stage, SIDE);
    stage_trace(stage, 64);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 2}, .fov_y = 2 * atanf(0.5f)});
    EDIT_VIEW(stage, view.tracing.aperture = 0.5f; view.depth_of_field.focus_distance = 2);
    for (int is_far = 0; is_far < 2; is_far++) {
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, WHITE), placed_at(10, 0, is_far ? -2 : 0, 20));
        stage_render(stage);
        for (uint32_t x = 0; x < SIDE; x++) {
            double chord = CLAMP((2 * (x + 0.5) / SIDE - 1) / (is_far ? 0.25 : 1e-6), -1, 1);
            assert_near(stage_mean_of(stage, x, 0, 1, SIDE).r,
                        1 - (acos(chord) - chord * sqrt(1 - chord * chord)) / OCHRE_PI, 0.015);
        }
    }
}

static void alpha_is_coverage_less_what_glass_lets_through(void **state)
{
    stage *stage = *state;
    stage_resize(stage, 16);
    stage_trace(stage, 64);
    EDIT_VIEW(stage, view.background = (ochre_color){0});
    ochre_material_desc parts[] = {unlit_desc(RED), unlit_desc((ochre_color){0, 1, 0, 0.3f}), clear_glass_desc(0)};
    parts[1].alpha_mode = OCHRE_ALPHA_BLEND;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        stage_pane(stage, &parts[i], stretched(ochre_v3(0.5f * (float)i - 0.75f, 1.0625f, 0), ochre_v3(0.5f, 2, 1)));
    stage_render(stage);
    const ochre_color expected[] = {{1, 0, 0, 1}, {0, 0.3f, 0, 0.3f}, {0, 0, 0, 0.04f}, {0}};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        assert_color(stage_mean_of(stage, 4 * i, 0, 4, 7), expected[i].r, expected[i].g, 0, 0.025);
        assert_near(stage_mean_of(stage, 4 * i, 0, 4, 7).a, expected[i].a, 0.025);
        assert_near(stage_mean_of(stage, 4 * i, 7, 4, 1).a, expected[i].a / 2, 0.05);
    }
}

static void shaders_decals_lines_and_particles_show(void **state)
{
    stage *stage = *state;
    stage_resize(stage, 16);
    stage_trace(stage, 1);
    ochre_material_desc desc = matte_desc();
    const char *source = "void ochre_edit_surface(ochre_point p, inout ochre_surface s) { s.base_color.g = 0.5; }";
    assert_ok(ochre_shader_create(stage->gfx, &(ochre_shader_desc){.source = source}, &desc.shader));
    stage_pane(stage, &desc, placed_at(0, 0, 0, 2));
    ochre_light sun = white_sun(ochre_v3(0, 0, -1));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_decal(stage->gfx, stage_matte(stage),
                     ochre_mat4_trs(ochre_v3(-0.5f, 0.5f, 0), ochre_quat_between(ochre_v3(0, 1, 0), ochre_v3(0, 0, 1)),
                                    ochre_v3(0.5f, 0.5f, 0.5f)),
                     BLUE);
    ochre_geometry line = {OCHRE_LINES, 2, (ochre_vec3[]){{-1, -0.56f, 1}, {0, -0.56f, 1}}};
    ochre_draw_mesh(stage->gfx, stage_mesh(stage, &line), stage_unlit(stage, RED), ochre_mat4_identity());
    ochre_draw_particles(stage->gfx, &(ochre_particle){{0.5f, -0.5f, 1}, 0, {0.5f, 0.5f}, GREEN}, 1,
                         &(ochre_particle_style){stage_texel(stage, 255, 255, 255, false)});
    stage_render(stage);
    assert_color(stage_color_at(stage, 0.5f, 0.5f), 1, 0.5, 1, 0.01);
    assert_color(stage_color_at(stage, -0.5f, 0.5f), 0, 0, 1, 0.01);
    assert_color(stage_color_at(stage, -0.5f, -0.56f), 1, 0, 0, 0.01);
    assert_color(stage_color_at(stage, 0.5f, -0.5f), 0, 1, 0, 0.01);
    ochre_shader_destroy(stage->gfx, desc.shader);
}

static double error_from(const stage *stage, const ochre_image *truth)
{
    const ochre_color *pixels = truth->pixels;
    double sum = 0;
    for (uint32_t i = 0; i < truth->width * truth->height; i++)
        sum += fabsf(stage_light(stage, i % truth->width, i / truth->width).r - pixels[i].r);
    return sum / (truth->width * truth->height);
}

/* A chequered floor under a roof, where few paths find the sky. */
static void render_under_roof(stage *stage, ochre_material floor)
{
    ochre_draw_mesh(stage->gfx, stage->quad, floor, placed_at(0, 0, 0, 2));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_grey(stage, 0), placed_at(0, 0, 2, 6));
    stage_render(stage);
}

static void the_denoiser_takes_out_noise_and_keeps_textures_and_energy(void **state)
{
    stage *stage = *state;
    stage_resize(stage, 32);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 1}, .ortho_half_height = 1});
    ochre_set_ambient(stage->gfx, ochre_v3(4, 4, 4));
    uint8_t texels[16 * 16 * 4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (i / 4 + i / 64) % 2 ? 255 : 150;
    ochre_material_desc desc = matte_desc();
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 16, 16, texels, true);
    desc.maps[OCHRE_MAP_BASE_COLOR].filter = OCHRE_FILTER_NEAREST;
    ochre_material floor = stage_material(stage, &desc);
    stage_trace(stage, 256);
    render_under_roof(stage, floor);
    float mean = stage_mean(stage).r;
    ochre_image truth = stage_keep_light(stage);
    stage_trace(stage, 4);
    render_under_roof(stage, floor);
    double noisy = error_from(stage, &truth);
    EDIT_VIEW(stage, view.tracing.unbiased = false);
    render_under_roof(stage, floor);
    assert_true(error_from(stage, &truth) < noisy / 5);
    assert_near(stage_mean(stage).r / mean, 1, 0.05);
    ochre_image_free(&truth);
}

static void bad_settings_are_named(void **state)
{
    stage *stage = *state;
    EDIT_VIEW(stage, view.light = (ochre_light_mode)9);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "ochre_light_mode");
    EDIT_VIEW(stage, view.tracing.bounces = OCHRE_MAX_BOUNCES + 1);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "bounces");
    EDIT_VIEW(stage, view.tracing.aperture = -1);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "aperture");
    ochre_add_light(stage->gfx, &(ochre_light){OCHRE_LIGHT_POINT, .radius = NAN});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "radius");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(frames_add_up_to_the_bytes_of_one_and_stop_at_the_limit),
        stage_test(a_change_to_the_light_starts_again_and_one_after_it_does_not),
        stage_test(each_camera_of_an_array_gets_its_own_picture_and_attachments),
        stage_test(long_work_reports_its_progress),
        stage_test(a_lens_blurs_what_is_out_of_focus),
        stage_test(alpha_is_coverage_less_what_glass_lets_through),
        stage_test(shaders_decals_lines_and_particles_show),
        stage_test(the_denoiser_takes_out_noise_and_keeps_textures_and_energy),
        stage_test(bad_settings_are_named),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
