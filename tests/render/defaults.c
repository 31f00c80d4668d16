/* What must hold of any picture, under the default view and material and a perspective camera: with 1 and 4 samples, at
 * 64 and 256 pixels, and in each rasteriser. */
#include "base/common.h"
#include "support/stage.h"

#include <math.h>
#include <string.h>

#define V ochre_v3

static const ochre_material PLAIN;
static ochre_raster mode;
static uint32_t samples;

static int open_in_mode(void **state)
{
    *state = stage_open((ochre_desc){.raster = mode});
    ochre_set_ambient(((stage *)*state)->gfx, V(0.3f, 0.3f, 0.3f));
    return 0;
}

static void for_each_setting(stage *stage, void (*check)(struct stage *))
{
    for (uint32_t side = 64; side <= 256; side *= 4) {
        for (samples = 1; samples <= 4; samples *= 4) {
            ochre_view view = ochre_view_default();
            view.samples = samples;
            ochre_set_view(stage->gfx, &view);
            assert_ok(ochre_resize(stage->gfx, side, side));
            check(stage);
        }
    }
}

static void look(stage *stage, ochre_vec3 eye, ochre_vec3 target)
{
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = eye, .target = target});
}

static void add_sun(stage *stage, ochre_vec3 direction, bool shadows)
{
    ochre_add_light(stage->gfx, &(ochre_light){.color = {3, 3, 3}, .direction = direction, .shadows = shadows});
}

static void draw_box(stage *stage, ochre_vec3 place, ochre_vec3 size)
{
    ochre_draw_mesh(stage->gfx, stage->cube, PLAIN, ochre_mat4_place(place, size));
}

static ochre_image render_and_keep(stage *stage)
{
    stage_render(stage);
    return stage_keep_light(stage);
}

static void assert_renders_as(stage *stage, ochre_image twin, float tolerance, uint32_t most_differences)
{
    stage_render(stage);
    uint32_t differences = stage_count_differences(stage, &twin, tolerance);
    ochre_image_free(&twin);
    if (differences > most_differences)
        fail_msg("%u pixels differ at %u pixels and %u samples", differences, stage->light.width, samples);
}

static void a_lone_convex_object_never_shadows_its_lit_side(stage *stage)
{
    const struct {
        ochre_mesh mesh;
        ochre_vec3 size, eye, target;
    } cases[] = {
        {stage->plane, {200, 1, 200}, {4, 1.7f, 9}, {0, 1.7f, 0}},
        {stage->plane, {200, 1, 200}, {4, 0.05f, 9}, {0, 0, 0}},
        {stage->cube, {1, 1, 1}, {1, 0.56f, 2.5f}, {0, 0, 0}},
        {stage->cube, {1, 1, 1}, {0.52f, 1, 2.5f}, {0, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_image unshadowed = {0};
        for (int shadows = 0; shadows < 2; shadows++) {
            look(stage, cases[i].eye, cases[i].target);
            add_sun(stage, V(-0.4f, -0.7f, -0.5f), shadows);
            ochre_draw_mesh(stage->gfx, cases[i].mesh, PLAIN, ochre_mat4_scale(cases[i].size));
            if (!shadows) unshadowed = render_and_keep(stage);
        }
        assert_renders_as(stage, unshadowed, 0.01f, 0);
    }
}

/* The floor's plane goes on under the wall, where a sample would lose a quarter of the sun's 0.68. The shadow's filter
 * takes a little from any sample within two texels of the corner, so the pixels are much larger than those. */
static void a_lit_corner_has_no_dark_seam(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_view_default();
    view.samples = samples = 4;
    ochre_set_view(stage->gfx, &view);
    assert_ok(ochre_resize(stage->gfx, 64, 64));
    ochre_image unshadowed = {0};
    for (int shadows = 0; shadows < 2; shadows++) {
        look(stage, V(0.3f, 1, 3), V(0, 0, 0));
        add_sun(stage, V(0, -0.7f, -0.7f), shadows);
        draw_box(stage, V(0, -0.5f, 3), V(8, 1, 6));
        draw_box(stage, V(0, 2, -0.5f), V(8, 6, 1));
        if (!shadows) unshadowed = render_and_keep(stage);
    }
    assert_renders_as(stage, unshadowed, 0.1f, 0);
}

static ochre_material flat(stage *stage, ochre_color color, ochre_alpha_mode alpha_mode)
{
    ochre_material_desc desc = unlit_desc(color);
    desc.alpha_mode = alpha_mode;
    return stage_material(stage, &desc);
}

static void equal_input_gives_equal_bytes(stage *stage)
{
    const ochre_material materials[] = {flat(stage, (ochre_color){1, 0, 0, 0.3f}, OCHRE_ALPHA_BLEND),
                                        flat(stage, (ochre_color){0, 1, 0, 0.2f}, OCHRE_ALPHA_BLEND), PLAIN};
    ochre_image first = {0};
    for (int run = 0; run < 2; run++) {
        uint32_t seed = 1;
        look(stage, V(0, 0, 3), V(0, 0, 0));
        add_sun(stage, V(-0.4f, -0.7f, -0.5f), true);
        for (int i = 0; i < 96; i++) {
            float x = 4 * test_random(&seed) - 2;
            float y = 4 * test_random(&seed) - 2;
            ochre_quat turn = ochre_quat_axis_angle(V(0, 1, 0), test_random(&seed) - 0.5f);
            float size = i % 3 == 2 ? 0.2f : 1 + (float)(i % 8);
            ochre_draw_mesh(stage->gfx, stage->quad, materials[i % 3],
                            ochre_mat4_trs(V(x, y, 0), turn, V(size, size, 1)));
        }
        if (run == 0) first = render_and_keep(stage);
    }
    assert_renders_as(stage, first, 0, 0);
}

/* The twin has no wall. Whatever the label covers there it must cover here, and the wall is as black as the background.
 */
static void a_label_in_its_walls_plane_shows_all_over(stage *stage)
{

    ochre_view view = ochre_get_view(stage->gfx);
    view.antialiasing = OCHRE_ANTIALIASING_NONE;
    ochre_set_view(stage->gfx, &view);
    look(stage, V(0, 0, 3), V(0, 0, 0));
    for (ochre_alpha_mode alpha = OCHRE_ALPHA_OPAQUE; alpha <= OCHRE_ALPHA_BLEND; alpha++) {
        ochre_material label = flat(stage, (ochre_color){1, 0, 0, 1}, alpha);
        for (int kind = 0; kind < 3; kind++) {
            if (kind == 2 && alpha != OCHRE_ALPHA_BLEND) continue;
            /* Snapping favours the label in some poses, and the wall in others. */
            ochre_quat turn =
                ochre_quat_axis_angle(ochre_vec3_normalize(V(0.3f, 1, 0.2f)), 0.9f - 0.37f * (float)(2 * alpha + kind));
            ochre_mat4 frame = ochre_mat4_trs(V(0.3f, 0.1f, -0.2f), turn, V(1, 1, 1));
            ochre_mat4 placed = ochre_mat4_mul(frame, ochre_mat4_translate(V(0.13f, 0.21f, 0)));
            ochre_draw_mesh(stage->gfx, stage->quad, label, placed);
            ochre_image alone = render_and_keep(stage);
            ochre_material wall =
                flat(stage, (ochre_color){0, 0, 0, 1}, kind == 2 ? OCHRE_ALPHA_BLEND : OCHRE_ALPHA_OPAQUE);
            ochre_draw_mesh(stage->gfx, kind ? stage->quad : stage->cube, wall,
                            ochre_mat4_mul(frame, ochre_mat4_place(V(0, 0, kind ? 0 : -0.5f), V(9, 7, 1))));
            ochre_draw_mesh(stage->gfx, stage->quad, label, placed);

            assert_renders_as(stage, alone, 0.01f, 0);
        }
    }
}

static void a_shelf_behind_a_wall_stays_hidden_where_they_meet(stage *stage)
{
    ochre_material wall = flat(stage, (ochre_color){0, 0, 0, 1}, OCHRE_ALPHA_OPAQUE);
    for (int i = 0; i < 4; i++) {
        look(stage, V(2 + 0.13f * (float)i, 1.5f, 5), V(0, 0, 0));
        ochre_mat4 wall_place = ochre_mat4_place(V(0, 0, 0), V(60, 30, 1));
        ochre_draw_mesh(stage->gfx, stage->quad, wall, wall_place);
        ochre_image alone = render_and_keep(stage);
        ochre_draw_mesh(stage->gfx, stage->quad, wall, wall_place);
        ochre_material shelf = flat(stage, (ochre_color){1, 0, 0, 1}, i % 2 ? OCHRE_ALPHA_BLEND : OCHRE_ALPHA_OPAQUE);
        for (int level = -3; level <= 3; level++)
            ochre_draw_mesh(stage->gfx, stage->plane, shelf,
                            ochre_mat4_place(V(0, 0.31f * (float)level, -0.5f), V(7, 1, 1)));
        stage_render(stage);
        /* Rounding may still put a sample of the edge truly in front. */
        assert_uint_in_range(stage_count_differences(stage, &alone, 0.01f), 0, stage->light.width * samples / 64);
        ochre_image_free(&alone);
    }
}

static void coplanar_blended_triangles_follow_their_indices(stage *stage)
{
    ochre_geometry all = {0};
    ochre_geometry quad = {0};
    assert_ok(ochre_geometry_quad(&quad));
    assert_ok(ochre_geometry_fill_color(&quad, (ochre_color){1, 0, 0, 1}));
    for (int i = 0; i < 150; i++)
        assert_ok(ochre_geometry_append(
            &all, &quad,
            ochre_mat4_place(V(sinf((float)i * 7) * 0.3f, cosf((float)i * 3) * 0.3f, 0), V(0.3f, 0.3f, 1))));
    assert_ok(ochre_geometry_fill_color(&quad, (ochre_color){0, 1, 0, 1}));
    assert_ok(ochre_geometry_append(&all, &quad, ochre_mat4_identity()));

    ochre_material white = flat(stage, (ochre_color){1, 1, 1, 1}, OCHRE_ALPHA_BLEND);
    look(stage, V(0.9f, 0.5f, 1), V(0, 0, 0));
    ochre_draw_mesh(stage->gfx, stage_mesh(stage, &quad), white, ochre_mat4_identity());
    ochre_image last_alone = render_and_keep(stage);
    ochre_draw_mesh(stage->gfx, stage_mesh(stage, &all), white, ochre_mat4_identity());
    assert_renders_as(stage, last_alone, 0.01f, 0);
}

static void what_is_far_away_leaves_near_shadows_alone(stage *stage)
{
    const ochre_vec3 places[] = {{0, 60, 150}, {0, -40, 3}, {30, 0, 20}};
    for (size_t far = 0; far < COUNT_OF(places); far++) {
        ochre_image without = {0};
        for (int run = 0; run < 2; run++) {
            look(stage, V(0, 1.7f, 3), V(0, -0.3f, 1));
            add_sun(stage, V(-0.7f, -0.6f, 0.3f), true);
            if (run) draw_box(stage, places[far], V(0.05f, 0.05f, 0.05f));
            draw_box(stage, V(0, -0.5f, 0), V(12, 1, 12));
            for (int i = 0; i < 12; i++)
                draw_box(stage, V(1, 0.6f, 1.5f - (float)i * 0.15f), V(0.02f, 1.2f, 0.02f));
            if (run == 0) without = render_and_keep(stage);
        }
        assert_renders_as(stage, without, 0.01f, 0);
    }
}

#define PROPERTY(name)                                                                                                 \
    static void test_##name(void **state)                                                                              \
    {                                                                                                                  \
        for_each_setting(*state, name);                                                                                \
    }

PROPERTY(a_lone_convex_object_never_shadows_its_lit_side)

PROPERTY(equal_input_gives_equal_bytes)
PROPERTY(a_label_in_its_walls_plane_shows_all_over)
PROPERTY(a_shelf_behind_a_wall_stays_hidden_where_they_meet)
PROPERTY(coplanar_blended_triangles_follow_their_indices)
PROPERTY(what_is_far_away_leaves_near_shadows_alone)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_lone_convex_object_never_shadows_its_lit_side),
        cmocka_unit_test(a_lit_corner_has_no_dark_seam),
        cmocka_unit_test(test_equal_input_gives_equal_bytes),
        cmocka_unit_test(test_a_label_in_its_walls_plane_shows_all_over),
        cmocka_unit_test(test_a_shelf_behind_a_wall_stays_hidden_where_they_meet),
        cmocka_unit_test(test_coplanar_blended_triangles_follow_their_indices),
        cmocka_unit_test(test_what_is_far_away_leaves_near_shadows_alone),
    };
    int failed = 0;
    for (mode = OCHRE_RASTER_COMPUTE; mode <= OCHRE_RASTER_HARDWARE; mode++)
        failed += cmocka_run_group_tests(tests, open_in_mode, stage_teardown);
    return failed;
}
