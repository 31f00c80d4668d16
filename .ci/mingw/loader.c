/* Stands in for Khronos's loader under Wine, whose own refuses every layer. The host's loader is
 * given the validation layer through its variable instead, so the tests are validated as they are on Linux. */
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <windows.h>

VKAPI_ATTR VkResult VKAPI_CALL vkCreateInstance(const VkInstanceCreateInfo *info,
                                                const VkAllocationCallbacks *allocator, VkInstance *out)
{
    VkInstanceCreateInfo without_layers = *info;
    without_layers.enabledLayerCount = 0;
    FARPROC create = GetProcAddress(LoadLibraryA("winevulkan.dll"), "vkCreateInstance");
    return ((PFN_vkCreateInstance)create)(&without_layers, allocator, out);
}
