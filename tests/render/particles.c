/* How particles are drawn. */
#include "support/particles.h"

static ochre_particle square_at(float x, float y, float z, float side, ochre_color color)
{
    return (ochre_particle){.position = {x, y, z}, .size = {side, side}, .color = color};
}

static void draw_one(stage *stage, ochre_particle one, ochre_particle_style style)
{
    ochre_draw_particles(stage->gfx, &one, 1, &style);
}

static void draw_wall(stage *stage, float z, float grey)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){grey, grey, grey, 1}),
                    placed_at(0, 0, z, 4));
}

static void blend_modes_follow_their_formulas_in_the_order_of_calls(void **state)
{
    stage *stage = *state;
    ochre_color color = {1, 0.5f, 0, 0.5f};
    draw_wall(stage, -1, 0.4f);
    for (int blend = 0; blend <= OCHRE_PARTICLES_MULTIPLY; blend++) {
        float x = 0.6f * (float)(blend - 1);
        draw_one(stage, square_at(x, 0.5f, 0, 0.4f, color), solid(stage, blend));
        draw_one(stage, square_at(x, -0.5f, 1, 0.4f, GREEN), solid(stage, OCHRE_PARTICLES_ALPHA));
        draw_one(stage, square_at(x, -0.5f, 0, 0.4f, color), solid(stage, blend));
    }
    stage_render(stage);
    assert_seen(stage, -0.6f, 0.5f, 0.7, 0.45, 0.2);
    assert_seen(stage, 0, 0.5f, 0.9, 0.65, 0.4);
    assert_seen(stage, 0.6f, 0.5f, 0.4, 0.3, 0.2);
    assert_seen(stage, -0.6f, -0.5f, 0.5, 0.75, 0);
    assert_seen(stage, 0, -0.5f, 0.5, 1.25, 0);
    assert_seen(stage, 0.6f, -0.5f, 0, 0.75, 0);
    assert_seen(stage, 0, 0, 0.4, 0.4, 0.4);
    assert_int_equal(ochre_get_stats(stage->gfx).particles, 9);
}

static void the_background_colour_is_covered_and_tinted(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = WHITE;
    ochre_set_view(stage->gfx, &view);
    draw_one(stage, square_at(-0.5f, 0, 0, 0.5f, (ochre_color){0, 0, 1, 0.5f}), solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_one(stage, square_at(0.5f, 0, 0, 0.5f, (ochre_color){1, 0.5f, 0.25f, 1}),
             solid(stage, OCHRE_PARTICLES_MULTIPLY));
    stage_render(stage);
    assert_seen(stage, -0.5f, 0, 0.5, 0.5, 1);
    assert_seen(stage, 0.5f, 0, 1, 0.5, 0.25);
}

static void geometry_hides_particles_and_soft_ones_fade_near_it(void **state)
{
    stage *stage = *state;
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        ochre_view view = ochre_get_view(stage->gfx);
        view.samples = samples;
        ochre_set_view(stage->gfx, &view);
        ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ALPHA);
        draw_wall(stage, 0, 0);
        draw_one(stage, square_at(-0.5f, 0.5f, -0.1f, 0.5f, RED), style);
        draw_one(stage, square_at(0.5f, 0.5f, 0.1f, 0.5f, RED), style);
        draw_one(stage, square_at(0, 0, 100, 9, GREEN), style);
        style.soft = 0.4f;
        draw_one(stage, square_at(-0.5f, -0.5f, 0.1f, 0.5f, RED), style);
        draw_one(stage, square_at(0.5f, -0.5f, 0.5f, 0.5f, RED), style);
        stage_render(stage);
        assert_seen(stage, -0.5f, 0.5f, 0, 0, 0);
        assert_seen(stage, 0.5f, 0.5f, 1, 0, 0);
        assert_seen(stage, -0.5f, -0.5f, 0.25, 0, 0);
        assert_seen(stage, 0.5f, -0.5f, 1, 0, 0);
    }
}

static void draw_pane(stage *stage, float z, ochre_color color, bool on_top)
{
    ochre_material_desc desc = unlit_desc(color);
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.no_depth_test = on_top;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &desc), placed_at(0, 0, z, 4));
}

static void particles_lie_among_transparent_surfaces(void **state)
{
    stage *stage = *state;
    draw_wall(stage, -1, 0.8f);
    draw_pane(stage, 0.5f, (ochre_color){0, 0, 1, 0.5f}, false);
    draw_pane(stage, -0.5f, (ochre_color){0, 1, 0, 0.5f}, false);
    for (int blend = 0; blend <= OCHRE_PARTICLES_MULTIPLY; blend++)
        for (int place = -1; place <= 1; place++)
            draw_one(stage,
                     square_at(0.6f * (float)place, 0.6f * (float)(blend - 1), 0.75f * (float)place, 0.4f,
                               (ochre_color){1, 0, 0, 0.5f}),
                     solid(stage, blend));
    stage_render(stage);
    assert_seen(stage, 0.3f, 0.3f, 0.2, 0.45, 0.7);
    /* Behind both, between them and in front: covering, adding and multiplying. */
    assert_seen(stage, -0.6f, -0.6f, 0.225, 0.35, 0.6);
    assert_seen(stage, 0, -0.6f, 0.35, 0.225, 0.6);
    assert_seen(stage, 0.6f, -0.6f, 0.6, 0.225, 0.35);
    assert_seen(stage, -0.6f, 0, 0.325, 0.45, 0.7);
    assert_seen(stage, 0, 0, 0.45, 0.45, 0.7);
    assert_seen(stage, 0.6f, 0, 0.7, 0.45, 0.7);
    assert_seen(stage, -0.6f, 0.6f, 0.2, 0.35, 0.6);
    assert_seen(stage, 0, 0.6f, 0.2, 0.225, 0.6);
    assert_seen(stage, 0.6f, 0.6f, 0.2, 0.225, 0.35);

    /* A soft one that is a quarter of its fade in front is three quarters behind. */
    ochre_particle_style soft = solid(stage, OCHRE_PARTICLES_ALPHA);
    soft.soft = 0.4f;
    draw_pane(stage, 0, GREEN, false);
    draw_one(stage, square_at(0, 0, 0.1f, 0.4f, RED), soft);
    stage_render(stage);
    assert_seen(stage, 0, 0, 0.25, 0.75, 0);

    /* What is on top covers a nearer particle, and a solid layer hides those behind it and the layers there. */
    draw_pane(stage, -0.9f, (ochre_color){0, 0, 1, 0.5f}, true);
    draw_pane(stage, 0, GREEN, false);
    draw_pane(stage, -0.5f, WHITE, false);
    draw_one(stage, square_at(-0.5f, 0, 0.5f, 0.4f, RED), solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_one(stage, square_at(0.5f, 0, -0.75f, 0.4f, RED), solid(stage, OCHRE_PARTICLES_ALPHA));
    stage_render(stage);
    assert_seen(stage, -0.5f, 0, 0.5, 0, 0.5);
    assert_seen(stage, 0.5f, 0, 0, 0.5, 0.5);
}

static void glass_tints_the_particles_behind_it(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = matte_desc();
    glass.base_color = (ochre_color){1, 0.5f, 0.25f, 1};
    glass.transmission = 1;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &glass), placed_at(0, 0, 0, 4));
    draw_one(stage, square_at(-0.5f, 0, -0.5f, 0.4f, WHITE), solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_one(stage, square_at(0.5f, 0, 0.5f, 0.4f, WHITE), solid(stage, OCHRE_PARTICLES_ALPHA));
    stage_render(stage);
    assert_seen(stage, -0.5f, 0, 1, 0.5, 0.25);
    assert_seen(stage, 0.5f, 0, 1, 1, 1);
}

static void temporal_antialiasing_keeps_sparks_bright_and_edges_smooth(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    ochre_set_view(stage->gfx, &view);
    ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ALPHA);
    ochre_material black = stage_unlit(stage, (ochre_color){0, 0, 0, 1});
    ochre_material green = stage_unlit(stage, GREEN);
    for (int frame = 0; frame <= 20; frame++) {
        /* A black block whose right side halves a column of pixels, before a green particle and a green mesh. */
        ochre_draw_mesh(stage->gfx, stage->quad, black, placed_at(-0.25f + PIXEL / 2, -0.5f, 0.5f, 0.5f));
        draw_one(stage, square_at(0, -0.375f, 0, 0.25f, GREEN), style);
        ochre_draw_mesh(stage->gfx, stage->quad, green, placed_at(0, -0.625f, 0, 0.25f));
        draw_one(stage, square_at((float)(frame - 20) * PIXEL, 0.5f, 0, 2 * PIXEL, RED), style);
        stage_render(stage);
        assert_near(stage_light(stage, 32, 44).g, stage_light(stage, 32, 52).g, 0.02);
    }
    assert_near(stage_light(stage, 32, 44).g, 0.5, 0.25);
    assert_near(stage_light(stage, 30, 16).r, 0, 0.01);
    assert_near(stage_light(stage, 31, 16).r, 1, 0.01);
    assert_near(stage_light(stage, 32, 16).r, 1, 0.01);
}

static void textures_turn_counter_clockwise_and_regions_pick_a_part(void **state)
{
    stage *stage = *state;
    ochre_particle three[] = {square_at(-0.5f, 0.5f, 0, 0.8f, WHITE), square_at(0.5f, 0.5f, 0, 0.8f, WHITE),
                              square_at(0, -0.5f, 0, 0.8f, WHITE)};
    three[1].rotation = OCHRE_PI / 2;
    three[2].region = (ochre_vec4){0, 0.5f, 0.5f, 1};
    ochre_particle_style style = quadrants(stage);
    ochre_draw_particles(stage->gfx, three, 3, &style);
    ochre_texture_destroy(stage->gfx, style.texture);
    ochre_wait(stage->gfx);
    stage_render(stage);
    assert_seen(stage, -0.7f, 0.7f, 1, 0, 0);
    assert_seen(stage, -0.3f, 0.7f, 0, 1, 0);
    assert_seen(stage, 0.3f, 0.3f, 1, 0, 0);
    assert_seen(stage, 0.3f, 0.7f, 0, 1, 0);
    assert_seen(stage, -0.3f, -0.2f, 0, 0, 1);
    assert_seen(stage, 0.3f, -0.8f, 0, 0, 1);
}

static void area_follows_size_and_distance_even_below_a_pixel(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 1}, .fov_y = OCHRE_PI / 2});
    draw_one(stage, square_at(1, 0.5f, -3, 2, RED), solid(stage, OCHRE_PARTICLES_ADDITIVE));
    stage_render(stage);
    assert_near(measure_blot(stage).area, 0.25, 1e-4);
    assert_near(measure_blot(stage).x, 0.25, 1e-4);
    assert_near(measure_blot(stage).y, 0.125, 1e-4);

    draw_one(stage, square_at(0.003f, 0.002f, 0, PIXEL / 4, RED), solid(stage, OCHRE_PARTICLES_ADDITIVE));
    stage_render(stage);
    assert_near(measure_blot(stage).area / (PIXEL * PIXEL), 1.0 / 16, 1e-3);

    /* (1 - r * r) squared has a mean of a third over a disc. */
    draw_one(stage, square_at(0, 0, 0, 1, RED), (ochre_particle_style){0});
    stage_render(stage);
    assert_near(measure_blot(stage).area, OCHRE_PI / 4 / 3, 1e-3);
}

static void pixels_need_not_be_square(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 1, .aspect = 0.5f});
    ochre_particle bar = {.rotation = OCHRE_PI / 2, .size = {0.25f, 0.75f}, .color = RED};
    draw_one(stage, bar, solid(stage, OCHRE_PARTICLES_ALPHA));
    stage_render(stage);
    assert_near(measure_blot(stage).area, 48 * 8 * PIXEL * PIXEL, 1e-3);
    assert_near(stage_light(stage, 8, 28).r, 1, 0);
}

static void fog_veils_each_blend_mode(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 2}, .ortho_half_height = 1});
    ochre_set_fog(stage->gfx, &(ochre_fog){.color = {0, 0, 1}, .end = 4});
    draw_wall(stage, -3, 0);
    draw_one(stage, square_at(-0.6f, 0, 0, 0.4f, RED), solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_one(stage, square_at(0, 0, 0, 0.4f, RED), solid(stage, OCHRE_PARTICLES_ADDITIVE));
    draw_one(stage, square_at(0.6f, 0, 1, 0.4f, RED), solid(stage, OCHRE_PARTICLES_MULTIPLY));
    stage_render(stage);
    ochre_set_fog(stage->gfx, NULL);
    assert_seen(stage, -0.6f, 0, 0.5, 0, 0.5);
    assert_seen(stage, 0, 0, 0.5, 0, 1);
    assert_seen(stage, 0.6f, 0, 0, 0, 0.25);
}

/* Rectangles on whole pixels, against the same blended one by one here. */
static void check_crowd(stage *stage, int width, int height, int count, int widest)
{
    ochre_particle *crowd = test_calloc((size_t)count, sizeof *crowd);
    float *expected = test_calloc((size_t)width * (size_t)height, sizeof *expected);
    uint32_t seed = 7;
    for (int i = 0; i < count; i++) {
        int across = 2 + (int)(test_random(&seed) * (float)widest);
        int down = 2 + (int)(test_random(&seed) * 4);
        int left = (int)(test_random(&seed) * (float)width) - across / 2;
        int top = (int)(test_random(&seed) * (float)height) - down / 2;
        float red = test_random(&seed);
        crowd[i] = (ochre_particle){
            .position = {(float)(2 * left + across - width) / 2, (float)(height - 2 * top - down) / 2, 0},
            .size = {(float)across, (float)down},
            .color = {red, 0, 0, 0.5f}};
        for (int y = top < 0 ? 0 : top; y < top + down && y < height; y++)
            for (int x = left < 0 ? 0 : left; x < left + across && x < width; x++)
                expected[y * width + x] = (expected[y * width + x] + red) / 2;
    }
    assert_ok(ochre_resize(stage->gfx, (uint32_t)width, (uint32_t)height));
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = (float)height / 2});
    ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ALPHA);
    for (int first = 0; first < count; first += count / 5)
        ochre_draw_particles(stage->gfx, crowd + first, (uint32_t)count / 5, &style);
    stage_render(stage);
    for (int i = 0; i < width * height; i++)
        assert_near(stage_light(stage, (uint32_t)(i % width), (uint32_t)(i / width)).r, expected[i], HALF_ERROR);
    test_free(expected);
    test_free(crowd);
}

static void order_holds_with_lists_without_them_and_when_they_are_full(void **state)
{
    check_crowd(*state, 150, 70, 2000, 8);
    check_crowd(*state, 150, 70, 20000, 8);
    check_crowd(*state, 1000, 6, 3000, 1000);
}

static void order_holds_in_a_frame_with_cells_of_many_tiles_and_in_a_long_list(void **state)
{
    check_crowd(*state, 16384, 129, 5000, 100);
    check_crowd(*state, 300, 200, 270000, 1);
}

static void bad_input_is_reported(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_particle some[] = {square_at(NAN, 0, 0, 1, RED), square_at(0, 0, 0, 1, RED),
                             square_at(0, 0, 0, INFINITY, RED)};
    ochre_draw_particles(gfx, some, 3, NULL);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "particle 0 is skipped");
    assert_ok(ochre_wait(gfx));
    assert_int_equal(ochre_get_stats(gfx).particles, 1);
    ochre_draw_particles(gfx, NULL, 1, NULL);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "array is null");
    ochre_draw_particles(gfx, some, OCHRE_MAX_PARTICLES + 1, NULL);
    assert_frame_fails(stage, OCHRE_ERROR_LIMIT, "cannot have more");
    draw_one(stage, some[1], (ochre_particle_style){.texture = {stage->cube.id}});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "texture");
    draw_one(stage, some[1], (ochre_particle_style){.soft = -1});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "soft");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(blend_modes_follow_their_formulas_in_the_order_of_calls),
        stage_test(the_background_colour_is_covered_and_tinted),
        stage_test(geometry_hides_particles_and_soft_ones_fade_near_it),
        stage_test(particles_lie_among_transparent_surfaces),
        stage_test(glass_tints_the_particles_behind_it),
        stage_test(temporal_antialiasing_keeps_sparks_bright_and_edges_smooth),
        stage_test(textures_turn_counter_clockwise_and_regions_pick_a_part),
        stage_test(area_follows_size_and_distance_even_below_a_pixel),
        stage_test(pixels_need_not_be_square),
        stage_test(fog_veils_each_blend_mode),
        stage_test(order_holds_with_lists_without_them_and_when_they_are_full),
        stage_test(order_holds_in_a_frame_with_cells_of_many_tiles_and_in_a_long_list),
        stage_test(bad_input_is_reported),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
