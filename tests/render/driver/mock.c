/* The Vulkan functions defined here take the place of the loader's, and pass on what they leave alone. */
#include "support/loader.h"

#include "mock.h"
#include "support/test.h"

#include <string.h>

struct driver driver;

/* Only its properties and memory are ever asked for. */
#define POOR_GPU ((VkPhysicalDevice)&driver)

static VkResult injected(call call)
{
    if (driver.is_lost) return VK_ERROR_DEVICE_LOST;
    if (call != driver.failing) return VK_SUCCESS;
    driver.failing = CALL_NONE;
    driver.is_lost = driver.failure == VK_ERROR_DEVICE_LOST;
    return driver.failure;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
VkResult vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits, VkFence fence)
{
    VkResult result = injected(CALL_SUBMIT);
    return result ? result : LOADER(vkQueueSubmit2)(queue, count, submits, fence);
}

VkResult vkWaitSemaphores(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    VkResult result = injected(CALL_WAIT);
    return result ? result : LOADER(vkWaitSemaphores)(device, info, timeout);
}

VkResult vkGetSemaphoreCounterValue(VkDevice device, VkSemaphore semaphore, uint64_t *value)
{
    VkResult result = injected(CALL_POLL);
    return result ? result : LOADER(vkGetSemaphoreCounterValue)(device, semaphore, value);
}

VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                               VkFence fence, uint32_t *index)
{
    if (swapchain == driver.hidden) {
        assert_true(timeout < UINT64_MAX);
        driver.waits_for_hidden += timeout > 0;
        return timeout ? VK_TIMEOUT : VK_NOT_READY;
    }
    VkResult result = injected(CALL_ACQUIRE);
    if (result < 0) return result;
    VkResult real = LOADER(vkAcquireNextImageKHR)(device, swapchain, timeout, semaphore, fence, index);
    return real ? real : result;
}

/* Even a presentation that is refused takes its semaphore, so the real one always runs. */
VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    driver.presents++;
    driver.presented = info->swapchainCount;
    VkResult real = LOADER(vkQueuePresentKHR)(queue, info);
    return real ? real : injected(CALL_PRESENT);
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                              const VkAllocationCallbacks *allocator, VkSwapchainKHR *out)
{
    driver.swapchains++;
    if (driver.only_format) assert_int_equal(info->imageFormat, driver.only_format);
    VkResult result = LOADER(vkCreateSwapchainKHR)(device, info, allocator, out);
    driver.latest = *out;
    driver.latest_mode = info->presentMode;
    return result;
}

VkResult vkGetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice device, VkSurfaceKHR surface, uint32_t *count,
                                              VkSurfaceFormatKHR *formats)
{
    VkResult result = LOADER(vkGetPhysicalDeviceSurfaceFormatsKHR)(device, surface, count, formats);
    if (!driver.only_format) return result;
    *count = 1;
    formats[0] = (VkSurfaceFormatKHR){driver.only_format, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
    return result;
}

static void lower_limits(VkPhysicalDeviceLimits *limits)
{
    if (driver.allocations) limits->maxMemoryAllocationCount = driver.allocations;
    if (driver.shared_memory) limits->maxComputeSharedMemorySize = driver.shared_memory;
    if (!driver.is_least) return;
    limits->maxImageDimension2D = limits->maxImageDimensionCube = 4096;
    limits->maxImageArrayLayers = 256;
    for (int axis = 0; axis < 3; axis++)
        limits->maxComputeWorkGroupCount[axis] = 65535;
}

VkResult vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices)
{
    if (!driver.has_poor_gpu) return LOADER(vkEnumeratePhysicalDevices)(instance, count, devices);
    devices[0] = POOR_GPU;
    *count -= 1;
    VkResult result = LOADER(vkEnumeratePhysicalDevices)(instance, count, devices + 1);
    *count += 1;
    return result;
}

/* As a card has them: the device's own memory, the host's, and a part of the device's that the host can map. All three
 * stand for the real first type. */
enum {
    TYPE_DEVICE,
    TYPE_HOST,
    TYPE_BAR,
    TYPE_COUNT,
};

void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *out)
{
    *out = (VkPhysicalDeviceMemoryProperties){0};
    if (device != POOR_GPU) LOADER(vkGetPhysicalDeviceMemoryProperties)(device, out);
    if (!driver.bar) return;
    const VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    *out = (VkPhysicalDeviceMemoryProperties){
        TYPE_COUNT,
        {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, TYPE_DEVICE},
         {mapped, TYPE_HOST},
         {mapped | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, TYPE_BAR}},
        TYPE_COUNT,
        {{8ull << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {8ull << 30}, {driver.bar, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
    };
}

void vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2 *out)
{
    LOADER(vkGetPhysicalDeviceMemoryProperties2)(device, out);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budgets = out->pNext;
    for (uint32_t heap = 0; budgets && driver.budget && heap < out->memoryProperties.memoryHeapCount; heap++) {
        budgets->heapBudget[heap] = driver.budget;
        budgets->heapUsage[heap] = 0;
    }
}

void vkGetBufferMemoryRequirements2(VkDevice device, const VkBufferMemoryRequirementsInfo2 *info,
                                    VkMemoryRequirements2 *out)
{
    LOADER(vkGetBufferMemoryRequirements2)(device, info, out);
    if (driver.bar) out->memoryRequirements.memoryTypeBits = (1u << TYPE_COUNT) - 1;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
                          VkDeviceMemory *out)
{
    VkMemoryAllocateInfo real = *info;
    if (driver.bar) real.memoryTypeIndex = 0;
    driver.bar_allocations += driver.bar && info->memoryTypeIndex == TYPE_BAR;
    return LOADER(vkAllocateMemory)(device, &real, allocator, out);
}

void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out)
{
    *out = (VkPhysicalDeviceProperties){
        .apiVersion = VK_API_VERSION_1_2, .deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, .deviceName = "Antique"};
    if (device == POOR_GPU) return;
    LOADER(vkGetPhysicalDeviceProperties)(device, out);
    lower_limits(&out->limits);
    if (driver.vendor_id) out->vendorID = driver.vendor_id;
    if (driver.device_id) out->deviceID = driver.device_id;
}

VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                              VkExtensionProperties *out)
{
    VkResult result = LOADER(vkEnumerateDeviceExtensionProperties)(device, layer, count, out);
    for (uint32_t i = 0; out && driver.lacks_reconvergence && i < *count; i++)
        if (strstr(out[i].extensionName, "maximal_reconvergence")) out[i].extensionName[0] = 0;
    return result;
}

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *out)
{
    static const char name[] = "SPV_KHR_maximal_reconvergence";
    if (memmem(info->pCode, info->codeSize, name, sizeof name)) driver.reconverging_modules++;
    return LOADER(vkCreateShaderModule)(device, info, allocator, out);
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *out)
{
    LOADER(vkGetPhysicalDeviceProperties2)(device, out);
    lower_limits(&out->properties.limits);
    for (VkBaseOutStructure *link = out->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES && driver.largest_allocation)
            ((VkPhysicalDeviceVulkan11Properties *)link)->maxMemoryAllocationSize = driver.largest_allocation;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES && driver.largest_subgroup)
            ((VkPhysicalDeviceVulkan13Properties *)link)->maxSubgroupSize = driver.largest_subgroup;
    }
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

int reset_driver(void **state)
{
    (void)state;
    driver = (struct driver){0};
    return 0;
}
