/* A program with a Vulkan device of its own, under validation, for a context to live in or to export to. */
#pragma once

#include "support/stage.h"

#include <ochre/vulkan.h>

#define assert_vulkan(call) assert_int_equal(call, VK_SUCCESS)

typedef struct host {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    atomic_int messages;
    VkSurfaceKHR surface;
    ochre_vulkan_needs needs;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkBuffer readback;
    VkDeviceMemory readback_memory;
    void *bytes; /* of `readback` */
    int locks, lock_depth;
    ochre_vulkan_device adoptable;
} host;

enum {
    HOST_READBACK_BYTES = 1 << 20
};

/* A window with a real swapchain, which needs no display. The function gives null if the default device has none. */
extern const ochre_window UNSEEN_WINDOW;
const ochre_window *unseen_window_if_any(void);

/* Stops short of the device, so that `needs` can be changed. With a surface, skips the test if there can be none. */
host *host_prepare(bool with_surface);
void host_open_device(host *host);

/* Fails the test if validation has said anything. */
void host_close(host *host);

/* A semaphore of type VK_SEMAPHORE_TYPE_TIMELINE or _BINARY. */
VkSemaphore host_semaphore(const host *host, VkSemaphoreType type);
VkDeviceMemory host_allocate(const host *host, VkMemoryRequirements needs, VkMemoryPropertyFlags flags,
                             const void *next);

/* Records into `commands`. The end waits for `wait`, if it is not null, and returns when `bytes` can be read. */
void host_begin(host *host);
void host_end(host *host, VkSemaphore wait, uint64_t value);
