#include "gpu/handles.h"

#include <windows.h>

#include <vulkan/vulkan_win32.h>

VkResult gpu_memory_handle(VkDevice device, VkDeviceMemory memory, int *out)
{
    VkMemoryGetWin32HandleInfoKHR request = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, .memory = memory, .handleType = GPU_MEMORY_HANDLE};
    PFN_vkGetMemoryWin32HandleKHR get =
        (PFN_vkGetMemoryWin32HandleKHR)vkGetDeviceProcAddr(device, "vkGetMemoryWin32HandleKHR");
    HANDLE handle;
    VkResult result = get(device, &request, &handle);
    if (result == VK_SUCCESS) *out = HandleToLong(handle);
    return result;
}

VkResult gpu_semaphore_handle(VkDevice device, VkSemaphore semaphore, int *out)
{
    VkSemaphoreGetWin32HandleInfoKHR request = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
                                                .semaphore = semaphore,
                                                .handleType = GPU_SEMAPHORE_HANDLE};
    PFN_vkGetSemaphoreWin32HandleKHR get =
        (PFN_vkGetSemaphoreWin32HandleKHR)vkGetDeviceProcAddr(device, "vkGetSemaphoreWin32HandleKHR");
    HANDLE handle;
    VkResult result = get(device, &request, &handle);
    if (result == VK_SUCCESS) *out = HandleToLong(handle);
    return result;
}
