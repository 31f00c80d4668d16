#include "support/clips.h"
#include "support/stage.h"

#include <string.h>

enum {
    ROOM = 32
};

/* A skinned triangle whose joint slides to and fro. */
static ochre_model make_model(stage *stage, test_gltf *file)
{
    ADD_TRIANGLE(file);
    ADD_BYTES(file, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(file, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(file, "SCALAR", 0, 0.1f);
    ADD_FLOATS(file, "VEC3", -0.5f, 0, 0, 0, 0, 0);
    assert_ok(test_gltf_read(file,
                             "'nodes':[{},{'mesh':0,'skin':0}],'skins':[{'joints':[0]}],"
                             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],"
                             "'animations':[" SIMPLE_CLIP(3, 4, LINEAR, translation) "]"));
    ochre_model model;
    assert_ok(ochre_model_create(stage->gfx, file->asset, &model));
    return model;
}

static ochre_resource find(const stage *stage, uint64_t id)
{
    ochre_resource resources[ROOM];
    uint32_t count = ochre_list_resources(stage->gfx, resources, ROOM);
    assert_uint_in_range(count, 1, ROOM);
    for (uint32_t i = 0; i < count; i++)
        if (resources[i].id == id) return resources[i];
    return (ochre_resource){.kind = "none"};
}

static void the_list_holds_what_the_user_made_and_has_not_destroyed(void **state)
{
    stage *stage = stage_open((ochre_desc){0});
    ochre_context *gfx = stage->gfx;
    const uint32_t shapes = 4 + OCHRE_WORKING_ROWS;
    assert_int_equal(ochre_list_resources(gfx, NULL, 0), shapes);
    assert_string_equal(find(stage, stage->cube.id).kind, "mesh");
    assert_int_equal(find(stage, stage->cube.id).count, 12);

    static uint8_t texels[128][256][4];
    ochre_texture texture;
    assert_ok(ochre_texture_create(gfx, &(ochre_image){256, 128, OCHRE_RGBA8, .pixels = texels},
                                   &(ochre_texture_desc){.label = "bark", .no_mips = true}, &texture));
    ochre_resource listed = find(stage, texture.id);
    assert_string_equal(listed.label, "bark");
    assert_true(listed.width == 256 && listed.height == 128);
    assert_uint_in_range(listed.gpu_bytes, sizeof texels, 2 * sizeof texels);

    ochre_billboard billboard = ochre_billboard_default();
    billboard.texture = texture;
    ochre_draw_billboard(gfx, &billboard);
    assert_int_equal(ochre_list_resources(gfx, NULL, 0), shapes + 1);

    ochre_batch batch;
    assert_ok(ochre_batch_create(gfx, &(ochre_batch_item){stage->cube, {0}, ochre_mat4_identity()}, 1, &batch));
    assert_string_equal(find(stage, batch.id).kind, "batch");
    assert_int_equal(find(stage, batch.id).count, 1);
    ochre_emitter_desc desc = ochre_emitter_default();
    ochre_emitter emitter;
    assert_ok(ochre_emitter_create(gfx, &desc, &emitter));
    assert_string_equal(find(stage, emitter.id).kind, "emitter");
    assert_int_equal(find(stage, emitter.id).count, 100 + 1024);
    ochre_model model = make_model(stage, *state);
    assert_string_equal(find(stage, model.id).label, "test.glb");

    ochre_model_destroy(gfx, model);
    ochre_emitter_destroy(gfx, emitter);
    ochre_batch_destroy(gfx, batch);
    ochre_texture_destroy(gfx, texture);
    assert_int_equal(ochre_list_resources(gfx, &listed, 1), shapes);
    stage_close(stage);
}

static uint64_t working_bytes(const stage *stage, const char *label, uint64_t *total)
{
    ochre_resource rows[ROOM];
    uint32_t count = ochre_list_resources(stage->gfx, rows, ROOM);
    assert_uint_in_range(count, 1, ROOM);
    uint64_t found = UINT64_MAX;
    *total = 0;
    for (const ochre_resource *row = rows; row < rows + count; row++) {
        *total += row->gpu_bytes;
        if (strcmp(row->kind, "working") == 0 && strcmp(row->label, label) == 0 && !row->id) found = row->gpu_bytes;
    }
    return found;
}

static void working_memory_makes_up_the_rest_of_the_list(void **state)
{
    (void)state;
    const uint64_t side = 256;
    stage *stage = stage_open((ochre_desc){.width = side, .height = side});
    uint64_t total;
    assert_int_equal(working_bytes(stage, "images", &total) + working_bytes(stage, "shadow maps", &total), 0);
    ochre_view view = ochre_view_plain();
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    ochre_set_view(stage->gfx, &view);
    ochre_add_light(
        stage->gfx,
        &(ochre_light){
            .color = {1, 1, 1}, .direction = {0, 0, -1}, .shadows = true, .shadow_size = 512, .cascade_count = 1});
    ochre_draw_mesh(stage->gfx, stage->cube, (ochre_material){0}, ochre_mat4_identity());
    assert_ok(ochre_frame_end(stage->gfx));
    assert_ok(ochre_wait(stage->gfx));

    /* Depth, the thin record, light and the picture; one resolved picture with its notes; the visibility buffer. */
    assert_uint_in_range(working_bytes(stage, "images", &total), side * side * 32, side * side * 40);
    assert_uint_in_range(working_bytes(stage, "history", &total), side * side * 16, side * side * 18);
    assert_uint_in_range(working_bytes(stage, "lists", &total), side * side * 8, total);
    assert_uint_in_range(working_bytes(stage, "shadow maps", &total), 512 * 512 * 4, 512 * 512 * 8);
    assert_uint_in_range(working_bytes(stage, "staging", &total), 1, total);
    assert_int_equal(total, ochre_get_stats(stage->gfx).gpu_memory_bytes);
    stage_close(stage);
}

static void a_label_is_copied_and_names_one_resource(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){0});
    ochre_material material = stage_unlit(stage, (ochre_color){1, 1, 1, 1});
    char label[] = "100%s rock";
    assert_ok(ochre_set_label(stage->gfx, stage->cube.id, "first"));
    assert_ok(ochre_set_label(stage->gfx, stage->cube.id, label));
    assert_ok(ochre_set_label(stage->gfx, material.id, "paint"));
    memset(label, 0, sizeof label);
    assert_string_equal(find(stage, stage->cube.id).label, "100%s rock");
    assert_string_equal(find(stage, stage->sphere.id).label, "");
    assert_string_equal(find(stage, material.id).label, "paint");

    ochre_material_destroy(stage->gfx, material);
    assert_int_equal(ochre_set_label(stage->gfx, material.id, "gone"), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "destroyed");
    assert_string_equal(find(stage, stage_unlit(stage, (ochre_color){0}).id).label, "");
    stage_close(stage);
}

typedef struct busy_scene {
    stage *stage;
    ochre_model model;
    ochre_player *player;
    ochre_material pane;
    ochre_texture atlas;
    ochre_emitter emitter;
} busy_scene;

static void draw_busy_scene(const busy_scene *scene, uint32_t frame)
{
    ochre_context *gfx = scene->stage->gfx;
    float sway = 0.01f * (float)(frame % 10);
    ochre_set_camera(gfx, &(ochre_camera){.position = {sway, 1, 3}});
    ochre_add_light(
        gfx, &(ochre_light){.color = {2, 2, 2}, .direction = {sway, -1, -1}, .shadows = true, .shadow_size = 64});
    ochre_add_light(
        gfx,
        &(ochre_light){OCHRE_LIGHT_POINT, {1, 1, 1}, {sway, 1, 1}, .range = 5, .shadows = true, .shadow_size = 64});
    ochre_player_advance(scene->player, 1 / 60.0f);
    ochre_draw_model_with(gfx, scene->model, ochre_mat4_identity(), &(ochre_model_options){.player = scene->player});
    ochre_draw_mesh(gfx, scene->stage->plane, (ochre_material){0}, placed_at(0, -0.5f, 0, 4));
    ochre_draw_mesh(gfx, scene->stage->quad, scene->pane, placed_at(0, 0, 1, 0.5f));

    ochre_billboard billboard = ochre_billboard_default();
    billboard.texture = scene->atlas;
    billboard.size = (ochre_vec2){0.05f, 0.05f};
    ochre_particle particles[100];
    for (uint32_t i = 0; i < 100; i++) {
        billboard.position.x = 0.02f * (float)i - 1;
        billboard.region = (ochre_vec4){0.001f * (float)(frame + i), 0, 1, 1};
        billboard.cutout = i % 2;
        ochre_draw_billboard(gfx, &billboard);
        particles[i] = (ochre_particle){billboard.position, sway, billboard.size, billboard.tint};
    }
    ochre_draw_particles(gfx, particles, 100, NULL);
    ochre_emitter_advance(gfx, scene->emitter, 1 / 60.0f);
    ochre_draw_emitter(gfx, scene->emitter, &(ochre_particle_style){.soft = 0.1f});
    ochre_set_pen(gfx, (ochre_pen){.layer = 3});
    ochre_draw_text(gfx, "Wrap \u05d0\u05d1 me", ochre_v2(0, 0), billboard.tint, &(ochre_text_style){.wrap_width = 40});
    ochre_draw_text_3d(gfx, "I", &(ochre_text_place){0}, billboard.tint, NULL);
    ochre_debug_sphere(gfx, ochre_v3(0, 0, 0), 1, billboard.tint);
    assert_ok(ochre_frame_end(gfx));
}

static busy_scene make_busy_scene(test_gltf *file)
{
    stage *stage = stage_open((ochre_desc){0});
    stage_act_as_window(stage);
    busy_scene scene = {stage, make_model(stage, file)};
    scene.player = file->player;
    assert_ok(ochre_player_play(scene.player, 0, NULL));
    ochre_material_desc pane = ochre_material_default();
    pane.alpha_mode = OCHRE_ALPHA_BLEND;
    pane.base_color.a = 0.3f;
    scene.pane = stage_material(stage, &pane);
    scene.atlas = stage_texture(stage, 1, 1, (uint8_t[]){255, 255, 255, 255}, false);
    ochre_emitter_desc sparks = ochre_emitter_default();
    sparks.rate = 3000;
    assert_ok(ochre_emitter_create(stage->gfx, &sparks, &scene.emitter));
    ochre_emitter_advance(stage->gfx, scene.emitter, 2);
    ochre_view view = ochre_view_default();
    view.bloom.strength = 0.2f;
    ochre_set_view(stage->gfx, &view);
    return scene;
}

static void a_steady_frame_neither_waits_nor_allocates(void **state)
{
    enum {
        WARM_FRAMES = 8,
        STEADY_FRAMES = 70,    /* longer than unused working memory is kept */
        SEARCH_DISPATCHES = 2, /* for the shadow tiles that lighting reads, which is tried again now and then */
    };
    test_gltf *file = *state;
    busy_scene scene = make_busy_scene(file);
    stage *stage = scene.stage;
    for (uint32_t frame = 0; frame < WARM_FRAMES; frame++)
        draw_busy_scene(&scene, frame);
    assert_ok(ochre_wait(stage->gfx));
    ochre_stats first = ochre_get_stats(stage->gfx);
    long allocations = stage->host.total_allocations + file->host.total_allocations;

    for (uint32_t frame = WARM_FRAMES; frame < WARM_FRAMES + STEADY_FRAMES; frame++) {
        draw_busy_scene(&scene, frame);
        /* With frames in flight, the figures may be of an earlier one. But one that waited has finished. */
        ochre_stats stats = ochre_get_stats(stage->gfx);
        assert_int_in_range(stats.frame, WARM_FRAMES, frame + 1);
        assert_int_equal(stats.waits + stats.overflows, 0);
        assert_true(stats.dispatches == first.dispatches || stats.dispatches == first.dispatches + SEARCH_DISPATCHES);
        assert_int_equal(stats.gpu_memory_bytes, first.gpu_memory_bytes);
    }
    assert_int_equal(stage->host.total_allocations + file->host.total_allocations, allocations);

    assert_int_equal(first.instances, 3 + 101);
    assert_int_equal(first.billboards, 101);
    assert_int_equal(first.particles, 100 + 3000 + 1024);
    assert_int_equal(first.lights, 2);
    assert_true(first.dispatches > 0 && first.shadow_redraws > 0 && first.transparent_fragments > 0);
    assert_int_equal(first.hardware_draws > 0, ochre_get_device(stage->gfx)->raster != OCHRE_RASTER_COMPUTE);
    stage_close(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(the_list_holds_what_the_user_made_and_has_not_destroyed),
        gltf_test(a_label_is_copied_and_names_one_resource),
        cmocka_unit_test(working_memory_makes_up_the_rest_of_the_list),
        gltf_test(a_steady_frame_neither_waits_nor_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
