#include "support/vectors.h"

#include <ochre/app.h>

static ochre_vec2 place_of(const ochre_orbit *orbit, ochre_vec2 size, ochre_vec3 point)
{
    ochre_camera camera = ochre_orbit_camera(orbit);
    ochre_vec2 place;
    assert_true(ochre_camera_project(&camera, size, point, &place));
    return place;
}

static void panning_keeps_the_target_under_the_pointer(void **state)
{
    (void)state;
    ochre_orbit orbit = {{1, 2, 3}, 0.7f, 0.4f, 9};
    ochre_app app = {.size = {400, 300}};
    assert_false(ochre_orbit_update(&orbit, &app));
    app.input.drag[OCHRE_BUTTON_LEFT] = ochre_v2(30, -20);
    app.input.keys[OCHRE_KEY_RIGHT_SHIFT].down = true;
    assert_true(ochre_orbit_update(&orbit, &app));
    assert_near(place_of(&orbit, app.size, ochre_v3(1, 2, 3)).x, 230, 1e-3);
    assert_near(place_of(&orbit, app.size, ochre_v3(1, 2, 3)).y, 130, 1e-3);
}

static void no_input_breaks_the_camera(void **state)
{
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        ochre_orbit orbit = {{10000, 0, 0}, .distance = 1};
        ochre_app app = {.size = {400, 300}, .input = {.drag = {{1e6f, 1e6f}}, .wheel = 1e4f * (float)sign}};
        ochre_orbit_update(&orbit, &app);
        ochre_camera camera = ochre_orbit_camera(&orbit);
        assert_null(ochre_camera_problem(&camera));
        assert_near(orbit.pitch, OCHRE_PI / 2, 0);
    }
}

static void a_fitted_box_fills_the_narrow_side(void **state)
{
    (void)state;
    ochre_orbit orbit = {.fov_y = OCHRE_PI / 2};
    ochre_box box = {{-1, -1, 0}, {1, 1, 0}};
    ochre_orbit_fit(&orbit, box, 0.5f);
    assert_near(place_of(&orbit, ochre_v2(100, 200), box.max).x, 97, 1);
    ochre_orbit_fit(&orbit, ochre_box_empty(), 1);
    assert_near(orbit.distance, 1, 0);
}

static void flying_goes_where_it_looks(void **state)
{
    (void)state;
    ochre_fly fly = {.position = {1, 1, 1}, .speed = 14};
    ochre_fly_look_at(&fly, ochre_v3(3, 4, 7));
    ochre_app app = {.delta = 0.5f, .input.keys[OCHRE_KEY_W].down = true};
    ochre_fly_update(&fly, &app);
    ochre_camera camera = ochre_fly_camera(&fly);
    assert_vec3(camera.position, 3, 4, 7);
    assert_vec3(ochre_vec3_normalize(ochre_vec3_sub(camera.target, camera.position)), 2 / 7.0f, 3 / 7.0f, 6 / 7.0f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(panning_keeps_the_target_under_the_pointer),
        cmocka_unit_test(no_input_breaks_the_camera),
        cmocka_unit_test(a_fitted_box_fills_the_narrow_side),
        cmocka_unit_test(flying_goes_where_it_looks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
