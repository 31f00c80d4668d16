/* The wireframe, the grid, and the false colours' channel and range. */
#include "support/stage.h"

static void inspect(stage *stage, ochre_attachment show, ochre_inspection inspection)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.show = show;
    view.inspect = inspection;
    ochre_set_view(stage->gfx, &view);
}

static void draw_black_quad(stage *stage, ochre_mat4 world)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){0, 0, 0, 1}), world);
}

static bool is_marked(const stage *stage, uint32_t x, uint32_t y)
{
    return stage_pixel(stage, x, y)[2] > 0;
}

/* The quad spans pixels 16 to 48, and one of its diagonals is an edge, whose line reaches 2 pixels along a row. */
static void the_wireframe_follows_the_edges_that_show(void **state)
{
    stage *stage = *state;
    inspect(stage, OCHRE_ATTACHMENT_COLOR, (ochre_inspection){.wireframe = 2});
    draw_black_quad(stage, placed_at(0, 0, 0, 1));
    draw_black_quad(stage, placed_at(0.3f, 0, -1, 0.2f)); /* hidden */
    stage_render(stage);
    assert_true(is_marked(stage, 24, 24) != is_marked(stage, 24, 39));
    for (uint32_t x = 0; x < STAGE_SIDE; x++)
        if (x < 29 || x > 34) assert_int_equal(is_marked(stage, x, 32), x == 16 || x == 47);
}

/* From above, a unit is 32 pixels, so lines half a unit apart through the centre of pixel 32 lie on every 16th. */
static void the_grid_lies_where_it_is_put_and_the_scene_hides_it(void **state)
{
    stage *stage = *state;
    inspect(stage, OCHRE_ATTACHMENT_COLOR,
            (ochre_inspection){.grid_spacing = 0.5f, .grid_origin = {1.0f / 64, 1, 1.0f / 64}});
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 5, 0}, .ortho_half_height = 1});
    ochre_material black = stage_unlit(stage, (ochre_color){0, 0, 0, 1});
    ochre_draw_mesh(stage->gfx, stage->plane, black, placed_at(0.5f, 1.1f, 0.25f, 0.2f));
    ochre_draw_mesh(stage->gfx, stage->plane, black, placed_at(-0.5f, 0.9f, 0.25f, 0.2f));
    stage_render(stage);
    for (uint32_t x = 0; x < STAGE_SIDE; x++) {
        assert_int_equal(stage_pixel(stage, x, 24)[2] > 20, x % 16 == 0);
        assert_int_equal(stage_pixel(stage, x, 40)[2] > 20, x % 16 == 0 && x != 48);
    }
    assert_true(stage_pixel(stage, 32, 24)[2] > stage_pixel(stage, 16, 24)[2] + 20);
}

static void one_channel_shows_as_grey(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = matte_desc();
    desc.roughness = 0.2f;
    desc.metallic = 0.6f;
    ochre_material material = stage_material(stage, &desc);
    static const uint8_t greys[] = {255, 51, 153};
    for (uint32_t channel = 1; channel <= 3; channel++) {
        inspect(stage, OCHRE_ATTACHMENT_METALLIC_ROUGHNESS, (ochre_inspection){.channel = channel});
        ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, 0, 1));
        stage_render(stage);
        for (int i = 0; i < 3; i++)
            assert_near(stage_pixel(stage, 32, 32)[i], greys[channel - 1], 1);
    }
}

/* From white at the least depth to 15% at the greatest. */
static void depths_greys_run_over_the_range(void **state)
{
    stage *stage = *state;
    inspect(stage, OCHRE_ATTACHMENT_DEPTH, (ochre_inspection){.depth_range = {4, 6}});
    for (int i = -1; i <= 1; i++)
        draw_black_quad(stage, placed_at(0.5f * (float)i, 0, (float)-i, 0.4f));
    stage_render(stage);
    assert_near(stage_pixel(stage, 16, 32)[0], 255, 1);
    assert_near(stage_pixel(stage, 32, 32)[0], 0.575 * 255, 1);
    assert_near(stage_pixel(stage, 48, 32)[0], 0.15 * 255, 1);
    assert_int_equal(stage_pixel(stage, 32, 2)[0], 0);
}

static void bad_values_are_named(void **state)
{
    stage *stage = *state;
    static const struct {
        ochre_inspection inspection;
        const char *field;
    } cases[] = {
        {{.wireframe = -1}, "wireframe"},         {{.grid_spacing = INFINITY}, "grid_spacing"},
        {{.grid_origin.y = NAN}, "grid_origin"},  {{.channel = 4}, "channel"},
        {{.depth_range = {2, 1}}, "depth_range"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        inspect(stage, OCHRE_ATTACHMENT_COLOR, cases[i].inspection);
        assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
        assert_logged(&stage->host, cases[i].field);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(the_wireframe_follows_the_edges_that_show),
        stage_test(the_grid_lies_where_it_is_put_and_the_scene_hides_it),
        stage_test(one_channel_shows_as_grey),
        stage_test(depths_greys_run_over_the_range),
        stage_test(bad_values_are_named),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
