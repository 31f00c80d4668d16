#include "geometry/triangle.h"
#include "support/vectors.h"

static ochre_vec3 direction_of(ochre_vec4 tangent)
{
    return ochre_v3(tangent.x, tangent.y, tangent.z);
}

static void the_bitangent_points_up_the_image(void **state)
{
    (void)state;
    ochre_geometry quad = {0};
    assert_ok(ochre_geometry_quad(&quad));
    assert_ok(ochre_geometry_generate_tangents(&quad, 0));
    assert_int_equal(quad.vertex_count, 4);
    for (int i = 0; i < 4; i++) {
        assert_vec3(direction_of(quad.tangents[i]), 1, 0, 0);
        assert_near(quad.tangents[i].w, 1, 0);
    }
    ochre_geometry_free(&quad);
}

/* The diagonal quarters agree in handedness and disagree in direction: averaging them would give zero. */
static void four_mirrored_quarters_keep_their_own_frames(void **state)
{
    (void)state;
    ochre_geometry plane = {0};
    assert_ok(ochre_geometry_plane(2, &plane));
    assert_ok(ochre_geometry_add_uvs(&plane, 1));
    uint16_t joints[9];
    float weights[9];
    ochre_geometry rigged = plane;
    rigged.owned = false;
    rigged.influence_count = 1;
    rigged.joints = joints;
    rigged.weights = weights;
    rigged.morph_count = 1;
    rigged.morphs = &(ochre_morph_target){.positions = plane.positions};
    for (uint16_t i = 0; i < 9; i++) {
        plane.uvs[1][i] = ochre_v2(fabsf(plane.positions[i].x), fabsf(plane.positions[i].z));
        joints[i] = i;
        weights[i] = 1;
    }

    assert_ok(ochre_geometry_generate_tangents(&rigged, 1));
    assert_int_equal(rigged.vertex_count, 16);
    for (uint32_t corner = 0; corner < rigged.index_count; corner++) {
        triangle_points points = triangle_of(&rigged, corner / 3);
        ochre_vec3 side = ochre_vec3_add(points.at[0], ochre_vec3_add(points.at[1], points.at[2]));
        uint32_t vertex = rigged.indices[corner];
        assert_vec3(direction_of(rigged.tangents[vertex]), copysignf(1, side.x), 0, 0);
        assert_near(rigged.tangents[vertex].w, copysignf(1, side.x * side.z), 0);
        assert_int_equal(rigged.joints[vertex], plane.indices[corner]);
        assert_vec3_near(rigged.morphs[0].positions[vertex], rigged.positions[vertex], 0);
    }
    ochre_geometry_free(&rigged);
    ochre_geometry_free(&plane);
}

static void unindexed_corners_are_welded_and_weighted_by_angle(void **state)
{
    (void)state;
    /* At the origin: 90 degrees whose U runs along (1, 0), and 45 degrees whose U runs along (1, 1). */
    ochre_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-0.0f, 0, 0}, {0, 1, 0}, {-1, 1, 0}};
    ochre_vec2 uvs[] = {{0, 0}, {1, 0}, {0, -1}, {0, 0}, {0, -1}, {-1, -2}};
    ochre_geometry fan = {.vertex_count = 6, .positions = positions, .uvs = {uvs}};
    assert_ok(ochre_geometry_generate_tangents(&fan, 0));
    ochre_vec3 expected = ochre_vec3_normalize(ochre_v3(2 + sqrtf(0.5f), sqrtf(0.5f), 0));
    assert_vec3_near(direction_of(fan.tangents[0]), expected, 1e-6);
    assert_vec3_near(direction_of(fan.tangents[3]), expected, 1e-6);
    ochre_geometry_free(&fan);
}

static void a_busy_vertex_is_one_fan(void **state)
{
    (void)state;
    ochre_geometry disc = {0};
    assert_ok(ochre_geometry_cylinder(40, &disc));
    uint32_t count = disc.vertex_count;
    for (uint32_t i = 0; i < count; i++) /* bends the texture, so that no two triangles agree */
        disc.uvs[0][i].y += 0.2f * disc.uvs[0][i].x * disc.uvs[0][i].x;
    assert_ok(ochre_geometry_generate_tangents(&disc, 0));
    assert_int_equal(disc.vertex_count, count);
    for (uint32_t i = count - 40; i < count; i++)
        assert_vec3_near(direction_of(disc.tangents[i]), direction_of(disc.tangents[count - 1]), 0);
    ochre_geometry_free(&disc);
}

static void useless_uvs_still_give_a_frame(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_geometry ball = {.hooks = test_hooks(&host)};
    assert_ok(ochre_geometry_sphere(4, 6, &ball));
    assert_int_equal(ochre_geometry_generate_tangents(&ball, 1), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "no UV set 1");
    assert_ok(ochre_geometry_add_uvs(&ball, 1));
    ball.uvs[1][8].x = NAN;
    assert_ok(ochre_geometry_generate_tangents(&ball, 1));
    for (uint32_t i = 0; i < ball.vertex_count; i++)
        assert_near(ochre_vec3_length(ochre_vec3_cross(direction_of(ball.tangents[i]), ball.normals[i])), 1, 1e-6);
    ochre_geometry_free(&ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bitangent_points_up_the_image),
        cmocka_unit_test(four_mirrored_quarters_keep_their_own_frames),
        cmocka_unit_test(unindexed_corners_are_welded_and_weighted_by_angle),
        cmocka_unit_test(a_busy_vertex_is_one_fan),
        cmocka_unit_test(useless_uvs_still_give_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
