/* Inputs that must give the picture of a simpler twin. */
#include "base/common.h"
#include "support/stage.h"

#include <math.h>
#include <stdio.h>

#define V ochre_v3

static const ochre_material PLAIN;

static ochre_image render_and_keep(stage *stage)
{
    stage_render(stage);
    return stage_keep_light(stage);
}

static uint32_t differences_from(stage *stage, ochre_image twin, float tolerance)
{
    stage_render(stage);
    uint32_t differences = stage_count_differences(stage, &twin, tolerance);
    ochre_image_free(&twin);
    return differences;
}

static void add_sun(stage *stage, ochre_vec3 direction, float strength)
{
    ochre_add_light(stage->gfx,
                    &(ochre_light){.color = {strength, strength, strength}, .direction = direction, .shadows = true});
}

static ochre_material_desc amber(void)
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = (ochre_color){1, 0.7f, 0.5f, 1};
    desc.roughness = 0;
    desc.transmission = 1;
    desc.thickness = 1;
    desc.attenuation_color = V(0.9f, 0.5f, 0.2f);
    desc.attenuation_distance = 1;
    return desc;
}

static void draw_white_wall(stage *stage)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){1, 1, 1, 1}), placed_at(0, 0, -2, 4));
}

static void double_sided_glass_with_a_volume_is_tinted_once(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = amber();
    draw_white_wall(stage);
    ochre_draw_mesh(stage->gfx, stage->cube, stage_material(stage, &desc), ochre_mat4_identity());
    ochre_image one_sided = render_and_keep(stage);
    desc.double_sided = true;
    draw_white_wall(stage);
    ochre_draw_mesh(stage->gfx, stage->cube, stage_material(stage, &desc), ochre_mat4_identity());
    assert_int_equal(differences_from(stage, one_sided, 0), 0);
}

static void a_skin_follows_a_skeleton_that_mirrors_and_scales(void **state)
{
    stage *stage = *state;
    ochre_geometry ball = {0};
    assert_ok(ochre_geometry_sphere(8, 16, &ball));
    assert_ok(ochre_geometry_generate_tangents(&ball, 0));
    uint16_t joints[256] = {0};
    float weights[256];
    assert_true(ball.vertex_count <= COUNT_OF(weights));
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        weights[i] = 1;
    ochre_geometry skinned = ball;
    skinned.influence_count = 1;
    skinned.joints = joints;
    skinned.weights = weights;
    ochre_mesh mesh;
    assert_ok(ochre_mesh_create(stage->gfx, &skinned, &mesh));
    ochre_geometry_free(&ball);

    ochre_material_desc descs[] = {matte_desc(), amber()};
    descs[0].maps[OCHRE_MAP_NORMAL].texture = stage_texture(stage, 1, 1, (uint8_t[]){160, 190, 230, 255}, true);
    const ochre_mat4 mirror = ochre_mat4_scale(V(-1.7f, 1.7f, 1.7f));
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        ochre_material material = stage_material(stage, &descs[i]);
        draw_white_wall(stage);
        add_sun(stage, V(-0.3f, -0.4f, -1), 2);
        ochre_draw_mesh(stage->gfx, mesh, material, mirror);
        ochre_image rigid = render_and_keep(stage);
        draw_white_wall(stage);
        add_sun(stage, V(-0.3f, -0.4f, -1), 2);
        ochre_draw_mesh_with(stage->gfx, mesh, material, ochre_mat4_identity(),
                             &(ochre_draw_options){.joints = &mirror, .joint_count = 1});
        assert_int_equal(differences_from(stage, rigid, 0.02f), 0);
    }
}

/* The pane lies outside the view, and shades the wall's left and right halves with its own. */
static void assert_pane_shades(stage *stage, const ochre_material_desc *desc, bool left, bool right)
{
    ochre_material_desc wall = matte_desc();
    add_sun(stage, V(0, -1, -1), OCHRE_PI * sqrtf(2));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &wall), placed_at(0, 0, 0, 2));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, desc), placed_at(0, 3, 3, 2));
    stage_render(stage);
    assert_near(stage_light_at(stage, V(-0.5f, 0, 0)).r, left ? 0 : 1, 0.01);
    assert_near(stage_light_at(stage, V(0.5f, 0, 0)).r, right ? 0 : 1, 0.01);
}

static void the_opaque_parts_of_glass_cast_shadows(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = ochre_material_default();
    desc.transmission = 1;
    assert_pane_shades(stage, &desc, false, false);
    const ochre_map halves = {stage_texture(stage, 2, 1, (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255}, true),
                              .filter = OCHRE_FILTER_NEAREST, .transform.scale = {1, 1}};
    desc.maps[OCHRE_MAP_TRANSMISSION] = halves;
    assert_pane_shades(stage, &desc, true, false);

    desc.maps[OCHRE_MAP_TRANSMISSION].texture.id = 0;
    desc.metallic = 1;
    assert_pane_shades(stage, &desc, true, true);
    desc.maps[OCHRE_MAP_METALLIC_ROUGHNESS] = halves;
    assert_pane_shades(stage, &desc, false, true);

    desc = ochre_material_default();
    desc.transmission = 1;
    const char *source =
        "void ochre_edit_surface(ochre_point p, inout ochre_surface s) { s.transmission = step(p.uv.x, 0.5); }";
    assert_ok(ochre_shader_create(stage->gfx, &(ochre_shader_desc){.source = source}, &desc.shader));
    assert_pane_shades(stage, &desc, false, true);
}

static void many_suns_add_up(void **state)
{
    stage *stage = *state;
    const int counts[] = {1, 9, 3 * OCHRE_MAX_DIRECTIONAL_LIGHTS};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        for (int sun = 0; sun < counts[i]; sun++)
            ochre_add_light(stage->gfx, &(ochre_light){.color = {OCHRE_PI * sqrtf(2) / (float)counts[i]},
                                                       .direction = {0, -1, -1},
                                                       .shadows = true,
                                                       .shadow_size = 64});
        ochre_material_desc wall = matte_desc();
        ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &wall), placed_at(0, 0, 0, 2));
        ochre_draw_mesh(stage->gfx, stage->quad, PLAIN, placed_at(-1, 3, 3, 2));
        stage_render(stage);
        assert_near(stage_light_at(stage, V(-0.6f, 0, 0)).r, 0, 0.005);
        assert_near(stage_light_at(stage, V(0.6f, 0, 0)).r, 1, 0.005);
    }
}

static ochre_image render_shader(stage *stage, const char *before, const char *body)
{
    char source[512];
    snprintf(source, sizeof source,
             "%s\nvoid ochre_edit_surface(ochre_point point, inout ochre_surface surface)\n{\n%s\n}", before, body);
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = (ochre_color){0, 0, 0, 1};
    assert_ok(ochre_shader_create(stage->gfx, &(ochre_shader_desc){.source = source}, &desc.shader));
    ochre_set_ambient(stage->gfx, V(1, 1, 1));
    ochre_draw_mesh(stage->gfx, stage->sphere, stage_material(stage, &desc), ochre_mat4_identity());
    return render_and_keep(stage);
}

static void assert_same_light(ochre_image a, const ochre_image *b)
{
    assert_memory_equal(a.pixels, b->pixels, sizeof(ochre_color[STAGE_SIDE][STAGE_SIDE]));
    ochre_image_free(&a);
}

static void a_shaders_picture_follows_what_it_does_and_not_how_it_is_written(void **state)
{
    stage *stage = *state;
    ochre_image direct = render_shader(stage, "", "surface.reflectance = vec3(1);");
    assert_true(((ochre_color *)direct.pixels)[STAGE_SIDE * STAGE_SIDE / 2 + STAGE_SIDE / 2].r > 0.9f);
    assert_same_light(render_shader(stage, "#define SET(f, v) surface.f = v", "SET(reflectance, vec3(1));"), &direct);
    assert_same_light(
        render_shader(stage, "void whiten(out vec3 c) { c = vec3(1); }", "whiten(surface . reflectance);"), &direct);
    assert_same_light(render_shader(stage,
                                    "struct pair { float f; ochre_surface s[2]; };\n"
                                    "ochre_surface shiny(ochre_surface s) { pair p; p.s[1] = s; p.s[1]. "
                                    "reflectance.rgb = vec3(1); return p.s[1]; }",
                                    "surface = shiny(surface);"),
                      &direct);
    ochre_image_free(&direct);

    ochre_image plain = render_shader(stage, "", "surface.roughness = 0.3;");
    assert_same_light(render_shader(stage, "// surface.clearcoat = 1;", "surface.roughness = 0.3 * surface.specular;"),
                      &plain);
    ochre_image_free(&plain);
}

static void every_uv_set_serves_every_kind_of_map(void **state)
{
    stage *stage = *state;
    const uint8_t texels[] = {255, 60, 230, 255, 60, 200, 230, 0, 128, 128, 255, 255, 90, 255, 200, 255};
    ochre_texture texture = stage_texture(stage, 2, 2, texels, true);
    ochre_image first = {0};
    for (uint32_t set = 0; set < OCHRE_UV_SETS; set += set ? 5 : 2) {
        ochre_geometry quad = {0};
        assert_ok(ochre_geometry_quad(&quad));
        assert_ok(ochre_geometry_add_uvs(&quad, set));
        for (uint32_t i = 0; set && i < quad.vertex_count; i++) {
            quad.uvs[set][i] = quad.uvs[0][i];
            quad.uvs[0][i] = ochre_v2(0.1f, 0.1f);
        }
        ochre_material_desc desc = matte_desc();
        desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
        desc.maps[OCHRE_MAP_BASE_COLOR].texture = desc.maps[OCHRE_MAP_NORMAL].texture = texture;
        desc.maps[OCHRE_MAP_BASE_COLOR].uv_set = desc.maps[OCHRE_MAP_NORMAL].uv_set = set;
        add_sun(stage, V(-0.5f, -0.3f, -1), 3);
        ochre_draw_mesh(stage->gfx, stage_mesh(stage, &quad), stage_material(stage, &desc), placed_at(0, 0, 0, 2));
        if (set == 0) {
            first = render_and_keep(stage);
            continue;
        }
        stage_render(stage);
        assert_int_equal(stage_count_differences(stage, &first, 0.005f), 0);
    }
    ochre_image_free(&first);
}

static ochre_image render_filtered(stage *stage, ochre_map map, ochre_filter filter, ochre_min_filter min_filter)
{
    ochre_material_desc desc = unlit_desc((ochre_color){1, 1, 1, 1});
    map.filter = filter;
    map.min_filter = min_filter;
    desc.maps[OCHRE_MAP_BASE_COLOR] = map;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &desc), placed_at(0, 0, 0, 2));
    return render_and_keep(stage);
}

static void each_filter_serves_its_own_side(void **state)
{
    stage *stage = *state;
    uint8_t texels[8 * 8 * 4];
    uint32_t seed = 3;
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)(255 * test_random(&seed));
    ochre_map map = {stage_texture(stage, 8, 8, texels, true)};
    for (int i = 0; i < 4; i++) {
        bool is_minified = i & 1;
        map.no_mips = i & 2;
        map.transform.scale = is_minified ? ochre_v2(13.3f, 13.3f) : ochre_v2(1, 1);
        ochre_image sharp = render_filtered(stage, map, OCHRE_FILTER_NEAREST, OCHRE_MIN_FILTER_SAME);
        ochre_image smooth = render_filtered(stage, map, OCHRE_FILTER_LINEAR, OCHRE_MIN_FILTER_SAME);
        assert_memory_not_equal(sharp.pixels, smooth.pixels, sizeof(ochre_color[STAGE_SIDE][STAGE_SIDE]));
        assert_same_light(render_filtered(stage, map, OCHRE_FILTER_NEAREST, OCHRE_MIN_FILTER_LINEAR),
                          is_minified ? &smooth : &sharp);
        assert_same_light(render_filtered(stage, map, OCHRE_FILTER_LINEAR, OCHRE_MIN_FILTER_NEAREST),
                          is_minified ? &sharp : &smooth);
        ochre_image_free(&sharp);
        ochre_image_free(&smooth);
    }
}

static float motion_at_middle(stage *stage, ochre_batch batch)
{
    ochre_texture motion = ochre_get_attachment(stage->gfx, (ochre_target){0}, OCHRE_ATTACHMENT_MOTION);
    ochre_draw_batch(stage->gfx, batch);
    assert_ok(ochre_frame_end(stage->gfx));
    ochre_image image;
    assert_ok(ochre_texture_read(stage->gfx, motion, &(ochre_region){STAGE_SIDE / 2, STAGE_SIDE / 2, 1, 1}, &image));
    float across = ((ochre_vec4 *)image.pixels)->x;
    ochre_image_free(&image);
    return across;
}

static void a_moved_batch_item_has_motion_for_one_frame(void **state)
{
    stage *stage = *state;
    const float pixel = 2.0f / STAGE_SIDE;
    ochre_batch_item item = {stage->quad, .world_from_mesh = ochre_mat4_identity()};
    ochre_batch batch;
    assert_ok(ochre_batch_create(stage->gfx, &item, 1, &batch));
    ochre_cut_camera(stage->gfx);
    assert_near(motion_at_middle(stage, batch), 0, 0.01);
    for (int step = 1; step <= 4; step++) {
        item.world_from_mesh = placed_at((float)step * pixel, 0, 0, 1);
        assert_ok(ochre_batch_set(stage->gfx, batch, 0, &item));
        if (step > 2) assert_near(motion_at_middle(stage, batch), step == 3 ? 3 : 1, 0.01);
    }
    assert_near(motion_at_middle(stage, batch), 0, 0.01);

    item.world_from_mesh = placed_at(0, 0, 0, 1);
    assert_ok(ochre_batch_remove(stage->gfx, batch, 0));
    assert_ok(ochre_batch_add(stage->gfx, batch, &item, NULL));
    assert_near(motion_at_middle(stage, batch), 0, 0.01);
}

typedef struct detailed_scene {
    ochre_lod lod;
    ochre_terrain terrain;
    ochre_forest forest;
    bool shadows;
} detailed_scene;

static ochre_image render_cameras(stage *stage, const detailed_scene *scene, const ochre_camera *cameras,
                                  uint32_t count)
{
    ochre_context *gfx = stage->gfx;
    ochre_target target;
    assert_ok(ochre_target_create(
        gfx, &(ochre_target_desc){.width = STAGE_SIDE, .height = STAGE_SIDE, .camera_count = count}, &target));
    ochre_texture depth = ochre_get_attachment(gfx, target, OCHRE_ATTACHMENT_DEPTH);
    ochre_target_begin(gfx, target);
    ochre_set_cameras(gfx, cameras, count);
    ochre_add_light(
        gfx,
        &(ochre_light){.color = {3, 3, 3}, .direction = {1, -1, 0}, .shadows = scene->shadows, .shadow_size = 128});
    ochre_draw_lod(gfx, &scene->lod, PLAIN, placed_at(0, 3, 0, 2), NULL);
    ochre_draw_terrain(gfx, scene->terrain);
    ochre_draw_forest(gfx, scene->forest);
    ochre_target_end(gfx);
    assert_ok(ochre_frame_end(gfx));
    ochre_image image;
    assert_ok(ochre_texture_read(gfx, depth, NULL, &image));
    ochre_target_destroy(gfx, target);
    return image;
}

static void each_camera_of_an_array_chooses_its_own_detail(void **state)
{
    stage *stage = *state;
    enum {
        SIDE = 65
    };
    static float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i] = sinf((float)i * 1.3f);
    detailed_scene scene = {.lod = {{stage->sphere, stage->cube}, {10}, 0.3f}};
    ochre_terrain_desc terrain = ochre_terrain_default();
    terrain.heights = heights;
    terrain.columns = terrain.rows = SIDE;
    terrain.chunk_size = 8;
    assert_ok(ochre_terrain_create(stage->gfx, &terrain, &scene.terrain));
    ochre_impostor_desc tree = ochre_impostor_default();
    tree.parts = &(ochre_batch_item){stage->cube, .world_from_mesh = ochre_mat4_identity()};
    tree.part_count = 1;
    tree.distance = 12;
    tree.resolution = 16;
    ochre_impostor impostor;
    assert_ok(ochre_impostor_bake(stage->gfx, &tree, &impostor));
    assert_ok(ochre_forest_create(stage->gfx, impostor, (ochre_mat4[]){placed_at(2, 3, 0, 2)}, 1, &scene.forest));

    const ochre_camera cameras[] = {{{0, 9, 90}, {0, 3, 0}, .fov_y = 0.1f},
                                    {{0, 4, 5}, {0, 3, 0}},
                                    {{1, 5, 8.5f}, {0, 3, 0}},
                                    {{0, 6, -11}, {0, 3, 0}}};
    for (int shadows = 0; shadows < 2; shadows++) {
        scene.shadows = shadows;
        ochre_image together = render_cameras(stage, &scene, cameras, COUNT_OF(cameras));
        for (size_t i = 0; i < COUNT_OF(cameras); i++) {
            ochre_image alone = render_cameras(stage, &scene, &cameras[i], 1);
            for (size_t at = 0; at < (size_t)STAGE_SIDE * STAGE_SIDE; at++)
                assert_near(((float *)together.pixels)[i * STAGE_SIDE * STAGE_SIDE + at], ((float *)alone.pixels)[at],
                            1e-3);
            ochre_image_free(&alone);
        }
        ochre_image_free(&together);
    }
}

static void many_updates_take_memory_in_proportion(void **state)
{
    stage *stage = *state;
    enum {
        COUNT = 100000
    };
    static ochre_mesh meshes[COUNT];
    const ochre_geometry triangle = {.vertex_count = 3, .positions = (ochre_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    stage_render(stage);
    uint64_t before = ochre_get_stats(stage->gfx).gpu_memory_bytes;
    for (int i = 0; i < COUNT; i++)
        assert_ok(ochre_mesh_create(stage->gfx, &triangle, &meshes[i]));
    ochre_draw_mesh(stage->gfx, meshes[COUNT - 1], stage_unlit(stage, (ochre_color){1, 0, 0, 1}),
                    ochre_mat4_identity());
    stage_render(stage);
    assert_color(stage_light_at(stage, V(0.2f, 0.2f, 0)), 1, 0, 0, 0);
    assert_true(ochre_get_stats(stage->gfx).gpu_memory_bytes < before + COUNT * 4096ull);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(double_sided_glass_with_a_volume_is_tinted_once),
        stage_test(a_skin_follows_a_skeleton_that_mirrors_and_scales),
        stage_test(the_opaque_parts_of_glass_cast_shadows),
        stage_test(many_suns_add_up),
        stage_test(a_shaders_picture_follows_what_it_does_and_not_how_it_is_written),
        stage_test(every_uv_set_serves_every_kind_of_map),
        stage_test(each_filter_serves_its_own_side),
        stage_test(a_moved_batch_item_has_motion_for_one_frame),
        stage_test(each_camera_of_an_array_chooses_its_own_detail),
        stage_test(many_updates_take_memory_in_proportion),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
