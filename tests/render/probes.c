/* Reflection probes, and what every bake promises. */
#include "support/rooms.h"

static ochre_probe make_probe(stage *stage, ochre_probe_desc desc)
{
    ochre_probe probe;
    desc.samples = desc.samples ? desc.samples : 1;
    assert_ok(ochre_probe_create(stage->gfx, &desc, &probe));
    return probe;
}

static ochre_probe baked_probe(stage *stage, ochre_probe_desc desc, room room)
{
    ochre_probe probe = make_probe(stage, desc);
    assert_ok(ochre_bake_probes(stage->gfx, &probe, 1, draw_room, &room));
    return probe;
}

/* It fills the stage's view. */
static void draw_mirror(stage *stage)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_metal(stage, 0), placed_at(0, 0, 0, 2));
}

static void set_uniform_light(ochre_context *gfx, void *user)
{
    (void)user;
    ochre_set_ambient(gfx, ochre_v3(0.25f, 2, 40));
}

static void a_uniform_environment_comes_back_at_every_roughness(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.exposure = 0.5f;
    view.background = RED;
    ochre_set_view(stage->gfx, &view);
    ochre_probe probe = make_probe(stage, (ochre_probe_desc){.radius = 3});
    assert_ok(ochre_bake_probes(stage->gfx, &probe, 1, set_uniform_light, NULL));
    for (int step = 0; step <= 4; step++) {
        ochre_add_probe(stage->gfx, probe, 4);
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_metal(stage, (float)step / 4), placed_at(0, 0, 0, 2));
        stage_render(stage);
        for (int i = 0; i < 4; i++) {
            ochre_color light = stage_color_at(stage, 0.2f * (float)i, -0.2f * (float)i);
            assert_color(((ochre_color){light.r / 0.5f, light.g / 4, light.b / 80}), 1, 1, 1, 0.01);
        }
    }
}

static ochre_color direction_as_color(ochre_vec3 direction)
{
    return (ochre_color){1 + direction.x, 1 + direction.y, 1 + direction.z, 1};
}

/* A mirror ball shows every direction, so a face that is turned, flipped or misplaced cannot hide. */
static void every_face_lies_the_right_way(void **state)
{
    stage *stage = *state;
    ochre_environment environment = stage_environment(stage, direction_as_color);
    ochre_set_environment(stage->gfx, environment, 1, 0);
    ochre_probe probe = make_probe(stage, (ochre_probe_desc){.radius = 3});
    assert_ok(ochre_bake_probes(stage->gfx, &probe, 1, draw_nothing, NULL));
    ochre_set_environment(stage->gfx, (ochre_environment){0}, 1, 0);
    for (int side = -1; side <= 1; side += 2) {
        ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5 * (float)side}, .ortho_half_height = 1});
        ochre_add_probe(stage->gfx, probe, 1);
        ochre_draw_mesh(stage->gfx, stage->sphere, stage_metal(stage, 0), placed_at(0, 0, 0, 2));
        stage_render(stage);
        for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++) {
            ochre_vec3 at = stage_ray(stage, pixel).origin;
            float height_squared = 1 - at.x * at.x - at.y * at.y;
            if (height_squared < 0.3f) continue;
            float height = sqrtf(height_squared);
            assert_color(stage_light(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE), 1 + 2 * height * at.x,
                         1 + 2 * height * at.y, 1 + (float)side * (2 * height_squared - 1), 0.03);
        }
    }
    ochre_environment_destroy(stage->gfx, environment);
}

/* The wall that a ray from inside the room meets, or -1 near an edge. */
static int wall_met(const room *room, ochre_vec3 from, ochre_vec3 direction)
{
    float nearest = INFINITY;
    int wall = -1;
    for (int i = 0; i < 6; i++) {
        float speed = ochre_vec3_dot(AXES[i], direction);
        float gap =
            fabsf(ochre_vec3_dot(AXES[i], room->extent)) - ochre_vec3_dot(AXES[i], ochre_vec3_sub(from, room->center));
        if (speed <= 0) continue;
        if (gap / speed < nearest) wall = i;
        nearest = fminf(nearest, gap / speed);
    }
    ochre_vec3 met = ochre_vec3_sub(ochre_vec3_add(from, ochre_vec3_scale(direction, nearest)), room->center);
    for (int i = 0; i < 6; i++)
        if (i != wall && fabsf(ochre_vec3_dot(AXES[i], room->extent)) - ochre_vec3_dot(AXES[i], met) < 0.3f) return -1;
    return wall;
}

/* The share of a mirror floor's pixels that show another wall than geometry says. */
static float share_misplaced(stage *stage, const room *room, ochre_probe probe)
{
    ochre_add_probe(stage->gfx, probe, 1);
    ochre_draw_mesh(stage->gfx, stage->plane, stage_metal(stage, 0), stretched(ochre_v3(10, 0, 0), ochre_v3(6, 1, 8)));
    stage_render(stage);
    float checked = 0;
    float wrong = 0;
    for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++) {
        ochre_ray ray = stage_ray(stage, pixel);
        ochre_vec3 at = ochre_vec3_add(ray.origin, ochre_vec3_scale(ray.direction, -ray.origin.y / ray.direction.y));
        int wall = wall_met(room, at, ochre_vec3_mul(ray.direction, ochre_v3(1, -1, 1)));
        if (ray.direction.y >= 0 || fabsf(at.x - 10) > 2.9f || fabsf(at.z) > 3.9f || wall < 0) continue;
        ochre_color seen = stage_light(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE);
        ochre_color color = room->walls[wall];
        checked++;
        if (fabsf(seen.r - color.r) + fabsf(seen.g - color.g) + fabsf(seen.b - color.b) > 0.1f) wrong++;
    }
    assert_true(checked > 1000);
    return wrong / checked;
}

static void box_projection_puts_the_walls_where_they_are(void **state)
{
    stage *stage = *state;
    room room = {stage, {10, 2, 0}, {3, 2, 4}, {RED, GREEN, BLUE, WHITE, {1, 1, 0, 1}, {0, 1, 1, 1}}};
    ochre_probe_desc desc = {
        {8.5f, 1.5f, 1}, room.extent, .offset = {1.5f, 0.5f, -1}, .box_projection = true, .resolution = 96};
    ochre_probe probe = baked_probe(stage, desc, room);
    stage_look(stage, ochre_v3(11.5f, 1.6f, 3), ochre_v3(10, 0, 0));
    assert_near(share_misplaced(stage, &room, probe), 0, 0);

    desc.box_projection = false;
    assert_ok(ochre_probe_update(stage->gfx, probe, &desc));
    assert_true(share_misplaced(stage, &room, probe) > 0.05f);
}

static void draw_two_rooms(ochre_context *gfx, void *user)
{
    for (int i = 0; i < 2; i++) {
        ochre_color color = i ? GREEN : RED;
        ochre_vec3 place = {i ? 0.5f : -0.5f, 0, 1};
        ochre_material_desc desc = unlit_desc(color);
        desc.double_sided = true;
        ochre_draw_mesh(gfx, ((stage *)user)->cube, stage_material(user, &desc),
                        stretched(place, ochre_v3(0.99f, 2, 2)));
    }
}

static void one_floor_reflects_each_of_two_rooms(void **state)
{
    stage *stage = *state;
    ochre_probe probes[] = {
        make_probe(stage, (ochre_probe_desc){{-0.5f, 0, 1}, {0.5f, 1, 1}, .resolution = 128}),
        make_probe(stage, (ochre_probe_desc){{0.5f, 0, 1}, {0.5f, 1, 1}}),
        make_probe(stage, (ochre_probe_desc){{-0.5f, 0, 1}, .radius = 0.1f, .offset = {1, 0.5f, -1}}),
    };
    assert_ok(ochre_bake_probes(stage->gfx, probes, 3, draw_two_rooms, stage));
    ochre_material_desc pane = metal_desc(0);
    pane.alpha_mode = OCHRE_ALPHA_BLEND;
    pane.base_color.a = 0.5f;
    for (int blended = 0; blended < 2; blended++) {
        for (int i = 0; i < 3; i++)
            ochre_add_probe(stage->gfx, probes[i], blended ? 2 : 1);
        if (blended)
            ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &pane), placed_at(0, 0, 0, 2));
        else
            draw_mirror(stage);
        stage_render(stage);
        assert_color(stage_color_at(stage, -0.02f, 0), 1, 0, 0, 0.01);
        assert_color(stage_color_at(stage, 0.02f, 0), 0, 1, 0, 0.01);
        assert_color(stage_color_at(stage, 0.5f, 0.5f), 1, 0, 0, 0.01);
    }
}

static void priority_covers_size_and_size_covers_order(void **state)
{
    stage *stage = *state;
    ochre_probe large = baked_probe(stage, (ochre_probe_desc){.extent = {0.8f, 0.8f, 1}}, plain_room(stage, RED));
    ochre_probe small = baked_probe(stage, (ochre_probe_desc){.radius = 0.5f}, plain_room(stage, GREEN));
    ochre_set_ambient(stage->gfx, ochre_v3(0, 0, 1));
    for (int priority = 0; priority >= -1; priority--) {
        assert_ok(ochre_probe_update(stage->gfx, small, &(ochre_probe_desc){.radius = 0.5f, .priority = priority}));
        ochre_add_probe(stage->gfx, large, 1);
        ochre_add_probe(stage->gfx, small, 1);
        draw_mirror(stage);
        stage_render(stage);
        assert_color(stage_color_at(stage, 0.3f, 0.3f), -priority, 1 + priority, 0, 0.01);
        assert_color(stage_color_at(stage, 0.4f, 0.4f), 1, 0, 0, 0.01);
        assert_color(stage_color_at(stage, 0.9f, 0), 0, 0, 1, 0.01);
    }
}

static void the_margin_fades_into_what_lies_under_it(void **state)
{
    stage *stage = *state;
    ochre_probe_desc desc = {{-1, 0, 0}, {1, 2, 2}, .margin = 0.5f};
    ochre_probe probe = baked_probe(stage, desc, plain_room(stage, RED));
    ochre_set_ambient(stage->gfx, ochre_v3(0, 0, 1));
    ochre_add_probe(stage->gfx, probe, 1);
    draw_mirror(stage);
    stage_render(stage);
    for (uint32_t x = 0; x < STAGE_SIDE; x++) {
        float out = fminf(fmaxf(stage_ray(stage, x).origin.x / desc.margin, 0), 1);
        float left = out * out * (3 - 2 * out);
        assert_color(stage_light(stage, x, 20), 1 - left, 0, left, 0.01);
    }

    /* The far side of a wall lies in the margin too, with its back to the room. */
    desc.position = ochre_v3(0, 0, -2.1f);
    assert_ok(ochre_probe_update(stage->gfx, probe, &desc));
    ochre_add_probe(stage->gfx, probe, 1);
    draw_mirror(stage);
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 0, 0, 1, 0.01);
}

static ochre_vec3 tile_center(int index)
{
    int row = index / 16;
    return ochre_v3(((float)(index % 16) - 7.5f) / 8, ((float)row - 7.5f) / 8, 0);
}

static void every_probe_up_to_the_limit_shows_and_the_rest_are_counted(void **state)
{
    stage *stage = *state;
    ochre_probe probe = baked_probe(stage, (ochre_probe_desc){.radius = 1}, plain_room(stage, RED));
    for (int i = 0; i < OCHRE_MAX_PROBES; i++) {
        assert_ok(ochre_probe_update(stage->gfx, probe, &(ochre_probe_desc){tile_center(i), .radius = 0.05f}));
        ochre_add_probe(stage->gfx, probe, (float)i + 1);
    }
    ochre_add_probe(stage->gfx, probe, 1);
    draw_mirror(stage);
    assert_frame_fails(stage, OCHRE_ERROR_LIMIT, "at most 256 probes");
    ochre_image_free(&stage->light);
    assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA32F, &stage->light));
    for (int i = 0; i < OCHRE_MAX_PROBES; i++)
        assert_near(stage_light_at(stage, tile_center(i)).r / (float)(i + 1), 1, 0.003);
    assert_int_equal(ochre_get_stats(stage->gfx).probes, OCHRE_MAX_PROBES);
    assert_int_equal(ochre_get_stats(stage->gfx).probes_refused, 1);
}

typedef struct meddling {
    room room;
    int calls;
} meddling;

static void meddle(ochre_context *gfx, void *user)
{
    meddling *meddling = user;
    meddling->calls++;
    ochre_view view = ochre_get_view(gfx);
    view.exposure = 9;
    ochre_set_view(gfx, &view);
    ochre_set_camera(gfx, &(ochre_camera){.position = {9, 9, 9}});
    ochre_cut_camera(gfx);
    ochre_set_ambient(gfx, ochre_v3(9, 9, 9));
    ochre_set_fog(gfx, &(ochre_fog){.density = 1});
    ochre_add_light(gfx, &(ochre_light){.color = {9, 9, 9}, .direction = {0, 0, -1}});
    draw_room(gfx, &meddling->room);
}

static void a_bake_leaves_the_frame_and_the_settings_alone(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_light sun = white_sun(ochre_v3(0, 0, -1));
    ochre_add_light(gfx, &sun);
    ochre_draw_mesh(gfx, stage->sphere, (ochre_material){0}, placed_at(0, 0, 0, 1));
    stage_render(stage);
    ochre_image before = stage_keep_light(stage);
    ochre_stats stats = ochre_get_stats(gfx);

    ochre_add_light(gfx, &sun);
    ochre_probe probes[] = {make_probe(stage, (ochre_probe_desc){.radius = 1}),
                            make_probe(stage, (ochre_probe_desc){.radius = 1, .resolution = 128})};
    meddling meddling = {plain_room(stage, RED)};
    assert_ok(ochre_bake_probes(gfx, probes, 2, meddle, &meddling));
    assert_int_equal(meddling.calls, 1);
    assert_int_equal(ochre_get_stats(gfx).frame, stats.frame);
    assert_int_equal(ochre_get_stats(gfx).instances, 1);
    assert_ok(ochre_read_image(gfx, OCHRE_RGBA32F, &stage->light));
    assert_int_equal(stage_count_differences(stage, &before, 0), 0);

    ochre_draw_mesh(gfx, stage->sphere, (ochre_material){0}, placed_at(0, 0, 0, 1));
    assert_renders_as(stage, &before, 0, 0);
    assert_int_equal(ochre_get_stats(gfx).frame, stats.frame + 1);
    ochre_image_free(&before);
}

/* Under temporal anti-aliasing each frame depends on all those since a cut. */
static void a_bake_leaves_the_temporal_history_alone(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_get_view(stage->gfx);
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    ochre_set_view(stage->gfx, &view);
    ochre_probe probe = make_probe(stage, (ochre_probe_desc){.radius = 1});
    ochre_image unbaked = {0};
    for (int bakes = 0; bakes < 2; bakes++) {
        ochre_cut_camera(stage->gfx);
        for (int frame = 0; frame < 3; frame++) {
            if (bakes) assert_ok(ochre_bake_probes(stage->gfx, &probe, 1, meddle, &(meddling){plain_room(stage, RED)}));
            ochre_draw_mesh(stage->gfx, stage->sphere, stage_unlit(stage, RED), placed_at(0, 0, 0, 1));
            stage_render(stage);
        }
        if (!bakes) unbaked = stage_keep_light(stage);
    }
    assert_int_equal(stage_count_differences(stage, &unbaked, 0), 0);
    ochre_image_free(&unbaked);
}

static void end_the_frame(ochre_context *gfx, void *user)
{
    (void)user;
    assert_int_equal(ochre_frame_end(gfx), OCHRE_ERROR_ARGUMENT);
}

static void bake_again(ochre_context *gfx, void *user)
{
    assert_int_equal(ochre_bake_probes(gfx, user, 1, draw_nothing, NULL), OCHRE_ERROR_ARGUMENT);
}

static void destroy_the_probe(ochre_context *gfx, void *user)
{
    ochre_probe_destroy(gfx, *(ochre_probe *)user);
}

#define assert_refused(stage, call, result, words)                                                                     \
    do {                                                                                                               \
        assert_int_equal(call, result);                                                                                \
        assert_logged(&(stage)->host, words);                                                                          \
    } while (0)

static void a_bad_bake_is_refused_and_the_probe_keeps_its_last(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_probe probes[] = {baked_probe(stage, (ochre_probe_desc){.radius = 3}, plain_room(stage, RED)), {0}};
    assert_refused(stage, ochre_bake_probes(gfx, probes, 2, draw_nothing, NULL), OCHRE_ERROR_ARGUMENT,
                   "null, destroyed");
    assert_refused(stage, ochre_bake_probes(gfx, probes, 1, NULL, NULL), OCHRE_ERROR_ARGUMENT, "function is null");
    assert_refused(stage, ochre_bake_probes(gfx, probes, 1, end_the_frame, NULL), OCHRE_ERROR_ARGUMENT, "cannot end");
    assert_ok(ochre_bake_probes(gfx, NULL, 0, bake_again, probes));
    assert_logged(&stage->host, "cannot bake");
    draw_mirror(stage);

    ochre_add_probe(gfx, probes[0], 1);
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 1, 0, 0, 0.01);

    ochre_add_probe(gfx, probes[0], 1);
    assert_refused(stage, ochre_bake_probes(gfx, probes, 1, destroy_the_probe, probes), OCHRE_ERROR_ARGUMENT,
                   "destroyed");
    draw_mirror(stage);
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 0, 0, 0, 0);
}

static void render_ball(stage *stage, ochre_probe probe)
{
    ochre_add_probe(stage->gfx, probe, 1);
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_metal(stage, 0.3f), placed_at(0, 0, 0, 2));
    stage_render(stage);
}

static void a_probe_that_was_kept_in_a_file_reflects_the_same(void **state)
{
    stage *stage = *state;
    room room = {stage, {0}, {2, 2, 2}, {RED, GREEN, BLUE, WHITE, {9, 0, 9, 1}, {0, 0.1f, 0.1f, 1}}};
    ochre_probe probe = make_probe(stage, (ochre_probe_desc){.radius = 3, .samples = 1});
    ochre_image faces;
    assert_refused(stage, ochre_probe_read(stage->gfx, probe, &faces), OCHRE_ERROR_ARGUMENT, "neither baked");
    assert_ok(ochre_bake_probes(stage->gfx, &probe, 1, draw_room, &room));
    render_ball(stage, probe);
    ochre_image baked = stage_keep_light(stage);
    assert_ok(ochre_probe_read(stage->gfx, probe, &faces));
    for (int face = 0; face < 6; face++)
        assert_color(((ochre_color *)faces.pixels)[(64 * face + 32) * 64 + 32], room.walls[face].r, room.walls[face].g,
                     room.walls[face].b, 1e-3);
    assert_ok(ochre_image_save(NULL, &faces, test_scratch_path("probe.exr")));
    ochre_image_free(&faces);

    probe = make_probe(stage, (ochre_probe_desc){.radius = 3, .resolution = 256});
    assert_ok(ochre_image_load(NULL, test_scratch_path("probe.exr"), &faces));
    assert_ok(ochre_probe_write(stage->gfx, probe, &faces));
    faces.height--;
    assert_refused(stage, ochre_probe_write(stage->gfx, probe, &faces), OCHRE_ERROR_ARGUMENT, "64x383");
    render_ball(stage, probe);
    assert_int_equal(stage_count_differences(stage, &baked, 0.002f), 0);
    ochre_image_free(&faces);
    ochre_image_free(&baked);
}

static void draw_glowing_box(ochre_context *gfx, void *user)
{
    ochre_material_desc desc = matte_desc();
    desc.base_color = (ochre_color){0, 0.5f, 0.7f, 1};
    desc.emissive = ochre_v3(1, 1, 1);
    desc.double_sided = true;
    ochre_draw_mesh(gfx, ((stage *)user)->cube, stage_material(user, &desc), placed_at(0, 0, 0, 4));
    ochre_draw_mesh(gfx, ((stage *)user)->sphere, stage_metal(user, 0), placed_at(0, 0, 0, 0.2f));
}

/* The ball round the probe is one-sided, so the probe sees out of it. */
static void one_bake_has_all_the_bounces(void **state)
{
    stage *stage = *state;
    ochre_probe probe = make_probe(stage, (ochre_probe_desc){.radius = 3, .samples = 2});
    assert_ok(ochre_bake_probes(stage->gfx, &probe, 1, draw_glowing_box, stage));
    render_ball(stage, probe);
    assert_color(stage_color_at(stage, 0.3f, 0), 1, 2, 1 / 0.3, 0.1);
}

static void a_bad_probe_is_refused(void **state)
{
    stage *stage = *state;
    const struct {
        ochre_probe_desc desc;
        const char *words;
    } cases[] = {
        {{.margin = 1}, "either an extent"},
        {{.extent = {1, 0, 1}}, "either an extent"},
        {{.extent = {1, 1, 1}, .radius = 1}, "either an extent"},
        {{.radius = 1, .box_projection = true}, "box_projection"},
        {{.radius = 1, .margin = -1}, "margin"},
        {{{NAN, 0, 0}, .radius = 1}, "not finite"},
    };
    ochre_probe probe;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(stage, ochre_probe_create(stage->gfx, &cases[i].desc, &probe), OCHRE_ERROR_ARGUMENT,
                       cases[i].words);
    assert_refused(stage, ochre_probe_create(stage->gfx, &(ochre_probe_desc){.radius = 1, .resolution = 1025}, &probe),
                   OCHRE_ERROR_LIMIT, "1024");
    ochre_add_probe(stage->gfx, make_probe(stage, (ochre_probe_desc){.radius = 1}), 1);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "not been baked");
}

/* Measured from the scene's origin, its position would be inside the green wall, and far from the mirror. */
static void a_probe_is_baked_and_seen_where_it_is_in_the_world(void **state)
{
    stage *stage = *state;
    ochre_probe probe = make_probe(stage, (ochre_probe_desc){{100, 0, 0}, .radius = 3});
    assert_ok(ochre_probe_set_origin(stage->gfx, probe, &(ochre_dvec3){6.4e6}));
    ochre_set_camera(stage->gfx, &(ochre_camera){{0, 0, 5}, .ortho_half_height = 1, .origin = {6.4e6 + 100}});
    room room = plain_room(stage, RED);
    room.walls[0] = GREEN;
    assert_ok(ochre_bake_probes(stage->gfx, &probe, 1, draw_room, &room));
    ochre_add_probe(stage->gfx, probe, 1);
    draw_mirror(stage);
    stage_render(stage);
    assert_color(stage_light(stage, STAGE_SIDE / 2, STAGE_SIDE / 2), 1, 0, 0, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_uniform_environment_comes_back_at_every_roughness),
        stage_test(every_face_lies_the_right_way),
        stage_test(box_projection_puts_the_walls_where_they_are),
        stage_test(one_floor_reflects_each_of_two_rooms),
        stage_test(priority_covers_size_and_size_covers_order),
        stage_test(the_margin_fades_into_what_lies_under_it),
        stage_test(every_probe_up_to_the_limit_shows_and_the_rest_are_counted),
        stage_test(a_bake_leaves_the_frame_and_the_settings_alone),
        stage_test(a_bake_leaves_the_temporal_history_alone),
        stage_test(a_bad_bake_is_refused_and_the_probe_keeps_its_last),
        stage_test(a_bad_probe_is_refused),
        stage_test(a_probe_that_was_kept_in_a_file_reflects_the_same),
        stage_test(one_bake_has_all_the_bounces),
        stage_test(a_probe_is_baked_and_seen_where_it_is_in_the_world),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
