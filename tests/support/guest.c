#include "support/guest.h"

int guest_setup(void **state)
{
    static guest guest;
    guest.host = host_prepare(false);
    host_open_device(guest.host);
    guest.stage = stage_open((ochre_desc){.vulkan = &guest.host->adoptable});
    *state = &guest;
    return 0;
}

int guest_teardown(void **state)
{
    guest *guest = *state;
    stage_close(guest->stage);
    /* The device is still the host's to use. */
    host_begin(guest->host);
    host_end(guest->host, VK_NULL_HANDLE, 0);
    host_close(guest->host);
    return 0;
}

void guest_draw_square(stage *stage, float x)
{
    ochre_material paint = stage_unlit(stage, (ochre_color){1, 0.5f, 0.2f, 1});
    ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(x, 0.25f, 0, 1));
    assert_ok(ochre_frame_end(stage->gfx));
}

void assert_is_picture(stage *stage, const void *bytes)
{
    ochre_image picture;
    assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA8, &picture));
    assert_memory_equal(bytes, picture.pixels, sizeof(uint8_t[STAGE_PIXELS][4]));
    ochre_image_free(&picture);
}

host_image host_image_create(const host *host, VkFormat format, uint32_t side)
{
    host_image made = {{.format = format, .width = side, .height = side, .first_layer = 1}};
    made.target.final_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    made.target.signal = host_semaphore(host, VK_SEMAPHORE_TYPE_BINARY);
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {side, side, 1},
        .mipLevels = 1,
        .arrayLayers = 2,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    assert_vulkan(vkCreateImage(host->device, &info, NULL, &made.target.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(host->device, made.target.image, &needs);
    made.memory = host_allocate(host, needs, 0, NULL);
    assert_vulkan(vkBindImageMemory(host->device, made.target.image, made.memory, 0));
    return made;
}

void host_image_destroy(const host *host, const host_image *image)
{
    vkDestroySemaphore(host->device, image->target.signal, NULL);
    vkDestroyImage(host->device, image->target.image, NULL);
    vkFreeMemory(host->device, image->memory, NULL);
}

void host_image_read(host *host, const ochre_vulkan_image *target)
{
    host_begin(host);
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, target->first_layer, 1},
                              .imageExtent = {target->width, target->height, 1}};
    vkCmdCopyImageToBuffer(host->commands, target->image, target->final_layout, host->readback, 1, &copy);
    host_end(host, target->signal, target->signal_value);
}

void *guest_copy_and_read(guest *guest, ochre_texture texture, VkFormat format, uint32_t side)
{
    host_image image = host_image_create(guest->host, format, side);
    assert_ok(ochre_vulkan_copy(guest->stage->gfx, texture, &image.target));
    host_image_read(guest->host, &image.target);
    host_image_destroy(guest->host, &image);
    return guest->host->bytes;
}
