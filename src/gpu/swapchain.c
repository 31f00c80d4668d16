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

/* The picture is already encoded as sRGB, so the window must take it as plain bytes. */
static ochre_result choose_format(const gpu *gpu, VkSurfaceFormatKHR *out)
{
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = MAX_FORMATS;
    TRY(gpu_check(gpu->hooks,
                  vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical.handle, gpu->swapchain.surface, &count, formats),
                  "list the window's formats"));
    for (uint32_t i = 0; i < count; i++) {
        *out = formats[i];
        if (out->colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (out->format == VK_FORMAT_B8G8R8A8_UNORM || out->format == VK_FORMAT_R8G8B8A8_UNORM))
            return OCHRE_OK;
    }
    return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "the window offers no 8-bit RGBA format");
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
    TRY(gpu_check(gpu->hooks,
                  vkGetSwapchainImagesKHR(gpu->device, swapchain->handle, &swapchain->image_count, swapchain->images),
                  action));
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; i < swapchain->image_count; i++)
        TRY(gpu_check(gpu->hooks, vkCreateSemaphore(gpu->device, &semaphore, NULL, &swapchain->image_drawn[i]),
                      action));
    swapchain->stale = false;
    return OCHRE_OK;
}

/* Leaves no swapchain while the window has no area. */
static ochre_result recreate(gpu *gpu, gpu_extent wanted)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    vkQueueWaitIdle(gpu->queue);
    gpu_swapchain_destroy(gpu);
    swapchain->stale = true;
    swapchain->wanted = wanted;

    VkSurfaceCapabilitiesKHR can;
    TRY(gpu_check(gpu->hooks, vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical.handle, swapchain->surface, &can),
                  "query the window"));
    swapchain->extent = (VkExtent2D){CLAMP(wanted.width, can.minImageExtent.width, can.maxImageExtent.width),
                                     CLAMP(wanted.height, can.minImageExtent.height, can.maxImageExtent.height)};
    if (swapchain->extent.width == 0 || swapchain->extent.height == 0) return OCHRE_OK;
    VkSurfaceFormatKHR format;
    TRY(choose_format(gpu, &format));
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = swapchain->surface,
        .minImageCount = MIN(MAX(can.minImageCount, 3), can.maxImageCount ? can.maxImageCount : UINT32_MAX),
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = swapchain->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        .compositeAlpha = can.supportedCompositeAlpha & -can.supportedCompositeAlpha, /* opaque, if it is offered */
        .presentMode = choose_present_mode(gpu),
        .clipped = VK_TRUE,
    };
    TRY(gpu_check(gpu->hooks, vkCreateSwapchainKHR(gpu->device, &info, NULL, &swapchain->handle), "make a swapchain"));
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
        VkResult result = vkAcquireNextImageKHR(gpu->device, swapchain->handle, UINT64_MAX, gpu->slot->image_acquired,
                                                VK_NULL_HANDLE, &swapchain->image_index);
        swapchain->stale = result != VK_SUCCESS;
        swapchain->acquired = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
        if (result != VK_ERROR_OUT_OF_DATE_KHR) TRY(gpu_check(gpu->hooks, result, "get the window's next image"));
    }
    return OCHRE_OK;
}

void gpu_show(gpu *gpu, gpu_image *image)
{
    gpu_swapchain *swapchain = &gpu->swapchain;
    if (!swapchain->surface) return;
    gpu_read(gpu, image);
    VkCommandBuffer commands = gpu_begin_command(gpu, WORK_TRANSFER);
    if (!commands) return;
    double start = clock_ms();
    gpu_fail(gpu, acquire(gpu, image->desc.size));
    gpu->waited_ms += clock_ms() - start;
    if (!swapchain->acquired) return;

    VkImage target = swapchain->images[swapchain->image_index];
    const VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageBlit blit = {
        .srcSubresource = {aspect, 0, 0, 1},
        .srcOffsets[1] = {(int32_t)image->desc.size.width, (int32_t)image->desc.size.height, 1},
        .dstSubresource = {aspect, 0, 0, 1},
        .dstOffsets[1] = {(int32_t)swapchain->extent.width, (int32_t)swapchain->extent.height, 1},
    };
    gpu_record_layout(gpu, target, aspect, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, target, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                   &blit, VK_FILTER_LINEAR);
    gpu_record_layout(gpu, target, aspect, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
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
    VkResult result = vkQueuePresentKHR(gpu->queue, &info);
    gpu->waited_ms += clock_ms() - start;
    swapchain->acquired = false;
    swapchain->stale |= result != VK_SUCCESS;
    return result == VK_ERROR_OUT_OF_DATE_KHR ? OCHRE_OK : gpu_check(gpu->hooks, result, "show the frame");
}
