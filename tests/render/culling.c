/* Occlusion culling: it saves work, and never shows. */
#include "support/scenery.h"
#include "support/vectors.h"

enum {
    SIDE = 136, /* not a whole number of the pyramid's tiles */
    THINGS = 600,
    STEPS = 7,
};

static ochre_desc stage_desc;

static int setup(void **state)
{
    *state = stage_open(stage_desc);
    return 0;
}

static void set_culling(stage *stage, ochre_occlusion_culling choice)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.occlusion_culling = choice;
    ochre_set_view(stage->gfx, &view);
}

static void scatter_things(stage *stage, uint32_t seed, ochre_batch_item *items)
{
    ochre_material_desc descs[] = {matte_desc(), unlit_desc(RED), unlit_desc(GREEN), unlit_desc(BLUE)};
    descs[2].double_sided = true;
    descs[3].base_color.a = 0.5f;
    descs[3].alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_material materials[4];
    for (int i = 0; i < 4; i++)
        materials[i] = stage_material(stage, &descs[i]);
    const ochre_mesh meshes[] = {stage->cube, stage->sphere, stage->quad};
    for (uint32_t i = 0; i < THINGS; i++) {
        bool is_wall = i % 20 == 0;
        ochre_vec3 place = ochre_vec3_scale(test_random_vec3(&seed), 12);
        ochre_quat turn = ochre_quat_axis_angle(ochre_vec3_normalize(test_random_vec3(&seed)), (float)i);
        float size = 0.1f + 2 * test_random(&seed);
        ochre_vec3 scale = is_wall ? ochre_v3(9, 7, 0.2f) : ochre_v3(size, 1, i % 7 ? size : -size);
        items[i] =
            (ochre_batch_item){meshes[is_wall ? 0 : i % 3], materials[i % 4], ochre_mat4_trs(place, turn, scale)};
    }
}

/* The camera creeps, cuts to another place, and then turns orthographic, while the walls slide. */
static void queue_step(stage *stage, const ochre_batch_item *items, int step)
{
    float time = (float)step;
    ochre_camera camera = ochre_camera_orbit(ochre_v3(0, 0, 0), 0.04f * time + (step >= 3 ? 2.0f : 0), 0.2f, 14 - time);
    camera.ortho_half_height = step >= 5 ? 9 : 0;
    ochre_set_camera(stage->gfx, &camera);
    ochre_light sun = white_sun(ochre_v3(-1, -2, -1));
    sun.shadows = true;
    sun.shadow_size = 256;
    sun.cascade_count = 1;
    ochre_add_light(stage->gfx, &sun);
    for (uint32_t i = 0; i < THINGS; i++) {
        ochre_mat4 slide = placed_at(i % 40 ? 0 : 1.5f * time, 0, 0, 1);
        ochre_draw_mesh(stage->gfx, items[i].mesh, items[i].material, ochre_mat4_mul(slide, items[i].world_from_mesh));
    }
}

static void culled_equals_unculled_along_a_path(void **state)
{
    stage *stage = *state;
    for (uint32_t seed = 1; seed <= 2; seed++) {
        static ochre_batch_item items[THINGS];
        scatter_things(stage, seed + 10 * stage_desc.raster, items);
        ochre_image whole[STEPS];
        ochre_stats all[STEPS];
        set_culling(stage, OCHRE_OCCLUSION_CULLING_NEVER);
        for (int step = 0; step < STEPS; step++) {
            queue_step(stage, items, step);
            stage_render(stage);
            whole[step] = stage_keep_light(stage);
            all[step] = ochre_get_stats(stage->gfx);
            assert_int_equal(all[step].occluded, 0);
        }
        set_culling(stage, OCHRE_OCCLUSION_CULLING_ALWAYS);
        for (int step = 0; step < STEPS; step++) {
            queue_step(stage, items, step);
            assert_renders_as(stage, &whole[step], 0, 0);
            ochre_image_free(&whole[step]);
            ochre_stats stats = ochre_get_stats(stage->gfx);
            assert_int_equal(stats.instances_drawn + stats.occluded, all[step].instances_drawn);
            assert_int_equal(stats.culled + stats.instances_drawn, THINGS);
            if (step == 2) assert_true(stats.occluded > 0 && stats.triangles_drawn < all[step].triangles_drawn);
        }
    }
}

static ochre_stats render_door(stage *stage, ochre_material behind, float opening)
{
    ochre_material_desc door = unlit_desc(BLUE);
    stage_pane(stage, &door, placed_at(opening, 0, 0.5f, 1.5f));
    ochre_draw_mesh(stage->gfx, stage->sphere, behind, placed_at(0, 0, -1, 0.5f));
    stage_render(stage);
    return ochre_get_stats(stage->gfx);
}

static void what_a_door_hid_shows_as_it_opens(void **state)
{
    stage *stage = *state;
    set_culling(stage, OCHRE_OCCLUSION_CULLING_ALWAYS);
    ochre_material red = stage_unlit(stage, RED);
    render_door(stage, red, 0);
    ochre_stats closed = render_door(stage, red, 0);
    assert_int_equal(closed.occluded, 1);
    assert_int_equal(closed.triangles_drawn, 2);
    assert_int_equal(render_door(stage, red, 1.2f).occluded, 0);
    assert_color(stage_color_at(stage, 0, 0), 1, 0, 0, 1e-3);
}

static void an_xray_is_never_hidden(void **state)
{
    stage *stage = *state;
    set_culling(stage, OCHRE_OCCLUSION_CULLING_ALWAYS);
    ochre_material_desc desc = unlit_desc(RED);
    desc.xray_color = GREEN;
    ochre_material marked = stage_material(stage, &desc);
    for (int i = 0; i < 2; i++)
        assert_int_equal(render_door(stage, marked, 0).occluded, 0);
    assert_color(stage_color_at(stage, 0, 0), 0, 1, 0, 1e-2);
}

static void an_occluder_hides_unseen_and_the_hidden_cast_shadows(void **state)
{
    stage *stage = *state;
    ochre_material matte = stage_matte(stage);
    for (int frame = 0; frame < 2; frame++) {
        ochre_light sun = white_sun(ochre_v3(1, 0, -1));
        sun.shadows = true;
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, stage->quad, matte, placed_at(1, 0, -1, 2));
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_unlit(stage, RED), placed_at(-0.5f, 0, 0, 0.4f));
        ochre_add_occluder(stage->gfx, stage->quad, placed_at(-0.6f, 0, 0.5f, 1.1f));
        stage_render(stage);
        assert_int_equal(ochre_get_stats(stage->gfx).occluded, 1);
        assert_color(stage_color_at(stage, -0.5f, 0), 0, 0, 0, 0);
        assert_near(stage_red_at(stage, 0.5f, 0), 0, 0.01);
        assert_near(stage_red_at(stage, 0.5f, 0.6f), sqrt(0.5), 0.01);
    }
}

static void bounds_set_by_hand_decide_and_outlast_updates(void **state)
{
    stage *stage = *state;
    ochre_geometry shape = {0};
    ochre_mesh mesh;
    assert_ok(ochre_geometry_cube(&shape));
    assert_ok(ochre_mesh_create(stage->gfx, &shape, &mesh));
    const ochre_box wide = {{-9, -1, -1}, {1, 1, 1}};
    for (uint32_t step = 0; step < 3; step++) {
        if (step == 1) assert_ok(ochre_mesh_set_bounds(stage->gfx, mesh, wide));
        if (step == 2) assert_ok(ochre_mesh_update(stage->gfx, mesh, &shape));
        ochre_draw_mesh(stage->gfx, mesh, stage_matte(stage), placed_at(5, 0, 0, 1));
        stage_render(stage);
        assert_int_equal(ochre_get_stats(stage->gfx).instances_drawn, step > 0);
        assert_near(ochre_mesh_bounds(stage->gfx, mesh).min.x, step ? -9 : -0.5, 0);
    }
    ochre_geometry_free(&shape);
    assert_int_equal(ochre_mesh_set_bounds(stage->gfx, mesh, (ochre_box){{1, 0, 0}, {0, 0, 0}}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "the box is empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(culled_equals_unculled_along_a_path),
        stage_test(what_a_door_hid_shows_as_it_opens),
        stage_test(an_xray_is_never_hidden),
        stage_test(an_occluder_hides_unseen_and_the_hidden_cast_shadows),
        stage_test(bounds_set_by_hand_decide_and_outlast_updates),
    };
    int failures = 0;
    for (int i = 0; i < 2; i++) {
        stage_desc = (ochre_desc){.width = SIDE, .height = SIDE};
        stage_desc.raster = i ? OCHRE_RASTER_HYBRID : OCHRE_RASTER_COMPUTE;
        failures += cmocka_run_group_tests_name(i ? "hybrid" : "compute", tests, setup, stage_teardown);
    }
    return failures;
}
