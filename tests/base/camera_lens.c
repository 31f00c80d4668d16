/* Shifted lenses, intrinsics and projection matrices. */
#include "support/test.h"

#include <math.h>

static const ochre_vec2 VIEW = {640, 480};

static ochre_vec2 project(const ochre_camera *camera, ochre_vec3 point)
{
    ochre_vec2 place;
    assert_true(ochre_camera_project(camera, VIEW, point, &place));
    return place;
}

static void intrinsics_follow_the_pinhole_model(void **state)
{
    (void)state;
    ochre_intrinsics lens = {500, 520, 300.5f, 260, 640, 480};
    ochre_camera camera = ochre_camera_with_intrinsics((ochre_camera){.target = {0, 0, -1}}, lens);
    ochre_vec2 place = project(&camera, ochre_v3(0.4f, -0.3f, -2));
    assert_near(place.x, 500 * 0.2 + 300.5 + 0.5, 1e-3);
    assert_near(place.y, 520 * 0.15 + 260 + 0.5, 1e-3);
    ochre_ray ray = ochre_camera_screen_ray(&camera, VIEW, place);
    assert_near(ray.direction.x / ray.direction.z, -0.2, 1e-5);
    assert_near(ray.direction.y / ray.direction.z, 0.15, 1e-5);

    const ochre_intrinsics bad[] = {
        {0, 5, 1, 1, 4, 4}, {5, -5, 1, 1, 4, 4}, {-5, 5, 1, 1, 4, 4}, {5, 5, NAN, 1, 4, 4}, {5, 5}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        ochre_camera broken = ochre_camera_with_intrinsics(camera, bad[i]);
        assert_non_null(ochre_camera_problem(&broken));
    }
}

static void the_matrix_and_the_frustum_follow_a_shift(void **state)
{
    (void)state;
    for (int is_orthographic = 0; is_orthographic < 2; is_orthographic++) {
        ochre_camera camera = {.target = {0, 0, -1},
                               .ortho_half_height = (float)is_orthographic,
                               .z_near = 1,
                               .z_far = 9,
                               .aspect = 2,
                               .shift = {0.7f, -0.2f}};
        ochre_mat4 matrix = ochre_camera_clip_from_view(&camera, 1);
        ochre_frustum frustum = ochre_camera_frustum(&camera, 1);
        ochre_vec3 corners[8];
        ochre_frustum_corners(&frustum, 100, corners);
        for (int i = 0; i < 8; i++) {
            assert_near(project(&camera, corners[i]).x, i & 1 ? VIEW.x : 0, 1e-2);
            assert_near(project(&camera, corners[i]).y, i & 2 ? 0 : VIEW.y, 1e-2);
            ochre_vec4 clip = ochre_mat4_apply(matrix, ochre_v4(corners[i].x, corners[i].y, corners[i].z, 1));
            assert_near(clip.x / clip.w, i & 1 ? 1 : -1, 1e-4);
            assert_near(clip.y / clip.w, i & 2 ? -1 : 1, 1e-4);
        }
        ochre_camera back = {.target = {0, 0, -1}};
        assert_null(ochre_camera_set_projection(&back, matrix, OCHRE_CLIP_DEPTH_FROM_ZERO));
        assert_near(back.shift.x, 0.7, 1e-6);
        assert_near(back.shift.y, -0.2, 1e-6);
        assert_near(back.aspect, 2, 1e-6);
        assert_near(back.ortho_half_height, is_orthographic, 1e-6);
        assert_near(back.z_near, 1, 1e-5);
        assert_near(back.z_far, 9, 1e-4);
    }
}

static void opengl_matrices_are_understood(void **state)
{
    (void)state;
    /* glFrustum(-1, 3, -2, 1, 2, 10) */
    ochre_mat4 matrix = {{[0] = 1, [5] = 4 / 3.0f, [8] = 0.5f, [9] = -1 / 3.0f, [10] = -1.5f, [11] = -1, [14] = -5}};
    ochre_camera camera = {.target = {0, 0, -1}};
    assert_null(ochre_camera_set_projection(&camera, matrix, OCHRE_CLIP_DEPTH_FROM_MINUS_ONE));
    assert_near(camera.z_near, 2, 1e-6);
    assert_near(camera.z_far, 10, 1e-5);
    assert_near(project(&camera, ochre_v3(3, 1, -2)).x, VIEW.x, 1e-3);
    assert_near(project(&camera, ochre_v3(3, 1, -2)).y, 0, 1e-3);
    matrix.m[10] = -1;
    matrix.m[14] = -4;
    assert_null(ochre_camera_set_projection(&camera, matrix, OCHRE_CLIP_DEPTH_FROM_MINUS_ONE));
    assert_true(isinf(camera.z_far));

    assert_non_null(ochre_camera_set_projection(&camera, ochre_mat4_transpose(matrix), OCHRE_CLIP_DEPTH_FROM_ZERO));
    const int spoilt[] = {2, 4, 12};
    for (int i = 0; i < 3; i++) {
        ochre_mat4 odd = matrix;
        odd.m[spoilt[i]] = 0.1f;
        assert_non_null(ochre_camera_set_projection(&camera, odd, OCHRE_CLIP_DEPTH_FROM_MINUS_ONE));
    }
    assert_near(camera.z_near, 2, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intrinsics_follow_the_pinhole_model),
        cmocka_unit_test(the_matrix_and_the_frustum_follow_a_shift),
        cmocka_unit_test(opengl_matrices_are_understood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
