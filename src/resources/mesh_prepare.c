/* What the host keeps of a mesh: its geometry, and bounds for its joints and morphs. It needs no context. */
#include "resources/mesh.h"

#include "resources/placement.h"

static ochre_box *new_boxes(const ochre_hooks *hooks, uint32_t count)
{
    ochre_box *boxes = NEW(hooks, ochre_box, count);
    for (uint32_t i = 0; boxes && i < count; i++)
        boxes[i] = ochre_box_empty();
    return boxes;
}

/* From the packed vertices, whose weights are the ones that the GPU will use. */
static ochre_result bound_joints(const ochre_hooks *hooks, const packed_mesh *packed, mesh *mesh)
{
    size_t each = mesh->geometry.influence_count;
    const uint32_t *influences = (const uint32_t *)(packed->bytes + packed->influences);
    const mesh_vertex *vertices = (const mesh_vertex *)(packed->bytes + packed->record.vertices);
    for (size_t i = 0; i < each * packed->vertex_count; i++)
        if (influences[i] & UINT16_MAX) mesh->joint_count = MAX(mesh->joint_count, (influences[i] >> 16) + 1);
    mesh->joint_bounds = new_boxes(hooks, mesh->joint_count);
    uint64_t *weights = mesh->joint_bounds ? NEW(hooks, uint64_t, mesh->joint_count) : NULL;
    if (!weights) return OCHRE_ERROR_MEMORY;
    for (size_t i = 0; i < each * packed->vertex_count; i++) {
        if (!(influences[i] & UINT16_MAX)) continue;
        uint32_t joint = influences[i] >> 16;
        mesh->joint_bounds[joint] = ochre_box_add_point(mesh->joint_bounds[joint], vertices[i / each].position);
        weights[joint] += influences[i] & UINT16_MAX;
        if (weights[joint] > weights[mesh->main_joint]) mesh->main_joint = joint;
    }
    memory_free(hooks, weights);
    mesh->joint_boxes = NEW(hooks, joint_box, mesh->joint_count);
    if (!mesh->joint_boxes) return OCHRE_ERROR_MEMORY;
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++)
        if (!ochre_box_is_empty(mesh->joint_bounds[joint]))
            mesh->joint_boxes[mesh->joint_box_count++] =
                (joint_box){spread_box_of(widen_box(mesh->joint_bounds[joint])), joint};
    return OCHRE_OK;
}

static ochre_result bound_morphs(const ochre_hooks *hooks, mesh *mesh)
{
    const ochre_geometry *geometry = &mesh->geometry;
    mesh->morph_bounds = NEW(hooks, ochre_box, geometry->morph_count);
    if (!mesh->morph_bounds) return OCHRE_ERROR_MEMORY;
    for (uint32_t target = 0; target < geometry->morph_count; target++) {
        const ochre_vec3 *offsets = geometry->morphs[target].positions;
        for (uint32_t i = 0; offsets && i < geometry->vertex_count; i++)
            mesh->morph_bounds[target] = ochre_box_add_point(mesh->morph_bounds[target], offsets[i]);
    }
    return OCHRE_OK;
}

ochre_result mesh_prepare(const ochre_hooks *hooks, const ochre_geometry *geometry, const packed_mesh *packed,
                          mesh *mesh)
{
    *mesh = (struct mesh){
        .meshlet_count = packed->record.meshlet_count,
        .triangle_count = packed->triangle_count,
        .features = (packed->record.flags & MESH_WIRE ? FEATURE_SPREAD : 0) | (geometry->colors ? FEATURE_MAPS : 0),
        .is_overlay = packed->record.flags & MESH_OVERLAY,
        .bounds = packed->bounds,
        .spread_bounds = spread_box_of(widen_box(packed->bounds)),
        .vertex_count = packed->vertex_count,
        .geometry.hooks = *hooks,
    };
    TRY(ochre_geometry_copy(geometry, &mesh->geometry));
    if (geometry->influence_count) TRY(bound_joints(hooks, packed, mesh));
    return geometry->morph_count ? bound_morphs(hooks, mesh) : OCHRE_OK;
}

void mesh_drop_prepared(const ochre_hooks *hooks, mesh *mesh)
{
    memory_free(hooks, mesh->joint_bounds);
    memory_free(hooks, mesh->joint_boxes);
    memory_free(hooks, mesh->morph_bounds);
    ochre_geometry_free(&mesh->geometry);
}
