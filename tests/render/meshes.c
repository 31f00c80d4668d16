/* The life of meshes, materials and batches, and what it does to draws that are queued. */
#include "support/scenery.h"
#include "support/vectors.h"

/* A square whose side is this many pixels when it is drawn at unit scale. */
static ochre_geometry square_of(uint32_t pixels)
{
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_quad(&shape));
    assert_ok(ochre_geometry_transform(&shape, placed_at(0, 0, 0, (float)pixels / 32)));
    return shape;
}

static ochre_mesh square_mesh(stage *stage, uint32_t pixels)
{
    ochre_geometry shape = square_of(pixels);
    return stage_mesh(stage, &shape);
}

static void resize_square(stage *stage, ochre_mesh mesh, uint32_t pixels)
{
    ochre_geometry shape = square_of(pixels);
    assert_ok(ochre_mesh_update(stage->gfx, mesh, &shape));
    ochre_geometry_free(&shape);
}

static float column_x(int column)
{
    return 0.5f * (float)column - 0.75f;
}

static ochre_batch batch_of(stage *stage, ochre_mesh mesh, ochre_material paint, int column)
{
    ochre_batch batch;
    ochre_batch_item item = {mesh, paint, placed_at(column_x(column), -0.5f, 0, 1)};
    assert_ok(ochre_batch_create(stage->gfx, &item, 1, &batch));
    return batch;
}

/* Once as a draw, and once as a batch that was made earlier. */
static void draw_both(stage *stage, ochre_mesh mesh, ochre_material paint, const ochre_batch *batches, int column)
{
    ochre_draw_mesh(stage->gfx, mesh, paint, placed_at(column_x(column), 0.5f, 0, 1));
    ochre_draw_batch(stage->gfx, batches[column]);
}

static void updates_and_destroys_leave_queued_draws_alone(void **state)
{
    stage *stage = *state;
    ochre_mesh mesh = square_mesh(stage, 2);
    ochre_material paint = stage_unlit(stage, RED);
    ochre_batch batches[4];
    for (int i = 0; i < 4; i++)
        batches[i] = batch_of(stage, mesh, paint, i);
    for (int i = 0; i < 3; i++) {
        draw_both(stage, mesh, paint, batches, i);
        resize_square(stage, mesh, 4 + 2 * i);
        ochre_material_desc desc = unlit_desc((ochre_color){1, 0.25f * (float)(i + 1), 0, 1});
        assert_ok(ochre_material_update(stage->gfx, paint, &desc));
    }
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 2 * (4 + 16 + 36));
    for (int i = 0; i < 6; i++)
        assert_color(stage_light_at(stage, ochre_v3(column_x(i % 3), i < 3 ? 0.5f : -0.5f, 0)), 1, 0.25 * (i % 3), 0,
                     0);

    draw_both(stage, mesh, paint, batches, 0);
    ochre_batch_destroy(stage->gfx, batches[0]);
    ochre_mesh_destroy(stage->gfx, mesh);
    ochre_material_destroy(stage->gfx, paint);
    /* These would take over the places of the two, if they were free. */
    square_mesh(stage, 30);
    stage_unlit(stage, BLUE);
    ochre_draw_batch(stage->gfx, batches[1]);
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 2 * 64);
    assert_color(stage_light_at(stage, ochre_v3(column_x(0), -0.5f, 0)), 1, 0.75, 0, 0);

    square_mesh(stage, 30);
    ochre_draw_batch(stage->gfx, batches[2]);
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0), 0);
}

static void a_batch_loses_only_the_items_whose_material_went(void **state)
{
    stage *stage = *state;
    ochre_batch_item items[] = {{stage->quad, stage_unlit(stage, RED), placed_at(-0.5f, 0, 0, 0.5f)},
                                {stage->quad, stage_unlit(stage, RED), placed_at(0.5f, 0, 0, 0.25f)}};
    ochre_batch batch;
    assert_ok(ochre_batch_create(stage->gfx, items, 2, &batch));
    assert_int_equal(ochre_batch_count(stage->gfx, batch), 2);
    assert_vec3(ochre_batch_bounds(stage->gfx, batch).min, -0.75f, -0.25f, 0);
    ochre_material_destroy(stage->gfx, items[0].material);
    assert_vec3(ochre_batch_bounds(stage->gfx, batch).min, 0.375f, -0.125f, 0);
    ochre_draw_batch(stage->gfx, batch);
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 64);
}

static void empty_things_draw_nothing_and_can_grow(void **state)
{
    stage *stage = *state;
    ochre_mesh mesh = stage_mesh(stage, &(ochre_geometry){0});
    ochre_material paint = stage_unlit(stage, RED);
    ochre_batch batches[2] = {batch_of(stage, mesh, paint, 0)};
    assert_ok(ochre_batch_create(stage->gfx, NULL, 0, &batches[1]));
    const uint32_t sides[] = {0, 8, 0};
    for (int i = 0; i < 3; i++) {
        if (i == 1) resize_square(stage, mesh, 8);
        if (i == 2) assert_ok(ochre_mesh_update(stage->gfx, mesh, &(ochre_geometry){0}));
        draw_both(stage, mesh, paint, batches, 0);
        ochre_draw_batch(stage->gfx, batches[1]);
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), 2 * sides[i] * sides[i]);
    }
}

static void geometry_reads_back_and_survives_a_bad_update(void **state)
{
    stage *stage = *state;
    ochre_mesh mesh = square_mesh(stage, 16);
    ochre_vec3 point = {0};
    uint32_t indices[] = {0, 0, 5};
    ochre_geometry bad = {.vertex_count = 1, .positions = &point, .indices = indices, .index_count = 3};
    assert_int_equal(ochre_mesh_update(stage->gfx, mesh, &bad), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "5");
    assert_ok(ochre_mesh_update(stage->gfx, mesh, ochre_mesh_geometry(stage->gfx, mesh)));
    assert_int_equal(ochre_mesh_geometry(stage->gfx, mesh)->index_count, 6);
    assert_vec3(ochre_mesh_bounds(stage->gfx, mesh).max, 0.25f, 0.25f, 0);

    ochre_hit hit;
    ochre_ray ray = {{0.4f, 0, 5}, {0, 0, -1}};
    assert_false(ochre_mesh_intersect(stage->gfx, mesh, placed_at(0, 0, 1, 1), ray, &hit));
    resize_square(stage, mesh, 32);
    assert_true(ochre_mesh_intersect(stage->gfx, mesh, placed_at(0, 0, 1, 1), ray, &hit));
    assert_near(hit.distance, 4, 1e-5);
}

static void stale_handles_and_bad_draws_are_reported(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_mesh mesh = square_mesh(stage, 8);
    ochre_material paint = stage_unlit(stage, RED);
    ochre_batch batch = batch_of(stage, mesh, paint, 0);
    for (int twice = 0; twice < 2; twice++) {
        ochre_mesh_destroy(gfx, mesh);
        ochre_material_destroy(gfx, paint);
        ochre_batch_destroy(gfx, batch);
    }
    square_mesh(stage, 8);
    assert_null(ochre_mesh_geometry(gfx, mesh));
    ochre_draw_mesh(gfx, mesh, (ochre_material){0}, ochre_mat4_identity());
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "its mesh");
    ochre_draw_mesh(gfx, stage->quad, paint, ochre_mat4_identity());
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "its material");
    ochre_draw_batch(gfx, batch);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "its batch");
    ochre_draw_mesh(gfx, stage->quad, (ochre_material){0}, placed_at(NAN, 0, 0, 1));
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "not finite");
    ochre_set_camera(gfx, &(ochre_camera){.position = {NAN}});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "ochre_set_camera");
    assert_near(ochre_get_camera(gfx).position.z, 5, 0);

    ochre_batch_item items[] = {{stage->quad, {0}, ochre_mat4_identity()}, {mesh, {0}, ochre_mat4_identity()}};
    assert_int_equal(ochre_batch_create(gfx, items, 2, &batch), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_batch_create: position 1: the item's mesh");
    assert_int_equal(batch.id, 0);
    stage_render(stage);
}

static void a_handle_of_another_context_is_refused(void **state)
{
    stage *stage = *state;
    struct stage *other = stage_open((ochre_desc){0});
    ochre_draw_mesh(stage->gfx, other->cube, (ochre_material){0}, ochre_mat4_identity());
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "another context's");
    stage_close(other);
}

/* One square for each pixel, and as many out of sight, taking turns as draws and as batches. */
static void thousands_of_draws_all_arrive(void **state)
{
    enum {
        PIXELS = STAGE_SIDE * STAGE_SIDE,
        RUN = 300,
    };
    stage *stage = *state;
    ochre_material paint = stage_unlit(stage, RED);
    ochre_batch_item items[RUN];
    for (int i = 0; i < 2 * PIXELS; i++) {
        int row = i / STAGE_SIDE;
        ochre_mat4 place = placed_at(((float)(i % STAGE_SIDE) - 31.5f) / 32, ((float)row - 31.5f) / 32,
                                     i < PIXELS ? 0 : 10, 1.0f / 32);
        bool is_batched = i / RUN % 2 && i < 2 * PIXELS / RUN * RUN;
        items[i % RUN] = (ochre_batch_item){stage->quad, paint, place};
        if (!is_batched) ochre_draw_mesh(stage->gfx, stage->quad, paint, place);
        if (!is_batched || i % RUN != RUN - 1) continue;
        ochre_batch batch;
        assert_ok(ochre_batch_create(stage->gfx, items, RUN, &batch));
        ochre_draw_batch(stage->gfx, batch);
    }
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), PIXELS);
    assert_int_equal(ochre_get_stats(stage->gfx).instances, 2 * PIXELS);
    assert_int_equal(ochre_get_stats(stage->gfx).instances_drawn, PIXELS);
}

static void vertex_colours_and_tint_multiply_the_base_colour(void **state)
{
    stage *stage = *state;
    ochre_geometry shape = square_of(64);
    assert_ok(ochre_geometry_fill_color(&shape, WHITE));
    for (uint32_t i = 0; i < shape.vertex_count; i++)
        shape.colors[i].r = 0.5f + 0.5f * shape.positions[i].x;
    ochre_draw_mesh_with(stage->gfx, stage_mesh(stage, &shape), stage_unlit(stage, (ochre_color){0.5f, 0.5f, 1, 1}),
                         ochre_mat4_identity(), &(ochre_draw_options){.tint = &(ochre_color){1, 0.5f, 0.75f, 1}});
    stage_render(stage);
    assert_color(stage_light(stage, 47, 9), 0.5 * 47.5 / 64, 0.25, 0.75, 1e-3);
}

/* Squashing a ball to a half in X tilts the normal at x = 0.25, z = 0.866 to (1, 0, 0.866). */
static void normals_follow_uneven_and_mirrored_scales(void **state)
{
    stage *stage = *state;
    ochre_light sun = white_sun(ochre_v3(-1, 0, 0));
    ochre_resize(stage->gfx, 4, 1);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .ortho_half_height = 0.25f});
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_matte(stage),
                        ochre_mat4_scale(ochre_v3(mirrored ? -1 : 1, 2, 2)));
        stage_render(stage);
        assert_near(stage_light(stage, 2, 0).r, 1 / sqrt(1.75), 0.005);
    }
}

static void a_mesh_without_normals_is_flat(void **state)
{
    stage *stage = *state;
    ochre_vec3 corners[] = {{-1, -1, 1}, {1, -1, -1}, {0, 1, 0}};
    ochre_light sun = white_sun(ochre_v3(0, 0, -1));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, stage_mesh(stage, &(ochre_geometry){.vertex_count = 3, .positions = corners}),
                    stage_matte(stage), ochre_mat4_identity());
    stage_render(stage);
    assert_near(stage_red_at(stage, 0.3f, -0.5f), sqrt(0.5), 2e-3);
}

static void ready_made_shapes_are_made_once_and_again_after_a_destroy(void **state)
{
    stage *stage = *state;
    const ochre_vec3 sizes[OCHRE_SHAPE_COUNT] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 0, 1}, {1, 1, 0}};
    for (ochre_shape shape = 0; shape < OCHRE_SHAPE_COUNT; shape++) {
        ochre_mesh mesh = ochre_get_shape(stage->gfx, shape);
        assert_int_equal(ochre_get_shape(stage->gfx, shape).id, mesh.id);
        assert_near(ochre_vec3_distance(ochre_box_size(ochre_mesh_bounds(stage->gfx, mesh)), sizes[shape]), 0, 1e-5);
        ochre_mesh_destroy(stage->gfx, mesh);
    }
    assert_int_equal(ochre_get_shape(stage->gfx, OCHRE_SHAPE_COUNT).id, 0);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "not an ochre_shape");

    ochre_draw_mesh(stage->gfx, ochre_get_shape(stage->gfx, OCHRE_SHAPE_CONE),
                    stage_unlit(stage, (ochre_color){1, 1, 1, 1}),
                    ochre_mat4_place(ochre_v3(0.5f, 0, 0), ochre_v3(1, 2, 1)));
    stage_render(stage);
    assert_near(stage_red_at(stage, 0.8f, -0.5f), 1, 0);
    assert_near(stage_red_at(stage, 0.8f, 0.5f), 0, 0);
}

static void moved_vertices_are_not_culled_by_where_they_were(void **state)
{
    stage *stage = *state;
    ochre_geometry sheet = {0};
    assert_ok(ochre_geometry_plane(24, &sheet));
    for (uint32_t i = 0; i < sheet.vertex_count; i++)
        sheet.positions[i].x += 50;
    ochre_mesh mesh;
    assert_ok(ochre_mesh_create(stage->gfx, &sheet, &mesh));
    ochre_material paint = stage_unlit(stage, RED);
    /* It was out of sight and edge on. Each later update starts from meshlets that it has already borrowed. */
    for (uint32_t round = 0; round < 6; round++) {
        for (uint32_t i = 0; i < sheet.vertex_count; i++) {
            ochre_vec3 *point = &sheet.positions[i];
            *point = round ? ochre_vec3_scale(*point, round == 5 ? 0.5f : 1) : ochre_v3(point->x - 50, -point->z, 0);
        }
        assert_ok(ochre_mesh_update(stage->gfx, mesh, &sheet));
        ochre_draw_mesh(stage->gfx, mesh, paint, ochre_mat4_identity());
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), round == 5 ? 16 * 16 : 32 * 32);
    }
    ochre_geometry_free(&sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(updates_and_destroys_leave_queued_draws_alone),
        stage_test(moved_vertices_are_not_culled_by_where_they_were),
        stage_test(a_batch_loses_only_the_items_whose_material_went),
        stage_test(empty_things_draw_nothing_and_can_grow),
        stage_test(geometry_reads_back_and_survives_a_bad_update),
        stage_test(stale_handles_and_bad_draws_are_reported),
        stage_test(a_handle_of_another_context_is_refused),
        stage_test(thousands_of_draws_all_arrive),
        stage_test(vertex_colours_and_tint_multiply_the_base_colour),
        stage_test(normals_follow_uneven_and_mirrored_scales),
        stage_test(a_mesh_without_normals_is_flat),
        stage_test(ready_made_shapes_are_made_once_and_again_after_a_destroy),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
