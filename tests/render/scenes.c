/* A scene as a value: its origin, its size, its arrays of draws, and bakes beside it. */
#include "base/common.h"
#include "support/attachments.h"

#include <math.h>

#define V ochre_v3

static const ochre_material PLAIN;
static const ochre_dvec3 ON_EARTH = {4194304.123, 1234567.456, 4640000.789};

static ochre_image render_and_keep(stage *stage)
{
    stage_render(stage);
    return stage_keep_light(stage);
}

static ochre_mesh make_skinned_cube(stage *stage)
{
    ochre_geometry cube = *ochre_mesh_geometry(stage->gfx, stage->cube);
    uint16_t joints[24] = {0};
    float weights[COUNT_OF(joints)];
    assert_int_equal(cube.vertex_count, COUNT_OF(joints));
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        weights[i] = 1;
    cube.influence_count = 1;
    cube.joints = joints;
    cube.weights = weights;
    ochre_mesh mesh;
    assert_ok(ochre_mesh_create(stage->gfx, &cube, &mesh));
    return mesh;
}

static ochre_mat4 pose_at(int frame)
{
    return ochre_mat4_trs(V(0.013f * (float)frame, 0.5f, 0), ochre_quat_axis_angle(V(0, 1, 0), 0.05f * (float)frame),
                          V(0.6f, 1, 0.6f));
}

/* A walking camera, a skinned figure, and a batch with a moving item. The scene's origin moves by `step` in each frame,
 * and the batch's lies well away from both. */
static ochre_image film_yard(stage *stage, ochre_dvec3 place, double step, bool sets_origin)
{
    ochre_context *gfx = stage->gfx;
    ochre_view view = ochre_view_default();
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    ochre_set_view(gfx, &view);
    ochre_set_ambient(gfx, V(0.2f, 0.2f, 0.2f));
    ochre_mesh figure = make_skinned_cube(stage);
    ochre_batch_item items[] = {{stage->cube, PLAIN, ochre_mat4_place(V(-32, -0.5f, 0), V(8, 1, 8))}, {stage->sphere}};
    ochre_batch batch;
    assert_ok(ochre_batch_create(gfx, items, COUNT_OF(items), &batch));
    assert_ok(ochre_batch_set_origin(gfx, batch, &(ochre_dvec3){place.x + 32, place.y, place.z}));

    ochre_cut_camera(gfx);
    for (int frame = 0; frame < 6; frame++) {
        ochre_set_camera(gfx, &(ochre_camera){.position = {0.02f * (float)frame, 2, 4}, .origin = place});
        ochre_set_origin(gfx, sets_origin ? &(ochre_dvec3){place.x + step * frame, place.y, place.z} : NULL);
        ochre_add_light(
            gfx, &(ochre_light){.color = {3, 3, 3}, .direction = {-1, -1, -0.3f}, .shadows = true, .shadow_size = 128});
        items[1].world_from_mesh = placed_at(-33 + 0.03125f * (float)frame, 0.5f, 0.5f, 1);
        assert_ok(ochre_batch_set(gfx, batch, 1, &items[1]));
        ochre_draw_batch(gfx, batch);
        const ochre_mat4 poses[] = {pose_at(frame), pose_at(frame - 1)};
        ochre_draw_mesh_with(gfx, figure, PLAIN, ochre_mat4_translate(V(1 - (float)(step * frame), 0, 0)),
                             &(ochre_draw_options){.joints = poses, .joint_count = 1, .previous_joints = poses + 1});
        stage_render(stage);
    }
    ochre_set_origin(gfx, NULL);
    return stage_keep_light(stage);
}

static void the_picture_is_the_same_at_the_earths_radius(void **state)
{
    stage *stage = *state;
    ochre_image at_zero = film_yard(stage, (ochre_dvec3){0}, 0, false);
    const struct {
        double step;
        bool sets_origin;
    } cases[] = {{0, false}, {0, true}, {0.75, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage->light = film_yard(stage, ON_EARTH, cases[i].step, cases[i].sets_origin);
        assert_true(stage_light(stage, STAGE_SIDE / 2, STAGE_SIDE - 4).r > 0.3f);
        /* A moving origin changes how positions round, which may decide a pixel on an edge. */
        assert_uint_in_range(stage_count_differences(stage, &at_zero, 0.01f), 0, cases[i].step > 0 ? 4 : 0);
    }
    ochre_image_free(&at_zero);

    ochre_set_origin(stage->gfx, &(ochre_dvec3){NAN});
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "the origin is not finite");
}

static uint32_t id_in_the_middle(stage *stage, ochre_target target)
{
    uint32_t id;
    read_texel(stage, target, OCHRE_ATTACHMENT_ID, STAGE_SIDE / 2, STAGE_SIDE / 2, &id, sizeof id);
    return id;
}

static void a_target_follows_the_frames_origin_unless_it_has_its_own(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_batch batch;
    assert_ok(ochre_batch_create(gfx, &(ochre_batch_item){stage->cube, PLAIN, ochre_mat4_identity(), 7}, 1, &batch));
    assert_ok(ochre_batch_set_origin(gfx, batch, &ON_EARTH));
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ochre_get_attachment(gfx, target, OCHRE_ATTACHMENT_ID);
    const ochre_dvec3 zero = {0};
    const ochre_dvec3 aside = {ON_EARTH.x + 100, ON_EARTH.y, ON_EARTH.z};
    const struct {
        const ochre_dvec3 *targets, *frames;
        ochre_dvec3 targets_camera, frames_camera, expected;
        uint32_t id;
    } cases[] = {
        {NULL, &ON_EARTH, zero, zero, ON_EARTH, 7}, {NULL, NULL, zero, ON_EARTH, ON_EARTH, 7},
        {NULL, NULL, ON_EARTH, aside, ON_EARTH, 7}, {NULL, &aside, ON_EARTH, zero, aside, 7},
        {&zero, &ON_EARTH, zero, zero, zero, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_set_origin(gfx, cases[i].frames);
        ochre_set_camera(gfx, &(ochre_camera){.position = {0, 0, 5}, .origin = cases[i].frames_camera});
        ochre_target_begin(gfx, target);
        ochre_set_origin(gfx, cases[i].targets);
        ochre_set_camera(gfx, &(ochre_camera){.position = {0, 0, 5}, .origin = cases[i].targets_camera});
        assert_near(ochre_get_origin(gfx).x, cases[i].expected.x, 0);
        ochre_draw_batch(gfx, batch);
        ochre_target_end(gfx);
        assert_ok(ochre_frame_end(gfx));
        assert_int_equal(id_in_the_middle(stage, target), cases[i].id);
    }
    ochre_set_origin(gfx, NULL);
    ochre_target_destroy(gfx, target);
    ochre_batch_destroy(gfx, batch);
}

static void the_origin_cannot_move_under_what_is_queued(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_camera camera = {.position = {0, 0, 5}, .ortho_half_height = 1, .origin = ON_EARTH};
    ochre_add_light(gfx, &(ochre_light){.color = {1, 1, 1}, .direction = {0, 0, -1}});
    ochre_set_camera(gfx, &camera);
    ochre_draw_mesh(gfx, stage->cube, PLAIN, ochre_mat4_identity());
    ochre_set_camera(gfx, &camera);
    assert_ok(ochre_frame_end(gfx));

    camera.origin.x += 0.5;
    ochre_draw_mesh(gfx, stage->cube, PLAIN, ochre_mat4_identity());
    ochre_set_camera(gfx, &camera);
    assert_logged(&stage->host, "ochre_set_camera is ignored: it would move the scene's origin");
    assert_int_equal(ochre_frame_end(gfx), OCHRE_ERROR_ARGUMENT);
    ochre_add_light(gfx, &(ochre_light){OCHRE_LIGHT_POINT, .color = {1, 1, 1}});
    ochre_set_origin(gfx, &camera.origin);
    assert_logged(&stage->host, "ochre_set_origin is ignored");
    assert_near(ochre_get_origin(gfx).x, ON_EARTH.x, 0);
    assert_int_equal(ochre_frame_end(gfx), OCHRE_ERROR_ARGUMENT);

    /* Once the scene has an origin of its own, the camera's moves only the camera: here by a quarter of the picture. */
    ochre_set_origin(gfx, &ON_EARTH);
    ochre_draw_mesh(gfx, stage->cube, PLAIN, ochre_mat4_identity());
    ochre_set_camera(gfx, &camera);
    assert_ok(ochre_frame_end(gfx));
    ochre_vec2 place;
    assert_true(ochre_project(gfx, V(0, 0, 0), &place));
    assert_near(place.x, STAGE_SIDE / 4.0, 1e-3);
    assert_true(ochre_camera_project(&camera, ochre_v2(STAGE_SIDE, STAGE_SIDE), V(-0.5f, 0, 0), &place));
    assert_near(place.x, STAGE_SIDE / 4.0, 1e-3);
    ochre_set_origin(gfx, NULL);
}

static void an_error_in_an_array_names_the_call_and_the_position(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    const ochre_batch_item good = {stage->cube, PLAIN, ochre_mat4_identity()};
    const ochre_batch_item items[] = {good, good, {.world_from_mesh = ochre_mat4_identity()}};
    ochre_batch batch;
    assert_ok(ochre_batch_create(gfx, items, 2, &batch));
    assert_int_equal(ochre_batch_set_items(gfx, batch, (uint32_t[]){1, 1, 0}, items, 3), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_batch_set_items: position 2: the item's mesh");
    assert_int_equal(ochre_batch_add_items(gfx, batch, items + 1, 2, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_batch_add_items: position 1: the item's mesh");
    assert_int_equal(ochre_batch_set_tints(gfx, batch, (uint32_t[]){1}, &(ochre_color){NAN}, 1), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_batch_set_tints: position 0: the tint");
    ochre_batch_destroy(gfx, batch);

    ochre_draw_meshes(gfx, items, 3);
    assert_logged(&stage->host, "ochre_draw_meshes: position 2: a draw is skipped: its mesh");
    ochre_draw_meshes(gfx, (ochre_batch_item[]){good, {stage->cube, PLAIN, placed_at(NAN, 0, 0, 1)}}, 2);
    assert_logged(&stage->host, "ochre_draw_meshes: position 1: a draw is skipped: its transform");
    ochre_add_lights(gfx, (ochre_light[]){{OCHRE_LIGHT_POINT}, {OCHRE_LIGHT_SPOT}}, 2);
    assert_logged(&stage->host, "ochre_add_lights: position 1: ");
    assert_int_equal(ochre_frame_end(gfx), OCHRE_ERROR_ARGUMENT);
}

static void arrays_do_what_single_calls_do(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    const ochre_light lights[] = {{.color = {1, 0, 0}, .direction = {0, 0, -1}},
                                  {OCHRE_LIGHT_POINT, {0, 2, 0}, {0, 0, 2}}};
    ochre_batch_item items[3];
    for (uint32_t i = 0; i < COUNT_OF(items); i++) {
        items[i] = (ochre_batch_item){stage->sphere, PLAIN, placed_at(0.6f * (float)i - 0.6f, 0, 0, 0.5f), 7 + i};
        ochre_draw_mesh(gfx, items[i].mesh, PLAIN, items[i].world_from_mesh);
    }
    ochre_add_light(gfx, &lights[0]);
    ochre_add_light(gfx, &lights[1]);
    ochre_image singly = render_and_keep(stage);

    ochre_texture ids = ochre_get_attachment(gfx, (ochre_target){0}, OCHRE_ATTACHMENT_ID);
    ochre_add_lights(gfx, lights, COUNT_OF(lights));
    ochre_draw_meshes(gfx, items, COUNT_OF(items));
    stage_render(stage);
    assert_int_equal(stage_count_differences(stage, &singly, 0), 0);
    uint32_t id;
    assert_ok(ochre_pick(gfx, (ochre_target){0}, ochre_v2(STAGE_SIDE / 2.0f, STAGE_SIDE / 2.0f), &id));
    assert_int_equal(id, 8);
    ochre_texture_destroy(gfx, ids);

    const ochre_batch_item cubes[] = {{stage->cube, PLAIN, ochre_mat4_identity()},
                                      {stage->cube, PLAIN, ochre_mat4_identity()}};
    ochre_batch batch;
    uint32_t added[2];
    assert_ok(ochre_batch_create(gfx, cubes, 2, &batch));
    assert_ok(ochre_batch_add_items(gfx, batch, cubes, 2, added));
    assert_ok(ochre_batch_set_items(gfx, batch, NULL, items, 1));
    assert_ok(ochre_batch_set_items(gfx, batch, added, items + 1, 2));
    assert_int_equal(ochre_batch_remove_items(gfx, batch, (uint32_t[]){1, 9, 0}, 3), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ochre_batch_remove_items: position 1: the batch has no item 9");
    ochre_add_lights(gfx, lights, COUNT_OF(lights));
    ochre_draw_batch(gfx, batch);
    stage_render(stage);
    assert_int_equal(stage_count_differences(stage, &singly, 0), 0);
    ochre_image_free(&singly);
}

static void draw_blue_room(ochre_context *gfx, void *user)
{
    ochre_set_ambient(gfx, V(0, 0, 1));
    ochre_draw_mesh(gfx, ((stage *)user)->cube, PLAIN, placed_at(0, 0, -30, 1));
}

static void a_bake_may_run_among_a_frames_draws(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_mesh figure = make_skinned_cube(stage);
    ochre_probe probe;
    assert_ok(ochre_probe_create(gfx, &(ochre_probe_desc){.extent = {9, 9, 9}, .resolution = 16}, &probe));
    ochre_impostor_desc card = ochre_impostor_default();
    card.parts = &(ochre_batch_item){stage->sphere, PLAIN, ochre_mat4_identity()};
    card.part_count = 1;
    card.resolution = 8;

    ochre_image baked_before = {0};
    for (int among = 0; among < 2; among++) {
        if (!among) assert_ok(ochre_bake_probes(gfx, &probe, 1, draw_blue_room, stage));
        ochre_material_desc mirror = ochre_material_default();
        mirror.metallic = 1;
        ochre_material doomed = stage_material(stage, &mirror);
        const ochre_mat4 pose = pose_at(4);
        ochre_add_light(
            gfx, &(ochre_light){.color = {1, 0, 0}, .direction = {0, -1, -1}, .shadows = true, .shadow_size = 64});
        ochre_draw_mesh_with(gfx, figure, doomed, ochre_mat4_identity(),
                             &(ochre_draw_options){.joints = &pose, .joint_count = 1});
        ochre_material_destroy(gfx, doomed);
        if (among) {
            ochre_impostor impostor;
            assert_ok(ochre_bake_probes(gfx, &probe, 1, draw_blue_room, stage));
            assert_ok(ochre_impostor_bake(gfx, &card, &impostor));
        }
        ochre_add_probe(gfx, probe, 1);
        ochre_draw_mesh(gfx, stage->sphere, PLAIN, placed_at(0, -0.5f, 0, 0.8f));
        if (!among) baked_before = render_and_keep(stage);
    }
    stage_render(stage);
    assert_true(stage_light_at(stage, V(0, 0.5f, 0)).b > 0.5f);
    assert_int_equal(stage_count_differences(stage, &baked_before, 0), 0);
    ochre_image_free(&baked_before);
}

static ochre_image render_array(stage *stage, ochre_mesh figure, const ochre_camera *cameras, uint32_t count,
                                uint32_t *dispatches)
{
    ochre_context *gfx = stage->gfx;
    ochre_target target;
    assert_ok(ochre_target_create(
        gfx, &(ochre_target_desc){.width = 32, .height = 32, .no_mips = true, .samples = 4, .camera_count = count},
        &target));
    ochre_material_desc film = unlit_desc((ochre_color){1, 0, 0, 0.5f});
    film.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_view view = ochre_view_default();
    view.reflections.strength = 1;
    view.background.a = 0;
    for (int frame = 0; frame < 2; frame++) {
        const ochre_mat4 pose = pose_at(4);
        ochre_target_begin(gfx, target);
        ochre_set_view(gfx, &view);
        ochre_set_cameras(gfx, cameras, count);
        ochre_add_light(gfx, &(ochre_light){OCHRE_LIGHT_SPOT,
                                            {9, 9, 9},
                                            {1, 3, 1},
                                            {-0.3f, -1, -0.3f},
                                            .range = 9,
                                            .shadows = true,
                                            .shadow_size = 32});
        ochre_draw_mesh_with(gfx, figure, PLAIN, ochre_mat4_identity(),
                             &(ochre_draw_options){.joints = &pose, .joint_count = 1});
        ochre_draw_mesh(gfx, stage->plane, PLAIN, placed_at(0, 0, 0, 3));
        ochre_draw_mesh(gfx, stage->sphere, stage_material(stage, &film), placed_at(1, 0.5f, 0, 1));
        ochre_draw_decal(gfx, stage_unlit(stage, (ochre_color){0, 1, 0, 1}), placed_at(-1, 0, 0, 1),
                         (ochre_color){1, 1, 1, 1});
        ochre_target_end(gfx);
        assert_ok(ochre_frame_end(gfx));
    }
    ochre_image image;
    assert_ok(ochre_texture_read(gfx, ochre_get_attachment(gfx, target, OCHRE_ATTACHMENT_COLOR), NULL, &image));
    *dispatches = ochre_get_stats(gfx).dispatches;
    ochre_target_destroy(gfx, target);
    return image;
}

static void cameras_with_samples_are_drawn_together(void **state)
{
    enum {
        COUNT = 16,
        BYTES = 32 * 32 * 4
    };
    stage *stage = *state;
    ochre_mesh figure = make_skinned_cube(stage);
    ochre_camera cameras[COUNT];
    for (int i = 0; i < COUNT; i++)
        cameras[i] = ochre_camera_orbit(V(0, 0, 0), 0.4f * (float)i, 0.5f, 4);
    uint32_t for_all;
    ochre_image all = render_array(stage, figure, cameras, COUNT, &for_all);
    for (size_t i = 0; i < COUNT; i += 5) {
        uint32_t for_one;
        ochre_image one = render_array(stage, figure, &cameras[i], 1, &for_one);
        assert_int_equal(for_all, for_one);
        for (size_t at = 0; at < BYTES; at++)
            assert_near(((uint8_t *)all.pixels)[i * BYTES + at], ((uint8_t *)one.pixels)[at], 1);
        ochre_image_free(&one);
    }
    ochre_image_free(&all);
}

static void a_picture_can_be_rendered_smaller_than_it_is_shown(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_view view = ochre_get_view(gfx);
    view.render_scale = 0.5f;
    ochre_set_view(gfx, &view);
    ochre_texture ids = ochre_get_attachment(gfx, (ochre_target){0}, OCHRE_ATTACHMENT_ID);
    ochre_draw_meshes(
        gfx, &(ochre_batch_item){stage->quad, stage_unlit(stage, (ochre_color){1, 0, 0, 1}), placed_at(1, 0, 0, 2), 5},
        1);
    ochre_draw_rect(gfx, (ochre_rect){3, 3, 1, 1}, (ochre_color){0, 1, 0, 1});
    stage_render(stage);
    assert_int_equal(stage->picture.width, STAGE_SIDE);
    assert_int_equal(stage->light.width, STAGE_SIDE / 2);

    /* A quarter and three quarters of the light, in sRGB. */
    const int reds[] = {0, 137, 225, 255};
    for (uint32_t i = 0; i < COUNT_OF(reds); i++) {
        uint32_t x = STAGE_SIDE / 2 - 2 + i;
        assert_near(stage_pixel(stage, x, 20)[0], reds[i], 1);
    }
    assert_int_equal(stage_pixel(stage, 3, 3)[1], 255);
    assert_int_equal(stage_pixel(stage, 4, 3)[1], 0);
    uint32_t id;
    assert_ok(ochre_pick(gfx, (ochre_target){0}, ochre_v2(STAGE_SIDE - 2, STAGE_SIDE - 2), &id));
    assert_int_equal(id, 5);
    ochre_texture_destroy(gfx, ids);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(the_picture_is_the_same_at_the_earths_radius),
        stage_test(a_target_follows_the_frames_origin_unless_it_has_its_own),
        stage_test(the_origin_cannot_move_under_what_is_queued),
        stage_test(an_error_in_an_array_names_the_call_and_the_position),
        stage_test(arrays_do_what_single_calls_do),
        stage_test(a_bake_may_run_among_a_frames_draws),
        stage_test(cameras_with_samples_are_drawn_together),
        stage_test(a_picture_can_be_rendered_smaller_than_it_is_shown),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
