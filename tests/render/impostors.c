/* Impostors, against the meshes that they stand for. */
#include "support/gltf.h"
#include "support/scenery.h"

static ochre_impostor bake(stage *stage, const ochre_batch_item *parts, uint32_t count, uint32_t views)
{
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = parts;
    desc.part_count = count;
    desc.views = views;
    desc.rings = 3;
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

static void a_card_glows_as_brightly_as_its_model(void **state)
{
    stage *stage = *state;
    ochre_material_desc lamp = matte_desc();
    lamp.emissive = ochre_v3(1, 0.25f, 0);
    lamp.emissive_strength = 12;
    const ochre_batch_item bulb = {stage->cube, stage_material(stage, &lamp), ochre_mat4_identity()};
    ochre_draw_impostor(stage->gfx, bake(stage, &bulb, 1, 1), ochre_v3(0, 0, 0), 0, NULL);
    stage_render(stage);
    assert_color(stage_color_at(stage, 0, 0), 12, 3, 0, 0.05);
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

/* A cone of 120 drooping boughs, 14 high, round the origin. */
static ochre_batch_item make_conifer(stage *stage)
{
    ochre_geometry bough = {0};
    ochre_geometry tree = {0};
    assert_ok(ochre_geometry_cone(4, &bough));
    uint32_t seed = 3;
    for (int i = 0; i < 120; i++) {
        float rise = (float)i / 120;
        float length = (3.8f - 3.2f * rise) * (0.7f + 0.4f * test_random(&seed));
        ochre_quat droop = ochre_quat_euler(2.4f * (float)i, 1.7f + 0.5f * test_random(&seed), 0);
        ochre_vec3 middle = ochre_quat_rotate(droop, ochre_v3(0, length / 2, 0));
        middle.y += 12 * rise - 5;
        ochre_vec3 size = {0.6f * length, length, 0.3f * length};
        assert_ok(ochre_geometry_append(&tree, &bough, ochre_mat4_trs(middle, droop, size)));
    }
    ochre_geometry_free(&bough);
    ochre_material_desc needles = ochre_material_default();
    needles.base_color = (ochre_color){0.05f, 0.12f, 0.03f, 1};
    needles.roughness = 0.9f;
    return (ochre_batch_item){stage_mesh(stage, &tree), stage_material(stage, &needles), ochre_mat4_identity()};
}

/* A dark ground, and a blue sky that is much brighter and warmer on one side. */
static ochre_environment make_evening(stage *stage)
{
    ochre_color texels[8][16];
    for (int row = 0; row < 8; row++)
        for (int column = 0; column < 16; column++) {
            ochre_color sky = column < 4 && row > 1 ? (ochre_color){8, 5, 3, 1} : (ochre_color){0.3f, 0.5f, 1, 1};
            texels[row][column] = row < 4 ? sky : (ochre_color){0.05f, 0.05f, 0.02f, 1};
        }
    ochre_environment evening;
    assert_ok(ochre_environment_create(stage->gfx, &(ochre_image){16, 8, OCHRE_RGBA32F, .pixels = texels},
                                       &(ochre_environment_desc){.size = 16, .keep_sun = true}, &evening));
    return evening;
}

/* Of what covers a transparent background. */
static ochre_vec3 mean_color(const stage *stage)
{
    ochre_vec4 sum = {0};
    for (uint32_t i = 0; i < stage->light.width * stage->light.height; i++)
        sum = ochre_vec4_add(sum, ((const ochre_vec4 *)stage->light.pixels)[i]);
    assert_true(sum.w > 100);
    return ochre_v3(sum.x / sum.w, sum.y / sum.w, sum.z / sum.w);
}

/* A row of nine, turned so that they show baked views and those between, from all round. */
static void compare_with_conifers(stage *stage, const ochre_light *sun)
{
    ochre_batch_item tree = make_conifer(stage);
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = &tree;
    desc.part_count = 1;
    ochre_impostor impostor;
    assert_ok(ochre_impostor_bake(stage->gfx, &desc, &impostor));
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = (ochre_color){0};
    view.occlusion = ochre_view_default().occlusion;
    ochre_set_view(stage->gfx, &view);
    assert_ok(ochre_resize(stage->gfx, 9 * STAGE_SIDE, STAGE_SIDE));
    const float pitches[] = {0.1f, 0.3f, 0, 0.6f, 0.2f};
    for (int side = 0; side < 5; side++) {
        float yaw = 2 * OCHRE_PI * (float)side / 5;
        ochre_camera camera = ochre_camera_orbit(ochre_v3(0, 0, 0), yaw, pitches[side], 300);
        camera.fov_y = 0.057f;
        ochre_set_camera(stage->gfx, &camera);
        ochre_vec3 means[2];
        for (int is_card = 0; is_card < 2; is_card++) {
            assert_ok(ochre_impostor_set_distance(stage->gfx, impostor, is_card ? 0 : 1000));
            if (sun) ochre_add_light(stage->gfx, sun);
            for (int i = -4; i <= 4; i++) {
                ochre_vec3 place = ochre_vec3_scale(ochre_v3(cosf(yaw), 0, -sinf(yaw)), 17 * (float)i);
                ochre_draw_model_or_impostor(
                    stage->gfx, impostor,
                    ochre_mat4_trs(place, ochre_quat_euler(2.4f * (float)i, 0, 0), ochre_v3(1, 1, 1)));
            }
            stage_render(stage);
            means[is_card] = mean_color(stage);
        }
        assert_near(means[1].x / means[0].x, 1, 0.1);
        assert_near(means[1].y / means[0].y, 1, 0.1);
        assert_near(means[1].z / means[0].z, 1, 0.1);
    }
}

static void a_tree_keeps_its_mean_color_under_a_sun_with_shadows(void **state)
{
    ochre_light sun = white_sun(ochre_v3(0.66f, -0.56f, -0.5f));
    sun.shadows = true;
    sun.shadow_size = 1024;
    compare_with_conifers(*state, &sun);
}

static void a_tree_keeps_its_mean_color_in_ambient_light(void **state)
{
    stage *stage = *state;
    ochre_set_ambient(stage->gfx, ochre_v3(1, 1, 1));
    compare_with_conifers(stage, NULL);
}

static void a_tree_keeps_its_mean_color_under_a_panorama(void **state)
{
    stage *stage = *state;
    ochre_set_environment(stage->gfx, make_evening(stage), 1, 0);
    compare_with_conifers(stage, NULL);
}

/* A box whose front is red, whose right is green and whose top is blue. The four views of the lower ring are 90 degrees
 * apart, the upper ring is at 60, and a fade takes the middle half of the way. The upper view's middle shows the top.
 */
static void fades_between_views_with_no_gaps(void **state)
{
    stage *stage = *state;
    const ochre_batch_item faces[] = {
        {stage->cube, stage_unlit(stage, RED), stretched(ochre_v3(0, 0, 0), ochre_v3(2, 2, 2.02f))},
        {stage->cube, stage_unlit(stage, GREEN), stretched(ochre_v3(0, 0, 0), ochre_v3(2.02f, 2, 2))},
        {stage->cube, stage_unlit(stage, BLUE), stretched(ochre_v3(0, 0, 0), ochre_v3(2, 2.02f, 2))},
    };
    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = faces;
    desc.part_count = 3;
    desc.views = 4;
    desc.rings = 2;
    desc.pitch = 0;
    ochre_impostor impostor;
    assert_ok(ochre_impostor_bake(stage->gfx, &desc, &impostor));
    const struct {
        float yaw, pitch, green, blue;
    } cases[] = {{20, 10, 0, 0},         {33.75f, 0, 0.25f, 0}, {45, 0, 0.5f, 0},          {70, 0, 1, 0},
                 {-33.75f, 0, 0.25f, 0}, {0, 37.5f, 0, 0.75f},  {45, 22.5f, 0.375f, 0.25f}};
    ochre_view view = ochre_get_view(stage->gfx);
    view.background = (ochre_color){0};
    ochre_set_view(stage->gfx, &view);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        look_from(stage, ochre_radians(cases[i].yaw), ochre_radians(cases[i].pitch), 0.3f);
        ochre_draw_impostor(stage->gfx, impostor, ochre_v3(0, 0, 0), 0, NULL);
        stage_render(stage);
        ochre_vec3 mean = mean_color(stage);
        assert_near(mean.y, cases[i].green, 0.02);
        assert_near(mean.z, cases[i].blue, 0.02);
        for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++) {
            ochre_color light = stage_light(stage, pixel % STAGE_SIDE, pixel / STAGE_SIDE);
            assert_near(light.r + light.g + light.b, 1, 0.01);
        }
    }
}

/* A small ball is 0.8 towards the sun from a wall, which faces the camera. The sun is 45 degrees to the right. */
static void one_part_shades_another(void **state)
{
    stage *stage = *state;
    ochre_material matte = stage_matte(stage);
    const ochre_batch_item parts[] = {{stage->cube, matte, stretched(ochre_v3(0, 0, -0.05f), ochre_v3(2, 2, 0.1f))},
                                      {stage->sphere, matte, placed_at(0.4f, 0.3f, 0.8f, 0.6f)}};
    ochre_impostor impostor = bake(stage, parts, 2, 8);
    ochre_light sun = white_sun(ochre_v3(-1, 0, -1));
    sun.shadow_size = 512;
    sun.shadow_lightness = 0.25f;
    for (int shadows = 0; shadows < 2; shadows++) {
        sun.shadows = shadows;
        ochre_add_light(stage->gfx, &sun);
        ochre_draw_impostor(stage->gfx, impostor, ochre_v3(0, 0, 0), 0, NULL);
        stage_render(stage);
        /* An ellipse round (-0.4, 0.3), with half axes of 0.42 and 0.3. */
        const ochre_vec2 rim[] = {{-0.42f, 0}, {0, 0.3f}, {0.3f, -0.21f}};
        for (int i = 0; i < 3; i++) {
            assert_near(stage_red_at(stage, -0.4f + 0.7f * rim[i].x, 0.3f + 0.7f * rim[i].y), shadows ? 0.177 : 0.707,
                        0.02);
            assert_near(stage_red_at(stage, -0.4f + 1.25f * rim[i].x, 0.3f + 1.25f * rim[i].y), 0.707, 0.02);
        }
    }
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
        stage_test(fades_between_views_with_no_gaps),
        stage_test(one_part_shades_another),
        stage_test(a_tree_keeps_its_mean_color_under_a_sun_with_shadows),
        stage_test(a_tree_keeps_its_mean_color_in_ambient_light),
        stage_test(a_tree_keeps_its_mean_color_under_a_panorama),
        stage_test(bakes_a_model_with_its_emission),
        stage_test(a_card_glows_as_brightly_as_its_model),
        stage_test(refuses_bad_input_and_keeps_the_frame),
        stage_test(a_bake_keeps_the_2d_that_is_queued),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
