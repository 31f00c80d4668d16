#include "support/vectors.h"

#include <string.h>

static const ochre_vec2 VIEW = {200, 100};
static const ochre_camera WIDE = {.position = {0, 0, 10}, .fov_y = OCHRE_PI / 2};
static const ochre_camera FLAT = {.position = {0, 0, 10}, .ortho_half_height = 10};

static ochre_vec3 to_device(const ochre_camera *camera, ochre_vec3 point)
{
    ochre_mat4 clip_from_world =
        ochre_mat4_mul(ochre_camera_clip_from_view(camera, 2), ochre_camera_view_from_world(camera));
    ochre_vec4 clip = ochre_mat4_apply(clip_from_world, ochre_v4(point.x, point.y, point.z, 1));
    return ochre_v3(clip.x / clip.w, clip.y / clip.w, clip.z / clip.w);
}

static void depth_is_reversed_and_y_is_down(void **state)
{
    (void)state;
    assert_vec3(to_device(&WIDE, ochre_v3(10, 5, 0)), 0.5f, -0.5f, 0.001f);
    assert_near(to_device(&WIDE, ochre_v3(0, 0, -1e20f)).z, 0, 1e-20);
    for (int i = 0; i < 2; i++) {
        ochre_camera camera = i ? FLAT : WIDE;
        camera.z_near = 2;
        camera.z_far = 30;
        assert_vec3(to_device(&camera, ochre_v3(0, 0, 8)), 0, 0, 1);
        assert_vec3(to_device(&camera, ochre_v3(0, 0, -20)), 0, 0, 0);
    }
}

static void project_and_screen_ray_agree_with_geometry(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        const ochre_camera *camera = i ? &FLAT : &WIDE;
        ochre_vec2 place;
        assert_true(ochre_camera_project(camera, VIEW, ochre_v3(10, 5, 0), &place));
        assert_near(place.x, 150, 1e-4);
        assert_near(place.y, 25, 1e-4);
        ochre_ray ray = ochre_camera_screen_ray(camera, VIEW, place);
        assert_vec3(ochre_vec3_add(ray.origin, ochre_vec3_scale(ray.direction, i ? 10 : 15)), 10, 5, 0);
        assert_false(ochre_camera_project(camera, VIEW, ochre_v3(0, 0, 11), &place));
    }
}

static void looking_straight_down_puts_minus_z_on_top(void **state)
{
    (void)state;
    ochre_camera camera = {.position = {0, 10, 0}, .fov_y = OCHRE_PI / 2};
    assert_vec3(to_device(&camera, ochre_v3(10, 0, -5)), 0.5f, -0.5f, 0.001f);
}

static void an_orbit_looks_the_same_way_at_any_distance(void **state)
{
    (void)state;
    ochre_vec3 target = {1000, 2, 3};
    ochre_camera away = ochre_camera_orbit(target, OCHRE_PI / 2, OCHRE_PI / 6, 2);
    assert_vec3_near(away.position, ochre_v3(1000 + sqrtf(3), 3, 3), 1e-4);
    ochre_camera within = ochre_camera_orbit(target, OCHRE_PI / 2, OCHRE_PI / 6, 0);
    assert_null(ochre_camera_problem(&within));
    assert_vec3_near(within.position, target, 0);
    assert_vec3(ochre_camera_screen_ray(&within, VIEW, ochre_v2(100, 50)).direction, -sqrtf(3) / 2, -0.5f, 0);
}

static void the_frustum_holds_what_is_in_view(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        ochre_frustum frustum = ochre_camera_frustum(i ? &FLAT : &WIDE, 2);
        assert_true(ochre_frustum_sees_sphere(&frustum, ochre_v3(19.9f, -9.9f, 0), 0));
        assert_false(ochre_frustum_sees_sphere(&frustum, ochre_v3(20.1f, 0, 0), 0));
        assert_true(ochre_frustum_sees_sphere(&frustum, ochre_v3(0, 10.5f, 0), 1));
        assert_true(ochre_frustum_sees_box(&frustum, (ochre_box){{-99, -99, 0}, {99, 99, 0}}));
        assert_false(ochre_frustum_sees_box(&frustum, (ochre_box){{-1, -1, 11}, {1, 1, 12}}));
    }
}

static void a_frustum_comes_from_a_matrix_too_and_has_corners(void **state)
{
    (void)state;
    ochre_camera camera = WIDE;
    camera.z_near = 1;
    for (int i = 0; i < 2; i++) {
        camera.z_far = i ? 6 : 0;
        ochre_frustum frustum = ochre_frustum_of(
            ochre_mat4_mul(ochre_camera_clip_from_view(&camera, 2), ochre_camera_view_from_world(&camera)));
        assert_true(ochre_frustum_sees_point(&frustum, ochre_v3(9.9f, -4.9f, 5)));
        assert_false(ochre_frustum_sees_point(&frustum, ochre_v3(0, 5.1f, 5)));
        assert_int_equal(ochre_frustum_sees_point(&frustum, ochre_v3(0, 0, -1e6f)), !i);
        ochre_vec3 corners[8];
        ochre_frustum_corners(&frustum, 9, corners);
        float depth = i ? 6 : 10;
        assert_vec3(corners[0], -2, -1, 9);
        assert_vec3(corners[2], -2, 1, 9);
        assert_vec3(corners[7], 2 * depth, depth, 10 - depth);
    }
}

/* The mirror is 4 by 2, about (3, 1, 0), and faces +X, so that its right is at -Z. The light from (7, 2.5, -5) to the
 * eye meets it a third of the way from the eye's side, as the eye is 2 from it and the point 4: at (3, 1.5, -1). */
static void a_mirrors_camera_sees_points_where_their_light_meets_the_glass(void **state)
{
    (void)state;
    const ochre_vec3 eye = {5, 1, 1};
    const ochre_quat turn = ochre_quat_axis_angle(ochre_v3(0, 1, 0), OCHRE_PI / 2);
    for (int flipped = 0; flipped < 2; flipped++) {
        ochre_mat4 glass = ochre_mat4_trs(ochre_v3(3, 1, 0), turn, ochre_v3(flipped ? -4 : 4, 2, 1));
        ochre_camera camera;
        ochre_vec2 place;
        assert_true(ochre_camera_mirror(eye, glass, &camera));
        assert_true(ochre_camera_project(&camera, ochre_v2(100, 100), ochre_v3(7, 2.5f, -5), &place));
        assert_near(place.x, 25, 1e-3);
        assert_near(place.y, 25, 1e-3);
        assert_near(camera.z_near, 2, 1e-5);

        assert_true(ochre_camera_mirror(ochre_v3(4, 6, -9), glass, &camera));
        assert_true(ochre_camera_project(&camera, ochre_v2(100, 100), ochre_v3(3, 0, 2), &place));
        assert_near(place.x, 100, 1e-3);
        assert_near(place.y, 100, 1e-3);
        assert_false(ochre_camera_mirror(ochre_v3(2, 1, 1), glass, &camera));
    }
    assert_false(ochre_camera_mirror(eye, ochre_mat4_scale(ochre_v3(0, 1, 1)), &(ochre_camera){0}));
}

static void each_problem_is_named(void **state)
{
    (void)state;
    assert_null(ochre_camera_problem(&WIDE));
    assert_null(ochre_camera_problem(&FLAT));
    assert_non_null(strstr(ochre_camera_problem(&(ochre_camera){0}), "same point"));
    assert_non_null(strstr(ochre_camera_problem(&(ochre_camera){{NAN, 0, 0}}), "not finite"));
    assert_non_null(strstr(ochre_camera_problem(&(ochre_camera){{1, 0, 0}, .fov_y = 60}), "radians"));
    assert_non_null(strstr(ochre_camera_problem(&(ochre_camera){{1, 0, 0}, .z_near = -1}), "z_near"));
    assert_non_null(strstr(ochre_camera_problem(&(ochre_camera){{1, 0, 0}, .z_near = 2, .z_far = 1}), "z_far"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_is_reversed_and_y_is_down),
        cmocka_unit_test(project_and_screen_ray_agree_with_geometry),
        cmocka_unit_test(looking_straight_down_puts_minus_z_on_top),
        cmocka_unit_test(an_orbit_looks_the_same_way_at_any_distance),
        cmocka_unit_test(the_frustum_holds_what_is_in_view),
        cmocka_unit_test(a_frustum_comes_from_a_matrix_too_and_has_corners),
        cmocka_unit_test(a_mirrors_camera_sees_points_where_their_light_meets_the_glass),
        cmocka_unit_test(each_problem_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
