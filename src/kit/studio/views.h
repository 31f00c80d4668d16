/* The views file, as docs/views.md describes it. This needs no context, and touches no file. */
#pragma once

#include "kit/studio/shot.h"

#define MAX_VIEWS 4000000
#define MAX_VIEW_BYTES 65536
#define MAX_VIEWS_FILE_GIB 4

typedef struct view_list {
    dataset_view *views;
    uint32_t count;
    char *names; /* what the views point into */
} view_list;

/* `name` is for messages. `base` has the size, the field of view and the time for views that give none. After a failure
 * there is nothing to free. */
ochre_result views_parse(const ochre_hooks *hooks, const char *text, size_t size, const char *name,
                         const ochre_shot *base, view_list *out);

void views_free(const ochre_hooks *hooks, view_list *list);
