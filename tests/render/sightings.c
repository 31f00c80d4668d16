/* Draws that have ids get their motion from the last frame. */
#include "base/common.h"
#include "support/attachments.h"
#include "support/effects.h"
#include "support/gltf.h"

#define PIXEL (2.0f / STAGE_SIDE)

typedef struct props {
    stage *stage;
    ochre_batch batch;
    ochre_model model;
} props;

/* Each draws something over the centre, moved right by `x`. */
typedef void draw_thing(const props *props, float x, uint32_t id);

static void draw_one_mesh(const props *props, float x, uint32_t id)
{
    ochre_draw_mesh_with(props->stage->gfx, props->stage->quad, (ochre_material){0}, placed_at(x, 0, 0, 1),
                         &(ochre_draw_options){.id = id});
}

/* With enough others to make the table grow. */
static void draw_many_meshes(const props *props, float x, uint32_t id)
{
    ochre_batch_item items[100];
    for (uint32_t i = 0; i < COUNT_OF(items); i++)
        items[i] = (ochre_batch_item){props->stage->quad, {0}, placed_at(i ? 9 : x, 0, 0, 1), i ? 100 + i : id};
    ochre_draw_meshes(props->stage->gfx, items, COUNT_OF(items));
}

static void draw_a_batch(const props *props, float x, uint32_t id)
{
    ochre_draw_batch_with(props->stage->gfx, props->batch, placed_at(x, 0, 0, 1), &(ochre_batch_options){.id = id});
}

static void draw_a_model(const props *props, float x, uint32_t id)
{
    ochre_draw_model_with(props->stage->gfx, props->model, placed_at(x, 0, 0, 1), &(ochre_model_options){.id = id});
}

static void draw_a_billboard(const props *props, float x, uint32_t id)
{
    ochre_billboard billboard = ochre_billboard_default();
    billboard.position.x = x;
    billboard.id = id;
    ochre_draw_billboard(props->stage->gfx, &billboard);
}

static void draw_text(const props *props, float x, uint32_t id)
{
    ochre_draw_text_3d(props->stage->gfx, "I", &(ochre_text_place){{x, 0, 0}, 0.25f, .id = id}, WHITE, NULL);
}

static float motion_in_next_frame(stage *stage)
{
    ochre_vec4 motion;
    assert_ok(ochre_frame_end(stage->gfx));
    read_texel(stage, THE_FRAME, OCHRE_ATTACHMENT_MOTION, 32, 32, &motion, sizeof motion);
    return motion.x;
}

static float motion_of(const props *props, draw_thing *draw, uint32_t id_before, uint32_t id)
{
    draw(props, -3 * PIXEL, id_before);
    assert_ok(ochre_frame_end(props->stage->gfx));
    draw(props, 0, id);
    return motion_in_next_frame(props->stage);
}

static ochre_model make_model(stage *stage, test_gltf *file)
{
    ADD_FLOATS(file, "VEC3", -1, -1, 0, 1, -1, 0, 0, 1, 0);
    assert_ok(test_gltf_read(file, ONE_PRIMITIVE("", "")));
    ochre_model model;
    assert_ok(ochre_model_create(stage->gfx, file->asset, &model));
    return model;
}

static void every_kind_of_draw_follows_its_id(void **state)
{
    stage *stage = *state;
    ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_MOTION);
    void *file;
    assert_int_equal(test_gltf_begin(&file), 0);
    props props = {stage, .model = make_model(stage, file)};
    const ochre_batch_item item = {stage->quad, {0}, ochre_mat4_identity()};
    assert_ok(ochre_batch_create(stage->gfx, &item, 1, &props.batch));
    draw_thing *const things[] = {draw_one_mesh, draw_many_meshes, draw_a_batch,
                                  draw_a_model,  draw_a_billboard, draw_text};
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        assert_near(motion_of(&props, things[i], 7, 7), 3, 1e-3);
        assert_near(motion_of(&props, things[i], 7, 8), 0, 1e-3);
        assert_near(motion_of(&props, things[i], 0, 0), things[i] == draw_text ? 3 : 0, 1e-3);
    }
    ochre_batch_destroy(stage->gfx, props.batch);
    ochre_model_destroy(stage->gfx, props.model);
    assert_int_equal(test_gltf_end(&file), 0);
}

static void a_shared_id_a_gap_and_a_cut_give_no_motion(void **state)
{
    stage *stage = *state;
    ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_MOTION);
    const props props = {stage};
    draw_one_mesh(&props, 5, 1);
    assert_near(motion_of(&props, draw_one_mesh, 1, 1), 0, 1e-3);

    assert_ok(ochre_frame_end(stage->gfx));
    draw_one_mesh(&props, PIXEL, 1);
    assert_near(motion_in_next_frame(stage), 0, 1e-3);

    ochre_cut_camera(stage->gfx);
    draw_one_mesh(&props, 0, 1);
    assert_near(motion_in_next_frame(stage), 0, 1e-3);
}

static void a_new_origin_moves_nothing(void **state)
{
    stage *stage = *state;
    ochre_get_attachment(stage->gfx, THE_FRAME, OCHRE_ATTACHMENT_MOTION);
    const props props = {stage};
    draw_one_mesh(&props, -2 * PIXEL, 2);
    assert_ok(ochre_frame_end(stage->gfx));
    ochre_set_origin(stage->gfx, &(ochre_dvec3){16, 0, 0});
    ochre_set_camera(stage->gfx, &(ochre_camera){{-16, 0, 5}, {-16, 0, 0}, .ortho_half_height = 1});
    draw_one_mesh(&props, -16, 2);
    assert_near(motion_in_next_frame(stage), 2, 1e-3);
    ochre_set_origin(stage->gfx, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(every_kind_of_draw_follows_its_id),
        stage_test(a_shared_id_a_gap_and_a_cut_give_no_motion),
        stage_test(a_new_origin_moves_nothing),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
