/* Screen-space reflections. A red box stands on a mirror under a blue ambient light. */
#include "support/rooms.h"

enum {
    SIDE = 128
};

static const ochre_camera PERSPECTIVE = {.position = {1.5f, 1.6f, 3.5f}};

static void set_reflections(stage *stage, ochre_reflections reflections)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.reflections = reflections;
    ochre_set_view(stage->gfx, &view);
}

static void draw_box_on(stage *stage, ochre_material floor, float scale)
{
    assert_ok(ochre_resize(stage->gfx, SIDE, SIDE));
    ochre_set_ambient(stage->gfx, ochre_v3(0, 0, 1));
    ochre_draw_mesh(stage->gfx, stage->plane, floor, placed_at(0, 0, 0, 40 * scale));
    ochre_draw_mesh(stage->gfx, stage->cube, stage_unlit(stage, RED), placed_at(0, 0.5f * scale, 0, scale));
}

static void render_box(stage *stage, ochre_material floor, ochre_reflections reflections)
{
    ochre_set_camera(stage->gfx, &PERSPECTIVE);
    set_reflections(stage, reflections);
    draw_box_on(stage, floor, 1);
    stage_render(stage);
}

/* The pixel in which the floor shows this height on the box's front. */
static ochre_color mirrored(const stage *stage, float height)
{
    return stage_light_at(stage, ochre_v3(0, -height, 0.5f));
}

static bool meets_box(ochre_ray ray, float center_y, float half)
{
    const float from[] = {ray.origin.x, ray.origin.y - center_y, ray.origin.z};
    const float along[] = {ray.direction.x, ray.direction.y, ray.direction.z};
    float enter = -INFINITY;
    float leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        enter = fmaxf(enter, (-copysignf(half, along[axis]) - from[axis]) / along[axis]);
        leave = fminf(leave, (copysignf(half, along[axis]) - from[axis]) / along[axis]);
    }
    return enter < leave;
}

/* The floor shows the box where a straight ray would meet its image, and the ambient light elsewhere. */
static void check_against_geometry(stage *stage, ochre_camera camera, float scale)
{
    ochre_set_camera(stage->gfx, &camera);
    set_reflections(stage, (ochre_reflections){1});
    draw_box_on(stage, stage_metal(stage, 0), scale);
    stage_render(stage);
    uint32_t hits = 0;
    for (uint32_t pixel = SIDE * SIDE / 4; pixel < SIDE * SIDE; pixel++) {
        ochre_ray ray = stage_ray(stage, pixel);
        ochre_color light = stage_light(stage, pixel % SIDE, pixel / SIDE);
        if (meets_box(ray, 0.5f * scale, 0.55f * scale)) continue;
        if (meets_box(ray, -0.5f * scale, 0.45f * scale)) {
            assert_color(light, 1, 0, 0, 0.02);
            hits++;
        } else if (!meets_box(ray, -0.5f * scale, 0.55f * scale)) {
            assert_color(light, 0, 0, 1, 0.02);
        }
    }
    assert_true(hits > 500);
}

static void a_mirror_floor_shows_the_box_where_geometry_says(void **state)
{
    check_against_geometry(*state, PERSPECTIVE, 1);
    stage_show(*state, "reflections");
}

static void the_scale_of_the_scene_does_not_matter(void **state)
{
    check_against_geometry(*state, (ochre_camera){.position = ochre_vec3_scale(PERSPECTIVE.position, 1e-3f)}, 1e-3f);
    check_against_geometry(*state, (ochre_camera){.position = ochre_vec3_scale(PERSPECTIVE.position, 1e4f)}, 1e4f);
}

static void an_orthographic_camera_reflects_too(void **state)
{
    check_against_geometry(*state, (ochre_camera){.position = {6, 5, 10}, .ortho_half_height = 2}, 1);
}

static void so_does_a_multisampled_one(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.samples = 4;
    ochre_set_view(stage->gfx, &view);
    check_against_geometry(stage, PERSPECTIVE, 1);
}

static void strength_mixes_the_screen_with_the_probe(void **state)
{
    stage *stage = *state;
    ochre_probe probe;
    room room = plain_room(stage, GREEN);
    assert_ok(ochre_probe_create(stage->gfx, &(ochre_probe_desc){.radius = 30}, &probe));
    assert_ok(ochre_bake_probes(stage->gfx, &probe, 1, draw_room, &room));
    ochre_view view = ochre_get_view(stage->gfx);
    view.exposure = 2;
    ochre_set_view(stage->gfx, &view);
    for (int quarters = 0; quarters <= 4; quarters++) {
        float strength = (float)quarters / 4;
        ochre_add_probe(stage->gfx, probe, 1);
        render_box(stage, stage_metal(stage, 0), (ochre_reflections){strength});
        assert_color(mirrored(stage, 0.5f), 2 * strength, 2 * (1 - strength), 0, 0.02);
    }
}

/* In white light, a hit on something of the same radiance must change nothing, whatever the material. */
static void a_hit_adds_no_light(void **state)
{
    stage *stage = *state;
    ochre_material_desc floors[] = {ochre_material_default(), ochre_material_default()};
    floors[0].base_color = floors[1].base_color = (ochre_color){0.3f, 0.3f, 0.3f, 1};
    floors[0].roughness = 0.05f;
    floors[1].clearcoat = 1;
    floors[1].clearcoat_roughness = 0;
    for (int i = 0; i < 2; i++) {
        ochre_material floor = stage_material(stage, &floors[i]);
        render_box(stage, floor, (ochre_reflections){0});
        ochre_color without = mirrored(stage, 0.5f);
        render_box(stage, floor, (ochre_reflections){1});
        ochre_color with = mirrored(stage, 0.5f);
        assert_true(with.r > 0.04f);
        assert_near(with.r + with.b, without.b, 0.003);
    }
}

/* The fog is green, so it must show neither what the floor was lit with nor more than it lets through. */
static void fog_veils_what_replaces_the_environment(void **state)
{
    stage *stage = *state;
    ochre_set_fog(stage->gfx, &(ochre_fog){.color = {0, 1, 0}, .density = 0.1f});
    render_box(stage, stage_metal(stage, 0), (ochre_reflections){0});
    float through = mirrored(stage, 0.5f).b;
    render_box(stage, stage_metal(stage, 0), (ochre_reflections){1});
    ochre_color light = mirrored(stage, 0.5f);
    assert_true(light.r > 0.3f && light.r < through);
    assert_color(light, light.r, 1 - light.r, 0, 0.01);
}

static void ambient_occlusion_does_not_dim_a_hit(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.occlusion.strength = 1;
    view.occlusion.radius = 1;
    ochre_set_view(stage->gfx, &view);
    ochre_reflections reflections = {0, .roughness_limit = 1};
    render_box(stage, stage_metal(stage, 0.3f), reflections);
    assert_true(mirrored(stage, 0.15f).b < 0.95f);
    reflections.strength = 1;
    render_box(stage, stage_metal(stage, 0.3f), reflections);
    ochre_color occluded = mirrored(stage, 0.15f);
    assert_true(occluded.r > 0.8f);
    assert_near(occluded.r + occluded.b, 1, 0.02);
}

static void roughness_blurs_until_its_limit(void **state)
{
    stage *stage = *state;
    render_box(stage, stage_metal(stage, 0.4f), (ochre_reflections){1});
    assert_color(mirrored(stage, 0.5f), 0, 0, 1, 0.01);
    render_box(stage, stage_metal(stage, 0.4f), (ochre_reflections){1, .roughness_limit = 0.8f});
    assert_true(mirrored(stage, 0.4f).r > 0.8f);
    ochre_color near_edge = stage_light_at(stage, ochre_v3(-0.45f, -0.8f, 0.5f));
    assert_true(near_edge.r > 0.2f && near_edge.r < 0.8f);
}

static void a_ray_goes_no_farther_than_its_distance(void **state)
{
    stage *stage = *state;
    /* From this camera, a ray is about 1.8 times as long as the height that it meets. */
    render_box(stage, stage_metal(stage, 0), (ochre_reflections){1, .distance = 1});
    assert_color(mirrored(stage, 0.25f), 1, 0, 0, 0.02);
    assert_color(mirrored(stage, 0.75f), 0, 0, 1, 0.02);
}

static void more_steps_find_thinner_things(void **state)
{
    stage *stage = *state;
    uint32_t found[2];
    for (int i = 0; i < 2; i++) {
        ochre_set_camera(stage->gfx, &PERSPECTIVE);
        set_reflections(stage, (ochre_reflections){1, .steps = i ? SIDE : 4});
        ochre_draw_mesh(stage->gfx, stage->plane, stage_metal(stage, 0), placed_at(0, 0, 0, 40));
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED),
                        stretched(ochre_v3(0, 0.7f, 0), ochre_v3(2, 0.2f, 1)));
        stage_render(stage);
        found[i] = 0;
        for (int step = -8; step <= 8; step++)
            found[i] += stage_red_at(stage, 0.1f * (float)step, -0.7f) > 0.5f;
    }
    assert_true(found[0] < 14);
    assert_int_equal(found[1], 17);
}

static void begin_mirror(stage *stage, ochre_camera camera, float roughness, uint32_t steps)
{
    assert_ok(ochre_resize(stage->gfx, SIDE, SIDE));
    ochre_set_camera(stage->gfx, &camera);
    ochre_set_ambient(stage->gfx, ochre_v3(0, 0, 1));
    set_reflections(stage, (ochre_reflections){1, .steps = steps});
    ochre_draw_mesh(stage->gfx, stage->plane, stage_metal(stage, roughness), placed_at(0, 0, 0, 200));
}

/* A level camera 1 above the floor, and a red wall 20 away from it that is 6 high. */
static void begin_far_wall(stage *stage, float roughness)
{
    begin_mirror(stage, (ochre_camera){.position = {0, 1, 20}, .target = {0, 1, 0}}, roughness, 0);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED), stretched(ochre_v3(0, 3, 0), ochre_v3(60, 6, 1)));
}

/* Eight steps are as long here, against the ball, as 32 are against one a quarter of its size. */
static void a_ball_keeps_its_round_outline_between_steps(void **state)
{
    stage *stage = *state;
    begin_mirror(stage, (ochre_camera){.position = {0, 0.8f, 2.6f}}, 0, 8);
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_unlit(stage, RED), placed_at(0, 0.5f, 0, 1));
    stage_render(stage);
    stage_show(stage, "reflections_ball");
    uint32_t inside = 0;
    for (uint32_t pixel = 0; pixel < SIDE * SIDE; pixel++) {
        ochre_ray ray = stage_ray(stage, pixel);
        ochre_vec3 to_image = ochre_vec3_sub(ochre_v3(0, -0.5f, 0), ray.origin);
        ochre_vec3 miss =
            ochre_vec3_sub(ochre_vec3_scale(ray.direction, ochre_vec3_dot(to_image, ray.direction)), to_image);
        if (miss.y > -0.2f) continue;
        ochre_color light = stage_light(stage, pixel % SIDE, pixel / SIDE);
        if (ochre_vec3_length(miss) > 0.53f) assert_color(light, 0, 0, 1, 0.02);
        if (ochre_vec3_length(miss) > 0.48f) continue;
        assert_color(light, 1, 0, 0, 0.02);
        inside++;
    }
    assert_true(inside > 200);
}

/* The leaves are so near the camera that no ray from the floor which passes behind them can meet them. */
static void leaves_before_a_hit_leave_no_specks(void **state)
{
    stage *stage = *state;
    begin_far_wall(stage, 0.06f);
    ochre_material leaf = stage_unlit(stage, GREEN);
    for (int i = 0; i < 40; i++) {
        float radius = 0.024f * sqrtf((float)i);
        ochre_draw_mesh(
            stage->gfx, stage->quad, leaf,
            placed_at(2 * radius * cosf(2.4f * (float)i), 1.16f + 0.6f * radius * sinf(2.4f * (float)i), 19, 0.04f));
    }
    stage_render(stage);
    stage_show(stage, "reflections_leaves");
    for (int row = 4; row <= 28; row++)
        for (int column = -40; column <= 40; column++)
            assert_color(stage_light_at(stage, ochre_v3((float)column / 6, (float)-row / 6, 0)), 1, 0, 0, 0.05);
}

static void what_is_covered_ends_where_it_does_to_either_side(void **state)
{
    stage *stage = *state;
    begin_far_wall(stage, 0);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, GREEN),
                    stretched(ochre_v3(0, 1.3f, 19), ochre_v3(0.1f, 0.2f, 1)));
    stage_render(stage);
    assert_color(stage_light_at(stage, ochre_v3(0, -5.6f, 0)), 1, 0, 0, 0.05);
    assert_color(stage_light_at(stage, ochre_v3(0, -6.4f, 0)), 0, 0, 1, 0.05);
}

/* A blur spreads an edge evenly to both sides of where it lies. */
static void roughness_blurs_an_outline_against_the_sky(void **state)
{
    stage *stage = *state;
    begin_far_wall(stage, 0.2f);
    stage_render(stage);
    stage_show(stage, "reflections_outline");
    float inside = stage_light_at(stage, ochre_v3(0, -5.6f, 0)).r;
    float outside = stage_light_at(stage, ochre_v3(0, -6.4f, 0)).r;
    assert_true(outside > 0.1f);
    assert_near(inside + outside, 1, 0.15);
    assert_color(stage_light_at(stage, ochre_v3(0, -9, 0)), 0, 0, 1, 0.02);
}

static void transparent_layers_lie_over_reflections(void **state)
{
    stage *stage = *state;
    ochre_material_desc pane = unlit_desc((ochre_color){0, 1, 0, 0.25f});
    pane.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &pane), placed_at(0, 0, 3, 20));
    render_box(stage, stage_metal(stage, 0), (ochre_reflections){1});
    assert_color(mirrored(stage, 0.5f), 0.75, 0.25, 0, 0.02);
}

static void bad_settings_are_refused(void **state)
{
    stage *stage = *state;
    const ochre_reflections cases[] = {{2}, {1, .roughness_limit = NAN}, {1, .distance = -1}, {1, .steps = 1025}};
    const char *words[] = {"strength", "roughness_limit", "distance", "steps"};
    for (int i = 0; i < 4; i++) {
        set_reflections(stage, cases[i]);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, words[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_mirror_floor_shows_the_box_where_geometry_says),
        stage_test(the_scale_of_the_scene_does_not_matter),
        stage_test(an_orthographic_camera_reflects_too),
        stage_test(so_does_a_multisampled_one),
        stage_test(strength_mixes_the_screen_with_the_probe),
        stage_test(a_hit_adds_no_light),
        stage_test(fog_veils_what_replaces_the_environment),
        stage_test(ambient_occlusion_does_not_dim_a_hit),
        stage_test(roughness_blurs_until_its_limit),
        stage_test(a_ray_goes_no_farther_than_its_distance),
        stage_test(more_steps_find_thinner_things),
        stage_test(a_ball_keeps_its_round_outline_between_steps),
        stage_test(leaves_before_a_hit_leave_no_specks),
        stage_test(what_is_covered_ends_where_it_does_to_either_side),
        stage_test(roughness_blurs_an_outline_against_the_sky),
        stage_test(transparent_layers_lie_over_reflections),
        stage_test(bad_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
