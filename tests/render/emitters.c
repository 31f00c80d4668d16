/* How emitters give birth to particles and move them. */
#include "support/attachments.h"
#include "support/particles.h"

/* Its particles are red, two pixels across, and last two seconds. */
static ochre_emitter_desc steady_desc(void)
{
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.rate = 0;
    desc.lifetime = 2;
    desc.velocity = ochre_v3(0, 0, 0);
    desc.keys[0] = (ochre_life_key){0, 2 * PIXEL, RED};
    desc.key_count = 1;
    return desc;
}

static ochre_emitter make_emitter(stage *stage, const ochre_emitter_desc *desc, uint32_t burst)
{
    ochre_emitter emitter;
    assert_ok(ochre_emitter_create(stage->gfx, desc, &emitter));
    ochre_emitter_burst(stage->gfx, emitter, burst);
    return emitter;
}

/* The area comes back as a count of particles. */
static blot look_at(stage *stage, ochre_emitter emitter)
{
    ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ADDITIVE);
    ochre_draw_emitter(stage->gfx, emitter, &style);
    stage_render(stage);
    blot seen = measure_blot(stage);
    seen.area /= 4 * PIXEL * PIXEL;
    return seen;
}

static void motion_is_exact_for_any_step(void **state)
{
    stage *stage = *state;
    for (int damping = 0; damping <= 2; damping += 2) {
        for (int steps = 1; steps <= 50; steps *= 50) {
            ochre_emitter_desc desc = steady_desc();
            desc.position = ochre_v3(-0.8f, 0, 0);
            desc.velocity = ochre_v3(1.5f, 1, 0);
            desc.gravity = ochre_v3(0, -3, 0);
            desc.damping = (float)damping;
            ochre_emitter emitter = make_emitter(stage, &desc, 1);
            for (int i = 0; i < steps; i++)
                ochre_emitter_advance(stage->gfx, emitter, 1 / (float)steps);
            blot seen = look_at(stage, emitter);
            double coast = (1 - exp(-2)) / 2;
            assert_near(seen.x, damping ? -0.8 + 1.5 * coast : 0.7, PIXEL / 2);
            assert_near(seen.y, damping ? (1 + 1.5) * coast - 1.5 : -0.5, PIXEL / 2);
        }
    }
}

static void births_follow_the_rate_and_deaths_the_lifetime(void **state)
{
    stage *stage = *state;
    ochre_emitter_desc desc = steady_desc();
    desc.rate = 10.3f;
    desc.capacity = 32;
    ochre_emitter emitter = make_emitter(stage, &desc, 0);
    assert_near(look_at(stage, emitter).area, 0, 0);
    for (int i = 0; i < 60; i++)
        ochre_emitter_advance(stage->gfx, emitter, 1 / 60.0f);
    assert_near(look_at(stage, emitter).area, 10, 0.01);
    /* By 10 s there have been 103 births, and by 8 s 82. */
    ochre_emitter_advance(stage->gfx, emitter, 9.01f);
    assert_near(look_at(stage, emitter).area, 21, 0.01);
    ochre_emitter_burst(stage->gfx, emitter, 1000);
    assert_near(look_at(stage, emitter).area, 32, 0.01);

    desc.rate = 0;
    assert_ok(ochre_emitter_update(stage->gfx, emitter, &desc));
    ochre_emitter_advance(stage->gfx, emitter, 2.1f);
    assert_near(look_at(stage, emitter).area, 0, 0);
    assert_int_equal(ochre_get_stats(stage->gfx).particles, 0);
}

static void shapes_spread_and_variations_have_the_right_means(void **state)
{
    stage *stage = *state;
    enum {
        COUNT = 4000
    };
    /* The mean of x * x + y * y in a unit ball, cube and level disc. */
    const double mean_squares[] = {2.0 / 5, 2.0 / 3, 1.0 / 4};
    ochre_emitter_desc desc = steady_desc();
    desc.capacity = COUNT;
    desc.extent = ochre_v3(0.9f, 0.9f, 0.9f);
    for (desc.shape = 0; desc.shape <= OCHRE_EMITTER_DISC; desc.shape++)
        assert_near(look_at(stage, make_emitter(stage, &desc, COUNT)).mean_square / 0.81, mean_squares[desc.shape],
                    0.02);

    desc = steady_desc();
    desc.capacity = COUNT;
    desc.velocity = ochre_v3(0.8f, 0, 0);
    desc.spread = OCHRE_PI / 2;
    desc.speed_variation = 0.5f;
    desc.lifetime_variation = 1;
    ochre_emitter emitter = make_emitter(stage, &desc, COUNT);
    ochre_emitter_advance(stage->gfx, emitter, 1);
    blot seen = look_at(stage, emitter);
    assert_near(seen.area / COUNT, 0.5, 0.03);
    assert_near(seen.x, 0.8 * 0.5 * 0.75, 0.02);
    assert_near(seen.y, 0, 0.03);
}

static void a_moving_emitter_leaves_an_even_trail(void **state)
{
    stage *stage = *state;
    ochre_emitter_desc desc = steady_desc();
    desc.position.x = -0.75f;
    ochre_emitter emitter = make_emitter(stage, &desc, 0);
    ochre_emitter_advance(stage->gfx, emitter, 1);
    desc.position.x = 0.75f;
    desc.rate = 3;
    assert_ok(ochre_emitter_update(stage->gfx, emitter, &desc));
    ochre_emitter_advance(stage->gfx, emitter, 1);
    assert_near(look_at(stage, emitter).area, 3, 0.01);
    for (int i = 0; i < 3; i++)
        assert_seen(stage, -0.25f + 0.5f * (float)i, 0, 1, 0, 0);
}

static void size_colour_frame_and_stretch_follow_life(void **state)
{
    stage *stage = *state;
    ochre_emitter_desc desc = steady_desc();
    desc.keys[1] = (ochre_life_key){0.5f, 0.25f, RED};
    desc.keys[2] = (ochre_life_key){1, 0.75f, GREEN};
    desc.key_count = 3;
    desc.columns = desc.rows = 2;
    ochre_emitter emitter = make_emitter(stage, &desc, 1);
    ochre_emitter_advance(stage->gfx, emitter, 1.5f);
    assert_near(look_at(stage, emitter).area * 4 * PIXEL * PIXEL, 0.5 * 0.5 * 0.5, 1e-3);
    assert_seen(stage, 0, 0, 0.5, 0.5, 0);

    desc.keys[0] = (ochre_life_key){0, 0.25f, WHITE};
    desc.key_count = 1;
    desc.velocity = ochre_v3(0, 0.1f, 0);
    desc.stretch = 10;
    emitter = make_emitter(stage, &desc, 1);
    ochre_emitter_advance(stage->gfx, emitter, 1.25f);
    ochre_particle_style style = quadrants(stage);
    ochre_draw_emitter(stage->gfx, emitter, &style);
    ochre_emitter_destroy(stage->gfx, emitter);
    stage_render(stage);
    assert_seen(stage, 0, 0.7f, 0, 0, 1);
    assert_seen(stage, 0, 0.8f, 0, 0, 0);
    assert_seen(stage, 0.2f, 0.1f, 0, 0, 0);
}

static void a_seed_decides_every_pixel(void **state)
{
    stage *stage = *state;
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.rate = 5000;
    desc.spread = OCHRE_PI;
    desc.size_variation = 0.5f;
    ochre_image first = {0};
    for (int i = 0; i < 3; i++) {
        desc.seed = i == 2;
        ochre_emitter emitter = make_emitter(stage, &desc, 0);
        ochre_emitter_advance(stage->gfx, emitter, 1);
        look_at(stage, emitter);
        if (i == 0) first = stage_keep_light(stage);
        if (i == 1) assert_int_equal(stage_count_differences(stage, &first, 0), 0);
    }
    assert_true(stage_count_differences(stage, &first, 0.01f) > 1000);
    ochre_image_free(&first);
}

static void a_frame_that_is_drawn_twice_advances_once(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){.exact = true});
    void *own = stage;
    stage_reset(&own);
    ochre_emitter_desc desc = steady_desc();
    desc.velocity = ochre_v3(0.5f, 0, 0);
    ochre_emitter emitter = make_emitter(stage, &desc, 1);
    ochre_emitter_advance(stage->gfx, emitter, 1);
    ochre_material_desc pane = unlit_desc((ochre_color){0, 0, 0, 0.1f});
    pane.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_material material = stage_material(stage, &pane);
    for (int i = 0; i < 20; i++)
        ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, -1, 4));
    assert_near(look_at(stage, emitter).x, 0.5, PIXEL / 2);
    assert_int_equal(ochre_get_stats(stage->gfx).waits, 2);
    stage_close(stage);
}

static void bad_input_is_reported(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_emitter emitter;
    assert_int_equal(ochre_emitter_create(gfx, &(ochre_emitter_desc){0}, &emitter), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_emitter_default");
    ochre_emitter_desc desc = ochre_emitter_default();
    desc.rate = 1e30f;
    assert_int_equal(ochre_emitter_create(gfx, &desc, &emitter), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "past the limit");
    desc = ochre_emitter_default();
    emitter = make_emitter(stage, &desc, 0);
    desc.keys[0].at = 2;
    assert_int_equal(ochre_emitter_update(gfx, emitter, &desc), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "keys");
    assert_near(ochre_emitter_get(gfx, emitter)->keys[0].at, 0, 0);
    ochre_emitter_advance(gfx, emitter, -1);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "-1 seconds");
    ochre_emitter_destroy(gfx, emitter);
    ochre_draw_emitter(gfx, emitter, NULL);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "destroyed");
}

/* Red is nearest to the first camera. Blue lies just behind green, and is drawn after it as a part of the same effect.
 */
static void each_camera_sees_the_nearer_emitter_in_front(void **state)
{
    stage *stage = *state;
    const ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ALPHA);
    const ochre_color colors[] = {{1, 0, 0, 0.5f}, {0, 1, 0, 0.5f}, {0, 0, 1, 0.5f}};
    const float depths[] = {1, -1, -1.1f};
    ochre_target target = make_target(stage, (ochre_target_desc){NULL, 8, 8, 2, OCHRE_TARGET_HDR});
    begin_plain(stage, target, (ochre_color){0, 0, 0, 1});
    ochre_set_cameras(stage->gfx, (ochre_camera[]){{.position = {0, 0, 5}}, {{0, 0, -5}, .ortho_half_height = 1}}, 2);
    for (uint32_t i = 0; i < 3; i++) {
        ochre_emitter_desc desc = steady_desc();
        desc.position.z = depths[i];
        desc.keys[0] = (ochre_life_key){0, 4, colors[i]};
        ochre_draw_emitter(stage->gfx, make_emitter(stage, &desc, i ? 1 : 2), &style);
    }
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));
    ochre_image image = read_attachment(stage, target, OCHRE_ATTACHMENT_COLOR);
    const ochre_color *middle = (const ochre_color *)image.pixels + 36;
    assert_color(middle[0], 0.75, 0.0625, 0.125, HALF_ERROR);
    assert_color(middle[64], 0.1875, 0.25, 0.5, HALF_ERROR);
    ochre_image_free(&image);
    ochre_target_destroy(stage->gfx, target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(motion_is_exact_for_any_step),
        stage_test(births_follow_the_rate_and_deaths_the_lifetime),
        stage_test(shapes_spread_and_variations_have_the_right_means),
        stage_test(a_moving_emitter_leaves_an_even_trail),
        stage_test(size_colour_frame_and_stretch_follow_life),
        stage_test(a_seed_decides_every_pixel),
        stage_test(a_frame_that_is_drawn_twice_advances_once),
        stage_test(bad_input_is_reported),
        stage_test(each_camera_sees_the_nearer_emitter_in_front),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
