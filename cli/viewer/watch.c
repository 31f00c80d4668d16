#include "viewer/watch.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The inode tells of a file that was renamed into place with its old time. */
typedef struct stamp {
    int64_t seconds, nanoseconds, size;
    uint64_t inode;
} stamp;

struct watched_file {
    char *path;
    stamp stamp;
};

/* Zero for a file that is missing, and for a pipe, which cannot be read again. */
static stamp stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) return (stamp){0};
    return (stamp){status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, status.st_ino};
}

bool watch_add(watch *watch, const char *path)
{
    for (size_t i = 0; i < watch->count; i++)
        if (strcmp(watch->files[i].path, path) == 0) return true;
    watched_file *files = realloc(watch->files, (watch->count + 1) * sizeof *files);
    if (!files) return false;
    watch->files = files;
    files[watch->count] = (watched_file){strdup(path), stamp_of(path)};
    if (!files[watch->count].path) return false;
    watch->count++;
    return true;
}

const char *watch_first_path(const watch *watch)
{
    return watch->count ? watch->files[0].path : NULL;
}

void watch_look(watch *watch)
{
    bool is_changing = false;
    for (size_t i = 0; i < watch->count; i++) {
        stamp now = stamp_of(watch->files[i].path);
        is_changing |= memcmp(&now, &watch->files[i].stamp, sizeof now) != 0;
        watch->files[i].stamp = now;
    }
    watch->has_changed |= is_changing;
    watch->is_settled = watch->has_changed && !is_changing;
}

bool watch_take_change(watch *watch)
{
    if (!watch->is_settled) return false;
    watch->has_changed = watch->is_settled = false;
    return true;
}

void watch_clear(watch *watch)
{
    for (size_t i = 0; i < watch->count; i++)
        free(watch->files[i].path);
    free(watch->files);
    *watch = (struct watch){0};
}
