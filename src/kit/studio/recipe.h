/* Hashes of all that decides an output's bytes. The device is left out, since shards may run on different ones. */
#pragma once

#include "base/memory.h"
#include "kit/studio/views.h"

typedef struct hashed_file {
    const char *path;
    uint64_t hash;
} hashed_file;

/* What a data set's views share. */
typedef struct recipe_base {
    const ochre_contents *contents; /* may be null */
    uint64_t model;                 /* the version, the model's files and the space */
    uint64_t light;                 /* what only colour depends on */
    uint64_t framed_times;
    ARRAY(hashed_file) panoramas; /* of the shard's views, in the order of their paths */
} recipe_base;

struct plan;

/* Free them even if this fails. */
ochre_result recipes_create(const struct plan *plan, const ochre_contents *contents, recipe_base *out);
void recipes_free(const ochre_hooks *hooks, recipe_base *base);

/* The view is one of the shard's. */
uint64_t recipe_of(const struct plan *plan, const dataset_view *view, file_kind kind);
uint64_t recipe_of_transforms(const struct plan *plan);
