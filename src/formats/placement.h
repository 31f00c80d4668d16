/* Where a part is and what shape it has, at rest or in a pose. */
#pragma once

#include "formats/contents.h"

typedef struct placement {
    const ochre_part *part;
    const ochre_mat4 *model_from_node;
    const affine *precise;    /* null in an ordinary model. The part's node, or its skin's anchor */
    const ochre_mat4 *joints; /* null unless it is skinned */
    const float *morph_weights;
    uint32_t joint_count, morph_weight_count;
    bool visible;
} placement;

/* A space that a model is put in: `origin` is taken off model space, and then the matrix applies. */
typedef struct outer_space {
    ochre_mat4 from_model;
    ochre_dvec3 origin;
} outer_space;

static inline outer_space model_space_from(ochre_dvec3 origin)
{
    return (outer_space){ochre_mat4_identity(), origin};
}

/* In a precise model, a skin's joint matrices end relative to this node's position. It is the last joint, since the
 * first is often a root that stays behind at the origin. */
static inline uint32_t skin_anchor(const ochre_skin *skin)
{
    return skin->joints[skin->joint_count - 1];
}

/* The node that `precise` stands for. */
static inline uint32_t placement_node(const contents *contents, const ochre_part *part)
{
    return part->skin == OCHRE_NONE ? part->node : skin_anchor(&contents->shown.skins[part->skin]);
}

/* A node's matrix with `origin` taken off: from `precise_nodes`, or where those are null from `rounded`. */
static inline ochre_mat4 node_matrix_relative(const affine *precise_nodes, uint32_t node, const ochre_mat4 *rounded,
                                              ochre_dvec3 origin)
{
    return affine_relative(precise_nodes ? precise_nodes[node] : affine_of_mat4(*rounded), origin);
}

/* The joints of all skins, from each node's transform to model space. */
void place_precise_joints(const contents *contents, const affine *nodes, ochre_mat4 *out);

placement placement_at_rest(const contents *contents, uint32_t part);

/* Whether it is skinned, or has a morph weight that is not zero. */
bool placement_deforms(const placement *placement);

ochre_mat4 placement_precise_matrix(const placement *placement, const outer_space *outer, uint32_t instance);

/* Takes one instance from mesh space to the outer space. Joints already end in model space. */
static inline ochre_mat4 placement_matrix(const placement *placement, const outer_space *outer, uint32_t instance)
{
    if (placement->precise || !ochre_dvec3_is_zero(outer->origin))
        return placement_precise_matrix(placement, outer, instance);
    ochre_mat4 matrix = outer->from_model;
    if (!placement->joints) matrix = ochre_mat4_mul(matrix, *placement->model_from_node);
    if (placement->part->instances) matrix = ochre_mat4_mul(matrix, placement->part->instances[instance]);
    return matrix;
}

/* A vertex after morphs and skinning. */
ochre_vec3 placement_vertex(const placement *placement, const ochre_geometry *geometry, uint32_t vertex);

bool matrix_is_finite(const ochre_mat4 *matrix);

/* Whether it takes everything to one point, which is how files hide things. */
bool matrix_collapses(ochre_mat4 matrix);

/* A box round every vertex, in mesh space. `mesh_bounds` are those of the geometry as it is stored. */
ochre_box placement_mesh_bounds(const placement *placement, const ochre_geometry *geometry, ochre_box mesh_bounds);

/* A box in model space round every instance of one in mesh space. */
ochre_box placement_bounds(const placement *placement, ochre_box mesh_bounds);
