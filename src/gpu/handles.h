/* The handles by which memory and semaphores leave the process: file descriptors, or Windows's own. */
#pragma once

#include <vulkan/vulkan_core.h>

#ifdef _WIN32
#define GPU_MEMORY_HANDLE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT
#define GPU_SEMAPHORE_HANDLE VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT
#define GPU_MEMORY_HANDLE_EXTENSION "VK_KHR_external_memory_win32"
#define GPU_SEMAPHORE_HANDLE_EXTENSION "VK_KHR_external_semaphore_win32"
#else
#define GPU_MEMORY_HANDLE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define GPU_SEMAPHORE_HANDLE VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT
#define GPU_MEMORY_HANDLE_EXTENSION VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME
#define GPU_SEMAPHORE_HANDLE_EXTENSION VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME
#endif

/* Release the result with os_close_handle. */
VkResult gpu_memory_handle(VkDevice device, VkDeviceMemory memory, int *out);
VkResult gpu_semaphore_handle(VkDevice device, VkSemaphore semaphore, int *out);
