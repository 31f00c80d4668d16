/* Attachments against geometry, and the ways of reading them. */
#include "support/attachments.h"

#include <math.h>

enum {
    PIXELS = STAGE_SIDE * STAGE_SIDE,
    FLOOR_ID = 7,
    CUBE_ID = 0x7edcba98,
};

static void ask_for_all(stage *stage, ochre_target target)
{
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++)
        assert_true(ochre_get_attachment(stage->gfx, target, which).id != 0);
}

static void draw_with_id(stage *stage, ochre_mesh mesh, ochre_material material, ochre_mat4 place, uint32_t id)
{
    ochre_draw_mesh_with(stage->gfx, mesh, material, place, &(ochre_draw_options){.id = id});
}

static void assert_vector(ochre_vec4 value, ochre_vec3 expected, float tolerance)
{
    assert_near(value.x, expected.x, tolerance);
    assert_near(value.y, expected.y, tolerance);
    assert_near(value.z, expected.z, tolerance);
}

static float depth_at(stage *stage, ochre_target target, ochre_attachment which, uint32_t x, uint32_t y)
{
    float depth;
    read_texel(stage, target, which, x, y, &depth, sizeof depth);
    return depth;
}

static uint32_t pick(stage *stage, ochre_target target, float x, float y)
{
    uint32_t id;
    assert_ok(ochre_pick(stage->gfx, target, ochre_v2(x, y), &id));
    return id;
}

/* A floor at a height of zero, and a cube 1 across that floats with its centre at (0, 1, 0). */
static void check_pixel(const ochre_image *images, uint32_t pixel, const ochre_camera *camera, bool is_centered)
{
    uint32_t id = ((uint32_t *)images[OCHRE_ATTACHMENT_ID].pixels)[pixel];
    float depth = ((float *)images[OCHRE_ATTACHMENT_DEPTH].pixels)[pixel];
    float unit_depth = ((float *)images[OCHRE_ATTACHMENT_UNIT_DEPTH].pixels)[pixel];
    ochre_vec4 position = ((ochre_vec4 *)images[OCHRE_ATTACHMENT_POSITION].pixels)[pixel];
    ochre_vec4 normal = ((ochre_vec4 *)images[OCHRE_ATTACHMENT_NORMAL].pixels)[pixel];
    assert_true(id == 0 || id == FLOOR_ID || id == CUBE_ID);
    assert_true((id != 0) == (depth != 0) && normal.w == (id != 0) && position.w == normal.w);
    if (id == 0) {
        assert_near(unit_depth, 1, 0);
        return;
    }
    ochre_vec3 point = {position.x, position.y, position.z};
    ochre_vec3 facing = {normal.x, normal.y, normal.z};
    assert_near(ochre_vec3_length(facing), 1, 1e-5);
    if (id == FLOOR_ID) assert_vector(normal, ochre_v3(0, 1, 0), 1e-4f);
    /* The point lies in the plane of the face whose normal it has. */
    assert_near(ochre_vec3_dot(facing, ochre_vec3_sub(point, ochre_v3(0, 1, 0))), id == FLOOR_ID ? -1 : 0.5, 2e-4);
    ochre_vec3 forward = ochre_vec3_normalize(ochre_vec3_sub(camera->target, camera->position));
    assert_near(depth, ochre_vec3_dot(ochre_vec3_sub(point, camera->position), forward), 1e-5);
    float share = (depth - camera->z_near) / (camera->z_far - camera->z_near);
    assert_near(unit_depth, camera->ortho_half_height > 0 ? share : share * camera->z_far / depth, 1e-5);
    ochre_vec2 place;
    assert_true(ochre_camera_project(camera, ochre_v2(STAGE_SIDE, STAGE_SIDE), point, &place));
    assert_near(place.x, pixel % STAGE_SIDE + 0.5, is_centered ? 1e-3 : 0.5);
    assert_near(place.y, floor((double)pixel / STAGE_SIDE) + 0.5, is_centered ? 1e-3 : 0.5);
}

static void ids_depth_and_normals_agree_under_any_antialiasing(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ask_for_all(stage, target);
    for (int round = 0; round < 5; round++) {
        ochre_camera camera = {.position = {2, 3, 3}, .z_near = 1, .z_far = 9, .ortho_half_height = round == 1 ? 2 : 0};
        ochre_view view = ochre_view_default();
        view.samples = round == 2 ? 4 : 1;
        if (round >= 3) view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
        ochre_target_begin(stage->gfx, target);
        ochre_set_view(stage->gfx, &view);
        ochre_set_camera(stage->gfx, &camera);
        draw_with_id(stage, stage->plane, (ochre_material){0}, placed_at(0, 0, 0, 3), FLOOR_ID);
        draw_with_id(stage, stage->cube, (ochre_material){0}, placed_at(0, 1, 0, 1), CUBE_ID);
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));

        ochre_image images[OCHRE_ATTACHMENT_COUNT];
        for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++)
            images[which] = read_attachment(stage, target, which);
        for (uint32_t pixel = 0; pixel < PIXELS; pixel++)
            check_pixel(images, pixel, &camera, round != 4);
        for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++)
            ochre_image_free(&images[which]);
        assert_int_equal(pick(stage, target, 32, 22), CUBE_ID);
        assert_int_equal(pick(stage, target, 32, 44), FLOOR_ID);
        assert_int_equal(pick(stage, target, 1, 1), 0);
    }
    ochre_target_destroy(stage->gfx, target);
}

static void a_known_point_lands_on_its_calibrated_pixel(void **state)
{
    stage *stage = *state;
    const ochre_intrinsics lens = {.fx = 90, .fy = 70, .cx = 50.25f, .cy = 17.5f, .width = 80, .height = 48};
    ochre_target target = make_target(stage, (ochre_target_desc){.width = lens.width, .height = lens.height});
    ask_for_all(stage, target);
    ochre_camera camera = ochre_camera_with_intrinsics((ochre_camera){.position = {0, 0, 4}}, lens);
    ochre_target_begin(stage->gfx, target);
    ochre_set_camera(stage->gfx, &camera);
    draw_with_id(stage, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 20), 1);
    /* OpenCV puts (x, y, z) at (fx x / z + cx, fy y / z + cy), with y down. This is a fifth of a pixel across. */
    draw_with_id(stage, stage->quad, (ochre_material){0},
                 placed_at((11 - lens.cx) / lens.fx * 3, -(40 - lens.cy) / lens.fy * 3, 1, 0.2f * 3 / lens.fx), 2);
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));

    assert_int_equal(pick(stage, target, 11.5f, 40.5f), 2);
    assert_near(depth_at(stage, target, OCHRE_ATTACHMENT_DEPTH, 11, 40), 3, 1e-5);
    ochre_vec4 position;
    read_texel(stage, target, OCHRE_ATTACHMENT_POSITION, 79, 0, &position, sizeof position);
    assert_vector(position, ochre_v3((79 - lens.cx) / lens.fx * 4, lens.cy / lens.fy * 4, 0), 1e-5f);
    ochre_target_destroy(stage->gfx, target);
}

static void materials_are_unlit_and_unexposed(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ask_for_all(stage, target);
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = (ochre_color){1, 0.2159f, 0, 1};
    desc.metallic = 0.2f;
    desc.roughness = 0.6f;
    desc.emissive = ochre_v3(5, 0, 0.5f);
    for (int is_transparent = 0; is_transparent < 2; is_transparent++) {
        desc.alpha_mode = is_transparent ? OCHRE_ALPHA_BLEND : OCHRE_ALPHA_OPAQUE;
        begin_plain(stage, target, (ochre_color){0});
        ochre_view view = ochre_get_view(stage->gfx);
        view.exposure = 4;
        ochre_set_view(stage->gfx, &view);
        ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &desc), placed_at(0, 0, 0, 1));
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));

        uint8_t bytes[4];
        read_texel(stage, target, OCHRE_ATTACHMENT_ALBEDO, 30, 32, bytes, sizeof bytes);
        assert_true(bytes[0] == 255 && bytes[2] == 0 && bytes[3] == 255);
        assert_uint_in_range(bytes[1], 127, 129);
        read_texel(stage, target, OCHRE_ATTACHMENT_METALLIC_ROUGHNESS, 30, 32, bytes, sizeof bytes);
        assert_memory_equal(bytes, ((uint8_t[]){255, 153, 51, 255}), 4);
        ochre_color light;
        read_texel(stage, target, OCHRE_ATTACHMENT_EMISSIVE, 30, 32, &light, sizeof light);
        assert_color(light, 5, 0, 0.5f, 1e-3f);
    }
    ochre_target_destroy(stage->gfx, target);
}

static void layers_count_when_they_are_solid_enough(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ask_for_all(stage, target);
    begin_plain(stage, target, (ochre_color){0});
    draw_with_id(stage, stage->quad, (ochre_material){0}, placed_at(0, 0, -1, 2), 1);
    ochre_material_desc desc = unlit_desc((ochre_color){1, 1, 1, 0.6f});
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    draw_with_id(stage, stage->quad, stage_material(stage, &desc), placed_at(-0.5f, 0, 0, 1), 2);
    desc.base_color.a = 0.4f;
    draw_with_id(stage, stage->quad, stage_material(stage, &desc), placed_at(0, 0, 1, 2), 3);
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));
    assert_int_equal(pick(stage, target, 16, 30), 2);
    assert_near(depth_at(stage, target, OCHRE_ATTACHMENT_DEPTH, 16, 30), 5, 1e-4);
    assert_int_equal(pick(stage, target, 48, 30), 1);
    assert_near(depth_at(stage, target, OCHRE_ATTACHMENT_DEPTH, 48, 30), 6, 1e-4);
    ochre_target_destroy(stage->gfx, target);
}

static void motion_is_of_the_object_and_the_camera(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ask_for_all(stage, target);
    for (int frame = 0; frame < 2; frame++) {
        begin_plain(stage, target, (ochre_color){0});
        float y = 0.25f * (float)frame;
        ochre_set_camera(stage->gfx, &(ochre_camera){{0, y, 5}, {0, y, 0}, .ortho_half_height = 1});
        ochre_mat4 before = placed_at(-0.125f, 0, 0, 1);
        ochre_draw_mesh_with(stage->gfx, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 1),
                             &(ochre_draw_options){.previous_world_from_mesh = &before});
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));
        ochre_vec4 motion;
        read_texel(stage, target, OCHRE_ATTACHMENT_MOTION, 30, 36, &motion, sizeof motion);
        assert_vector(motion, ochre_v3(4, 32 * y, 0), 1e-3f);
    }
    ochre_target_destroy(stage->gfx, target);
}

static void picking_follows_the_lens(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_ID);
    begin_plain(stage, target, (ochre_color){0});
    ochre_view view = ochre_get_view(stage->gfx);
    view.lens.distortion = 1;
    ochre_set_view(stage->gfx, &view);
    draw_with_id(stage, stage->quad, stage_unlit(stage, (ochre_color){1, 1, 1, 1}), placed_at(0.5f, 0.5f, 0, 0.1f), 7);
    ochre_vec2 place;
    assert_true(ochre_project(stage->gfx, ochre_v3(0.5f, 0.5f, 0), &place));
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));
    uint8_t shown[4];
    read_texel(stage, target, OCHRE_ATTACHMENT_COLOR, (uint32_t)place.x, (uint32_t)place.y, shown, sizeof shown);
    assert_int_equal(shown[3], 255);
    assert_int_equal(pick(stage, target, place.x, place.y), 7);
    ochre_target_destroy(stage->gfx, target);
}

static void an_empty_scene_clears_every_attachment(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ask_for_all(stage, target);
    for (int frame = 0; frame < 2; frame++) {
        begin_plain(stage, target, (ochre_color){0});
        if (frame == 0) draw_with_id(stage, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 2), 1);
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    assert_near(depth_at(stage, target, OCHRE_ATTACHMENT_UNIT_DEPTH, 9, 9), 1, 0);
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++) {
        ochre_image image = read_attachment(stage, target, which);
        if (which != OCHRE_ATTACHMENT_UNIT_DEPTH)
            assert_memory_equal(image.pixels, (uint8_t[16]){0}, ochre_image_level_size(image.format, 1, 1));
        ochre_image_free(&image);
    }
    ochre_target_destroy(stage->gfx, target);
}

static uint32_t dispatches_of_a_frame(stage *stage)
{
    for (int i = 0; i < 2; i++) {
        draw_with_id(stage, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 1), 0x030201);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    assert_ok(ochre_wait(stage->gfx));
    return ochre_get_stats(stage->gfx).dispatches;
}

static void the_frame_pays_only_while_it_is_asked(void **state)
{
    stage *stage = *state;
    uint32_t id;
    uint32_t plain = dispatches_of_a_frame(stage);
    assert_int_equal(ochre_pick(stage->gfx, THE_FRAME, ochre_v2(1, 1), &id), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "OCHRE_ATTACHMENT_ID");
    ochre_texture ids = ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_ID);
    assert_int_equal(dispatches_of_a_frame(stage), plain + 1);

    assert_ok(ochre_resize(stage->gfx, 96, 96));
    ochre_set_view_size(stage->gfx, ochre_v2(1, 1));
    dispatches_of_a_frame(stage);
    assert_int_equal(pick(stage, THE_FRAME, 0.74f, 0.5f), 0x030201);
    assert_int_equal(pick(stage, THE_FRAME, 0.76f, 0.5f), 0);
    assert_int_equal(pick(stage, THE_FRAME, NAN, 2), 0);
    ochre_set_view_size(stage->gfx, ochre_v2(0, 0));

    /* A sprite shows the attachment of its own frame. */
    ochre_draw_sprite(stage->gfx, &(ochre_sprite){.texture = ids}, (ochre_color){1, 1, 1, 1});
    draw_with_id(stage, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 1), 0xff00ff);
    stage_render(stage);
    assert_memory_equal(stage_pixel(stage, 48, 48), ((uint8_t[]){255, 0, 255, 255}), 4);
    ochre_texture_destroy(stage->gfx, ids);
    assert_int_equal(dispatches_of_a_frame(stage), plain);
}

static void a_view_can_show_an_attachment(void **state)
{
    stage *stage = *state;
    ochre_view view = ochre_view_default();
    view.show = OCHRE_ATTACHMENT_NORMAL;
    ochre_set_view(stage->gfx, &view);
    ochre_draw_mesh(stage->gfx, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 1));
    stage_render(stage);
    assert_near(stage_pixel(stage, 32, 32)[0], 127.5, 0.5);
    assert_int_equal(stage_pixel(stage, 32, 32)[2], 255);
    assert_memory_equal(stage_pixel(stage, 2, 2), ((uint8_t[]){0, 0, 0, 255}), 4);
}

static void tickets_bring_the_frame_that_they_were_asked_of(void **state)
{
    stage *stage = *state;
    ochre_texture depth = ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_DEPTH);
    ochre_ticket tickets[6];
    for (int i = 0; i < 6; i++) {
        ochre_draw_mesh(stage->gfx, stage->quad, (ochre_material){0}, placed_at(0, 0, (float)-i, 1));
        assert_ok(ochre_frame_end(stage->gfx));
        assert_ok(ochre_texture_request(stage->gfx, depth, &(ochre_region){15, 30, 3, 2}, &tickets[i]));
    }
    ochre_texture_destroy(stage->gfx, depth);
    while (!ochre_ticket_is_ready(stage->gfx, tickets[5]))
        ;
    ochre_image image;
    for (int i = 0; i < 6; i++) {
        assert_ok(ochre_ticket_image(stage->gfx, tickets[i], &image));
        assert_true(image.width == 3 && image.height == 2 && image.format == OCHRE_R32F);
        assert_near(((float *)image.pixels)[3], 0, 0);
        assert_near(((float *)image.pixels)[4], 5 + i, 1e-4);
        /* The last is left for the context. */
        if (i < 5) ochre_ticket_destroy(stage->gfx, tickets[i]);
    }
    assert_int_equal(ochre_ticket_image(stage->gfx, tickets[0], &image), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "ticket");
}

static void any_texture_can_be_read_within_its_bounds(void **state)
{
    stage *stage = *state;
    const uint8_t texels[] = {1, 2, 3, 255, 4, 5, 6, 255};
    ochre_texture texture = stage_texture(stage, 2, 1, texels, false);
    ochre_image image;
    assert_ok(ochre_texture_read(stage->gfx, texture, &(ochre_region){.x = 1}, &image));
    assert_memory_equal(image.pixels, texels + 4, 4);
    ochre_image_free(&image);
    const ochre_region outside[] = {{.x = 2}, {.x = 1, .width = UINT32_MAX}, {.height = 2}, {.layer_count = 2}};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(ochre_texture_read(stage->gfx, texture, &outside[i], &image), OCHRE_ERROR_ARGUMENT);
        assert_logged(&stage->host, "leaves the texture");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(ids_depth_and_normals_agree_under_any_antialiasing),
        stage_test(a_known_point_lands_on_its_calibrated_pixel),
        stage_test(materials_are_unlit_and_unexposed),
        stage_test(layers_count_when_they_are_solid_enough),
        stage_test(motion_is_of_the_object_and_the_camera),
        stage_test(picking_follows_the_lens),
        stage_test(an_empty_scene_clears_every_attachment),
        stage_test(the_frame_pays_only_while_it_is_asked),
        stage_test(a_view_can_show_an_attachment),
        stage_test(tickets_bring_the_frame_that_they_were_asked_of),
        stage_test(any_texture_can_be_read_within_its_bounds),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
