/* Where a part is and what shape it has, at rest or in a pose. */
#pragma once

#include "formats/contents.h"

typedef struct placement {
    const ochre_part *part;
    const ochre_mat4 *model_from_node;
    const ochre_mat4 *joints; /* null unless it is skinned */
    const float *morph_weights;
    uint32_t joint_count, morph_weight_count;
    bool visible;
} placement;

placement placement_at_rest(const contents *contents, uint32_t part);

/* Whether it is skinned, or has a morph weight that is not zero. */
bool placement_deforms(const placement *placement);

/* Takes one instance from mesh space through `outer_from_model`. Joints already end in model space. */
static inline ochre_mat4 placement_matrix(const placement *placement, ochre_mat4 outer_from_model, uint32_t instance)
{
    ochre_mat4 matrix = outer_from_model;
    if (!placement->joints) matrix = ochre_mat4_mul(matrix, *placement->model_from_node);
    if (placement->part->instances) matrix = ochre_mat4_mul(matrix, placement->part->instances[instance]);
    return matrix;
}

/* A vertex after morphs and skinning. */
ochre_vec3 placement_vertex(const placement *placement, const ochre_geometry *geometry, uint32_t vertex);

/* Whether it takes everything to one point, which is how files hide things. */
bool matrix_collapses(ochre_mat4 matrix);

/* In mesh space, and in model space. `mesh_bounds` are those of the geometry as it is stored. */
ochre_box placement_mesh_bounds(const placement *placement, const ochre_geometry *geometry, ochre_box mesh_bounds);
ochre_box placement_bounds(const placement *placement, const ochre_geometry *geometry, ochre_box mesh_bounds);
