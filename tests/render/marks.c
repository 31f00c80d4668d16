/* Decals, outlines, x-ray, stencil masks and fur. */
#include "support/scenery.h"

static void draw_unlit(stage *stage, ochre_color color, ochre_mat4 place)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, color), place);
}

/* A box that projects along -Z, with the image upright. */
static ochre_mat4 facing_box(float x, float y, float size)
{
    return ochre_mat4_mul(placed_at(x, y, 0, size), ochre_mat4_rotate(OCHRE_PI / 2, ochre_v3(1, 0, 0)));
}

static void draw_lit_wall(stage *stage)
{
    ochre_set_ambient(stage->gfx, ochre_v3(0.5f, 0.5f, 0.5f));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_matte(stage), placed_at(0, 0, 0, 4));
}

static void a_decal_is_upright_lit_and_kept_inside_its_box(void **state)
{
    stage *stage = *state;
    const uint8_t quarters[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 51};
    ochre_material_desc desc = matte_desc();
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 2, 2, quarters, true);
    desc.maps[OCHRE_MAP_BASE_COLOR].filter = OCHRE_FILTER_NEAREST;
    ochre_material material = stage_material(stage, &desc);
    ochre_draw_decal(stage->gfx, material, facing_box(0, 0, 1), (ochre_color){0.5f, 1, 1, 1});
    ochre_material_destroy(stage->gfx, material);
    assert_ok(ochre_wait(stage->gfx));
    draw_lit_wall(stage);
    draw_unlit(stage, WHITE, placed_at(0, 0, 0.6f, 0.2f));
    stage_render(stage);
    assert_color(stage_color_at(stage, -0.48f, 0.48f), 0.25, 0, 0, 3e-3);
    assert_color(stage_color_at(stage, 0.25f, 0.25f), 0, 0.5, 0, 3e-3);
    assert_color(stage_color_at(stage, -0.25f, -0.25f), 0, 0, 0.5, 3e-3);
    assert_color(stage_color_at(stage, 0.25f, -0.25f), 0.4, 0.4, 0.4, 3e-3);
    assert_color(stage_color_at(stage, -0.52f, 0.48f), 0.5, 0.5, 0.5, 3e-3);
    assert_color(stage_color_at(stage, 0, 0), 1, 1, 1, 3e-3);
}

static void thousands_of_decals_lie_in_call_order(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_matte(stage);
    draw_unlit(stage, BLUE, placed_at(0, 0, 0, 2));
    for (int pass = 0; pass < 2; pass++)
        for (int y = 0; y < 32; y++)
            for (int x = 0; x < 32; x++)
                ochre_draw_decal(stage->gfx, paint,
                                 facing_box((float)(2 * x - 31) / 32, (float)(2 * y - 31) / 32, 0.0625f),
                                 pass ? (ochre_color){0, 1, 0, 0.25f} : RED);
    stage_render(stage);
    for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++)
        assert_color(stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE), 0.75, 0.25, 0, 2e-3);
}

static void a_decal_fades_on_surfaces_that_face_away(void **state)
{
    stage *stage = *state;
    /* The cosine to its axis, and what is left of the wall. */
    const float cases[][2] = {{0.5f, 0}, {0.25f, 0.25f}, {0.05f, 0.5f}, {-1, 0.5f}};
    for (int i = 0; i < 4; i++) {
        draw_lit_wall(stage);
        ochre_mat4 turn = ochre_mat4_rotate(acosf(cases[i][0]), ochre_v3(0, 1, 0));
        ochre_draw_decal(stage->gfx, stage_matte(stage), ochre_mat4_mul(turn, facing_box(0, 0, 1)), RED);
        stage_render(stage);
        assert_near(stage_color_at(stage, 0, 0).g, cases[i][1], 5e-3);
    }
}

static void a_decal_bends_the_normal_and_glows(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = matte_desc();
    desc.base_color = RED;
    desc.emissive = ochre_v3(0, 0, 3);
    /* Leans 45 degrees towards the top of the image, and so faces the sun. */
    desc.maps[OCHRE_MAP_NORMAL].texture = stage_texture(stage, 1, 1, (uint8_t[]){128, 218, 218, 255}, true);
    ochre_light sun = white_sun(ochre_v3(0, -1, -1));
    ochre_add_light(stage->gfx, &sun);
    draw_lit_wall(stage);
    ochre_draw_decal(stage->gfx, stage_material(stage, &desc), facing_box(0, 0, 1), WHITE);
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 1.5, 0, 3, 5e-3);
}

static void bad_decals_are_reported_and_flat_ones_draw_nothing(void **state)
{
    stage *stage = *state;
    ochre_draw_decal(stage->gfx, (ochre_material){0}, facing_box(NAN, 0, 1), RED);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "not finite");
    ochre_draw_decal(stage->gfx, (ochre_material){12345}, facing_box(0, 0, 1), RED);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "destroyed");
    ochre_draw_decal(stage->gfx, (ochre_material){0}, facing_box(0, 0, 1), RED);
    stage_render(stage);
    draw_lit_wall(stage);
    ochre_draw_decal(stage->gfx, (ochre_material){0}, ochre_mat4_scale(ochre_v3(1, 0, 1)), RED);
    stage_render(stage);
    assert_near(stage_color_at(stage, 0, 0).g, 0.5, 3e-3);
}

static ochre_material_desc outlined(float width, ochre_color color)
{
    ochre_material_desc desc = unlit_desc(BLUE);
    desc.outline_width = width;
    desc.outline_color = color;
    return desc;
}

static float gap(int place, int low, int high)
{
    return (float)(place < low ? low - place : place > high ? place - high : 0);
}

static void each_outline_has_its_width_and_round_corners(void **state)
{
    stage *stage = *state;
    ochre_material_desc wide = outlined(5.5f, RED);
    ochre_material_desc thin = outlined(1, (ochre_color){0, 1, 0, 0.5f});
    stage_pane(stage, &wide, placed_at(-0.5f, 0, 0, 0.5f));
    stage_pane(stage, &thin, placed_at(0.75f, 0, 0, 0.5f));
    stage_render(stage);
    for (int y = 0; y < STAGE_SIDE; y++) {
        for (int x = 0; x < STAGE_SIDE; x++) {
            float to_wide = hypotf(gap(x, 8, 23), gap(y, 24, 39));
            float to_thin = hypotf(gap(x, 48, 63), gap(y, 24, 39));
            double red = to_wide > 0 ? fmin(fmax(6.5 - to_wide, 0), 1) : 0;
            double green = to_thin > 0 ? 0.5 * fmin(fmax(2 - to_thin, 0), 1) : 0;
            assert_color(stage_light(stage, x, y), red, green, to_wide == 0 || to_thin == 0, 2e-3);
        }
    }
}

/* A wall hides the right half of the marked square. */
static void render_half_hidden(stage *stage, const ochre_material_desc *desc)
{
    stage_pane(stage, desc, placed_at(0, 0, 0, 1));
    draw_unlit(stage, GREEN, placed_at(1, 0, 1, 2));
    stage_render(stage);
}

static void what_is_hidden_is_marked_only_with_x_ray(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = outlined(2, WHITE);
    render_half_hidden(stage, &desc);
    assert_color(stage_color_at(stage, -0.53f, 0), 1, 1, 1, 1e-3);
    assert_color(stage_color_at(stage, 0.02f, 0), 0, 1, 0, 1e-3);
    assert_color(stage_color_at(stage, 0.53f, 0), 0, 1, 0, 1e-3);

    desc.xray_color = (ochre_color){1, 0, 0, 0.25f};
    render_half_hidden(stage, &desc);
    assert_color(stage_color_at(stage, -0.25f, 0), 0, 0, 1, 1e-3);
    assert_color(stage_color_at(stage, 0.02f, 0), 0.25, 0.75, 0, 1e-3);
    assert_color(stage_color_at(stage, 0.53f, 0), 1, 1, 1, 1e-3);

    desc.outline_width = 0;
    render_half_hidden(stage, &desc);
    assert_color(stage_color_at(stage, 0.25f, 0), 0.25, 0.75, 0, 1e-3);
    assert_color(stage_color_at(stage, 0.53f, 0), 0, 1, 0, 1e-3);
}

static void marks_and_decals_work_with_multisampling(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.samples = 4;
    ochre_set_view(stage->gfx, &view);
    ochre_material_desc desc = outlined(3, WHITE);
    desc.xray_color = (ochre_color){1, 0, 0, 0.25f};
    ochre_draw_decal(stage->gfx, (ochre_material){0}, facing_box(-0.25f, 0.25f, 0.25f), RED);
    render_half_hidden(stage, &desc);
    assert_color(stage_color_at(stage, -0.25f, 0.25f), 1, 0, 0, 1e-3);
    assert_color(stage_color_at(stage, -0.25f, -0.25f), 0, 0, 1, 1e-3);
    assert_color(stage_color_at(stage, 0.25f, 0), 0.25, 0.75, 0, 1e-3);
    assert_color(stage_color_at(stage, -0.53f, 0), 1, 1, 1, 1e-3);
}

static ochre_material_desc masked(ochre_color color, ochre_stencil_test test, uint8_t reference, uint8_t value)
{
    ochre_material_desc desc = unlit_desc(color);
    desc.stencil_test = test;
    desc.stencil_reference = reference;
    desc.stencil_write = value != 0;
    desc.stencil_value = value;
    return desc;
}

static void each_stencil_test_compares_in_either_draw_order(void **state)
{
    stage *stage = *state;
    /* With a reference of 1, over columns that hold 0, 1 and 2. */
    const bool passes[][3] = {{1, 1, 1}, {0, 1, 0}, {1, 0, 1}, {0, 0, 1}, {1, 0, 0}};
    for (int round = 0; round < 10; round++) {
        ochre_stencil_test test = (ochre_stencil_test)(round / 2);
        ochre_material_desc tester = masked(RED, test, 1, 0);
        if (round % 2 == 0) stage_pane(stage, &tester, placed_at(0, 0, 1, 2));
        for (uint8_t value = 1; value <= 2; value++) {
            ochre_material_desc writer = masked(BLUE, OCHRE_STENCIL_ALWAYS, 0, value);
            stage_pane(stage, &writer, placed_at(0.6f * (float)(value - 1), 0, 0, 0.5f));
        }
        if (round % 2 == 1) stage_pane(stage, &tester, placed_at(0, 0, 1, 2));
        stage_render(stage);
        for (int column = 0; column < 3; column++)
            assert_near(stage_red_at(stage, 0.6f * (float)(column - 1), 0), passes[test][column], 1e-3);
    }
}

static void masks_nest_and_still_take_the_depth_test(void **state)
{
    stage *stage = *state;
    ochre_material_desc view = masked(RED, OCHRE_STENCIL_EQUAL, 2, 0);
    ochre_material_desc inner = masked(GREEN, OCHRE_STENCIL_EQUAL, 1, 2);
    ochre_material_desc outer = masked(BLUE, OCHRE_STENCIL_ALWAYS, 0, 1);
    stage_pane(stage, &view, placed_at(0, 1, 2, 2));
    stage_pane(stage, &view, placed_at(0, -1, -1, 2));
    stage_pane(stage, &inner, placed_at(0.5f, 0, 1, 1));
    stage_pane(stage, &outer, placed_at(0, 0, 0, 1));
    stage_render(stage);
    assert_color(stage_color_at(stage, 0.25f, 0.25f), 1, 0, 0, 1e-3);
    assert_color(stage_color_at(stage, 0.25f, -0.25f), 0, 1, 0, 1e-3);
    assert_color(stage_color_at(stage, -0.25f, 0.25f), 0, 0, 1, 1e-3);
    assert_color(stage_color_at(stage, 0.75f, 0.25f), 0, 0, 0, 1e-3);
}

static void fur_stands_as_tall_as_its_map_says(void **state)
{
    stage *stage = *state;
    const uint8_t heights[] = {0, 128, 255};
    for (int i = 0; i < 3; i++) {
        ochre_material_desc desc = unlit_desc(RED);
        desc.fur_shells = 4;
        desc.fur_length = 0.4f;
        desc.maps[OCHRE_MAP_FUR].texture = stage_texture(stage, 1, 1, (uint8_t[]){heights[i], 7, 7, 255}, true);
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, &desc), ochre_mat4_identity());
        stage_render(stage);
        assert_near(sqrt(stage_count_red(stage, 0.1f) / M_PI) / 32, 0.5 + 0.2 * i, 0.01);
        assert_near(stage_red_at(stage, 0, 0), 0.4 + 0.3 * i, 2e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_decal_is_upright_lit_and_kept_inside_its_box),
        stage_test(thousands_of_decals_lie_in_call_order),
        stage_test(a_decal_fades_on_surfaces_that_face_away),
        stage_test(a_decal_bends_the_normal_and_glows),
        stage_test(bad_decals_are_reported_and_flat_ones_draw_nothing),
        stage_test(each_outline_has_its_width_and_round_corners),
        stage_test(what_is_hidden_is_marked_only_with_x_ray),
        stage_test(marks_and_decals_work_with_multisampling),
        stage_test(each_stencil_test_compares_in_either_draw_order),
        stage_test(masks_nest_and_still_take_the_depth_test),
        stage_test(fur_stands_as_tall_as_its_map_says),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
