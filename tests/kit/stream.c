#include "gpu/internal.h"
#include "resources/context.h"
#include "support/gltf.h"
#include "support/stage.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 32,   /* of the pictures */
    GRID = 24,   /* vertices along each side of the sheet */
    TEXELS = 96, /* along each side of its image */
    SMALL_BUDGET = 5000,
};

static char sheet_path[256];

static void write_image(void)
{
    static uint8_t texels[TEXELS][TEXELS][4];
    uint32_t seed = 1;
    for (int y = 0; y < TEXELS; y++)
        for (int x = 0; x < TEXELS; x++) {
            uint8_t noise = (uint8_t)(64 * test_random(&seed));
            bool is_hole = x / 16 == 1 && y / 16 == 1;
            memcpy(texels[y][x], (uint8_t[]){(uint8_t)(2 * x + noise), (uint8_t)(2 * y), 200, is_hole ? 0 : 255}, 4);
        }
    assert_ok(ochre_image_save(NULL, &(ochre_image){TEXELS, TEXELS, .pixels = texels}, test_scratch_path("sheet.png")));
}

static void add_sheet(test_gltf *file)
{
    static ochre_vec3 positions[GRID * GRID];
    static ochre_vec2 uvs[GRID * GRID];
    static uint16_t indices[(GRID - 1) * (GRID - 1) * 6];
    uint16_t *next = indices;
    for (int i = 0; i < GRID * GRID; i++) {
        const int column = i % GRID;
        const int row = i / GRID;
        uvs[i] = (ochre_vec2){(float)column / (GRID - 1), (float)row / (GRID - 1)};
        positions[i] = ochre_v3(uvs[i].x - 0.5f, uvs[i].y - 0.5f, 0);
        if (column == GRID - 1 || row == GRID - 1) continue;
        const int corners[] = {0, 1, GRID, 1, GRID + 1, GRID};
        for (size_t corner = 0; corner < COUNT_OF(corners); corner++)
            *next++ = (uint16_t)(i + corners[corner]);
    }
    test_gltf_accessor(file, "VEC3", 5126, false, positions, sizeof positions);
    test_gltf_accessor(file, "VEC2", 5126, false, uvs, sizeof uvs);
    test_gltf_accessor(file, "SCALAR", 5123, false, indices, sizeof indices);
}

/* Two unit squares that face +Z, at z = 0.25 and z = 0.5. Their image is their colour and their normal map. A variant
 * is a cutout with a clearcoat. */
static void write_sheets(void)
{
    write_image();
    void *file;
    assert_int_equal(test_gltf_begin(&file), 0);
    add_sheet(file);
    size_t size;
    uint8_t *glb = test_gltf_glb(
        file,
        "'nodes':[{'mesh':0,'translation':[-0.4,-0.3,0.25]},{'mesh':0,'translation':[0.4,0.3,0.5]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'indices':2,'material':0,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]}],"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'coated'}]}},"
        "'images':[{'uri':'sheet.png'}],'textures':[{'source':0}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicFactor':0},"
        "'normalTexture':{'index':0}},{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0}},"
        "'extensions':{'KHR_materials_clearcoat':{'clearcoatFactor':1}}}]",
        &size);
    snprintf(sheet_path, sizeof sheet_path, "%s", test_scratch_path("sheets.glb"));
    FILE *out = fopen(sheet_path, "wb");
    assert_non_null(out);
    assert_int_equal(fwrite(glb, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
    free(glb);
    assert_int_equal(test_gltf_end(&file), 0);
}

static int open_stage(void **state)
{
    write_sheets();
    return stage_setup(state);
}

static ochre_model_state state_of(const ochre_context *gfx, ochre_model model)
{
    return ochre_model_get_status(gfx, model).state;
}

static bool is_on_its_way(const ochre_context *gfx, ochre_model model)
{
    return state_of(gfx, model) != OCHRE_MODEL_READY && state_of(gfx, model) != OCHRE_MODEL_FAILED;
}

static ochre_model start(ochre_context *gfx, const ochre_model_desc *desc)
{
    ochre_model model;
    assert_ok(ochre_model_stream(gfx, sheet_path, NULL, desc, &model));
    return model;
}

static void end_frames_until_done(ochre_context *gfx, ochre_model model)
{
    while (is_on_its_way(gfx, model)) {
        assert_ok(ochre_frame_end(gfx));
        sched_yield();
    }
}

/* Of all resources, with those that a model keeps to itself. */
static uint64_t held_bytes(const ochre_context *gfx)
{
    uint64_t bytes = 0;
    for (uint32_t kind = 0; kind < gfx->registry.count; kind++) {
        const registry_entry *entry = &gfx->registry.entries[kind];
        for (uint32_t i = 0; entry->kind->measure && i < entry->pool->slots.count; i++) {
            ochre_resource resource = {0};
            if (entry->pool->slots.items[i].object)
                entry->kind->measure(gfx, entry->pool->slots.items[i].object, &resource);
            bytes += resource.gpu_bytes;
        }
    }
    return bytes;
}

static void draw_scene(stage *stage, ochre_model model)
{
    ochre_add_light(
        stage->gfx,
        &(ochre_light){.color = {3, 3, 3}, .direction = {0.4f, -0.3f, -1}, .shadows = true, .shadow_size = 64});
    ochre_draw_mesh(stage->gfx, stage->quad, (ochre_material){0}, placed_at(0, 0, 0, 2));
    if (model.id) ochre_draw_model(stage->gfx, model, ochre_mat4_identity());
    stage_render(stage);
}

/* On a context whose jobs run in ochre_frame_end, so that it takes the same frames every time. */
static stage *open_patient_stage(void)
{
    static ochre_jobs none;
    none = ochre_jobs_default();
    stage *stage = stage_open((ochre_desc){.width = SIDE, .height = SIDE, .raster = OCHRE_RASTER_COMPUTE});
    ochre_thread_pool_destroy((ochre_jobs *)stage->gfx->hooks.jobs);
    stage->gfx->hooks.jobs = &none;
    return stage;
}

static void it_arrives_within_the_budget_changes_no_frame_until_then_and_looks_as_one_made_at_once(void **state)
{
    (void)state;
    stage *stage = open_patient_stage();
    ochre_context *gfx = stage->gfx;
    draw_scene(stage, (ochre_model){0});
    ochre_image without = stage_keep_light(stage);

    assert_ok(ochre_set_stream_budget(gfx, &(ochre_stream_budget){SMALL_BUDGET, INFINITY}));
    const uint32_t listed_before = ochre_list_resources(gfx, NULL, 0);
    const ochre_model streamed = start(gfx, NULL);
    ochre_model_status status = ochre_model_get_status(gfx, streamed);
    assert_int_equal(status.state, OCHRE_MODEL_READING);
    const uint32_t pipelines_before = gfx->gpu->pipelines.count;
    while (status.state != OCHRE_MODEL_READY) {
        assert_null(ochre_model_contents(gfx, streamed));
        /* That would change the pipelines of other materials with lobes. */
        assert_false(gfx->resources.lobe_features & FEATURE_CLEARCOAT);
        draw_scene(stage, streamed);
        assert_int_equal(stage_count_differences(stage, &without, 0), 0);
        const ochre_model_status next = ochre_model_get_status(gfx, streamed);
        assert_true(next.state >= status.state);
        assert_uint_in_range(next.uploaded_bytes - status.uploaded_bytes, 0, SMALL_BUDGET);
        status = next;
    }
    assert_true(gfx->resources.lobe_features & FEATURE_CLEARCOAT);
    assert_int_equal(status.uploaded_bytes, status.total_bytes);
    assert_true(status.total_bytes > 3 * sizeof(uint8_t[TEXELS][TEXELS][4]) + sizeof(ochre_vec3[GRID * GRID]));

    const uint32_t pipelines = gfx->gpu->pipelines.count;
    assert_true(pipelines > pipelines_before);
    draw_scene(stage, streamed);
    assert_int_equal(gfx->gpu->pipelines.count, pipelines);
    /* Each sheet covers a quarter of the picture. */
    assert_true(stage_count_differences(stage, &without, 0) > SIDE * SIDE / 3);
    stage_show(stage, "streamed");

    ochre_image with = stage_keep_light(stage);
    const uint32_t listed_with_one = ochre_list_resources(gfx, NULL, 0);
    ochre_model at_once;
    assert_ok(ochre_model_load(gfx, sheet_path, &at_once));
    assert_int_equal(ochre_list_resources(gfx, NULL, 0) - listed_with_one, listed_with_one - listed_before);
    draw_scene(stage, at_once);
    assert_int_equal(stage_count_differences(stage, &with, 0), 0);

    /* And compressed, from an asset that the caller frees at once. */
    const ochre_model_desc compressed = {.compress_textures = true};
    ochre_asset *asset;
    assert_ok(ochre_asset_load(sheet_path, &(ochre_asset_options){.hooks = test_hooks(&stage->host)}, &asset));
    ochre_model from_asset;
    assert_ok(ochre_model_stream_asset(gfx, asset, &compressed, &from_asset));
    ochre_asset_free(asset);
    end_frames_until_done(gfx, from_asset);
    draw_scene(stage, from_asset);
    assert_true(stage_count_differences(stage, &with, 0) > 0);
    ochre_image_free(&with);
    with = stage_keep_light(stage);
    assert_ok(ochre_asset_load(sheet_path, NULL, &asset));
    assert_ok(ochre_model_create_with(gfx, asset, &compressed, &at_once));
    ochre_asset_free(asset);
    draw_scene(stage, at_once);
    assert_int_equal(stage_count_differences(stage, &with, 0), 0);

    ochre_image_free(&with);
    ochre_image_free(&without);
    stage_close(stage);
}

static void a_file_that_cannot_be_read_says_why_and_draws_nothing(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    assert_ok(ochre_resize(gfx, 0, 0));
    ochre_model model;
    assert_ok(ochre_model_stream(gfx, test_scratch_path("absent.glb"), NULL, NULL, &model));
    end_frames_until_done(gfx, model);
    assert_logged(&stage->host, "absent.glb");
    const ochre_model_status status = ochre_model_get_status(gfx, model);
    assert_int_equal(status.state, OCHRE_MODEL_FAILED);
    assert_int_equal(status.result, OCHRE_ERROR_FILE);
    assert_non_null(strstr(status.message, "absent.glb"));
    assert_int_equal(ochre_last_error(gfx, NULL, 0), OCHRE_ERROR_FILE);
    assert_int_equal(ochre_model_wait(gfx, model), OCHRE_ERROR_FILE);

    ochre_draw_model(gfx, model, ochre_mat4_identity());
    assert_ok(ochre_frame_end(gfx));
    ochre_model_destroy(gfx, model);
    assert_int_equal(ochre_model_get_status(gfx, model).result, OCHRE_ERROR_ARGUMENT);

    assert_ok(ochre_model_stream(gfx, sheet_path, &(ochre_asset_options){.scene = (char[]){"attic"}}, NULL, &model));
    assert_int_not_equal(ochre_model_wait(gfx, model), OCHRE_OK);
    assert_logged(&stage->host, "attic");
}

static void calls_that_need_the_model_refuse_it_until_it_is_waited_for(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_model last = {0};
    for (int i = 0; i < 4; i++)
        last = start(gfx, NULL);
    ochre_batch batch;
    assert_ok(ochre_batch_create(gfx, NULL, 0, &batch));
    assert_int_equal(ochre_batch_add_model(gfx, batch, last, ochre_mat4_identity(), NULL, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "still being streamed");
    assert_ok(ochre_model_wait(gfx, last));
    assert_ok(ochre_batch_add_model(gfx, batch, last, ochre_mat4_identity(), NULL, NULL));
    assert_xyz(ochre_batch_bounds(gfx, batch).max, 0.9f, 0.8f, 0.5f);

    assert_int_equal(ochre_set_stream_budget(gfx, &(ochre_stream_budget){.milliseconds = NAN}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "milliseconds");
    assert_int_equal(ochre_model_stream(gfx, NULL, NULL, NULL, &last), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "needs a path");
}

static void its_first_ray_finds_a_tree(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    assert_ok(ochre_resize(gfx, 0, 0));
    assert_ok(ochre_set_stream_budget(gfx, &(ochre_stream_budget){SMALL_BUDGET}));
    ochre_view view = ochre_view_plain();
    view.light = OCHRE_LIGHT_MODE_LIVE;
    ochre_set_view(gfx, &view);
    ochre_model model = start(gfx, NULL);
    end_frames_until_done(gfx, model);
    const uint64_t before = held_bytes(gfx);

    const ochre_ray rays[] = {{{-0.2f, -0.2f, 2}, {0, 0, -1}}, {{0.8f, 0.7f, 2}, {0, 0, -1}}};
    ochre_ray_hit hits[2];
    ochre_draw_model(gfx, model, ochre_mat4_identity());
    assert_ok(ochre_cast_rays(gfx, rays, NULL, 2, hits));
    assert_ok(ochre_frame_end(gfx));
    assert_near(hits[0].distance, 1.75, 1e-5);
    assert_near(hits[1].distance, 1.5, 1e-5);
    assert_int_equal(held_bytes(gfx), before);
    assert_ok(ochre_set_stream_budget(gfx, NULL));
}

static void a_model_may_be_destroyed_after_any_frame(void **state)
{
    (void)state;
    stage *stage = open_patient_stage();
    ochre_context *gfx = stage->gfx;
    assert_ok(ochre_resize(gfx, 0, 0));
    assert_ok(ochre_set_stream_budget(gfx, &(ochre_stream_budget){(uint64_t)4 * SMALL_BUDGET, INFINITY}));
    const uint64_t before = held_bytes(gfx);
    bool was_ready = false;
    for (int frames = 0; !was_ready; frames++) {
        ochre_model model = start(gfx, &(ochre_model_desc){.rays = true});
        for (int i = 0; i < frames; i++)
            assert_ok(ochre_frame_end(gfx));
        was_ready = state_of(gfx, model) == OCHRE_MODEL_READY;
        ochre_model_destroy(gfx, model);
        assert_ok(ochre_frame_end(gfx));
        assert_int_equal(held_bytes(gfx), before);
    }
    stage_close(stage);
}

static void count_progress(void *calls, float fraction)
{
    (void)fraction;
    ++*(atomic_int *)calls;
}

static void a_context_may_be_destroyed_with_models_at_every_stage(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){.width = SIDE, .height = SIDE});
    ochre_context *gfx = stage->gfx;
    assert_ok(ochre_resize(gfx, 0, 0));
    atomic_int calls = 0;
    ochre_model watched;
    assert_ok(ochre_model_stream(gfx, sheet_path, &(ochre_asset_options){.progress = count_progress, .user = &calls},
                                 NULL, &watched));
    ochre_model_destroy(gfx, watched);
    const int calls_at_the_end = calls;

    assert_ok(ochre_set_stream_budget(gfx, &(ochre_stream_budget){SMALL_BUDGET}));
    ochre_model models[6];
    for (size_t i = 0; i < COUNT_OF(models); i++)
        models[i] = start(gfx, &(ochre_model_desc){.rays = true});
    end_frames_until_done(gfx, models[0]);
    ochre_model_destroy(gfx, models[2]);
    stage_close(stage);
    assert_int_equal(calls, calls_at_the_end);
}

static long allocations_left = -1;

static void *reallocate_for_a_while(void *host, void *memory, size_t size)
{
    return size && allocations_left-- == 0 ? NULL : test_hooks(host).reallocate(host, memory, size);
}

/* Returns whether the allocation was reached. */
static bool stream_with_a_failure(stage *stage, const ochre_asset *asset, long allocation)
{
    ochre_context *gfx = stage->gfx;
    allocations_left = allocation;
    ochre_model model;
    ochre_result result = ochre_model_stream_asset(gfx, asset, &(ochre_model_desc){.rays = true}, &model);
    while (is_on_its_way(gfx, model))
        ochre_frame_end(gfx);
    const bool has_failed = allocations_left < 0;
    allocations_left = -1;
    if (result == OCHRE_OK) result = ochre_model_get_status(gfx, model).result;
    assert_true(result == OCHRE_OK || (has_failed && result == OCHRE_ERROR_MEMORY));
    if (has_failed) assert_logged(&stage->host, "out of memory");
    ochre_model_destroy(gfx, model);
    assert_ok(ochre_frame_end(gfx));
    return has_failed;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    stage *stage = open_patient_stage();
    stage->gfx->hooks.reallocate = reallocate_for_a_while;
    assert_ok(ochre_resize(stage->gfx, 0, 0));
    ochre_asset *asset;
    assert_ok(ochre_asset_load(sheet_path, NULL, &asset));
    const uint64_t before = held_bytes(stage->gfx);
    for (long allocation = 0; stream_with_a_failure(stage, asset, allocation); allocation++)
        assert_int_equal(held_bytes(stage->gfx), before);
    ochre_asset_free(asset);
    stage_close(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_arrives_within_the_budget_changes_no_frame_until_then_and_looks_as_one_made_at_once),
        stage_test(a_file_that_cannot_be_read_says_why_and_draws_nothing),
        stage_test(its_first_ray_finds_a_tree),
        stage_test(calls_that_need_the_model_refuse_it_until_it_is_waited_for),
        cmocka_unit_test(a_model_may_be_destroyed_after_any_frame),
        cmocka_unit_test(a_context_may_be_destroyed_with_models_at_every_stage),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, open_stage, stage_teardown);
}
