/* Bounds and picking, in any pose. */
#include "kit/model.h"

#include "base/report.h"
#include "geometry/ray_tree.h"
#include "geometry/streams.h"

#include <ochre/context.h>
#include <ochre/mesh.h>

/* Null for a stale handle or a foreign player. */
static model *posed_model(const ochre_context *gfx, ochre_model handle, ochre_player *player)
{
    model *model = model_get(gfx, handle);
    if (!model || model_accepts(model, player)) return model;
    (void)FAIL(ochre_get_hooks(gfx), OCHRE_ERROR_ARGUMENT, FOREIGN_PLAYER, model->contents->shown.file_name);
    return NULL;
}

ochre_box ochre_model_bounds(const ochre_context *gfx, ochre_model model, ochre_player *player)
{
    const struct model *found = posed_model(gfx, model, player);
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

/* Gives the posed triangles, and a leaf that holds them all: a real tree would not outlast the pose. */
static bool deform(const ochre_hooks *hooks, model *model, const placement *placement, const ochre_geometry *geometry,
                   ochre_geometry *posed, ray_node *leaf)
{
    uint32_t triangle_count = geometry_corner_count(geometry) / 3;
    if (geometry->topology != OCHRE_TRIANGLES || triangle_count == 0 ||
        !ARRAY_RESERVE(hooks, &model->posed_positions, geometry->vertex_count) ||
        !ARRAY_RESERVE(hooks, &model->every_triangle, triangle_count))
        return false;
    for (; model->every_triangle.count < triangle_count; model->every_triangle.count++)
        model->every_triangle.items[model->every_triangle.count] = model->every_triangle.count;

    *posed = *geometry;
    posed->positions = model->posed_positions.items;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        posed->positions[i] = placement_vertex(placement, geometry, i);
    *leaf = (ray_node){.bounds = ochre_geometry_bounds(posed), .count = triangle_count};
    return true;
}

static void intersect_part(ochre_context *gfx, model *model, const placement *placement, ochre_mat4 world_from_model,
                           ochre_ray ray, ochre_hit *nearest)
{
    ochre_mesh mesh = model->meshes[placement->part->geometry];
    const ochre_geometry *geometry = ochre_mesh_geometry(gfx, mesh);
    bool deforms = placement_deforms(placement);
    ochre_geometry posed;
    ray_node leaf;
    if (!geometry || (deforms && !deform(ochre_get_hooks(gfx), model, placement, geometry, &posed, &leaf))) return;

    const ray_tree tree = {&leaf, model->every_triangle.items};
    for (uint32_t instance = 0; instance < placement->part->instance_count; instance++) {
        ochre_mat4 world_from_mesh = placement_matrix(placement, world_from_model, instance);
        ochre_hit hit;
        bool met = deforms ? ray_tree_intersect(&tree, &posed, world_from_mesh, ray, &hit)
                           : ochre_mesh_intersect(gfx, mesh, world_from_mesh, ray, &hit);
        if (!met || hit.distance >= nearest->distance) continue;
        *nearest = hit;
        nearest->part = (uint32_t)(placement->part - model->contents->shown.parts);
    }
}

bool ochre_model_intersect(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model, ochre_player *player,
                           ochre_ray ray, ochre_hit *hit)
{
    struct model *found = posed_model(gfx, model, player);
    ochre_hit nearest = {.distance = INFINITY};
    for (uint32_t i = 0; found && i < found->contents->shown.part_count; i++) {
        placement placement = model_placement(found, player, i);
        if (placement.visible) intersect_part(gfx, found, &placement, world_from_model, ray, &nearest);
    }
    if (isinf(nearest.distance)) return false;
    if (hit) *hit = nearest;
    return true;
}
