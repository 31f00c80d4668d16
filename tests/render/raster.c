/* Coverage, depth and order, with each rasteriser, and as on a device without 64-bit atomics. */
#include "frame/renderer.h"
#include "gpu/internal.h"
#include "support/scenery.h"
#include "support/vectors.h"

enum {
    SIDE = 160,
    PIXELS = SIDE * SIDE,
    SHAPES = 40,
};

static ochre_raster mode;
static bool has_wide_atomics;

static stage *open_in_mode(bool exact)
{
    stage *stage = stage_open((ochre_desc){.raster = mode, .exact = exact});
    if (!has_wide_atomics) stage->gfx->gpu->physical.traits.atomics_64 = false;
    return stage;
}

static int setup(void **state)
{
    *state = open_in_mode(true);
    return 0;
}

/* Gives each triangle a colour of its own. */
static ochre_mesh harlequin(stage *stage, ochre_geometry *shape)
{
    assert_ok(ochre_geometry_flat_shade(shape));
    assert_ok(ochre_geometry_fill_color(shape, WHITE));
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        uint32_t code = i / 3 * 1237 + 1;
        shape->colors[i] =
            (ochre_color){(float)(code % 16 + 1) / 16, (float)(code / 16 % 16) / 16, (float)(code / 256 % 16) / 16, 1};
    }
    return stage_mesh(stage, shape);
}

typedef struct yard {
    float scale;
    ochre_vec3 origin;
    float floor_size; /* zero: no floor */
    bool batched;
} yard;

/* Balls and boxes of every size on screen, which cut through one another. Their places are multiples of 1/64, which a
 * float holds exactly far from the origin. */
static void draw_yard(stage *stage, yard yard)
{
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_sphere(12, 24, &shape));
    ochre_mesh ball = harlequin(stage, &shape);
    assert_ok(ochre_geometry_cube(&shape));
    ochre_mesh box = harlequin(stage, &shape);
    assert_ok(ochre_geometry_plane(2, &shape));
    ochre_mesh ground = harlequin(stage, &shape);
    ochre_material paint = stage_unlit(stage, WHITE);

    ochre_mat4 world = placed_at(yard.origin.x, yard.origin.y, yard.origin.z, yard.scale);
    ochre_resize(stage->gfx, SIDE, SIDE);
    stage_look(stage, ochre_mat4_point(world, ochre_v3(0.5f, 1.5f, 5)), yard.origin);
    ochre_batch_item items[SHAPES + 1];
    uint32_t seed = 7;
    for (uint32_t i = 0; i < SHAPES; i++) {
        ochre_vec3 at = ochre_vec3_scale(test_random_vec3(&seed), 192);
        ochre_vec3 snapped = {roundf(at.x) / 64, roundf(at.y / 3) / 64, roundf(at.z) / 64};
        float size = 0.1f + 1.5f * test_random(&seed);
        ochre_mat4 placed = ochre_mat4_trs(snapped, ochre_quat_euler(at.x, at.y, at.z), ochre_v3(size, size, size));
        items[i] = (ochre_batch_item){i % 3 ? ball : box, paint, ochre_mat4_mul(world, placed)};
    }
    items[SHAPES] = (ochre_batch_item){ground, paint, ochre_mat4_mul(world, placed_at(0, -1, 0, yard.floor_size))};
    ochre_batch batch;
    assert_ok(ochre_batch_create(stage->gfx, items, SHAPES + 1, &batch));
    if (yard.batched) ochre_draw_batch(stage->gfx, batch);
    for (uint32_t i = 0; !yard.batched && i <= SHAPES; i++)
        ochre_draw_mesh(stage->gfx, items[i].mesh, paint, items[i].world_from_mesh);
}

static ochre_image keep_yard(stage *stage, yard yard)
{
    draw_yard(stage, yard);
    stage_render(stage);
    assert_true(stage_count_red(stage, 0) > PIXELS / 5);
    return stage_keep_light(stage);
}

static void picks_the_triangles_that_compute_picks(void **state)
{
    stage *reference = stage_open((ochre_desc){.raster = OCHRE_RASTER_COMPUTE, .exact = true});
    const float floors[] = {0, 20, 1e5f};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        yard yard = {.scale = 1, .floor_size = floors[i]};
        ochre_image expected = keep_yard(reference, yard);
        draw_yard(*state, yard);
        assert_renders_as(*state, &expected, 0.01f, PIXELS / 1000);
        ochre_image_free(&expected);
    }
    stage_show(*state, "yard");
    stage_close(reference);
}

static void runs_and_batches_give_identical_bytes(void **state)
{
    ochre_image first = keep_yard(*state, (yard){1, .floor_size = 100});
    for (int batched = 0; batched < 2; batched++) {
        draw_yard(*state, (yard){1, .floor_size = 100, .batched = batched});
        assert_renders_as(*state, &first, 0, 0);
    }
    ochre_image_free(&first);
}

static void scale_and_place_do_not_matter(void **state)
{
    ochre_image unit = keep_yard(*state, (yard){1, .floor_size = 100});
    const yard others[] = {{1e-3f, {0, 0, 0}, 100}, {1e4f, {0, 0, 0}, 100}, {1, {1e4f, 1e4f, -1e4f}, 100}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        draw_yard(*state, others[i]);
        assert_renders_as(*state, &unit, 0.01f, PIXELS / 1000);
    }
    ochre_image_free(&unit);
}

static void a_huge_floor_reaches_the_horizon(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_unlit(stage, RED);
    const float sizes[] = {1e3f, 1e4f, 1e5f};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        stage_look(stage, ochre_v3(3, 1.7f, 2), ochre_v3(4, 1.7f, 0));
        ochre_draw_mesh(stage->gfx, stage->plane, paint, placed_at(0, 0, 0, sizes[i]));
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), STAGE_SIDE * STAGE_SIDE / 2);
        assert_color(stage_light(stage, 0, STAGE_SIDE - 1), 1, 0, 0, 0);
    }
}

static void a_closed_mesh_has_no_cracks(void **state)
{
    stage *stage = *state;
    ochre_material outside = stage_unlit(stage, RED);
    ochre_material_desc desc = unlit_desc(RED);
    desc.double_sided = true;
    ochre_material inside = stage_material(stage, &desc);
    ochre_resize(stage->gfx, SIDE, SIDE);
    uint32_t seed = 3;
    for (int turn = 0; turn < 60; turn++) {
        ochre_vec3 way = ochre_vec3_normalize(test_random_vec3(&seed));
        bool is_inside = turn % 3 != 0;
        /* From outside the ball fills the view. Inside, the eye is close enough to the wall for it to be clipped. */
        stage_look(stage, ochre_vec3_scale(way, is_inside ? 0.48f : 0.7f),
                   is_inside ? test_random_vec3(&seed) : ochre_v3(0, 0, 0));
        ochre_draw_mesh(stage->gfx, turn % 3 == 2 ? stage->cube : stage->sphere, is_inside ? inside : outside,
                        ochre_mat4_identity());
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), PIXELS);
    }
}

static void depth_ties_go_to_the_later_draw(void **state)
{
    stage *stage = *state;
    ochre_material red = stage_unlit(stage, RED);
    ochre_batch green;
    ochre_batch_item item = {stage->sphere, stage_unlit(stage, GREEN), placed_at(0, 0, 0, 3)};
    assert_ok(ochre_batch_create(stage->gfx, &item, 1, &green));
    stage_look(stage, ochre_v3(1, 2, 2), ochre_v3(0, 0, 0));
    for (int green_last = 0; green_last < 2; green_last++) {
        if (!green_last) ochre_draw_batch(stage->gfx, green);
        ochre_draw_mesh(stage->gfx, item.mesh, red, item.world_from_mesh);
        if (green_last) ochre_draw_batch(stage->gfx, green);
        stage_render(stage);
        for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
            ochre_color color = stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE);
            assert_near(green_last ? color.r : color.g, 0, 0);
        }
        assert_color(stage_light(stage, 32, 32), !green_last, green_last, 0, 0);
    }
}

/* A square whose edges and diagonal all run through pixel centres. */
static void edges_follow_the_top_left_rule(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_unlit(stage, RED);
    for (uint32_t side = 4; side <= 48; side += 44) {
        float center = (8.5f + 0.5f * (float)side) / 32 - 1;
        ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(center, -center, 0, (float)side / 32));
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), side * side);
        assert_near(stage_light(stage, 8, 8).r, 1, 0);
        assert_near(stage_light(stage, 7 + side, 7 + side).r, 1, 0);
    }
}

static void only_fronts_show_unless_double_sided(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = unlit_desc(RED);
    for (int variant = 0; variant < 8; variant++) {
        bool mirrored = variant & 1;
        bool turned = variant & 2;
        desc.double_sided = variant & 4;
        ochre_quat turn = ochre_quat_axis_angle(ochre_v3(0, 1, 0), turned ? OCHRE_PI : 0);
        ochre_material paint = stage_material(stage, &desc);
        for (int large = 0; large < 2; large++) {
            float size = large ? 1 : 0.25f;
            ochre_draw_mesh(stage->gfx, stage->quad, paint,
                            ochre_mat4_trs(ochre_v3(large ? 0.25f : -0.5f, 0, 0), turn,
                                           ochre_v3(mirrored ? -size : size, size, 1)));
        }
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), !turned || desc.double_sided ? 32 * 32 + 8 * 8 : 0);
    }
}

static void cutouts_show_what_is_behind(void **state)
{
    stage *stage = *state;
    const uint8_t texels[] = {255, 0, 0, 255, 255, 0, 0, 90, 255, 0, 0, 0, 255, 0, 0, 160};
    ochre_material_desc desc = unlit_desc(WHITE);
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 2, 2, texels, false);
    desc.maps[OCHRE_MAP_BASE_COLOR].filter = OCHRE_FILTER_NEAREST;
    for (uint32_t solid = 1; solid <= 3; solid++) {
        desc.alpha_cutoff = 1 - 0.25f * (float)solid;
        ochre_material leaf = stage_material(stage, &desc);
        ochre_draw_mesh(stage->gfx, stage->quad, leaf, placed_at(0.25f, 0, 1, 1));
        ochre_draw_mesh(stage->gfx, stage->quad, leaf, placed_at(-0.5f, 0, 1, 0.25f));
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, GREEN), placed_at(0, 0, 0, 2));
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), solid * (16 * 16 + 4 * 4));
        assert_color(stage_light_at(stage, ochre_v3(0, -0.25f, 0)), 0, 1, 0, 0);
    }
}

/* Wires cover 7/16 of a net, whose every mip from the third is an even alpha below the cutoff. It is seen on the left,
 * and its shadow on the right. */
static void a_distant_net_keeps_its_coverage_and_its_shadow(void **state)
{
    stage *stage = *state;
    static uint8_t texels[256 * 256][4];
    for (int i = 0; i < 256 * 256; i++)
        texels[i][0] = texels[i][3] = i % 8 < 2 || i / 256 % 8 < 2 ? 255 : 0;
    ochre_material_desc desc = unlit_desc(WHITE);
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 256, 256, texels[0], false);
    desc.uv_transform.scale = ochre_v2(2, 4);
    desc.uv_transform.rotation = 0.2f;
    ochre_light sun = {
        .color = {0, OCHRE_PI * sqrtf(2), 0}, .direction = {1, 0, -1}, .shadows = true, .shadow_size = 128};
    ochre_add_light(stage->gfx, &sun);
    stage_pane(stage, &desc, stretched(ochre_v3(-0.5f, 0, 1), ochre_v3(1, 2, 1)));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_matte(stage), placed_at(0, 0, 0, 2));
    stage_render(stage);
    assert_near(stage_count_red(stage, 0.5f) / 2048.0, 7 / 16.0, 0.04);
    double lit = 0;
    for (uint32_t i = 0; i < 24 * 56; i++)
        lit += stage_light(stage, 36 + i % 24, 4 + i / 24).g;
    assert_near(lit / (24 * 56), 9 / 16.0, 0.04);
}

static void what_has_no_area_draws_nothing(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_unlit(stage, RED);
    ochre_vec3 points[] = {{-1, -1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    ochre_mesh slivers = stage_mesh(stage, &(ochre_geometry){.vertex_count = 6, .positions = points});
    ochre_draw_mesh(stage->gfx, slivers, paint, ochre_mat4_identity());
    ochre_draw_mesh(stage->gfx, stage->sphere, paint, placed_at(0, 0, 0, 0));
    ochre_draw_mesh(stage->gfx, stage->cube, paint, ochre_mat4_scale(ochre_v3(1, 0, 1)));
    ochre_draw_mesh(stage->gfx, stage->cube, paint, (ochre_mat4){0});
    stage_render(stage);
    for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++)
        assert_color(stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE), 0, 0, 0, 0);
}

static void cameras_put_things_where_they_project(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_unlit(stage, RED);
    const ochre_camera cameras[] = {
        {.position = {0, 4, 0}},
        {.position = {0, -4, 0}, .ortho_half_height = 2},
        {.position = {30, 30, 30}, .ortho_half_height = 1.5f},
        {.position = {1, 2, 3}, .up = {1, 1, 0}, .fov_y = 0.9f},
    };
    const ochre_vec3 center = {0.4f, 0.1f, -0.7f};
    ochre_resize(stage->gfx, 96, 64);
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        ochre_set_camera(stage->gfx, &cameras[i]);
        ochre_draw_mesh(stage->gfx, stage->sphere, paint, placed_at(center.x, center.y, center.z, 1));
        stage_render(stage);
        assert_near(stage_light_at(stage, center).r, 1, 0);
        for (uint32_t pixel = 0; pixel < 96 * 64; pixel++) {
            ochre_ray ray = stage_ray(stage, pixel);
            float miss = ochre_vec3_length(ochre_vec3_cross(ochre_vec3_sub(center, ray.origin), ray.direction));
            if (fabsf(miss - 0.5f) > 0.003f) assert_near(stage_light(stage, pixel % 96, pixel / 96).r, miss < 0.5f, 0);
        }
    }
}

/* A sheet whose distance is 5 - y, seen between distances of 4.5 and 5.25. */
static void near_and_far_planes_cut_exactly(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_unlit(stage, RED);
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_plane(40, &shape));
    ochre_mesh fine = stage_mesh(stage, &shape);
    ochre_mat4 tilted = ochre_mat4_trs(ochre_v3(0, 0, 0), ochre_quat_euler(0, 0.75f * OCHRE_PI, 0), ochre_v3(4, 4, 4));
    for (int variant = 0; variant < 4; variant++) {
        ochre_camera camera = {.position = {0, 0, 5}, .fov_y = 0.4f, .z_near = 4.5f, .z_far = 5.25f};
        camera.ortho_half_height = (float)(variant & 1);
        ochre_set_camera(stage->gfx, &camera);
        ochre_draw_mesh(stage->gfx, variant & 2 ? fine : stage->plane, paint, tilted);
        stage_render(stage);
        ochre_vec2 top;
        ochre_vec2 bottom;
        assert_true(ochre_camera_project(&camera, ochre_v2(64, 64), ochre_v3(0, 0.5f, 0.5f), &top));
        assert_true(ochre_camera_project(&camera, ochre_v2(64, 64), ochre_v3(0, -0.25f, -0.25f), &bottom));
        assert_int_equal(stage_count_red(stage, 0.5f), 64 * (lroundf(bottom.y) - lroundf(top.y)));
    }
}

static void lines_and_points_are_a_pixel_wide_and_unlit(void **state)
{
    stage *stage = *state;
    ochre_vec3 ends[] = {{-0.49f, 0.26f, 0}, {0.51f, 0.26f, 0}, {0.76f, -0.49f, 0}, {0.76f, 0.01f, 0}};
    ochre_mesh lines = stage_mesh(stage, &(ochre_geometry){OCHRE_LINES, 4, ends});
    ochre_mesh points = stage_mesh(stage, &(ochre_geometry){OCHRE_POINTS, 4, ends});
    ochre_draw_mesh(stage->gfx, lines, (ochre_material){0}, ochre_mat4_identity());
    stage_render(stage);
    assert_uint_in_range(stage_count_red(stage, 0.5f), 32 + 16, 33 + 17);
    assert_near(stage_red_at(stage, 0, 0.26f), 1, 0);
    assert_near(stage_red_at(stage, 0.76f, -0.25f), 1, 0);

    stage_look(stage, ochre_v3(1, 1, 3), ochre_v3(0, 0, 0));
    ochre_draw_mesh(stage->gfx, points, (ochre_material){0}, ochre_mat4_identity());
    stage_render(stage);
    assert_uint_in_range(stage_count_red(stage, 0.5f), 4, 4 * 4);
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        assert_near(stage_light_at(stage, ends[i]).r, 1, 0);
}

static void a_line_from_behind_the_camera_is_whole(void **state)
{
    stage *stage = *state;
    ochre_vec3 ends[] = {{0.3f, -1, 50}, {0.3f, -1, -1000}};
    stage_look(stage, ochre_v3(0, 0, 5), ochre_v3(0, 0, 0));
    ochre_draw_mesh(stage->gfx, stage_mesh(stage, &(ochre_geometry){OCHRE_LINES, 2, ends}), (ochre_material){0},
                    ochre_mat4_identity());
    stage_render(stage);
    assert_uint_in_range(stage_count_red(stage, 0.5f), 31, 36);
}

static void draw_shadowed_yard(stage *stage)
{
    draw_yard(stage, (yard){1, .floor_size = 20});
    ochre_light sun = white_sun(ochre_v3(1, -2, 0));
    sun.shadows = true;
    sun.shadow_size = 64;
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, stage->plane, (ochre_material){0}, placed_at(0, -0.9f, 0, 8));
    ochre_view view = ochre_get_view(stage->gfx);
    view.redraw_shadows = true;
    ochre_set_view(stage->gfx, &view);
}

static const uint32_t POOLS[] = {BUDGET_TASKS, BUDGET_CAMERA_DRAWS, BUDGET_SHADOW_DRAWS};

/* As if the scene had outgrown the pool little by little, so that nothing makes the frame check. */
static budget *shrink_pool(stage *stage, uint32_t which)
{
    budget *pool = &stage->gfx->renderer->screen.budgets.of[which];
    *pool = (budget){.limit = 1, .checked_bound = UINT32_MAX};
    return pool;
}

static void a_full_pool_is_drawn_again_or_grows(void **state)
{
    stage *exact = *state;
    stage *ordinary = open_in_mode(false);
    draw_shadowed_yard(ordinary);
    stage_render(ordinary);
    draw_shadowed_yard(exact);
    stage_render(exact);
    ochre_image expected = stage_keep_light(exact);
    for (size_t i = 0; i < COUNT_OF(POOLS); i++) {
        shrink_pool(exact, POOLS[i]);
        draw_shadowed_yard(exact);
        assert_renders_as(exact, &expected, 0, 0);
        assert_true(ochre_get_stats(exact->gfx).waits > 1);

        const budget *pool = shrink_pool(ordinary, POOLS[i]);
        draw_shadowed_yard(ordinary);
        stage_render_as_window(ordinary);
        assert_int_equal(ochre_get_stats(ordinary->gfx).overflows, 1);
        assert_int_equal(ochre_get_stats(ordinary->gfx).waits, 0);
        assert_true(pool->limit > 1);
        draw_shadowed_yard(ordinary);
        assert_renders_as(ordinary, &expected, 0, 0);
        assert_int_equal(ochre_get_stats(ordinary->gfx).overflows, 0);
    }
    /* Triangles that find their queue full are drawn all the same. */
    const budget *queue = shrink_pool(exact, BUDGET_TRIANGLES);
    draw_shadowed_yard(exact);
    ochre_view view = ochre_get_view(exact->gfx);
    view.redraw_shadows = true;
    ochre_set_view(exact->gfx, &view);
    assert_renders_as(exact, &expected, 0, 0);
    assert_int_equal(ochre_get_stats(exact->gfx).waits + ochre_get_stats(exact->gfx).overflows, 0);
    assert_true(queue->limit > 1);
    ochre_image_free(&expected);
    stage_close(ordinary);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(picks_the_triangles_that_compute_picks),
        stage_test(runs_and_batches_give_identical_bytes),
        stage_test(scale_and_place_do_not_matter),
        stage_test(a_huge_floor_reaches_the_horizon),
        stage_test(a_closed_mesh_has_no_cracks),
        stage_test(depth_ties_go_to_the_later_draw),
        stage_test(edges_follow_the_top_left_rule),
        stage_test(only_fronts_show_unless_double_sided),
        stage_test(cutouts_show_what_is_behind),
        stage_test(a_distant_net_keeps_its_coverage_and_its_shadow),
        stage_test(what_has_no_area_draws_nothing),
        stage_test(cameras_put_things_where_they_project),
        stage_test(near_and_far_planes_cut_exactly),
        stage_test(lines_and_points_are_a_pixel_wide_and_unlit),
        stage_test(a_line_from_behind_the_camera_is_whole),
        stage_test(a_full_pool_is_drawn_again_or_grows),
    };
    const char *names[] = {"compute", "hybrid", "hardware", "hardware without 64-bit atomics"};
    int failures = 0;
    for (int i = 0; i < 4; i++) {
        mode = MIN(OCHRE_RASTER_COMPUTE + i, OCHRE_RASTER_HARDWARE);
        has_wide_atomics = i < 3;
        failures += cmocka_run_group_tests_name(names[i], tests, setup, stage_teardown);
    }
    return failures;
}
