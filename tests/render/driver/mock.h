/* Stands between the library and the real driver, to make it fail, lower its limits and count what it is asked. */
#pragma once

#include <ochre/vulkan.h>

typedef enum call {
    CALL_NONE,
    CALL_SUBMIT,
    CALL_WAIT,
    CALL_POLL,
    CALL_ACQUIRE,
    CALL_PRESENT,
} call;

/* A test sets the fields that it needs. Zeroes leave the real driver as it is. */
extern struct driver {
    call failing; /* fails once, with `failure` */
    VkResult failure;
    bool is_lost;
    int presents, swapchains;
    uint32_t presented;           /* windows, by the last call */
    VkPresentModeKHR latest_mode; /* and the swapchain that has it */
    VkSwapchainKHR latest;
    VkSwapchainKHR hidden; /* hands no image back */
    int waits_for_hidden;
    VkFormat only_format;
    uint32_t allocations, shared_memory, largest_subgroup; /* zero: the real limit */
    VkDeviceSize largest_allocation;
    bool is_least; /* in its images and dispatches */
    uint32_t vendor_id, device_id;
    bool has_poor_gpu; /* of Vulkan 1.2, listed before the real device */
    bool lacks_reconvergence;
    int reconverging_modules;
    VkDeviceSize budget; /* zero: the real one */
    VkDeviceSize bar;    /* how much of its memory the host can map; zero: the real types of memory */
    int bar_allocations;
} driver;

/* A setup for cmocka, which zeroes it. */
int reset_driver(void **state);
