/* Keeps compiled pipelines on disk. The cache is disposable, so trouble with it is never reported. */
#include "gpu/internal.h"

#include "base/file.h"
#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Past this the file is mostly pipelines of older builds, and it starts afresh. */
#define MAX_CACHE_BYTES (64u << 20)

/* Drivers trust the content, so the file starts with a hash of it and of the driver that made it. */
typedef uint64_t checksum;

static ochre_hooks silent_hooks(const gpu *gpu)
{
    ochre_hooks hooks = gpu->hooks ? *gpu->hooks : (ochre_hooks){0};
    hooks.log = ochre_log_nothing;
    hooks.error_slot = NULL;
    return hooks;
}

static uint64_t driver_hash(const gpu *gpu)
{
    const VkPhysicalDeviceProperties *device = &gpu->physical.properties;
    const uint32_t numbers[] = {device->vendorID, device->deviceID, device->driverVersion, sizeof(void *)};
    return hash_bytes(hash_bytes(0, numbers, sizeof numbers), device->pipelineCacheUUID, VK_UUID_SIZE);
}

static void choose_path(gpu *gpu, const char *folder)
{
    const char *xdg = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    const char *suffix = "";
    if (!folder) {
        folder = xdg && xdg[0] ? xdg : home;
        suffix = folder == xdg ? "/ochre" : "/.cache/ochre";
    }
    if (!folder || !folder[0]) return;
    int length = snprintf(gpu->cache_path, sizeof gpu->cache_path, "%s%s/pipelines-%016llx.bin", folder, suffix,
                          (unsigned long long)driver_hash(gpu));
    if (length >= (int)sizeof gpu->cache_path) gpu->cache_path[0] = 0;
}

/* Null unless the file is whole and this driver's. `size` is then that of its content. */
static VkPipelineCache load(const gpu *gpu, size_t *size)
{
    ochre_hooks hooks = silent_hooks(gpu);
    struct stat status;
    file_bytes file;
    if (stat(gpu->cache_path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_CACHE_BYTES ||
        file_read(&hooks, gpu->cache_path, &file) != OCHRE_OK)
        return VK_NULL_HANDLE;
    VkPipelineCache cache = VK_NULL_HANDLE;
    if (file.size > sizeof(checksum)) {
        VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                          .initialDataSize = file.size - sizeof(checksum),
                                          .pInitialData = file.data + sizeof(checksum)};
        checksum expected = hash_bytes(driver_hash(gpu), info.pInitialData, info.initialDataSize);
        if (memcmp(&expected, file.data, sizeof expected) == 0 &&
            vkCreatePipelineCache(gpu->device, &info, NULL, &cache) == VK_SUCCESS)
            *size = info.initialDataSize;
    }
    memory_free(&hooks, file.data);
    return cache;
}

ochre_result gpu_pipeline_cache_open(gpu *gpu, const char *folder)
{
    choose_path(gpu, folder);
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

static void make_parent_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static void save(gpu *gpu)
{
    if (content_size(gpu) == gpu->cached_size) return;
    merge_newer(gpu);
    size_t size = content_size(gpu);
    ochre_hooks hooks = silent_hooks(gpu);
    uint8_t *data = NEW(&hooks, uint8_t, sizeof(checksum) + size);
    if (data &&
        vkGetPipelineCacheData(gpu->device, gpu->pipeline_cache, &size, data + sizeof(checksum)) == VK_SUCCESS) {
        checksum sum = hash_bytes(driver_hash(gpu), data + sizeof sum, size);
        memcpy(data, &sum, sizeof sum);
        make_parent_folders(gpu->cache_path);
        /* file_write would write into a pipe, and wait for ever for a reader. */
        struct stat status;
        if (stat(gpu->cache_path, &status) == 0 && S_ISFIFO(status.st_mode)) remove(gpu->cache_path);
        file_write(&hooks, gpu->cache_path, data, sizeof sum + size);
    }
    memory_free(&hooks, data);
}

void gpu_pipeline_cache_close(gpu *gpu)
{
    if (gpu->pipeline_cache && gpu->cache_path[0] && !gpu->is_lost) save(gpu);
    vkDestroyPipelineCache(gpu->device, gpu->pipeline_cache, NULL);
}
