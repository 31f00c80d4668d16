/* Shows finished images in windows. One of them waits for its display, and so sets the pace for all. */
#include "gpu/internal.h"

#include "base/clock.h"

enum {
    PACING_FRAMES = 60, /* a window that has shown nothing for this long leaves the pace to the next */
    PATIENCE_MS = 100,  /* for an image, while other windows wait their turn */
    NS_A_MS = 1000000,
};

static uint32_t window_count(const gpu *gpu)
{
    uint32_t count = 0;
    for (const gpu_window *window = &gpu->window; window; window = window->next)
        count += window->surface != VK_NULL_HANDLE;
    return count;
}

ochre_result gpu_window_check(gpu *gpu, gpu_window *window, VkResult result, const char *action)
{
    bool is_all_there_is = window == &gpu->window && !window->next;
    if (result != VK_ERROR_SURFACE_LOST_KHR || is_all_there_is) return gpu_check(gpu, result, action);
    window->is_lost = true;
    WARN(gpu->hooks, OCHRE_ERROR_DEVICE, "cannot %s: its surface was lost, so that window will show no more", action);
    return OCHRE_ERROR_DEVICE;
}

ochre_result gpu_window_reach(gpu *gpu, const char *function, const ochre_window *source, gpu_window *out)
{
    if (source->surface && !gpu->host.instance)
        return FAIL(gpu->hooks, OCHRE_ERROR_ARGUMENT, "%s: the host's surface needs ochre_desc.vulkan", function);
    VkSurfaceKHR surface = source->surface;
    /* From a context that works, OCHRE_ERROR_DEVICE would say that it is lost. */
    ochre_result refusal = gpu->device ? OCHRE_ERROR_UNSUPPORTED : OCHRE_ERROR_DEVICE;
    if (!surface && !(source->create_surface && source->create_surface(source->user, gpu->instance, &surface)))
        return FAIL(gpu->hooks, refusal, "cannot make a Vulkan surface for the window");
    *out = (gpu_window){.surface = surface, .owns_surface = !source->surface, .no_vsync = source->no_vsync};
    return OCHRE_OK;
}

static ochre_result start_window(gpu *gpu, const char *function, const ochre_window *source, gpu_window *window)
{
    TRY(gpu_window_reach(gpu, function, source, window));
    VkBool32 presents = VK_FALSE;
    vkGetPhysicalDeviceSurfaceSupportKHR(gpu->physical.handle, gpu->physical.queue_family, window->surface, &presents);
    if (!presents)
        return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: the context's queue cannot draw to this window",
                    function);
    return gpu_swapchain_choose_format(gpu, window);
}

/* The link to a window, or for null the one at the end. */
static gpu_window **link_to(gpu *gpu, const gpu_window *window)
{
    gpu_window **link = &gpu->window.next;
    while (*link && *link != window)
        link = &(*link)->next;
    return link;
}

ochre_result gpu_window_open(gpu *gpu, const ochre_window *source, gpu_window **out)
{
    const char *function = "ochre_target_create";
    if (!gpu->window.surface && !(gpu->host.device && gpu->physical.extensions[GPU_SWAPCHAIN]))
        return FAIL(gpu->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: a window needs a context with ochre_desc.window, or on a host's device with VK_KHR_swapchain",
                    function);
    if (window_count(gpu) == OCHRE_MAX_WINDOWS)
        return FAIL(gpu->hooks, OCHRE_ERROR_LIMIT, "a context cannot have more than %d windows", OCHRE_MAX_WINDOWS);
    gpu_window *window = NEW(gpu->hooks, gpu_window, 1);
    if (!window) return OCHRE_ERROR_MEMORY;
    ochre_result result = start_window(gpu, function, source, window);
    if (result == OCHRE_OK)
        *out = *link_to(gpu, NULL) = window;
    else
        gpu_window_close(gpu, window);
    return result;
}

void gpu_window_close(gpu *gpu, gpu_window *window)
{
    if (!window) return;
    *link_to(gpu, window) = window->next;
    if (window->swapchain) gpu_drain(gpu);
    gpu_swapchain_destroy(gpu, window);
    if (window->owns_surface) vkDestroySurfaceKHR(gpu->instance, window->surface, NULL);
    memory_free(gpu->hooks, window);
}

/* Whether an earlier window is waiting for its display. */
static bool can_follow(const gpu *gpu, const gpu_window *window)
{
    for (const gpu_window *other = &gpu->window; other != window && !window->no_vsync; other = other->next)
        if (other->surface && !other->no_vsync && !other->is_stuck && gpu->frame < other->shown_frame + PACING_FRAMES)
            return true;
    return false;
}

/* A lone window may sleep for as long as it is hidden. One of several gives up, and then only looks in passing until
 * its images come quickly again. Time that the GPU takes to draw them does not count against it. */
static VkResult take_image(gpu *gpu, gpu_window *window)
{
    uint64_t timeout_ns = window_count(gpu) == 1 ? UINT64_MAX : window->is_stuck ? 0 : (uint64_t)PATIENCE_MS * NS_A_MS;
    double start = clock_ms();
    VkResult result;
    bool was_drawing;
    do {
        was_drawing = !gpu_has_finished(gpu, window->submission) && !gpu->is_lost;
        result = vkAcquireNextImageKHR(gpu->device, window->swapchain, timeout_ns, gpu->slot->image_acquired,
                                       VK_NULL_HANDLE, &window->image_index);
    } while (result == VK_TIMEOUT && timeout_ns && was_drawing);
    double now = clock_ms();
    gpu->waited_ms += now - start;

    window->is_stuck |= result == VK_TIMEOUT;
    window->acquired = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
    if (window->acquired && now - window->acquired_ms < PATIENCE_MS) window->is_stuck = false;
    if (window->acquired) window->acquired_ms = now;
    return result;
}

static ochre_result acquire(gpu *gpu, gpu_window *window, gpu_extent size)
{
    bool follows = can_follow(gpu, window);
    window->stale |= !window->swapchain || size.width != window->wanted.width || size.height != window->wanted.height ||
                     follows != window->follows;
    window->follows = follows;
    /* A window that changes again between the two tries misses this frame. */
    for (int try = 0; try < 2 && !window->acquired; try++) {
        if (window->stale) TRY(gpu_swapchain_recreate(gpu, window, size));
        if (!window->swapchain) break;
        VkResult result = take_image(gpu, window);
        if (result == VK_TIMEOUT || result == VK_NOT_READY) break;
        window->stale = result != VK_SUCCESS;
        if (result != VK_ERROR_OUT_OF_DATE_KHR)
            TRY(gpu_window_check(gpu, window, result, "get the window's next image"));
    }
    return OCHRE_OK;
}

void gpu_show(gpu *gpu, gpu_window *window, gpu_image *image)
{
    if (!window) window = &gpu->window;
    if (!window->surface || window->is_lost) return;
    const gpu_image *source = gpu_begin_blit(gpu, image, GPU_SRGB_COLOR, window->format.format);
    if (!source) return;
    window->shown_frame = gpu->frame;
    ochre_result result = acquire(gpu, window, image->desc.size);
    if (!window->is_lost) gpu_fail(gpu, result);
    if (!window->acquired) return;
    ochre_vulkan_image target = {
        .image = window->images[window->image_index],
        .format = window->format.format,
        .width = window->extent.width,
        .height = window->extent.height,
        .final_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .wait = gpu->slot->image_acquired,
        .signal = window->image_drawn[window->image_index],
    };
    gpu_finish_blit(gpu, source, &target);
    window->submission = gpu->submitted + 1;
    /* A submission has the semaphores of one window, and the context's own comes last. */
    if (window != &gpu->window) gpu_fail(gpu, gpu_submit(gpu));
}

/* In one call, so that a driver that waits in it does so once. */
void gpu_windows_present(gpu *gpu)
{
    gpu_window *windows[OCHRE_MAX_WINDOWS];
    VkSemaphore drawn[OCHRE_MAX_WINDOWS];
    VkSwapchainKHR swapchains[OCHRE_MAX_WINDOWS];
    uint32_t indices[OCHRE_MAX_WINDOWS];
    VkResult results[OCHRE_MAX_WINDOWS] = {VK_SUCCESS};
    uint32_t count = 0;
    for (gpu_window *window = &gpu->window; window; window = window->next) {
        if (!window->acquired) continue;
        window->acquired = false;
        drawn[count] = window->image_drawn[window->image_index];
        swapchains[count] = window->swapchain;
        indices[count] = window->image_index;
        windows[count++] = window;
    }
    if (count == 0) return;
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = count,
        .pWaitSemaphores = drawn,
        .swapchainCount = count,
        .pSwapchains = swapchains,
        .pImageIndices = indices,
        .pResults = results,
    };
    double start = clock_ms();
    gpu_lock_queue(gpu);
    VkResult overall = vkQueuePresentKHR(gpu->queue, &info);
    gpu_unlock_queue(gpu);
    gpu->waited_ms += clock_ms() - start;

    bool is_of_one_window = overall >= 0 || overall == VK_ERROR_OUT_OF_DATE_KHR || overall == VK_ERROR_SURFACE_LOST_KHR;
    for (uint32_t i = 0; i < count; i++) {
        VkResult result = count > 1 && is_of_one_window ? results[i] : overall;
        windows[i]->stale |= result != VK_SUCCESS;
        if (result == VK_ERROR_OUT_OF_DATE_KHR) continue;
        ochre_result checked = gpu_window_check(gpu, windows[i], result, "show the frame");
        if (!windows[i]->is_lost) gpu_fail(gpu, checked);
    }
}
