/* Draws that choose their detail, when the camera is set after them. */
#include "base/common.h"
#include "support/attachments.h"
#include "support/gltf.h"
#include "support/scenery.h"

#include <math.h>

#define V ochre_v3

static const ochre_camera FAR_AWAY = {.position = {300, 200, 500}};
static const ochre_camera CLOSE = {.position = {0, 3, 5}};

typedef struct land {
    ochre_terrain terrain;
    ochre_impostor impostor;
    ochre_forest forest;
    ochre_material red, blue;
} land;

/* Hills at the back, and level ground in front. The cards are red, and their model has since turned green. */
static land make_land(stage *stage)
{
    land made = {.red = stage_unlit(stage, RED), .blue = stage_unlit(stage, BLUE)};
    static float heights[33][33];
    for (int row = 1; row < 12; row += 2)
        for (int column = 1; column < 33; column += 2)
            heights[row][column] = 0.5f;
    ochre_terrain_desc field = ochre_terrain_default();
    field.heights = heights[0];
    field.columns = field.rows = 33;
    field.cell = 0.25f;
    field.chunk_size = 8;
    assert_ok(ochre_terrain_create(stage->gfx, &field, &made.terrain));

    ochre_material paint = stage_unlit(stage, RED);
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = &(ochre_batch_item){stage->cube, paint, placed_at(0, 0.25f, 0, 0.5f)};
    desc.part_count = desc.rings = 1;
    desc.views = 4;
    desc.resolution = 16;
    desc.distance = 7;
    desc.fade = 0;
    assert_ok(ochre_impostor_bake(stage->gfx, &desc, &made.impostor));
    ochre_material_desc green = unlit_desc(GREEN);
    assert_ok(ochre_material_update(stage->gfx, paint, &green));
    const ochre_mat4 trees[] = {placed_at(-1.5f, 0, 0, 1), placed_at(-1.5f, 0.5f, -3, 1)};
    assert_ok(ochre_forest_create(stage->gfx, made.impostor, trees, COUNT_OF(trees), &made.forest));
    return made;
}

static ochre_mat4 lying_at(float x, float y, float size)
{
    return ochre_mat4_mul(ochre_mat4_translate(V(x, y, 1.5f)), ochre_mat4_scale(V(size, 1, size)));
}

/* A blue mark lies in the plane of the ground, and another in that of an LOD set. */
static void draw_land(stage *stage, const land *land)
{
    ochre_context *gfx = stage->gfx;
    ochre_draw_terrain(gfx, land->terrain);
    ochre_draw_mesh(gfx, stage->plane, land->blue, lying_at(-1, 0, 1));
    ochre_draw_forest(gfx, land->forest);
    ochre_draw_model_or_impostor(gfx, land->impostor, placed_at(1.5f, 0, 0, 1));
    ochre_color tint = {0.5f, 1, 1, 1};
    ochre_draw_lod(gfx, &(ochre_lod){{stage->plane, stage->sphere}, {20}}, land->red, lying_at(1, 0.1f, 1.2f),
                   &(ochre_draw_options){.tint = &tint});
    tint.r = 0;
    ochre_draw_mesh(gfx, stage->plane, land->blue, lying_at(1, 0.1f, 0.6f));
    ochre_draw_lod(gfx, &(ochre_lod){{stage->cube}, {20}}, land->red, placed_at(0, 0.5f, 0, 0.5f), NULL);
    ochre_set_draw_mode(gfx, &(ochre_draw_mode){.presence = OCHRE_PRESENCE_SHADOW_ONLY});
    ochre_draw_lod(gfx, &(ochre_lod){{stage->cube, stage->cube}, {20}, 0.1f}, land->red, placed_at(0, 0, 0, 3), NULL);
    ochre_set_draw_mode(gfx, NULL);
}

static void the_picture_is_that_of_the_camera_that_was_set_last(void **state)
{
    stage *stage = *state;
    const land land = make_land(stage);
    ochre_set_ambient(stage->gfx, V(0.25f, 0.25f, 0.25f));
    ochre_set_camera(stage->gfx, &CLOSE);
    draw_land(stage, &land);
    stage_render(stage);
    const uint32_t instances = ochre_get_stats(stage->gfx).instances;
    assert_color(stage_light_at(stage, V(-1.5f, 0.25f, 0.25f)), 0, 1, 0, 0);
    assert_color(stage_light_at(stage, V(1, 0.1f, 1.5f)), 0, 0, 1, 0);
    assert_color(stage_light_at(stage, V(0.55f, 0.1f, 1.5f)), 0.5, 0, 0, 0);
    ochre_image expected = stage_keep_light(stage);
    for (int moves = 1; moves <= 2; moves++) {
        ochre_set_camera(stage->gfx, moves == 1 ? &FAR_AWAY : &CLOSE);
        draw_land(stage, &land);
        ochre_set_camera(stage->gfx, &FAR_AWAY);
        ochre_set_camera(stage->gfx, &CLOSE);
        assert_renders_as(stage, &expected, 0, 0);
        assert_int_equal(ochre_get_stats(stage->gfx).instances, instances);
    }
    ochre_image_free(&expected);
}

static void what_is_changed_meanwhile_keeps_its_first_choice(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    const ochre_lod lod = {{stage->cube, stage->cube}, {20}};
    ochre_material paint = stage_unlit(stage, RED);
    ochre_material doomed = stage_unlit(stage, BLUE);
    ochre_set_camera(gfx, &FAR_AWAY);
    ochre_draw_lod(gfx, &lod, paint, placed_at(-1, 0, 0, 1), NULL);
    ochre_draw_lod(gfx, &lod, doomed, placed_at(1, 0, 0, 1), NULL);
    ochre_material_desc green = unlit_desc(GREEN);
    assert_ok(ochre_material_update(gfx, paint, &green));
    ochre_material_destroy(gfx, doomed);
    ochre_set_camera(gfx, &CLOSE);
    stage_render(stage);
    assert_color(stage_color_at(stage, -1, 0), 1, 0, 0, 0);
    assert_color(stage_color_at(stage, 1, 0), 0, 0, 1, 0);
}

/* It moves by 2 pixels, while the camera backs away along its axis. */
static void a_draw_that_is_chosen_again_keeps_its_motion(void **state)
{
    stage *stage = *state;
    ochre_texture texture = ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_MOTION);
    for (int frame = 0; frame < 2; frame++) {
        ochre_draw_lod(stage->gfx, &(ochre_lod){{stage->cube}}, (ochre_material){0},
                       placed_at((float)frame / 16, 0, 0, 1), &(ochre_draw_options){.id = 1});
        ochre_set_camera(stage->gfx, &(ochre_camera){{0, 0, 6 + (float)frame}, .ortho_half_height = 1});
        stage_render(stage);
    }
    ochre_vec4 motion;
    read_texel(stage, THE_FRAME, OCHRE_ATTACHMENT_MOTION, STAGE_SIDE / 2, STAGE_SIDE / 2, &motion, sizeof motion);
    assert_near(motion.x, 2, 1e-3);
    ochre_texture_destroy(stage->gfx, texture);
}

/* With rays expected, a model is one copy with a tree of its own. It is a triangle that faces +Z, and its card faces
 * the camera. */
static void a_model_that_was_queued_as_a_copy_gives_way_to_its_card(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    void *file;
    assert_int_equal(test_gltf_begin(&file), 0);
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(file, ONE_PRIMITIVE("", "")));
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.rings = 1;
    desc.views = 4;
    desc.resolution = 16;
    assert_ok(ochre_model_create(gfx, ((test_gltf *)file)->asset, &desc.model));
    ochre_impostor impostor;
    assert_ok(ochre_impostor_bake(gfx, &desc, &impostor));
    /* A card with no alpha shows nothing, so whatever shows is the model. */
    ochre_material_desc card = *ochre_material_get(gfx, ochre_impostor_material(gfx, impostor));
    card.base_color.a = 0;
    assert_ok(ochre_material_update(gfx, ochre_impostor_material(gfx, impostor), &card));

    const ochre_view direct = ochre_get_view(gfx);
    ochre_view traced = direct;
    traced.light = OCHRE_LIGHT_MODE_TRACED;
    ochre_set_ambient(gfx, V(1, 1, 1));
    for (int ends_near = 0; ends_near < 2; ends_near++) {
        ochre_set_view(gfx, &traced);
        ochre_set_camera(gfx, &(ochre_camera){{0, 0, ends_near ? 90 : 5}, .ortho_half_height = 1});
        ochre_draw_model_or_impostor(gfx, impostor, ochre_mat4_identity());
        ochre_set_camera(gfx, &(ochre_camera){{0, 0, ends_near ? 5 : 90}, .ortho_half_height = 1});
        ochre_ray_hit hit;
        assert_ok(ochre_cast_rays(gfx, &(ochre_ray){{0.25f, 0.25f, 2}, {0, 0, -1}}, NULL, 1, &hit));
        assert_true(ends_near ? fabsf(hit.distance - 2) < 1e-3f : isinf(hit.distance));
        ochre_set_view(gfx, &direct);
        stage_render(stage);
        assert_near(stage_count_red(stage, 0.25f), ends_near ? 512 : 0, 16 * ends_near);
    }
    ochre_model_destroy(gfx, desc.model);
    assert_int_equal(test_gltf_end(&file), 0);
}

static void a_draw_that_is_refused_is_reported_once(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &FAR_AWAY);
    ochre_draw_lod(stage->gfx, &(ochre_lod){{stage->cube}}, (ochre_material){0}, placed_at(NAN, 0, 0, 1), NULL);
    assert_int_equal(stage->host.errors, 1);
    ochre_set_camera(stage->gfx, &CLOSE);
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
    assert_int_equal(atomic_exchange(&stage->host.errors, 0), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(the_picture_is_that_of_the_camera_that_was_set_last),
        stage_test(what_is_changed_meanwhile_keeps_its_first_choice),
        stage_test(a_draw_that_is_chosen_again_keeps_its_motion),
        stage_test(a_model_that_was_queued_as_a_copy_gives_way_to_its_card),
        stage_test(a_draw_that_is_refused_is_reported_once),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
