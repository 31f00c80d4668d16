/* Notices when files have changed, by looking at them now and then. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct watched_file watched_file;

/* Start it zeroed. */
typedef struct watch {
    watched_file *files;
    size_t count;
    bool has_changed, is_settled;
} watch;

/* Notes how the file is now, unless it is watched already. So a change during a reload is seen by the next look. */
bool watch_add(watch *watch, const char *path);
const char *watch_first_path(const watch *watch);

/* A change settles at the first look that finds no more, so that a file is seldom read while it is being written. */
void watch_look(watch *watch);

/* Returns whether a change has settled, and forgets it. */
bool watch_take_change(watch *watch);

void watch_clear(watch *watch);
