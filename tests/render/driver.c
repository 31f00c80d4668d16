/* Drivers that we do not have: one that is lost, one with low limits, and one whose window misbehaves. */
#include "base/common.h"
#include "driver/mock.h"
#include "resources/context.h"
#include "support/host.h"
#include "support/scenery.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ochre_result draw_cube(stage *stage)
{
    ochre_draw_mesh(stage->gfx, stage->cube, (ochre_material){0}, ochre_mat4_identity());
    return ochre_frame_end(stage->gfx);
}

static void assert_it_draws(stage *stage)
{
    ochre_add_light(stage->gfx, &(ochre_light){.color = {1, 1, 1}, .direction = {0, 0, -1}, .shadows = true});
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED), ochre_mat4_identity());
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 32 * 32);
}

static void assert_all_fails(stage *stage)
{
    ochre_context *gfx = stage->gfx;
    for (int frame = 0; frame < 8; frame++)
        assert_int_equal(draw_cube(stage), OCHRE_ERROR_DEVICE);
    ochre_image image = {1, 1, .pixels = (uint8_t[4]){0}};
    ochre_texture texture;
    ochre_mesh mesh;
    ochre_environment environment;
    ochre_export export;
    ochre_export_info info;
    assert_int_equal(ochre_texture_create(gfx, &image, NULL, &texture), OCHRE_ERROR_DEVICE);
    assert_int_equal(ochre_mesh_create(gfx, ochre_mesh_geometry(gfx, stage->cube), &mesh), OCHRE_ERROR_DEVICE);
    assert_int_equal(ochre_environment_create(gfx, &(ochre_image){2, 1, .pixels = (uint8_t[8]){0}}, NULL, &environment),
                     OCHRE_ERROR_DEVICE);
    assert_int_equal(ochre_export_create(gfx, NULL, &export, &info), OCHRE_ERROR_DEVICE);
    assert_int_equal(ochre_read_image(gfx, OCHRE_RGBA8, &image), OCHRE_ERROR_DEVICE);
    assert_int_equal(ochre_wait(gfx), OCHRE_ERROR_DEVICE);
}

static void a_loss_is_reported_once_and_a_new_context_works(void **state)
{
    static const struct {
        call call;
        VkResult failure;
        const char *words;
    } losses[] = {
        {CALL_SUBMIT, VK_ERROR_DEVICE_LOST, "the GPU was lost"},
        {CALL_WAIT, VK_ERROR_DEVICE_LOST, "the GPU was lost"},
        {CALL_POLL, VK_ERROR_DEVICE_LOST, "the GPU was lost"},
        {CALL_SUBMIT, VK_ERROR_OUT_OF_DEVICE_MEMORY, "make another"},
    };
    for (size_t i = 0; i <= COUNT_OF(losses); i++) {
        stage *stage = stage_open((ochre_desc){0});
        assert_it_draws(stage);
        if (i < COUNT_OF(losses)) {
            assert_ok(draw_cube(stage));
            driver = (struct driver){losses[i].call, losses[i].failure};
            draw_cube(stage);
            gpu_set_constants(stage->gfx->gpu, "something to wait for", 16);
            ochre_wait(stage->gfx);
            assert_all_fails(stage);
            assert_logged(&stage->host, losses[i].words);
        }
        stage_close(stage);
        reset_driver(state);
    }
}

static void assert_not_created(const char *words)
{
    test_host log = {0};
    ochre_context *gfx;
    assert_int_equal(ochre_create(&(ochre_desc){.validate = true, .hooks = test_hooks(&log)}, &gfx),
                     OCHRE_ERROR_DEVICE);
    assert_logged(&log, words);
    assert_int_equal(log.live_allocations, 0);
}

static void a_device_that_cannot_serve_is_refused(void **state)
{
    (void)state;
    driver = (struct driver){.shared_memory = 16384};
    assert_not_created("32 KB of shared memory");
    driver = (struct driver){.largest_subgroup = 128};
    assert_not_created("subgroups of 4 to 64");
    driver = (struct driver){CALL_SUBMIT, VK_ERROR_DEVICE_LOST};
    assert_not_created("the GPU was lost");
}

static void the_message_names_each_device_or_says_that_there_is_no_driver(void **state)
{
    (void)state;
    ochre_device_info devices[8];
    uint32_t count;
    assert_ok(ochre_list_devices(NULL, devices, COUNT_OF(devices), &count));
    driver = (struct driver){.shared_memory = 16384};
    for (uint32_t i = 0; i < MIN(count, COUNT_OF(devices)); i++) {
        char words[sizeof devices[i].name + sizeof ", lacks"];
        snprintf(words, sizeof words, "%.*s, lacks", (int)sizeof devices[i].name - 1, devices[i].name);
        assert_not_created(words);
    }
    setenv("VK_LOADER_DRIVERS_DISABLE", "*", 1);
    assert_not_created("no Vulkan driver was found");
    unsetenv("VK_LOADER_DRIVERS_DISABLE");
}

static void falling_back_to_software_is_explained_once(void **state)
{
    (void)state;
    driver.has_poor_gpu = true;
    test_host log = {0};
    ochre_context *gfx;
    assert_ok(ochre_create(&(ochre_desc){.hooks = test_hooks(&log)}, &gfx));
    bool is_software = gpu_get_traits(gfx->gpu)->info.software;
    ochre_destroy(gfx);
    assert_int_equal(log.warnings, is_software);
    if (is_software) assert_non_null(strstr(log.last_message, "Antique, lacks Vulkan 1.3"));

    /* The user who names a device knows. */
    log = (test_host){0};
    assert_ok(ochre_create(&(ochre_desc){.hooks = test_hooks(&log), .device = "1"}, &gfx));
    ochre_destroy(gfx);
    assert_int_equal(log.warnings, 0);
}

/* The ids are those of the PCI ID Repository. */
static void the_rasteriser_follows_the_chip(void **state)
{
    (void)state;
    static const struct {
        uint32_t vendor, device;
        ochre_raster raster;
    } chips[] = {
        {0x10de, 0x20b0, OCHRE_RASTER_COMPUTE}, /* A100 */
        {0x10de, 0x20b7, OCHRE_RASTER_COMPUTE}, /* A30 */
        {0x10de, 0x20f5, OCHRE_RASTER_COMPUTE}, /* A800 */
        {0x10de, 0x2330, OCHRE_RASTER_COMPUTE}, /* H100 */
        {0x10de, 0x2335, OCHRE_RASTER_COMPUTE}, /* H200 */
        {0x10de, 0x2901, OCHRE_RASTER_COMPUTE}, /* B200 */
        {0x10de, 0x3182, OCHRE_RASTER_COMPUTE}, /* B300 */
        {0x10de, 0x1eb8, OCHRE_RASTER_HYBRID},  /* T4 */
        {0x10de, 0x2182, OCHRE_RASTER_HYBRID},  /* GTX 1660 Ti */
        {0x10de, 0x2235, OCHRE_RASTER_HYBRID},  /* A40 */
        {0x10de, 0x2b85, OCHRE_RASTER_HYBRID},  /* RTX 5090 */
        {0x8086, 0x2330, OCHRE_RASTER_HYBRID},
    };
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        driver = (struct driver){.vendor_id = chips[i].vendor, .device_id = chips[i].device};
        ochre_device_info device;
        uint32_t count;
        assert_ok(ochre_list_devices(NULL, &device, 1, &count));
        assert_int_equal(device.raster, chips[i].raster);
    }
}

/* Validation would object to code that asks for what the device was not given. */
static void reconvergence_is_asked_for_only_where_the_device_has_it(void **state)
{
    (void)state;
    for (int lacks = 0; lacks < 2; lacks++) {
        driver = (struct driver){.lacks_reconvergence = lacks};
        stage *stage = stage_open((ochre_desc){0});
        ochre_material_desc matte = matte_desc();
        ochre_add_light(stage->gfx,
                        &(ochre_light){.type = OCHRE_LIGHT_POINT, .color = {4, 4, 4}, .position = {0, 0, 2}});
        ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &matte), ochre_mat4_identity());
        stage_render(stage);
        assert_color(stage_light_at(stage, ochre_v3(0, 0, 0)), 1 / OCHRE_PI, 1 / OCHRE_PI, 1 / OCHRE_PI, 0.005);
        assert_int_equal(driver.reconverging_modules > 0, !lacks);
        stage_close(stage);
    }
}

static void what_is_past_a_limit_is_refused_and_the_context_goes_on(void **state)
{
    (void)state;
    driver = (struct driver){.largest_allocation = 100000000, .is_least = true};
    stage *stage = stage_open((ochre_desc){0});
    gpu *gpu = stage->gfx->gpu;
    gpu_buffer *buffer;
    gpu_image *image;
    assert_int_equal(gpu_buffer_create(gpu, 100000001, GPU_DEVICE, &buffer), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "100.0 MB in one piece");
    assert_int_equal(gpu_image_create(gpu, &(gpu_image_desc){GPU_RGBA16F, {4096, 4096, 1}}, &image), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "100.0 MB in one piece");
    assert_int_equal(gpu_image_create(gpu, &(gpu_image_desc){GPU_R8, {1, 1, 257}}, &image), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "257 layers");
    assert_int_equal(ochre_resize(stage->gfx, 4097, 1), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "4096");
    gpu_dispatch(gpu, (gpu_kernel){&(gpu_code){"giant"}}, (gpu_extent){1, 65536, 1}, NULL, 0);
    assert_int_equal(gpu_submit(gpu), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "giant needs 1x65536x1 workgroups");
    assert_it_draws(stage);
    stage_close(stage);
}

static void the_count_of_allocations_is_kept_to(void **state)
{
    (void)state;
    enum {
        ALLOWED = 24,
        LARGE = 8 << 20, /* has an allocation to itself */
    };
    driver.allocations = ALLOWED;
    stage *stage = stage_open((ochre_desc){0});
    gpu *gpu = stage->gfx->gpu;
    gpu_buffer *buffers[ALLOWED + 1] = {0};
    ochre_result result = OCHRE_OK;
    for (int i = 0; i < ALLOWED && result == OCHRE_OK; i++)
        result = gpu_buffer_create(gpu, LARGE, GPU_DEVICE, &buffers[i]);
    assert_int_equal(result, OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "limit of 24 allocations");
    for (gpu_buffer **buffer = buffers; *buffer; buffer++)
        gpu_buffer_release(gpu, *buffer);
    assert_ok(ochre_wait(stage->gfx));
    assert_ok(ochre_wait(stage->gfx));

    /* Small things share blocks. */
    for (int i = 0; i < 10 * ALLOWED; i++)
        stage_texture(stage, 1, 1, (uint8_t[4]){0}, true);
    assert_it_draws(stage);
    stage_close(stage);
}

static stage *open_on_surface(host *host)
{
    host_open_device(host);
    return stage_open((ochre_desc){.vulkan = &host->adoptable, .window = &(ochre_window){.surface = host->surface}});
}

static void a_stale_swapchain_is_replaced_and_no_frame_is_dropped(void **state)
{
    (void)state;
    host *host = host_prepare(true);
    stage *stage = open_on_surface(host);
    assert_ok(draw_cube(stage));
    const VkResult results[] = {VK_ERROR_OUT_OF_DATE_KHR, VK_SUBOPTIMAL_KHR};
    for (int i = 0; i < 4; i++) {
        driver = (struct driver){i < 2 ? CALL_ACQUIRE : CALL_PRESENT, results[i % 2]};
        for (int frame = 0; frame < 3; frame++)
            assert_ok(draw_cube(stage));
        assert_int_equal(driver.presents, 3);
        assert_int_equal(driver.swapchains, 1);
    }
    driver = (struct driver){CALL_ACQUIRE, VK_ERROR_SURFACE_LOST_KHR};
    assert_all_fails(stage);
    assert_logged(&stage->host, "surface was lost");
    stage_close(stage);
    host_close(host);
}

static void a_window_may_offer_only_an_srgb_format(void **state)
{
    (void)state;
    driver.only_format = VK_FORMAT_B8G8R8A8_SRGB;
    host *host = host_prepare(true);
    stage *stage = open_on_surface(host);
    assert_it_draws(stage);
    assert_int_equal(driver.presents, 1);
    stage_close(stage);
    host_close(host);
}

/* Returns how many windows were shown, all by one call. */
static uint32_t draw_with_window(stage *stage, ochre_target window)
{
    driver.presents = 0;
    ochre_view view = ochre_get_view(stage->gfx);
    ochre_target_begin(stage->gfx, window);
    ochre_set_view(stage->gfx, &view);
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));
    assert_ok(ochre_wait(stage->gfx));
    assert_int_equal(driver.presents, 1);
    return driver.presented;
}

static void one_window_sets_the_pace_and_none_holds_up_another(void **state)
{
    (void)state;
    host *host = host_prepare(true);
    stage *stage = open_on_surface(host);
    ochre_target window;
    ochre_target_desc desc = {.width = 24, .height = 16, .camera_count = 2};
    desc.window = &(ochre_window){.create_surface = UNSEEN_WINDOW.create_surface};
    assert_int_equal(ochre_target_create(stage->gfx, &desc, &window), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "a window shows one camera");
    desc.camera_count = 1;
    assert_ok(ochre_target_create(stage->gfx, &desc, &window));
    assert_ok(ochre_frame_end(stage->gfx));
    assert_int_equal(driver.latest_mode, VK_PRESENT_MODE_FIFO_KHR);
    assert_int_equal(draw_with_window(stage, window), 2);
    assert_int_equal(driver.latest_mode, VK_PRESENT_MODE_MAILBOX_KHR);

    driver.hidden = driver.latest;
    for (int frame = 0; frame < 3; frame++)
        assert_int_equal(draw_with_window(stage, window), 1);
    assert_int_equal(driver.waits_for_hidden, 1);
    driver.hidden = VK_NULL_HANDLE;
    assert_int_equal(draw_with_window(stage, window), 2);

    assert_ok(ochre_target_resize(stage->gfx, window, 0, 0));
    assert_int_equal(draw_with_window(stage, window), 1);
    assert_ok(ochre_target_resize(stage->gfx, window, 24, 16));
    assert_ok(ochre_resize(stage->gfx, 0, 0));
    for (int frame = 0; frame < 60; frame++)
        assert_ok(ochre_frame_end(stage->gfx));
    assert_int_equal(draw_with_window(stage, window), 1);
    assert_int_equal(driver.latest_mode, VK_PRESENT_MODE_FIFO_KHR);

    assert_ok(ochre_resize(stage->gfx, STAGE_SIDE, STAGE_SIDE));
    driver = (struct driver){CALL_ACQUIRE, VK_ERROR_SURFACE_LOST_KHR};
    assert_int_equal(draw_with_window(stage, window), 1);
    assert_non_null(strstr(stage->host.last_message, "that window will show no more"));
    assert_int_equal(draw_with_window(stage, window), 1);
    stage_close(stage);
    host_close(host);

    stage = stage_open((ochre_desc){0});
    assert_int_equal(ochre_target_create(stage->gfx, &desc, &window), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "a window needs a context with ochre_desc.window");
    stage_close(stage);
}

static void staging_keeps_out_of_a_small_bar(void **state)
{
    (void)state;
    /* The mock's memory types all stand for the first, which only a software driver can map. */
    stage *real = stage_open((ochre_desc){0});
    bool is_software = ochre_get_device(real->gfx)->software;
    stage_close(real);
    if (!is_software) skip();
    for (int is_small = 0; is_small < 2; is_small++) {
        driver = (struct driver){.bar = is_small ? 256ull << 20 : 8ull << 30};
        stage *stage = stage_open((ochre_desc){0});
        assert_it_draws(stage);
        assert_int_equal(driver.bar_allocations == 0, is_small);
        stage_close(stage);
    }
}

/* Eight million samples take about 300 MB at once. */
static void a_picture_past_the_budget_is_drawn_in_tiles(void **state)
{
    (void)state;
    driver.budget = 300 << 20;
    stage *stage = stage_open((ochre_desc){.width = 1400, .height = 1400});
    ochre_view view = ochre_get_view(stage->gfx);
    view.samples = 4;
    ochre_set_view(stage->gfx, &view);
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, RED), ochre_mat4_identity());
    stage_render(stage);
    assert_int_equal(stage_count_red(stage, 0.5f), 700 * 700);
    assert_true(ochre_get_stats(stage->gfx).tiles > 1);
    assert_true(ochre_get_stats(stage->gfx).gpu_memory_bytes < driver.budget);
    stage_close(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_loss_is_reported_once_and_a_new_context_works, reset_driver),
        cmocka_unit_test_setup(a_device_that_cannot_serve_is_refused, reset_driver),
        cmocka_unit_test_setup(the_message_names_each_device_or_says_that_there_is_no_driver, reset_driver),
        cmocka_unit_test_setup(falling_back_to_software_is_explained_once, reset_driver),
        cmocka_unit_test_setup(the_rasteriser_follows_the_chip, reset_driver),
        cmocka_unit_test_setup(reconvergence_is_asked_for_only_where_the_device_has_it, reset_driver),
        cmocka_unit_test_setup(what_is_past_a_limit_is_refused_and_the_context_goes_on, reset_driver),
        cmocka_unit_test_setup(the_count_of_allocations_is_kept_to, reset_driver),
        cmocka_unit_test_setup(staging_keeps_out_of_a_small_bar, reset_driver),
        cmocka_unit_test_setup(a_picture_past_the_budget_is_drawn_in_tiles, reset_driver),
        cmocka_unit_test_setup(a_stale_swapchain_is_replaced_and_no_frame_is_dropped, reset_driver),
        cmocka_unit_test_setup(a_window_may_offer_only_an_srgb_format, reset_driver),
        cmocka_unit_test_setup(one_window_sets_the_pace_and_none_holds_up_another, reset_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
