/* Cameras that are drawn together get what each would get alone. */
#include "support/attachments.h"

enum {
    CAMERAS = 5,
    WIDTH = 44,
    HEIGHT = 30,
    LAYER_PIXELS = WIDTH * HEIGHT,
};

typedef struct rig {
    stage *stage;
    ochre_view view;
    ochre_camera cameras[CAMERAS];
    float spread; /* between the copies of the scene that the cameras look at */
    ochre_material glass;
    bool has_2d, one_by_one;
    int frames;
} rig;

static rig make_rig(stage *stage, ochre_view view, float spread)
{
    rig rig = {.stage = stage, .view = view, .spread = spread, .frames = 1};
    for (int i = 0; i < CAMERAS; i++)
        rig.cameras[i] = ochre_camera_orbit(ochre_v3(spread * (float)i, 0.5f, 0), 1.3f * (float)i, 0.5f, 5);
    rig.cameras[1].ortho_half_height = spread > 0 ? 0 : 2;
    rig.cameras[2].shift = ochre_v2(0.2f, -0.1f);
    rig.cameras[3].aspect = 1;
    return rig;
}

static void draw_scene(const rig *rig)
{
    ochre_context *gfx = rig->stage->gfx;
    ochre_set_view(gfx, &rig->view);
    ochre_add_light(gfx,
                    &(ochre_light){.color = {3, 3, 3}, .direction = {1, -2, 0}, .shadows = true, .shadow_size = 256});
    for (int copy = 0; copy < (rig->spread > 0 ? CAMERAS : 1); copy++) {
        float x = rig->spread * (float)copy;
        ochre_add_light(gfx,
                        &(ochre_light){OCHRE_LIGHT_POINT, .color = {9, 2, 0}, .position = {x + 1, 1, 1}, .range = 3});
        const ochre_material plain = {0};
        ochre_draw_mesh_with(gfx, rig->stage->plane, plain, placed_at(x, 0, 0, 4), &(ochre_draw_options){.id = 1});
        ochre_draw_mesh_with(gfx, rig->stage->cube, plain, placed_at(x, 0.8f, 0, 1), &(ochre_draw_options){.id = 2});
        ochre_draw_mesh_with(gfx, rig->stage->sphere, rig->glass, placed_at(x - 1, 0.5f, 1, 1),
                             &(ochre_draw_options){.id = 3});
    }
    if (!rig->has_2d) return;
    ochre_draw_rect(gfx, (ochre_rect){2, 2, 8, 8}, (ochre_color){0, 1, 0, 1});
    ochre_debug_axes(gfx, ochre_mat4_identity(), 2);
}

static const ochre_attachment COMPARED[] = {OCHRE_ATTACHMENT_COLOR, OCHRE_ATTACHMENT_DEPTH, OCHRE_ATTACHMENT_ID};

/* Returns the dispatches of its last frame. */
static uint32_t render(const rig *rig, uint32_t first, uint32_t count, ochre_image images[3])
{
    stage *stage = rig->stage;
    ochre_target target = make_target(
        stage, (ochre_target_desc){0, WIDTH, HEIGHT, count, .no_mips = true, .one_by_one = rig->one_by_one});
    for (int i = 0; i < 3; i++)
        ochre_get_attachment(stage->gfx, target, COMPARED[i]);
    assert_ok(ochre_resize(stage->gfx, 0, 0));
    assert_ok(ochre_frame_end(stage->gfx));
    for (int frame = 0; frame < rig->frames; frame++) {
        ochre_target_begin(stage->gfx, target);
        ochre_set_cameras(stage->gfx, rig->cameras + first, count);
        draw_scene(rig);
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    for (int i = 0; i < 3; i++)
        images[i] = read_attachment(stage, target, COMPARED[i]);
    ochre_target_destroy(stage->gfx, target);
    return ochre_get_stats(stage->gfx).dispatches;
}

/* Positions are relative to the first camera, so light may round another way. */
static void compare_layer(const ochre_image *together, uint32_t layer, const ochre_image *alone)
{
    size_t first = (size_t)layer * LAYER_PIXELS;
    assert_memory_equal((uint32_t *)together[2].pixels + first, alone[2].pixels, sizeof(uint32_t[LAYER_PIXELS]));
    uint32_t covered = 0;
    for (size_t i = 0; i < LAYER_PIXELS; i++) {
        assert_near(((float *)together[1].pixels)[first + i], ((float *)alone[1].pixels)[i], 1e-5);
        covered += ((uint32_t *)alone[2].pixels)[i] != 0;
        for (size_t byte = 4 * i; byte < 4 * i + 4; byte++)
            assert_near(((uint8_t *)together[0].pixels)[4 * first + byte], ((uint8_t *)alone[0].pixels)[byte], 1);
    }
    assert_true(covered > LAYER_PIXELS / 10);
}

/* Returns how many more dispatches the cameras take together than one does. */
static int assert_same_together(const rig *rig)
{
    ochre_image together[3];
    int extra = (int)render(rig, 0, CAMERAS, together);
    assert_int_equal(together[0].height, CAMERAS * HEIGHT);
    for (uint32_t layer = 0; layer < CAMERAS; layer++) {
        ochre_image alone[3];
        uint32_t dispatches = render(rig, layer, 1, alone);
        if (layer == 0) extra -= (int)dispatches;
        compare_layer(together, layer, alone);
        for (int i = 0; i < 3; i++)
            ochre_image_free(&alone[i]);
    }
    for (int i = 0; i < 3; i++)
        ochre_image_free(&together[i]);
    return extra;
}

static void lit_cameras_cost_the_dispatches_of_one(void **state)
{
    rig rig = make_rig(*state, ochre_view_default(), 0);
    assert_int_equal(assert_same_together(&rig), 0);
}

static void effects_and_layers_stay_in_their_own_picture(void **state)
{
    rig rig = make_rig(*state, ochre_view_default(), 0);
    rig.view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    rig.view.bloom = (ochre_bloom){.strength = 0.5f, .threshold = 0.5f};
    rig.view.depth_of_field = (ochre_depth_of_field){.focus_distance = 4, .focus_range = 1};
    rig.view.lens.distortion = 0.2f;
    rig.view.vignette = 0.5f;
    rig.frames = 3;
    ochre_material_desc desc = ochre_material_default();
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    desc.base_color.a = 0.7f;
    desc.no_shadow = true;
    rig.glass = stage_material(rig.stage, &desc);
    assert_int_equal(assert_same_together(&rig), 0);
}

static void cameras_far_apart_keep_sharp_shadows(void **state)
{
    rig rig = make_rig(*state, ochre_view_default(), 200);
    assert_true(assert_same_together(&rig) > 0);
}

static void each_camera_gets_samples_and_2d(void **state)
{
    rig rig = make_rig(*state, ochre_view_default(), 0);
    rig.view.samples = 4;
    assert_same_together(&rig);
    rig.view.samples = 1;
    rig.has_2d = true;
    assert_same_together(&rig);
}

static void cameras_drawn_one_by_one_get_the_very_bytes_of_one_alone(void **state)
{
    rig rig = make_rig(*state, ochre_view_default(), 0);
    rig.view.samples = 4;
    rig.one_by_one = true;
    ochre_image all[3];
    uint32_t dispatches = render(&rig, 0, CAMERAS, all);
    for (uint32_t layer = 0; layer < CAMERAS; layer++) {
        ochre_image alone[3];
        assert_true(dispatches > 2 * render(&rig, layer, 1, alone));
        for (int i = 0; i < 3; i++) {
            assert_memory_equal((uint32_t *)all[i].pixels + (size_t)layer * LAYER_PIXELS, alone[i].pixels,
                                sizeof(uint32_t[LAYER_PIXELS]));
            ochre_image_free(&alone[i]);
        }
    }
    for (int i = 0; i < 3; i++)
        ochre_image_free(&all[i]);
}

static void layers_without_a_camera_keep_their_pictures(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0, 4, 4, 3});
    rig rig = make_rig(stage, ochre_view_plain(), 0);
    const ochre_color colors[] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}};
    for (uint32_t count = 3; count > 0; count--) {
        begin_plain(stage, target, colors[count - 1]);
        ochre_set_cameras(stage->gfx, rig.cameras, count);
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    ochre_image image;
    ochre_texture color = ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_COLOR);
    assert_ok(ochre_texture_read(stage->gfx, color, &(ochre_region){3, 3, .first_layer = 1}, &image));
    assert_memory_equal(image.pixels, ((uint8_t[]){0, 255, 0, 255, 0, 0, 255, 255}), 8);
    ochre_image_free(&image);
}

/* With 2D they are drawn one at a time, and the last has no past. A unit is 8 pixels. */
static void motion_outlasts_a_change_in_how_cameras_are_grouped(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0, 16, 16, 3});
    ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_MOTION);
    for (uint32_t frame = 0; frame < 2; frame++) {
        ochre_camera cameras[3];
        for (uint32_t i = 0; i < 3; i++) {
            float x = 0.25f * (float)(frame * (i + 1));
            cameras[i] = (ochre_camera){{x, 0, 5}, {x, 0, 0}, .ortho_half_height = 1};
        }
        begin_plain(stage, target, (ochre_color){0});
        ochre_set_cameras(stage->gfx, cameras, 2 + frame);
        ochre_draw_mesh(stage->gfx, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 4));
        if (frame) ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 1, 1}, (ochre_color){1, 1, 1, 1});
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    ochre_image motion = read_attachment(stage, target, OCHRE_ATTACHMENT_MOTION);
    const float expected[] = {-2, -4, 0};
    for (size_t i = 0; i < 3; i++)
        assert_near(((ochre_vec4 *)motion.pixels)[i * 16 * 16 + 100].x, expected[i], 1e-3);
    ochre_image_free(&motion);
    ochre_target_destroy(stage->gfx, target);
}

/* The camera that is drawn first looks away, and the other sees more transparent fragments than the pool starts with.
 */
static void a_first_picture_is_checked_for_every_camera(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){0});
    ochre_target target = make_target(stage, (ochre_target_desc){.camera_count = 2});
    ochre_material_desc desc = unlit_desc((ochre_color){1, 1, 1, 0.1f});
    desc.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_material veil = stage_material(stage, &desc);
    const ochre_camera cameras[] = {{{0, 0, 5}, .ortho_half_height = 1}, {{0, 0, 5}, {0, 0, 9}}};
    begin_plain(stage, target, (ochre_color){0});
    ochre_set_cameras(stage->gfx, cameras, 2);
    for (int i = 0; i < 20; i++)
        ochre_draw_mesh(stage->gfx, stage->quad, veil, placed_at(0, 0, 0.1f * (float)i, 2));
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 1, 1}, (ochre_color){1, 1, 1, 1});
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));
    assert_ok(ochre_wait(stage->gfx));
    assert_int_equal(ochre_get_stats(stage->gfx).overflows, 0);
    stage_close(stage);
}

/* With 2D they are drawn one at a time. */
static void all_cameras_see_the_arrays_last_picture(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){0, 4, 4, 3});
    ochre_texture color = ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_COLOR);
    rig rig = make_rig(stage, ochre_view_plain(), 0);
    const ochre_color backgrounds[] = {{1, 0, 0, 1}, {0, 0, 1, 1}};
    for (int frame = 0; frame < 2; frame++) {
        begin_plain(stage, target, backgrounds[frame]);
        ochre_set_cameras(stage->gfx, rig.cameras, 3);
        if (frame)
            ochre_draw_sprite(stage->gfx, &(ochre_sprite){.texture = color, .position = {2, 0}},
                              (ochre_color){1, 1, 1, 1});
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));
    }
    ochre_image image = read_attachment(stage, target, OCHRE_ATTACHMENT_COLOR);
    const uint8_t(*layers)[4][4][4] = image.pixels;
    for (int layer = 0; layer < 3; layer++)
        assert_memory_equal(layers[layer][1][1], ((uint8_t[]){0, 0, 255, 255, 255, 0, 0, 255}), 8);
    ochre_image_free(&image);
    ochre_target_destroy(stage->gfx, target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(lit_cameras_cost_the_dispatches_of_one),
        stage_test(effects_and_layers_stay_in_their_own_picture),
        stage_test(cameras_far_apart_keep_sharp_shadows),
        stage_test(each_camera_gets_samples_and_2d),
        stage_test(cameras_drawn_one_by_one_get_the_very_bytes_of_one_alone),
        stage_test(layers_without_a_camera_keep_their_pictures),
        stage_test(motion_outlasts_a_change_in_how_cameras_are_grouped),
        stage_test(a_first_picture_is_checked_for_every_camera),
        stage_test(all_cameras_see_the_arrays_last_picture),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
