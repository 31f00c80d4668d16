/* Keeps compiled pipelines on disk. The cache is disposable, so trouble with it is never reported. */
#include "gpu/internal.h"

#include "base/file.h"
#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Past this the file is mostly pipelines of older builds, and it starts afresh. */
#define MAX_CACHE_BYTES (64u << 20)

/* Drivers trust the content, so the file starts with its hash. */
typedef uint64_t checksum;

static void ignore_message(void *user, const ochre_message *message)
{
    (void)user, (void)message;
}

static ochre_hooks silent_hooks(const gpu *gpu)
{
    ochre_hooks hooks = gpu->hooks ? *gpu->hooks : (ochre_hooks){0};
    hooks.log = ignore_message;
    return hooks;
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
    uint64_t driver =
        hash_bytes(gpu->physical.properties.deviceID, gpu->physical.properties.pipelineCacheUUID, VK_UUID_SIZE);
    snprintf(gpu->cache_path, sizeof gpu->cache_path, "%s%s/pipelines-%016llx.bin", folder, suffix,
             (unsigned long long)driver);
}

ochre_result gpu_pipeline_cache_open(gpu *gpu, const char *folder)
{
    choose_path(gpu, folder);
    ochre_hooks hooks = silent_hooks(gpu);
    file_bytes file = {0};
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    if (gpu->cache_path[0] && file_read(&hooks, gpu->cache_path, &file) == OCHRE_OK && file.size > sizeof(checksum) &&
        file.size < MAX_CACHE_BYTES) {
        checksum expected = hash_bytes(0, file.data + sizeof expected, file.size - sizeof expected);
        if (memcmp(&expected, file.data, sizeof expected) == 0) {
            info.pInitialData = file.data + sizeof expected;
            info.initialDataSize = gpu->cached_size = file.size - sizeof expected;
        }
    }
    VkResult result = vkCreatePipelineCache(gpu->device, &info, NULL, &gpu->pipeline_cache);
    memory_free(&hooks, file.data);
    return gpu_check(gpu->hooks, result, "make the pipeline cache");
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
    size_t size = 0;
    vkGetPipelineCacheData(gpu->device, gpu->pipeline_cache, &size, NULL);
    if (size == gpu->cached_size) return;
    ochre_hooks hooks = silent_hooks(gpu);
    uint8_t *data = NEW(&hooks, uint8_t, sizeof(checksum) + size);
    if (data &&
        vkGetPipelineCacheData(gpu->device, gpu->pipeline_cache, &size, data + sizeof(checksum)) == VK_SUCCESS) {
        checksum sum = hash_bytes(0, data + sizeof sum, size);
        memcpy(data, &sum, sizeof sum);
        make_parent_folders(gpu->cache_path);
        file_write(&hooks, gpu->cache_path, data, sizeof sum + size);
    }
    memory_free(&hooks, data);
}

void gpu_pipeline_cache_close(gpu *gpu)
{
    if (gpu->pipeline_cache && gpu->cache_path[0]) save(gpu);
    vkDestroyPipelineCache(gpu->device, gpu->pipeline_cache, NULL);
}
