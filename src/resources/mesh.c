#include "resources/mesh.h"

#include "resources/context.h"
#include "resources/placement.h"
#include "resources/rigid_trees.h"

#include <string.h>

static void release_content(ochre_context *gfx, mesh *mesh)
{
    gpu_buffer_release(gfx->gpu, mesh->buffer);
    gpu_buffer_release(gfx->gpu, mesh->meshlet_buffer);
    rigid_trees_free(&gfx->resources, mesh->rigid);
    ray_mesh_retire(&gfx->resources, mesh->rays, &mesh->geometry);
    mesh_drop_prepared(&gfx->hooks, mesh);
    ray_tree_free(&gfx->hooks, &mesh->tree);
}

/* Turns offsets into addresses in its buffer. */
static void locate(const packed_mesh *packed, mesh *mesh, mesh_record *record)
{
    gpu_address base = mesh->buffer->address;
    mesh->influences = base + packed->influences;
    mesh->morphs = base + packed->morphs;
    mesh->color_morphs = packed->color_morphs ? base + packed->color_morphs : 0;
    mesh->uv_morphs = packed->uv_morphs ? base + packed->uv_morphs : 0;
    *record = packed->record;
    record->vertices += base;
    record->meshlets += base;
    record->words += base;
    record->details += base;
    record->tangents += base;
    record->colors += base;
    record->uvs += base;
    record->previous_vertices = record->vertices;
}

/* On failure the caller releases the content. */
static ochre_result make_content(ochre_context *gfx, const ochre_geometry *geometry, const packed_mesh *packed,
                                 mesh *mesh)
{
    TRY(mesh_prepare(&gfx->hooks, geometry, packed, mesh));
    TRY(gpu_buffer_create(gfx->gpu, packed->size, GPU_DEVICE, &mesh->buffer));
    gpu_upload(gfx->gpu, mesh->buffer->address, packed->bytes, packed->size);
    return gpu_settle_uploads(gfx->gpu);
}

/* `home` is where the mesh is to stay. */
static ochre_result add_ray_mesh(ochre_context *gfx, const mesh *home, mesh *made, mesh_record *record)
{
    TRY(ray_mesh_create(&gfx->resources, &home->geometry, tree_part_triangles(&made->geometry), &made->rays));
    record->ray_mesh = ray_mesh_index(made->rays);
    return OCHRE_OK;
}

ochre_result mesh_create_uploaded(ochre_context *gfx, mesh *prepared, const packed_mesh *packed, ochre_mesh *out)
{
    uint64_t id;
    mesh *mesh = pool_add(&gfx->resources.meshes, sizeof *mesh, &id);
    if (!mesh) return OCHRE_ERROR_MEMORY;
    *mesh = *prepared;
    *prepared = (struct mesh){0};
    mesh->geometry.hooks = gfx->hooks;
    mesh_record record;
    locate(packed, mesh, &record);
    ochre_result result = add_ray_mesh(gfx, mesh, mesh, &record);
    if (result == OCHRE_OK) result = records_add(&gfx->resources.mesh_records, &record, &mesh->record);
    if (result == OCHRE_OK) {
        out->id = id;
        return OCHRE_OK;
    }
    release_content(gfx, mesh);
    pool_remove(&gfx->resources.meshes, id);
    return result;
}

ochre_result mesh_create_packed(ochre_context *gfx, const ochre_geometry *geometry, const packed_mesh *packed,
                                ochre_mesh *out)
{
    *out = (ochre_mesh){0};
    mesh prepared;
    ochre_result result = make_content(gfx, geometry, packed, &prepared);
    if (result == OCHRE_OK) result = mesh_create_uploaded(gfx, &prepared, packed, out);
    if (result != OCHRE_OK) release_content(gfx, &prepared);
    return result;
}

ochre_result ochre_mesh_create(ochre_context *gfx, const ochre_geometry *geometry, ochre_mesh *out)
{
    *out = (ochre_mesh){0};
    packed_mesh packed;
    TRY(mesh_pack(&gfx->hooks, geometry, &packed));
    ochre_result result = mesh_create_packed(gfx, geometry, &packed, out);
    packed_mesh_free(&gfx->hooks, &packed);
    return result;
}

static const mesh_record *record_of(const ochre_context *gfx, const mesh *mesh)
{
    return records_get_latest(&gfx->resources.mesh_records, mesh->record);
}

static void use_bounds(mesh *mesh, mesh_record *record, ochre_box bounds)
{
    mesh->bounds = bounds;
    mesh->spread_bounds = spread_box_of(widen_box(bounds));
    mesh->has_own_bounds = true;
    record_set_bounds(record, bounds);
}

ochre_result ochre_mesh_set_bounds(ochre_context *gfx, ochre_mesh handle, ochre_box bounds)
{
    mesh *found = pool_get(&gfx->resources.meshes, handle.id);
    if (!found) return fail_stale(gfx, __func__, "mesh");
    if (ochre_box_is_empty(bounds) || !box_is_finite(bounds))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the box is empty or not finite", __func__);
    mesh updated = *found;
    mesh_record record = *record_of(gfx, found);
    use_bounds(&updated, &record, bounds);
    TRY(records_replace(&gfx->resources.mesh_records, found->record, &record, resources_next_batch(&gfx->resources)));
    *found = updated;
    gfx->resources.edits++;
    return OCHRE_OK;
}

/* Levels of detail depend on the positions too. */
static bool has_same_triangles(const ochre_geometry *old, const ochre_geometry *geometry)
{
    return geometry && geometry->topology == old->topology && geometry->vertex_count == old->vertex_count &&
           geometry->index_count == old->index_count && !geometry->indices == !old->indices &&
           !geometry->automatic_lod && !old->automatic_lod &&
           (!old->indices || memcmp(geometry->indices, old->indices, old->index_count * sizeof *old->indices) == 0);
}

/* Their bounds no longer hold, so the mesh is culled as a whole, as a skinned one is. */
static void share_meshlets(const ochre_context *gfx, const mesh *old, mesh *updated, mesh_record *record)
{
    const mesh_record *before = record_of(gfx, old);
    updated->meshlet_count = record->meshlet_count = before->meshlet_count;
    record->meshlets = before->meshlets;
    record->words = before->words;
    record->ray_mesh = before->ray_mesh;
    record->flags |= MESH_DEFORMED | (before->flags & MESH_OVERLAY);
    updated->is_overlay = old->is_overlay;
}

/* Rays keep their tree too, and fit it to the vertices in each frame. But a tree that has yet to be built for a draw at
 * rest needs the old vertices. */
static bool keeps_ray_mesh(const ochre_context *gfx, const mesh *old)
{
    return old->rays->tree.buffer || record_of(gfx, old)->flags & MESH_DEFORMED;
}

static void hand_over_triangles(mesh *old, mesh *updated)
{
    if (!updated->rays) {
        updated->rays = old->rays;
        old->rays = NULL;
    }
    gpu_buffer **holder = old->meshlet_buffer ? &old->meshlet_buffer : &old->buffer;
    updated->meshlet_buffer = *holder;
    *holder = NULL;
}

ochre_result ochre_mesh_update(ochre_context *gfx, ochre_mesh handle, const ochre_geometry *geometry)
{
    mesh *old = pool_get(&gfx->resources.meshes, handle.id);
    if (!old) return fail_stale(gfx, __func__, "mesh");
    packed_mesh packed;
    bool keeps_meshlets = has_same_triangles(&old->geometry, geometry);
    TRY((keeps_meshlets ? mesh_pack_vertices : mesh_pack)(&gfx->hooks, geometry, &packed));
    mesh updated;
    mesh_record record;
    ochre_result result = make_content(gfx, geometry, &packed, &updated);
    if (result == OCHRE_OK) locate(&packed, &updated, &record);
    packed_mesh_free(&gfx->hooks, &packed);
    if (result == OCHRE_OK && keeps_meshlets) share_meshlets(gfx, old, &updated, &record);
    if (result == OCHRE_OK && !(keeps_meshlets && keeps_ray_mesh(gfx, old)))
        result = add_ray_mesh(gfx, old, &updated, &record);
    if (result == OCHRE_OK && old->has_own_bounds) use_bounds(&updated, &record, old->bounds);
    if (result == OCHRE_OK)
        result =
            records_replace(&gfx->resources.mesh_records, old->record, &record, resources_next_batch(&gfx->resources));
    if (result == OCHRE_OK && keeps_meshlets) hand_over_triangles(old, &updated);
    release_content(gfx, result == OCHRE_OK ? old : &updated);
    if (result != OCHRE_OK) return result;
    updated.record = old->record;
    *old = updated;
    gfx->resources.edits++;
    return OCHRE_OK;
}

const ochre_geometry *ochre_mesh_geometry(const ochre_context *gfx, ochre_mesh handle)
{
    const mesh *mesh = pool_get(&gfx->resources.meshes, handle.id);
    return mesh ? &mesh->geometry : NULL;
}

ochre_box ochre_mesh_bounds(const ochre_context *gfx, ochre_mesh handle)
{
    const mesh *mesh = pool_get(&gfx->resources.meshes, handle.id);
    return mesh ? mesh->bounds : ochre_box_empty();
}

bool ochre_mesh_intersect(ochre_context *gfx, ochre_mesh handle, ochre_mat4 world_from_mesh, ochre_ray ray,
                          ochre_hit *out)
{
    mesh *mesh = pool_get(&gfx->resources.meshes, handle.id);
    if (!mesh) {
        fail_stale(gfx, __func__, "mesh");
        return false;
    }
    if (!mesh->has_tree) mesh->has_tree = ray_tree_build(&gfx->hooks, &mesh->geometry, &mesh->tree) == OCHRE_OK;
    return mesh->has_tree && ray_tree_intersect(&mesh->tree, &mesh->geometry, world_from_mesh, ray, out);
}

void ochre_mesh_destroy(ochre_context *gfx, ochre_mesh handle)
{
    mesh *mesh = pool_get(&gfx->resources.meshes, handle.id);
    if (!mesh) return;
    records_retire(&gfx->resources.mesh_records, mesh->record, resources_next_batch(&gfx->resources));
    release_content(gfx, mesh);
    pool_remove(&gfx->resources.meshes, handle.id);
    gfx->resources.edits++;
}
