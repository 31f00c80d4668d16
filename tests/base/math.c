#include "support/vectors.h"

static const ochre_vec3 X = {1, 0, 0};
static const ochre_vec3 Y = {0, 1, 0};
static const ochre_vec3 Z = {0, 0, 1};
static const float QUARTER = OCHRE_PI / 2;

static void vectors_hold_at_any_scale(void **state)
{
    (void)state;
    const float scales[] = {1e-25f, 1, 1e25f};
    for (int i = 0; i < 3; i++) {
        ochre_vec3 v = ochre_vec3_scale(ochre_v3(2, -3, 6), scales[i]);
        assert_near(ochre_vec3_length(v) / scales[i], 7, 1e-5);
        assert_vec3(ochre_vec3_normalize(v), 2 / 7.0f, -3 / 7.0f, 6 / 7.0f);
    }
    assert_vec3(ochre_vec3_normalize(ochre_v3(0, 0, 0)), 0, 0, 0);
    assert_vec3(ochre_vec3_cross(X, Y), 0, 0, 1);
    assert_false(ochre_vec3_is_finite(ochre_v3(0, NAN, 0)));
    assert_true(ochre_vec3_equal(ochre_v3(0, 1, 2), ochre_v3(-0.0f, 1, 2)));
    assert_false(ochre_vec3_equal(ochre_v3(0, 1, 2), ochre_v3(0, 1, 3)));
}

static void the_small_operations_give_what_algebra_does(void **state)
{
    (void)state;
    ochre_vec2 flat =
        ochre_vec2_sub(ochre_vec2_scale(ochre_vec2_add(ochre_v2(1, 2), ochre_v2(1, 1)), 2), ochre_v2(1, 2));
    assert_near(ochre_vec2_length(flat), 5, 1e-6);
    assert_near(ochre_vec2_dot(ochre_vec2_normalize(flat), ochre_v2(1, 2)), 2.2, 1e-6);
    assert_near(ochre_vec2_lerp(flat, ochre_v2(0, 0), 0.25f).y, 3, 1e-6);
    assert_vec3(ochre_vec3_lerp(ochre_vec3_min(X, Y), ochre_vec3_max(X, Y), 0.25f), 0.25f, 0.25f, 0);
    ochre_vec4 wide = ochre_vec4_add(ochre_v4(1, 2, 3, 4), ochre_vec4_scale(ochre_v4(0, 0, 0, 1), 2));
    assert_near(ochre_vec4_lerp(wide, ochre_v4(0, 0, 0, 0), 0.5f).w, 3, 1e-6);
    assert_near(ochre_degrees(QUARTER), 90, 1e-5);

    /* A turn about Y takes Z to X, and one about Z takes that to Y. */
    ochre_quat both = ochre_quat_mul(ochre_quat_axis_angle(Z, QUARTER), ochre_quat_axis_angle(Y, QUARTER));
    assert_vec3(ochre_quat_rotate(both, Z), 0, 1, 0);
    assert_vec3(ochre_quat_rotate(ochre_quat_conjugate(both), Y), 0, 0, 1);
}

static void rotations_are_right_handed(void **state)
{
    (void)state;
    assert_vec3(ochre_quat_rotate(ochre_quat_axis_angle(ochre_v3(0, 0, 5), QUARTER), X), 0, 1, 0);
    assert_vec3(ochre_mat4_direction(ochre_mat4_rotate(QUARTER, Y), Z), 1, 0, 0);
    assert_vec3(ochre_mat4_direction(ochre_mat4_rotate(1, ochre_v3(0, 0, 0)), Z), 0, 0, 1);
    /* Roll takes X to Y, pitch takes that to Z, and yaw takes that back to X. */
    assert_vec3(ochre_quat_rotate(ochre_quat_euler(QUARTER, QUARTER, QUARTER), X), 1, 0, 0);
    assert_vec3(ochre_quat_rotate(ochre_quat_euler(QUARTER, QUARTER, QUARTER), Y), 0, 0, 1);
}

static void between_and_look_at_reach_every_direction(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (int i = 0; i < 300; i++) {
        ochre_vec3 from = ochre_vec3_normalize(test_random_vec3(&seed));
        ochre_vec3 to = test_random_vec3(&seed);
        if (i % 3) to = ochre_vec3_sub(ochre_vec3_scale(to, i % 3 == 1 ? 1e-4f : 0), from);
        assert_vec3_near(ochre_quat_rotate(ochre_quat_between(from, to), from), ochre_vec3_normalize(to), 1e-5);

        ochre_quat look = ochre_quat_look_at(from, Y);
        assert_vec3_near(ochre_quat_rotate(look, ochre_v3(0, 0, -1)), from, 1e-5);
        assert_near(ochre_quat_rotate(look, X).y, 0, 1e-5);
        assert_true(ochre_quat_rotate(look, Y).y > 0);
    }
    assert_vec3(ochre_quat_rotate(ochre_quat_between(X, X), Y), 0, 1, 0);
}

static void slerp_is_steady_and_takes_the_short_way(void **state)
{
    (void)state;
    ochre_quat end = ochre_quat_axis_angle(Z, ochre_radians(240));
    assert_vec3(ochre_quat_rotate(ochre_quat_slerp(ochre_quat_identity(), end, 0.25f), X), sqrtf(3) / 2, -0.5f, 0);
    assert_vec3(ochre_quat_rotate(ochre_quat_slerp(end, end, 0.5f), X), -0.5f, -sqrtf(3) / 2, 0);
}

static void matrices_apply_right_to_left(void **state)
{
    (void)state;
    ochre_mat4 trs = ochre_mat4_trs(ochre_v3(10, 0, 0), ochre_quat_axis_angle(Z, QUARTER), ochre_v3(2, 3, 4));
    assert_vec3(ochre_mat4_point(trs, ochre_v3(1, 1, 1)), 7, 2, 4);
    ochre_mat4 turned = ochre_mat4_mul(ochre_mat4_rotate(QUARTER, Z), ochre_mat4_scale(ochre_v3(2, 3, 4)));
    assert_mat4_near(ochre_mat4_mul(ochre_mat4_translate(ochre_v3(10, 0, 0)), turned), trs, 1e-6);
    assert_near(ochre_mat4_transpose(trs).m[3], 10, 0);
}

static void axes_become_the_columns(void **state)
{
    (void)state;
    ochre_mat4 m = ochre_mat4_from_axes(ochre_v3(1, 2, 3), ochre_v3(4, 5, 6), ochre_v3(7, 8, 9), ochre_v3(10, 11, 12));
    const float expected[] = {1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1};
    for (int i = 0; i < 16; i++)
        assert_near(m.m[i], expected[i], 0);
}

static void inverse_undoes_any_matrix(void **state)
{
    (void)state;
    uint32_t seed = 2;
    ochre_mat4 m;
    for (int i = 0; i < 16; i++)
        m.m[i] = test_random(&seed) + (i % 5 ? 0.0f : 2.0f);
    assert_mat4_near(ochre_mat4_mul(m, ochre_mat4_inverse(m)), ochre_mat4_identity(), 1e-6);
    assert_near(ochre_mat4_inverse(ochre_mat4_scale(ochre_v3(1e-20f, 1e-20f, 1e-20f))).m[0] / 1e20, 1, 1e-6);
    assert_mat4_near(ochre_mat4_inverse(ochre_mat4_scale(ochre_v3(1, 0, 1))), (ochre_mat4){{0}}, 0);
}

static void decompose_gives_back_the_matrix(void **state)
{
    (void)state;
    uint32_t seed = 3;
    for (int i = 0; i < 400; i++) {
        ochre_vec3 scale =
            ochre_vec3_mul(test_random_vec3(&seed), ochre_v3(i & 1 ? 0 : 1, i & 2 ? 0 : 1, i & 4 ? 0 : 1));
        ochre_mat4 m =
            ochre_mat4_trs(ochre_v3(1, 2, 3), ochre_quat_axis_angle(test_random_vec3(&seed), (float)i), scale);
        assert_mat4_near(ochre_transform_matrix(ochre_mat4_decompose(m)), m, 1e-5);
        assert_int_equal(ochre_mat4_mirrors(m), scale.x * scale.y * scale.z < 0);
    }
}

static void transforms_compose_down_a_chain(void **state)
{
    (void)state;
    ochre_transform hull = ochre_transform_scaled(ochre_transform_rotated(ochre_transform_at(5, 0, 0), Y, QUARTER), 2);
    ochre_transform turret = ochre_transform_moved((ochre_transform){.scale = {1, 1, 1}}, ochre_v3(0, 1, -1));
    assert_vec3(ochre_transform_forward(hull), -1, 0, 0);
    assert_vec3(ochre_transform_forward(turret), 0, 0, -1);
    assert_vec3(ochre_mat4_point(ochre_transform_chain((ochre_transform[]){hull, turret}, 2), X), 3, 2, -2);
}

static void boxes_follow_their_corners(void **state)
{
    (void)state;
    ochre_box box = ochre_box_add_point(ochre_box_add_point(ochre_box_empty(), ochre_v3(1, 2, 3)), ochre_v3(3, 0, 4));
    ochre_box turned = ochre_box_transform(ochre_mat4_rotate(QUARTER, Z), ochre_box_union(box, ochre_box_empty()));
    assert_vec3(turned.min, -2, 1, 3);
    assert_vec3(turned.max, 0, 3, 4);
    assert_vec3(ochre_box_center(box), 2, 1, 3.5f);
    assert_true(ochre_box_is_empty(ochre_box_transform(ochre_mat4_identity(), ochre_box_empty())));
    assert_vec3(ochre_box_size(ochre_box_empty()), 0, 0, 0);
}

static void every_srgb_byte_survives(void **state)
{
    (void)state;
    assert_near(ochre_rgb(128, 0, 0).r, 0.2158605, 1e-6);
    assert_near(ochre_rgb(0, 255, 0).g, 1, 0);
    for (int i = 0; i < 256; i++)
        assert_near(255 * ochre_linear_to_srgb(ochre_rgb(0, 0, (uint8_t)i).b), i, 1e-3);
}

static void smoothstep_eases_either_way_and_holds_past_its_ends(void **state)
{
    (void)state;
    assert_near(ochre_smoothstep(2, 6, 3), 5.0 / 32, 0);
    assert_near(ochre_smoothstep(6, 2, 3), 27.0 / 32, 0);
    assert_near(ochre_smoothstep(2, 6, -9), 0, 0);
    assert_near(ochre_smoothstep(2, 6, 9), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_hold_at_any_scale),
        cmocka_unit_test(the_small_operations_give_what_algebra_does),
        cmocka_unit_test(rotations_are_right_handed),
        cmocka_unit_test(between_and_look_at_reach_every_direction),
        cmocka_unit_test(slerp_is_steady_and_takes_the_short_way),
        cmocka_unit_test(matrices_apply_right_to_left),
        cmocka_unit_test(axes_become_the_columns),
        cmocka_unit_test(inverse_undoes_any_matrix),
        cmocka_unit_test(decompose_gives_back_the_matrix),
        cmocka_unit_test(transforms_compose_down_a_chain),
        cmocka_unit_test(boxes_follow_their_corners),
        cmocka_unit_test(every_srgb_byte_survives),
        cmocka_unit_test(smoothstep_eases_either_way_and_holds_past_its_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
