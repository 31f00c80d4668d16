#include "geometry/ray_tree.h"
#include "geometry/triangle.h"
#include "support/vectors.h"

/* Meets the triangle's plane, then asks which side of each edge the point is on. Infinite for a miss. */
static float plain_distance(const triangle_points *points, ochre_ray ray)
{
    ochre_vec3 normal = triangle_normal(points);
    float distance =
        ochre_vec3_dot(normal, ochre_vec3_sub(points->at[0], ray.origin)) / ochre_vec3_dot(normal, ray.direction);
    ochre_vec3 point = ochre_vec3_add(ray.origin, ochre_vec3_scale(ray.direction, distance));
    for (int i = 0; i < 3; i++) {
        ochre_vec3 edge = ochre_vec3_sub(points->at[(i + 1) % 3], points->at[i]);
        if (ochre_vec3_dot(normal, ochre_vec3_cross(edge, ochre_vec3_sub(point, points->at[i]))) < 0) return INFINITY;
    }
    return distance >= 0 ? distance : INFINITY;
}

static void the_tree_agrees_with_trying_every_triangle(void **state)
{
    (void)state;
    uint32_t seed = 1;
    static ochre_vec3 positions[3 * 600];
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        positions[i] = i % 3 ? ochre_vec3_add(positions[i - 1], ochre_vec3_scale(test_random_vec3(&seed), 0.2f))
                             : test_random_vec3(&seed);
    ochre_geometry soup = {.vertex_count = COUNT_OF(positions), .positions = positions};
    ray_tree tree;
    assert_ok(ray_tree_build(NULL, &soup, &tree));
    int hits = 0;
    for (int i = 0; i < 300; i++) {
        ochre_ray ray = {test_random_vec3(&seed)};
        ray.direction = ochre_vec3_normalize(test_random_vec3(&seed));
        ochre_hit expected = {INFINITY};
        for (uint32_t triangle = 0; triangle < soup.vertex_count / 3; triangle++) {
            triangle_points points = triangle_of(&soup, triangle);
            float distance = plain_distance(&points, ray);
            if (distance < expected.distance) expected = (ochre_hit){distance, .triangle = triangle};
        }
        ochre_hit hit;
        assert_int_equal(ray_tree_intersect(&tree, &soup, ochre_mat4_identity(), ray, &hit),
                         isfinite(expected.distance) != 0);
        if (isinf(expected.distance)) continue;
        hits++;
        assert_int_equal(hit.triangle, expected.triangle);
        assert_near(hit.distance, expected.distance, 1e-4);
    }
    assert_int_in_range(hits, 50, 250);
    ray_tree_free(NULL, &tree);
}

static void no_ray_escapes_through_a_vertex_or_an_edge(void **state)
{
    (void)state;
    const float scales[] = {1e-20f, 1, 1e20f};
    ochre_geometry ball = {0};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        assert_ok(ochre_geometry_sphere(16, 32, &ball));
        assert_ok(ochre_geometry_transform(&ball, ochre_mat4_scale(ochre_v3(scales[i], scales[i], scales[i]))));
        ray_tree tree;
        assert_ok(ray_tree_build(NULL, &ball, &tree));
        for (uint32_t corner = 0; corner < 2 * (ball.index_count - 1); corner++) {
            const uint32_t *edge = &ball.indices[corner / 2];
            ochre_ray ray = {.direction = ochre_vec3_add(ball.positions[edge[0]], ball.positions[edge[corner % 2]])};
            ochre_hit hit;
            assert_true(ray_tree_intersect(&tree, &ball, ochre_mat4_identity(), ray, &hit));
            assert_near(hit.distance / scales[i], 0.5, 0.01);
        }
        ray_tree_free(NULL, &tree);
    }
    ochre_geometry_free(&ball);
}

static void hits_are_in_world_units(void **state)
{
    (void)state;
    ochre_geometry cube = {0};
    assert_ok(ochre_geometry_cube(&cube));
    ray_tree tree;
    assert_ok(ray_tree_build(NULL, &cube, &tree));
    ochre_mat4 mirrored = ochre_mat4_trs(ochre_v3(10000, 0, 0), ochre_quat_identity(), ochre_v3(-4, 2, 1));
    ochre_ray ray = {{10005, 0.5f, 0.25f}, {-7, 0, 0}};
    ochre_hit hit;
    assert_true(ray_tree_intersect(&tree, &cube, mirrored, ray, &hit));
    assert_near(hit.distance, 3, 1e-6);
    assert_vec3(hit.point, 10002, 0.5f, 0.25f);
    assert_vec3(hit.normal, 1, 0, 0);

    assert_false(ray_tree_intersect(&tree, &cube, ochre_mat4_scale(ochre_v3(0, 0, 0)), ray, &hit));
    assert_false(ray_tree_intersect(&tree, &cube, mirrored, (ochre_ray){ray.origin, {1, 0, 0}}, &hit));
    assert_false(ray_tree_intersect(&tree, &cube, mirrored, (ochre_ray){ray.origin, {NAN, 0, 0}}, &hit));
    assert_false(ray_tree_intersect(&tree, &cube, mirrored, (ochre_ray){ray.origin}, &hit));
    ray_tree_free(NULL, &tree);
    assert_false(ray_tree_intersect(&tree, &cube, mirrored, ray, &hit));
    ochre_geometry_free(&cube);
}

static void piles_and_lopsided_rows_build(void **state)
{
    (void)state;
    static ochre_vec3 positions[3 * 500];
    for (int i = 0; i < 500; i++) {
        float x = i < 240 ? ldexpf(1, i - 120) : 0;
        positions[3 * i] = ochre_v3(x, -1, -1);
        positions[3 * i + 1] = ochre_v3(x, 1, -1);
        positions[3 * i + 2] = ochre_v3(x, 0, 1);
    }
    ochre_geometry row = {.vertex_count = COUNT_OF(positions), .positions = positions};
    ray_tree tree;
    assert_ok(ray_tree_build(NULL, &row, &tree));
    ochre_hit hit;
    assert_true(ray_tree_intersect(&tree, &row, ochre_mat4_identity(), (ochre_ray){{3, 0, 0}, {1, 0, 0}}, &hit));
    assert_int_equal(hit.triangle, 122);
    ray_tree_free(NULL, &tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_agrees_with_trying_every_triangle),
        cmocka_unit_test(no_ray_escapes_through_a_vertex_or_an_edge),
        cmocka_unit_test(hits_are_in_world_units),
        cmocka_unit_test(piles_and_lopsided_rows_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
