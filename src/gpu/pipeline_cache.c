/* Keeps compiled pipelines on disk. */
#include "gpu/internal.h"

#include "base/hash.h"

gpu_cache_name gpu_pipeline_cache_name(const gpu *gpu)
{
    const VkPhysicalDeviceProperties *device = &gpu->physical.properties;
    const uint32_t numbers[] = {device->vendorID, device->deviceID, device->driverVersion, sizeof(void *)};
    uint64_t hash = hash_bytes(hash_bytes(0, numbers, sizeof numbers), device->pipelineCacheUUID, VK_UUID_SIZE);
    return (gpu_cache_name){"pipelines", hash, hash};
}

/* Null unless the file is whole and this driver's. `size` is then that of its content. */
static VkPipelineCache load(const gpu *gpu, size_t *size)
{
    file_bytes file = gpu_cache_read(gpu, gpu_pipeline_cache_name(gpu));
    VkPipelineCacheCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, .initialDataSize = file.size, .pInitialData = file.data};
    VkPipelineCache cache = VK_NULL_HANDLE;
    if (file.data && vkCreatePipelineCache(gpu->device, &info, NULL, &cache) == VK_SUCCESS) *size = file.size;
    memory_free(gpu->hooks, file.data);
    return cache;
}

ochre_result gpu_pipeline_cache_open(gpu *gpu, const char *folder)
{
    gpu_cache_choose_folder(gpu, folder);
    gpu->pipeline_cache = load(gpu, &gpu->cached_size);
    if (gpu->pipeline_cache) return OCHRE_OK;
    VkPipelineCacheCreateInfo empty = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    return gpu_check(gpu, vkCreatePipelineCache(gpu->device, &empty, NULL, &gpu->pipeline_cache),
                     "make the pipeline cache");
}

/* Takes in what another process has saved meanwhile, so that the last to finish does not undo the rest. */
static void merge_newer(gpu *gpu)
{
    size_t size = 0;
    VkPipelineCache saved = load(gpu, &size);
    if (saved && size != gpu->cached_size) vkMergePipelineCaches(gpu->device, gpu->pipeline_cache, 1, &saved);
    vkDestroyPipelineCache(gpu->device, saved, NULL);
}

static size_t content_size(const gpu *gpu)
{
    size_t size = 0;
    vkGetPipelineCacheData(gpu->device, gpu->pipeline_cache, &size, NULL);
    return size;
}

static void save(gpu *gpu)
{
    if (content_size(gpu) == gpu->cached_size) return;
    merge_newer(gpu);
    size_t size = content_size(gpu);
    ochre_hooks hooks = gpu_silent_hooks(gpu);
    uint8_t *data = NEW(&hooks, uint8_t, size);
    if (data && vkGetPipelineCacheData(gpu->device, gpu->pipeline_cache, &size, data) == VK_SUCCESS)
        gpu_cache_write(gpu, gpu_pipeline_cache_name(gpu), data, size);
    memory_free(&hooks, data);
}

void gpu_pipeline_cache_close(gpu *gpu)
{
    if (gpu->pipeline_cache && gpu->cache_folder[0] && !gpu->is_lost) save(gpu);
    vkDestroyPipelineCache(gpu->device, gpu->pipeline_cache, NULL);
}
