/* Large batches, their edits, and automatic levels of detail. */
#include "support/scenery.h"
#include "support/vectors.h"

enum {
    ITEMS = 6000, /* enough to be sorted by place */
    SPARE = 700,
};

static ochre_batch_item random_item(const stage *stage, const ochre_material materials[3], uint32_t *seed)
{
    ochre_vec3 place = test_random_vec3(seed);
    return (ochre_batch_item){stage->cube, materials[(int)(2.99f * test_random(seed))],
                              placed_at(3 * place.x, 3 * place.y, place.z, 0.08f)};
}

static void check_equals_immediate(stage *stage, ochre_batch batch, const ochre_batch_item *items, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (items[i].mesh.id) ochre_draw_mesh(stage->gfx, items[i].mesh, items[i].material, items[i].world_from_mesh);
    stage_render(stage);
    ochre_stats immediate = ochre_get_stats(stage->gfx);
    ochre_image expected = stage_keep_light(stage);
    ochre_draw_batch(stage->gfx, batch);
    assert_renders_as(stage, &expected, 0, 0);
    ochre_image_free(&expected);
    assert_int_equal(ochre_batch_count(stage->gfx, batch), immediate.instances);
    assert_int_equal(ochre_get_stats(stage->gfx).instances_drawn, immediate.instances_drawn);
}

static void an_edited_batch_equals_immediate_draws(void **state)
{
    stage *stage = *state;
    const ochre_material materials[] = {stage_unlit(stage, RED), stage_unlit(stage, GREEN), stage_unlit(stage, BLUE)};
    static ochre_batch_item items[ITEMS + SPARE];
    uint32_t seed = 5;
    for (uint32_t i = 0; i < ITEMS; i++)
        items[i] = random_item(stage, materials, &seed);
    ochre_batch batch;
    assert_ok(ochre_batch_create(stage->gfx, items, ITEMS, &batch));
    for (int round = 0; round < 4; round++) {
        check_equals_immediate(stage, batch, items, ITEMS + SPARE);
        for (int edit = 0; edit < SPARE / 2; edit++) {
            uint32_t index = (uint32_t)(test_random(&seed) * (ITEMS - 1));
            ochre_batch_item item = random_item(stage, materials, &seed);
            if (edit % 2 == 0 || !items[index].mesh.id) {
                assert_ok(ochre_batch_add(stage->gfx, batch, &item, &index));
                assert_uint_in_range(index, 0, ITEMS + SPARE - 1);
                assert_int_equal(items[index].mesh.id, 0);
            } else if (edit % 4 == 1) {
                assert_ok(ochre_batch_set(stage->gfx, batch, index, &item));
            } else {
                assert_ok(ochre_batch_remove(stage->gfx, batch, index));
                item.mesh.id = 0;
            }
            items[index] = item;
        }
    }
    check_equals_immediate(stage, batch, items, ITEMS + SPARE);
    ochre_batch_destroy(stage->gfx, batch);
}

static void tests_follow_what_is_in_view(void **state)
{
    stage *stage = *state;
    const ochre_material red = stage_unlit(stage, RED);
    static ochre_batch_item items[40000];
    uint32_t seed = 9;
    for (uint32_t i = 0; i < 40000; i++) {
        ochre_vec3 place = test_random_vec3(&seed);
        items[i] = (ochre_batch_item){stage->quad, red, placed_at(100 * place.x, 100 * place.y, 0, 0.5f)};
    }
    ochre_batch batch;
    assert_ok(ochre_batch_create(stage->gfx, items, 40000, &batch));
    check_equals_immediate(stage, batch, items, 40000);
    assert_uint_in_range(ochre_get_stats(stage->gfx).cull_tests, 1, 4000);
    ochre_batch_destroy(stage->gfx, batch);
}

static void edits_leave_queued_draws_alone_and_bad_ones_change_nothing(void **state)
{
    stage *stage = *state;
    ochre_batch_item item = {stage->quad, stage_unlit(stage, RED), placed_at(-0.5f, 0, 0, 0.5f)};
    ochre_batch batch;
    assert_ok(ochre_batch_create(stage->gfx, &item, 1, &batch));
    ochre_draw_batch(stage->gfx, batch);
    item = (ochre_batch_item){stage->quad, stage_unlit(stage, GREEN), placed_at(0.5f, 0, 0, 0.5f)};
    assert_ok(ochre_batch_set(stage->gfx, batch, 0, &item));

    assert_int_equal(ochre_batch_remove(stage->gfx, batch, 1), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "has no item 1");
    item.world_from_mesh.m[12] = NAN;
    assert_int_equal(ochre_batch_set(stage->gfx, batch, 0, &item), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "not finite");

    ochre_draw_batch(stage->gfx, batch);
    stage_render(stage);
    assert_color(stage_color_at(stage, -0.5f, 0), 1, 0, 0, 1e-3);
    assert_color(stage_color_at(stage, 0.5f, 0), 0, 1, 0, 1e-3);
    assert_ok(ochre_batch_remove(stage->gfx, batch, 0));
    assert_int_equal(ochre_batch_remove(stage->gfx, batch, 0), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "has no item 0");
    ochre_batch_destroy(stage->gfx, batch);
}

/* Both draws of an item that was not edited add their light. */
static void a_second_draw_after_an_edit_has_the_other_items_too(void **state)
{
    stage *stage = *state;
    ochre_material_desc glow = unlit_desc(RED);
    glow.alpha_mode = OCHRE_ALPHA_ADDITIVE;
    ochre_material material = stage_material(stage, &glow);
    ochre_batch_item items[] = {{stage->quad, material, placed_at(-0.5f, 0, 0, 0.5f)},
                                {stage->quad, material, placed_at(0.5f, 0, 0, 0.5f)}};
    ochre_batch batch;
    assert_ok(ochre_batch_create(stage->gfx, items, 2, &batch));
    ochre_draw_batch(stage->gfx, batch);
    assert_ok(ochre_batch_remove(stage->gfx, batch, 1));
    ochre_draw_batch(stage->gfx, batch);
    stage_render(stage);
    assert_near(stage_red_at(stage, -0.5f, 0), 2, 1e-3);
    assert_near(stage_red_at(stage, 0.5f, 0), 1, 1e-3);
    ochre_batch_destroy(stage->gfx, batch);
}

static uint32_t render_ball(stage *stage, ochre_mesh ball, float size, float lod_error)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.lod_error = lod_error;
    ochre_set_view(stage->gfx, &view);
    ochre_draw_mesh(stage->gfx, ball, stage_unlit(stage, RED), placed_at(0, 0, 0, size));
    stage_render(stage);
    return ochre_get_stats(stage->gfx).triangles_drawn;
}

static void automatic_detail_keeps_within_its_error(void **state)
{
    stage *stage = *state;
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_sphere(96, 192, &shape));
    ochre_geometry whole = {.automatic_lod = true};
    assert_ok(ochre_geometry_append(&whole, &shape, ochre_mat4_identity()));
    ochre_geometry_free(&shape);
    ochre_mesh ball = stage_mesh(stage, &whole);
    stage_look(stage, ochre_v3(0, 0, 3), ochre_v3(0, 0, 0));
    uint32_t last = UINT32_MAX;
    for (int step = 0; step < 3; step++) {
        float size = 2.4f / powf(2.5f, (float)step);
        uint32_t all = render_ball(stage, ball, size, 0);
        double radius = sqrt((double)stage_count_red(stage, 0.5f) / OCHRE_PI);
        uint32_t triangles = render_ball(stage, ball, size, 1);
        assert_near(sqrt((double)stage_count_red(stage, 0.5f) / OCHRE_PI), radius, 1);
        assert_true(triangles < all / 10 && triangles < last);
        last = triangles;
    }
}

static void a_coarse_level_is_not_shaded_by_a_finer_one(void **state)
{
    stage *stage = *state;
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_sphere(48, 96, &shape));
    shape.automatic_lod = true;
    ochre_mesh ball = stage_mesh(stage, &shape);
    ochre_light sun = white_sun(ochre_v3(0, 0, -1));
    sun.shadow_size = 1024;
    ochre_image unshaded = {0};
    for (int i = 0; i < 2; i++) {
        sun.shadows = i;
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, ball, stage_matte(stage), placed_at(0, 0, 0, 3));
        stage_render(stage);
        if (!i) unshaded = stage_keep_light(stage);
    }
    assert_int_equal(stage_count_differences(stage, &unshaded, 0.01f), 0);
    ochre_image_free(&unshaded);
}

/* Cards of many sizes overlap on a wall that is seen at a slant, first opaque and then blended. */
static void a_large_batch_keeps_the_order_of_what_lies_in_one_plane(void **state)
{
    stage *stage = *state;
    stage_look(stage, ochre_v3(2, 1, 4), ochre_v3(0, 0, 0));
    static ochre_batch_item items[ITEMS];
    for (int blends = 0; blends < 2; blends++) {
        ochre_material materials[3];
        for (int i = 0; i < 3; i++) {
            ochre_material_desc desc = unlit_desc((ochre_color[]){RED, GREEN, BLUE}[i]);
            desc.base_color.a = 0.75f;
            desc.alpha_mode = blends ? OCHRE_ALPHA_BLEND : OCHRE_ALPHA_OPAQUE;
            materials[i] = stage_material(stage, &desc);
        }
        uint32_t seed = 5;
        items[0] = (ochre_batch_item){stage->cube, stage_unlit(stage, WHITE), placed_at(0, 0, -4, 8)};
        for (uint32_t i = 1; i < ITEMS; i++) {
            ochre_vec3 place = test_random_vec3(&seed);
            float size = i == ITEMS / 2 ? 3.5f : 0.1f + 0.05f * place.z;
            items[i] = (ochre_batch_item){stage->quad, materials[i % 3], placed_at(3 * place.x, 3 * place.y, 0, size)};
        }
        ochre_batch batch;
        assert_ok(ochre_batch_create(stage->gfx, items, ITEMS, &batch));
        check_equals_immediate(stage, batch, items, ITEMS);
        ochre_batch_destroy(stage->gfx, batch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(an_edited_batch_equals_immediate_draws),
        stage_test(tests_follow_what_is_in_view),
        stage_test(a_second_draw_after_an_edit_has_the_other_items_too),
        stage_test(edits_leave_queued_draws_alone_and_bad_ones_change_nothing),
        stage_test(automatic_detail_keeps_within_its_error),
        stage_test(a_coarse_level_is_not_shaded_by_a_finer_one),
        stage_test(a_large_batch_keeps_the_order_of_what_lies_in_one_plane),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
