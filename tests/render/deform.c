/* Skinning and morphs, against geometry that is posed on the CPU. */
#include "base/common.h"
#include "support/scenery.h"
#include "support/vectors.h"

#include <stdlib.h>

enum {
    JOINTS = 1500,
    TARGETS = 80,
    MAX_VERTICES = 300,
};

typedef struct figure {
    ochre_geometry geometry; /* points into the rest */
    ochre_geometry ball;
    uint16_t joints[MAX_VERTICES * OCHRE_MAX_INFLUENCES];
    float weights[MAX_VERTICES * OCHRE_MAX_INFLUENCES];
    ochre_morph_target targets[TARGETS];
    ochre_vec3 offsets[TARGETS][3][MAX_VERTICES];
    ochre_mat4 matrices[JOINTS];
    float morph_weights[TARGETS];
} figure;

static void add_skin(figure *figure, uint32_t influences, uint32_t *seed)
{
    for (uint32_t vertex = 0; influences && vertex < figure->ball.vertex_count; vertex++) {
        float *weights = &figure->weights[vertex * influences];
        float sum = 0;
        for (uint32_t i = 0; i < influences; i++) {
            figure->joints[vertex * influences + i] = (uint16_t)(JOINTS - 1 - (vertex * influences + i) * 7 % JOINTS);
            sum += weights[i] = 0.2f + test_random(seed);
        }
        for (uint32_t i = 0; i < influences; i++)
            weights[i] *= 0.98f / sum;
    }
    for (int joint = 0; joint < JOINTS; joint++) {
        ochre_vec3 turn = ochre_vec3_scale(test_random_vec3(seed), 0.1f);
        figure->matrices[joint] = ochre_mat4_trs(ochre_vec3_scale(test_random_vec3(seed), 0.05f),
                                                 ochre_quat_euler(1 + turn.x, turn.y, turn.z), ochre_v3(1, 1.4f, 1));
    }
    figure->geometry.influence_count = influences;
    figure->geometry.joints = influences ? figure->joints : NULL;
    figure->geometry.weights = influences ? figure->weights : NULL;
}

static figure *make_figure(uint32_t influences, uint32_t targets)
{
    figure *figure = calloc(1, sizeof *figure);
    if (!figure) abort();
    assert_ok(ochre_geometry_sphere(10, 16, &figure->ball));
    assert_ok(ochre_geometry_generate_tangents(&figure->ball, 0));
    assert_true(figure->ball.vertex_count <= MAX_VERTICES);
    figure->geometry = figure->ball;
    figure->geometry.owned = false;
    uint32_t seed = 11;
    add_skin(figure, influences, &seed);
    for (uint32_t target = 0; target < targets; target++) {
        ochre_vec3(*offsets)[MAX_VERTICES] = figure->offsets[target];
        for (int i = 0; i < 3 * MAX_VERTICES; i++)
            offsets[i % 3][i / 3] = ochre_vec3_scale(test_random_vec3(&seed), i % 3 ? 0.05f : 0.01f);
        figure->targets[target] = (ochre_morph_target){offsets[0], offsets[1], offsets[2]};
        figure->morph_weights[target] = target % 5 ? 2 * test_random(&seed) - 1 : 0;
    }
    figure->geometry.morphs = figure->targets;
    figure->geometry.morph_count = targets;
    return figure;
}

static void free_figure(figure *figure)
{
    ochre_geometry_free(&figure->ball);
    free(figure);
}

/* As the glTF specification has it. */
static void pose_vertex(const figure *figure, uint32_t vertex, ochre_geometry *posed)
{
    ochre_vec4 *tangent = &posed->tangents[vertex];
    ochre_vec3 parts[] = {posed->positions[vertex], posed->normals[vertex], {tangent->x, tangent->y, tangent->z}};
    for (uint32_t target = 0; target < figure->geometry.morph_count; target++)
        for (int i = 0; i < 3; i++)
            parts[i] = ochre_vec3_add(
                parts[i], ochre_vec3_scale(figure->offsets[target][i][vertex], figure->morph_weights[target]));
    uint32_t influences = figure->geometry.influence_count;
    ochre_mat4 skin = influences ? (ochre_mat4){0} : ochre_mat4_identity();
    for (uint32_t i = vertex * influences; i < (vertex + 1) * influences; i++)
        for (int cell = 0; cell < 16; cell++)
            skin.m[cell] += figure->weights[i] / 0.98f * figure->matrices[figure->joints[i]].m[cell];
    posed->positions[vertex] = ochre_mat4_point(skin, parts[0]);
    posed->normals[vertex] = ochre_vec3_normalize(ochre_mat4_direction(ochre_mat4_for_normals(skin), parts[1]));
    ochre_vec3 along = ochre_vec3_normalize(ochre_mat4_direction(skin, parts[2]));
    *tangent = ochre_v4(along.x, along.y, along.z, tangent->w);
}

static ochre_draw_options pose_of(const figure *figure)
{
    return (ochre_draw_options){.joints = figure->matrices,
                                .joint_count = JOINTS,
                                .morph_weights = figure->morph_weights,
                                .morph_weight_count = TARGETS};
}

/* Twice, so that two poses share the frame, with a normal map and a wall for the shadow. */
static void draw_twice(stage *stage, ochre_mesh mesh, const ochre_draw_options *options)
{
    ochre_material_desc desc = matte_desc();
    desc.double_sided = true; /* the poses tear the ball open along its seam */
    desc.maps[OCHRE_MAP_NORMAL].texture = stage_texture(stage, 1, 1, (uint8_t[]){190, 128, 238, 255}, true);
    ochre_material paint = stage_material(stage, &desc);
    ochre_light sun = white_sun(ochre_v3(0, -0.5f, -1));
    ochre_add_light(stage->gfx, &sun);
    ochre_add_light(stage->gfx, &(ochre_light){OCHRE_LIGHT_SPOT, {0, 9, 0}, {0, 0, 3}, {0, 0, -1}, 9, .shadows = true});
    ochre_draw_mesh_with(stage->gfx, mesh, paint, placed_at(-0.5f, 0, 0, 1), options);
    ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(0, 0, -1, 2));
    ochre_draw_mesh_with(stage->gfx, mesh, paint, placed_at(0.5f, 0, 0, -0.7f), options);
}

static void poses_match_the_cpu(void **state)
{
    stage *stage = *state;
    const uint32_t cases[][2] = {{1, 0}, {4, 0}, {9, 0}, {0, TARGETS}, {OCHRE_MAX_INFLUENCES, TARGETS}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        figure *figure = make_figure(cases[i][0], cases[i][1]);
        ochre_geometry posed = {0};
        assert_ok(ochre_geometry_copy(&figure->ball, &posed));
        for (uint32_t vertex = 0; vertex < posed.vertex_count; vertex++)
            pose_vertex(figure, vertex, &posed);
        draw_twice(stage, stage_mesh(stage, &posed), NULL);
        stage_render(stage);
        ochre_image expected = stage_keep_light(stage);

        ochre_mesh mesh = stage_mesh(stage, &figure->geometry);
        ochre_draw_options options = pose_of(figure);
        draw_twice(stage, mesh, &options);
        assert_renders_as(stage, &expected, 0.01f, 4);
        draw_twice(stage, mesh, NULL);
        stage_render(stage);
        assert_true(stage_count_differences(stage, &expected, 0.01f) > 300);
        ochre_image_free(&expected);
        free_figure(figure);
    }
}

static void draw_patterned(stage *stage, ochre_mesh mesh, float x, const float *weights)
{
    ochre_material_desc desc = ochre_material_default();
    desc.unlit = true;
    desc.maps[OCHRE_MAP_BASE_COLOR].texture =
        stage_texture(stage, 2, 1, (uint8_t[]){255, 60, 60, 255, 60, 255, 255, 255}, true);
    desc.maps[OCHRE_MAP_BASE_COLOR].uv_set = 2;
    ochre_draw_mesh_with(stage->gfx, mesh, stage_material(stage, &desc), placed_at(x, 0, 0, 0.9f),
                         &(ochre_draw_options){.morph_weights = weights, .morph_weight_count = weights ? 2 : 0});
}

static void colours_and_uvs_morph_as_on_the_cpu(void **state)
{
    stage *stage = *state;
    static const float WEIGHTS[2][2] = {{0.5f, 1}, {1, -0.5f}};
    ochre_color tints[] = {{-0.5f, 0, 0, 0}, {0, -0.75f, 0, 0}, {0, 0, -1, 0}, {-0.25f, -0.25f, 0, 0}};
    ochre_vec2 slides[] = {{0.5f, 0}, {0.25f, 0}, {0.75f, 0}, {0.5f, 0}};
    ochre_geometry square = {0};
    assert_ok(ochre_geometry_quad(&square));
    assert_ok(ochre_geometry_fill_color(&square, (ochre_color){1, 1, 1, 1}));
    assert_ok(ochre_geometry_add_uvs(&square, 2));
    ochre_geometry morphed = square;
    morphed.owned = false;
    morphed.morphs = (ochre_morph_target[]){{.colors = tints}, {.uvs[2] = slides}};
    morphed.morph_count = 2;
    ochre_mesh mesh = stage_mesh(stage, &morphed);

    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 4; i++) {
            float weight = WEIGHTS[side][0];
            square.colors[i] =
                (ochre_color){1 + weight * tints[i].r, 1 + weight * tints[i].g, 1 + weight * tints[i].b, 1};
            square.uvs[2][i] = ochre_vec2_scale(slides[i], WEIGHTS[side][1]);
        }
        ochre_geometry posed = {0};
        assert_ok(ochre_geometry_copy(&square, &posed));
        draw_patterned(stage, stage_mesh(stage, &posed), (float)side - 0.5f, NULL);
    }
    stage_render(stage);
    ochre_image expected = stage_keep_light(stage);
    for (int side = 0; side < 2; side++)
        draw_patterned(stage, mesh, (float)side - 0.5f, WEIGHTS[side]);
    assert_renders_as(stage, &expected, 0.002f, 0);
    for (int side = 0; side < 2; side++)
        draw_patterned(stage, mesh, (float)side - 0.5f, NULL);
    stage_render(stage);
    assert_true(stage_count_differences(stage, &expected, 0.01f) > 300);
    ochre_image_free(&expected);
    ochre_geometry_free(&square);
}

/* A square of 16 pixels that rests far out of sight, facing away. Its morph target moves it 50 towards the view. */
static ochre_mesh limb_mesh(stage *stage)
{
    ochre_vec3 corners[] = {{50.25f, -0.25f, 0}, {49.75f, -0.25f, 0}, {49.75f, 0.25f, 0}, {50.25f, 0.25f, 0}};
    ochre_vec3 offsets[] = {{-50, 0, 0}, {-50, 0, 0}, {-50, 0, 0}, {-50, 0, 0}};
    return stage_mesh(stage, &(ochre_geometry){.vertex_count = 4,
                                               .positions = corners,
                                               .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
                                               .index_count = 6,
                                               .influence_count = 1,
                                               .joints = (uint16_t[]){1, 1, 1, 1},
                                               .weights = (float[]){1, 1, 1, 1},
                                               .morphs = &(ochre_morph_target){offsets},
                                               .morph_count = 1});
}

static void a_limb_that_swings_into_view_is_drawn(void **state)
{
    stage *stage = *state;
    ochre_mesh limb = limb_mesh(stage);
    ochre_material paint = stage_unlit(stage, RED);
    ochre_mat4 turn = ochre_mat4_rotate(OCHRE_PI, ochre_v3(0, 1, 0));
    ochre_mat4 joints[] = {{{0}}, ochre_mat4_mul(placed_at(49.5f, 0, 0, 1), turn)};
    ochre_draw_options options = {.joints = joints, .joint_count = 2, .previous_joints = (ochre_mat4[]){turn, turn}};
    ochre_draw_mesh_with(stage->gfx, limb, paint, ochre_mat4_identity(), &options);
    /* The first pose was copied. */
    joints[1] = ochre_mat4_mul(placed_at(0.5f, 0, 0, 1), turn);
    options.morph_weights = (float[]){1};
    options.morph_weight_count = 1;
    ochre_draw_mesh_with(stage->gfx, limb, paint, ochre_mat4_identity(), &options);
    options.joints = NULL;
    ochre_draw_mesh_with(stage->gfx, limb, paint, turn, &options);
    ochre_draw_mesh(stage->gfx, limb, paint, turn);
    ochre_mesh_destroy(stage->gfx, limb);
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 3 * 16 * 16);
    assert_int_equal(ochre_get_stats(stage->gfx).instances_drawn, 3);
}

/* The upper limb slides by its joint and its morph together, or by its transform; the lower one stands still. */
static void draw_sliding_limb(stage *stage, ochre_mesh limb, ochre_material paint, bool by_pose)
{
    ochre_mat4 turn = ochre_mat4_rotate(OCHRE_PI, ochre_v3(0, 1, 0));
    ochre_draw_options options = {
        .joints = (ochre_mat4[]){turn, turn}, .joint_count = 2, .morph_weights = (float[]){1}, .morph_weight_count = 1};
    ochre_draw_mesh_with(stage->gfx, limb, paint, placed_at(0, -0.5f, 0, 1), &options);

    ochre_mat4 last_joints[] = {turn, ochre_mat4_mul(placed_at(-0.125f, 0, 0, 1), turn)};
    ochre_mat4 last_place = placed_at(-0.375f, 0.5f, 0, 1);
    float last_weight = 1 - 0.25f / 50;
    options.previous_joints = by_pose ? last_joints : NULL;
    options.previous_morph_weights = by_pose ? &last_weight : NULL;
    options.previous_world_from_mesh = by_pose ? NULL : &last_place;
    ochre_draw_mesh_with(stage->gfx, limb, paint, placed_at(0, 0.5f, 0, 1), &options);
}

static void a_changed_pose_blurs_as_a_moved_mesh_does(void **state)
{
    stage *stage = *state;
    ochre_mesh limb = limb_mesh(stage);
    ochre_material paint = stage_unlit(stage, RED);
    draw_sliding_limb(stage, limb, paint, true);
    stage_render(stage);
    ochre_image sharp = stage_keep_light(stage);

    /* The view is set after the draws, which must not lose their previous poses. */
    draw_sliding_limb(stage, limb, paint, true);
    ochre_view view = ochre_get_view(stage->gfx);
    view.motion_blur.strength = 1;
    ochre_set_view(stage->gfx, &view);
    stage_render(stage);
    assert_true(stage_count_differences(stage, &sharp, 0.05f) > 100);
    ochre_image posed = stage_keep_light(stage);

    draw_sliding_limb(stage, limb, paint, false);
    stage_render(stage);
    assert_true(stage_count_differences(stage, &posed, 0.05f) <= 4);

    ochre_set_draw_mode(stage->gfx, &(ochre_draw_mode){.layer = 1});
    draw_sliding_limb(stage, limb, paint, true);
    stage_render(stage);
    assert_int_equal(stage_count_differences(stage, &posed, 0.05f), 0);
    ochre_image_free(&sharp);
    ochre_image_free(&posed);
}

/* The two poses differ only in the signs of two numbers in a row. */
static void a_mirrored_pose_redraws_the_shadow(void **state)
{
    stage *stage = *state;
    ochre_mesh limb = limb_mesh(stage);
    ochre_material paint = stage_matte(stage);
    for (int side = -1; side <= 1; side += 2) {
        ochre_mat4 joints[] = {{{0}}, placed_at(0.5f * (float)side, 0, 0, 1)};
        joints[1].m[4] = 0.5f * (float)side;
        ochre_draw_options options = {
            .joints = joints, .joint_count = 2, .morph_weights = (float[]){1}, .morph_weight_count = 1};
        ochre_draw_mesh_with(stage->gfx, limb, paint, ochre_mat4_identity(), &options);
        ochre_add_light(stage->gfx,
                        &(ochre_light){OCHRE_LIGHT_SPOT, {1, 1, 1}, {0, 0, 3}, {0, 0, -1}, 9, .shadows = true});
        stage_render(stage);
        assert_int_equal(ochre_get_stats(stage->gfx).shadow_redraws, 1);
    }
}

static void bad_poses_are_reported(void **state)
{
    stage *stage = *state;
    ochre_mesh limb = limb_mesh(stage);
    ochre_mat4 joints[] = {ochre_mat4_identity(), placed_at(0, NAN, 0, 1)};
    const struct {
        ochre_draw_options options;
        const char *words;
    } cases[] = {
        {{.joints = joints, .joint_count = 1}, "too few"},
        {{.joints = joints, .joint_count = 2}, "not finite"},
        {{.morph_weights = (float[]){INFINITY}, .morph_weight_count = 1}, "not finite"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_draw_mesh_with(stage->gfx, limb, (ochre_material){0}, ochre_mat4_identity(), &cases[i].options);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(poses_match_the_cpu),
        stage_test(colours_and_uvs_morph_as_on_the_cpu),
        stage_test(a_limb_that_swings_into_view_is_drawn),
        stage_test(a_changed_pose_blurs_as_a_moved_mesh_does),
        stage_test(a_mirrored_pose_redraws_the_shadow),
        stage_test(bad_poses_are_reported),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
