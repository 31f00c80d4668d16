#include "support/canvas.h"
#include "resources/context.h"
#include "scene/scene.h"

#include <math.h>

static const ochre_rect WHOLE = {0, 0, STAGE_SIDE, STAGE_SIDE};

static void set_background(stage *stage, ochre_color color)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = color;
    ochre_set_view(stage->gfx, &view);
}

static void layers_come_before_the_order_of_calls(void **state)
{
    stage *stage = *state;
    ochre_set_pen(stage->gfx, (ochre_pen){.layer = 70000});
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 10, 64}, WHITE);
    ochre_set_pen(stage->gfx, (ochre_pen){0});
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 30, 64}, RED);
    ochre_set_pen(stage->gfx, (ochre_pen){.layer = -1});
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 40, 64}, BLUE);
    ochre_set_pen(stage->gfx, (ochre_pen){0});
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 20, 64}, GREEN);
    stage_render(stage);
    const uint32_t expected[] = {0xffffffff, 0x00ff00ff, 0xff0000ff, 0x0000ffff, 0x000000ff};
    for (uint32_t x = 0; x < 50; x++)
        assert_int_equal(shown_at(stage, x, 33), expected[x / 10]);
}

static void fifty_thousand_sprites_keep_their_order(void **state)
{
    stage *stage = *state;
    ochre_texture white = stage_texture(stage, 1, 1, (uint8_t[]){255, 255, 255, 255}, false);
    uint32_t expected[STAGE_SIDE][STAGE_SIDE] = {0};
    uint32_t seed = 1;
    for (uint32_t i = 0; i < 50000; i++) {
        uint32_t x = (uint32_t)(test_random(&seed) * 62.9f);
        uint32_t y = (uint32_t)(test_random(&seed) * 62.9f);
        ochre_draw_sprite(stage->gfx, &(ochre_sprite){white, {(float)x, (float)y}, {2, 2}},
                          ochre_rgb((uint8_t)(i >> 8), (uint8_t)i, 0));
        expected[y][x] = expected[y + 1][x] = expected[y][x + 1] = expected[y + 1][x + 1] = i << 16;
    }
    stage_render(stage);
    for (uint32_t y = 0; y < STAGE_SIDE; y++)
        for (uint32_t x = 0; x < STAGE_SIDE; x++)
            assert_int_equal(shown_at(stage, x, y), expected[y][x] | 0xff);
    assert_int_equal(ochre_get_stats(stage->gfx).shapes_2d, 50000);
}

static void each_blend_mode_follows_its_formula(void **state)
{
    stage *stage = *state;
    set_background(stage, (ochre_color){0.2f, 0.2f, 0.2f, 1});
    const float expected[] = {0.3f + 0.1f, 0.3f + 0.2f, 0.06f + 0.1f, 0.3f + 0.2f - 0.06f};
    for (int mode = 0; mode < 4; mode++) {
        ochre_set_pen(stage->gfx, (ochre_pen){.blend = mode});
        ochre_draw_rect(stage->gfx, (ochre_rect){(float)mode, 0, 1, 1}, (ochre_color){0.6f, 0.6f, 0.6f, 0.5f});
    }
    stage_render(stage);
    for (int mode = 0; mode < 4; mode++)
        assert_near(linear_at(stage, mode, 0, 0), expected[mode], 0.006);
}

static void a_clear_picture_gets_straight_alpha(void **state)
{
    stage *stage = *state;
    set_background(stage, (ochre_color){0});
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 8.25f, 8}, RED);
    ochre_draw_rect(stage->gfx, (ochre_rect){20, 0, 8, 8}, (ochre_color){1, 0, 0, 0.5f});
    ochre_draw_rect(stage->gfx, (ochre_rect){20, 0, 8, 8}, (ochre_color){0, 1, 0, 0.5f});
    stage_render(stage);
    assert_int_equal(shown_at(stage, 8, 4), 0xff000040);
    assert_int_equal(shown_at(stage, 9, 4), 0);
    assert_int_equal(stage_pixel(stage, 24, 4)[3], 191);
    assert_near(linear_at(stage, 24, 4, 0), 1.0 / 3, 0.006);
    assert_near(linear_at(stage, 24, 4, 1), 2.0 / 3, 0.006);
}

static void clips_nest_in_view_units(void **state)
{
    stage *stage = *state;
    ochre_set_view_size(stage->gfx, ochre_v2(32, 16));
    ochre_push_clip(stage->gfx, (ochre_rect){5, 2, 20, 10});
    ochre_push_clip(stage->gfx, (ochre_rect){15, 0, 99, 5});
    ochre_draw_rect(stage->gfx, WHOLE, RED);
    ochre_pop_clip(stage->gfx);
    ochre_set_pen(stage->gfx, (ochre_pen){.blend = OCHRE_PEN_ADD});
    ochre_draw_rect(stage->gfx, WHOLE, GREEN);
    ochre_pop_clip(stage->gfx);
    ochre_draw_rect(stage->gfx, (ochre_rect){1, 1, 30, 14}, BLUE);
    ochre_vec2 place;
    assert_true(ochre_project(stage->gfx, ochre_v3(0.5f, 0.5f, 0), &place));
    assert_near(place.x, 24, 1e-4);
    assert_near(place.y, 4, 1e-4);
    stage_render(stage);
    ochre_set_view_size(stage->gfx, ochre_v2(0, 0));
    assert_ink(ink_of(stage, 0), 30, 8, 50, 20, 0);
    assert_ink(ink_of(stage, 1), 10, 8, 50, 48, 0);
    assert_ink(ink_of(stage, 2), 2, 4, 62, 60, 0);
}

static void smooth_edges_keep_a_shapes_area(void **state)
{
    stage *stage = *state;
    ochre_set_pen(stage->gfx, (ochre_pen){.blend = OCHRE_PEN_ADD});
    ochre_draw_triangle(stage->gfx, ochre_v2(3.3f, 2.1f), ochre_v2(13.3f, 52.1f), ochre_v2(43.3f, 12.1f), RED);
    ochre_draw_line(stage->gfx, ochre_v2(5, 6), ochre_v2(53, 42), 0.5f, GREEN);
    ochre_draw_rounded_rect(stage->gfx, (ochre_rect){10.3f, 10.6f, 40, 40}, 99, BLUE);
    stage_render(stage);
    assert_near(ink_of(stage, 0).area, (40 * 50 - 10 * 10) / 2.0, 3);
    assert_near(ink_of(stage, 1).area, 60 * 0.5, 1);
    assert_near(ink_of(stage, 2).area, OCHRE_PI * 400, 3);
}

static void hard_edges_cover_each_pixel_once(void **state)
{
    stage *stage = *state;
    const ochre_color quarter = {0.25f, 0, 0, 1};
    const ochre_vec2 corners[] = {{0, 0}, {32, 0}, {32, 64}, {0, 64}};
    ochre_set_pen(stage->gfx, (ochre_pen){.blend = OCHRE_PEN_ADD, .hard_edges = true});
    for (int i = 0; i < 4; i++)
        ochre_draw_triangle(stage->gfx, ochre_v2(16.5f, 16.5f), corners[i], corners[(i + 1) % 4], quarter);
    for (int i = 0; i < 13; i++)
        ochre_draw_rect(stage->gfx, (ochre_rect){32 + 2.5f * (float)i, 0, 2.5f, 64}, quarter);
    stage_render(stage);
    for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++)
        assert_near(linear_at(stage, i % STAGE_SIDE, i / STAGE_SIDE, 0), 0.25, 0.005);
}

static void sprites_turn_mirror_and_keep_to_their_region(void **state)
{
    stage *stage = *state;
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    ochre_texture atlas = stage_texture(stage, 2, 2, texels, false);
    ochre_draw_sprite(stage->gfx,
                      &(ochre_sprite){atlas, {16, 16}, {16, 16}, {0.5f, 0.5f}, OCHRE_PI / 2, .nearest = true}, WHITE);
    ochre_draw_sprite(stage->gfx, &(ochre_sprite){atlas, {40, 0}, {16, 16}, .region = {1, 1, 1, 1}},
                      ochre_rgb(10, 128, 200));
    ochre_draw_sprite(stage->gfx, &(ochre_sprite){atlas, {10, 40}, {-2, 2}}, WHITE);
    ochre_draw_sprite(stage->gfx, &(ochre_sprite){atlas, {30, 40}, {1, 1}}, WHITE);
    /* What is queued outlives the texture, even across a wait. */
    ochre_texture_destroy(stage->gfx, atlas);
    assert_ok(ochre_wait(stage->gfx));
    assert_ok(ochre_wait(stage->gfx));
    stage_render(stage);
    assert_int_equal(shown_at(stage, 20, 12), 0xff0000ff);
    assert_int_equal(shown_at(stage, 20, 20), 0x00ff00ff);
    assert_int_equal(shown_at(stage, 12, 12), 0x0000ffff);
    assert_int_equal(shown_at(stage, 40, 0), 0x0a80c8ff);
    assert_int_equal(shown_at(stage, 9, 40), 0xff0000ff);
    assert_int_equal(shown_at(stage, 8, 40), 0x00ff00ff);
    assert_near(linear_at(stage, 30, 40, 0), 0.5, 0.01);
}

static void effects_reach_only_a_frame_of_2d_that_asks(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.exposure = 0.5f;
    view.grade.saturation = 0;
    ochre_set_view(stage->gfx, &view);
    for (int round = 0; round < 3; round++) {
        ochre_set_canvas_effects(stage->gfx, round > 0);
        if (round == 2) ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, BLUE), ochre_mat4_identity());
        ochre_draw_rect(stage->gfx, WHOLE, GREEN);
        stage_render(stage);
        assert_near(linear_at(stage, 32, 32, 0), round == 1 ? 0.5 * 0.7152 : 0, 0.01);
        assert_near(linear_at(stage, 32, 32, 1), round == 1 ? 0.5 * 0.7152 : 1, 0.01);
    }
    ochre_set_canvas_effects(stage->gfx, false);
}

static void debug_lines_show_through_and_lie_under_2d(void **state)
{
    stage *stage = *state;
    ochre_draw_rect(stage->gfx, (ochre_rect){30, 0, 4, 64}, BLUE);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, GREEN), placed_at(0, 0, 2, 4));
    ochre_debug_line_width(stage->gfx, 4);
    ochre_debug_box(stage->gfx, (ochre_box){{-0.5f, -0.25f, -1}, {0.5f, 0.75f, 0}}, RED);
    stage_render(stage);
    assert_ink(ink_of(stage, 0), 14, 6, 50, 42, 0);
    assert_int_equal(shown_at(stage, 24, 8), 0xff0000ff);
    assert_int_equal(shown_at(stage, 24, 10), 0x00ff00ff);
    assert_int_equal(shown_at(stage, 32, 8), 0x0000ffff);
}

static void debug_lines_are_cut_at_the_near_plane(void **state)
{
    stage *stage = *state;
    ochre_debug_line_width(stage->gfx, 2);
    ochre_debug_line(stage->gfx, ochre_v3(0, -1, -8), ochre_v3(0, -1, 50), RED);
    ochre_debug_line(stage->gfx, ochre_v3(-1, 0, 3), ochre_v3(1, 0, 3), GREEN);
    ochre_debug_text_3d(stage->gfx, ochre_v3(0, 0, 3), "behind");
    ochre_set_camera(stage->gfx, &(ochre_camera){.target = {0, 0, -1}, .fov_y = OCHRE_PI / 2, .z_near = 2});
    stage_render(stage);
    assert_ink(ink_of(stage, 0), 31, 32 + 4 - 1, 33, 32 + 16 + 1, 0);
    assert_near(ink_of(stage, 1).area, 0, 0);
}

/* The middle of a channel's ink in a column. */
static float middle_in_column(const stage *stage, uint32_t x, int channel)
{
    float sum = 0;
    float moment = 0;
    for (uint32_t y = 0; y < STAGE_SIDE; y++) {
        sum += linear_at(stage, x, y, channel);
        moment += linear_at(stage, x, y, channel) * ((float)y + 0.5f);
    }
    assert_true(sum > 1);
    return moment / sum;
}

static void debug_lines_and_projected_points_follow_the_lens(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    ochre_mat4 strip = ochre_mat4_trs(ochre_v3(0, 0.5f, 0), ochre_quat_identity(), ochre_v3(4, 2.0f / 32, 1));
    for (int distortion = -1; distortion <= 1; distortion += 2) {
        view.lens.distortion = (float)distortion;
        view.effects[0] = (ochre_effect){OCHRE_EFFECT_LENS, {.lens.distortion = 0.5f}};
        view.effect_count = distortion > 0;
        ochre_set_view(stage->gfx, &view);
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, GREEN), strip);
        stage_render(stage);
        float middles[STAGE_SIDE];
        for (uint32_t x = 0; x < STAGE_SIDE; x++)
            middles[x] = middle_in_column(stage, x, 1);
        assert_true(fabsf(middles[0] - middles[32]) > 3);

        ochre_debug_line_width(stage->gfx, 2);
        ochre_debug_line(stage->gfx, ochre_v3(-9, 0.5f, 0), ochre_v3(9, 0.5f, 0), RED);
        stage_render(stage);
        for (uint32_t x = 0; x < STAGE_SIDE; x++)
            assert_near(middle_in_column(stage, x, 0), middles[x], 0.1);

        ochre_vec2 place;
        assert_true(ochre_project(stage->gfx, ochre_v3(0.4f, 0.5f, 0), &place));
        assert_near(place.y, middles[(int)place.x], 0.25);
        assert_near(ochre_screen_ray(stage->gfx, place).origin.x, 0.4, 1e-4);
        assert_near(ochre_screen_ray(stage->gfx, place).origin.y, 0.5, 1e-4);
    }
}

static void spheres_frustums_and_axes_stand_where_they_should(void **state)
{
    stage *stage = *state;
    ochre_debug_line_width(stage->gfx, 2);
    ochre_debug_sphere(stage->gfx, ochre_v3(0.5f, 0.5f, 0), 0.25f, RED);
    ochre_camera scout = {{-0.75f, -0.5f, 0}, {-0.5f, -0.5f, 0}, .fov_y = OCHRE_PI / 2};
    ochre_debug_frustum(stage->gfx, &scout, 2, GREEN);
    stage_render(stage);
    assert_ink(ink_of(stage, 0), 39, 7, 57, 25, 0);
    assert_ink(ink_of(stage, 1), 7, 39, 17, 57, 0);
    ochre_debug_line_width(stage->gfx, 2);
    ochre_debug_axes(stage->gfx, placed_at(-0.5f, 0, 0, 2), 0.25f);
    stage_render(stage);
    assert_near(ink_of(stage, 0).right, 33, 0);
    assert_near(ink_of(stage, 1).top, 15, 0);
    assert_ink(ink_of(stage, 2), 15, 31, 17, 33, 0);
}

static void bad_calls_are_reported_and_skipped(void **state)
{
    stage *stage = *state;
    ochre_draw_rect(stage->gfx, (ochre_rect){0, NAN, 1, 1}, RED);
    assert_logged(&stage->host, "rectangle is skipped");
    ochre_draw_sprite(stage->gfx, &(ochre_sprite){0}, RED);
    assert_logged(&stage->host, "texture is null");
    ochre_pop_clip(stage->gfx);
    assert_logged(&stage->host, "no clip");
    for (int i = 0; i <= OCHRE_MAX_CLIPS; i++)
        ochre_push_clip(stage->gfx, WHOLE);
    assert_logged(&stage->host, "32 deep");
    ochre_debug_sphere(stage->gfx, ochre_v3(0, 0, 0), INFINITY, RED);
    assert_logged(&stage->host, "not finite");
    ochre_set_view_size(stage->gfx, ochre_v2(5, 0));
    assert_logged(&stage->host, "both positive");
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);

    ochre_draw_rect(stage->gfx, (ochre_rect){5, 5, 0, 9}, RED);
    ochre_draw_rect(stage->gfx, (ochre_rect){1e30f, 0, 9, 9}, RED);
    ochre_draw_line(stage->gfx, ochre_v2(5, 5), ochre_v2(5, 5), 3, RED);
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).shapes_2d, 0);
}

static const uint16_t QUAD_INDICES[] = {0, 1, 2, 0, 3, 2}; /* one of each winding */

/* The texture spans the rectangle, and the colour runs from its left side to its right. Both are 0xRRGGBBAA. */
static void draw_quad(stage *stage, ochre_rect rect, uint32_t left, uint32_t right, ochre_triangles triangles)
{
    const ochre_vec2 uvs[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    ochre_vertex_2d vertices[4];
    for (int i = 0; i < 4; i++) {
        vertices[i] = (ochre_vertex_2d){{rect.x + uvs[i].x * rect.width, rect.y + uvs[i].y * rect.height}, uvs[i]};
        for (int channel = 0; channel < 4; channel++)
            vertices[i].color[channel] = (uint8_t)((uvs[i].x > 0 ? right : left) >> (24 - 8 * channel));
    }
    triangles.vertices = vertices;
    triangles.vertex_count = 4;
    triangles.indices = QUAD_INDICES;
    triangles.index_count = 6;
    triangles.short_indices = true;
    ochre_draw_triangles(stage->gfx, &triangles);
}

static void vertex_colours_mix_as_light_or_as_srgb(void **state)
{
    stage *stage = *state;
    const ochre_triangles in_srgb = {.mix_in_srgb = true};
    draw_quad(stage, (ochre_rect){0, 0, 64, 8}, 0x000000ff, 0xff0000ff, (ochre_triangles){0});
    draw_quad(stage, (ochre_rect){0, 8, 64, 8}, 0x000000ff, 0xff0000ff, in_srgb);
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 16, 64, 16}, ochre_rgb(100, 100, 100));
    draw_quad(stage, (ochre_rect){0, 16, 64, 8}, 0xc8000033, 0xc8000033, (ochre_triangles){0});
    draw_quad(stage, (ochre_rect){0, 24, 64, 8}, 0xc8000033, 0xc8000033, in_srgb);
    stage_render(stage);
    for (uint32_t x = 0; x < STAGE_SIDE; x++) {
        assert_near(linear_at(stage, x, 4, 0), (x + 0.5) / 64, 0.005);
        assert_near(stage_pixel(stage, x, 12)[0], 255 * (x + 0.5) / 64, 0.6);
        assert_near(linear_at(stage, x, 20, 0), 0.2 * 0.5776 + 0.8 * 0.1274, 0.003); /* 200 and 100, as light */
        assert_int_equal(shown_at(stage, x, 28), 0x785050ff);                        /* 120, 80, 80 */
    }
}

static void triangles_own_their_top_left_edges_and_keep_to_clips(void **state)
{
    stage *stage = *state;
    ochre_set_pen(stage->gfx, (ochre_pen){.blend = OCHRE_PEN_ADD});
    draw_quad(stage, (ochre_rect){4.5f, 6.5f, 20, 20}, 0x890000ff, 0x890000ff, (ochre_triangles){0});
    ochre_push_clip(stage->gfx, (ochre_rect){0, 0, 40, 64});
    draw_quad(stage, WHOLE, 0x00ff00ff, 0x00ff00ff, (ochre_triangles){.clip = &(ochre_rect){30, 10, 30, 5}});
    ochre_pop_clip(stage->gfx);
    draw_quad(stage, WHOLE, 0x00ff00ff, 0x00ff00ff, (ochre_triangles){.clip = &(ochre_rect){0}});
    const ochre_vertex_2d corners[] = {{{0, 32}, .color = {0, 0, 255, 255}},
                                       {{32, 64}, .color = {0, 0, 255, 255}},
                                       {{0, 64}, .color = {0, 0, 255, 255}}};
    ochre_draw_triangles(stage->gfx, &(ochre_triangles){corners, .vertex_count = 3});
    stage_render(stage);
    for (uint32_t y = 0; y < STAGE_SIDE; y++)
        for (uint32_t x = 0; x < STAGE_SIDE; x++) {
            assert_int_equal(stage_pixel(stage, x, y)[0], x >= 4 && x < 24 && y >= 6 && y < 26 ? 0x89 : 0);
            assert_int_equal(stage_pixel(stage, x, y)[2], y > x + 32 ? 255 : 0);
        }
    assert_ink(ink_of(stage, 1), 30, 10, 40, 15, 0);
}

static void triangles_tint_a_texture_and_choose_its_mip(void **state)
{
    stage *stage = *state;
    const uint8_t texels[] = {200, 0, 0, 255, 0, 200, 0, 255, 0, 0, 200, 255, 0, 0, 0, 255};
    ochre_texture texture = stage_texture(stage, 2, 2, texels, false);
    ochre_set_view_size(stage->gfx, ochre_v2(32, 32));
    draw_quad(stage, (ochre_rect){0, 0, 8, 8}, 0xff80ffff, 0xff80ffff,
              (ochre_triangles){.texture = texture, .nearest = true, .mix_in_srgb = true});
    draw_quad(stage, (ochre_rect){10, 0, 1, 1}, UINT32_MAX, UINT32_MAX, (ochre_triangles){.texture = texture});
    /* One pixel, whose centre lies on the red texel. */
    draw_quad(stage, (ochre_rect){12.125f, 0.125f, 0.5f, 0.5f}, UINT32_MAX, UINT32_MAX,
              (ochre_triangles){.texture = texture});
    ochre_texture_destroy(stage->gfx, texture);
    stage_render(stage);
    ochre_set_view_size(stage->gfx, ochre_v2(0, 0));
    assert_int_equal(shown_at(stage, 7, 7), 0xc80000ff);
    assert_int_equal(shown_at(stage, 8, 7), 0x006400ff);
    assert_int_equal(shown_at(stage, 7, 8), 0x0000c8ff);
    assert_int_equal(shown_at(stage, 21, 0), 0x00c800ff);
    for (int channel = 0; channel < 3; channel++)
        assert_near(linear_at(stage, 24, 0, channel), 0.5776 / 4, 0.004);
}

static void bad_triangles_are_skipped_whole(void **state)
{
    stage *stage = *state;
    const ochre_vertex_2d vertices[] = {{{0, 0}}, {{9, 0}}, {{0, 9}}, {{NAN, 0}}};
    const uint32_t indices[] = {0, 1, 2, 0, 1, 3};
    const struct {
        ochre_triangles triangles;
        const char *words;
        ochre_result result;
    } cases[] = {
        {{vertices, indices, 3, 6}, "past the last vertex", OCHRE_ERROR_ARGUMENT},
        {{vertices, indices, 4, 6}, "a vertex is not finite", OCHRE_ERROR_ARGUMENT},
        {{vertices, indices, 4, 4}, "multiple of three", OCHRE_ERROR_ARGUMENT},
        {{NULL, indices, 3, 3}, "vertices are null", OCHRE_ERROR_ARGUMENT},
        {{vertices, NULL, 3, 3}, "indices are null", OCHRE_ERROR_ARGUMENT},
        {{vertices, indices, 3, 3, {12345}}, "the texture is destroyed", OCHRE_ERROR_ARGUMENT},
        {{vertices, indices, 3, 3, .clip = &(ochre_rect){NAN}}, "clip is not finite", OCHRE_ERROR_ARGUMENT},
        {{vertices, indices, 3, 3 * (OCHRE_MAX_SHAPES + 1)}, "limit of 4194304", OCHRE_ERROR_LIMIT},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ochre_draw_triangles(stage->gfx, &cases[i].triangles);
        assert_logged(&stage->host, cases[i].words);
        assert_int_equal(canvas_count(&stage->gfx->scene->queue.canvas), 0);
        assert_int_equal(ochre_frame_end(stage->gfx), cases[i].result);
    }
    ochre_draw_triangles(stage->gfx, &(ochre_triangles){vertices, indices, 4, 3});
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).shapes_2d, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(layers_come_before_the_order_of_calls),
        stage_test(fifty_thousand_sprites_keep_their_order),
        stage_test(each_blend_mode_follows_its_formula),
        stage_test(a_clear_picture_gets_straight_alpha),
        stage_test(clips_nest_in_view_units),
        stage_test(smooth_edges_keep_a_shapes_area),
        stage_test(hard_edges_cover_each_pixel_once),
        stage_test(sprites_turn_mirror_and_keep_to_their_region),
        stage_test(vertex_colours_mix_as_light_or_as_srgb),
        stage_test(triangles_own_their_top_left_edges_and_keep_to_clips),
        stage_test(triangles_tint_a_texture_and_choose_its_mip),
        stage_test(bad_triangles_are_skipped_whole),
        stage_test(effects_reach_only_a_frame_of_2d_that_asks),
        stage_test(debug_lines_show_through_and_lie_under_2d),
        stage_test(debug_lines_are_cut_at_the_near_plane),
        stage_test(debug_lines_and_projected_points_follow_the_lens),
        stage_test(spheres_frustums_and_axes_stand_where_they_should),
        stage_test(bad_calls_are_reported_and_skipped),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
