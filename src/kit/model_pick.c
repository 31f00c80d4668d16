/* Picking, in any pose. */
#include "kit/model.h"

#include "resources/context.h"
#include "resources/mesh.h"
#include "scene/deformation.h"

#include <string.h>

void posed_shape_free(const ochre_hooks *hooks, posed_shape *shape)
{
    memory_free(hooks, shape->joints.items);
    memory_free(hooks, shape->weights.items);
    memory_free(hooks, shape->positions.items);
    ray_tree_free(hooks, &shape->tree);
    *shape = (posed_shape){0};
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return size == 0 || memcmp(a, b, size) == 0;
}

static bool holds_pose(const posed_shape *shape, const placement *placement)
{
    return shape->joints.count == placement->joint_count && shape->weights.count == placement->morph_weight_count &&
           same_bytes(shape->joints.items, placement->joints, shape->joints.count * sizeof(ochre_mat4)) &&
           same_bytes(shape->weights.items, placement->morph_weights, shape->weights.count * sizeof(float));
}

static bool take_pose(const ochre_hooks *hooks, posed_shape *shape, const placement *placement,
                      const ochre_geometry *geometry)
{
    if (!ARRAY_RESERVE(hooks, &shape->joints, placement->joint_count) ||
        !ARRAY_RESERVE(hooks, &shape->weights, placement->morph_weight_count) ||
        !ARRAY_RESERVE(hooks, &shape->positions, geometry->vertex_count))
        return false;
    shape->joints.count = placement->joint_count;
    shape->weights.count = placement->morph_weight_count;
    for (uint32_t i = 0; i < shape->joints.count; i++)
        shape->joints.items[i] = placement->joints[i];
    for (uint32_t i = 0; i < shape->weights.count; i++)
        shape->weights.items[i] = placement->morph_weights[i];
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        shape->positions.items[i] = placement_vertex(placement, geometry, i);
    return true;
}

/* The tree is built in the rest pose, where no joint has been scaled to nothing, and is refitted to each other. Null if
 * memory runs out. */
static const ray_tree *pose_tree(ochre_context *gfx, model *model, const mesh *mesh, const placement *placement,
                                 ochre_geometry *posed)
{
    const ochre_hooks *hooks = &gfx->hooks;
    if (!model->posed_shapes) model->posed_shapes = NEW(hooks, posed_shape, model->contents->shown.geometry_count);
    if (!model->posed_shapes) return NULL;
    posed_shape *shape = &model->posed_shapes[placement->part->geometry];
    const mesh_record *record = records_get_latest(&gfx->resources.mesh_records, mesh->record);
    if (shape->mesh_version != record->header.version) {
        posed_shape_free(hooks, shape);
        if (ray_tree_build(hooks, &mesh->geometry, &shape->tree) != OCHRE_OK) return NULL;
        shape->mesh_version = record->header.version;
    }
    bool is_stale = !holds_pose(shape, placement);
    if (is_stale && !take_pose(hooks, shape, placement, &mesh->geometry)) return NULL;
    *posed = mesh->geometry;
    posed->positions = shape->positions.items;
    if (is_stale) ray_tree_refit(&shape->tree, posed);
    return &shape->tree;
}

/* Most rays miss most characters, and the joints' boxes tell so without a vertex being posed. */
static bool may_meet(const mesh *mesh, const placement *placement, ochre_mat4 world_from_mesh, ochre_ray ray)
{
    if (placement->joints && placement->joint_count < mesh->joint_count) return false;
    mesh_pose pose = {mesh->joint_count ? placement->joints : NULL, placement->morph_weights,
                      MIN(placement->morph_weight_count, mesh->geometry.morph_count)};
    ochre_box bounds;
    return deformation_bounds(mesh, pose, &bounds) && ray_meets_box(ray, ochre_box_transform(world_from_mesh, bounds));
}

static bool intersect_instance(ochre_context *gfx, model *model, const placement *placement, ochre_mat4 world_from_mesh,
                               ochre_ray ray, ochre_hit *hit)
{
    ochre_mesh handle = model->meshes[placement->part->geometry];
    const mesh *mesh = pool_get(&gfx->resources.meshes, handle.id);
    if (!mesh) return false;
    if (!placement_deforms(placement)) return ochre_mesh_intersect(gfx, handle, world_from_mesh, ray, hit);
    if (!may_meet(mesh, placement, world_from_mesh, ray)) return false;
    ochre_geometry posed;
    const ray_tree *tree = pose_tree(gfx, model, mesh, placement, &posed);
    return tree && ray_tree_intersect(tree, &posed, world_from_mesh, ray, hit);
}

bool ochre_model_intersect_with(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                                const ochre_model_options *options, ochre_ray ray, ochre_hit *hit)
{
    posed_model posed;
    if (!model_find_posed(gfx, model, options, &posed)) return false;
    outer_space world = {world_from_model, posed.options->origin};
    ochre_hit nearest = {.distance = INFINITY};
    for (uint32_t part = 0; part < posed.model->contents->shown.part_count; part++) {
        placement placement = model_placement(&posed, part);
        for (uint32_t i = 0; placement.visible && i < placement.part->instance_count; i++) {
            ochre_mat4 world_from_mesh = placement_matrix(&placement, &world, i);
            ochre_hit met;
            if (!intersect_instance(gfx, posed.model, &placement, world_from_mesh, ray, &met)) continue;
            met.part = part;
            if (met.distance < nearest.distance) nearest = met;
        }
    }
    if (isinf(nearest.distance)) return false;
    if (hit) *hit = nearest;
    return true;
}

bool ochre_model_intersect(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model, ochre_player *player,
                           ochre_ray ray, ochre_hit *hit)
{
    return ochre_model_intersect_with(gfx, model, world_from_model, &(ochre_model_options){.player = player}, ray, hit);
}
