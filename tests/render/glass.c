/* Transmission. The glass reflects nothing unless a test says so. */
#include "support/scenery.h"

static ochre_material_desc glass_desc(float thickness)
{
    ochre_material_desc desc = matte_desc();
    desc.roughness = 0;
    desc.transmission = 1;
    desc.thickness = thickness;
    return desc;
}

/* A wall at z = -2 that is black at the left and white at the right: by a ramp, or by a step in the middle. */
static void draw_backdrop(stage *stage, ochre_filter filter)
{
    ochre_material_desc desc = unlit_desc(WHITE);
    ochre_map *map = &desc.maps[OCHRE_MAP_BASE_COLOR];
    map->texture = stage_texture(stage, 2, 1, (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255}, true);
    map->filter = filter;
    stage_pane(stage, &desc, placed_at(0, 0, -2, 4));
}

/* The middle pixel's centre is at this x, where the ramp's value is (1 + x) / 2. */
static const double MIDDLE = 1.0 / STAGE_SIDE;

static ochre_color look_through(stage *stage, const ochre_material_desc *glass, float turn)
{
    draw_backdrop(stage, OCHRE_FILTER_LINEAR);
    stage_pane(stage, glass, ochre_mat4_rotate(turn, ochre_v3(0, 1, 0)));
    stage_render(stage);
    return stage_light(stage, STAGE_SIDE / 2, STAGE_SIDE / 2);
}

static double ramp_behind(double ior, double thickness, double turn)
{
    return (1 + MIDDLE - thickness * sin(turn - asin(sin(turn) / ior))) / 2;
}

static void the_view_bends_by_snells_law(void **state)
{
    stage *stage = *state;
    const float cases[][3] = {{1.5f, 1, 0.8f}, {2.4f, 0.5f, -1}, {1, 1, 0.8f}, {1.5f, 0, 0.8f}};
    for (int i = 0; i < 4; i++) {
        ochre_material_desc glass = glass_desc(cases[i][1]);
        glass.ior = cases[i][0];
        assert_near(look_through(stage, &glass, cases[i][2]).r, ramp_behind(cases[i][0], cases[i][1], cases[i][2]),
                    4e-3);
    }
}

/* The pane's two triangles meet on its diagonal. */
static void multisampled_glass_bends_once_where_triangles_meet(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.samples = 4;
    ochre_set_view(stage->gfx, &view);
    ochre_material_desc glass = glass_desc(1);
    look_through(stage, &glass, 0.8f);
    for (uint32_t y = STAGE_SIDE / 2 - 4; y < STAGE_SIDE / 2 + 4; y++)
        assert_near(stage_light(stage, STAGE_SIDE / 2, y).r, ramp_behind(1.5, 1, 0.8), 4e-3);
}

static void dispersion_gives_each_channel_its_own_index(void **state)
{
    ochre_material_desc glass = glass_desc(2);
    glass.dispersion = 4;
    const double half_spread = 0.5 * 4 / 40;
    assert_color(look_through(*state, &glass, 0.8f), ramp_behind(1.5 - half_spread, 2, 0.8), ramp_behind(1.5, 2, 0.8),
                 ramp_behind(1.5 + half_spread, 2, 0.8), 5e-3);
}

static void colour_tints_and_the_volume_absorbs(void **state)
{
    stage *stage = *state;
    double behind = ramp_behind(1, 0, 0);
    ochre_material_desc glass = glass_desc(1);
    glass.base_color = (ochre_color){0.5f, 1, 1, 1};
    glass.attenuation_color = ochre_v3(1, 0.5f, 0);
    glass.attenuation_distance = 0.5f;
    assert_color(look_through(stage, &glass, 0), 0.5 * behind, 0.25 * behind, 0, 3e-3);

    glass.maps[OCHRE_MAP_THICKNESS].texture = stage_texture(stage, 1, 1, (uint8_t[]){9, 51, 9, 255}, true);
    glass.maps[OCHRE_MAP_TRANSMISSION].texture = stage_texture(stage, 1, 1, (uint8_t[]){102, 9, 9, 255}, true);
    assert_color(look_through(stage, &glass, 0), 0.4 * 0.5 * behind, 0.4 * pow(0.5, 0.4) * behind, 0, 3e-3);
}

static void what_is_reflected_does_not_also_pass(void **state)
{
    ochre_material_desc glass = glass_desc(0);
    glass.specular = 1;
    glass.ior = 3;
    assert_near(look_through(*state, &glass, 0).r, 0.75 * ramp_behind(1, 0, 0), 3e-3);
}

/* In world units, between the places where the step has risen by a quarter and by three quarters. */
static double blur_width(stage *stage, float roughness, float ior)
{
    ochre_material_desc glass = glass_desc(0);
    glass.roughness = roughness;
    glass.ior = ior;
    draw_backdrop(stage, OCHRE_FILTER_NEAREST);
    stage_pane(stage, &glass, placed_at(0, 0, 0, 2));
    stage_render(stage);
    assert_near(stage_red_at(stage, -0.1f, 0) + stage_red_at(stage, 0.1f, 0), 1, 0.01);
    return 2.0 * (stage_count_red(stage, 0.25f) - stage_count_red(stage, 0.75f)) / (STAGE_SIDE * STAGE_SIDE);
}

static void roughness_blurs_unless_nothing_bends(void **state)
{
    stage *stage = *state;
    assert_near(blur_width(stage, 0, 1.5f), 0, 1e-9);
    assert_near(blur_width(stage, 0.5f, 1), 0, 1e-9);
    /* Half of GGX's slopes along one axis lie within alpha / sqrt(3), a thin wall turns the view by twice the slope,
     * and the backdrop is 2 away. */
    for (int step = 2; step <= 4; step++) {
        double roughness = step / 10.0;
        double width = 2 * 2 * 2 * roughness * roughness / sqrt(3);
        assert_near(blur_width(stage, (float)roughness, 1.5f), width, 0.25 * width);
    }
}

static void layers_behind_glass_still_show(void **state)
{
    stage *stage = *state;
    ochre_material_desc smoke = unlit_desc((ochre_color){1, 0, 0, 0.5f});
    smoke.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_material_desc tinted = glass_desc(0);
    tinted.base_color = (ochre_color){0.5f, 0.5f, 1, 1};
    stage_pane(stage, &smoke, placed_at(0, 0, -1, 1));
    stage_pane(stage, &tinted, placed_at(0, 0, 1, 1));
    double half = ramp_behind(1, 0, 0) / 2;
    assert_color(look_through(stage, &tinted, 0), 0.25 * (0.5 + half), 0.25 * half, half, 3e-3);
}

static void what_stands_in_front_does_not_show_in_the_glass(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = glass_desc(1);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED), placed_at(-0.3f, 0, 2, 0.3f));
    ochre_color color = look_through(stage, &glass, 0.8f);
    assert_near(color.g, color.r, 1e-3);
    assert_true(color.g > 0.3);

    /* Nor does its outline, where a lens looks between its pixels and their neighbours. */
    draw_backdrop(stage, OCHRE_FILTER_NEAREST);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED), placed_at(-0.25f, 0, 2, 0.25f));
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, &glass), ochre_mat4_identity());
    stage_render(stage);
    uint32_t reddened = 0;
    for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        color = stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE);
        reddened += color.r > color.g + 0.01f;
    }
    assert_int_equal(reddened, 8 * 8);
}

static void a_ball_shows_the_scene_upside_down(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = glass_desc(1);
    draw_backdrop(stage, OCHRE_FILTER_NEAREST);
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, &glass), ochre_mat4_identity());
    stage_render(stage);
    assert_near(stage_red_at(stage, -0.25f, 0), 1, 1e-2);
    assert_near(stage_red_at(stage, 0.25f, 0), 0, 1e-2);
}

/* What all three channels let through goes to alpha, and the pane shows the rest of the white light itself. */
static void clear_glass_leaves_the_background_in_alpha(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = (ochre_color){0};
    view.clear_glass = true;
    ochre_set_view(stage->gfx, &view);
    ochre_color white[2] = {WHITE, WHITE};
    ochre_environment environment;
    assert_ok(
        ochre_environment_create(stage->gfx, &(ochre_image){2, 1, OCHRE_RGBA32F, .pixels = white}, NULL, &environment));
    ochre_set_environment(stage->gfx, environment, 1, 0);
    ochre_material_desc glass = glass_desc(0);
    glass.base_color = (ochre_color){0.75f, 0.5f, 0.5f, 1};
    stage_pane(stage, &glass, placed_at(0, 0, 0, 4));
    ochre_material_desc wall = unlit_desc(WHITE);
    stage_pane(stage, &wall, placed_at(2, 0, -2, 4));
    stage_render(stage);
    assert_color(stage_color_at(stage, -0.5f, 0), 0.25, 0, 0, 0.01);
    assert_near(stage_color_at(stage, -0.5f, 0).a, 0.5, 0.01);
    assert_color(stage_color_at(stage, 0.5f, 0), 0.75, 0.5, 0.5, 0.01);
    assert_near(stage_color_at(stage, 0.5f, 0).a, 1, 1e-3);
}

static void over_a_transparent_background_glass_refracts_the_environment(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = (ochre_color){0};
    ochre_set_view(stage->gfx, &view);
    /* Red above the horizon and blue below it, which a ball turns upside down. */
    ochre_color sky[16][32];
    for (int i = 0; i < 16 * 32; i++)
        sky[i / 32][i % 32] = i / 32 < 8 ? RED : BLUE;
    ochre_environment environment;
    assert_ok(
        ochre_environment_create(stage->gfx, &(ochre_image){32, 16, OCHRE_RGBA32F, .pixels = sky}, NULL, &environment));
    ochre_set_environment(stage->gfx, environment, 1, 0);
    ochre_material_desc glass = glass_desc(1);
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, &glass), ochre_mat4_identity());
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0.4f), 0, 0, 1, 0.02);
    assert_color(stage_color_at(stage, 0, -0.4f), 1, 0, 0, 0.02);
    assert_near(stage_color_at(stage, 0, 0).a, 1, 1e-3);
    assert_near(stage_color_at(stage, 0.8f, 0).a, 0, 1e-3);
}

/* The last row has the unused part of the driver's blocks, which come in large steps. */
static uint64_t bytes_in_use(const stage *stage)
{
    ochre_resource rows[256];
    uint32_t count = ochre_list_resources(stage->gfx, rows, 256);
    assert_true(count <= 256);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i + 1 < count; i++)
        bytes += rows[i].gpu_bytes;
    return bytes;
}

/* Draws the ramp, and a tinted pane of this side about a point. Returns the bytes that the context then holds. */
static uint64_t tint_the_ramp(stage *stage, ochre_material pane, float x, float y, float side)
{
    draw_backdrop(stage, OCHRE_FILTER_LINEAR);
    if (side > 0) ochre_draw_mesh(stage->gfx, stage->quad, pane, placed_at(x, y, 0, side));
    stage_render(stage);
    uint32_t size = stage->light.width;
    for (uint32_t row = 2; row < size; row += 5)
        for (uint32_t column = 2; column < size; column += 5) {
            double across = (2.0 * column + 1) / size - 1;
            double up = 1 - (2.0 * row + 1) / size;
            double ramp = (1 + across) / 2;
            bool is_behind = fmax(fabs(across - x), fabs(up - y)) < side / 2;
            assert_color(stage_light(stage, column, row), ramp, is_behind ? ramp / 2 : ramp, ramp, 0.006);
        }
    return bytes_in_use(stage);
}

/* The frame has 2,304 tiles, and the lists start with blocks for 256 of them. */
static void only_the_tiles_with_glass_take_memory(void **state)
{
    (void)state;
    const uint64_t side = 768;
    stage *stage = stage_open((ochre_desc){.width = side, .height = side, .exact = true});
    ochre_material_desc desc = glass_desc(0);
    desc.base_color = (ochre_color){1, 0.5f, 1, 1};
    ochre_material pane = stage_material(stage, &desc);
    tint_the_ramp(stage, pane, 0, 0, 0);
    uint64_t without = tint_the_ramp(stage, pane, 0, 0, 0);
    tint_the_ramp(stage, pane, 0.5f, 0.25f, 0.25f);
    assert_true(tint_the_ramp(stage, pane, -0.5f, -0.75f, 0.25f) < without + side * side * 8);
    assert_int_equal(ochre_get_stats(stage->gfx).waits, 1);

    tint_the_ramp(stage, pane, 0.25f, 0, 1);
    assert_true(ochre_get_stats(stage->gfx).waits > 1);
    tint_the_ramp(stage, pane, 0, 0, 2);
    stage_close(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(the_view_bends_by_snells_law),
        stage_test(multisampled_glass_bends_once_where_triangles_meet),
        stage_test(dispersion_gives_each_channel_its_own_index),
        stage_test(colour_tints_and_the_volume_absorbs),
        stage_test(what_is_reflected_does_not_also_pass),
        stage_test(roughness_blurs_unless_nothing_bends),
        stage_test(layers_behind_glass_still_show),
        stage_test(what_stands_in_front_does_not_show_in_the_glass),
        stage_test(a_ball_shows_the_scene_upside_down),
        stage_test(clear_glass_leaves_the_background_in_alpha),
        stage_test(over_a_transparent_background_glass_refracts_the_environment),
        cmocka_unit_test(only_the_tiles_with_glass_take_memory),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
