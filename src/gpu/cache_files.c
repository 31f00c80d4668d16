/* The files of the cache folder. They are disposable, so trouble with them is never reported. */
#include "gpu/internal.h"

#include "base/hash.h"

#include <stdio.h>

/* Past this a file is mostly pipelines of older builds, and it starts afresh. */
#define MAX_FILE_BYTES (64u << 20)

/* Drivers trust the content, so a file starts with a hash of it and of its key. */
typedef uint64_t checksum;

ochre_hooks gpu_silent_hooks(const gpu *gpu)
{
    ochre_hooks hooks = gpu->hooks ? *gpu->hooks : (ochre_hooks){0};
    hooks.log = ochre_log_nothing;
    hooks.error_slot = NULL;
    return hooks;
}

void gpu_cache_choose_folder(gpu *gpu, const char *folder)
{
    bool has_folder = folder ? snprintf(gpu->cache_folder, OS_PATH_MAX, "%s", folder) < OS_PATH_MAX
                             : os_cache_folder(gpu->cache_folder);
    if (!has_folder) gpu->cache_folder[0] = 0;
}

bool gpu_cache_path(const gpu *gpu, gpu_cache_name name, char path[OS_PATH_MAX])
{
    return gpu->cache_folder[0] && snprintf(path, OS_PATH_MAX, "%s/%s-%016llx.bin", gpu->cache_folder, name.kind,
                                            (unsigned long long)name.number) < OS_PATH_MAX;
}

file_bytes gpu_cache_read(const gpu *gpu, gpu_cache_name name)
{
    ochre_hooks hooks = gpu_silent_hooks(gpu);
    char path[OS_PATH_MAX];
    if (!gpu_cache_path(gpu, name, path)) return (file_bytes){0};
    os_status status = os_examine(path);
    file_bytes file;
    if (status.kind != OS_FILE || status.size > MAX_FILE_BYTES || file_read(&hooks, path, &file) != OCHRE_OK)
        return (file_bytes){0};
    if (file.size > sizeof(checksum)) {
        size_t size = file.size - sizeof(checksum);
        checksum expected = hash_bytes(name.key, file.data + sizeof expected, size);
        if (memcmp(&expected, file.data, sizeof expected) == 0)
            return (file_bytes){memmove(file.data, file.data + sizeof expected, size), size};
    }
    memory_free(&hooks, file.data);
    return (file_bytes){0};
}

void gpu_cache_write(const gpu *gpu, gpu_cache_name name, const void *content, size_t size)
{
    ochre_hooks hooks = gpu_silent_hooks(gpu);
    char path[OS_PATH_MAX];
    uint8_t *data = gpu_cache_path(gpu, name, path) ? NEW(&hooks, uint8_t, sizeof(checksum) + size) : NULL;
    if (!data) return;
    checksum sum = hash_bytes(name.key, content, size);
    memcpy(data, &sum, sizeof sum);
    memcpy(data + sizeof sum, content, size);
    file_make_private_folders(&hooks, path);
    /* file_write would write into a pipe, and wait for ever for a reader. */
    if (os_examine(path).kind == OS_PIPE) os_remove(path);
    file_write(&hooks, path, data, sizeof sum + size);
    memory_free(&hooks, data);
}
