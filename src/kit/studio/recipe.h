/* Hashes of all that decides an output's bytes. The device is left out, since shards may run on different ones. */
#pragma once

#include "kit/studio/shot.h"

/* What a data set's views share. */
typedef struct recipe_base {
    const ochre_contents *contents; /* may be null */
    uint64_t model;                 /* the version, the model's files, its clip and its variant */
    uint64_t look;                  /* what only colour depends on */
    uint64_t framed_times;
} recipe_base;

/* The desc's `studio` is not null. */
ochre_result recipe_base_create(const ochre_hooks *hooks, const ochre_dataset_desc *desc,
                                const ochre_contents *contents, const float *framed_times, uint32_t time_count,
                                recipe_base *out);

uint64_t recipe_of(const recipe_base *base, const ochre_shot *shot, ochre_output output);
