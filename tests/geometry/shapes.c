#include "geometry/triangle.h"
#include "geometry/validate.h"
#include "support/vectors.h"

static const double PI = OCHRE_PI;

/* Each triangle has area, faces as its normals do, and shows the texture unmirrored. Returns the enclosed volume. */
static double check_surface(const ochre_geometry *shape, ochre_vec3 size)
{
    assert_ok(geometry_validate(NULL, shape));
    assert_vec3(ochre_box_center(ochre_geometry_bounds(shape)), 0, 0, 0);
    assert_vec3_near(ochre_box_size(ochre_geometry_bounds(shape)), size, 1e-6);
    double volume = 0;
    for (uint32_t triangle = 0; triangle < shape->index_count / 3; triangle++) {
        triangle_points points = triangle_of(shape, triangle);
        ochre_vec2 uv[3];
        for (int i = 0; i < 3; i++) {
            uint32_t vertex = shape->indices[3 * triangle + i];
            assert_near(ochre_vec3_length(shape->normals[vertex]), 1, 1e-6);
            assert_true(ochre_vec3_dot(triangle_normal(&points), shape->normals[vertex]) > 0.95f);
            uv[i] = shape->uvs[0][vertex];
            assert_true(uv[i].x >= 0 && uv[i].x <= 1 && uv[i].y >= 0 && uv[i].y <= 1);
        }
        assert_true((uv[1].x - uv[0].x) * (uv[2].y - uv[0].y) < (uv[1].y - uv[0].y) * (uv[2].x - uv[0].x));
        volume += ochre_vec3_dot(points.at[0], ochre_vec3_cross(points.at[1], points.at[2])) / 6;
    }
    return volume;
}

static bool same_place(const ochre_geometry *shape, uint32_t a, uint32_t b)
{
    return ochre_vec3_distance(shape->positions[shape->indices[a]], shape->positions[shape->indices[b]]) == 0;
}

static uint32_t next_corner(uint32_t corner)
{
    return corner - corner % 3 + (corner + 1) % 3;
}

static void check_solid(const ochre_geometry *shape, ochre_vec3 size, double volume)
{
    assert_near(check_surface(shape, size) / volume, 1, 0.04);
    for (uint32_t edge = 0; edge < shape->index_count; edge++) {
        int opposites = 0;
        for (uint32_t other = 0; other < shape->index_count; other++)
            opposites += same_place(shape, edge, next_corner(other)) && same_place(shape, next_corner(edge), other);
        assert_int_equal(opposites, 1);
    }
}

static void closed_shapes_are_watertight_with_the_right_volume(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_geometry shape = {.hooks = test_hooks(&host)};
    const ochre_vec3 unit = {1, 1, 1};
    assert_ok(ochre_geometry_cube(&shape));
    check_solid(&shape, unit, 1);
    assert_ok(ochre_geometry_sphere(12, 24, &shape));
    assert_int_equal(shape.index_count, 3 * 2 * 24 * 11);
    check_solid(&shape, unit, PI / 6);
    assert_ok(ochre_geometry_cylinder(24, &shape));
    check_solid(&shape, unit, PI / 4);
    assert_ok(ochre_geometry_cone(24, &shape));
    check_solid(&shape, unit, PI / 12);
    assert_ok(ochre_geometry_capsule(6, 24, 1, &shape));
    check_solid(&shape, ochre_v3(1, 3, 1), PI / 6 + PI / 2);
    assert_ok(ochre_geometry_capsule(6, 24, 0, &shape));
    check_solid(&shape, unit, PI / 6);
    assert_ok(ochre_geometry_torus(0.2f, 16, 24, &shape));
    check_solid(&shape, ochre_v3(1.4f, 0.4f, 1.4f), PI * PI * 0.04);
    ochre_geometry_free(&shape);
    assert_int_equal(host.live_allocations, 0);
}

static void flat_shapes_start_at_the_top_left(void **state)
{
    (void)state;
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_quad(&shape));
    check_surface(&shape, ochre_v3(1, 1, 0));
    assert_vec3(shape.positions[0], -0.5f, 0.5f, 0);
    assert_vec3(shape.normals[0], 0, 0, 1);
    assert_ok(ochre_geometry_plane(3, &shape));
    check_surface(&shape, ochre_v3(1, 0, 1));
    assert_int_equal(shape.index_count, 3 * 18);
    assert_vec3(shape.positions[0], -0.5f, 0, -0.5f);
    assert_vec3(shape.normals[0], 0, 1, 0);
    ochre_geometry_free(&shape);
}

static void a_ramp_has_one_normal_to_its_border(void **state)
{
    (void)state;
    const float heights[] = {-5, -3, -1, 1, 3, 5};
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_heightfield(heights, 3, 2, 3, &shape));
    check_surface(&shape, ochre_v3(6, 10, 3));
    assert_vec3(shape.positions[2], 3, -1, -1.5f);
    for (uint32_t i = 0; i < shape.vertex_count; i++)
        assert_vec3(shape.normals[i], -2 / 7.0f, 3 / 7.0f, -6 / 7.0f);
    ochre_geometry_free(&shape);
}

static void bad_sizes_are_named_and_change_nothing(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_geometry shape = {.hooks = test_hooks(&host)};
    assert_ok(ochre_geometry_quad(&shape));
    assert_int_equal(ochre_geometry_sphere(1, 8, &shape), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "rings is 1");
    assert_int_equal(ochre_geometry_capsule(UINT32_MAX, UINT32_MAX, 1, &shape), OCHRE_ERROR_LIMIT);
    assert_logged(&host, "indices");
    assert_int_equal(ochre_geometry_torus(NAN, 8, 8, &shape), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "tube_radius");
    assert_int_equal(ochre_geometry_heightfield((float[]){0, 0, NAN, 0}, 2, 2, 1, &shape), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "column 0, row 1");
    assert_int_equal(shape.vertex_count, 4);
    ochre_geometry_free(&shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_shapes_are_watertight_with_the_right_volume),
        cmocka_unit_test(flat_shapes_start_at_the_top_left),
        cmocka_unit_test(a_ramp_has_one_normal_to_its_border),
        cmocka_unit_test(bad_sizes_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
