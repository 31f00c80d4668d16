/* Makes the chain of images that a window shows. */
#include "gpu/internal.h"

enum {
    MAX_FORMATS = 256,
    MAX_PRESENT_MODES = 16
};

void gpu_swapchain_destroy(gpu *gpu, gpu_window *window)
{
    for (uint32_t i = 0; i < GPU_MAX_SWAPCHAIN_IMAGES; i++) {
        vkDestroySemaphore(gpu->device, window->image_drawn[i], NULL);
        window->image_drawn[i] = VK_NULL_HANDLE;
    }
    if (window->swapchain) vkDestroySwapchainKHR(gpu->device, window->swapchain, NULL);
    window->swapchain = VK_NULL_HANDLE;
}

/* The picture is already encoded as sRGB, so plain bytes are the quickest to fill, but Vulkan promises no format. */
ochre_result gpu_swapchain_choose_format(gpu *gpu, gpu_window *window)
{
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = MAX_FORMATS;
    TRY(gpu_window_check(gpu, window,
                         vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical.handle, window->surface, &count, formats),
                         "list the window's formats"));
    for (uint32_t i = 0; i < count; i++) {
        VkFormat format = formats[i].format;
        if (formats[i].colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR || !gpu_can_blit(gpu, GPU_RGBA8, format))
            continue;
        bool is_plain = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM;
        if (is_plain || !window->format.format) window->format = formats[i];
        if (is_plain) break;
    }
    if (!window->format.format) return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "the window offers no sRGB format");
    return OCHRE_OK;
}

/* A mailbox neither waits for the display nor tears. */
static VkPresentModeKHR choose_present_mode(const gpu *gpu, const gpu_window *window)
{
    VkPresentModeKHR modes[MAX_PRESENT_MODES];
    uint32_t count = MAX_PRESENT_MODES;
    if ((window->no_vsync || window->follows) &&
        vkGetPhysicalDeviceSurfacePresentModesKHR(gpu->physical.handle, window->surface, &count, modes) >= 0)
        for (uint32_t i = 0; i < count; i++)
            if (modes[i] == VK_PRESENT_MODE_MAILBOX_KHR ||
                (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR && window->no_vsync))
                return modes[i];
    return VK_PRESENT_MODE_FIFO_KHR;
}

static ochre_result fetch_images(gpu *gpu, gpu_window *window)
{
    const char *action = "get the window's images";
    window->image_count = GPU_MAX_SWAPCHAIN_IMAGES;
    VkResult result = vkGetSwapchainImagesKHR(gpu->device, window->swapchain, &window->image_count, window->images);
    TRY(gpu_check(gpu, result == VK_INCOMPLETE ? VK_ERROR_TOO_MANY_OBJECTS : result, action));
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < window->image_count; i++)
        TRY(gpu_check(gpu, vkCreateSemaphore(gpu->device, &semaphore, NULL, &window->image_drawn[i]), action));
    window->stale = false;
    return OCHRE_OK;
}

ochre_result gpu_swapchain_recreate(gpu *gpu, gpu_window *window, gpu_extent wanted)
{
    gpu_drain(gpu);
    TRY(gpu_status(gpu));
    gpu_swapchain_destroy(gpu, window);
    window->stale = true;
    window->wanted = wanted;

    VkSurfaceCapabilitiesKHR can;
    TRY(gpu_window_check(gpu, window,
                         vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical.handle, window->surface, &can),
                         "query the window"));
    window->extent = (VkExtent2D){CLAMP(wanted.width, can.minImageExtent.width, can.maxImageExtent.width),
                                  CLAMP(wanted.height, can.minImageExtent.height, can.maxImageExtent.height)};
    if (window->extent.width == 0 || window->extent.height == 0) return OCHRE_OK;
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "the window's images cannot be copied to");
    const VkSurfaceTransformFlagBitsKHR upright = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = window->surface,
        .minImageCount = MIN(MAX(can.minImageCount, 3), can.maxImageCount ? can.maxImageCount : UINT32_MAX),
        .imageFormat = window->format.format,
        .imageColorSpace = window->format.colorSpace,
        .imageExtent = window->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.supportedTransforms & upright ? upright : can.currentTransform,
        .compositeAlpha = can.supportedCompositeAlpha & -can.supportedCompositeAlpha, /* opaque, if it is offered */
        .presentMode = choose_present_mode(gpu, window),
        .clipped = VK_TRUE,
    };
    TRY(gpu_window_check(gpu, window, vkCreateSwapchainKHR(gpu->device, &info, NULL, &window->swapchain),
                         "make a swapchain"));
    return fetch_images(gpu, window);
}
