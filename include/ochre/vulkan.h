/* The one header that shows Vulkan's types: how a context reaches a window. */
#ifndef OCHRE_VULKAN_H
#define OCHRE_VULKAN_H

#include "context.h"

#include <vulkan/vulkan_core.h>

struct ochre_window {
    const char *const *instance_extensions; /* those that the window system needs */
    uint32_t instance_extension_count;
    /* Called once by ochre_create. The context destroys the surface. Returns false on failure. */
    bool (*create_surface)(void *user, VkInstance instance, VkSurfaceKHR *out);
    void *user;
    bool no_vsync;
};

#endif
