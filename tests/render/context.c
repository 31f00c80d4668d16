/* Devices, sizes, statistics, and what a steady frame may cost. */
#include "base/common.h"
#include "support/scenery.h"

#include <stdio.h>
#include <string.h>

static void a_device_is_chosen_by_index_name_or_uuid(void **state)
{
    const ochre_device_info *best = ochre_get_device(((stage *)*state)->gfx);
    ochre_device_info devices[8];
    uint32_t count;
    assert_ok(ochre_list_devices(NULL, devices, COUNT_OF(devices), &count));
    uint32_t index = 0;
    while (index < count && strcmp(devices[index].name, best->name) != 0)
        index++;
    assert_true(index < count);
    assert_string_equal(devices[index].lacks, "");
    char number[16];
    snprintf(number, sizeof number, "%u", index);
    const char *choices[] = {number, best->name + 2, best->uuid};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        ochre_context *gfx;
        assert_ok(ochre_create(&(ochre_desc){.device = choices[i]}, &gfx));
        assert_string_equal(ochre_get_device(gfx)->name, best->name);
        ochre_destroy(gfx);
    }
}

static void a_bad_description_fails_cleanly(void **state)
{
    const struct {
        ochre_desc desc;
        ochre_result result;
        const char *words;
    } cases[] = {
        {{.device = "abacus"}, OCHRE_ERROR_DEVICE, "\"abacus\""},
        {{.device = "99"}, OCHRE_ERROR_DEVICE, ochre_get_device(((stage *)*state)->gfx)->name},
        {{.width = 20000}, OCHRE_ERROR_LIMIT, "20000x720"},
        {{.raster = 9}, OCHRE_ERROR_ARGUMENT, "raster"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_host host = {0};
        ochre_desc desc = cases[i].desc;
        desc.hooks = test_hooks(&host);
        ochre_context *gfx;
        assert_int_equal(ochre_create(&desc, &gfx), cases[i].result);
        assert_null(gfx);
        assert_logged(&host, cases[i].words);
        assert_int_equal(host.live_allocations, 0);
    }
}

static void the_size_may_change_in_every_frame(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){0});
    ochre_material paint = stage_unlit(stage, RED);
    for (uint32_t i = 0; i < 40; i++) {
        uint32_t width = 1 + i * 37 % 90;
        uint32_t height = 1 + i * 53 % 70;
        ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(0, 0, 0, 500));
        assert_ok(ochre_resize(stage->gfx, width, height));
        if (i % 4) {
            assert_ok(ochre_frame_end(stage->gfx));
            continue;
        }
        stage_render(stage);
        assert_true(stage->picture.width == width && stage->picture.height == height);
        assert_int_equal(stage_count_red(stage, 0.5f), width * height);
    }
    stage_close(stage);
}

static void frames_of_no_size_are_skipped(void **state)
{
    stage *stage = *state;
    ochre_material paint = stage_unlit(stage, GREEN);
    stage_render(stage);
    uint64_t before = ochre_get_stats(stage->gfx).frame;
    assert_ok(ochre_resize(stage->gfx, 0, 50));
    for (int i = 0; i < 5; i++) {
        ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(0, 0, 0, 2));
        ochre_material_desc desc = unlit_desc(RED);
        assert_ok(ochre_material_update(stage->gfx, paint, &desc));
        assert_ok(ochre_frame_end(stage->gfx));
    }
    ochre_image image;
    assert_int_equal(ochre_read_image(stage->gfx, OCHRE_RGBA8, &image), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "no picture");

    assert_ok(ochre_resize(stage->gfx, STAGE_SIDE, STAGE_SIDE));
    ochre_draw_mesh(stage->gfx, stage->quad, paint, ochre_mat4_identity());
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 32 * 32);
    assert_int_equal(ochre_get_stats(stage->gfx).frame, before + 1);
}

static void profiling_times_each_pass(void **state)
{
    stage *stage = *state;
    ochre_set_profiling(stage->gfx, true);
    ochre_draw_mesh(stage->gfx, stage->sphere, (ochre_material){0}, ochre_mat4_identity());
    stage_render(stage);
    ochre_stats stats = ochre_get_stats(stage->gfx);
    float sum = 0;
    bool has_raster = false;
    for (uint32_t i = 0; i < stats.pass_count; i++) {
        sum += stats.passes[i].gpu_ms;
        has_raster |= strcmp(stats.passes[i].name, "raster") == 0;
    }
    assert_true(has_raster && stats.gpu_ms > 0);
    assert_near(sum, stats.gpu_ms, 1e-3 * sum);
    ochre_set_profiling(stage->gfx, false);
    stage_render(stage);
    assert_int_equal(ochre_get_stats(stage->gfx).pass_count, 0);
}

static void pictures_are_saved_as_shown(void **state)
{
    stage *stage = *state;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED), placed_at(0.3f, 0.2f, 0, 1));
    stage_render(stage);
    const char *path = test_scratch_path("frame.png");
    assert_ok(ochre_save_image(stage->gfx, path));
    ochre_image saved;
    assert_ok(ochre_image_load(NULL, path, &saved));
    assert_memory_equal(saved.pixels, stage->picture.pixels, 4 * STAGE_SIDE * STAGE_SIDE);
    ochre_image_free(&saved);
}

/* Everything moves, and a material changes while its draws are queued. */
static void a_steady_frame_neither_waits_nor_allocates(void **state)
{
    (void)state;
    stage *stage = stage_open((ochre_desc){0});
    ochre_material_desc desc = matte_desc();
    ochre_material paint = stage_material(stage, &desc);
    ochre_batch batch;
    assert_ok(
        ochre_batch_create(stage->gfx, &(ochre_batch_item){stage->quad, paint, placed_at(0, 0, -1, 3)}, 1, &batch));
    long allocations = 0;
    for (int frame = 0; frame < 80; frame++) {
        float sway = sinf((float)frame);
        if (frame == 8) allocations = stage->host.total_allocations;
        ochre_draw_batch(stage->gfx, batch);
        ochre_draw_mesh_with(stage->gfx, stage->cube, paint, placed_at(sway, 0, 0, 0.3f),
                             &(ochre_draw_options){.tint = &RED});
        assert_ok(ochre_material_update(stage->gfx, paint, &desc));
        for (int type = 0; type <= OCHRE_LIGHT_SPOT; type++)
            ochre_add_light(
                stage->gfx,
                &(ochre_light){type, {1, 1, 1}, {sway, 0, 1}, {sway, 0, -1}, 4, .shadows = true, .shadow_size = 32});
        assert_ok(ochre_frame_end(stage->gfx));
        assert_int_equal(ochre_get_stats(stage->gfx).waits, 0);
    }
    assert_int_equal(stage->host.total_allocations, allocations);
    stage_close(stage);
}

static void what_is_made_and_destroyed_leaves_nothing(void **state)
{
    stage *stage = *state;
    long allocations = 0;
    uint64_t bytes = 0;
    for (int frame = 0; frame < 20; frame++) {
        ochre_mesh mesh;
        ochre_batch batch;
        assert_ok(ochre_mesh_create(stage->gfx, ochre_mesh_geometry(stage->gfx, stage->cube), &mesh));
        ochre_texture texture = stage_texture(stage, 1, 1, (uint8_t[4]){0}, false);
        ochre_batch_item item = {mesh, stage_unlit(stage, RED), ochre_mat4_identity()};
        assert_ok(ochre_batch_create(stage->gfx, &item, 1, &batch));
        ochre_draw_batch(stage->gfx, batch);
        ochre_mesh_destroy(stage->gfx, mesh);
        ochre_material_destroy(stage->gfx, item.material);
        ochre_batch_destroy(stage->gfx, batch);
        ochre_texture_destroy(stage->gfx, texture);
        stage_render(stage);
        assert_int_equal(stage_count_red(stage, 0.5f), 32 * 32);
        if (frame != 9) continue;
        allocations = stage->host.live_allocations;
        bytes = ochre_get_stats(stage->gfx).gpu_memory_bytes;
    }
    assert_int_equal(stage->host.live_allocations, allocations);
    assert_int_equal(ochre_get_stats(stage->gfx).gpu_memory_bytes, bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_device_is_chosen_by_index_name_or_uuid),
        stage_test(a_bad_description_fails_cleanly),
        cmocka_unit_test(the_size_may_change_in_every_frame),
        stage_test(frames_of_no_size_are_skipped),
        stage_test(profiling_times_each_pass),
        stage_test(pictures_are_saved_as_shown),
        cmocka_unit_test(a_steady_frame_neither_waits_nor_allocates),
        stage_test(what_is_made_and_destroyed_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
