#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE */
#include "base/file.h"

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
#include <sys/stat.h>
#include <unistd.h>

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

/* The file has no name until it is whole, so that a kill leaves nothing behind. Network file systems cannot do this. */
static bool write_unnamed(const char *path, const char *partial, const void *data, size_t size)
{
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    int file = open(dirname(folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) return false;
    char self[64];
    snprintf(self, sizeof self, "/proc/self/fd/%d", file);
    bool placed = write(file, data, size) == (ssize_t)size;
    if (placed && linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) != 0)
        placed = linkat(AT_FDCWD, self, AT_FDCWD, partial, AT_SYMLINK_FOLLOW) == 0 && rename(partial, path) == 0;
    return close(file) == 0 && placed;
#else
    (void)path, (void)partial, (void)data, (void)size;
    return false;
#endif
}

ochre_result file_write(const ochre_hooks *hooks, const char *path, const void *data, size_t size)
{
    /* The process and this stack's address make the name unique among writers. */
    char partial[PATH_MAX + 64];
    snprintf(partial, sizeof partial, "%s.%ld-%p.part", path, (long)getpid(), (void *)partial);
    if (write_unnamed(path, partial, data, size)) return OCHRE_OK;
    FILE *file = fopen(partial, "wb");
    if (!file) return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno));

    bool written = fwrite(data, 1, size, file) == size;
    written = fclose(file) == 0 && written;
    if (written && rename(partial, path) == 0) return OCHRE_OK;
    int reason = errno;
    remove(partial);
    return FAIL(hooks, OCHRE_ERROR_FILE, "%s: cannot write: %s", path, strerror(reason));
}

bool file_has_extension(const char *path, const char *extension)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}
