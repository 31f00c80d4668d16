/* Transparent layers, against sums worked out by hand. */
#include "support/scenery.h"

static ochre_material_desc film(ochre_color color, float alpha)
{
    ochre_material_desc desc = unlit_desc(ochre_color_with_alpha(color, alpha));
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    return desc;
}

static void draw_film(stage *stage, ochre_color color, float alpha, float z)
{
    ochre_material_desc desc = film(color, alpha);
    stage_pane(stage, &desc, placed_at(0, 0, z, 2));
}

static void check_crossing_panes(stage *stage)
{
    for (int order = 0; order < 2; order++) {
        for (int i = 0; i < 2; i++) {
            ochre_material_desc desc = i == order ? film(RED, 0.5f) : film(GREEN, 0.25f);
            stage_pane(stage, &desc, ochre_mat4_rotate(i == order ? 0.5f : -0.5f, ochre_v3(0, 1, 0)));
        }
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, BLUE), placed_at(0, 0, -1, 2));
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, WHITE), placed_at(0, 0.4f, 1, 0.1f));
        stage_render(stage);
        /* Along the diagonal, where a pane's two triangles meet. */
        for (uint32_t i = 1; i < 13; i++) {
            assert_color(stage_light(stage, 31 - i, 32 + i), 0.5, 0.125, 0.375, 1e-3);
            assert_color(stage_light(stage, 32 + i, 31 - i), 0.375, 0.25, 0.375, 1e-3);
        }
        assert_color(stage_color_at(stage, 0, 0.4f), 1, 1, 1, 1e-3);
    }
}

/* Far more than the pool starts with, out of order. Returns the red that they should add up to. */
static double draw_64_layers(stage *stage)
{
    double red = 0;
    for (int i = 0; i < 64; i++) {
        int rank = i * 27 % 64;
        draw_film(stage, rank % 3 ? GREEN : RED, 0.0625f, -0.01f * (float)rank);
        if (rank % 3 == 0) red += 0.0625 * pow(1 - 0.0625, rank);
    }
    return red;
}

static void layers_sort_in_every_raster_mode_and_past_the_pool(void **state)
{
    (void)state;
    for (int raster = OCHRE_RASTER_COMPUTE; raster <= OCHRE_RASTER_HARDWARE; raster++) {
        stage *stage = stage_open((ochre_desc){.exact = true, .raster = (ochre_raster)raster});
        check_crossing_panes(stage);
        double red = draw_64_layers(stage);
        stage_render(stage);
        assert_int_equal(ochre_get_stats(stage->gfx).transparent_fragments, 64 * STAGE_SIDE * STAGE_SIDE);
        for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++)
            assert_color(stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE), red, 1 - pow(1 - 0.0625, 64) - red, 0,
                         1e-3);
        stage_close(stage);
    }
}

/* A window's frame that has not doubled is not checked, so it is the one that can overflow: the same panes come into
 * view. */
static void check_fallback(ochre_raster raster)
{
    stage *stage = stage_open((ochre_desc){.raster = raster});
    ochre_camera camera = ochre_get_camera(stage->gfx);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 8});
    draw_64_layers(stage);
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).overflows, 0);

    ochre_set_camera(stage->gfx, &camera);
    double exact = draw_64_layers(stage);
    stage_render_as_window(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).overflows, 1);
    double covered = 1 - pow(1 - 0.0625, 64);
    uint32_t weighted = 0;
    for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        ochre_color color = stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE);
        double red = fabs(color.r - exact) < 2e-3 ? exact : covered * 22 / 64;
        weighted += red != exact;
        assert_color(color, red, covered - red, 0, 2e-3);
    }
    assert_int_equal(weighted, STAGE_SIDE * STAGE_SIDE * 3 / 4);

    draw_64_layers(stage);
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).overflows, 0);
    assert_int_equal(stage_count_red(stage, (float)exact - 2e-3f), STAGE_SIDE * STAGE_SIDE);
    stage_close(stage);
}

/* The panes fill a sixty-fourth of the view, and then all of it. Returns what the second frame should show. */
static double jump_to_the_panes(stage *stage, bool cuts, bool reads_first)
{
    ochre_camera camera = ochre_get_camera(stage->gfx);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 8});
    draw_64_layers(stage);
    if (reads_first)
        stage_render(stage);
    else
        assert_ok(ochre_frame_end(stage->gfx));
    ochre_set_camera(stage->gfx, &camera);
    if (cuts) ochre_cut_camera(stage->gfx);
    return draw_64_layers(stage);
}

static void a_frame_is_whole_if_it_is_headless_or_follows_a_cut_or_is_read(void **state)
{
    (void)state;
    enum {
        HEADLESS,
        CUT,
        READ,
        NONE
    };
    for (int reason = HEADLESS; reason <= NONE; reason++) {
        stage *stage = stage_open((ochre_desc){0});
        if (reason != HEADLESS) stage_act_as_window(stage);
        double red = jump_to_the_panes(stage, reason == CUT, reason == READ);
        if (reason == NONE) {
            ochre_image image;
            assert_ok(ochre_frame_end(stage->gfx));
            assert_int_equal(ochre_read_image(stage->gfx, OCHRE_RGBA8, &image), OCHRE_ERROR_LIMIT);
            assert_logged(&stage->host, "the next will be whole");
            draw_64_layers(stage);
        }
        stage_render(stage);
        for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++)
            assert_near(stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE).r, red, 2e-3);
        stage_close(stage);
    }
}

static void a_full_pool_falls_back_to_weights_for_one_frame(void **state)
{
    (void)state;
    check_fallback(OCHRE_RASTER_COMPUTE);
    check_fallback(OCHRE_RASTER_HYBRID);
}

static void at_one_depth_the_later_draw_is_on_top(void **state)
{
    stage *stage = *state;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, BLUE), placed_at(0, 0, 0, 2));
    draw_film(stage, RED, 0.5f, 0);
    draw_film(stage, GREEN, 0.5f, 0);
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 0.25, 0.5, 0.25, 1e-3);
}

static void additive_light_hides_nothing_and_is_dimmed_by_what_is_in_front(void **state)
{
    stage *stage = *state;
    ochre_material_desc glow = film((ochre_color){4, 0, 0, 1}, 0.5f);
    glow.alpha_mode = OCHRE_ALPHA_ADDITIVE;
    draw_film(stage, GREEN, 0.25f, 1);
    stage_pane(stage, &glow, placed_at(0, 0, 0, 2));
    draw_film(stage, BLUE, 1, -1);
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 1.5, 0.25, 0.75, 2e-3);
}

static void draws_without_a_depth_test_lie_on_top_in_call_order(void **state)
{
    stage *stage = *state;
    ochre_material_desc first = unlit_desc(RED);
    ochre_material_desc second = film(GREEN, 0.25f);
    first.no_depth_test = second.no_depth_test = true;
    stage_pane(stage, &first, placed_at(0, 0, -1, 1));
    stage_pane(stage, &second, placed_at(0, 0, -2, 1));
    draw_film(stage, BLUE, 0.5f, 1);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, WHITE), placed_at(0, 0, 0, 2));
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 0.75, 0.25, 0, 1e-3);
}

/* X-ray shows only where depth says that something is in front. */
static void a_draw_without_depth_writes_shows_but_is_absent_from_depth(void **state)
{
    stage *stage = *state;
    ochre_material_desc marked = unlit_desc(BLUE);
    marked.xray_color = GREEN;
    ochre_material_desc ghost = unlit_desc(RED);
    for (int writes = 0; writes < 2; writes++) {
        ghost.no_depth_write = !writes;
        stage_pane(stage, &ghost, placed_at(0, 0, 1, 1));
        stage_pane(stage, &marked, placed_at(0, 0, 0, 2));
        stage_render(stage);
        assert_color(stage_color_at(stage, 0, 0), !writes, writes, 0, 1e-3);
    }
}

static void alpha_fades_the_whole_lit_and_shadowed_surface(void **state)
{
    stage *stage = *state;
    ochre_light sun = white_sun(ochre_v3(0, -1, -1));
    sun.shadows = true;
    sun.shadow_size = 512;
    ochre_add_light(stage->gfx, &sun);
    ochre_material_desc desc = matte_desc();
    stage_pane(stage, &desc, placed_at(0, 0.5f, 1, 0.5f));
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.base_color = (ochre_color){1, 0, 0, 0.25f};
    desc.emissive = ochre_v3(0, 2, 0);
    stage_pane(stage, &desc, placed_at(0, 0, 0, 2));
    stage_render(stage);
    assert_color(stage_color_at(stage, 0.7f, -0.5f), 0.25 * M_SQRT1_2, 0.5, 0, 2e-3);
    assert_color(stage_color_at(stage, 0, -0.5f), 0, 0.5, 0, 2e-3);
}

static void output_alpha_is_the_layers_coverage(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = (ochre_color){0};
    ochre_set_view(stage->gfx, &view);
    draw_film(stage, RED, 0.5f, 1);
    draw_film(stage, RED, 0.2f, 0);
    stage_render(stage);
    assert_near(stage_light(stage, 9, 9).a, 0.6, 1e-3);
    assert_memory_equal(stage_pixel(stage, 9, 9), ((uint8_t[]){255, 0, 0, 153}), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(layers_sort_in_every_raster_mode_and_past_the_pool),
        stage_test(a_full_pool_falls_back_to_weights_for_one_frame),
        stage_test(a_frame_is_whole_if_it_is_headless_or_follows_a_cut_or_is_read),
        stage_test(at_one_depth_the_later_draw_is_on_top),
        stage_test(additive_light_hides_nothing_and_is_dimmed_by_what_is_in_front),
        stage_test(draws_without_a_depth_test_lie_on_top_in_call_order),
        stage_test(a_draw_without_depth_writes_shows_but_is_absent_from_depth),
        stage_test(alpha_fades_the_whole_lit_and_shadowed_surface),
        stage_test(output_alpha_is_the_layers_coverage),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
