/* Life on the host's device, and copies into its images. */
#include "base/common.h"
#include "base/half.h"
#include "gpu/handles.h"
#include "support/guest.h"

#include <string.h>

enum {
    RAMP_SIDE = 16, /* a texel for each byte */
};

static ochre_texture make_ramp(stage *stage, bool linear, uint8_t texels[][4])
{
    for (int i = 0; i < RAMP_SIDE * RAMP_SIDE; i++)
        memcpy(texels[i], (uint8_t[4]){(uint8_t)i, (uint8_t)(255 - i), (uint8_t)(i * 7), 255}, 4);
    return stage_texture(stage, RAMP_SIDE, RAMP_SIDE, texels[0], linear);
}

static const struct {
    VkFormat format;
    bool is_swapped;
} byte_formats[] = {
    {VK_FORMAT_R8G8B8A8_UNORM, false},
    {VK_FORMAT_R8G8B8A8_SRGB, false},
    {VK_FORMAT_B8G8R8A8_UNORM, true},
    {VK_FORMAT_B8G8R8A8_SRGB, true},
};

static const void *as_rgba(guest *guest, ochre_texture texture, size_t format, uint32_t side)
{
    uint8_t(*texels)[4] = guest_copy_and_read(guest, texture, byte_formats[format].format, side);
    for (uint32_t i = 0; byte_formats[format].is_swapped && i < side * side; i++)
        memcpy(texels[i], (uint8_t[3]){texels[i][2], texels[i][1], texels[i][0]}, 3);
    return texels;
}

static void every_byte_format_gets_the_same_bytes(void **state)
{
    guest *guest = *state;
    uint8_t ramp[RAMP_SIDE * RAMP_SIDE][4];
    ochre_texture texture = make_ramp(guest->stage, false, ramp);
    guest_draw_square(guest->stage, 0.25f);
    for (size_t i = 0; i < COUNT_OF(byte_formats); i++) {
        assert_is_picture(guest->stage, as_rgba(guest, (ochre_texture){0}, i, STAGE_SIDE));
        assert_memory_equal(as_rgba(guest, texture, i, RAMP_SIDE), ramp, sizeof ramp);
    }
}

static void floats_get_linear_colour_and_unchanged_data(void **state)
{
    guest *guest = *state;
    guest_draw_square(guest->stage, 0);
    const uint16_t(*halves)[4] =
        guest_copy_and_read(guest, (ochre_texture){0}, VK_FORMAT_R16G16B16A16_SFLOAT, STAGE_SIDE);
    const uint16_t *centre = halves[STAGE_PIXELS / 2 + STAGE_SIDE / 2];
    assert_near(float_from_half(centre[1]), 0.5, 0.006); /* a step of the bytes there */
    assert_near(float_from_half(centre[2]), 0.2, 0.004);

    uint8_t ramp[RAMP_SIDE * RAMP_SIDE][4];
    const float *values =
        guest_copy_and_read(guest, make_ramp(guest->stage, true, ramp), VK_FORMAT_R32_SFLOAT, RAMP_SIDE);
    for (int i = 0; i < RAMP_SIDE * RAMP_SIDE; i++)
        assert_near(values[i], i / 255.0, 1e-3);
}

static void the_picture_is_scaled_to_the_image(void **state)
{
    guest *guest = *state;
    guest_draw_square(guest->stage, 0.25f);
    const uint32_t side = STAGE_SIDE / 2;
    const uint8_t(*texels)[4] = guest_copy_and_read(guest, (ochre_texture){0}, VK_FORMAT_R8G8B8A8_UNORM, side);
    for (uint32_t i = 0; i < side * side; i++) {
        bool is_inside = i % side >= 12 && i % side < 28 && i / side >= 4 && i / side < 20;
        assert_int_equal(texels[i][0], is_inside ? 255 : 0);
    }
}

static void the_copy_keeps_to_the_hosts_timeline_and_lock(void **state)
{
    guest *guest = *state;
    host *host = guest->host;
    guest_draw_square(guest->stage, -0.25f);
    assert_ok(ochre_wait(guest->stage->gfx));
    host_image image = host_image_create(host, VK_FORMAT_R8G8B8A8_UNORM, STAGE_SIDE);
    ochre_vulkan_image target = image.target;
    target.wait = target.signal = host_semaphore(host, VK_SEMAPHORE_TYPE_TIMELINE);
    target.wait_value = 5;
    target.signal_value = 9;
    int locks = host->locks;
    assert_ok(ochre_vulkan_copy(guest->stage->gfx, (ochre_texture){0}, &target));
    assert_int_equal(host->locks, locks + 1);

    const uint64_t patience_ns = 50000000;
    VkSemaphoreWaitInfo wait = {
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &target.signal, &target.signal_value};
    assert_int_equal(vkWaitSemaphores(host->device, &wait, patience_ns), VK_TIMEOUT);
    VkSemaphoreSignalInfo go = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, target.wait, target.wait_value};
    assert_vulkan(vkSignalSemaphore(host->device, &go));
    host_image_read(host, &target);
    assert_is_picture(guest->stage, host->bytes);
    vkDestroySemaphore(host->device, target.wait, NULL);
    host_image_destroy(host, &image);
}

static void a_bad_target_is_refused(void **state)
{
    guest *guest = *state;
    stage *stage = guest->stage;
    guest_draw_square(stage, 0);
    host_image image = host_image_create(guest->host, VK_FORMAT_R8G8B8A8_UNORM, STAGE_SIDE);
    const char *words[] = {"its size", "final_layout", "layer_count", "cannot become", "cannot become"};
    ochre_vulkan_image bad[] = {image.target, image.target, image.target, image.target, image.target};
    bad[0].height = 0;
    bad[1].final_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    bad[2].layer_count = 2;
    bad[3].format = VK_FORMAT_R32_UINT;
    bad[4].format = VK_FORMAT_D32_SFLOAT;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_not_equal(ochre_vulkan_copy(stage->gfx, (ochre_texture){0}, &bad[i]), OCHRE_OK);
        assert_logged(&stage->host, words[i]);
    }
    assert_int_equal(ochre_vulkan_copy(stage->gfx, (ochre_texture){77}, &image.target), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "texture");

    /* Validation would object if one of those had signalled. */
    assert_ok(ochre_vulkan_copy(stage->gfx, (ochre_texture){0}, &image.target));
    host_image_read(guest->host, &image.target);
    host_image_destroy(guest->host, &image);
}

static void assert_not_adopted(ochre_desc desc, const char *words)
{
    test_host log = {0};
    desc.hooks = test_hooks(&log);
    ochre_context *gfx;
    assert_int_not_equal(ochre_create(&desc, &gfx), OCHRE_OK);
    assert_logged(&log, words);
    assert_int_equal(log.live_allocations, 0);
}

static void only_what_the_host_enabled_is_used(void **state)
{
    (void)state;
    host *host = host_prepare(false);
    host->needs.v12.shaderBufferInt64Atomics = VK_FALSE;
    host->needs.info.enabledExtensionCount = 0;
    host_open_device(host);
    ochre_vulkan_device device = host->adoptable;
    stage *stage = stage_open((ochre_desc){.vulkan = &device});
    assert_int_equal(ochre_get_device(stage->gfx)->raster, OCHRE_RASTER_HARDWARE);
    ochre_export export;
    ochre_export_info info;
    assert_int_equal(ochre_export_create(stage->gfx, NULL, &export, &info), OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&stage->host, GPU_MEMORY_HANDLE_EXTENSION);
    stage_close(stage);

    assert_not_adopted((ochre_desc){.vulkan = &device, .raster = OCHRE_RASTER_COMPUTE}, "64-bit buffer atomics");
    device.queue_index = 1;
    assert_not_adopted((ochre_desc){.vulkan = &device}, "queue");
    device.queue_index = 0;
    host->needs.v12.scalarBlockLayout = VK_FALSE;
    assert_not_adopted((ochre_desc){.vulkan = &device}, "lacks scalarBlockLayout");
    device.info = NULL;
    assert_not_adopted((ochre_desc){.vulkan = &device}, "info");
    host_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_format_gets_the_same_bytes),
        cmocka_unit_test(floats_get_linear_colour_and_unchanged_data),
        cmocka_unit_test(the_picture_is_scaled_to_the_image),
        cmocka_unit_test(the_copy_keeps_to_the_hosts_timeline_and_lock),
        cmocka_unit_test(a_bad_target_is_refused),
        cmocka_unit_test(only_what_the_host_enabled_is_used),
    };
    return cmocka_run_group_tests(tests, guest_setup, guest_teardown);
}
