/* What the renderer needs of a device, and the choice among those present. */
#include "gpu/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_QUEUE_FAMILIES = 16,
    VENDOR_NVIDIA = 0x10de,
    SUBPIXEL_BITS = 8
};

/* clang-format off */
#define FEATURE(path) {offsetof(gpu_features, path), #path}
/* clang-format on */

static const struct {
    size_t offset;
    const char *path;
} required_features[] = {
    FEATURE(core.features.shaderInt64),
    FEATURE(core.features.shaderClipDistance),
    FEATURE(core.features.depthClamp),
    FEATURE(core.features.fragmentStoresAndAtomics),
    FEATURE(core.features.shaderStorageImageExtendedFormats),
    FEATURE(core.features.shaderStorageImageWriteWithoutFormat),
    FEATURE(core.features.shaderSampledImageArrayDynamicIndexing),
    FEATURE(core.features.shaderStorageImageArrayDynamicIndexing),
    FEATURE(v12.bufferDeviceAddress),
    FEATURE(v12.scalarBlockLayout),
    FEATURE(v12.timelineSemaphore),
    FEATURE(v12.runtimeDescriptorArray),
    FEATURE(v12.shaderSampledImageArrayNonUniformIndexing),
    FEATURE(v12.descriptorBindingPartiallyBound),
    FEATURE(v12.descriptorBindingSampledImageUpdateAfterBind),
    FEATURE(v12.descriptorBindingStorageImageUpdateAfterBind),
    FEATURE(v12.descriptorBindingUpdateUnusedWhilePending),
    FEATURE(v13.dynamicRendering),
    FEATURE(v13.synchronization2),
    FEATURE(v13.maintenance4),
    FEATURE(v13.shaderDemoteToHelperInvocation),
};

static VkBool32 *feature_at(gpu_features *features, size_t index)
{
    return (VkBool32 *)((char *)features + required_features[index].offset);
}

static void chain_features(gpu_features *features)
{
    *features = (gpu_features){
        .core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features->v12},
        .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &features->v13},
        .v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES},
    };
}

void gpu_features_to_enable(const gpu_candidate *device, gpu_features *out)
{
    chain_features(out);
    for (size_t i = 0; i < COUNT_OF(required_features); i++)
        *feature_at(out, i) = VK_TRUE;
    out->core.features.samplerAnisotropy = device->anisotropy;
    out->core.features.textureCompressionBC = device->traits.block_compression;
    out->v12.shaderBufferInt64Atomics = device->traits.atomics_64;
}

static void require(gpu_candidate *device, bool present, const char *what)
{
    char *lacks = device->traits.info.lacks;
    size_t length = strlen(lacks);
    if (!present) snprintf(lacks + length, sizeof device->traits.info.lacks - length, "%s%s", length ? ", " : "", what);
}

static bool has_extension(const ochre_hooks *hooks, VkPhysicalDevice device, const char *name)
{
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(device, NULL, &count, NULL);
    VkExtensionProperties *extensions = NEW(hooks, VkExtensionProperties, count);
    bool found = false;
    if (extensions && vkEnumerateDeviceExtensionProperties(device, NULL, &count, extensions) >= 0)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(extensions[i].extensionName, name) == 0;
    memory_free(hooks, extensions);
    return found;
}

static void examine_queues(gpu_candidate *device, VkSurfaceKHR surface)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device->handle, &count, families);
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count; i++) {
        VkBool32 presents = !surface;
        if (surface) vkGetPhysicalDeviceSurfaceSupportKHR(device->handle, i, surface, &presents);
        if ((families[i].queueFlags & wanted) != wanted || !presents) continue;
        device->queue_family = i;
        device->timestamp_bits = families[i].timestampValidBits;
        return;
    }
    require(device, false, surface ? "a queue that can draw to this window" : "a graphics and compute queue");
}

static void examine_features(gpu_candidate *device)
{
    gpu_features features;
    chain_features(&features);
    vkGetPhysicalDeviceFeatures2(device->handle, &features.core);
    for (size_t i = 0; i < COUNT_OF(required_features); i++)
        require(device, *feature_at(&features, i), strrchr(required_features[i].path, '.') + 1);
    device->traits.atomics_64 = features.v12.shaderBufferInt64Atomics;
    device->traits.block_compression = features.core.features.textureCompressionBC;
    /* lavapipe's anisotropic filter takes its footprint from neighbouring threads, which fringes triangle edges. */
    device->anisotropy = features.core.features.samplerAnisotropy && !device->traits.info.software;
}

static void examine_limits(gpu_candidate *device)
{
    VkPhysicalDeviceVulkan12Properties v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                              .pNext = &v12};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
    vkGetPhysicalDeviceProperties2(device->handle, &all);

    ochre_device_info *info = &device->traits.info;
    snprintf(info->driver, sizeof info->driver, "%.100s %.150s", v12.driverName, v12.driverInfo);
    for (int i = 0, at = 0; i < (int)VK_UUID_SIZE; i++) {
        bool dash = i == 4 || i == 6 || i == 8 || i == 10;
        at += snprintf(info->uuid + at, sizeof info->uuid - at, "%s%02x", dash ? "-" : "", v11.deviceUUID[i]);
    }

    const VkPhysicalDeviceLimits *limits = &all.properties.limits;
    const VkSubgroupFeatureFlags subgroup =
        VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    require(device, (v11.subgroupSupportedOperations & subgroup) == subgroup, "subgroup arithmetic");
    require(device, v11.subgroupSize >= 4 && v11.subgroupSize <= 64, "subgroups of 4 to 64");
    require(device, limits->subPixelPrecisionBits >= SUBPIXEL_BITS, "8 bits of subpixel precision");
    require(device, limits->maxComputeWorkGroupInvocations >= 256, "workgroups of 256");
    require(device,
            v12.maxPerStageDescriptorUpdateAfterBindSampledImages >= GPU_TEXTURE_CAPACITY &&
                v12.maxPerStageDescriptorUpdateAfterBindStorageImages >= GPU_IMAGE_CAPACITY,
            "large descriptor arrays");
    device->traits.max_image_side = MIN(limits->maxImageDimension2D, limits->maxFramebufferWidth);
    device->traits.max_layers = limits->maxImageArrayLayers;
    device->traits.sample_counts = limits->standardSampleLocations ? limits->framebufferNoAttachmentsSampleCounts : 1;
}

/* On Hopper only 2 of some 66 processor clusters run vertex and fragment shaders. */
static bool has_few_graphics_units(const VkPhysicalDeviceProperties *properties)
{
    static const char *const models[] = {"H100", "H800", "H20"};
    for (size_t i = 0; properties->vendorID == VENDOR_NVIDIA && i < COUNT_OF(models); i++)
        if (strstr(properties->deviceName, models[i])) return true;
    return false;
}

static void examine(const gpu *gpu, VkPhysicalDevice handle, gpu_candidate *device)
{
    *device = (gpu_candidate){.handle = handle};
    vkGetPhysicalDeviceProperties(handle, &device->properties);
    ochre_device_info *info = &device->traits.info;
    snprintf(info->name, sizeof info->name, "%s", device->properties.deviceName);
    info->software = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;

    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(handle, &memory);
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            info->memory_mb = MAX(info->memory_mb, (uint32_t)(memory.memoryHeaps[i].size >> 20));

    require(device, device->properties.apiVersion >= VK_API_VERSION_1_3, "Vulkan 1.3");
    if (info->lacks[0]) return;
    examine_features(device);
    examine_limits(device);
    examine_queues(device, gpu->swapchain.surface);
    device->portability_subset = has_extension(gpu->hooks, handle, "VK_KHR_portability_subset");
    if (!device->traits.atomics_64)
        info->raster = OCHRE_RASTER_HARDWARE;
    else
        info->raster = has_few_graphics_units(&device->properties) ? OCHRE_RASTER_COMPUTE : OCHRE_RASTER_HYBRID;
}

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

ochre_result gpu_select(gpu *gpu, const ochre_desc *desc)
{
    VkPhysicalDevice handles[GPU_MAX_DEVICES];
    uint32_t count = enumerate(gpu, handles);
    char found[REPORT_MAX_LENGTH] = "";
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        gpu_candidate device;
        examine(gpu, handles[i], &device);
        const ochre_device_info *info = &device.traits.info;
        if (desc->raster == OCHRE_RASTER_COMPUTE || desc->raster == OCHRE_RASTER_HYBRID)
            require(&device, device.traits.atomics_64, "64-bit buffer atomics, which this raster mode needs");
        size_t length = strlen(found);
        snprintf(found + length, sizeof found - length, "%s%u, %s%s%s", i ? "; " : "", i, info->name,
                 info->lacks[0] ? ", lacks " : "", info->lacks);
        if (info->lacks[0] || !matches(info, i, desc->device) || preference(&device) <= best) continue;
        best = preference(&device);
        gpu->physical = device;
    }
    if (count == 0)
        return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE,
                    "no Vulkan device was found; install your GPU's driver, or Mesa's lavapipe");
    if (!best && desc->device)
        return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE, "no usable device matches \"%s\". Found: %s", desc->device, found);
    if (!best) return FAIL(gpu->hooks, OCHRE_ERROR_DEVICE, "no device can be used. Found: %s", found);
    if (desc->raster != OCHRE_RASTER_AUTO) gpu->physical.traits.info.raster = desc->raster;
    return OCHRE_OK;
}

ochre_result ochre_list_devices(const ochre_hooks *hooks, ochre_device_info *devices, uint32_t capacity,
                                uint32_t *count)
{
    *count = 0;
    gpu probe = {.hooks = hooks};
    TRY(gpu_instance_create(&probe, &(ochre_desc){0}));
    VkPhysicalDevice handles[GPU_MAX_DEVICES];
    *count = enumerate(&probe, handles);
    for (uint32_t i = 0; i < MIN(*count, capacity); i++) {
        examine(&probe, handles[i], &probe.physical);
        devices[i] = probe.physical.traits.info;
    }
    gpu_instance_destroy(&probe);
    return OCHRE_OK;
}
