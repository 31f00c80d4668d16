#include "resources/batch_rays.h"

#include "base/hash.h"
#include "resources/batch.h"

/* Merging repeats a mesh for each of its instances: up to this many triangles, or a few times the meshes' own. */
#define FREELY_MERGED_TRIANGLES (1u << 19)
#define MOST_MERGED_TRIANGLES (1u << 23)
#define MOST_REPEATS 3

void batch_retire_census(resources *resources, batch *batch)
{
    if (!batch->census) return;
    batch->census->next_retired = resources->retired_censuses;
    resources->retired_censuses = batch->census;
    batch->census = NULL;
    if (!resources->queued.exist) batch_censuses_settle(resources);
}

void batch_censuses_settle(resources *resources)
{
    while (resources->retired_censuses) {
        batch_census *census = resources->retired_censuses;
        resources->retired_censuses = census->next_retired;
        memory_free(resources->hooks, census);
    }
}

ochre_result batch_take_census(resources *resources, batch *batch)
{
    bool is_queued = batch->last_queue == resources->queued.number;
    if (batch->census && (is_queued || batch->census->capacity < batch->groups.count))
        batch_retire_census(resources, batch);
    if (!batch->census) {
        batch->census =
            memory_allocate(resources->hooks, 1, sizeof(batch_census) + batch->groups.capacity * sizeof(census_row));
        if (!batch->census) return OCHRE_ERROR_MEMORY;
        batch->census->capacity = batch->groups.capacity;
    }
    batch_census *census = batch->census;
    census->row_count = 0;
    for (const batch_group *group = batch->groups.items; group < batch->groups.items + batch->groups.count; group++)
        if (group->count)
            census->rows[census->row_count++] = (census_row){group->mesh_record, group->material_record, group->count};
    return OCHRE_OK;
}

static const ochre_geometry *geometry_of(const resources *resources, const batch_group *group)
{
    const mesh *mesh = pool_get(&resources->meshes, group->mesh.id);
    return mesh ? &mesh->geometry : NULL;
}

/* Zero if it is not to be merged. */
static uint64_t shape_of(const resources *resources, const batch *batch)
{
    uint64_t shape = hash_mix(batch->placings + 1);
    uint64_t total = 0;
    uint64_t distinct = 0;
    for (const batch_group *group = batch->groups.items; group < batch->groups.items + batch->groups.count; group++) {
        if (group->count == 0) continue;
        const mesh_record *mesh = records_get_latest(&resources->mesh_records, group->mesh_record);
        const material_record *material = records_get_latest(&resources->material_records, group->material_record);
        if (material->flags & MATERIAL_MOVES_VERTICES) return 0;
        uint64_t triangles = tree_part_triangles(geometry_of(resources, group));
        total += triangles * group->count;
        distinct += triangles;
        shape = hash_mix(shape + mesh->header.version);
    }
    bool fits = total <= MIN(MAX(MOST_REPEATS * distinct, FREELY_MERGED_TRIANGLES), MOST_MERGED_TRIANGLES);
    return fits && total > 0 && batch->instance_count > 1 ? shape : 0;
}

tree_part *batch_list_tree_parts(resources *resources, batch *batch)
{
    tree_part *parts = NEW(resources->hooks, tree_part, batch->entries.count);
    if (!parts) return NULL;
    /* Its coordinates are to be as small as they can. */
    ochre_box bounds = workload_bounds(&batch->load);
    ochre_vec3 center = batch->merged.center =
        ochre_vec3_min(ochre_vec3_max(ochre_v3(0, 0, 0), bounds.min), bounds.max);
    for (uint32_t i = 0; i < batch->entries.count; i++) {
        const batch_entry *entry = &batch->entries.items[i];
        if (entry->group == BATCH_NONE) continue;
        parts[i] = (tree_part){geometry_of(resources, &batch->groups.items[entry->group]),
                               {entry->rows[0], entry->rows[1], entry->rows[2]}};
        parts[i].rows[0].w -= center.x;
        parts[i].rows[1].w -= center.y;
        parts[i].rows[2].w -= center.z;
    }
    return parts;
}

bool batch_plan_merge(const resources *resources, batch *batch)
{
    batch->merged.shape = shape_of(resources, batch);
    return batch->merged.shape != 0;
}

static ochre_result build_merged(resources *resources, batch *batch)
{
    tree_part *parts = batch_list_tree_parts(resources, batch);
    if (!parts) return OCHRE_ERROR_MEMORY;
    packed_tree packed;
    ochre_result result = wide_tree_build(resources->hooks, parts, batch->entries.count, &packed);
    memory_free(resources->hooks, parts);
    TRY(result);
    return ray_tree_upload(resources, packed, true, &batch->merged.tree);
}

ochre_result batch_merge(resources *resources, batch *batch)
{
    merged_batch *merged = &batch->merged;
    uint64_t revision = batch->revision + batch->edits;
    if (merged->is_restless || merged->revision == revision) return OCHRE_OK;
    uint64_t shape = shape_of(resources, batch);
    merged->is_restless = merged->tree.buffer && shape != merged->shape;
    if (merged->is_restless)
        ray_tree_release(resources->gpu, &merged->tree);
    else if (shape && !merged->tree.buffer)
        TRY(build_merged(resources, batch));
    merged->shape = shape;
    merged->revision = revision;
    return OCHRE_OK;
}
