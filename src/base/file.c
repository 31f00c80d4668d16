#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE */
#include "base/file.h"

#include "base/hash.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/report.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINK_HOPS = 40, /* as in Linux */
    HASH_BLOCK_BYTES = 1 << 15,
};

static ochre_result read_open_file(const ochre_hooks *hooks, const char *path, FILE *file, file_bytes *out)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: not an ordinary file", path);
    size_t size = (size_t)status.st_size;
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
    FILE *file = fopen(path, "rb");
    if (!file) return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    ochre_result result = read_open_file(hooks, path, file, out);
    fclose(file);
    return result;
}

/* One byte more is mapped, since an empty map is refused. */
ochre_result file_map(const ochre_hooks *hooks, const char *path, file_mapping *out)
{
    *out = (file_mapping){0};
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    struct stat status;
    bool is_ordinary = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    void *data = is_ordinary ? mmap(NULL, (size_t)status.st_size + 1, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    const char *reason = is_ordinary ? strerror(errno) : "not an ordinary file";
    close(file);
    if (data == MAP_FAILED) return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot read: %s", path, reason);
    *out = (file_mapping){data, (size_t)status.st_size};
    return OCHRE_OK;
}

void file_unmap(file_mapping mapping)
{
    munmap((void *)mapping.data, mapping.size + 1);
}

/* Follows the links of the path's last name, to a file that need not exist. False, with errno set, if it cannot. */
static bool follow_links(const char *path, char out[PATH_MAX])
{
    size_t length = (size_t)snprintf(out, PATH_MAX, "%s", path);
    for (int hops = 0; length < PATH_MAX && hops < MAX_LINK_HOPS; hops++) {
        char link[PATH_MAX];
        ssize_t size = readlink(out, link, sizeof link);
        if (size <= 0) return true;
        size_t kept = link[0] == '/' ? 0 : (size_t)(file_base_name(out) - out);
        length = kept + (size_t)snprintf(out + kept, PATH_MAX - kept, "%.*s", (int)size, link);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

/* A file that is about to be written. */
typedef struct replacement {
    char path[PATH_MAX];
    char partial[PATH_MAX + 64]; /* its name until it is whole, where it needs one */
    const struct stat *old;      /* null if there is none */
    const uint8_t *data;
    size_t size;
} replacement;

static bool write_all(int file, const uint8_t *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t step = write(file, data + done, size - done);
        if (step < 0 && errno != EINTR) return false;
        if (step > 0) done += (size_t)step;
    }
    return true;
}

static bool fill(int file, const replacement *next)
{
    /* Only root may give a file away, and some file systems have no modes. Neither is a reason to fail. */
    if (next->old) {
        bool has_owner = fchown(file, next->old->st_uid, next->old->st_gid) == 0;
        bool has_group = has_owner || fchown(file, (uid_t)-1, next->old->st_gid) == 0;
        fchmod(file, next->old->st_mode & (has_group ? 0777 : 0707));
    }
    return write_all(file, next->data, next->size);
}

/* The file has no name until it is whole, so that a kill leaves nothing behind. Network file systems cannot do this. */
static bool write_unnamed(const replacement *next)
{
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    memcpy(folder, next->path, sizeof folder);
    int file = open(dirname(folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) return false;
    char self[64];
    snprintf(self, sizeof self, "/proc/self/fd/%d", file);
    bool placed = fill(file, next);
    if (placed && linkat(AT_FDCWD, self, AT_FDCWD, next->path, AT_SYMLINK_FOLLOW) != 0)
        placed = linkat(AT_FDCWD, self, AT_FDCWD, next->partial, AT_SYMLINK_FOLLOW) == 0 &&
                 rename(next->partial, next->path) == 0;
    return close(file) == 0 && placed;
#else
    (void)next;
    return false;
#endif
}

static bool write_named(const replacement *next)
{
    int file = open(next->partial, O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) return false;
    bool written = fill(file, next);
    if (close(file) == 0 && written && rename(next->partial, next->path) == 0) return true;
    int reason = errno;
    remove(next->partial);
    errno = reason;
    return false;
}

static bool replace(const char *path, const struct stat *old, const void *data, size_t size)
{
    replacement next = {.old = old, .data = data, .size = size};
    if (!follow_links(path, next.path)) return false;
    /* The process and this stack's address make the name unique among writers. */
    snprintf(next.partial, sizeof next.partial, "%.*s.%ld-%p.part", (int)(file_base_name(next.path) - next.path),
             next.path, (long)getpid(), (void *)&next);
    return write_unnamed(&next) || write_named(&next);
}

/* A pipe or a device must stay what it is. */
static bool write_in_place(const char *path, const void *data, size_t size)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) return false;
    bool written = write_all(file, data, size);
    return close(file) == 0 && written;
}

ochre_result file_write(const ochre_hooks *hooks, const char *path, const void *data, size_t size)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool written = exists && !S_ISREG(old.st_mode) ? write_in_place(path, data, size)
                                                   : replace(path, exists ? &old : NULL, data, size);
    return written ? OCHRE_OK : FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno));
}

ochre_result file_make_folders(const ochre_hooks *hooks, const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(file_base_name(path) - path), path);
    if (!folder[0] || access(folder, F_OK) == 0) return OCHRE_OK;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot make the folder: %s", folder, strerror(errno));
        *slash = '/';
    }
    return OCHRE_OK;
}

ochre_result file_hash(const ochre_hooks *hooks, const char *path, uint64_t *out)
{
    *out = 0;
    FILE *file = fopen(path, "rb");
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
    char place[PATH_MAX];
    snprintf(place, sizeof place, "%s", path);
    uint64_t names = 0;  /* those that lead from the place to the file */
    uint32_t climbs = 0; /* the ".." that follow the place */
    for (uint32_t step = 0; step < PATH_MAX; step++) {
        struct stat status;
        char next[PATH_MAX + sizeof "/.."];
        if (stat(place[0] ? place : ".", &status) == 0 && (S_ISDIR(status.st_mode) || status.st_nlink > 1)) {
            if (climbs == 0) return hash_mix(hash_mix(names + status.st_dev) + status.st_ino);
            if (snprintf(next, sizeof next, "%s/..", place[0] ? place : ".") >= PATH_MAX) break;
            memcpy(place, next, strlen(next) + 1);
            climbs--;
            continue;
        }
        if (follow_links(place, next)) memcpy(place, next, strlen(next) + 1);
        size_t start = (size_t)(file_base_name(place) - place);
        const char *name = place + start;
        bool descends = name[0] && strcmp(name, ".") != 0;
        if (strcmp(name, "..") == 0)
            climbs++;
        else if (descends && climbs)
            climbs--;
        else if (descends)
            names = hash_bytes(names, name, strlen(name));
        place[start > 1 ? start - 1 : start] = '\0';
    }
    return hash_bytes(0, path, strlen(path)); /* a path that cannot be written either */
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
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
