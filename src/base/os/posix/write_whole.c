/* Writes under no name or another, and then gives the file its own. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE */
#include "base/file.h"
#include "base/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that is about to be written. */
typedef struct replacement {
    char path[OS_PATH_MAX];
    char partial[OS_PATH_MAX + 64]; /* its name until it is whole, where it needs one */
    const struct stat *old;         /* null if there is none */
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
    char folder[OS_PATH_MAX];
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
    if (!os_follow_links(path, next.path)) return false;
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

bool os_write_whole(const char *path, const void *data, size_t size)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    return exists && !S_ISREG(old.st_mode) ? write_in_place(path, data, size)
                                           : replace(path, exists ? &old : NULL, data, size);
}
