/* What the device's memory holds, and how much more it can. */
#include "gpu/internal.h"

/* Without resizable BAR the CPU sees only this much of a card's memory, and the driver needs that for itself. */
#define SMALL_BAR_BYTES (256ull << 20)

static const VkPhysicalDeviceMemoryProperties *memory_of(const gpu *gpu)
{
    const VkPhysicalDeviceMemoryProperties *memory;
    vmaGetMemoryProperties(gpu->allocator, &memory);
    return memory;
}

bool gpu_maps_much_of_its_memory(const gpu *gpu)
{
    const VkMemoryPropertyFlags both = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    const VkPhysicalDeviceMemoryProperties *memory = memory_of(gpu);
    for (const VkMemoryType *type = memory->memoryTypes; type < memory->memoryTypes + memory->memoryTypeCount; type++)
        if ((type->propertyFlags & both) == both && memory->memoryHeaps[type->heapIndex].size > SMALL_BAR_BYTES)
            return true;
    return false;
}

gpu_holdings gpu_get_holdings(const gpu *gpu)
{
    gpu_holdings held = {0};
    for (uint32_t i = 0; i < gpu->scratch.count; i++) {
        const gpu_scratch *scratch = &gpu->scratch.items[i];
        if (scratch->image)
            held.scratch_images += gpu_image_bytes(gpu, scratch->image);
        else
            held.scratch_buffers += scratch->buffer->size;
    }
    for (const gpu_slot *slot = gpu->slots; slot < gpu->slots + GPU_SLOTS; slot++)
        for (uint32_t i = 0; i < slot->staging.count; i++)
            held.staging += slot->staging.items[i]->size;
    return held;
}

/* An integrated GPU's own heap may be a small carve-out, and then it spills into the others at little cost. */
uint64_t gpu_working_room(gpu *gpu)
{
    /* This makes the allocator ask the driver again. Without VK_EXT_memory_budget it goes by the heaps' sizes. */
    vmaSetCurrentFrameIndex(gpu->allocator, (uint32_t)gpu->frame);
    VmaBudget budgets[VK_MAX_MEMORY_HEAPS];
    vmaGetHeapBudgets(gpu->allocator, budgets);
    const VkPhysicalDeviceMemoryProperties *memory = memory_of(gpu);
    bool is_integrated = gpu->physical.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    gpu_holdings held = gpu_get_holdings(gpu);
    uint64_t room = 0;
    for (uint32_t heap = 0; heap < memory->memoryHeapCount; heap++) {
        if (!is_integrated && !(memory->memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)) continue;
        uint64_t reusable = MIN(held.scratch_images + held.scratch_buffers, budgets[heap].statistics.blockBytes);
        uint64_t most = budgets[heap].budget + reusable;
        room = MAX(room, most - MIN(budgets[heap].usage, most));
    }
    return room;
}
