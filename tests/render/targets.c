/* Render textures: their formats, their order, and what is their own. */
#include "support/attachments.h"

static const ochre_color BLACK = {0, 0, 0, 1}, RED = {1, 0, 0, 1}, GREEN = {0, 1, 0, 1}, WHITE = {1, 1, 1, 1};

static ochre_texture color_of(stage *stage, ochre_target target)
{
    return ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_COLOR);
}

static ochre_material showing(stage *stage, ochre_target target, float gain)
{
    ochre_material_desc desc = unlit_desc((ochre_color){gain, gain, gain, 1});
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = color_of(stage, target);
    return stage_material(stage, &desc);
}

static void fill_view(stage *stage, ochre_material material)
{
    ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, 0, 2));
}

static void fill_target(stage *stage, ochre_target target, ochre_material material)
{
    begin_plain(stage, target, BLACK);
    fill_view(stage, material);
    ochre_target_end(stage->gfx);
}

static void show_sprite(stage *stage, ochre_target target, ochre_rect region)
{
    ochre_sprite sprite = {.texture = color_of(stage, target), .size = {STAGE_SIDE, STAGE_SIDE}, .region = region};
    ochre_draw_sprite(stage->gfx, &sprite, WHITE);
}

static void draw_lit_scene(stage *stage)
{
    ochre_view view = ochre_view_default();
    view.bloom.strength = 0.3f;
    ochre_set_view(stage->gfx, &view);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {2, 3, 4}});
    ochre_set_ambient(stage->gfx, ochre_v3(0.2f, 0.3f, 0.4f));
    ochre_add_light(stage->gfx,
                    &(ochre_light){.color = {9, 8, 7}, .direction = {1, -2, 0}, .shadows = true, .shadow_size = 256});
    ochre_draw_mesh(stage->gfx, stage->plane, (ochre_material){0}, placed_at(0, 0, 0, 6));
    ochre_draw_mesh(stage->gfx, stage->sphere, (ochre_material){0}, placed_at(0, 1, 0, 1.5f));
    ochre_draw_rect(stage->gfx, (ochre_rect){4, 4, 10, 10}, (ochre_color){0, 1, 0, 0.5f});
}

static void a_target_gets_the_picture_that_the_frame_would(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ochre_target_begin(stage->gfx, target);
    draw_lit_scene(stage);
    ochre_target_end(stage->gfx);
    stage_render(stage);
    /* Nothing of it has reached the frame, and the frame's settings are back. */
    assert_color(stage_light(stage, 32, 32), 0, 0, 0, 0);
    assert_int_equal(stage_pixel(stage, 8, 8)[1], 0);
    assert_near(ochre_get_camera(stage->gfx).ortho_half_height, 1, 0);
    assert_int_equal(ochre_get_stats(stage->gfx).cameras, 2);

    ochre_texture own = color_of(stage, THE_FRAME);
    draw_lit_scene(stage);
    stage_render(stage);
    const ochre_target outputs[] = {target, THE_FRAME};
    for (int i = 0; i < 2; i++) {
        ochre_image image = read_attachment(stage, outputs[i], OCHRE_ATTACHMENT_COLOR);
        assert_memory_equal(image.pixels, stage->picture.pixels, (size_t)4 * STAGE_SIDE * STAGE_SIDE);
        ochre_image_free(&image);
    }
    ochre_texture_destroy(stage->gfx, own);
    ochre_target_destroy(stage->gfx, target);
}

static void targets_are_drawn_after_those_that_they_show(void **state)
{
    stage *stage = *state;
    ochre_target targets[3];
    for (int i = 0; i < 3; i++)
        targets[i] = make_target(stage, (ochre_target_desc){.format = OCHRE_TARGET_HDR});
    /* The chain is 0, 2, 1, the frame: through a sprite, a batch and a material. */
    const int orders[2][3] = {{1, 2, 0}, {0, 1, 2}};
    ochre_batch batch;
    ochre_batch_item item = {stage->quad, showing(stage, targets[2], 0.5f), placed_at(0, 0, 0, 2)};
    assert_ok(ochre_batch_create(stage->gfx, &item, 1, &batch));
    for (int round = 0; round < 2; round++) {
        fill_view(stage, showing(stage, targets[1], 0.5f));
        for (int i = 0; i < 3; i++) {
            int which = orders[round][i];
            begin_plain(stage, targets[which], BLACK);
            if (which == 0) fill_view(stage, stage_unlit(stage, round ? GREEN : RED));
            if (which == 1) ochre_draw_batch(stage->gfx, batch);
            if (which == 2) show_sprite(stage, targets[0], (ochre_rect){0});
            ochre_target_end(stage->gfx);
        }
        stage_render(stage);
        assert_color(stage_light(stage, 20, 20), round ? 0 : 0.25f, round ? 0.25f : 0, 0, 2e-3f);
    }
    ochre_batch_destroy(stage->gfx, batch);
}

static void one_that_shows_itself_sees_its_last_picture(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){.format = OCHRE_TARGET_HDR});
    fill_target(stage, target, stage_unlit(stage, WHITE));
    assert_ok(ochre_frame_end(stage->gfx));
    ochre_material half = showing(stage, target, 0.5f);
    for (int i = 0; i < 2; i++) {
        fill_target(stage, target, half);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    /* Shifted, so that drawing in place would read pixels that it had written. */
    begin_plain(stage, target, BLACK);
    ochre_draw_sprite(stage->gfx, &(ochre_sprite){.texture = color_of(stage, target), .position = {32, 0}}, WHITE);
    ochre_target_end(stage->gfx);
    for (int i = 0; i < 2; i++) {
        /* It is not begun in the second round, and keeps its picture. */
        fill_view(stage, half);
        stage_render(stage);
        assert_color(stage_light(stage, 16, 32), 0, 0, 0, 0);
        assert_color(stage_light(stage, 48, 32), 0.125f, 0.125f, 0.125f, 2e-3f);
    }
}

static void formats_keep_what_they_can_hold(void **state)
{
    stage *stage = *state;
    ochre_material_desc glowing = matte_desc();
    glowing.emissive = ochre_v3(0.25f, 40, 2);
    ochre_material material = stage_material(stage, &glowing);
    ochre_target targets[3];
    for (int format = 0; format < 3; format++) {
        targets[format] = make_target(stage, (ochre_target_desc){.format = format});
        fill_target(stage, targets[format], material);
    }
    ochre_target_begin(stage->gfx, targets[OCHRE_TARGET_HDR]);
    ochre_view view = ochre_view_plain();
    view.exposure = 2;
    ochre_set_view(stage->gfx, &view);
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 8, 8}, (ochre_color){3, 0.5f, 0, 1});
    ochre_target_end(stage->gfx);
    fill_view(stage, showing(stage, targets[OCHRE_TARGET_MASK], 1));
    stage_render(stage);

    uint8_t bytes[4];
    read_texel(stage, targets[OCHRE_TARGET_SRGB], OCHRE_ATTACHMENT_COLOR, 9, 9, bytes, sizeof bytes);
    assert_memory_equal(bytes, ((uint8_t[]){137, 255, 255, 255}), 4);
    ochre_color light;
    read_texel(stage, targets[OCHRE_TARGET_HDR], OCHRE_ATTACHMENT_COLOR, 9, 9, &light, sizeof light);
    assert_color(light, 0.5f, 80, 4, 1e-3f);
    read_texel(stage, targets[OCHRE_TARGET_HDR], OCHRE_ATTACHMENT_COLOR, 4, 4, &light, sizeof light);
    assert_color(light, 3, 0.5f, 0, 1e-3f);
    read_texel(stage, targets[OCHRE_TARGET_MASK], OCHRE_ATTACHMENT_COLOR, 9, 9, bytes, 1);
    assert_int_equal(bytes[0], 64);
    assert_color(stage_light(stage, 9, 9), 0.25f, 0.25f, 0.25f, 4e-3f);
}

/* OpenEXR is premultiplied, so a half-clear colour of 3 is stored as 1.5. */
static void an_hdr_target_is_saved_as_the_frame_is(void **state)
{
    stage *stage = *state;
    if (!OCHRE_OPENEXR) skip();
    const ochre_color haze = {3, 0.5f, 0, 0.5f};
    ochre_target target = make_target(stage, (ochre_target_desc){.format = OCHRE_TARGET_HDR});
    begin_plain(stage, target, haze);
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));
    ochre_image image = read_attachment(stage, target, OCHRE_ATTACHMENT_COLOR);
    assert_color(*(ochre_color *)image.pixels, 3, 0.5f, 0, 0);
    /* The second time, the caller has done it. */
    for (int turn = 0; turn < 2; turn++) {
        const char *path = test_scratch_path("target.exr");
        assert_ok(ochre_image_save(NULL, &image, path));
        ochre_image saved;
        assert_ok(ochre_image_load(NULL, path, &saved));
        assert_color(*(ochre_color *)saved.pixels, 1.5f, 0.25f, 0, 0);
        assert_near(((ochre_color *)saved.pixels)->a, 0.5, 0);
        ochre_image_free(&saved);
        if (turn == 0) assert_ok(ochre_image_premultiply(NULL, &image));
    }
    ochre_image_free(&image);
}

static void a_background_is_clipped_only_where_it_must_be(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){.format = OCHRE_TARGET_HDR});
    begin_plain(stage, target, (ochre_color){4, 0.5f, 0, 1});
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));
    ochre_color light;
    read_texel(stage, target, OCHRE_ATTACHMENT_COLOR, 9, 9, &light, sizeof light);
    assert_color(light, 4, 0.5f, 0, 0);
}

static void a_clear_background_leaves_no_fringe(void **state)
{
    stage *stage = *state;
    ochre_material white = stage_unlit(stage, WHITE);
    const uint32_t sides[] = {16, 200};
    for (int i = 0; i < 4; i++) {
        ochre_target target = make_target(
            stage, (ochre_target_desc){.width = sides[i % 2], .height = sides[i % 2], .format = i / 2, .samples = 4});
        begin_plain(stage, target, (ochre_color){0});
        ochre_draw_mesh(stage->gfx, stage->sphere, white, placed_at(0, 0, 0, 1.3f));
        ochre_target_end(stage->gfx);
        ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, STAGE_SIDE, STAGE_SIDE}, RED);
        show_sprite(stage, target, (ochre_rect){0});
        ochre_target_destroy(stage->gfx, target);
        stage_render(stage);
        /* Any mix of white and red has all of its red. */
        uint32_t mixed = 0;
        for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++) {
            const uint8_t *shown = stage_pixel(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE);
            assert_uint_in_range(shown[0], 254, 255);
            mixed += shown[1] > 0 && shown[1] < 255;
        }
        assert_true(mixed > 60);
        assert_int_equal(stage_pixel(stage, 32, 32)[1], 255);
        assert_int_equal(stage_pixel(stage, 2, 2)[1], 0);
    }
}

static ochre_target make_stripes(stage *stage, ochre_target_desc desc)
{
    ochre_target target = make_target(stage, desc);
    begin_plain(stage, target, BLACK);
    for (uint32_t x = 0; x < desc.width; x += 2)
        ochre_draw_rect(stage->gfx, (ochre_rect){(float)x, 0, 1, (float)desc.height}, WHITE);
    ochre_target_end(stage->gfx);
    return target;
}

static void filters_and_wraps_follow_the_target(void **state)
{
    stage *stage = *state;
    for (int as_sprite = 0; as_sprite < 2; as_sprite++) {
        for (int options = 0; options < 4; options++) {
            ochre_target_desc desc = {.width = 2, .height = 2, .nearest = options & 1, .repeat = options & 2};
            ochre_target target = make_stripes(stage, desc);
            ochre_material_desc twice = unlit_desc(WHITE);
            twice.maps[OCHRE_MAP_BASE_COLOR].texture = color_of(stage, target);
            twice.uv_transform.scale = ochre_v2(2, 1);
            if (as_sprite)
                show_sprite(stage, target, (ochre_rect){0, 0, 4, 2});
            else
                fill_view(stage, stage_material(stage, &twice));
            stage_render(stage);
            /* A texel is 16 pixels wide. */
            assert_int_equal(stage_pixel(stage, 14, 32)[0] == 255, desc.nearest);
            assert_int_equal(stage_pixel(stage, 40, 32)[0] > 200, desc.repeat);
        }
    }
    ochre_target fine = make_stripes(stage, (ochre_target_desc){.width = 250, .height = 250});
    fill_view(stage, showing(stage, fine, 1));
    stage_render(stage);
    for (uint32_t x = 4; x < STAGE_SIDE - 4; x++)
        assert_near(stage_light(stage, x, 32).r, 0.5f, 0.02f);
}

static void updates_leave_each_outputs_draws_alone(void **state)
{
    stage *stage = *state;
    ochre_target outer = make_target(stage, (ochre_target_desc){0});
    ochre_target inner = make_target(stage, (ochre_target_desc){.width = 8, .height = 4});
    ochre_material material = stage_unlit(stage, RED);
    ochre_batch batch;
    assert_ok(
        ochre_batch_create(stage->gfx, &(ochre_batch_item){stage->quad, material, placed_at(0, 0, 0, 2)}, 1, &batch));
    begin_plain(stage, outer, BLACK);
    ochre_draw_batch(stage->gfx, batch);
    begin_plain(stage, inner, BLACK);
    assert_near(ochre_get_view_size(stage->gfx).x, 8, 0);
    ochre_material_desc desc = unlit_desc(GREEN);
    assert_ok(ochre_material_update(stage->gfx, material, &desc));
    ochre_draw_batch(stage->gfx, batch);
    ochre_target_end(stage->gfx);
    ochre_target_end(stage->gfx);
    desc = unlit_desc(WHITE);
    assert_ok(ochre_material_update(stage->gfx, material, &desc));
    assert_ok(ochre_wait(stage->gfx));
    ochre_draw_batch(stage->gfx, batch);
    ochre_batch_destroy(stage->gfx, batch);
    ochre_material_destroy(stage->gfx, material);
    stage_render(stage);

    uint8_t bytes[4];
    read_texel(stage, outer, OCHRE_ATTACHMENT_COLOR, 9, 9, bytes, sizeof bytes);
    assert_memory_equal(bytes, ((uint8_t[]){255, 0, 0, 255}), 4);
    read_texel(stage, inner, OCHRE_ATTACHMENT_COLOR, 4, 2, bytes, sizeof bytes);
    assert_memory_equal(bytes, ((uint8_t[]){0, 255, 0, 255}), 4);
    assert_color(stage_light(stage, 9, 9), 1, 1, 1, 0);
}

static void resizing_keeps_handles_and_materials(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0});
    ochre_texture color = color_of(stage, target);
    ochre_material material = showing(stage, target, 1);
    fill_target(stage, target, stage_unlit(stage, RED));
    assert_ok(ochre_frame_end(stage->gfx));
    assert_ok(ochre_target_resize(stage->gfx, target, 20, 20));
    assert_int_equal(color_of(stage, target).id, color.id);
    for (int i = 0; i < 5; i++) {
        if (i == 4) fill_target(stage, target, stage_unlit(stage, GREEN));
        fill_view(stage, material);
        stage_render(stage);
        assert_color(stage_light(stage, 9, 9), 0, i == 4, 0, 0);
    }
    uint32_t width;
    uint32_t height;
    ochre_texture_size(stage->gfx, color, &width, &height);
    assert_int_equal(width, 20);
}

static void steady_frames_neither_wait_nor_allocate(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){.width = 32, .height = 32});
    long allocations = 0;
    for (int frame = 0; frame < 16; frame++) {
        if (frame == 8) allocations = stage->host.total_allocations;
        ochre_target_begin(stage->gfx, target);
        draw_lit_scene(stage);
        ochre_target_end(stage->gfx);
        draw_lit_scene(stage);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    assert_int_equal(stage->host.total_allocations, allocations);
    assert_ok(ochre_wait(stage->gfx));
    ochre_stats stats = ochre_get_stats(stage->gfx);
    assert_int_equal(stats.waits, 0);
    assert_true(stats.shadow_views >= 2);
    assert_int_equal(stats.shadow_redraws, 0);
}

static void assert_frame_fails(stage *stage, const char *words)
{
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, words);
}

static void mistakes_are_named_and_harm_nothing(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_target target;
    const ochre_target_desc bad[] = {{.width = 8}, {0, 8, 8, .format = 3}, {0, 8, 8, .samples = 3}};
    for (int i = 0; i < 3; i++)
        assert_int_equal(ochre_target_create(gfx, &bad[i], &target), OCHRE_ERROR_ARGUMENT);
    assert_int_equal(ochre_target_create(gfx, &(ochre_target_desc){0, 8, 1 << 20}, &target), OCHRE_ERROR_LIMIT);
    assert_int_equal(ochre_target_create(gfx, &(ochre_target_desc){0, 8, 8, 1 << 30}, &target), OCHRE_ERROR_LIMIT);

    stage->host.errors = 0;
    ochre_target_end(gfx);
    assert_frame_fails(stage, "no target has been begun");
    target = make_target(stage, (ochre_target_desc){0});
    ochre_target_begin(gfx, target);
    assert_frame_fails(stage, "has not been ended");
    ochre_target_begin(gfx, target);
    ochre_target_begin(gfx, target);
    ochre_target_end(gfx);
    ochre_target_end(gfx);
    assert_frame_fails(stage, "begun and not ended");
    ochre_set_cameras(gfx, (ochre_camera[]){{.position = {0, 0, 1}}, {.position = {0, 0, 2}}}, 2);
    assert_frame_fails(stage, "from 1 to 1");
    ochre_image texel = {1, 1, OCHRE_RGBA8, .pixels = (uint8_t[4]){0}};
    assert_int_equal(ochre_texture_write(gfx, color_of(stage, target), 0, 0, &texel), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "cannot be written");

    ochre_target_destroy(gfx, target);
    ochre_target_destroy(gfx, target);
    fill_target(stage, target, stage_unlit(stage, RED));
    assert_frame_fails(stage, "destroyed");
    ochre_image picture;
    assert_ok(ochre_read_image(gfx, OCHRE_RGBA8, &picture));
    assert_int_equal(((uint8_t *)picture.pixels)[0], 0);
    ochre_image_free(&picture);
    assert_int_equal(color_of(stage, target).id, 0);
    assert_frame_fails(stage, "ochre_get_attachment");

    /* The context is destroyed with this one begun. */
    begin_plain(stage, make_target(stage, (ochre_target_desc){0}), BLACK);
    fill_view(stage, (ochre_material){0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_target_gets_the_picture_that_the_frame_would),
        stage_test(targets_are_drawn_after_those_that_they_show),
        stage_test(one_that_shows_itself_sees_its_last_picture),
        stage_test(formats_keep_what_they_can_hold),
        stage_test(an_hdr_target_is_saved_as_the_frame_is),
        stage_test(a_background_is_clipped_only_where_it_must_be),
        stage_test(a_clear_background_leaves_no_fringe),
        stage_test(filters_and_wraps_follow_the_target),
        stage_test(updates_leave_each_outputs_draws_alone),
        stage_test(resizing_keeps_handles_and_materials),
        stage_test(steady_frames_neither_wait_nor_allocate),
        stage_test(mistakes_are_named_and_harm_nothing),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
