/* Light from all round, the background, and tone mapping. */
#include "base/common.h"
#include "support/scenery.h"

enum {
    WIDTH = 256,
    HEIGHT = 128,
};

typedef ochre_color radiance_function(ochre_vec3 direction);

/* The middle is +X, and a viewer who faces it has +Z on the right. */
static ochre_environment paint_panorama(stage *stage, radiance_function *radiance)
{
    static ochre_color texels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            float polar = OCHRE_PI * ((float)y + 0.5f) / HEIGHT;
            float turn = 2 * OCHRE_PI * (((float)x + 0.5f) / WIDTH - 0.5f);
            texels[y][x] = radiance(ochre_v3(sinf(polar) * cosf(turn), cosf(polar), sinf(polar) * sinf(turn)));
        }
    }
    ochre_environment environment;
    ochre_image image = {WIDTH, HEIGHT, OCHRE_RGBA32F, .pixels = texels};
    assert_ok(ochre_environment_create(stage->gfx, &image, NULL, &environment));
    return environment;
}

static void draw_ball(stage *stage, float roughness, float metallic)
{
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = roughness;
    desc.metallic = metallic;
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, &desc), placed_at(0, 0, 0, 2));
}

static void set_background(stage *stage, ochre_color color, bool show_environment)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = color;
    view.show_environment = show_environment;
    ochre_set_view(stage->gfx, &view);
}

static void a_white_furnace_returns_one(void **state)
{
    stage *stage = *state;
    ochre_environment uniform;
    ochre_image white = {1, 1, .pixels = (uint8_t[]){255, 255, 255, 255}};
    assert_ok(ochre_environment_create(stage->gfx, &white, NULL, &uniform));
    set_background(stage, WHITE, true);
    for (int panorama = 0; panorama < 2; panorama++) {
        ochre_set_ambient(stage->gfx, panorama ? ochre_v3(9, 9, 9) : ochre_v3(1, 1, 1));
        if (panorama) ochre_set_environment(stage->gfx, uniform, 1, 0);
        for (int i = 0; i < 33; i++) {
            draw_ball(stage, (float)(i % 11) / 10, (float)(i % 3) / 2);
            stage_render(stage);
            assert_int_equal(stage_count_red(stage, 0.98f), STAGE_SIDE * STAGE_SIDE);
            assert_int_equal(stage_count_red(stage, 1.02f), 0);
        }
    }
}

static ochre_color compass(ochre_vec3 direction)
{
    return (ochre_color){1 + direction.x, 1 + direction.y, 1 + direction.z, 1};
}

/* Light of 1 + d gives a matte surface 1 + 2n / 3. */
static void a_panorama_is_oriented_and_rotates(void **state)
{
    stage *stage = *state;
    ochre_environment environment = paint_panorama(stage, compass);
    set_background(stage, WHITE, true);
    ochre_resize(stage->gfx, 33, 33);
    const ochre_vec3 eyes[] = {{5, 0, 0}, {-5, 0, 0}, {0, 0, 5}, {0, 5, 0}, {3, -4, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(eyes); i++) {
        float rotation = (float)(i % 2);
        ochre_vec3 back = ochre_mat4_direction(ochre_mat4_rotate(-rotation, ochre_v3(0, 1, 0)), eyes[i / 2]);
        back = ochre_vec3_normalize(back);
        ochre_set_environment(stage->gfx, environment, 0.5f, rotation);
        stage_look(stage, eyes[i / 2], ochre_v3(0, 0, 0));
        const float shares[] = {-1, 1, 2.0f / 3};
        for (int shown = 0; shown < 3; shown++) {
            if (shown == 1) draw_ball(stage, 0, 1);
            if (shown == 2) ochre_draw_mesh(stage->gfx, stage->sphere, stage_matte(stage), ochre_mat4_identity());
            stage_render(stage);
            ochre_color expected = compass(ochre_vec3_scale(back, shares[shown]));
            assert_color(stage_light(stage, 16, 16), expected.r / 2, expected.g / 2, expected.b / 2, 0.02);
        }
    }
}

static ochre_vec3 sun_direction;
static double sun_illuminance;

/* A few texels far past what a half float holds, and some that are not numbers. */
static ochre_color bright_sun(ochre_vec3 direction)
{
    const float radiance = 5e6f;
    if (direction.y < -0.9999f) return (ochre_color){NAN, NAN, NAN, 1};
    if (ochre_vec3_dot(direction, sun_direction) < 0.9997f) return (ochre_color){0, 0, 0, 1};
    sun_illuminance += radiance * hypotf(direction.x, direction.z) * 2 * OCHRE_PI * OCHRE_PI / (WIDTH * HEIGHT);
    return (ochre_color){radiance, radiance, radiance, 1};
}

static double mean_over_ball(stage *stage, float roughness)
{
    draw_ball(stage, roughness, 1);
    stage_render(stage);
    double sum = 0;
    for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++)
        sum += stage_light(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE).r;
    return sum / (OCHRE_PI * 32 * 32);
}

static void a_very_bright_sun_keeps_its_energy(void **state)
{
    stage *stage = *state;
    const ochre_vec3 directions[] = {{0, 0, 1}, {1, 1, 1}, {0.3f, 0.8f, -0.5f}, {0, 1, 0.1f}};
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        sun_direction = ochre_vec3_normalize(directions[i]);
        sun_illuminance = 0;
        ochre_environment environment = paint_panorama(stage, bright_sun);
        ochre_set_environment(stage->gfx, environment, (float)(OCHRE_PI / sun_illuminance), 0);
        ochre_set_camera(stage->gfx, &(ochre_camera){ochre_vec3_scale(sun_direction, 5), .ortho_half_height = 1});
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_matte(stage), placed_at(0, 0, 0, 2));
        stage_render(stage);
        assert_near(stage_light(stage, 32, 32).r, 1, 0.04);

        /* A ball shows every direction equally, so one that is nearly a mirror sends back a quarter. */
        assert_near(mean_over_ball(stage, 0.2f), 0.25, 0.02);
        assert_near(mean_over_ball(stage, 0.25f), 0.25, 0.02);

        /* A rougher one sends back more, as it does of a directional light. */
        double of_panorama = mean_over_ball(stage, 0.4f);
        ochre_set_environment(stage->gfx, environment, 0, 0);
        ochre_add_light(stage->gfx, &(ochre_light){.color = {OCHRE_PI, OCHRE_PI, OCHRE_PI},
                                                   .direction = ochre_vec3_scale(sun_direction, -1)});
        double of_light = mean_over_ball(stage, 0.4f);
        assert_near(of_panorama / of_light, 1, 0.04);
        ochre_environment_destroy(stage->gfx, environment);
    }
}

static void environments_load_and_go(void **state)
{
    stage *stage = *state;
    const char *path = test_scratch_path("grey.png");
    assert_ok(ochre_image_save(NULL, &(ochre_image){1, 1, .pixels = (uint8_t[]){128, 128, 128, 255}}, path));
    ochre_environment grey;
    assert_int_equal(ochre_environment_load(stage->gfx, path, &(ochre_environment_desc){100}, &grey),
                     OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "power of two");
    assert_ok(ochre_environment_load(stage->gfx, path, &(ochre_environment_desc){16}, &grey));
    ochre_set_environment(stage->gfx, grey, 1, 0);
    ochre_set_ambient(stage->gfx, ochre_v3(0.5f, 0.5f, 0.5f));
    for (int destroyed = 0; destroyed < 2; destroyed++) {
        draw_ball(stage, 0.5f, 0);
        stage_render(stage);
        assert_near(stage_red_at(stage, 0, 0), destroyed ? 0.5 : 0.2159, 0.003);
        ochre_environment_destroy(stage->gfx, grey);
    }
    ochre_set_environment(stage->gfx, grey, 1, 0);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "destroyed");
}

static void set_tonemap(stage *stage, ochre_tonemap tonemap, float exposure)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.tonemap = tonemap;
    view.exposure = exposure;
    ochre_set_view(stage->gfx, &view);
}

static void the_background_is_exact_or_transparent(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_unlit(stage, ochre_rgb(200, 17, 99));
    set_tonemap(stage, OCHRE_TONEMAP_ACES, 3);
    set_background(stage, ochre_rgb(255, 1, 130), false);
    stage_render(stage);
    assert_memory_equal(stage_pixel(stage, 0, 0), ((uint8_t[]){255, 1, 130, 255}), 4);

    set_tonemap(stage, OCHRE_TONEMAP_NONE, 1);
    set_background(stage, (ochre_color){1, 1, 1, 0}, false);
    ochre_draw_mesh(stage->gfx, stage->quad, paint, ochre_mat4_identity());
    stage_render(stage);
    assert_int_equal(stage_pixel(stage, 15, 32)[3], 0);
    assert_near(stage_light(stage, 15, 32).a, 0, 0);
    assert_memory_equal(stage_pixel(stage, 16, 32), ((uint8_t[]){200, 17, 99, 255}), 4);
}

/* Worked out from the published formulas in double precision. */
static void tone_mappers_follow_their_formulas(void **state)
{
    stage *stage = *state;
    const ochre_vec3 colors[] = {{0.02f, 0.03f, 0.01f}, {0.18f, 0.18f, 0.18f}, {0.7f, 0.3f, 0.1f}, {6, 2, 0.5f}};
    const float expected[][4][3] = {
        {{26.5f, 39.4f, 2.1f}, {104.6f, 104.6f, 104.6f}, {212.2f, 139.4f, 69.3f}, {253.8f, 204.8f, 181.7f}},
        {{10.9f, 17.9f, 4.3f}, {91.4f, 91.4f, 91.4f}, {187.8f, 129.7f, 70.7f}, {253.8f, 233.8f, 195.2f}},
        {{37.0f, 51.0f, 18.9f}, {127.6f, 127.6f, 127.6f}, {193.1f, 153.4f, 109.0f}, {249.2f, 226.2f, 190.6f}},
        {{38.7f, 48.4f, 25.5f}, {117.6f, 117.6f, 117.6f}, {217.8f, 148.9f, 89.0f}, {255.0f, 255.0f, 187.5f}},
    };
    ochre_material_desc desc = unlit_desc((ochre_color){0, 0, 0, 1});
    for (int tonemap = 0; tonemap <= OCHRE_TONEMAP_NONE; tonemap++) {
        set_tonemap(stage, tonemap, 4);
        for (size_t i = 0; i < COUNT_OF(colors); i++) {
            desc.emissive = ochre_vec3_scale(colors[i], 0.25f);
            ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &desc), ochre_mat4_identity());
            stage_render(stage);
            assert_near(stage_red_at(stage, 0, 0), colors[i].x, 1e-3);
            for (int channel = 0; channel < 3; channel++)
                assert_near(stage_pixel(stage, 32, 32)[channel], expected[tonemap][i][channel], 0.75);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_white_furnace_returns_one),
        stage_test(a_panorama_is_oriented_and_rotates),
        stage_test(a_very_bright_sun_keeps_its_energy),
        stage_test(environments_load_and_go),
        stage_test(the_background_is_exact_or_transparent),
        stage_test(tone_mappers_follow_their_formulas),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
