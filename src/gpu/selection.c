/* The choice among the devices present. */
#include "gpu/internal.h"

#include "base/os/strings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t enumerate(const gpu *gpu, VkPhysicalDevice handles[GPU_MAX_DEVICES])
{
    uint32_t count = GPU_MAX_DEVICES;
    return vkEnumeratePhysicalDevices(gpu->instance, &count, handles) >= 0 ? count : 0;
}

/* A short number is an index, so that "4090" can still be part of a name. */
static bool matches(const ochre_device_info *info, uint32_t index, const char *wanted)
{
    if (!wanted || !wanted[0]) return true;
    size_t length = strlen(wanted);
    if (length <= 2 && strspn(wanted, "0123456789") == length) return strtoul(wanted, NULL, 10) == index;
    if (strcasecmp(strncasecmp(wanted, "GPU-", 4) == 0 ? wanted + 4 : wanted, info->uuid) == 0) return true;
    for (const char *rest = info->name; *rest; rest++)
        if (strncasecmp(rest, wanted, length) == 0) return true;
    return false;
}

static int preference(const gpu_candidate *device)
{
    switch (device->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
    }
}

static ochre_result choose_rays(gpu *gpu, ochre_rays wanted)
{
    gpu_candidate *device = &gpu->physical;
    ochre_device_info *info = &device->traits.info;
    if (wanted == OCHRE_RAYS_HARDWARE && !info->has_ray_queries)
        return FAIL(gpu->hooks, OCHRE_ERROR_UNSUPPORTED, "%s has no ray queries, which OCHRE_RAYS_HARDWARE needs",
                    info->name);
    if (wanted != OCHRE_RAYS_AUTO) info->rays = wanted;
    for (int i = GPU_DEFERRED_OPERATIONS; i <= GPU_RAY_QUERY; i++)
        device->extensions[i] = info->rays == OCHRE_RAYS_HARDWARE;
    return OCHRE_OK;
}

ochre_result gpu_select(gpu *gpu, const ochre_desc *desc, VkPhysicalDevice given)
{
    VkPhysicalDevice handles[GPU_MAX_DEVICES] = {given};
    uint32_t count = given ? 1 : enumerate(gpu, handles);
    char found[REPORT_MAX_LENGTH] = "";
    int best = 0;
    bool refused_a_gpu = false;
    for (uint32_t i = 0; i < count; i++) {
        gpu_candidate device;
        TRY(gpu_examine(gpu, handles[i], &device));
        const ochre_device_info *info = &device.traits.info;
        if (desc->raster == OCHRE_RASTER_COMPUTE || desc->raster == OCHRE_RASTER_HYBRID)
            gpu_require(&device, device.traits.atomics_64, "64-bit buffer atomics, which this raster mode needs");
        if (given && info->lacks[0])
            return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE, "%s%s lacks %s", info->name,
                        gpu->host.device ? ", as the host opened it," : "", info->lacks);
        size_t length = strlen(found);
        snprintf(found + length, sizeof found - length, "%s%u, %s%s%s", i ? "; " : "", i, info->name,
                 info->lacks[0] ? ", lacks " : "", info->lacks);
        refused_a_gpu |= info->lacks[0] && !info->software;
        if (info->lacks[0] || !(given || matches(info, i, desc->device)) || preference(&device) <= best) continue;
        best = preference(&device);
        gpu->physical = device;
    }
    if (count == 0)
        return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE,
                    "no Vulkan device was found; install your GPU's driver, or Mesa's lavapipe");
    if (!best && desc->device)
        return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE, "no usable device matches \"%s\". Found: %s", desc->device, found);
    if (!best) return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE, "no device can be used. Found: %s", found);
    if (refused_a_gpu && gpu->physical.traits.info.software && !(desc->device && desc->device[0]))
        WARN(gpu->hooks, OCHRE_ERROR_UNSUPPORTED,
             "no GPU can be used, so the software driver draws, which is far slower. Found: %s", found);
    if (desc->raster != OCHRE_RASTER_AUTO) gpu->physical.traits.info.raster = desc->raster;
    return choose_rays(gpu, desc->rays);
}

ochre_result ochre_list_devices(const ochre_hooks *hooks, ochre_device_info *devices, uint32_t capacity,
                                uint32_t *count)
{
    *count = 0;
    gpu probe = {.hooks = hooks};
    TRY(gpu_instance_create(&probe, &(ochre_desc){0}));
    VkPhysicalDevice handles[GPU_MAX_DEVICES];
    uint32_t found = enumerate(&probe, handles);
    ochre_result result = OCHRE_OK;
    for (uint32_t i = 0; i < MIN(found, capacity) && result == OCHRE_OK; i++) {
        result = gpu_examine(&probe, handles[i], &probe.physical);
        devices[i] = probe.physical.traits.info;
    }
    gpu_instance_destroy(&probe);
    if (result == OCHRE_OK) *count = found;
    return result;
}

ochre_result ochre_vulkan_query(const ochre_hooks *hooks, VkInstance instance, VkPhysicalDevice physical_device,
                                VkSurfaceKHR surface, ochre_vulkan_needs *out)
{
    *out = (ochre_vulkan_needs){0};
    if (!instance) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the instance is null", __func__);
    gpu probe = {.hooks = hooks, .instance = instance, .window.surface = surface};
    TRY(gpu_select(&probe, &(ochre_desc){0}, physical_device));
    gpu_describe_needs(&probe, out);
    return OCHRE_OK;
}
