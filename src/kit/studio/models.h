/* The models of a run: the files that were given, and those in the folders that were. */
#pragma once

#include "base/memory.h"

#include "kit/studio/views.h"

typedef struct listed_model {
    char *path;           /* null: the studio's scene */
    char *name;           /* its path below the folder that was given, or its file's name, less the extension */
    const char *namesake; /* the path of an earlier one with that name, or null */
} listed_model;

typedef struct model_list {
    ARRAY(listed_model) all;
    bool is_batch; /* several were given, or a folder was */
} model_list;

/* A folder's are in the order of their names' bytes. Free the list even if this fails. */
ochre_result models_list(const ochre_hooks *hooks, const ochre_dataset_desc *desc, model_list *out);
void models_free(const ochre_hooks *hooks, model_list *list);
