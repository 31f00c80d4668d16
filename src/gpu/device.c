/* The life of the device and of what lasts as long. */
#include "gpu/internal.h"

#include "shaders.h"

/* Small blocks keep a small scene's memory small, and are quick to allocate. */
#define MEMORY_BLOCK_BYTES (16u << 20)

static ochre_result create_device(gpu *gpu)
{
    gpu->device = gpu->host.device;
    if (!gpu->device) {
        ochre_vulkan_needs needs;
        gpu_describe_needs(gpu, &needs);
        TRY(gpu_check(gpu, vkCreateDevice(needs.physical_device, &needs.info, NULL, &gpu->device), "open the device"));
    }
    vkGetDeviceQueue(gpu->device, gpu->physical.queue_family, gpu->host.queue_index, &gpu->queue);

    VmaAllocatorCreateInfo allocator = {
        .flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT | VMA_ALLOCATOR_CREATE_EXTERNALLY_SYNCHRONIZED_BIT,
        .physicalDevice = gpu->physical.handle,
        .device = gpu->device,
        .preferredLargeHeapBlockSize = MEMORY_BLOCK_BYTES,
        .instance = gpu->instance,
        .vulkanApiVersion = VK_API_VERSION_1_3,
    };
    if (gpu->physical.extensions[GPU_MEMORY_BUDGET]) allocator.flags |= VMA_ALLOCATOR_CREATE_EXT_MEMORY_BUDGET_BIT;
    return gpu_check(gpu, vmaCreateAllocator(&allocator, &gpu->allocator), "start the allocator");
}

static ochre_result start(gpu *gpu, const ochre_desc *desc)
{
    TRY(gpu_instance_create(gpu, desc));
    TRY(gpu_select(gpu, desc, gpu->host.physical_device));
    if (gpu->window.surface) TRY(gpu_swapchain_choose_format(gpu, &gpu->window));
    TRY(create_device(gpu));
    TRY(gpu_slots_create(gpu));
    TRY(gpu_bindless_create(gpu));
    TRY(gpu_pipeline_cache_open(gpu, desc->cache_folder));
    /* Were it to fail later, uploads that had been reported as done would be lost. */
    gpu_pipeline_get(gpu, &(gpu_pipeline_key){&shader_copy_comp});
    return gpu->failure;
}

ochre_result gpu_create(const ochre_hooks *hooks, const ochre_desc *desc, gpu **out)
{
    gpu *gpu = NEW(hooks, struct gpu, 1);
    if (!gpu) return OCHRE_ERROR_MEMORY;
    gpu->hooks = hooks;
    gpu->span = 1;
    ochre_result result = start(gpu, desc);
    if (result == OCHRE_OK)
        *out = gpu;
    else
        gpu_destroy(gpu);
    return result;
}

static void destroy_device(gpu *gpu)
{
    gpu_ahead_finish(gpu);
    gpu_drain(gpu);
    gpu_pipeline_cache_close(gpu);
    gpu_swapchain_destroy(gpu, &gpu->window);
    gpu_slots_destroy(gpu);
    gpu_scratch_trim(gpu, 0);
    gpu_buffer_release(gpu, gpu->constants);
    for (uint32_t i = 0; i < gpu->pipelines.count; i++)
        gpu_release(gpu, &gpu->pipelines.items[i]->object);
    gpu->finished = UINT64_MAX; /* some objects may be waiting for commands that were never submitted */
    gpu_retire(gpu);
    gpu_bindless_destroy(gpu);
    vmaDestroyAllocator(gpu->allocator);
    if (!gpu->host.device) vkDestroyDevice(gpu->device, NULL);
}

void gpu_destroy(gpu *gpu)
{
    if (!gpu) return;
    if (gpu->device) destroy_device(gpu);
    gpu_instance_destroy(gpu);
    memory_free(gpu->hooks, gpu->pipelines.items);
    memory_free(gpu->hooks, gpu->scratch.items);
    memory_free(gpu->hooks, gpu->pieces.items);
    memory_free(gpu->hooks, gpu);
}

const gpu_traits *gpu_get_traits(const gpu *gpu)
{
    return &gpu->physical.traits;
}
