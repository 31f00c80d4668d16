/* What a run of `ochre render` has to write: the command line's one view, or its shard of a views file, less the files
 * that are there already. */
#pragma once

#include "command.h"
#include "views.h"

typedef struct plan {
    const options *options;
    view_list views;
    uint32_t first, end;   /* the shard's views */
    uint8_t *wanted;       /* for every view, a bit for each output to write */
    uint32_t wanted_count; /* of views that have any */
} plan;

/* Each prints what is wrong. Free the plan even if they fail. */
ochre_result plan_create(const options *options, plan *out);

/* Checks the views' cameras against the model, which may be null, settles their sizes, and makes their folders. */
ochre_result plan_prepare(plan *plan, const ochre_contents *contents);

void plan_free(plan *plan);
