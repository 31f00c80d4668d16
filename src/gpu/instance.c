/* The Vulkan instance, the validation layer, and Vulkan's errors in words. */
#include "gpu/internal.h"

#include <string.h>

enum {
    MAX_EXTENSIONS = 64
};

ochre_result gpu_check(const ochre_hooks *hooks, VkResult result, const char *action)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return FAIL(hooks, OCHRE_ERROR_MEMORY, "cannot %s: out of memory", action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS: return FAIL(hooks, OCHRE_ERROR_MEMORY, "cannot %s: out of GPU memory", action);
    case VK_ERROR_DEVICE_LOST:
        return FAIL(hooks, OCHRE_ERROR_DEVICE, "cannot %s: the GPU was lost; destroy the context and make another",
                    action);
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
    return gpu_check(gpu->hooks, create(gpu->instance, &info, NULL, &gpu->messenger), "listen to validation");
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

ochre_result gpu_instance_create(gpu *gpu, const ochre_desc *desc)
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
    TRY(gpu_check(gpu->hooks, vkCreateInstance(&info, NULL, &gpu->instance), "start Vulkan"));
    if (desc->validate) TRY(listen_to_validation(gpu));
    if (!window) return OCHRE_OK;

    gpu->swapchain.no_vsync = window->no_vsync;
    if (!window->create_surface || !window->create_surface(window->user, gpu->instance, &gpu->swapchain.surface))
        return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE, "cannot make a Vulkan surface for the window");
    return OCHRE_OK;
}

void gpu_instance_destroy(gpu *gpu)
{
    if (gpu->swapchain.surface) vkDestroySurfaceKHR(gpu->instance, gpu->swapchain.surface, NULL);
    if (gpu->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy = (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            gpu->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(gpu->instance, gpu->messenger, NULL);
    }
    vkDestroyInstance(gpu->instance, NULL);
}
