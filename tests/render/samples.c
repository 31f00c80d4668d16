/* Multisampling, in every raster mode. */
#include "support/stage.h"

#include <math.h>

static void set_samples(stage *stage, uint32_t samples)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.samples = samples;
    view.background = (ochre_color){0, 0, 0, 0};
    ochre_set_view(stage->gfx, &view);
}

static ochre_mat4 turned(float z, float scale)
{
    return ochre_mat4_trs(ochre_v3(0.01f, 0.02f, z), ochre_quat_axis_angle(ochre_v3(0, 0, 1), 0.3f),
                          ochre_v3(scale, scale, scale));
}

/* How much of a pixel the quad at turned(z, 1) covers, from 16 by 16 points. */
static float true_coverage(uint32_t x, uint32_t y)
{
    ochre_mat4 quad_from_world = ochre_mat4_inverse(turned(0, 1));
    int inside = 0;
    for (int row = 0; row < 16; row++) {
        for (int column = 0; column < 16; column++) {
            ochre_vec3 world = {((float)x + ((float)column + 0.5f) / 16) * 2 / STAGE_SIDE - 1,
                                1 - ((float)y + ((float)row + 0.5f) / 16) * 2 / STAGE_SIDE, 0};
            ochre_vec3 place = ochre_mat4_point(quad_from_world, world);
            inside += fabsf(place.x) < 0.5f && fabsf(place.y) < 0.5f;
        }
    }
    return (float)inside / 256;
}

/* Over the pixels that the edge crosses. All others must be exact. */
static float edge_error(const stage *stage, float alpha)
{
    float total = 0;
    int count = 0;
    for (uint32_t y = 0; y < STAGE_SIDE; y++) {
        for (uint32_t x = 0; x < STAGE_SIDE; x++) {
            float expected = true_coverage(x, y);
            ochre_color seen = stage_light(stage, x, y);
            assert_near(seen.r, seen.a, 2e-3);
            if (expected == 0 || expected == 1) {
                assert_near(seen.a, expected * alpha, 2e-3);
                continue;
            }
            total += fabsf(seen.a / alpha - expected);
            count++;
        }
    }
    return total / (float)count;
}

static void edges_come_near_their_true_coverage(void **state)
{
    stage *stage = *state;
    ochre_material white = stage_unlit(stage, (ochre_color){1, 1, 1, 1});
    /* The error of n stratified samples on an edge falls as n to the power of -3/4, from about 0.25 for one. */
    for (uint32_t samples = 2; samples <= ochre_max_samples(stage->gfx); samples *= 2) {
        set_samples(stage, samples);
        ochre_draw_mesh(stage->gfx, stage->quad, white, turned(0, 1));
        stage_render(stage);
        assert_true(edge_error(stage, 1) < 0.3f * powf((float)samples, -0.75f));
    }
    assert_true(ochre_max_samples(stage->gfx) >= 4);
}

static void small_triangles_leave_no_seams(void **state)
{
    stage *stage = *state;
    ochre_geometry grid = {0};
    assert_ok(ochre_geometry_plane(24, &grid));
    assert_ok(ochre_geometry_transform(&grid, ochre_mat4_rotate(OCHRE_PI / 2, ochre_v3(1, 0, 0))));
    ochre_mesh fine = stage_mesh(stage, &grid);
    set_samples(stage, 4);
    ochre_draw_mesh(stage->gfx, fine, stage_unlit(stage, (ochre_color){1, 1, 1, 1}), turned(0, 1));
    stage_render(stage);
    assert_true(edge_error(stage, 1) < 0.1f);

    ochre_material_desc desc = unlit_desc((ochre_color){1, 1, 1, 0.5f});
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_draw_mesh(stage->gfx, fine, stage_material(stage, &desc), turned(0, 1));
    stage_render(stage);
    assert_true(edge_error(stage, 0.5f) < 0.1f);
}

static void a_crossing_of_two_surfaces_is_smooth(void **state)
{
    stage *stage = *state;
    set_samples(stage, 4);
    /* They cross along the middle of column 32. */
    ochre_mat4 tilted = ochre_mat4_trs(ochre_v3(1.0f / STAGE_SIDE, 0, 0),
                                       ochre_quat_axis_angle(ochre_v3(0, 1, 0), 0.5f), ochre_v3(1, 1, 1));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){1, 0, 0, 1}), placed_at(0, 0, 0, 1));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){0, 1, 0, 1}), tilted);
    stage_render(stage);
    assert_color(stage_light(stage, 31, 25), 0, 1, 0, 1e-3);
    assert_color(stage_light(stage, 32, 25), 0.5, 0.5, 0, 1e-3);
    assert_color(stage_light(stage, 33, 25), 1, 0, 0, 1e-3);
}

static void a_very_bright_edge_is_still_smooth(void **state)
{
    stage *stage = *state;
    set_samples(stage, 4);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){50, 50, 50, 1}),
                    placed_at(1.0f / STAGE_SIDE, 0, 0, 1));
    stage_render(stage);
    assert_near(stage_light(stage, 16, 25).r, 0.5, 1e-3);
    assert_near(stage_light(stage, 30, 25).r, 50, 0.05);
}

static void the_inside_of_a_lit_surface_is_unchanged(void **state)
{
    stage *stage = *state;
    ochre_color lit[2];
    for (int i = 0; i < 2; i++) {
        set_samples(stage, i ? 4 : 1);
        ochre_add_light(stage->gfx,
                        &(ochre_light){.type = OCHRE_LIGHT_POINT, .color = {3, 2, 1}, .position = {0.3f, 0, 1}});
        ochre_draw_mesh(stage->gfx, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 1));
        stage_render(stage);
        lit[i] = stage_light(stage, 32, 31); /* on the diagonal between its two triangles */
    }
    assert_true(lit[0].r > 0.5f);
    assert_color(lit[1], lit[0].r, lit[0].g, lit[0].b, 2e-3);
}

static void colors_do_not_slide_along_slivers(void **state)
{
    stage *stage = *state;
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_cylinder(512, &shape));
    assert_ok(ochre_geometry_fill_color(&shape, (ochre_color){0, 0, 0, 1}));
    for (uint32_t i = 0; i < shape.vertex_count; i++)
        shape.colors[i].r = shape.positions[i].y + 0.5f;
    ochre_mesh mesh = stage_mesh(stage, &shape);
    ochre_mat4 place = ochre_mat4_mul(turned(0, 1), ochre_mat4_scale(ochre_v3(3, 3, 1)));
    ochre_image single = {0};
    for (uint32_t samples = 1; samples <= 4; samples *= 4) {
        set_samples(stage, samples);
        ochre_draw_mesh(stage->gfx, mesh, stage_unlit(stage, (ochre_color){1, 1, 1, 1}), place);
        stage_render(stage);
        if (samples == 1) single = stage_keep_light(stage);
    }
    const float change_a_pixel = 2.0f / STAGE_SIDE / 3;
    assert_int_equal(stage_count_differences(stage, &single, change_a_pixel), 0);
    ochre_image_free(&single);
}

static ochre_raster mode;

static int open_in_mode(void **state)
{
    *state = stage_open((ochre_desc){.exact = true, .raster = mode});
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(edges_come_near_their_true_coverage),      stage_test(small_triangles_leave_no_seams),
        stage_test(a_crossing_of_two_surfaces_is_smooth),     stage_test(a_very_bright_edge_is_still_smooth),
        stage_test(the_inside_of_a_lit_surface_is_unchanged), stage_test(colors_do_not_slide_along_slivers),
    };
    int failures = 0;
    for (mode = OCHRE_RASTER_COMPUTE; mode <= OCHRE_RASTER_HARDWARE; mode++)
        failures += cmocka_run_group_tests(tests, open_in_mode, stage_teardown);
    return failures;
}
