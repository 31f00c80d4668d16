/* What the renderer needs of a device beyond what Vulkan 1.3 guarantees, and what it uses if it is there. */
#include "gpu/internal.h"

#include "gpu/handles.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_QUEUE_FAMILIES = 16,
    SUBPIXEL_BITS = 8,
    LARGEST_WORKGROUP = 256,
    SHARED_MEMORY_BYTES = 32 << 10,
};

/* Of VK_KHR_portability_subset. A swizzle is the only one of its features that Ochre uses. */
#define PORTABILITY_FEATURES_TYPE ((VkStructureType)1000163000)
#define PORTABILITY_VIEW_SWIZZLE 3

/* clang-format off */
#define FEATURE(path) {offsetof(ochre_vulkan_needs, path), #path}
/* clang-format on */

static const struct {
    size_t offset;
    const char *path;
} required_features[] = {
    FEATURE(core.features.shaderInt64),

    FEATURE(core.features.depthClamp),
    FEATURE(core.features.fragmentStoresAndAtomics),
    FEATURE(core.features.shaderStorageImageExtendedFormats),
    FEATURE(core.features.shaderStorageImageWriteWithoutFormat),
    FEATURE(core.features.shaderSampledImageArrayDynamicIndexing),
    FEATURE(core.features.shaderStorageImageArrayDynamicIndexing),
    FEATURE(v12.bufferDeviceAddress),
    FEATURE(v12.shaderOutputLayer),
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

/* The other formats of gpu.h are guaranteed for their uses, or come with a feature above. */
static const struct {
    gpu_format format;
    VkFormatFeatureFlags features;
    const char *what;
} required_formats[] = {
    {GPU_DEPTH, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, "32-bit float depth"},
    {GPU_R32F, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT, "filtering of 32-bit floats"},
};

static const char *const extension_names[GPU_EXTENSION_COUNT] = {
    [GPU_SWAPCHAIN] = VK_KHR_SWAPCHAIN_EXTENSION_NAME,
    [GPU_PORTABILITY_SUBSET] = "VK_KHR_portability_subset",
    [GPU_MEMORY_BUDGET] = VK_EXT_MEMORY_BUDGET_EXTENSION_NAME,
    [GPU_MEMORY_FD] = GPU_MEMORY_HANDLE_EXTENSION,
    [GPU_SEMAPHORE_FD] = GPU_SEMAPHORE_HANDLE_EXTENSION,
    [GPU_RECONVERGENCE] = VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME,
    [GPU_STATISTICS] = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
    [GPU_DEFERRED_OPERATIONS] = VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME,
    [GPU_RAY_TREES] = VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
    [GPU_RAY_QUERY] = VK_KHR_RAY_QUERY_EXTENSION_NAME,
};

static VkBool32 *feature_at(ochre_vulkan_needs *needs, size_t index)
{
    return (VkBool32 *)((char *)needs + required_features[index].offset);
}

static void chain_feature(ochre_vulkan_needs *needs, void *feature)
{
    memcpy((char *)feature + offsetof(VkBaseOutStructure, pNext), &needs->core.pNext, sizeof needs->core.pNext);
    needs->core.pNext = feature;
}

static void chain_features(const gpu_candidate *device, ochre_vulkan_needs *needs)
{
    *needs = (ochre_vulkan_needs){
        .core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &needs->v12},
        .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &needs->v13},
        .v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES},
        .reconvergence.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR,
        .statistics.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .ray_trees.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
        .ray_query.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR,
        .portability.sType = PORTABILITY_FEATURES_TYPE,
    };
    if (device->extensions[GPU_RECONVERGENCE]) chain_feature(needs, &needs->reconvergence);
    if (device->extensions[GPU_STATISTICS]) chain_feature(needs, &needs->statistics);
    if (device->extensions[GPU_RAY_TREES]) chain_feature(needs, &needs->ray_trees);
    if (device->extensions[GPU_RAY_QUERY]) chain_feature(needs, &needs->ray_query);
    if (device->extensions[GPU_PORTABILITY_SUBSET]) chain_feature(needs, &needs->portability);
}

void gpu_describe_needs(const gpu *gpu, ochre_vulkan_needs *out)
{
    const gpu_candidate *device = &gpu->physical;
    chain_features(device, out);
    for (size_t i = 0; i < COUNT_OF(required_features); i++)
        *feature_at(out, i) = VK_TRUE;
    out->core.features.samplerAnisotropy = device->anisotropy;
    out->core.features.textureCompressionBC = device->traits.block_compression;
    out->v12.shaderBufferInt64Atomics = device->traits.atomics_64;
    out->v13.subgroupSizeControl = device->subgroup_size != 0;
    out->reconvergence.enabled = device->extensions[GPU_RECONVERGENCE];
    out->statistics.enabled = device->extensions[GPU_STATISTICS];
    out->ray_trees.accelerationStructure = out->ray_query.rayQuery = device->extensions[GPU_RAY_QUERY];
    memcpy(out->portability.features, device->portability.features, sizeof out->portability.features);

    out->physical_device = device->handle;
    out->queue_priority = 1;
    out->queue = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = device->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &out->queue_priority};
    out->info = (VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &out->core,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &out->queue,
                                     .ppEnabledExtensionNames = out->extensions};
    for (int i = 0; i < GPU_EXTENSION_COUNT; i++)
        if (device->extensions[i] && (i != GPU_SWAPCHAIN || gpu->window.surface))
            out->extensions[out->info.enabledExtensionCount++] = extension_names[i];
}

void gpu_require(gpu_candidate *device, bool present, const char *what)
{
    char *lacks = device->traits.info.lacks;
    size_t length = strlen(lacks);
    if (!present) snprintf(lacks + length, sizeof device->traits.info.lacks - length, "%s%s", length ? ", " : "", what);
}

static void note_extension(gpu_candidate *device, const char *name)
{
    for (int i = 0; i < GPU_EXTENSION_COUNT; i++)
        device->extensions[i] |= strcmp(name, extension_names[i]) == 0;
}

static ochre_result note_offered_extensions(gpu *gpu, gpu_candidate *device)
{
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(device->handle, NULL, &count, NULL);
    VkExtensionProperties *offered = NEW(gpu->hooks, VkExtensionProperties, MAX(count, 1));
    if (!offered) return OCHRE_ERROR_MEMORY;
    VkResult result = vkEnumerateDeviceExtensionProperties(device->handle, NULL, &count, offered);
    for (uint32_t i = 0; result >= 0 && i < count; i++)
        note_extension(device, offered[i].extensionName);
    memory_free(gpu->hooks, offered);
    return gpu_check(gpu, result, "list the device's extensions");
}

static ochre_result examine_extensions(gpu *gpu, gpu_candidate *device)
{
    const VkDeviceCreateInfo *enabled = gpu->host.info;
    if (!enabled) TRY(note_offered_extensions(gpu, device));
    for (uint32_t i = 0; enabled && i < enabled->enabledExtensionCount; i++)
        note_extension(device, enabled->ppEnabledExtensionNames[i]);
    gpu_require(device, device->extensions[GPU_SWAPCHAIN] || !gpu->window.surface, extension_names[GPU_SWAPCHAIN]);
    return OCHRE_OK;
}

static bool may_use_family(const ochre_vulkan_device *host, uint32_t family)
{
    if (!host->info) return true;
    for (uint32_t i = 0; family == host->queue_family && i < host->info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *made = &host->info->pQueueCreateInfos[i];
        if (made->queueFamilyIndex == family && host->queue_index < made->queueCount && !made->flags) return true;
    }
    return false;
}

static void examine_queues(const gpu *gpu, gpu_candidate *device)
{
    VkSurfaceKHR surface = gpu->window.surface;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device->handle, &count, families);
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t i = 0; i < count; i++) {
        VkBool32 presents = !surface;
        if (surface) vkGetPhysicalDeviceSurfaceSupportKHR(device->handle, i, surface, &presents);
        if ((families[i].queueFlags & wanted) != wanted || !presents || !may_use_family(&gpu->host, i)) continue;
        device->queue_family = i;
        device->timestamp_bits = families[i].timestampValidBits;
        return;
    }
    gpu_require(device, false, surface ? "a queue that can draw to this window" : "a graphics and compute queue");
}

static void read_enabled_features(const VkDeviceCreateInfo *info, ochre_vulkan_needs *out)
{
    if (info->pEnabledFeatures) out->core.features = *info->pEnabledFeatures;
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext) {
        if (link->sType == out->core.sType) out->core = *(const VkPhysicalDeviceFeatures2 *)link;
        if (link->sType == out->v12.sType) out->v12 = *(const VkPhysicalDeviceVulkan12Features *)link;
        if (link->sType == out->v13.sType) out->v13 = *(const VkPhysicalDeviceVulkan13Features *)link;
        if (link->sType == out->reconvergence.sType) memcpy(&out->reconvergence, link, sizeof out->reconvergence);
        if (link->sType == out->statistics.sType) memcpy(&out->statistics, link, sizeof out->statistics);
        if (link->sType == out->ray_trees.sType) memcpy(&out->ray_trees, link, sizeof out->ray_trees);
        if (link->sType == out->ray_query.sType) memcpy(&out->ray_query, link, sizeof out->ray_query);
        if (link->sType == out->portability.sType) memcpy(&out->portability, link, sizeof out->portability);
    }
}

static void examine_features(const gpu *gpu, gpu_candidate *device)
{
    ochre_vulkan_needs has;
    chain_features(device, &has);
    if (gpu->host.info)
        read_enabled_features(gpu->host.info, &has);
    else
        vkGetPhysicalDeviceFeatures2(device->handle, &has.core);
    for (size_t i = 0; i < COUNT_OF(required_features); i++)
        gpu_require(device, *feature_at(&has, i), strrchr(required_features[i].path, '.') + 1);
    if (device->extensions[GPU_PORTABILITY_SUBSET])
        gpu_require(device, has.portability.features[PORTABILITY_VIEW_SWIZZLE], "imageViewFormatSwizzle");
    device->portability = has.portability;
    device->traits.atomics_64 = has.v12.shaderBufferInt64Atomics;
    device->extensions[GPU_RECONVERGENCE] &= has.reconvergence.enabled;
    device->extensions[GPU_STATISTICS] &= has.statistics.enabled && gpu_statistics_path();
    device->extensions[GPU_RAY_QUERY] &= has.ray_query.rayQuery && has.ray_trees.accelerationStructure &&
                                         device->extensions[GPU_RAY_TREES] &&
                                         device->extensions[GPU_DEFERRED_OPERATIONS];
    device->traits.info.has_ray_queries = device->extensions[GPU_RAY_QUERY];
    if (!has.v13.subgroupSizeControl) device->subgroup_size = 0;
    device->traits.block_compression = has.core.features.textureCompressionBC;
    /* lavapipe's anisotropic filter takes its footprint from neighbouring threads, which fringes triangle edges. */
    device->anisotropy = has.core.features.samplerAnisotropy && !device->traits.info.software;
}

bool gpu_format_can(const gpu_candidate *device, VkFormat format, VkFormatFeatureFlags features)
{
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(device->handle, format, &properties);
    return (properties.optimalTilingFeatures & features) == features;
}

static void examine_formats(gpu_candidate *device)
{
    device->traits.filters_rgba16 =
        gpu_format_can(device, VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    for (size_t i = 0; i < COUNT_OF(required_formats); i++)
        gpu_require(device, gpu_format_can(device, (VkFormat)required_formats[i].format, required_formats[i].features),
                    required_formats[i].what);
}

typedef struct all_properties {
    VkPhysicalDeviceProperties2 core;
    VkPhysicalDeviceVulkan11Properties v11;
    VkPhysicalDeviceVulkan12Properties v12;
    VkPhysicalDeviceVulkan13Properties v13;
} all_properties;

static void read_identity(gpu_candidate *device, const all_properties *all)
{
    ochre_device_info *info = &device->traits.info;
    snprintf(info->driver, sizeof info->driver, "%.100s %.150s", all->v12.driverName, all->v12.driverInfo);
    memcpy(device->uuid, all->v11.deviceUUID, sizeof device->uuid);
    for (int i = 0, at = 0; i < (int)VK_UUID_SIZE; i++) {
        bool dash = i == 4 || i == 6 || i == 8 || i == 10;
        at += snprintf(info->uuid + at, sizeof info->uuid - at, "%s%02x", dash ? "-" : "", device->uuid[i]);
    }
}

static bool holds_descriptors(const VkPhysicalDeviceVulkan12Properties *v12)
{
    const uint32_t others = 2; /* the constants and a colour attachment */
    return MIN(v12->maxPerStageDescriptorUpdateAfterBindSampledImages,
               v12->maxDescriptorSetUpdateAfterBindSampledImages) >= GPU_TEXTURE_CAPACITY &&
           MIN(v12->maxPerStageDescriptorUpdateAfterBindStorageImages,
               v12->maxDescriptorSetUpdateAfterBindStorageImages) >= GPU_IMAGE_CAPACITY &&
           MIN(v12->maxPerStageDescriptorUpdateAfterBindSamplers, v12->maxDescriptorSetUpdateAfterBindSamplers) >=
               SAMPLER_COUNT &&
           MIN(v12->maxPerStageUpdateAfterBindResources, v12->maxUpdateAfterBindDescriptorsInAllPools) >=
               GPU_TEXTURE_CAPACITY + GPU_IMAGE_CAPACITY + SAMPLER_COUNT + others;
}

static void require_limits(gpu_candidate *device, const all_properties *all)
{
    const VkPhysicalDeviceLimits *limits = &all->core.properties.limits;
    const VkSubgroupFeatureFlags subgroup = VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                            VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT;
    gpu_require(device, (all->v11.subgroupSupportedOperations & subgroup) == subgroup, "subgroup arithmetic");
    /* With SPIR-V 1.6 the driver may choose any size in its range for each kernel. */
    gpu_require(device, all->v13.minSubgroupSize >= 4 && all->v13.maxSubgroupSize <= 64, "subgroups of 4 to 64");
    gpu_require(device, limits->subPixelPrecisionBits >= SUBPIXEL_BITS, "8 bits of subpixel precision");
    gpu_require(device,
                MIN(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]) >= LARGEST_WORKGROUP,
                "workgroups of 256");
    gpu_require(device, limits->maxComputeSharedMemorySize >= SHARED_MEMORY_BYTES, "32 KB of shared memory");
    gpu_require(device, holds_descriptors(&all->v12), "large descriptor arrays");
}

static void examine_limits(gpu_candidate *device)
{
    all_properties all = {
        .core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &all.v11},
        .v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &all.v12},
        .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, .pNext = &all.v13},
        .v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES},
    };
    vkGetPhysicalDeviceProperties2(device->handle, &all.core);
    read_identity(device, &all);
    require_limits(device, &all);

    const VkPhysicalDeviceLimits *limits = &all.core.properties.limits;
    uint32_t framebuffer_side = MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight);
    device->traits.max_image_side = MIN(limits->maxImageDimension2D, framebuffer_side);
    device->traits.max_layers = limits->maxImageArrayLayers;
    device->traits.sample_counts = limits->standardSampleLocations ? limits->framebufferNoAttachmentsSampleCounts : 1;
    device->largest_allocation = MIN(all.v11.maxMemoryAllocationSize, all.v13.maxBufferSize);
    device->traits.wants_optimised_code = all.v12.driverID == VK_DRIVER_ID_MESA_RADV;
    device->subgroup_size = gpu_subgroup_size(&all.v11, &all.v13);
}

ochre_result gpu_examine(gpu *gpu, VkPhysicalDevice handle, gpu_candidate *device)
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

    gpu_require(device, device->properties.apiVersion >= VK_API_VERSION_1_3, "Vulkan 1.3");
    if (info->lacks[0]) return OCHRE_OK;
    TRY(examine_extensions(gpu, device));
    examine_limits(device);
    examine_features(gpu, device);
    examine_formats(device);
    examine_queues(gpu, device);
    info->raster = device->traits.atomics_64 ? gpu_best_raster(&device->properties) : OCHRE_RASTER_HARDWARE;
    device->traits.few_registers = gpu_has_few_registers(&device->properties);
    /* A software driver's queries are slower than our own search. */
    info->rays = info->has_ray_queries && !info->software ? OCHRE_RAYS_HARDWARE : OCHRE_RAYS_COMPUTE;
    device->traits.steps_a_part = gpu_steps_a_part(&device->properties);
    return OCHRE_OK;
}
