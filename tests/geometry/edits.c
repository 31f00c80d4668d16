#include "geometry/ray_tree.h"
#include "geometry/triangle.h"
#include "geometry/validate.h"
#include "support/vectors.h"

#include <stdlib.h>

/* In read-only memory, so that an edit which wrote to the user's arrays would crash. */
static const ochre_vec3 SLOPE[] = {{1, 0, 0}, {0, 1, 0}, {0, 1, 1}};
static const ochre_vec3 LIFT[] = {{0, 1, 0}, {0, 0, 0}, {0, 0, 0}};

static ochre_geometry slope(void)
{
    return (ochre_geometry){.vertex_count = 3, .positions = (ochre_vec3 *)SLOPE};
}

static ochre_geometry rigged_slope(void)
{
    static const uint16_t joints[] = {1, 2, 3, 4, 5, 6};
    static const float weights[] = {0.25f, 0.75f, 1, 0, 1, 0};
    static const ochre_morph_target morph = {.positions = (ochre_vec3 *)LIFT};
    ochre_geometry geometry = slope();
    geometry.influence_count = 2;
    geometry.joints = (uint16_t *)joints;
    geometry.weights = (float *)weights;
    geometry.morph_count = 1;
    geometry.morphs = (ochre_morph_target *)&morph;
    return geometry;
}

static void a_mirror_keeps_the_front_in_front(void **state)
{
    (void)state;
    ochre_geometry geometry = rigged_slope();
    assert_ok(ochre_geometry_add_uvs(&geometry, 0));
    geometry.uvs[0][0].x = geometry.uvs[0][2].y = 1;
    assert_ok(ochre_geometry_generate_tangents(&geometry, 0));
    float handedness = geometry.tangents[0].w;
    assert_ok(ochre_geometry_transform(&geometry,
                                       ochre_mat4_trs(ochre_v3(0, 0, 5), ochre_quat_identity(), ochre_v3(-3, 4, 1))));

    triangle_points points = triangle_of(&geometry, 0);
    assert_vec3(geometry.positions[0], -3, 0, 5);
    assert_vec3(geometry.normals[0], -0.8f, 0.6f, 0);
    assert_vec3(triangle_normal(&points), -0.8f, 0.6f, 0);
    assert_near(geometry.tangents[0].x, -0.6, 1e-6);
    assert_near(geometry.tangents[0].w, -handedness, 0);
    assert_vec3(geometry.morphs[0].positions[0], 0, 4, 0);
    /* Fully morphed, the slope is level. */
    assert_vec3(ochre_vec3_normalize(ochre_vec3_add(geometry.normals[0], geometry.morphs[0].normals[0])), 0, 1, 0);
    ochre_geometry_free(&geometry);
}

static void append_fills_in_what_either_side_lacks(void **state)
{
    (void)state;
    for (uint32_t quad_first = 0; quad_first < 2; quad_first++) {
        ochre_geometry parts[2] = {rigged_slope()};
        assert_ok(ochre_geometry_quad(&parts[1]));
        assert_ok(ochre_geometry_generate_tangents(&parts[1], 0));
        assert_ok(ochre_geometry_fill_color(&parts[1], (ochre_color){1, 0, 0, 1}));
        ochre_geometry *both = &parts[quad_first];
        assert_ok(ochre_geometry_append(both, &parts[!quad_first], ochre_mat4_identity()));
        assert_ok(geometry_validate(NULL, both));

        uint32_t of_slope = quad_first ? 4 : 0;
        uint32_t of_quad = quad_first ? 0 : 3;
        assert_int_equal(both->index_count, 9);
        assert_int_equal(both->indices[8], quad_first ? 6 : 4);
        assert_null(both->tangents);
        assert_vec3(both->normals[of_slope], sqrtf(0.5f), sqrtf(0.5f), 0);
        assert_near(both->colors[of_slope].g, 1, 0);
        assert_near(both->colors[of_quad].g, 0, 0);
        assert_near(both->uvs[0][of_slope + 1].x, 0, 0);
        assert_int_equal(both->joints[2 * of_slope + 5], 6);
        assert_near(both->weights[2 * of_quad], 1, 0);
        assert_vec3(both->morphs[0].positions[of_slope], 0, 1, 0);
        assert_vec3(both->morphs[0].normals[of_quad], 0, 0, 0);
        ochre_geometry_free(&parts[0]);
        ochre_geometry_free(&parts[1]);
    }
}

static void many_appends_make_few_allocations(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_geometry row = {.hooks = test_hooks(&host)};
    ochre_geometry cube = {0};
    assert_ok(ochre_geometry_cube(&cube));
    for (int i = 0; i < 5000; i++)
        assert_ok(ochre_geometry_append(&row, &cube, ochre_mat4_translate(ochre_v3((float)i, 0, 0))));
    assert_int_in_range(host.total_allocations, 1, 100);
    assert_ok(ochre_geometry_append(&row, &row, ochre_mat4_translate(ochre_v3(0, 1, 0))));
    assert_int_equal(row.index_count, 10000 * 36);
    assert_vec3(ochre_box_size(ochre_geometry_bounds(&row)), 5000, 2, 1);
    ochre_geometry_free(&row);
    ochre_geometry_free(&cube);
    assert_int_equal(host.live_allocations, 0);
}

static void smooth_normals_ignore_seams_and_how_faces_are_cut(void **state)
{
    (void)state;
    const float scales[] = {1e-25f, 1, 1e25f};
    ochre_geometry cube = {0};
    for (int i = 0; i < 3; i++) {
        assert_ok(ochre_geometry_cube(&cube));
        assert_ok(ochre_geometry_transform(&cube, ochre_mat4_scale(ochre_v3(scales[i], scales[i], scales[i]))));
        assert_ok(ochre_geometry_smooth_normals(&cube));
        for (uint32_t vertex = 0; vertex < cube.vertex_count; vertex++)
            assert_vec3_near(cube.normals[vertex], ochre_vec3_normalize(cube.positions[vertex]), 1e-6);
    }
    assert_ok(ochre_geometry_flat_shade(&cube));
    assert_int_equal(cube.vertex_count, 36);
    assert_vec3(cube.normals[0], 1, 0, 0);
    ochre_geometry_free(&cube);
}

static void the_sides_of_a_sheet_do_not_cancel(void **state)
{
    (void)state;
    ochre_geometry sheet = {0};
    assert_ok(ochre_geometry_quad(&sheet));
    assert_ok(ochre_geometry_append(&sheet, &sheet, ochre_mat4_scale(ochre_v3(1, 1, -1))));
    assert_ok(ochre_geometry_smooth_normals(&sheet));
    assert_vec3(sheet.normals[0], 0, 0, 1);
    assert_vec3(sheet.normals[4], 0, 0, -1);
    ochre_geometry_free(&sheet);
}

static void faults_are_named(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    ochre_vec3 *points = slope().positions;
    const struct {
        ochre_geometry geometry;
        const char *words;
    } cases[] = {
        {{.vertex_count = 3}, "positions is null"},
        {{.vertex_count = 2, .positions = points}, "2 vertices do not make whole triangles"},
        {{OCHRE_LINES, 3, points, .index_count = 2, .indices = (uint32_t[]){0, 3}}, "index 1 is 3"},
        {{OCHRE_POINTS, 1, &(ochre_vec3){0, INFINITY, 0}}, "vertex 0 is not finite"},
        {{OCHRE_POINTS, 1, points, .influence_count = 17}, "the limit is 16"},
        {{OCHRE_POINTS, 1, points, .influence_count = 4}, "joints is null"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_not_equal(geometry_validate(&hooks, &cases[i].geometry), OCHRE_OK);
        assert_logged(&host, cases[i].words);
    }
    ochre_geometry dots = {OCHRE_POINTS, 3, points, .hooks = hooks};
    ochre_geometry triangle = slope();
    assert_int_equal(ochre_geometry_append(&dots, &triangle, ochre_mat4_identity()), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "topologies differ");
    assert_int_equal(ochre_geometry_smooth_normals(&dots), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "takes triangles");
}

typedef struct scarce_heap {
    int allowed, live, messages;
} scarce_heap;

static void *scarce_reallocate(void *user, void *memory, size_t size)
{
    scarce_heap *heap = user;
    if (size == 0) {
        heap->live--;
        free(memory);
        return NULL;
    }
    if (heap->allowed-- <= 0) return NULL;
    heap->live += !memory;
    return realloc(memory, size);
}

static void count_message(void *user, const ochre_message *message)
{
    ((scarce_heap *)user)->messages += message->result == OCHRE_ERROR_MEMORY;
}

static ochre_result do_everything(ochre_geometry *geometry, ray_tree *tree)
{
    ochre_geometry rigged = rigged_slope();
    TRY(ochre_geometry_cone(4, geometry));
    TRY(ochre_geometry_append(geometry, &rigged, ochre_mat4_identity()));
    TRY(ochre_geometry_smooth_normals(geometry));
    TRY(ochre_geometry_generate_tangents(geometry, 0));
    return ray_tree_build(&geometry->hooks, geometry, tree);
}

static void running_out_of_memory_anywhere_leaks_nothing(void **state)
{
    (void)state;
    ochre_result result = OCHRE_ERROR_MEMORY;
    for (int allowed = 0; result != OCHRE_OK; allowed++) {
        scarce_heap heap = {allowed};
        ochre_geometry geometry = {.hooks = {count_message, scarce_reallocate, &heap}};
        ray_tree tree = {0};
        result = do_everything(&geometry, &tree);
        assert_int_equal(heap.messages, result != OCHRE_OK);
        assert_ok(geometry_validate(NULL, &geometry));
        ray_tree_free(&geometry.hooks, &tree);
        ochre_geometry_free(&geometry);
        assert_int_equal(heap.live, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirror_keeps_the_front_in_front),
        cmocka_unit_test(append_fills_in_what_either_side_lacks),
        cmocka_unit_test(many_appends_make_few_allocations),
        cmocka_unit_test(smooth_normals_ignore_seams_and_how_faces_are_cut),
        cmocka_unit_test(the_sides_of_a_sheet_do_not_cancel),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(running_out_of_memory_anywhere_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
