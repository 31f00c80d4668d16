/* What a run has to write: its one view, or its shard of a views file, less the files that are up to date. */
#pragma once

#include "kit/studio/recipe.h"
#include "kit/studio/views.h"

typedef struct plan {
    const ochre_hooks *hooks;
    const ochre_dataset_desc *desc; /* whose `shot` and `studio` are not null */
    view_list list;
    uint32_t first, end; /* the shard's views */

    float *framed_times; /* of all the shards' views, so that each frames the model alike */
    uint32_t time_count;
    recipe_base recipes;   /* only with a views file */
    uint8_t *wanted;       /* for every view, a bit for each ochre_output to write */
    uint32_t wanted_count; /* of views that have any */
} plan;

/* Reads and checks the views. Free the plan even if this fails. */
ochre_result plan_create(const ochre_hooks *hooks, const ochre_dataset_desc *desc, plan *out);

/* Whether there is surely something to draw, which is known before the model is read. */
bool plan_lacks_files(const plan *plan);

/* Checks the views against the model, which may be null, and finds what is wanted. */
ochre_result plan_prepare(plan *plan, const ochre_contents *contents);

void plan_free(plan *plan);
