/* Where shadows fall, against rays traced on the CPU. */
#include "base/common.h"
#include "support/scenery.h"

enum {
    SIDE = 96,
    PIXELS = SIDE * SIDE,
    MAX_BOXES = 16,
};

/* Boxes on a floor at y = 0. Everything is given at unit size, and drawn scaled and moved. */
typedef struct scene {
    ochre_box boxes[MAX_BOXES];
    uint32_t box_count;
    float floor_size;
    ochre_light light;
    ochre_camera camera;
    float scale;
    ochre_vec3 origin;
} scene;

static scene one_box(ochre_light light)
{
    light.shadows = true;
    return (scene){{{{-0.5f, 0, -0.5f}, {0.5f, 1, 0.5f}}}, 1, 40, light, {.position = {1, 4, 3}}, 1};
}

static void render_scene(stage *stage, const scene *scene)
{
    ochre_mat4 world = placed_at(scene->origin.x, scene->origin.y, scene->origin.z, scene->scale);
    ochre_camera camera = scene->camera;
    camera.position = ochre_mat4_point(world, camera.position);
    camera.target = ochre_mat4_point(world, camera.target);
    camera.ortho_half_height *= scene->scale;
    ochre_set_camera(stage->gfx, &camera);
    ochre_light light = scene->light;
    light.position = ochre_mat4_point(world, light.position);
    light.range *= scene->scale;
    if (light.type != OCHRE_LIGHT_DIRECTIONAL) light.color = ochre_vec3_scale(light.color, scene->scale * scene->scale);
    ochre_add_light(stage->gfx, &light);

    ochre_material paint = stage_matte(stage);
    ochre_resize(stage->gfx, SIDE, SIDE);
    ochre_draw_mesh(stage->gfx, stage->plane, paint, ochre_mat4_mul(world, placed_at(0, 0, 0, scene->floor_size)));
    for (const ochre_box *box = scene->boxes; box < scene->boxes + scene->box_count; box++)
        ochre_draw_mesh(stage->gfx, stage->cube, paint,
                        ochre_mat4_mul(world, stretched(ochre_box_center(*box), ochre_box_size(*box))));
    stage_render(stage);
    ochre_set_camera(stage->gfx, &scene->camera);
}

/* Whether a ray meets a box, grown by `margin`, before it has gone `length` times its direction. */
static bool is_blocked(const scene *scene, ochre_ray ray, float length, float margin)
{
    for (const ochre_box *box = scene->boxes; box < scene->boxes + scene->box_count; box++) {
        const float low[] = {box->min.x - ray.origin.x, box->min.y - ray.origin.y, box->min.z - ray.origin.z};
        const float high[] = {box->max.x - ray.origin.x, box->max.y - ray.origin.y, box->max.z - ray.origin.z};
        const float way[] = {ray.direction.x, ray.direction.y, ray.direction.z};
        float enters = 0;
        float leaves = length;
        for (int i = 0; i < 3; i++) {
            /* A box on the floor stays on it, so that a gap at the contact is seen. */
            float a = (low[i] - (i == 1 && box->min.y == 0 ? 1 : margin)) / way[i];
            float b = (high[i] + margin) / way[i];
            enters = fmaxf(enters, fminf(a, b));
            leaves = fminf(leaves, fmaxf(a, b));
        }
        if (enters < leaves) return true;
    }
    return false;
}

/* Every pixel of the floor must be wholly dark or wholly lit, but for those within `margin` of a shadow's edge. */
static void check_floor(stage *stage, scene scene, float margin)
{
    scene.light.shadows = false;
    render_scene(stage, &scene);
    ochre_image unshadowed = stage_keep_light(stage);
    scene.light.shadows = true;
    render_scene(stage, &scene);
    uint32_t dark = 0;
    uint32_t lit = 0;
    uint32_t wrong = 0;
    for (uint32_t pixel = 0; pixel < PIXELS; pixel++) {
        ochre_ray sight = stage_ray(stage, pixel);
        float distance = -sight.origin.y / sight.direction.y;
        float full = ((const ochre_color *)unshadowed.pixels)[pixel].r;
        if (full < 1e-3f || !(distance > 0) || is_blocked(&scene, sight, distance, 0.005f)) continue;
        ochre_ray ray = {ochre_vec3_add(sight.origin, ochre_vec3_scale(sight.direction, distance))};
        bool is_sun = scene.light.type == OCHRE_LIGHT_DIRECTIONAL;
        ray.direction =
            is_sun ? ochre_vec3_scale(scene.light.direction, -1e6f) : ochre_vec3_sub(scene.light.position, ray.origin);
        bool is_dark = is_blocked(&scene, ray, 1, -margin);
        if (!is_dark && is_blocked(&scene, ray, 1, margin)) continue;
        float share = stage_light(stage, pixel % SIDE, pixel / SIDE).r / full;
        wrong += fabsf(share - (is_dark ? scene.light.shadow_lightness : 1)) > 0.02f;
        dark += is_dark;
        lit += !is_dark;
    }
    ochre_image_free(&unshadowed);
    if (wrong) stage_show(stage, "wrong shadow");
    assert_int_equal(wrong, 0);
    assert_true(dark > 50 && lit > 50);
}

static const ochre_light POINT = {OCHRE_LIGHT_POINT, {30, 30, 30}, {-2, 2.5f, -1}, .range = 12, .shadow_size = 512};

static void shadows_end_where_geometry_says_at_any_scale(void **state)
{
    ochre_light spot = POINT;
    spot.type = OCHRE_LIGHT_SPOT;
    spot.direction = ochre_v3(2, -2.5f, 1);
    ochre_light sun = white_sun(ochre_v3(1, -1, 0.5f));
    sun.shadow_size = 1024;
    const ochre_light lights[] = {sun, POINT, spot};
    const float scales[] = {1, 1e-3f, 1e3f, 1};
    for (size_t i = 0; i < COUNT_OF(lights) * COUNT_OF(scales); i++) {
        scene scene = one_box(lights[i / 4]);
        scene.scale = scales[i % 4];
        if (i % 4 == 3) scene.origin = ochre_v3(1e4f, 100, -1e4f);
        check_floor(*state, scene, 0.06f);
    }
}

static void a_grazing_sun_gives_no_acne_and_no_gap(void **state)
{
    const float slopes[] = {0.1f, 0.02f};
    for (size_t i = 0; i < COUNT_OF(slopes); i++)
        check_floor(*state, one_box(white_sun(ochre_v3(1, -slopes[i], 0.3f))), 0.04f);
}

static void a_sun_overhead_and_partial_shadows(void **state)
{
    scene scene = one_box(white_sun(ochre_v3(0, -1, 0)));
    scene.boxes[0] = (ochre_box){{-1, 1, -1}, {1, 1.2f, 1}};
    scene.light.shadow_lightness = 0.25f;
    scene.light.cascade_count = 1;
    check_floor(*state, scene, 0.08f);
    assert_int_equal(ochre_get_stats(((stage *)*state)->gfx).shadow_views, 1);
}

static void a_telephoto_view_has_no_light_between_its_cascades(void **state)
{
    stage *stage = *state;
    assert_ok(ochre_resize(stage->gfx, STAGE_SIDE, 4 * STAGE_SIDE));
    ochre_set_camera(stage->gfx, &(ochre_camera){{0, 0.2f, 0}, {0, 0, -8}, .fov_y = 0.1f});
    ochre_add_light(
        stage->gfx,
        &(ochre_light){.color = {3, 3, 3}, .direction = {0.2f, -1, 0}, .shadows = true, .shadow_distance = 150});
    ochre_material matte = stage_matte(stage);
    ochre_draw_mesh(stage->gfx, stage->cube, matte, stretched(ochre_v3(0, -0.5f, 0), ochre_v3(200, 1, 200)));
    ochre_draw_mesh(stage->gfx, stage->cube, matte, stretched(ochre_v3(0, 8, 0), ochre_v3(240, 1, 240)));
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.002f), 0);
}

static void casters_far_above_and_behind_still_cast(void **state)
{
    scene scene = one_box(white_sun(ochre_v3(0, -1, -1)));
    scene.light.shadow_size = 1024;
    scene.floor_size = 1000;
    scene.boxes[0] = (ochre_box){{-1, 3000, 3000}, {1, 3001, 3001}};
    check_floor(*state, scene, 0.06f);
}

static void an_orthographic_camera_has_shadows(void **state)
{
    scene scene = one_box(white_sun(ochre_v3(1, -1, -0.3f)));
    scene.light.shadow_size = 1024;
    scene.floor_size = 1000;
    scene.camera = (ochre_camera){.position = {300, 300, 300}, .ortho_half_height = 3};
    check_floor(*state, scene, 0.04f);
    scene.light = POINT;
    check_floor(*state, scene, 0.06f);
}

/* A wall that runs away from the camera, through every cascade. */
static void cascades_join_without_gaps(void **state)
{
    scene scene = one_box(white_sun(ochre_v3(1, -1, 0)));
    scene.boxes[0] = (ochre_box){{-3, 0, -90}, {-2, 3, 10}};
    scene.floor_size = 170;
    scene.light.shadow_distance = 120;
    scene.light.shadow_size = 1024;
    scene.camera = (ochre_camera){.position = {0, 2, 5}, .target = {0, 0, -3}};
    check_floor(*state, scene, 0.5f);
    assert_int_equal(ochre_get_stats(((stage *)*state)->gfx).shadow_views, 4);
}

/* Posts all round the camera, whose long shadows cross the edges of its view. */
static void casters_beside_the_view_shade_it_and_those_that_cannot_are_culled(void **state)
{
    stage *stage = *state;
    scene scene = one_box(white_sun(ochre_v3(1, -0.5f, 0.2f)));
    scene.floor_size = 1000;
    scene.light.shadow_distance = 200;
    scene.light.shadow_size = 1024;
    scene.light.cascade_count = 1;
    scene.box_count = MAX_BOXES;
    for (uint32_t i = 0; i < MAX_BOXES; i++) {
        ochre_vec3 foot = {40 * cosf(0.3927f * (float)i), 0, 40 * sinf(0.3927f * (float)i)};
        scene.boxes[i] =
            (ochre_box){ochre_vec3_add(foot, ochre_v3(-2, 0, -2)), ochre_vec3_add(foot, ochre_v3(2, 16, 2))};
    }
    uint32_t fewest = UINT32_MAX;
    for (int turn = 0; turn < 4; turn++) {
        scene.camera = ochre_camera_orbit(ochre_v3(0, 12, 0), 1.6f * (float)turn, 0.5f, 1);
        scene.camera.fov_y = 0.7f;
        check_floor(stage, scene, 1);
        uint32_t drawn = ochre_get_stats(stage->gfx).shadow_instances;
        fewest = MIN(fewest, drawn);
    }
    /* The floor, and all but the quarter of the posts that stand behind the camera. */
    assert_true(fewest <= 1 + MAX_BOXES * 3 / 4);
}

static void shadows_stop_at_their_distance(void **state)
{
    stage *stage = *state;
    scene scene = one_box(white_sun(ochre_v3(0, -1, 0)));
    scene.boxes[0] = (ochre_box){{-20, 10, -20}, {20, 11, 20}};
    scene.light.shadow_distance = 10;
    scene.light.shadow_size = 64;
    scene.camera = (ochre_camera){.position = {0, 2, 0}, .target = {0, 2, -1}};
    render_scene(stage, &scene);
    assert_near(stage_light_at(stage, ochre_v3(0, 0, -8)).r, 0, 1e-3);
    assert_near(stage_light_at(stage, ochre_v3(0, 0, -11)).r, 1, 2e-3);
}

/* The light is low, so the floor shows five faces of its cube and every seam between them. */
static void cubes_have_no_seams(void **state)
{
    scene scene = one_box((ochre_light){OCHRE_LIGHT_POINT, {9, 9, 9}, {0, 1, 0}, .range = 20, .shadow_size = 256});
    scene.boxes[0] = (ochre_box){{0.1f, 0.5f, 0.1f}, {1, 0.6f, 1}};
    scene.camera = (ochre_camera){.position = {0, 9, 0}, .ortho_half_height = 3};
    check_floor(*state, scene, 0.04f);
    scene.light.type = OCHRE_LIGHT_SPOT;
    scene.light.direction = ochre_v3(0.2f, -1, 0);
    scene.light.outer_angle = 1.5f;
    check_floor(*state, scene, 0.04f);
}

static void a_lamp_with_no_range_shadows_what_is_beside_it(void **state)
{
    scene scene = one_box((ochre_light){OCHRE_LIGHT_POINT, {9, 9, 9}, {0, 2, 0}, .shadow_size = 512});
    scene.boxes[0] = (ochre_box){{-0.1f, 1.7f, -0.1f}, {0.1f, 1.8f, 0.1f}};
    scene.floor_size = 1e4f;
    check_floor(*state, scene, 0.01f);
}

/* The camera moves by whole pixels, and so by parts of a texel: the picture must only slide. */
static void shadows_do_not_shimmer(void **state)
{
    stage *stage = *state;
    scene scene = one_box(white_sun(ochre_v3(1, -1, 0.4f)));
    scene.light.shadow_size = 64;
    scene.floor_size = 1000;
    ochre_image first = {0};
    for (uint32_t step = 0; step < 5; step++) {
        float x = (float)step / 16;
        scene.camera = (ochre_camera){.position = {x, 9, 0}, .target = {x, 0, 0}, .ortho_half_height = 3};
        render_scene(stage, &scene);
        assert_uint_in_range(stage_count_red(stage, 0.3f), PIXELS / 2, PIXELS - 100);
        for (uint32_t pixel = 0; step && pixel < PIXELS; pixel++)
            if (pixel % SIDE > 24 && pixel % SIDE < 72 && pixel / SIDE > 24 && pixel / SIDE < 72)
                assert_near(stage_light(stage, pixel % SIDE, pixel / SIDE).r,
                            ((const ochre_color *)first.pixels)[pixel + step].r, 0.01);
        if (step == 0) first = stage_keep_light(stage);
    }
    ochre_image_free(&first);
}

static ochre_light small_sun(ochre_vec3 direction)
{
    ochre_light sun = white_sun(direction);
    sun.shadows = true;
    sun.shadow_size = 256;
    return sun;
}

/* The sun throws the shadow of a caster that is out of sight onto the middle of a wall. */
static void shade_wall(stage *stage, ochre_mesh mesh, const ochre_material_desc *desc, ochre_vec3 size)
{
    ochre_light sun = small_sun(ochre_v3(-1, 0, -1));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_matte(stage), placed_at(0, 0, 0, 2));
    ochre_draw_mesh(stage->gfx, mesh, stage_material(stage, desc), stretched(ochre_v3(3, 0, 3), size));
    stage_render(stage);
}

static void cutouts_sheets_and_mirrored_meshes_cast(void **state)
{
    stage *stage = *state;
    const float lit = sqrtf(0.5f);
    ochre_material_desc desc = matte_desc();
    const ochre_vec3 sizes[] = {{1, 1, 1}, {-1, 1, 1}, {1, 1, -1}};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        shade_wall(stage, i % 2 ? stage->quad : stage->sphere, &desc, sizes[i / 2]);
        assert_near(stage_red_at(stage, 0, 0), 0, 1e-3);
    }
    const uint8_t texels[] = {9, 9, 9, 255, 9, 9, 9, 0};
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 2, 1, texels, false);
    shade_wall(stage, stage->quad, &desc, sizes[0]);
    assert_near(stage_red_at(stage, -0.25f, 0), 0, 1e-3);
    assert_near(stage_red_at(stage, 0.25f, 0), lit, 2e-3);
    desc.no_shadow = true;
    shade_wall(stage, stage->quad, &desc, sizes[0]);
    assert_near(stage_red_at(stage, -0.25f, 0), lit, 2e-3);
}

static void a_closed_room_keeps_the_sun_out(void **state)
{
    stage *stage = *state;
    ochre_geometry room = {0};
    assert_ok(ochre_geometry_cube(&room));
    for (uint32_t i = 0; i < room.index_count; i += 3) {
        uint32_t first = room.indices[i];
        room.indices[i] = room.indices[i + 1];
        room.indices[i + 1] = first;
    }
    for (uint32_t i = 0; i < room.vertex_count; i++)
        room.normals[i] = ochre_vec3_scale(room.normals[i], -1);
    ochre_light sun = small_sun(ochre_v3(-0.3f, -0.2f, -1));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, stage_mesh(stage, &room), stage_matte(stage), placed_at(0, 0, 0, 12));
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.01f), 0);
}

/* Nothing stands between a convex shape and the light, so its shadow map must take nothing from it. */
static void a_smooth_ball_does_not_shadow_itself(void **state)
{
    stage *stage = *state;
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_sphere(8, 16, &shape));
    const ochre_mesh balls[] = {stage->sphere, stage_mesh(stage, &shape)};
    ochre_material paint = stage_matte(stage);
    for (size_t i = 0; i < COUNT_OF(balls); i++) {
        ochre_light sun = white_sun(ochre_v3(-1, -0.4f, -0.1f));
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, balls[i], paint, placed_at(0, 0, 0, 1.9f));
        stage_render(stage);
        ochre_image smooth = stage_keep_light(stage);
        sun.shadows = true;
        sun.shadow_size = 1024;
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, balls[i], paint, placed_at(0, 0, 0, 1.9f));
        assert_renders_as(stage, &smooth, 0.03f, 0);
        ochre_image_free(&smooth);
    }
}

/* The sun is behind a thin wall, whose normal map leans far enough to face it. */
static void a_bent_normal_draws_no_light_through_a_wall(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = matte_desc();
    desc.maps[OCHRE_MAP_NORMAL].texture = stage_texture(stage, 1, 1, (uint8_t[]){230, 128, 204, 255}, true);
    ochre_light sun = small_sun(ochre_v3(-1, 0, 0.5f));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, stage->cube, stage_material(stage, &desc), ochre_mat4_scale(ochre_v3(3, 3, 0.1f)));
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.01f), 0);
}

static void each_of_eight_suns_casts(void **state)
{
    stage *stage = *state;
    ochre_vec3 ways[8];
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        ways[i] = ochre_v3(0.75f * cosf((float)i * OCHRE_PI / 4), 0.75f * sinf((float)i * OCHRE_PI / 4), -1);
        ochre_light sun = small_sun(ways[i]);
        ochre_add_light(stage->gfx, &sun);
    }
    ochre_material paint = stage_matte(stage);
    ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(0, 0, 0, 2));
    ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(0, 0, 1, 0.3f));
    stage_render(stage);
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        assert_near(stage_red_at(stage, ways[i].x, ways[i].y), 7 * 0.8, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(shadows_end_where_geometry_says_at_any_scale),
        stage_test(a_grazing_sun_gives_no_acne_and_no_gap),
        stage_test(a_sun_overhead_and_partial_shadows),
        stage_test(a_telephoto_view_has_no_light_between_its_cascades),
        stage_test(casters_far_above_and_behind_still_cast),
        stage_test(an_orthographic_camera_has_shadows),
        stage_test(cascades_join_without_gaps),
        stage_test(casters_beside_the_view_shade_it_and_those_that_cannot_are_culled),
        stage_test(shadows_stop_at_their_distance),
        stage_test(cubes_have_no_seams),
        stage_test(a_lamp_with_no_range_shadows_what_is_beside_it),
        stage_test(shadows_do_not_shimmer),
        stage_test(cutouts_sheets_and_mirrored_meshes_cast),
        stage_test(a_closed_room_keeps_the_sun_out),
        stage_test(a_smooth_ball_does_not_shadow_itself),
        stage_test(a_bent_normal_draws_no_light_through_a_wall),
        stage_test(each_of_eight_suns_casts),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
