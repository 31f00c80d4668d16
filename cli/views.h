/* The views file, as docs/views.md describes it. This needs no context, and touches no file. */
#pragma once

#include "shot.h"

#define MAX_VIEWS 4000000
#define MAX_VIEW_BYTES 65536
#define MAX_VIEWS_FILE_GIB 4

typedef struct view_list {
    shot *shots;
    uint32_t count;
    char *names;        /* what the shots point into */
    char problem[1024]; /* one line: the file, the place and the cause */
} view_list;

/* `name` is for messages. `base` has the size, the field of view and the time for views that give none, and may be
 * null. Returns false with `problem` set, and nothing to free. */
bool views_parse(const char *text, size_t size, const char *name, const shot *base, view_list *out);

void views_free(view_list *list);
