/* Buffers that another API or process reads, and the two timelines by which it takes turns with us. */
#include "gpu/internal.h"

#include "base/clock.h"
#include "gpu/handles.h"

#include <string.h>

/* An importer in Vulkan must repeat these, so docs/embedding.md states them. */
#define SHARED_USAGE                                                                                                   \
    (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)

/* CUDA's signal does not wake a wait in NVIDIA's driver: one long wait would return some 10 ms late. */
#define WAIT_SLICE_NS 50000

/* For the other side to give the last signal that it owes. */
#define PARTING_MS 10000

struct gpu_shared {
    gpu_buffer buffer;
    VmaPool pool;
    VkExportMemoryAllocateInfo exporting; /* the pool points to it */
    VkSemaphore ready, done;              /* null if the device cannot share them */
    uint64_t sent;
    uint64_t awaited; /* the last value of `done` that the GPU was told to wait for */
    VkBufferUsageFlags usage;
    bool is_outside; /* it was handed over, and not taken back */
};

static bool can_share_memory(const gpu_candidate *device)
{
    VkPhysicalDeviceExternalBufferInfo info = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                               .usage = SHARED_USAGE,
                                               .handleType = GPU_MEMORY_HANDLE};
    VkExternalBufferProperties can = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vkGetPhysicalDeviceExternalBufferProperties(device->handle, &info, &can);
    return device->extensions[GPU_MEMORY_FD] &&
           can.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

static bool can_share_timelines(const gpu_candidate *device)
{
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkPhysicalDeviceExternalSemaphoreInfo info = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
                                                  .pNext = &type,
                                                  .handleType = GPU_SEMAPHORE_HANDLE};
    VkExternalSemaphoreProperties can = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vkGetPhysicalDeviceExternalSemaphoreProperties(device->handle, &info, &can);
    return device->extensions[GPU_SEMAPHORE_FD] &&
           can.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
}

/* Only a pool can tell the allocator that its memory is for export. */
static VkResult allocate(gpu *gpu, gpu_shared *shared, VmaAllocationInfo *placed)
{
    VkExternalMemoryBufferCreateInfo external = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                 .handleTypes = GPU_MEMORY_HANDLE};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .pNext = &external,
                               .size = shared->buffer.size,
                               .usage = shared->usage};
    VmaAllocationCreateInfo placement = {.flags = VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT,
                                         .requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    shared->exporting = (VkExportMemoryAllocateInfo){.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                     .handleTypes = GPU_MEMORY_HANDLE};
    VmaPoolCreateInfo pool = {.pMemoryAllocateNext = &shared->exporting};
    VkResult result = vmaFindMemoryTypeIndexForBufferInfo(gpu->allocator, &info, &placement, &pool.memoryTypeIndex);
    if (result == VK_SUCCESS) result = vmaCreatePool(gpu->allocator, &pool, &shared->pool);
    if (result != VK_SUCCESS) return result;
    placement.pool = shared->pool;
    return vmaCreateBuffer(gpu->allocator, &info, &placement, &shared->buffer.handle, &shared->buffer.allocation,
                           placed);
}

static ochre_result share_memory(gpu *gpu, gpu_shared *shared, ochre_export_info *info)
{
    VmaAllocationInfo placed = {0};
    TRY(gpu_check_allocation(gpu, allocate(gpu, shared, &placed), "an export", shared->buffer.size));
    info->memory_size = placed.size;
    VkBufferDeviceAddressInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                        .buffer = shared->buffer.handle};
    if (shared->usage != SHARED_USAGE) shared->buffer.address = vkGetBufferDeviceAddress(gpu->device, &buffer);
    return gpu_check(gpu, gpu_memory_handle(gpu->device, placed.deviceMemory, &info->memory_fd),
                     "get a handle for memory");
}

static ochre_result share_timeline(gpu *gpu, VkSemaphore *semaphore, int *descriptor)
{
    VkExportSemaphoreCreateInfo exporting = {.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                             .handleTypes = GPU_SEMAPHORE_HANDLE};
    TRY(gpu_timeline_create(gpu, &exporting, semaphore));
    return gpu_check(gpu, gpu_semaphore_handle(gpu->device, *semaphore, descriptor), "get a handle for a semaphore");
}

static ochre_result share(gpu *gpu, gpu_shared *shared, ochre_export_info *info)
{
    memcpy(info->device_uuid, gpu->physical.uuid, sizeof info->device_uuid);
    TRY(share_memory(gpu, shared, info));
    if (!can_share_timelines(&gpu->physical)) return OCHRE_OK;
    TRY(share_timeline(gpu, &shared->ready, &info->ready_fd));
    return share_timeline(gpu, &shared->done, &info->done_fd);
}

static void destroy_shared(gpu *gpu, gpu_object *object)
{
    gpu_shared *shared = (gpu_shared *)object;
    vkDestroySemaphore(gpu->device, shared->ready, NULL);
    vkDestroySemaphore(gpu->device, shared->done, NULL);
    vmaDestroyBuffer(gpu->allocator, shared->buffer.handle, shared->buffer.allocation);
    vmaDestroyPool(gpu->allocator, shared->pool);
    memory_free(gpu->hooks, shared);
}

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0) os_close_handle(*descriptor);
    *descriptor = -1;
}

void gpu_shared_close(ochre_export_info *info)
{
    close_descriptor(&info->memory_fd);
    close_descriptor(&info->ready_fd);
    close_descriptor(&info->done_fd);
}

ochre_result gpu_shared_create(gpu *gpu, bool is_for_kernels, ochre_export_info *info, gpu_shared **out)
{
    if (!can_share_memory(&gpu->physical))
        return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "cannot export: the device lacks %s, or it is not enabled",
                    GPU_MEMORY_HANDLE_EXTENSION);
    TRY(gpu_may_allocate(gpu, "an export", info->buffer_size));
    gpu_shared *shared = NEW(gpu->hooks, gpu_shared, 1);
    if (!shared) return OCHRE_ERROR_MEMORY;
    shared->buffer = (gpu_buffer){.object.destroy = destroy_shared, .size = info->buffer_size};
    shared->usage = SHARED_USAGE | (is_for_kernels ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
    ochre_result result = share(gpu, shared, info);
    if (result != OCHRE_OK) {
        gpu_shared_close(info);
        destroy_shared(gpu, &shared->buffer.object);
        return result;
    }
    *out = shared;
    return OCHRE_OK;
}

gpu_buffer *gpu_shared_buffer(gpu_shared *shared)
{
    return &shared->buffer;
}

static VkResult wait_until_done(gpu *gpu, const gpu_shared *shared, uint64_t number, uint32_t timeout_ms)
{
    double deadline_ms = clock_ms() + timeout_ms;
    VkResult result;
    do
        result = gpu_wait_for(gpu, (gpu_signal){shared->done, number}, WAIT_SLICE_NS);
    while (result == VK_TIMEOUT && clock_ms() < deadline_ms);
    return result;
}

void gpu_shared_release(gpu *gpu, gpu_shared *shared)
{
    if (!shared) return;
    /* The queue would wait for ever for a side that has died. */
    VkSemaphoreSignalInfo signal = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = shared->done, .value = shared->awaited};
    if (shared->awaited && wait_until_done(gpu, shared, shared->awaited, PARTING_MS) == VK_TIMEOUT)
        vkSignalSemaphore(gpu->device, &signal);
    gpu_release(gpu, &shared->buffer.object);
}

/* The host waits, since a queue that waited for a reader that had died could never be stopped. */
ochre_result gpu_shared_wait(gpu *gpu, gpu_shared *shared, uint32_t timeout_ms)
{
    if (!shared->done) return OCHRE_OK;
    VkResult result = wait_until_done(gpu, shared, shared->sent, timeout_ms);
    if (result == VK_TIMEOUT)
        return FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "an export's reader has not set `done` to %llu within %u ms",
                    (unsigned long long)shared->sent, timeout_ms);
    return gpu_check(gpu, result, "wait for an export's reader");
}

static void change_hands(gpu *gpu, gpu_shared *shared, bool goes_outside)
{
    gpu_flush_copies(gpu);
    if (!gpu_recording(gpu)) return;
    uint32_t family = gpu->physical.queue_family;
    VkBufferMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .srcAccessMask = goes_outside ? VK_ACCESS_2_MEMORY_WRITE_BIT : 0,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .dstAccessMask = goes_outside ? 0 : VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        .srcQueueFamilyIndex = goes_outside ? family : VK_QUEUE_FAMILY_EXTERNAL,
        .dstQueueFamilyIndex = goes_outside ? VK_QUEUE_FAMILY_EXTERNAL : family,
        .buffer = shared->buffer.handle,
        .size = VK_WHOLE_SIZE,
    };
    VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .bufferMemoryBarrierCount = 1, .pBufferMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(gpu->slot->commands, &dependency);
    shared->is_outside = goes_outside;
}

void gpu_shared_take(gpu *gpu, gpu_shared *shared)
{
    if (shared && shared->is_outside) change_hands(gpu, shared, false);
}

void gpu_shared_give(gpu *gpu, gpu_shared *shared)
{
    if (shared) change_hands(gpu, shared, true);
}

static ochre_result send_as(gpu *gpu, gpu_shared *shared, uint64_t number)
{
    gpu_shared_give(gpu, shared);
    if (gpu_recording(gpu)) {
        shared->sent = number;
        gpu->signal = (gpu_signal){shared->ready, number};
    }
    TRY(gpu_submit(gpu));
    return shared->ready ? OCHRE_OK : gpu_wait(gpu, gpu->submitted);
}

ochre_result gpu_shared_send(gpu *gpu, gpu_shared *shared, uint64_t *number)
{
    uint64_t next = shared->sent + 1;
    ochre_result result = send_as(gpu, shared, next);
    if (shared->sent == next) *number = next;
    return result;
}

ochre_result gpu_shared_exchange(gpu *gpu, gpu_shared *shared, uint64_t number)
{
    if (shared->done && gpu_recording(gpu)) {
        shared->awaited = number;
        gpu->gate = (gpu_signal){shared->done, number};
    }
    return send_as(gpu, shared, number);
}

uint64_t gpu_shared_sent(const gpu_shared *shared)
{
    return shared->sent;
}
