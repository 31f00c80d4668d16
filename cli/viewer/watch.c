#include "viewer/watch.h"

#include "system.h"

#include <stdlib.h>
#include <string.h>

struct watched_file {
    char *path;
    file_stamp stamp;
};

bool watch_add(watch *watch, const char *path)
{
    for (size_t i = 0; i < watch->count; i++)
        if (strcmp(watch->files[i].path, path) == 0) return true;
    watched_file *files = realloc(watch->files, (watch->count + 1) * sizeof *files);
    if (!files) return false;
    watch->files = files;
    files[watch->count] = (watched_file){strdup(path), file_stamp_of(path)};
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
        file_stamp now = file_stamp_of(watch->files[i].path);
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
