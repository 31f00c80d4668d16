/* Layers, draws that only cast a shadow, and the first person. */
#include "support/attachments.h"
#include "support/traced.h"

static void set_mode(stage *stage, uint32_t layer, ochre_presence presence)
{
    ochre_set_draw_mode(stage->gfx, &(ochre_draw_mode){layer, presence});
}

static void ignore_layers(stage *stage, uint32_t layers)
{
    ochre_camera camera = ochre_get_camera(stage->gfx);
    camera.ignored_layers = layers;
    ochre_set_camera(stage->gfx, &camera);
}

static float column_of(uint32_t layer)
{
    return -0.875f + 0.25f * (float)layer;
}

/* A column for each layer, and a row for each way of drawing. */
static void draw_each_way(stage *stage, ochre_material white, ochre_batch batch)
{
    const ochre_particle_style square = {stage_texel(stage, 255, 255, 255, true)};
    for (uint32_t layer = 0; layer < OCHRE_LAYER_COUNT; layer++) {
        float x = column_of(layer);
        set_mode(stage, layer, OCHRE_PRESENCE_WORLD);
        ochre_draw_mesh(stage->gfx, stage->quad, white, placed_at(x, 0.75f, 0, 0.2f));
        ochre_draw_mesh_with(stage->gfx, stage->quad, white, placed_at(x, 0.25f, 0, 0.2f),
                             &(ochre_draw_options){.tint = &RED});
        ochre_draw_batch_with(stage->gfx, batch, placed_at(x, -0.25f, 0, 0.2f), NULL);
        ochre_billboard card = ochre_billboard_default();
        card.material = white;
        card.position = ochre_v3(x, -0.75f, 0);
        card.size = (ochre_vec2){0.2f, 0.2f};
        ochre_draw_billboard(stage->gfx, &card);
        ochre_draw_particles(stage->gfx, &(ochre_particle){{x, 0, 0}, .size = {0.2f, 0.2f}, WHITE}, 1, &square);
    }
}

static ochre_batch batch_of_a_quad(stage *stage, ochre_material material)
{
    ochre_batch batch;
    assert_ok(
        ochre_batch_create(stage->gfx, &(ochre_batch_item){stage->quad, material, ochre_mat4_identity()}, 1, &batch));
    return batch;
}

static void a_camera_sees_only_the_layers_that_it_does_not_ignore(void **state)
{
    stage *stage = *state;
    ochre_material white = stage_unlit(stage, WHITE);
    ochre_batch batch = batch_of_a_quad(stage, white);
    static const float ROWS[] = {0.75f, 0.25f, 0, -0.25f, -0.75f};
    const uint32_t masks[] = {0, 0x69, ~0x69u};
    for (int i = 0; i < 3; i++) {
        ignore_layers(stage, masks[i]);
        draw_each_way(stage, white, batch);
        stage_render(stage);
        for (uint32_t layer = 0; layer < OCHRE_LAYER_COUNT; layer++)
            for (int row = 0; row < 5; row++)
                assert_near(stage_red_at(stage, column_of(layer), ROWS[row]), !(masks[i] >> layer & 1), 1e-3);
    }

    /* The mode ended with the frame, and it holds for a batch that is drawn as it lies. */
    ignore_layers(stage, OCHRE_LAYER_BIT(7));
    ochre_draw_mesh(stage->gfx, stage->quad, white, placed_at(0.8f, 0, 0, 0.2f));
    set_mode(stage, 7, OCHRE_PRESENCE_WORLD);
    ochre_draw_batch(stage->gfx, batch);
    stage_render(stage);
    assert_near(stage_red_at(stage, 0.8f, 0), 1, 1e-3);
    assert_near(stage_red_at(stage, 0, 0), 0, 1e-3);
}

static void each_camera_of_an_array_has_its_own_mask(void **state)
{
    stage *stage = *state;
    ochre_target target = make_target(stage, (ochre_target_desc){.camera_count = 2});
    ochre_camera cameras[2] = {ochre_get_camera(stage->gfx), ochre_get_camera(stage->gfx)};
    cameras[0].ignored_layers = OCHRE_LAYER_BIT(1);
    begin_plain(stage, target, (ochre_color){0, 0, 0, 1});
    ochre_set_cameras(stage->gfx, cameras, 2);
    set_mode(stage, 1, OCHRE_PRESENCE_WORLD);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, WHITE), placed_at(0, 0, 0, 4));
    ochre_target_end(stage->gfx);
    assert_int_equal(ochre_get_draw_mode(stage->gfx).layer, 0);
    stage_render(stage);
    for (uint32_t i = 0; i < 2; i++) {
        ochre_image texel;
        assert_ok(ochre_texture_read(stage->gfx, ochre_get_attachment(stage->gfx, target, OCHRE_ATTACHMENT_COLOR),
                                     &(ochre_region){5, 5, 1, 1, i, 1}, &texel));
        assert_int_equal(*(const uint8_t *)texel.pixels, 255 * i);
        ochre_image_free(&texel);
    }
    ochre_target_destroy(stage->gfx, target);
}

/* The left half is on layer 0, and the right on layer 5. */
static void draw_two_walls(stage *stage, const ochre_material_desc *desc)
{
    stage_pane(stage, desc, placed_at(-1, 0, 0, 2));
    set_mode(stage, 5, OCHRE_PRESENCE_WORLD);
    stage_pane(stage, desc, placed_at(1, 0, 0, 2));
}

static void a_decal_leaves_ignored_layers_and_the_first_person_unpainted(void **state)
{
    stage *stage = *state;
    const ochre_material_desc white = unlit_desc(WHITE);
    ochre_mat4 box = ochre_mat4_mul(placed_at(0, 0, 0, 2), ochre_mat4_rotate(OCHRE_PI / 2, ochre_v3(1, 0, 0)));
    for (int is_traced = 0; is_traced < 2; is_traced++) {
        if (is_traced) stage_trace(stage, 1);
        draw_two_walls(stage, &white);
        set_mode(stage, 0, OCHRE_PRESENCE_FIRST_PERSON);
        stage_pane(stage, &white, placed_at(0, 0.6f, 0.1f, 0.3f));
        ochre_draw_decal_with(stage->gfx, stage_unlit(stage, RED), box, NULL);
        ochre_draw_decal_with(stage->gfx, stage_unlit(stage, WHITE), box,
                              &(ochre_decal_options){&BLUE, OCHRE_LAYER_BIT(5)});
        stage_render(stage);
        assert_color(stage_color_at(stage, -0.5f, 0), 0, 0, 1, 2e-3);
        assert_color(stage_color_at(stage, 0.5f, 0), 1, 0, 0, 2e-3);
        assert_color(stage_color_at(stage, 0, 0.6f), 1, 1, 1, 2e-3);
    }
}

/* A red sun ignores the left wall, and a green lamp, which gives pi lux from far off, the right one. */
static void a_light_leaves_ignored_layers_unlit(void **state)
{
    stage *stage = *state;
    const ochre_light lights[] = {
        {.color = {OCHRE_PI, 0, 0}, .direction = {0, 0, -1}, .ignored_layers = OCHRE_LAYER_BIT(0)},
        {OCHRE_LIGHT_POINT, {0, 1e4f * OCHRE_PI, 0}, {0, 0, 100}, .ignored_layers = OCHRE_LAYER_BIT(5)},
    };
    enum {
        OPAQUE,
        BLENDED,
        TRACED
    };
    for (int way = OPAQUE; way <= TRACED; way++) {
        ochre_material_desc desc = matte_desc();
        if (way == BLENDED) desc.alpha_mode = OCHRE_ALPHA_BLEND;
        if (way == TRACED) stage_trace(stage, 16);
        ochre_add_lights(stage->gfx, lights, 2);
        draw_two_walls(stage, &desc);
        stage_render(stage);
        assert_color(stage_mean_of(stage, 0, 0, 30, STAGE_SIDE), 0, 1, 0, 0.02);
        assert_color(stage_mean_of(stage, 34, 0, 30, STAGE_SIDE), 1, 0, 0, 0.02);
    }
}

/* The sun comes at 45 degrees, so a square 0.5 off the wall has its shadow 0.5 to the right. */
static void what_is_unseen_still_casts_a_shadow_but_the_first_person_does_not(void **state)
{
    stage *stage = *state;
    const struct {
        ochre_draw_mode mode;
        float y, seen, shadow;
    } cases[] = {
        {{0, OCHRE_PRESENCE_SHADOW_ONLY}, 0.6f, 1, 0},
        {{3, OCHRE_PRESENCE_WORLD}, 0, 1, 0},
        {{0, OCHRE_PRESENCE_FIRST_PERSON}, -0.6f, 0, 1},
    };
    ignore_layers(stage, OCHRE_LAYER_BIT(3));
    for (int is_traced = 0; is_traced < 2; is_traced++) {
        if (is_traced) stage_trace(stage, 1);
        ochre_light sun = white_sun(ochre_v3(1, 0, -1));
        sun.shadows = true;
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_mesh(stage->gfx, stage->quad, stage_matte(stage), placed_at(0, 0, 0, 4));
        for (int i = 0; i < 3; i++) {
            ochre_set_draw_mode(stage->gfx, &cases[i].mode);
            ochre_draw_mesh(stage->gfx, stage->quad, stage_grey(stage, 0), placed_at(-0.25f, cases[i].y, 0.5f, 0.4f));
        }
        stage_render(stage);
        for (int i = 0; i < 3; i++) {
            assert_near(stage_red_at(stage, -0.25f, cases[i].y), cases[i].seen * sqrt(0.5), 0.01);
            assert_near(stage_red_at(stage, 0.25f, cases[i].y), cases[i].shadow * sqrt(0.5), 0.01);
        }
    }
}

/* All of it lies behind a wall, and its two opaque squares are a thousandth of a unit apart. */
static void check_first_person(stage *stage)
{
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 1}, .fov_y = OCHRE_PI / 2});
    EDIT_VIEW(stage, view.occlusion_culling = OCHRE_OCCLUSION_CULLING_ALWAYS);
    ochre_material_desc veil = unlit_desc((ochre_color){0, 0, 0, 0.5f});
    veil.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_texture depths = ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_DEPTH);
    assert_true(depths.id);
    for (int frame = 0; frame < 2; frame++) {
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, BLUE), placed_at(0, 0, 0.99f, 4));
        stage_pane(stage, &veil, placed_at(0, 0, 0.995f, 4));
        set_mode(stage, 0, OCHRE_PRESENCE_FIRST_PERSON);
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED), placed_at(-0.25f, 0, 0.001f, 0.5f));
        ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, GREEN), placed_at(0, 0, 0, 1.5f));
        stage_pane(stage, &veil, placed_at(0.25f, 0, 0.1f, 0.3f));
        stage_pane(stage, &veil, placed_at(0, 0.5f, -0.1f, 0.3f));
        stage_render(stage);
        assert_color(stage_color_at(stage, -0.25f, 0), 1, 0, 0, 2e-3);
        assert_color(stage_color_at(stage, 0.25f, 0), 0, 0.5, 0, 2e-3);
        assert_color(stage_color_at(stage, 0, 0.5f), 0, 1, 0, 2e-3);
        assert_color(stage_color_at(stage, 0.9f, 0), 0, 0, 0.5, 2e-3);
    }
    float depth;
    read_texel(stage, THE_FRAME, OCHRE_ATTACHMENT_DEPTH, STAGE_SIDE * 3 / 8, STAGE_SIDE / 2, &depth, sizeof depth);
    assert_near(depth, 0.999, 1e-5);
}

static void the_first_person_is_in_front_with_a_true_depth_of_its_own(void **state)
{
    (void)state;
    for (ochre_raster raster = OCHRE_RASTER_COMPUTE; raster <= OCHRE_RASTER_HYBRID; raster++) {
        stage *stage = stage_open((ochre_desc){.raster = raster});
        check_first_person(stage);
        stage_close(stage);
    }
}

static void a_bad_mode_is_reported_and_the_old_stays(void **state)
{
    stage *stage = *state;
    set_mode(stage, 2, OCHRE_PRESENCE_SHADOW_ONLY);
    set_mode(stage, OCHRE_LAYER_COUNT, OCHRE_PRESENCE_WORLD);
    assert_int_equal(ochre_get_draw_mode(stage->gfx).layer, 2);
    assert_frame_fails(stage, OCHRE_ERROR_LIMIT, "the last is 7");
    set_mode(stage, 0, (ochre_presence)3);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "presence");
}

/* A copy would take a dispatch more. Half of the batch has a tint, and so extras of its own. */
static void a_batch_that_keeps_to_one_mode_is_drawn_in_place(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_material white = stage_unlit(stage, WHITE);
    const ochre_batch_item items[] = {{stage->quad, white, placed_at(-0.5f, 0, 0, 1)},
                                      {stage->quad, white, placed_at(0.5f, 0, 0, 1)}};
    ochre_batch batch;
    assert_ok(ochre_batch_create(gfx, items, 2, &batch));
    assert_ok(ochre_batch_set_tint(gfx, batch, 1, RED));
    const struct {
        uint32_t layer, ignored, frames;
        bool is_copied;
    } turns[] = {{2, 3, 2, false}, {2, 2, 1, false}, {3, 2, 1, true}, {0, 2, 1, true}, {3, 3, 20, false}};
    uint32_t in_place = 0;
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        ignore_layers(stage, OCHRE_LAYER_BIT(turns[i].ignored));
        for (uint32_t frame = 0; frame < turns[i].frames; frame++) {
            set_mode(stage, turns[i].layer, OCHRE_PRESENCE_WORLD);
            ochre_draw_batch(gfx, batch);
            stage_render(stage);
            assert_int_equal(stage_count_red(stage, 0.5f), turns[i].layer == turns[i].ignored ? 0 : 64 * 32);
        }
        if (i == 0) in_place = ochre_get_stats(gfx).dispatches;
        assert_int_equal(ochre_get_stats(gfx).dispatches > in_place, turns[i].is_copied);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_camera_sees_only_the_layers_that_it_does_not_ignore),
        stage_test(a_batch_that_keeps_to_one_mode_is_drawn_in_place),
        stage_test(each_camera_of_an_array_has_its_own_mask),
        stage_test(a_decal_leaves_ignored_layers_and_the_first_person_unpainted),
        stage_test(a_light_leaves_ignored_layers_unlit),
        stage_test(what_is_unseen_still_casts_a_shadow_but_the_first_person_does_not),
        cmocka_unit_test(the_first_person_is_in_front_with_a_true_depth_of_its_own),
        stage_test(a_bad_mode_is_reported_and_the_old_stays),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
