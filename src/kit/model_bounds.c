/* How far a model reaches, in any pose. */
#include "kit/model.h"

#include "base/common.h"
#include "base/report.h"

#include <ochre/context.h>
#include <ochre/mesh.h>

enum {
    MAX_REPEATED_VERTICES = 1 << 22 /* past this, an instanced part is measured by its instances' boxes */
};

ochre_box ochre_model_bounds(const ochre_context *gfx, ochre_model model, ochre_player *player)
{
    const struct model *found = model_posed(gfx, model, player);
    if (found && !player) return found->contents->shown.bounds;
    ochre_box bounds = ochre_box_empty();
    for (uint32_t i = 0; found && i < found->contents->shown.part_count; i++) {
        placement placement = model_placement(found, player, i);
        ochre_mesh mesh = found->meshes[placement.part->geometry];
        const ochre_geometry *geometry = ochre_mesh_geometry(gfx, mesh);
        if (placement.visible && geometry)
            bounds = ochre_box_union(bounds, placement_bounds(&placement, geometry, ochre_mesh_bounds(gfx, mesh)));
    }
    return bounds;
}

typedef struct extents {
    const ochre_vec3 *directions;
    float *reaches;
    uint32_t count;
} extents;

static inline void include_point(extents extents, ochre_vec3 point)
{
    for (uint32_t i = 0; i < extents.count; i++)
        extents.reaches[i] = MAX(extents.reaches[i], ochre_vec3_dot(extents.directions[i], point));
}

static void include_box(extents extents, ochre_mat4 world_from_mesh, ochre_box box)
{
    for (int i = 0; i < 8; i++) {
        ochre_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                             i & 4 ? box.max.z : box.min.z};
        include_point(extents, ochre_mat4_point(world_from_mesh, corner));
    }
}

static void include_part(extents extents, const placement *placement, const ochre_geometry *geometry,
                         ochre_box mesh_bounds, ochre_mat4 world_from_model)
{
    uint32_t instance_count = placement->part->instance_count;
    bool by_boxes = (uint64_t)(instance_count - 1) * geometry->vertex_count > MAX_REPEATED_VERTICES;
    if (by_boxes) mesh_bounds = placement_mesh_bounds(placement, geometry, mesh_bounds);
    bool deforms = placement_deforms(placement);
    for (uint32_t instance = 0; instance < instance_count; instance++) {
        ochre_mat4 world_from_mesh = placement_matrix(placement, world_from_model, instance);
        if (matrix_collapses(world_from_mesh)) continue;
        if (by_boxes) include_box(extents, world_from_mesh, mesh_bounds);
        for (uint32_t i = 0; !by_boxes && i < geometry->vertex_count; i++) {
            ochre_vec3 vertex = deforms ? placement_vertex(placement, geometry, i) : geometry->positions[i];
            include_point(extents, ochre_mat4_point(world_from_mesh, vertex));
        }
    }
}

void ochre_model_extents(const ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model, ochre_player *player,
                         const ochre_vec3 *directions, uint32_t count, float *out)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = -INFINITY;
    if (count && !directions) {
        (void)FAIL(ochre_get_hooks(gfx), OCHRE_ERROR_ARGUMENT, "%s: the array of directions is null", __func__);
        return;
    }
    const struct model *found = model_posed(gfx, model, player);
    for (uint32_t i = 0; found && i < found->contents->shown.part_count; i++) {
        placement placement = model_placement(found, player, i);
        ochre_mesh mesh = found->meshes[placement.part->geometry];
        const ochre_geometry *geometry = ochre_mesh_geometry(gfx, mesh);
        if (placement.visible && geometry)
            include_part((extents){directions, out, count}, &placement, geometry, ochre_mesh_bounds(gfx, mesh),
                         world_from_model);
    }
}
