/* How far the vertices that can be seen reach. */
#pragma once

#include "formats/placement.h"

/* The fields of a material that can hide a face altogether. */
typedef struct opacity {
    ochre_alpha_mode mode;
    float alpha, cutoff;
} opacity;

static inline opacity opacity_of(const ochre_material_desc *desc)
{
    return (opacity){desc->alpha_mode, desc->base_color.a, desc->alpha_cutoff};
}

typedef struct measured_part {
    placement placement;
    const ochre_geometry *geometry; /* null: there is nothing to measure */
    ochre_box mesh_bounds;          /* as it is stored */
    opacity opacity;
} measured_part;

typedef struct measured_model {
    const contents *contents;
    measured_part (*part)(const void *user, uint32_t index);
    const void *user;
    outer_space space;
} measured_model;

/* For each direction, the largest dot product, or -INFINITY. */
void extents_measure(const measured_model *model, const ochre_vec3 *directions, uint32_t count, float *out);

ochre_box extents_box(const measured_model *model);
