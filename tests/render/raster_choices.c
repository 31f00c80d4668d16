/* The ways of saving work that earlier frames choose between must all give the same picture. */
#include "frame/renderer.h"
#include "support/scenery.h"

#define V ochre_v3

static ochre_raster mode;

static int open_in_mode(void **state)
{
    *state = stage_open((ochre_desc){.raster = mode});
    return 0;
}

static raster_choices *choices_of(stage *stage)
{
    assert_ok(ochre_wait(stage->gfx));
    return &stage->gfx->renderer->screen.choices;
}

static void set_redraw(stage *stage, bool always)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.redraw_shadows = always;
    ochre_set_view(stage->gfx, &view);
}

typedef struct yard {
    ochre_material paint, veil;
    uint32_t shadow_size;
} yard;

static yard make_yard(stage *stage, uint32_t shadow_size)
{
    ochre_material_desc desc = matte_desc();
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.base_color.a = 0.4f;
    desc.double_sided = true;
    return (yard){stage_matte(stage), stage_material(stage, &desc), shadow_size};
}

/* Posts under a stack of slatted roofs, and a veil in the air that no opaque surface lies behind. */
static void draw_yard(stage *stage, const yard *yard, float turn)
{
    ochre_context *gfx = stage->gfx;
    ochre_set_camera(gfx, &(ochre_camera){.position = {0, 1.5f, 0}, .target = {5 * sinf(turn), 1, -5 * cosf(turn)}});
    ochre_add_light(gfx, &(ochre_light){.color = {2, 2, 2},
                                        .direction = {0.3f, -1, -0.4f},
                                        .shadows = true,
                                        .shadow_size = yard->shadow_size});
    ochre_add_light(gfx, &(ochre_light){OCHRE_LIGHT_POINT,
                                        {9, 4, 1},
                                        {1, 2, -2},
                                        .range = 9,
                                        .shadows = true,
                                        .shadow_size = yard->shadow_size / 2});
    ochre_draw_mesh(gfx, stage->plane, yard->paint, placed_at(0, 0, 0, 14));
    for (int i = 0; i < 12; i++) {
        float angle = 0.52f * (float)i;
        ochre_draw_mesh(gfx, stage->cube, yard->paint,
                        ochre_mat4_place(V(3 * sinf(angle), 0.6f, -3 * cosf(angle)), V(0.3f, 1.2f, 0.3f)));
        ochre_draw_mesh(gfx, stage->cube, yard->paint,
                        ochre_mat4_place(V(1.7f * (float)i - 9, 6, 0), V(0.7f, 0.1f, 30)));
    }
    ochre_draw_mesh(gfx, stage->quad, yard->veil, ochre_mat4_place(V(0, 3.5f, -9), V(9, 3, 1)));
}

static void assert_same_light(stage *stage, ochre_image *twin)
{
    assert_int_equal(stage_count_differences(stage, twin, 0), 0);
    ochre_image_free(twin);
}

static void the_tiles_that_lighting_reads_give_the_picture_of_whole_maps(void **state)
{
    stage *stage = *state;
    const yard yard = make_yard(stage, 512);
    enum {
        TURNS = 4
    };
    ochre_image whole[TURNS];
    uint32_t whole_casters = 0;
    set_redraw(stage, true);
    for (int i = 0; i < TURNS; i++) {
        choices_of(stage)->whole_maps_until = UINT64_MAX;
        draw_yard(stage, &yard, 0.4f * (float)i);
        stage_render(stage);
        whole[i] = stage_keep_light(stage);
        whole_casters += ochre_get_stats(stage->gfx).shadow_instances;
    }

    /* Another scene takes the atlas first. Then the lamp's maps are kept, and gain tiles as the camera turns. */
    draw_yard(stage, &(struct yard){yard.paint, yard.veil, 256}, 2);
    stage_render(stage);
    set_redraw(stage, false);
    uint32_t casters = 0;
    for (int i = 0; i < TURNS; i++) {
        choices_of(stage)->whole_maps_until = 0;
        draw_yard(stage, &yard, 0.4f * (float)i);
        stage_render(stage);
        assert_same_light(stage, &whole[i]);
        casters += ochre_get_stats(stage->gfx).shadow_instances;
    }
    assert_uint_in_range(casters, 1, whole_casters - 1);
}

static void the_search_for_tiles_rests_while_it_spares_nothing(void **state)
{
    stage *stage = *state;
    const yard yard = make_yard(stage, 512);
    *choices_of(stage) = (raster_choices){0};
    draw_yard(stage, &yard, 0);
    stage_render(stage);
    assert_int_equal(choices_of(stage)->whole_maps_until, 0);
    draw_yard(stage, &yard, 0);
    stage_render(stage);
    assert_true(choices_of(stage)->whole_maps_until > stage->gfx->renderer->frame_number);
}

/* Leaning sheets that cut through one another and fill the view many times over, the last two in one place. */
static void draw_sheets(stage *stage, ochre_material paint, ochre_material last)
{
    ochre_add_light(stage->gfx, &(ochre_light){.color = {2, 2, 2},
                                               .direction = {0.2f, -0.1f, -1},
                                               .shadows = true,
                                               .shadow_size = 64,
                                               .cascade_count = 1});
    for (int i = 0; i < 13; i++) {
        float angle = (float)MIN(i, 11);
        ochre_quat lean = ochre_quat_axis_angle(V(sinf(angle), cosf(angle), 0), 0.3f);
        ochre_draw_mesh(stage->gfx, stage->quad, i < 12 ? paint : last,
                        ochre_mat4_trs(V(0, 0, -0.5f), lean, V(2.5f, 2.5f, 1)));
    }
}

static void a_depth_attachment_changes_no_pixel(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_matte(stage);
    ochre_material last = stage_unlit(stage, (ochre_color){1, 0, 0, 1});
    set_redraw(stage, true);
    *choices_of(stage) = (raster_choices){0};
    draw_sheets(stage, paint, last);
    stage_render(stage);
    ochre_image without = stage_keep_light(stage);
    uint32_t dispatches = ochre_get_stats(stage->gfx).dispatches;

    const uint64_t texels = (uint64_t)STAGE_SIDE * STAGE_SIDE;
    assert_true(raster_choices_test_depth(choices_of(stage), false, texels));
    assert_true(raster_choices_test_depth(choices_of(stage), true, texels));
    draw_sheets(stage, paint, last);
    stage_render(stage);
    assert_same_light(stage, &without);
    /* That of the shadow map's merge. */
    assert_true(mode == OCHRE_RASTER_COMPUTE || ochre_get_stats(stage->gfx).dispatches > dispatches);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(the_tiles_that_lighting_reads_give_the_picture_of_whole_maps),
        stage_test(the_search_for_tiles_rests_while_it_spares_nothing),
        stage_test(a_depth_attachment_changes_no_pixel),
    };
    int failed = 0;
    for (mode = OCHRE_RASTER_COMPUTE; mode <= OCHRE_RASTER_HARDWARE; mode++)
        failed += cmocka_run_group_tests(tests, open_in_mode, stage_teardown);
    return failed;
}
