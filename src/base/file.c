#include "base/file.h"

#include "base/hash.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/os/strings.h"
#include "base/report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    HASH_BLOCK_BYTES = 1 << 15
};

static ochre_result read_open_file(const ochre_hooks *hooks, const char *path, FILE *file, file_bytes *out)
{
    os_status status = os_examine_stream(file);
    if (status.kind != OS_FILE) return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: not an ordinary file", path);
    size_t size = (size_t)status.size;
    double most = limit_for(hooks, LIMIT_FILE_BYTES, 0);
    if ((double)size > most)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: a file of %.0f MiB is past the limit of %.0f MiB" LIMIT_ADVICE, path,
                    (double)size / MEBIBYTE, most / MEBIBYTE);
    uint8_t *data = memory_resize(hooks, NULL, size + 1, 1);
    if (!data) return OCHRE_ERROR_MEMORY;
    if (fread(data, 1, size, file) != size) {
        const char *reason = ferror(file) ? strerror(errno) : "it shrank while being read";
        memory_free(hooks, data);
        return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, reason);
    }
    data[size] = 0;
    *out = (file_bytes){data, size};
    return OCHRE_OK;
}

ochre_result file_read(const ochre_hooks *hooks, const char *path, file_bytes *out)
{
    *out = (file_bytes){0};
    if (!path) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "cannot read a file: its path is null");
    FILE *file = os_open(path, "rb");
    if (!file) return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    ochre_result result = read_open_file(hooks, path, file, out);
    fclose(file);
    return result;
}

ochre_result file_map(const ochre_hooks *hooks, const char *path, file_mapping *out)
{
    *out = (file_mapping){0};
    out->data = os_map(path, &out->size);
    if (out->data) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, errno ? strerror(errno) : "not an ordinary file");
}

void file_unmap(file_mapping mapping)
{
    os_unmap(mapping.data, mapping.size);
}

ochre_result file_write(const ochre_hooks *hooks, const char *path, const void *data, size_t size)
{
    if (os_write_whole(path, data, size)) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno));
}

static ochre_result make_folders(const ochre_hooks *hooks, const char *path, bool are_private)
{
    char folder[OS_PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(file_base_name(path) - path), path);
    if (!folder[0] || os_examine(folder).kind != OS_MISSING) return OCHRE_OK;
    for (char *slash = folder + os_root_length(folder); (slash = strpbrk(slash, OS_SEPARATORS)); slash++) {
        *slash = '\0';
        if (!os_make_folder(folder, are_private))
            return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot make the folder: %s", folder, strerror(errno));
        *slash = '/';
    }
    return OCHRE_OK;
}

ochre_result file_make_folders(const ochre_hooks *hooks, const char *path)
{
    return make_folders(hooks, path, false);
}

ochre_result file_make_private_folders(const ochre_hooks *hooks, const char *path)
{
    return make_folders(hooks, path, true);
}

ochre_result file_hash(const ochre_hooks *hooks, const char *path, uint64_t *out)
{
    *out = 0;
    FILE *file = os_open(path, "rb");
    if (!file) return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    uint8_t block[HASH_BLOCK_BYTES];
    for (size_t size = sizeof block; size == sizeof block;) {
        size = fread(block, 1, sizeof block, file);
        *out = hash_bytes(*out, block, size);
    }
    int reason = ferror(file) ? errno : 0;
    fclose(file);
    return reason ? FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, strerror(reason)) : OCHRE_OK;
}

/* A file with one link goes by its folder and its name, since replacing it frees its number for another. */
uint64_t file_identity(const char *path)
{
    char place[OS_PATH_MAX];
    snprintf(place, sizeof place, "%s", path);
    uint64_t names = 0;  /* those that lead from the place to the file */
    uint32_t climbs = 0; /* the ".." that follow the place */
    for (uint32_t step = 0; step < OS_PATH_MAX; step++) {
        os_status status = os_examine(place[0] ? place : ".");
        char next[OS_PATH_MAX + sizeof "/.."];
        if (status.kind == OS_FOLDER || status.link_count > 1) {
            if (climbs == 0) return hash_mix(hash_mix(names + status.volume) + status.number);
            if (snprintf(next, sizeof next, "%s/..", place[0] ? place : ".") >= OS_PATH_MAX) break;
            memcpy(place, next, strlen(next) + 1);
            climbs--;
            continue;
        }
        if (os_follow_links(place, next)) memcpy(place, next, strlen(next) + 1);
        size_t start = (size_t)(file_base_name(place) - place);
        const char *name = place + start;
        bool descends = name[0] && strcmp(name, ".") != 0;
        if (strcmp(name, "..") == 0)
            climbs++;
        else if (descends && climbs)
            climbs--;
        else if (descends)
            names = hash_bytes(names, name, strlen(name));
        place[start > os_root_length(place) ? start - 1 : start] = '\0';
    }
    return hash_bytes(0, path, strlen(path)); /* a path that cannot be written either */
}

const char *file_base_name(const char *path)
{
    path += os_root_length(path);
    for (const char *slash; (slash = strpbrk(path, OS_SEPARATORS));)
        path = slash + 1;
    return path;
}

void file_folder(const char *path, char out[OS_PATH_MAX])
{
    size_t length = (size_t)(file_base_name(path) - path);
    if (length > os_root_length(path)) length--;
    snprintf(out, OS_PATH_MAX, "%.*s", length ? (int)length : 1, length ? path : ".");
}

bool file_has_extension(const char *path, const char *extension)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}

bool file_is_lfs_pointer(const void *bytes, size_t size)
{
    static const char START[] = "version https://git-lfs.";
    return size >= sizeof START && memcmp(bytes, START, sizeof START - 1) == 0;
}
