/* Life on the host's device, copies into its images, and exports that a second device reads. */
#include "base/common.h"
#include "base/half.h"
#include "support/host.h"
#include "support/scenery.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PIXELS = STAGE_SIDE * STAGE_SIDE,
    RAMP_SIDE = 16, /* a texel for each byte */
};

typedef struct guest {
    host *host;
    stage *stage;
} guest;

static int open_guest(void **state)
{
    static guest guest;
    guest.host = host_prepare(false);
    host_open_device(guest.host);
    guest.stage = stage_open((ochre_desc){.vulkan = &guest.host->adoptable});
    *state = &guest;
    return 0;
}

static int close_guest(void **state)
{
    guest *guest = *state;
    stage_close(guest->stage);
    /* The device is still the host's to use. */
    host_begin(guest->host);
    host_end(guest->host, VK_NULL_HANDLE, 0);
    host_close(guest->host);
    return 0;
}

/* Linear 0.5 and 0.2 are the sRGB bytes 188 and 124. The square is off centre, so a flipped copy would differ. */
static void draw_square(stage *stage, float x)
{
    ochre_material paint = stage_unlit(stage, (ochre_color){1, 0.5f, 0.2f, 1});
    ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(x, 0.25f, 0, 1));
    assert_ok(ochre_frame_end(stage->gfx));
}

static void assert_is_picture(stage *stage, const void *bytes)
{
    ochre_image picture;
    assert_ok(ochre_read_image(stage->gfx, OCHRE_RGBA8, &picture));
    assert_memory_equal(bytes, picture.pixels, sizeof(uint8_t[PIXELS][4]));
    ochre_image_free(&picture);
}

static ochre_texture make_ramp(stage *stage, bool linear, uint8_t texels[][4])
{
    for (int i = 0; i < RAMP_SIDE * RAMP_SIDE; i++)
        memcpy(texels[i], (uint8_t[4]){(uint8_t)i, (uint8_t)(255 - i), (uint8_t)(i * 7), 255}, 4);
    return stage_texture(stage, RAMP_SIDE, RAMP_SIDE, texels[0], linear);
}

typedef struct host_image {
    ochre_vulkan_image target;
    VkDeviceMemory memory;
} host_image;

/* The target is the second of two layers. */
static host_image image_create(const host *host, VkFormat format, uint32_t side)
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

static void image_destroy(const host *host, const host_image *image)
{
    vkDestroySemaphore(host->device, image->target.signal, NULL);
    vkDestroyImage(host->device, image->target.image, NULL);
    vkFreeMemory(host->device, image->memory, NULL);
}

static void image_read(host *host, const ochre_vulkan_image *target)
{
    host_begin(host);
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, target->first_layer, 1},
                              .imageExtent = {target->width, target->height, 1}};
    vkCmdCopyImageToBuffer(host->commands, target->image, target->final_layout, host->readback, 1, &copy);
    host_end(host, target->signal, target->signal_value);
}

static void *copy_and_read(guest *guest, ochre_texture texture, VkFormat format, uint32_t side)
{
    host_image image = image_create(guest->host, format, side);
    assert_ok(ochre_vulkan_copy(guest->stage->gfx, texture, &image.target));
    image_read(guest->host, &image.target);
    image_destroy(guest->host, &image);
    return guest->host->bytes;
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
    uint8_t(*texels)[4] = copy_and_read(guest, texture, byte_formats[format].format, side);
    for (uint32_t i = 0; byte_formats[format].is_swapped && i < side * side; i++)
        memcpy(texels[i], (uint8_t[3]){texels[i][2], texels[i][1], texels[i][0]}, 3);
    return texels;
}

static void every_byte_format_gets_the_same_bytes(void **state)
{
    guest *guest = *state;
    uint8_t ramp[RAMP_SIDE * RAMP_SIDE][4];
    ochre_texture texture = make_ramp(guest->stage, false, ramp);
    draw_square(guest->stage, 0.25f);
    for (size_t i = 0; i < COUNT_OF(byte_formats); i++) {
        assert_is_picture(guest->stage, as_rgba(guest, (ochre_texture){0}, i, STAGE_SIDE));
        assert_memory_equal(as_rgba(guest, texture, i, RAMP_SIDE), ramp, sizeof ramp);
    }
}

static void floats_get_linear_colour_and_unchanged_data(void **state)
{
    guest *guest = *state;
    draw_square(guest->stage, 0);
    const uint16_t(*halves)[4] = copy_and_read(guest, (ochre_texture){0}, VK_FORMAT_R16G16B16A16_SFLOAT, STAGE_SIDE);
    const uint16_t *centre = halves[PIXELS / 2 + STAGE_SIDE / 2];
    assert_near(float_from_half(centre[1]), 0.5, 0.006); /* a step of the bytes there */
    assert_near(float_from_half(centre[2]), 0.2, 0.004);

    uint8_t ramp[RAMP_SIDE * RAMP_SIDE][4];
    const float *values = copy_and_read(guest, make_ramp(guest->stage, true, ramp), VK_FORMAT_R32_SFLOAT, RAMP_SIDE);
    for (int i = 0; i < RAMP_SIDE * RAMP_SIDE; i++)
        assert_near(values[i], i / 255.0, 1e-3);
}

static void the_picture_is_scaled_to_the_image(void **state)
{
    guest *guest = *state;
    draw_square(guest->stage, 0.25f);
    const uint32_t side = STAGE_SIDE / 2;
    const uint8_t(*texels)[4] = copy_and_read(guest, (ochre_texture){0}, VK_FORMAT_R8G8B8A8_UNORM, side);
    for (uint32_t i = 0; i < side * side; i++) {
        bool is_inside = i % side >= 12 && i % side < 28 && i / side >= 4 && i / side < 20;
        assert_int_equal(texels[i][0], is_inside ? 255 : 0);
    }
}

static void the_copy_keeps_to_the_hosts_timeline_and_lock(void **state)
{
    guest *guest = *state;
    host *host = guest->host;
    draw_square(guest->stage, -0.25f);
    assert_ok(ochre_wait(guest->stage->gfx));
    host_image image = image_create(host, VK_FORMAT_R8G8B8A8_UNORM, STAGE_SIDE);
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
    image_read(host, &target);
    assert_is_picture(guest->stage, host->bytes);
    vkDestroySemaphore(host->device, target.wait, NULL);
    image_destroy(host, &image);
}

static void a_bad_target_is_refused(void **state)
{
    guest *guest = *state;
    stage *stage = guest->stage;
    draw_square(stage, 0);
    host_image image = image_create(guest->host, VK_FORMAT_R8G8B8A8_UNORM, STAGE_SIDE);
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
    image_read(guest->host, &image.target);
    image_destroy(guest->host, &image);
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
    assert_logged(&stage->host, "VK_KHR_external_memory_fd");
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

/* The other side of an export. */
typedef struct reader {
    host *host;
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize size;
    VkSemaphore ready, done;
} reader;

static VkSemaphore import_timeline(const host *host, int descriptor)
{
    if (descriptor < 0) return VK_NULL_HANDLE;
    VkImportSemaphoreFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
        .semaphore = host_semaphore(host, VK_SEMAPHORE_TYPE_TIMELINE),
        .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
        .fd = descriptor,
    };
    PFN_vkImportSemaphoreFdKHR import =
        (PFN_vkImportSemaphoreFdKHR)vkGetDeviceProcAddr(host->device, "vkImportSemaphoreFdKHR");
    assert_vulkan(import(host->device, &info));
    return info.semaphore;
}

static reader reader_open(host *host, const ochre_export_info *info)
{
    VkPhysicalDeviceIDProperties identity = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity};
    vkGetPhysicalDeviceProperties2(host->needs.physical_device, &properties);
    assert_memory_equal(identity.deviceUUID, info->device_uuid, VK_UUID_SIZE);

    reader reader = {host, .size = info->buffer_size};
    const VkExternalMemoryHandleTypeFlagBits opaque = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext =
            &(VkExternalMemoryBufferCreateInfo){VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, opaque},
        .size = info->buffer_size,
        .usage =
            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    assert_vulkan(vkCreateBuffer(host->device, &buffer, NULL, &reader.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, reader.buffer, &needs);
    assert_int_equal(needs.size, info->memory_size);
    VkMemoryDedicatedAllocateInfo dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                               .buffer = reader.buffer};
    VkImportMemoryFdInfoKHR import = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, &dedicated, opaque, info->memory_fd};
    reader.memory = host_allocate(host, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &import);
    assert_vulkan(vkBindBufferMemory(host->device, reader.buffer, reader.memory, 0));
    reader.ready = import_timeline(host, info->ready_fd);
    reader.done = import_timeline(host, info->done_fd);
    return reader;
}

static const uint8_t *reader_read(const reader *reader, uint64_t number)
{
    host *host = reader->host;
    host_begin(host);
    VkBufferMemoryBarrier take = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL,
        .dstQueueFamilyIndex = host->adoptable.queue_family,
        .buffer = reader->buffer,
        .size = VK_WHOLE_SIZE,
    };
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    vkCmdPipelineBarrier(host->commands, stage, stage, 0, 0, NULL, 1, &take, 0, NULL);
    vkCmdCopyBuffer(host->commands, reader->buffer, host->readback, 1, &(VkBufferCopy){0, 0, reader->size});
    host_end(host, reader->ready, number);
    VkSemaphoreSignalInfo done = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, reader->done, number};
    if (reader->done) assert_vulkan(vkSignalSemaphore(host->device, &done));
    return host->bytes;
}

static void reader_close(const reader *reader)
{
    vkDestroySemaphore(reader->host->device, reader->ready, NULL);
    vkDestroySemaphore(reader->host->device, reader->done, NULL);
    vkDestroyBuffer(reader->host->device, reader->buffer, NULL);
    vkFreeMemory(reader->host->device, reader->memory, NULL);
}

static void assert_plane(const ochre_export_plane *plane, uint64_t offset, uint32_t width, uint32_t height,
                         ochre_scalar scalar)
{
    assert_int_equal(plane->offset, offset);
    assert_true(plane->layers == 1 && plane->height == height && plane->width == width && plane->channels == 4);
    assert_int_equal(plane->scalar, scalar);
}

static void a_second_device_reads_each_exported_frame(void **state)
{
    stage *stage = stage_open((ochre_desc){0});
    uint16_t halves[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    ochre_export_desc desc = {.texture_count = 2};
    assert_ok(ochre_texture_create(stage->gfx, &(ochre_image){3, 1, OCHRE_RGBA16F, .pixels = halves}, NULL,
                                   &desc.textures[0]));
    ochre_export export;
    ochre_export_info info;
    assert_ok(ochre_export_create(stage->gfx, &desc, &export, &info));
    assert_plane(&info.planes[0], 0, 3, 1, OCHRE_FLOAT16);
    assert_plane(&info.planes[1], 256, STAGE_SIDE, STAGE_SIDE, OCHRE_UINT8);

    reader reader = reader_open(((guest *)*state)->host, &info);
    uint64_t number;
    for (int frame = 1; frame <= 5; frame++) {
        draw_square(stage, 0.125f * (float)frame);
        assert_ok(ochre_export_send(stage->gfx, export, &number));
        assert_int_equal(number, frame);
        const uint8_t *bytes = reader_read(&reader, number);
        assert_memory_equal(bytes, halves, sizeof halves);
        assert_is_picture(stage, bytes + info.planes[1].offset);
    }
    assert_ok(ochre_export_send(stage->gfx, export, &number));
    stage_close(stage);
    assert_memory_equal(reader_read(&reader, number), halves, sizeof halves);
    reader_close(&reader);
}

enum {
    CAMERAS = 3,
    ARRAY_SIDE = 8,
    WALL_ID = 0x7f123456,
};

/* Camera i stands 2 + i from a wall that fills its view. */
static void draw_wall(stage *stage, ochre_target target)
{
    ochre_camera cameras[CAMERAS];
    for (int i = 0; i < CAMERAS; i++)
        cameras[i] = (ochre_camera){.position = {0, 0, 2 + (float)i}};
    ochre_target_begin(stage->gfx, target);
    ochre_view view = ochre_view_plain();
    view.tonemap = OCHRE_TONEMAP_NONE;
    ochre_set_view(stage->gfx, &view);
    ochre_set_cameras(stage->gfx, cameras, CAMERAS);
    ochre_draw_mesh_with(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){1, 0.5f, 0.2f, 1}),
                         placed_at(0, 0, 0, 50), &(ochre_draw_options){.id = WALL_ID});
    ochre_target_end(stage->gfx);
    assert_ok(ochre_frame_end(stage->gfx));
}

static void assert_sees_wall(const uint8_t *bytes, const ochre_export_plane *planes)
{
    const uint8_t *colors = bytes + planes[0].offset;
    const float *depths = (const float *)(bytes + planes[1].offset);
    const uint32_t *ids = (const uint32_t *)(bytes + planes[2].offset);
    const float *normals = (const float *)(bytes + planes[3].offset);
    for (size_t i = 0; i < (size_t)CAMERAS * ARRAY_SIDE * ARRAY_SIDE; i++) {
        size_t camera = i / ARRAY_SIDE / ARRAY_SIDE;
        assert_near(colors[4 * i + 1], 187.5, 1);
        assert_near(depths[i], 2 + (double)camera, 1e-4);
        assert_int_equal(ids[i], WALL_ID);
        assert_near(normals[4 * i + 2], 1, 1e-3);
    }
}

static void an_array_of_cameras_is_exported_and_copied(void **state)
{
    guest *guest = *state;
    ochre_context *gfx = guest->stage->gfx;
    ochre_target target;
    assert_ok(ochre_target_create(gfx, &(ochre_target_desc){NULL, ARRAY_SIDE, ARRAY_SIDE, CAMERAS}, &target));
    const struct {
        ochre_attachment which;
        uint32_t channels;
        ochre_scalar scalar;
    } wanted[] = {
        {OCHRE_ATTACHMENT_COLOR, 4, OCHRE_UINT8},
        {OCHRE_ATTACHMENT_DEPTH, 1, OCHRE_FLOAT32},
        {OCHRE_ATTACHMENT_ID, 1, OCHRE_UINT32},
        {OCHRE_ATTACHMENT_NORMAL, 4, OCHRE_FLOAT32},
    };
    ochre_export_desc desc = {.texture_count = COUNT_OF(wanted)};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        desc.textures[i] = ochre_get_attachment(gfx, target, wanted[i].which);
    ochre_export export;
    ochre_export_info info;
    assert_ok(ochre_export_create(gfx, &desc, &export, &info));
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_true(info.planes[i].layers == CAMERAS && info.planes[i].channels == wanted[i].channels &&
                    info.planes[i].scalar == wanted[i].scalar);

    reader reader = reader_open(guest->host, &info);
    uint64_t number;
    draw_wall(guest->stage, target);
    assert_ok(ochre_export_send(gfx, export, &number));
    assert_sees_wall(reader_read(&reader, number), info.planes);
    reader_close(&reader);

    assert_int_equal(*(uint32_t *)copy_and_read(guest, desc.textures[2], VK_FORMAT_R32_UINT, 2 * ARRAY_SIDE), WALL_ID);
    host_image image = image_create(guest->host, VK_FORMAT_R32_SFLOAT, ARRAY_SIDE);
    ochre_vulkan_image both = image.target;
    both.first_layer = 0;
    both.layer_count = 2;
    assert_ok(ochre_vulkan_copy(gfx, desc.textures[1], &both));
    image_read(guest->host, &image.target);
    assert_near(*(float *)guest->host->bytes, 3, 1e-4);
    image_destroy(guest->host, &image);
}

static ochre_export export_to_nobody(stage *stage, bool *has_semaphores)
{
    ochre_export export;
    ochre_export_info info;
    assert_ok(ochre_export_create(stage->gfx, &(ochre_export_desc){.timeout_ms = 1}, &export, &info));
    assert_int_equal(close(info.memory_fd), 0);
    *has_semaphores = info.ready_fd >= 0;
    if (*has_semaphores) assert_true(close(info.ready_fd) == 0 && close(info.done_fd) == 0);
    return export;
}

static void a_reader_that_has_gone_hangs_nothing(void **state)
{
    stage *stage = ((guest *)*state)->stage;
    bool has_semaphores;
    ochre_export export = export_to_nobody(stage, &has_semaphores);
    if (!has_semaphores) skip();
    uint64_t number;
    draw_square(stage, 0);
    assert_ok(ochre_export_send(stage->gfx, export, &number));
    assert_int_equal(ochre_export_send(stage->gfx, export, &number), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "`done` to 1");
    draw_square(stage, 0);
    assert_ok(ochre_wait(stage->gfx));
}

static void an_export_refuses_what_does_not_fit_it(void **state)
{
    stage *stage = ((guest *)*state)->stage;
    bool has_semaphores;
    ochre_export export = export_to_nobody(stage, &has_semaphores);
    uint64_t number;
    assert_ok(ochre_resize(stage->gfx, 2 * STAGE_SIDE, STAGE_SIDE / 2));
    draw_square(stage, 0);
    assert_int_equal(ochre_export_send(stage->gfx, export, &number), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "was 64x64x1 and is now 128x32x1");
    assert_ok(ochre_resize(stage->gfx, STAGE_SIDE, STAGE_SIDE));

    ochre_export_destroy(stage->gfx, export);
    assert_int_equal(ochre_export_send(stage->gfx, export, &number), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "the export is null, destroyed");
    ochre_export_info info;
    ochre_export_desc many = {.texture_count = OCHRE_MAX_EXPORT_PLANES + 1};
    assert_int_equal(ochre_export_create(stage->gfx, &many, &export, &info), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "9 textures");
    assert_true(export.id == 0 && info.memory_fd == -1);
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
        cmocka_unit_test(a_second_device_reads_each_exported_frame),
        cmocka_unit_test(an_array_of_cameras_is_exported_and_copied),
        cmocka_unit_test(a_reader_that_has_gone_hangs_nothing),
        cmocka_unit_test(an_export_refuses_what_does_not_fit_it),
    };
    return cmocka_run_group_tests(tests, open_guest, close_guest);
}
