/* The one header that shows Vulkan's types: how a context reaches a window, or lives on another program's device. */
#ifndef OCHRE_VULKAN_H
#define OCHRE_VULKAN_H

#include "context.h"

#include <vulkan/vulkan_core.h>

#define OCHRE_VULKAN_MAX_EXTENSIONS 64
#define OCHRE_MAX_WINDOWS 64

/* For ochre_desc.window, and for a further window, ochre_target_desc.window. The context keeps a swapchain on the
 * surface, and ochre_frame_end presents. */
struct ochre_window {
    const char *const *instance_extensions; /* those that the window system needs; only ochre_create reads them */
    uint32_t instance_extension_count;
    /* Called once, as the context or target is made, which later destroys the surface. Returns false on failure. */
    bool (*create_surface)(void *user, VkInstance instance, VkSurfaceKHR *out);
    void *user;
    bool no_vsync;
    /* In place of create_surface, with ochre_desc.vulkan: a surface that stays the host's, and outlives its user. */
    VkSurfaceKHR surface;
};

/* An extension's one feature. It has the layout of Vulkan's struct for it, which older headers lack. */
typedef struct ochre_vulkan_feature {
    VkStructureType sType;
    void *pNext;
    VkBool32 enabled;
} ochre_vulkan_feature;

/* VkPhysicalDevicePortabilitySubsetFeaturesKHR, which Vulkan's headers show only with VK_ENABLE_BETA_EXTENSIONS. */
typedef struct ochre_vulkan_portability {
    VkStructureType sType;
    void *pNext;
    VkBool32 features[15];
} ochre_vulkan_portability;

/* All that vkCreateDevice needs to make a device for Ochre. Add your own features, extensions and queues to it. It
 * points into itself, so it must not be copied. */
typedef struct ochre_vulkan_needs {
    VkPhysicalDevice physical_device;
    VkDeviceCreateInfo info;
    VkDeviceQueueCreateInfo queue; /* one, of a family that can draw, compute and present */
    float queue_priority;
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;                /* the end of the chain */
    const char *extensions[OCHRE_VULKAN_MAX_EXTENSIONS]; /* the first info.enabledExtensionCount */
    ochre_vulkan_feature reconvergence, statistics;      /* in the chain before v12, if their extensions are listed */
    VkPhysicalDeviceAccelerationStructureFeaturesKHR ray_trees; /* and so are these */
    VkPhysicalDeviceRayQueryFeaturesKHR ray_query;
    ochre_vulkan_portability portability; /* all that a device such as MoltenVK offers */
} ochre_vulkan_needs;

/* The instance must be of Vulkan 1.3 or later. A null `physical_device` chooses the best one. `surface` may be null.
 * If the device cannot be used, the message says what it lacks. */
OCHRE_API ochre_result ochre_vulkan_query(const ochre_hooks *hooks, VkInstance instance,
                                          VkPhysicalDevice physical_device, VkSurfaceKHR surface,
                                          ochre_vulkan_needs *out);

/* For ochre_desc.vulkan. The handles stay the host's, and must outlive the context. With ochre_desc.validate, the
 * instance must have the validation layer and VK_EXT_debug_utils. */
struct ochre_vulkan_device {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    /* What the device was made from; only ochre_create reads it. Features of Vulkan 1.2 and 1.3 count only if they are
     * in VkPhysicalDeviceVulkan12Features and VkPhysicalDeviceVulkan13Features. */
    const VkDeviceCreateInfo *info;
    uint32_t queue_family, queue_index;
    /* Called round each use of the queue, for a host that uses it from other threads. Both may be null. */
    void (*lock_queue)(void *user);
    void (*unlock_queue)(void *user);
    void *user;
};

/* A 2D image of the host's, with one sample and VK_IMAGE_USAGE_TRANSFER_DST_BIT. It must belong to the context's queue
 * family or be shared with it. */
typedef struct ochre_vulkan_image {
    VkImage image;
    VkFormat format;
    uint32_t width, height; /* of its first level, which is the one written */
    uint32_t first_layer;
    uint32_t layer_count;       /* zero: 1. They take as many of the texture's, from its first */
    VkImageLayout final_layout; /* those layers may be in any layout before, and are left in this one */
    VkSemaphore wait, signal;   /* binary or timeline; either may be null */
    uint64_t wait_value, signal_value;
} ochre_vulkan_image;

/* Submits a copy of a texture, as the last ochre_frame_end left it, scaled to fill the host's image. A null texture is
 * that frame's picture. It does not wait for the GPU, and if it refuses its arguments it uses neither semaphore.
 *
 * Colour looks the same in any format: UNORM and SRGB ones receive sRGB-encoded values, and float ones linear values.
 * Other data keeps its values, and ids need VK_FORMAT_R32_UINT. */
OCHRE_API ochre_result ochre_vulkan_copy(ochre_context *gfx, ochre_texture texture, const ochre_vulkan_image *target);

#endif
