#include "formats/placement.h"

#include "base/common.h"

void place_precise_joints(const contents *contents, const affine *nodes, ochre_mat4 *out)
{
    for (uint32_t i = 0; i < contents->shown.skin_count; i++) {
        const ochre_skin *skin = &contents->shown.skins[i];
        for (uint32_t joint = 0; joint < skin->joint_count; joint++)
            *out++ = affine_relative(affine_mul(nodes[skin->joints[joint]], affine_of_mat4(skin->inverse_binds[joint])),
                                     nodes[skin_anchor(skin)].translation);
    }
}

ochre_mat4 placement_precise_matrix(const placement *placement, const outer_space *outer, uint32_t instance)
{
    const affine *precise = placement->precise;
    affine matrix = affine_translate((ochre_dvec3){0});
    if (placement->joints && precise) matrix.translation = precise->translation;
    if (placement->part->instances) matrix = affine_mul(affine_of_mat4(placement->part->instances[instance]), matrix);
    if (!placement->joints)
        matrix = affine_mul(precise ? *precise : affine_of_mat4(*placement->model_from_node), matrix);
    matrix.translation = ochre_dvec3_sub(matrix.translation, outer->origin);
    return affine_rounded(affine_mul(affine_of_mat4(outer->from_model), matrix));
}

placement placement_at_rest(const contents *contents, uint32_t part)
{
    const ochre_part *placed = &contents->shown.parts[part];
    const ochre_node *node = &contents->shown.nodes[placed->node];
    placement placement = {
        .part = placed,
        .model_from_node = &node->model_from_node,
        .precise = contents->precise_nodes ? &contents->precise_nodes[placement_node(contents, placed)] : NULL,
        .morph_weights = node->morph_weights,
        .morph_weight_count = node->morph_count,
        .visible = node->visible,
    };
    if (placed->skin != OCHRE_NONE) {
        placement.joints = contents->rest_joints + contents->first_joints[placed->skin];
        placement.joint_count = contents->shown.skins[placed->skin].joint_count;
    }
    return placement;
}

ochre_vec3 placement_vertex(const placement *placement, const ochre_geometry *geometry, uint32_t vertex)
{
    ochre_vec3 morphed = geometry->positions[vertex];
    for (uint32_t i = 0; i < MIN(placement->morph_weight_count, geometry->morph_count); i++) {
        float weight = placement->morph_weights[i];
        if (weight != 0 && geometry->morphs[i].positions)
            morphed = ochre_vec3_add(morphed, ochre_vec3_scale(geometry->morphs[i].positions[vertex], weight));
    }
    if (!placement->joints || !geometry->influence_count) return morphed;

    ochre_vec3 skinned = {0};
    size_t first = (size_t)vertex * geometry->influence_count;
    for (size_t i = first; i < first + geometry->influence_count; i++) {
        if (geometry->weights[i] == 0 || geometry->joints[i] >= placement->joint_count) continue;
        ochre_vec3 moved = ochre_mat4_point(placement->joints[geometry->joints[i]], morphed);
        skinned = ochre_vec3_add(skinned, ochre_vec3_scale(moved, geometry->weights[i]));
    }
    return skinned;
}

bool placement_deforms(const placement *placement)
{
    for (uint32_t i = 0; i < placement->morph_weight_count; i++)
        if (placement->morph_weights[i] != 0) return true;
    return placement->joints != NULL;
}

bool matrix_is_finite(const ochre_mat4 *matrix)
{
    for (size_t i = 0; i < COUNT_OF(matrix->m); i++)
        if (!isfinite(matrix->m[i])) return false;
    return true;
}

bool matrix_collapses(ochre_mat4 matrix)
{
    for (int axis = 0; axis < 3; axis++)
        if (ochre_vec3_length(ochre_mat4_column(matrix, axis)) != 0) return false;
    return true;
}

ochre_box placement_mesh_bounds(const placement *placement, const ochre_geometry *geometry, ochre_box mesh_bounds)
{
    if (!placement_deforms(placement)) return mesh_bounds;
    ochre_box bounds = ochre_box_empty();
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        bounds = ochre_box_add_point(bounds, placement_vertex(placement, geometry, i));
    return bounds;
}

ochre_box placement_bounds(const placement *placement, ochre_box mesh_bounds)
{
    outer_space model_space = model_space_from((ochre_dvec3){0});
    ochre_box bounds = ochre_box_empty();
    for (uint32_t i = 0; i < placement->part->instance_count; i++) {
        ochre_mat4 model_from_mesh = placement_matrix(placement, &model_space, i);
        if (!matrix_collapses(model_from_mesh))
            bounds = ochre_box_union(bounds, ochre_box_transform(model_from_mesh, mesh_bounds));
    }
    return bounds;
}
