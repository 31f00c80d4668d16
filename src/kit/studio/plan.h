/* What there is to write of one model: its views, or its shard of them, less the files that are up to date. */
#pragma once

#include "kit/studio/models.h"
#include "kit/studio/recipe.h"
#include "kit/studio/request.h"
#include "kit/studio/space.h"

/* Start with the first five fields, and zeros. */
typedef struct plan {
    const ochre_hooks *hooks;
    const request *request;
    const listed_model *model;
    bool is_one_of_many;
    bool shards_views; /* and not the models */

    view_list list;      /* once it is prepared, the shots are in the model's space, and have their sizes */
    uint32_t first, end; /* the shard's views */
    dataset_space space;
    const char *animation;  /* the file that takes all the colour, or null */
    const char *transforms; /* null if this shard writes none */
    const char *folder;     /* the data set's: empty, or with its slash */
    bool is_in_place;       /* that is the folder of the transforms.json that was read */

    float *framed_times; /* of all the shards' views, so that each frames the model alike */
    uint32_t time_count;
    recipe_base recipes;   /* only with records */
    uint16_t *wanted;      /* for every view, a bit for each ochre_output to draw */
    uint32_t wanted_count; /* of views that have any */
    bool wants_transforms;
} plan;

/* Does what needs no model: reads and checks the views. Free the plan even if this fails. */
ochre_result plan_begin(plan *plan);

/* Whether there is surely something to draw, which is known before the model is read. */
bool plan_lacks_files(const plan *plan);

/* Checks the views against the model, which may be null, and finds what is wanted. */
ochre_result plan_prepare(plan *plan, const ochre_contents *contents);

/* What a view's file of that kind holds. */
ochre_output plan_output(const plan *plan, const dataset_view *view, file_kind kind);

/* A file's name as a transforms.json gives it. */
const char *plan_name_in_folder(const plan *plan, const char *path);

/* Whether every view's background is. */
bool plan_is_transparent(const plan *plan);

void plan_free(plan *plan);
