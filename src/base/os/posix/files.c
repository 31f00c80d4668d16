#include "base/os/files.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(OS_PATH_MAX >= PATH_MAX, "realpath fills that much");

enum {
    MAX_LINK_HOPS = 40 /* as in Linux */
};

size_t os_root_length(const char *path)
{
    return path[0] == '/';
}

bool os_real_path(const char *path, char out[OS_PATH_MAX])
{
    return realpath(path, out) != NULL;
}

bool os_follow_links(const char *path, char out[OS_PATH_MAX])
{
    size_t length = (size_t)snprintf(out, OS_PATH_MAX, "%s", path);
    for (int hops = 0; length < OS_PATH_MAX && hops < MAX_LINK_HOPS; hops++) {
        char link[OS_PATH_MAX];
        ssize_t size = readlink(out, link, sizeof link);
        if (size <= 0) return true;
        size_t kept = link[0] == '/' ? 0 : (size_t)(file_base_name(out) - out);
        length = kept + (size_t)snprintf(out + kept, OS_PATH_MAX - kept, "%.*s", (int)size, link);
    }
    errno = length < OS_PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

bool os_cache_folder(char out[OS_PATH_MAX])
{
    const char *caches = getenv("XDG_CACHE_HOME");
    if (caches && caches[0]) return snprintf(out, OS_PATH_MAX, "%s/ochre", caches) < OS_PATH_MAX;
    const char *home = getenv("HOME");
    return home && home[0] && snprintf(out, OS_PATH_MAX, "%s/.cache/ochre", home) < OS_PATH_MAX;
}

static os_kind kind_of(mode_t mode)
{
    if (S_ISREG(mode)) return OS_FILE;
    if (S_ISDIR(mode)) return OS_FOLDER;
    return S_ISFIFO(mode) ? OS_PIPE : OS_DEVICE;
}

static os_status describe(const struct stat *status)
{
    return (os_status){kind_of(status->st_mode), (uint32_t)status->st_nlink, (uint64_t)status->st_size,
                       (uint64_t)status->st_dev, status->st_ino};
}

os_status os_examine(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? describe(&status) : (os_status){OS_MISSING};
}

os_status os_examine_stream(FILE *file)
{
    struct stat status;
    return fstat(fileno(file), &status) == 0 ? describe(&status) : (os_status){OS_MISSING};
}

bool os_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

FILE *os_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool os_remove(const char *path)
{
    return remove(path) == 0;
}

/* One byte more is mapped, since an empty map is refused. */
const void *os_map(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return NULL;
    struct stat status;
    bool is_ordinary = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    *size = is_ordinary ? (size_t)status.st_size : 0;
    void *data = is_ordinary ? mmap(NULL, *size + 1, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    int reason = is_ordinary ? errno : 0;
    close(file);
    errno = reason;
    return data == MAP_FAILED ? NULL : data;
}

void os_unmap(const void *data, size_t size)
{
    munmap((void *)data, size + 1);
}

bool os_make_folder(const char *path, bool is_private)
{
    return mkdir(path, is_private ? 0700 : 0777) == 0 || errno == EEXIST;
}

bool os_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    DIR *folder = opendir(path);
    if (!folder) return false;
    const struct dirent *entry = readdir(folder);
    while (entry && visit(user, entry->d_name))
        entry = readdir(folder);
    closedir(folder);
    return true;
}

void os_close_handle(int handle)
{
    close(handle);
}
