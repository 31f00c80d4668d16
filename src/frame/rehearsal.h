/* Finds the pipelines that a scene will need once some draws join it, by recording it as if they had, with every
 * dispatch left out. So no list says which pass needs which pipeline. */
#pragma once

#include "render/render.h"

#include <ochre/asset.h>

/* What is known of draws that are yet to come. */
typedef struct forecast {
    workload load;          /* in their own space */
    uint32_t lobe_features; /* of their materials, which the resources do not count yet */
    uint32_t ray_features;  /* as in ray_census */
    bool glows, deforms;
} forecast;

void forecast_clear(forecast *forecast, const bin_table *bins);
void forecast_add(forecast *forecast, const resources *resources, const mesh *mesh, const material *material,
                  const ochre_part *part);
void forecast_merge(forecast *forecast, const bin_table *bins, struct forecast *more);

/* Pipelines also depend on where the draws will stand, on whether they move, and on what earlier frames have counted.
 * Each frame tries one of the cases. */
typedef struct rehearsal {
    forecast forecast;
    uint32_t case_index;
} rehearsal;

uint32_t rehearsal_case_count(const gpu *gpu);

/* Like a recording that is dropped, it must be followed by the real one. gpu_compile_ahead takes what it finds. */
ochre_result rehearse_group(const rehearsal *rehearsal, const world *world, const camera_group *group,
                            const render_history *history, light_plan *plan);
