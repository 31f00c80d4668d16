/* The files that a run reads, which none of its outputs may replace. */
#pragma once

#include "kit/studio/plan.h"

typedef struct input_file {
    uint64_t identity;
    const char *model; /* that reads it; null for a panorama */
} input_file;

/* Start with the first two fields, and zeros. */
typedef struct run_inputs {
    const listed_model *models;
    uint32_t model_count;
    ARRAY(input_file) files; /* in the order of their identities */
    bool is_gathered;
} run_inputs;

/* For a plan that is prepared. The first time that one would replace a file, this reads the other models too. */
ochre_result inputs_protect(run_inputs *inputs, const plan *plan, const ochre_contents *contents);
