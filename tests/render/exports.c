/* Exports, which a second device reads. */
#include "base/common.h"
#include "support/guest.h"

#include <string.h>
#include <unistd.h>

/* The other side of an export. */
typedef struct reader {
    host *host;
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize size;
    VkSemaphore ready, done;
    bool done_is_the_writers; /* so reading leaves it alone */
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

static reader reader_open(host *host, const ochre_export_info *info, VkBufferUsageFlags more_usage)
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
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | more_usage,
    };
    assert_vulkan(vkCreateBuffer(host->device, &buffer, NULL, &reader.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, reader.buffer, &needs);
    assert_int_equal(needs.size, info->memory_size);
    VkMemoryAllocateFlagsInfo addressed = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryDedicatedAllocateInfo dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                               more_usage ? &addressed : NULL, .buffer = reader.buffer};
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
    if (reader->done && !reader->done_is_the_writers) assert_vulkan(vkSignalSemaphore(host->device, &done));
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

    reader reader = reader_open(((guest *)*state)->host, &info, 0);
    uint64_t number;
    for (int frame = 1; frame <= 5; frame++) {
        guest_draw_square(stage, 0.125f * (float)frame);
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

    reader reader = reader_open(guest->host, &info, 0);
    uint64_t number;
    draw_wall(guest->stage, target);
    assert_ok(ochre_export_send(gfx, export, &number));
    assert_sees_wall(reader_read(&reader, number), info.planes);
    reader_close(&reader);

    assert_int_equal(*(uint32_t *)guest_copy_and_read(guest, desc.textures[2], VK_FORMAT_R32_UINT, 2 * ARRAY_SIDE),
                     WALL_ID);
    host_image image = host_image_create(guest->host, VK_FORMAT_R32_SFLOAT, ARRAY_SIDE);
    ochre_vulkan_image both = image.target;
    both.first_layer = 0;
    both.layer_count = 2;
    assert_ok(ochre_vulkan_copy(gfx, desc.textures[1], &both));
    host_image_read(guest->host, &image.target);
    assert_near(*(float *)guest->host->bytes, 3, 1e-4);
    host_image_destroy(guest->host, &image);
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
    guest_draw_square(stage, 0);
    assert_ok(ochre_export_send(stage->gfx, export, &number));
    assert_int_equal(ochre_export_send(stage->gfx, export, &number), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "`done` to 1");
    guest_draw_square(stage, 0);
    assert_ok(ochre_wait(stage->gfx));
}

static void an_export_refuses_what_does_not_fit_it(void **state)
{
    stage *stage = ((guest *)*state)->stage;
    bool has_semaphores;
    ochre_export export = export_to_nobody(stage, &has_semaphores);
    uint64_t number;
    assert_ok(ochre_resize(stage->gfx, 2 * STAGE_SIDE, STAGE_SIDE / 2));
    guest_draw_square(stage, 0);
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

/* As CUDA would: it writes the poses, and says so. */
static void reader_write(const reader *reader, const void *poses, size_t size, uint64_t number)
{
    host *host = reader->host;
    host_begin(host);
    vkCmdUpdateBuffer(host->commands, reader->buffer, 0, size, poses);
    host_end(host, VK_NULL_HANDLE, 0);
    VkSemaphoreSignalInfo done = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, reader->done, number};
    if (reader->done) assert_vulkan(vkSignalSemaphore(host->device, &done));
}

static void a_second_device_poses_worlds_and_reads_their_pictures(void **state)
{
    stage *stage = stage_open((ochre_desc){0});
    ochre_worlds_desc desc = ochre_worlds_desc_default();
    desc.world_count = 2;
    desc.pose_count = 1;
    desc.pose_format = OCHRE_POSE_POSITION_XYZW;
    desc.width = desc.height = 4;
    desc.attachments = 1 << OCHRE_ATTACHMENT_DEPTH;
    ochre_worlds worlds;
    ochre_export_info info;
    ochre_worlds_layout layout;
    assert_ok(ochre_worlds_create_shared(stage->gfx, &desc, &worlds, &info));
    assert_ok(ochre_worlds_get_layout(stage->gfx, worlds, &layout));
    assert_true(layout.poses_offset == 0 && layout.poses_size == sizeof(float[2][7]));
    ochre_world_object wall = {stage->quad, .pose_from_mesh = placed_at(0, 0, 0, 100)};
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, &(ochre_world_selection){.broadcast = true}, &wall));

    reader reader = reader_open(((guest *)*state)->host, &info, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    reader.done_is_the_writers = true;
    for (uint64_t step = 1; step <= 4; step++) {
        const float poses[2][7] = {{0, 0, -(float)step, 0, 0, 0, 1}, {0, 0, -10, 0, 0, 0, 1}};
        reader_write(&reader, poses, sizeof poses, step);
        assert_ok(ochre_worlds_draw_shared(stage->gfx, worlds, NULL, step));
        const float *depths =
            (const float *)(reader_read(&reader, step) + layout.pictures[OCHRE_ATTACHMENT_DEPTH].offset);
        assert_near(depths[5], (double)step, 1e-5);
        assert_near(depths[16 + 5], 10, 1e-4);
    }
    assert_int_equal(ochre_worlds_draw_shared(stage->gfx, worlds, NULL, 4), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "must be above 4");
    stage_close(stage);
    reader_close(&reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_device_reads_each_exported_frame),
        cmocka_unit_test(an_array_of_cameras_is_exported_and_copied),
        cmocka_unit_test(a_second_device_poses_worlds_and_reads_their_pictures),
        cmocka_unit_test(a_reader_that_has_gone_hangs_nothing),
        cmocka_unit_test(an_export_refuses_what_does_not_fit_it),
    };
    return cmocka_run_group_tests(tests, guest_setup, guest_teardown);
}
