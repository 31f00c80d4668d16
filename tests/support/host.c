#include "support/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static VKAPI_ATTR VkBool32 VKAPI_CALL count_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                    VkDebugUtilsMessageTypeFlagsEXT types,
                                                    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity, (void)types;
    fprintf(stderr, "%s\n", data->pMessage);
    ((host *)user)->messages++;
    return VK_FALSE;
}

#define INSTANCE_FUNCTION(host, name) ((PFN_##name)vkGetInstanceProcAddr((host)->instance, #name))

static VkResult create_instance(host *host, bool with_surface)
{
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME,
                                VK_KHR_SURFACE_EXTENSION_NAME, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME};
    VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &(VkValidationFeaturesEXT){VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1, &hazards},
        .pApplicationInfo = &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = &(const char *){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = with_surface ? 4 : 2,
        .ppEnabledExtensionNames = extensions,
    };
    return vkCreateInstance(&info, NULL, &host->instance);
}

static void listen_to_validation(host *host)
{
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = count_message,
        .pUserData = host,
    };
    assert_vulkan(
        INSTANCE_FUNCTION(host, vkCreateDebugUtilsMessengerEXT)(host->instance, &info, NULL, &host->messenger));
}

static bool create_unseen_surface(void *user, VkInstance instance, VkSurfaceKHR *out)
{
    (void)user;
    PFN_vkCreateHeadlessSurfaceEXT create =
        (PFN_vkCreateHeadlessSurfaceEXT)vkGetInstanceProcAddr(instance, "vkCreateHeadlessSurfaceEXT");
    VkHeadlessSurfaceCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    return create(instance, &info, NULL, out) == VK_SUCCESS;
}

const ochre_window UNSEEN_WINDOW = {
    (const char *const[]){VK_KHR_SURFACE_EXTENSION_NAME, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME}, 2,
    create_unseen_surface, .no_vsync = true};

const ochre_window *unseen_window_if_any(void)
{
    ochre_hooks silent = {.log = ochre_log_nothing};
    ochre_context *gfx;
    assert_ok(ochre_create(&(ochre_desc){.hooks = silent}, &gfx));
    char device[sizeof ochre_get_device(gfx)->name];
    memcpy(device, ochre_get_device(gfx)->name, sizeof device);
    ochre_destroy(gfx);
    if (ochre_create(&(ochre_desc){.hooks = silent, .window = &UNSEEN_WINDOW}, &gfx) != OCHRE_OK) return NULL;
    bool is_same_device = strcmp(ochre_get_device(gfx)->name, device) == 0;
    ochre_destroy(gfx);
    return is_same_device ? &UNSEEN_WINDOW : NULL;
}

static bool can_present(host *host)
{
    VkHeadlessSurfaceCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    assert_vulkan(INSTANCE_FUNCTION(host, vkCreateHeadlessSurfaceEXT)(host->instance, &info, NULL, &host->surface));
    return ochre_vulkan_query(NULL, host->instance, VK_NULL_HANDLE, host->surface, &host->needs) == OCHRE_OK;
}

host *host_prepare(bool with_surface)
{
    host *host = calloc(1, sizeof *host);
    if (!host) abort();
    VkResult result = create_instance(host, with_surface);
    if (with_surface && (result == VK_ERROR_EXTENSION_NOT_PRESENT || !can_present(host))) {
        host_close(host);
        skip();
        return NULL;
    }
    assert_vulkan(result);
    listen_to_validation(host);
    if (!with_surface)
        assert_ok(ochre_vulkan_query(NULL, host->instance, VK_NULL_HANDLE, VK_NULL_HANDLE, &host->needs));
    return host;
}

VkDeviceMemory host_allocate(const host *host, VkMemoryRequirements needs, VkMemoryPropertyFlags flags,
                             const void *next)
{
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(host->needs.physical_device, &types);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (types.memoryTypes[type].propertyFlags & flags) != flags)
        assert_true(++type < types.memoryTypeCount);
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, needs.size, type};
    VkDeviceMemory memory;
    assert_vulkan(vkAllocateMemory(host->device, &info, NULL, &memory));
    return memory;
}

static void create_readback(host *host)
{
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = HOST_READBACK_BYTES,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    assert_vulkan(vkCreateBuffer(host->device, &info, NULL, &host->readback));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, host->readback, &needs);
    host->readback_memory =
        host_allocate(host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, NULL);
    assert_vulkan(vkBindBufferMemory(host->device, host->readback, host->readback_memory, 0));
    assert_vulkan(vkMapMemory(host->device, host->readback_memory, 0, VK_WHOLE_SIZE, 0, &host->bytes));
}

static void lock(void *user)
{
    host *host = user;
    host->locks++;
    assert_int_equal(++host->lock_depth, 1);
}

static void unlock(void *user)
{
    assert_int_equal(--((host *)user)->lock_depth, 0);
}

void host_open_device(host *host)
{
    const ochre_vulkan_needs *needs = &host->needs;
    uint32_t family = needs->queue.queueFamilyIndex;
    assert_vulkan(vkCreateDevice(needs->physical_device, &needs->info, NULL, &host->device));
    vkGetDeviceQueue(host->device, family, 0, &host->queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    assert_vulkan(vkCreateCommandPool(host->device, &pool, NULL, &host->pool));
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = host->pool,
                                            .commandBufferCount = 1};
    assert_vulkan(vkAllocateCommandBuffers(host->device, &commands, &host->commands));
    create_readback(host);
    host->adoptable = (ochre_vulkan_device){
        host->instance, needs->physical_device, host->device, &needs->info, family, 0, lock, unlock, host};
}

void host_close(host *host)
{
    if (host->device) {
        vkDestroyBuffer(host->device, host->readback, NULL);
        vkFreeMemory(host->device, host->readback_memory, NULL);
        vkDestroyCommandPool(host->device, host->pool, NULL);
        vkDestroyDevice(host->device, NULL);
    }
    if (host->surface) vkDestroySurfaceKHR(host->instance, host->surface, NULL);
    if (host->messenger)
        INSTANCE_FUNCTION(host, vkDestroyDebugUtilsMessengerEXT)(host->instance, host->messenger, NULL);
    vkDestroyInstance(host->instance, NULL);
    assert_int_equal(host->messages, 0);
    assert_int_equal(host->lock_depth, 0);
    free(host);
}

VkSemaphore host_semaphore(const host *host, VkSemaphoreType type)
{
    VkSemaphoreTypeCreateInfo kind = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL, type};
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &kind};
    VkSemaphore semaphore;
    assert_vulkan(vkCreateSemaphore(host->device, &info, NULL, &semaphore));
    return semaphore;
}

void host_begin(host *host)
{
    assert_vulkan(vkResetCommandPool(host->device, host->pool, 0));
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    assert_vulkan(vkBeginCommandBuffer(host->commands, &info));
}

void host_end(host *host, VkSemaphore wait, uint64_t value)
{
    VkMemoryBarrier seen = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                            VK_ACCESS_HOST_READ_BIT};
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    vkCmdPipelineBarrier(host->commands, stage, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &seen, 0, NULL, 0, NULL);
    assert_vulkan(vkEndCommandBuffer(host->commands));
    uint32_t waits = wait ? 1 : 0;
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, waits, &value};
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, waits, &wait, &stage, 1, &host->commands};
    assert_vulkan(vkQueueSubmit(host->queue, 1, &submit, VK_NULL_HANDLE));
    assert_vulkan(vkQueueWaitIdle(host->queue));
}
