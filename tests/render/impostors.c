/* Impostors, against the meshes that they stand for. */
#include "support/gltf.h"
#include "support/scenery.h"

static ochre_impostor bake(stage *stage, const ochre_batch_item *parts, uint32_t count, uint32_t views)
{
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = parts;
    desc.part_count = count;
    desc.views = views;
    desc.pitch = 0;
    desc.distance = desc.fade = 0;
    ochre_impostor impostor;
    assert_ok(ochre_impostor_bake(stage->gfx, &desc, &impostor));
    return impostor;
}

static void look_from(stage *stage, float yaw, float pitch, float half_height)
{
    ochre_camera camera = ochre_camera_orbit(ochre_v3(0, 0, 0), yaw, pitch, 5);
    camera.ortho_half_height = half_height;
    ochre_set_camera(stage->gfx, &camera);
}

/* The three rings are at 0, 36 and 72 degrees. Only pixels on an outline may differ. */
static void looks_like_its_model_from_each_baked_direction(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = unlit_desc(BLUE);
    glass.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_batch_item parts[] = {
        {stage->cube, stage_unlit(stage, RED), placed_at(0.3f, 0, 0, 0.5f)},
        {stage->sphere, stage_unlit(stage, GREEN), placed_at(-0.2f, 0.3f, 0.3f, 0.6f)},
        {stage->cube, stage_material(stage, &glass), placed_at(0, -0.3f, -0.4f, 0.3f)},
    };
    ochre_impostor impostor = bake(stage, parts, 3, 8);
    parts[2].material = stage_unlit(stage, BLUE);
    for (int i = 0; i < 8; i++) {
        float yaw = OCHRE_PI / 4 * (float)(i + 1);
        look_from(stage, OCHRE_PI / 4 * (float)(2 * i), ochre_radians(36) * (float)(i % 3), 1);
        for (int part = 0; part < 3; part++)
            ochre_draw_mesh(stage->gfx, parts[part].mesh, parts[part].material,
                            ochre_mat4_mul(ochre_mat4_rotate(yaw, ochre_v3(0, 1, 0)), parts[part].world_from_mesh));
        stage_render(stage);
        ochre_image model = stage_keep_light(stage);
        ochre_draw_impostor(stage->gfx, impostor, ochre_v3(0, 0, 0), yaw, NULL);
        assert_renders_as(stage, &model, 0.5f, 40);
        ochre_image_free(&model);
    }
}

static void follows_the_sun_and_takes_a_tint(void **state)
{
    stage *stage = *state;
    ochre_material_desc rough = ochre_material_default();
    rough.roughness = 1;
    ochre_batch_item ball = {stage->sphere, stage_material(stage, &rough), placed_at(0, 0, 0, 1.6f)};
    ochre_impostor impostor = bake(stage, &ball, 1, 8);
    const ochre_vec3 suns[] = {{0.8f, 0, 0.6f}, {-0.8f, 0, 0.6f}, {0, 0.8f, 0.6f}};
    for (int i = 0; i < 3; i++) {
        ochre_light sun = white_sun(ochre_vec3_scale(suns[i], -1));
        sun.shadows = true;
        sun.shadow_size = 256;
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_impostor(stage->gfx, impostor, ochre_v3(0, 0, 0), 2, &(ochre_color){1, 0, 0, 1});
        stage_render(stage);
        for (int side = -1; side <= 1; side++) {
            ochre_vec3 normal = {0.5f * (float)side, 0.4f, 0};
            normal.z = sqrtf(1 - ochre_vec3_dot(normal, normal));
            ochre_color lit = stage_light_at(stage, ochre_vec3_scale(normal, 0.8f));
            assert_color(lit, fmaxf(ochre_vec3_dot(normal, suns[i]), 0), 0, 0, 0.06);
        }
    }
}

/* The sun is side on to the camera, where a card that faced the camera would cast nothing. */
static void casts_the_shadow_of_its_model(void **state)
{
    stage *stage = *state;
    ochre_batch_item ball = {stage->sphere, {0}, placed_at(0, 1, 0, 1)};
    ochre_impostor impostor = bake(stage, &ball, 1, 8);
    ochre_light sun = white_sun(ochre_v3(cosf(ochre_radians(36)), -sinf(ochre_radians(36)), 0));
    sun.shadows = true;
    sun.shadow_size = 512;
    ochre_add_light(stage->gfx, &sun);
    look_from(stage, 0, 1.2f, 3);
    ochre_draw_mesh(stage->gfx, stage->plane, (ochre_material){0}, placed_at(0, 0, 0, 8));
    ochre_draw_impostor(stage->gfx, impostor, ochre_v3(0, 0, 0), 0, NULL);
    stage_render(stage);
    /* An ellipse round x = 1.376, with half axes of 0.85 and 0.5. */
    const ochre_vec3 rim[] = {{0.85f, 0, 0}, {-0.85f, 0, 0}, {0, 0, 0.5f}, {0.6f, 0, -0.35f}};
    for (int i = 0; i < 4; i++) {
        ochre_vec3 middle = {1.376f, 0, 0};
        assert_near(stage_light_at(stage, ochre_vec3_add(middle, ochre_vec3_scale(rim[i], 0.8f))).r, 0, 0.01);
        assert_near(stage_light_at(stage, ochre_vec3_add(middle, ochre_vec3_scale(rim[i], 1.2f))).r, 0.588, 0.04);
    }
}

/* The model turns green once it is baked, so the colour tells which was drawn. */
static void a_forest_switches_each_tree_as_single_draws_do(void **state)
{
    stage *stage = *state;
    ochre_batch_item ball = {stage->sphere, stage_unlit(stage, RED), ochre_mat4_identity()};
    ochre_impostor impostor = bake(stage, &ball, 1, 4);
    ochre_material_desc green = unlit_desc(GREEN);
    assert_ok(ochre_material_update(stage->gfx, ball.material, &green));
    assert_ok(ochre_impostor_set_distance(stage->gfx, impostor, 5.9f));
    ochre_mat4 trees[100];
    for (int row = 0; row < 10; row++)
        for (int column = 0; column < 10; column++)
            trees[10 * row + column] = placed_at((float)column - 4.5f, 0, (float)row - 4.5f, 0.8f);
    ochre_forest forest;
    assert_ok(ochre_forest_create(stage->gfx, impostor, trees, 100, &forest));

    ochre_camera camera = {{1, 5, -1}, {1, 0, -1}, .ortho_half_height = 6.4f};
    ochre_set_camera(stage->gfx, &camera);
    for (int i = 0; i < 100; i++)
        ochre_draw_model_or_impostor(stage->gfx, impostor, trees[i]);
    stage_render(stage);
    for (int i = 0; i < 100; i++) {
        ochre_vec3 place = ochre_mat4_point(trees[i], ochre_v3(0, 0, 0));
        bool is_near = ochre_vec3_distance(place, camera.position) < 5.9f;
        assert_color(stage_light_at(stage, place), !is_near, is_near, 0, 0.01);
    }
    ochre_image singly = stage_keep_light(stage);
    ochre_draw_forest(stage->gfx, forest);
    assert_renders_as(stage, &singly, 0, 0);
    ochre_image_free(&singly);

    ochre_impostor_destroy(stage->gfx, impostor);
    ochre_draw_forest(stage->gfx, forest);
    ochre_forest_destroy(stage->gfx, forest);
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "forest's impostor");
}

/* A black ball, so all that shows is the layers' doing. */
static void keeps_the_layers_of_its_model(void **state)
{
    stage *stage = *state;
    ochre_material_desc velvet = ochre_material_default();
    velvet.base_color = (ochre_color){0, 0, 0, 1};
    velvet.specular_color = ochre_v3(0, 5, 0);
    velvet.sheen_color = ochre_v3(1, 0, 0);
    velvet.sheen_roughness = velvet.clearcoat_roughness = 0.6f;
    velvet.clearcoat = 1;
    velvet.diffuse_transmission = 0.5f;
    velvet.diffuse_transmission_color = ochre_v3(0, 0, 1);
    ochre_batch_item ball = {stage->sphere, stage_material(stage, &velvet), placed_at(0, 0, 0, 1.6f)};
    ochre_impostor impostor = bake(stage, &ball, 1, 4);
    assert_near(ochre_material_get(stage->gfx, ochre_impostor_material(stage->gfx, impostor))->clearcoat, 1, 0);
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    ochre_light sun = white_sun(ochre_v3(-1, -1, -1));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, ball.mesh, ball.material, ball.world_from_mesh);
    stage_render(stage);
    assert_true(stage_count_red(stage, 0.1f) > 1000);
    ochre_image model = stage_keep_light(stage);
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_impostor(stage->gfx, impostor, ochre_v3(0, 0, 0), 0, NULL);
    assert_renders_as(stage, &model, 0.03f, 160); /* the outline's length */
    ochre_image_free(&model);
}

/* A red card and a green model, which fills the view. It starts to fade at 6, and has gone at 10. */
static void fades_from_its_model_with_no_gaps(void **state)
{
    stage *stage = *state;
    ochre_batch_item box = {stage->cube, stage_unlit(stage, RED), placed_at(0, 0, 0, 2.5f)};
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = &box;
    desc.part_count = 1;
    desc.pitch = 0;
    desc.distance = 10;
    desc.fade = 0.4f;
    ochre_impostor impostor;
    assert_ok(ochre_impostor_bake(stage->gfx, &desc, &impostor));
    ochre_material_desc green = unlit_desc(GREEN);
    assert_ok(ochre_material_update(stage->gfx, box.material, &green));
    for (int step = 0; step <= 4; step++) {
        ochre_set_camera(stage->gfx, &(ochre_camera){{0, 0, 6 + (float)step}, .ortho_half_height = 1});
        ochre_draw_model_or_impostor(stage->gfx, impostor, ochre_mat4_identity());
        stage_render(stage);
        assert_near(stage_count_red(stage, 0.5f) / 4096.0, step / 4.0, 0.01);
        for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
            ochre_color light = stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE);
            assert_near(light.r + light.g, 1, 0.01);
        }
    }
}

/* The triangle covers half of a unit square, which is 32 pixels across. */
static void bakes_a_model_with_its_emission(void **state)
{
    stage *stage = *state;
    void *file;
    assert_int_equal(test_gltf_begin(&file), 0);
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(file, ONE_PRIMITIVE("", ",'material':0") ",'materials':[{'emissiveFactor':[0.5,0,0]}]"));
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.pitch = 0;
    desc.distance = 1;
    assert_ok(ochre_model_create(stage->gfx, ((test_gltf *)file)->asset, &desc.model));
    ochre_impostor impostor;
    assert_ok(ochre_impostor_bake(stage->gfx, &desc, &impostor));
    ochre_model_destroy(stage->gfx, desc.model);
    assert_int_equal(test_gltf_end(&file), 0);

    ochre_draw_model_or_impostor(stage->gfx, impostor, placed_at(-0.5f, -0.51f, 0, 1));
    stage_render(stage);
    assert_color(stage_color_at(stage, -0.3f, -0.3f), 0.5, 0, 0, 0.01);
    assert_near(stage_count_red(stage, 0.25f), 512, 32);
}

static void refuses_bad_input_and_keeps_the_frame(void **state)
{
    stage *stage = *state;
    ochre_impostor_desc good = ochre_impostor_default();
    good.parts = &(ochre_batch_item){stage->cube, {0}, ochre_mat4_identity()};
    good.part_count = 1;
    ochre_impostor_desc bad[] = {{.struct_size = 0}, good, good, good, good, good};
    bad[1].views = 33;
    bad[2].pitch = 2;
    bad[3].part_count = 0;
    bad[4].model.id = 99;
    const char *words[] = {"ochre_impostor_default", "views", "pitch", "nothing to bake", "model"};
    ochre_light sun = white_sun(ochre_v3(0, 0, -1));
    ochre_add_light(stage->gfx, &sun);
    ochre_draw_mesh(stage->gfx, stage->quad, (ochre_material){0}, placed_at(0, 0, -1, 0.5f));
    for (int i = 0; i < 5; i++) {
        ochre_impostor impostor;
        assert_int_equal(ochre_impostor_bake(stage->gfx, &bad[i], &impostor), OCHRE_ERROR_ARGUMENT);
        assert_logged(&stage->host, words[i]);
    }
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 16 * 16);
}

static void a_bake_keeps_the_2d_that_is_queued(void **state)
{
    stage *stage = *state;
    ochre_draw_rect(stage->gfx, (ochre_rect){0, 0, 4, 4}, RED);
    bake(stage, &(ochre_batch_item){stage->cube, {0}, ochre_mat4_identity()}, 1, 1);
    stage_render(stage);
    assert_int_equal(stage_pixel(stage, 1, 1)[0], 255);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(looks_like_its_model_from_each_baked_direction),
        stage_test(follows_the_sun_and_takes_a_tint),
        stage_test(casts_the_shadow_of_its_model),
        stage_test(a_forest_switches_each_tree_as_single_draws_do),
        stage_test(keeps_the_layers_of_its_model),
        stage_test(fades_from_its_model_with_no_gaps),
        stage_test(bakes_a_model_with_its_emission),
        stage_test(refuses_bad_input_and_keeps_the_frame),
        stage_test(a_bake_keeps_the_2d_that_is_queued),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
