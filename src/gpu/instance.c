/* The Vulkan instance, the validation layer, and Vulkan's errors in words. */
#include "gpu/internal.h"

#include "base/os/libraries.h"

#include <string.h>

enum {
    MAX_EXTENSIONS = 64
};

ochre_result gpu_lose(gpu *gpu, const char *action, const char *cause)
{
    if (atomic_exchange(&gpu->is_lost, true)) return OCHRE_ERROR_DEVICE;
    return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE, "cannot %s: %s; destroy the context and make another", action, cause);
}

ochre_result gpu_status(const gpu *gpu)
{
    return gpu->is_lost ? OCHRE_ERROR_DEVICE : OCHRE_OK;
}

ochre_result gpu_check(gpu *gpu, VkResult result, const char *action)
{
    const ochre_hooks *hooks = gpu->hooks;
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return FAIL(hooks, OCHRE_ERROR_MEMORY, "cannot %s: out of memory", action);
    case VK_ERROR_OUT_OF_POOL_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return FAIL(hooks, OCHRE_ERROR_MEMORY, "cannot %s: out of GPU memory", action);
    case VK_ERROR_TOO_MANY_OBJECTS: return FAIL(hooks, OCHRE_ERROR_LIMIT, "cannot %s: too many are open", action);
    case VK_ERROR_DEVICE_LOST: return gpu_lose(gpu, action, "the GPU was lost");
    case VK_ERROR_SURFACE_LOST_KHR: return gpu_lose(gpu, action, "the window's surface was lost");
    case VK_ERROR_NATIVE_WINDOW_IN_USE_KHR:
        return FAIL(hooks, OCHRE_ERROR_DEVICE, "cannot %s: something else already draws to the window", action);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return FAIL(hooks, OCHRE_ERROR_DEVICE,
                    "cannot %s: no Vulkan driver was found; install your GPU's, or Mesa's lavapipe", action);
    case VK_ERROR_LAYER_NOT_PRESENT:
        return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED, "cannot %s: the validation layer is not installed", action);
    case VK_ERROR_EXTENSION_NOT_PRESENT:
        return FAIL(hooks, OCHRE_ERROR_UNSUPPORTED, "cannot %s: no driver has the extensions that it needs", action);
    default:
        return result >= 0 ? OCHRE_OK : FAIL(hooks, OCHRE_ERROR_DEVICE, "cannot %s: Vulkan error %d", action, result);
    }
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_validation_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                            VkDebugUtilsMessageTypeFlagsEXT types,
                                                            const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                            void *user)
{
    (void)severity, (void)types;
    gpu *gpu = user;
    gpu->validation_messages++;
    report(gpu->hooks, OCHRE_LOG_ERROR, OCHRE_ERROR_VALIDATION, "validation: %s", data->pMessage);
    return VK_FALSE;
}

static ochre_result listen_to_validation(gpu *gpu)
{
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = on_validation_message,
        .pUserData = gpu,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance, "vkCreateDebugUtilsMessengerEXT");
    if (!create)
        return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "cannot validate: the host's instance lacks %s",
                    VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    return gpu_check(gpu, create(gpu->instance, &info, NULL, &gpu->messenger), "listen to validation");
}

/* Without this extension the loader hides portability-subset drivers, such as MoltenVK. */
static bool can_list_portability_drivers(void)
{
    VkExtensionProperties extensions[MAX_EXTENSIONS];
    uint32_t count = MAX_EXTENSIONS;
    if (vkEnumerateInstanceExtensionProperties(NULL, &count, extensions) < 0) return false;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME) == 0) return true;
    return false;
}

static ochre_result create_instance(gpu *gpu, const ochre_desc *desc)
{
    const char *extensions[MAX_EXTENSIONS + 3];
    const char *validation_layer = "VK_LAYER_KHRONOS_validation";
    VkValidationFeaturesEXT validation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures =
            &(VkValidationFeatureEnableEXT){VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT},
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pEngineName = "Ochre",
                                                 .apiVersion = VK_API_VERSION_1_3},
        .ppEnabledExtensionNames = extensions,
    };
    const ochre_window *window = desc->window;
    for (uint32_t i = 0; window && i < MIN(window->instance_extension_count, MAX_EXTENSIONS); i++)
        extensions[info.enabledExtensionCount++] = window->instance_extensions[i];
    if (can_list_portability_drivers()) {
        extensions[info.enabledExtensionCount++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    if (desc->validate) {
        extensions[info.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[info.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        info.pNext = &validation;
    }
    return gpu_check(gpu, vkCreateInstance(&info, NULL, &gpu->instance), "start Vulkan");
}

static ochre_result adopt_instance(gpu *gpu, const ochre_vulkan_device *host)
{
    if (!host->instance || !host->physical_device || !host->device || !host->info)
        return FAIL(gpu->hooks, OCHRE_ERROR_ARGUMENT,
                    "ochre_create: the host's device needs its instance, physical_device, device and info");
    if (!host->lock_queue != !host->unlock_queue)
        return FAIL(gpu->hooks, OCHRE_ERROR_ARGUMENT, "ochre_create: lock_queue and unlock_queue go together");
    gpu->host = *host;
    gpu->instance = host->instance;
    return OCHRE_OK;
}

ochre_result gpu_instance_create(gpu *gpu, const ochre_desc *desc)
{
    TRY(desc->vulkan ? adopt_instance(gpu, desc->vulkan) : create_instance(gpu, desc));
    if (desc->validate) TRY(listen_to_validation(gpu));
    return desc->window ? gpu_window_reach(gpu, "ochre_create", desc->window, &gpu->window) : OCHRE_OK;
}

/* NVIDIA's driver 580 fails to load in a process that has unloaded it about 30 times. */
static void keep_drivers_loaded(void)
{
    os_keep_library("libGLX_nvidia.so.0");
    os_keep_library("libEGL_nvidia.so.0");
}

void gpu_instance_destroy(gpu *gpu)
{
    keep_drivers_loaded();
    if (gpu->window.owns_surface) vkDestroySurfaceKHR(gpu->instance, gpu->window.surface, NULL);
    if (gpu->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy = (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            gpu->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(gpu->instance, gpu->messenger, NULL);
    }
    if (!gpu->host.instance) vkDestroyInstance(gpu->instance, NULL);
}
