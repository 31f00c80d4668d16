#include "gpu/handles.h"

VkResult gpu_memory_handle(VkDevice device, VkDeviceMemory memory, int *out)
{
    VkMemoryGetFdInfoKHR request = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, .memory = memory, .handleType = GPU_MEMORY_HANDLE};
    PFN_vkGetMemoryFdKHR get = (PFN_vkGetMemoryFdKHR)vkGetDeviceProcAddr(device, "vkGetMemoryFdKHR");
    return get(device, &request, out);
}

VkResult gpu_semaphore_handle(VkDevice device, VkSemaphore semaphore, int *out)
{
    VkSemaphoreGetFdInfoKHR request = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                       .semaphore = semaphore,
                                       .handleType = GPU_SEMAPHORE_HANDLE};
    PFN_vkGetSemaphoreFdKHR get = (PFN_vkGetSemaphoreFdKHR)vkGetDeviceProcAddr(device, "vkGetSemaphoreFdKHR");
    return get(device, &request, out);
}
