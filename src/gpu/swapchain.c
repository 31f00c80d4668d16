/* Shows finished images in a window. */
#include "gpu/internal.h"

#include "base/clock.h"

enum {
    MAX_FORMATS = 256,
    MAX_PRESENT_MODES = 16
};

void gpu_swapchain_destroy(gpu *gpu)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    for (uint32_t i = 0; i < GPU_MAX_SWAPCHAIN_IMAGES; i++) {
        vkDestroySemaphore(gpu->device, swapchain->image_drawn[i], NULL);
        swapchain->image_drawn[i] = VK_NULL_HANDLE;
    }
    if (swapchain->handle) vkDestroySwapchainKHR(gpu->device, swapchain->handle, NULL);
    swapchain->handle = VK_NULL_HANDLE;
}

/* The picture is already encoded as sRGB, so plain bytes are the quickest to fill, but Vulkan promises no format. */
ochre_result gpu_swapchain_choose_format(gpu *gpu)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = MAX_FORMATS;
    TRY(gpu_check(gpu, vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical.handle, swapchain->surface, &count, formats),
                  "list the window's formats"));
    for (uint32_t i = 0; i < count; i++) {
        VkFormat format = formats[i].format;
        if (formats[i].colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR || !gpu_can_blit(gpu, GPU_RGBA8, format))
            continue;
        bool is_plain = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM;
        if (is_plain || !swapchain->format.format) swapchain->format = formats[i];
        if (is_plain) break;
    }
    if (!swapchain->format.format) return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "the window offers no sRGB format");
    return OCHRE_OK;
}

static VkPresentModeKHR choose_present_mode(const gpu *gpu)
{
    VkPresentModeKHR modes[MAX_PRESENT_MODES];
    uint32_t count = MAX_PRESENT_MODES;
    if (gpu->swapchain.no_vsync &&
        vkGetPhysicalDeviceSurfacePresentModesKHR(gpu->physical.handle, gpu->swapchain.surface, &count, modes) >= 0)
        for (uint32_t i = 0; i < count; i++)
            if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR || modes[i] == VK_PRESENT_MODE_MAILBOX_KHR) return modes[i];
    return VK_PRESENT_MODE_FIFO_KHR;
}

static ochre_result fetch_images(gpu *gpu)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    const char *action = "get the window's images";
    swapchain->image_count = GPU_MAX_SWAPCHAIN_IMAGES;
    VkResult result =
        vkGetSwapchainImagesKHR(gpu->device, swapchain->handle, &swapchain->image_count, swapchain->images);
    TRY(gpu_check(gpu, result == VK_INCOMPLETE ? VK_ERROR_TOO_MANY_OBJECTS : result, action));
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < swapchain->image_count; i++)
        TRY(gpu_check(gpu, vkCreateSemaphore(gpu->device, &semaphore, NULL, &swapchain->image_drawn[i]), action));
    swapchain->stale = false;
    return OCHRE_OK;
}

/* Leaves no swapchain while the window has no area. */
static ochre_result recreate(gpu *gpu, gpu_extent wanted)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    gpu_drain(gpu);
    TRY(gpu_status(gpu));
    gpu_swapchain_destroy(gpu);
    swapchain->stale = true;
    swapchain->wanted = wanted;

    VkSurfaceCapabilitiesKHR can;
    TRY(gpu_check(gpu, vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical.handle, swapchain->surface, &can),
                  "query the window"));
    swapchain->extent = (VkExtent2D){CLAMP(wanted.width, can.minImageExtent.width, can.maxImageExtent.width),
                                     CLAMP(wanted.height, can.minImageExtent.height, can.maxImageExtent.height)};
    if (swapchain->extent.width == 0 || swapchain->extent.height == 0) return OCHRE_OK;
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "the window's images cannot be copied to");
    const VkSurfaceTransformFlagBitsKHR upright = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR;
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = swapchain->surface,
        .minImageCount = MIN(MAX(can.minImageCount, 3), can.maxImageCount ? can.maxImageCount : UINT32_MAX),
        .imageFormat = swapchain->format.format,
        .imageColorSpace = swapchain->format.colorSpace,
        .imageExtent = swapchain->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.supportedTransforms & upright ? upright : can.currentTransform,
        .compositeAlpha = can.supportedCompositeAlpha & -can.supportedCompositeAlpha, /* opaque, if it is offered */
        .presentMode = choose_present_mode(gpu),
        .clipped = VK_TRUE,
    };
    TRY(gpu_check(gpu, vkCreateSwapchainKHR(gpu->device, &info, NULL, &swapchain->handle), "make a swapchain"));
    return fetch_images(gpu);
}

static ochre_result acquire(gpu *gpu, gpu_extent size)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    swapchain->stale |=
        !swapchain->handle || size.width != swapchain->wanted.width || size.height != swapchain->wanted.height;
    /* A window that changes again between the two tries misses this frame. */
    for (int try = 0; try < 2 && !swapchain->acquired; try++) {
        if (swapchain->stale) TRY(recreate(gpu, size));
        if (!swapchain->handle) break;
        double start = clock_ms();
        VkResult result = vkAcquireNextImageKHR(gpu->device, swapchain->handle, UINT64_MAX, gpu->slot->image_acquired,
                                                VK_NULL_HANDLE, &swapchain->image_index);
        gpu->waited_ms += clock_ms() - start;
        swapchain->stale = result != VK_SUCCESS;
        swapchain->acquired = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
        if (result != VK_ERROR_OUT_OF_DATE_KHR) TRY(gpu_check(gpu, result, "get the window's next image"));
    }
    return OCHRE_OK;
}

void gpu_show(gpu *gpu, gpu_image *image)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    if (!swapchain->surface) return;
    const gpu_image *source = gpu_begin_blit(gpu, image, GPU_SRGB_COLOR, swapchain->format.format);
    if (!source) return;
    gpu_fail(gpu, acquire(gpu, image->desc.size));
    if (!swapchain->acquired) return;
    ochre_vulkan_image target = {
        .image = swapchain->images[swapchain->image_index],
        .format = swapchain->format.format,
        .width = swapchain->extent.width,
        .height = swapchain->extent.height,
        .final_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .wait = gpu->slot->image_acquired,
        .signal = swapchain->image_drawn[swapchain->image_index],
    };
    gpu_finish_blit(gpu, source, &target);
}

ochre_result gpu_present(gpu *gpu)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->image_drawn[swapchain->image_index],
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &swapchain->image_index,
    };
    double start = clock_ms();
    gpu_lock_queue(gpu);
    VkResult result = vkQueuePresentKHR(gpu->queue, &info);
    gpu_unlock_queue(gpu);
    gpu->waited_ms += clock_ms() - start;
    swapchain->acquired = false;
    swapchain->stale |= result != VK_SUCCESS;
    return result == VK_ERROR_OUT_OF_DATE_KHR ? OCHRE_OK : gpu_check(gpu, result, "show the frame");
}
