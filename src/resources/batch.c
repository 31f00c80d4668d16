/* Batches: instances that stay on the GPU, summed up by mesh and material so that the CPU need not walk them. */
#include "base/hash.h"
#include "resources/context.h"
#include "resources/placement.h"

#include <ochre/draw.h>

/* The items that share a mesh and a material. */
typedef struct batch_group {
    ochre_mesh mesh;
    ochre_material material;
    uint32_t mesh_record, material_record;
    uint32_t count;
    uint32_t last_item;    /* links are an index + 1 */
    ochre_box mesh_bounds; /* when `bounds` was worked out */
    ochre_box bounds;
} batch_group;

typedef struct batch_link {
    ochre_mat4 world_from_mesh;
    uint32_t previous; /* in its group */
} batch_link;

typedef struct batch {
    gpu_buffer *instances;
    uint32_t count;
    batch_link *items;
    ARRAY(batch_group) groups;
    uint64_t edits; /* the context's, when `load` was worked out */
    workload load;
} batch;

static void bound_group(const batch *batch, batch_group *group, ochre_box mesh_bounds)
{
    group->mesh_bounds = mesh_bounds;
    group->bounds = ochre_box_empty();
    for (uint32_t link = group->last_item; link; link = batch->items[link - 1].previous)
        group->bounds =
            ochre_box_union(group->bounds, placed_box(&batch->items[link - 1].world_from_mesh, mesh_bounds));
}

static bool same_point(ochre_vec3 a, ochre_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void sum_up(const ochre_context *gfx, batch *batch)
{
    workload_clear(&batch->load, &gfx->bins);
    batch->load.instances = batch->count;
    for (batch_group *group = batch->groups.items; group < batch->groups.items + batch->groups.count; group++) {
        const mesh *mesh = pool_get(&gfx->meshes, group->mesh.id);
        const material *material = material_or_default(gfx, group->material);
        if (!mesh || !material || mesh->meshlet_count == 0) continue;
        if (!same_point(mesh->bounds.min, group->mesh_bounds.min) ||
            !same_point(mesh->bounds.max, group->mesh_bounds.max))
            bound_group(batch, group, mesh->bounds);
        workload_add(&batch->load, mesh, material, group->count, group->bounds);
    }
    batch->edits = gfx->edits;
}

static batch *current_batch(ochre_context *gfx, ochre_batch handle)
{
    batch *batch = pool_get(&gfx->batches, handle.id);
    if (batch && batch->edits != gfx->edits) sum_up(gfx, batch);
    return batch;
}

/* An open-addressed table of links to groups, with more places than there are items. */
typedef struct group_index {
    uint32_t *links;
    size_t mask;
} group_index;

static ochre_result find_group(ochre_context *gfx, batch *batch, group_index index, const ochre_batch_item *item,
                               batch_group **out)
{
    size_t place = hash_mix(item->mesh.id + hash_mix(item->material.id)) & index.mask;
    for (; index.links[place]; place = (place + 1) & index.mask) {
        *out = &batch->groups.items[index.links[place] - 1];
        if ((*out)->mesh.id == item->mesh.id && (*out)->material.id == item->material.id) return OCHRE_OK;
    }
    const mesh *mesh = pool_get(&gfx->meshes, item->mesh.id);
    const material *material = material_or_default(gfx, item->material);
    if (!mesh || !material)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "ochre_batch_create: item %u: its %s is null, destroyed or another context's", batch->count,
                    mesh ? "material" : "mesh");
    batch_group group = {item->mesh, item->material, mesh->record, material->record, .mesh_bounds = ochre_box_empty()};
    if (!ARRAY_PUSH(&gfx->hooks, &batch->groups, group)) return OCHRE_ERROR_MEMORY;
    records_retain(&gfx->mesh_records, group.mesh_record);
    records_retain(&gfx->material_records, group.material_record);
    index.links[place] = batch->groups.count;
    *out = &batch->groups.items[batch->groups.count - 1];
    return OCHRE_OK;
}

static ochre_result add_item(ochre_context *gfx, batch *batch, group_index index, const ochre_batch_item *item,
                             instance *placed)
{
    if (!box_is_finite(placed_box(&item->world_from_mesh, (ochre_box){0})))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "ochre_batch_create: item %u: its transform is not finite",
                    batch->count);
    batch_group *group;
    TRY(find_group(gfx, batch, index, item, &group));
    batch->items[batch->count] = (batch_link){item->world_from_mesh, group->last_item};
    group->last_item = ++batch->count;
    group->count++;
    *placed = (instance){.mesh = group->mesh_record, .material = group->material_record, .id = item->id};
    rows_from_matrix(&item->world_from_mesh, placed->rows);
    return OCHRE_OK;
}

static ochre_result fill(ochre_context *gfx, batch *batch, const ochre_batch_item *items, uint32_t count)
{
    batch->items = memory_resize(&gfx->hooks, NULL, count, sizeof *batch->items);
    if (!batch->items) return OCHRE_ERROR_MEMORY;
    TRY(gpu_buffer_create(gfx->gpu, count * sizeof(instance), GPU_DEVICE, &batch->instances));
    group_index index = {.mask = 1};
    while (index.mask < 2 * (size_t)count)
        index.mask = 2 * index.mask + 1;
    index.links = NEW(&gfx->hooks, uint32_t, index.mask + 1);
    if (!index.links) return OCHRE_ERROR_MEMORY;

    instance *staged = gpu_stage(gfx->gpu, batch->instances->address, count * sizeof(instance));
    ochre_result result = OCHRE_OK;
    for (uint32_t i = 0; staged && result == OCHRE_OK && i < count; i++)
        result = add_item(gfx, batch, index, &items[i], &staged[i]);
    memory_free(&gfx->hooks, index.links);
    TRY(result);
    sum_up(gfx, batch);
    return gpu_settle_uploads(gfx->gpu);
}

ochre_result ochre_batch_create(ochre_context *gfx, const ochre_batch_item *items, uint32_t count, ochre_batch *out)
{
    *out = (ochre_batch){0};
    ochre_batch handle;
    batch *batch = pool_add(&gfx->batches, sizeof *batch, &handle.id);
    if (!batch) return OCHRE_ERROR_MEMORY;
    ochre_result result = fill(gfx, batch, items, count);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_batch_destroy(gfx, handle);
    return result;
}

uint32_t ochre_batch_count(const ochre_context *gfx, ochre_batch handle)
{
    const batch *batch = pool_get(&gfx->batches, handle.id);
    return batch ? batch->count : 0;
}

ochre_box ochre_batch_bounds(ochre_context *gfx, ochre_batch handle)
{
    const batch *batch = current_batch(gfx, handle);
    return batch ? ochre_box_union(batch->load.caster_bounds, batch->load.other_bounds) : ochre_box_empty();
}

void ochre_batch_destroy(ochre_context *gfx, ochre_batch handle)
{
    batch *batch = pool_get(&gfx->batches, handle.id);
    if (!batch) return;
    for (uint32_t i = 0; i < batch->groups.count; i++) {
        records_release(&gfx->mesh_records, batch->groups.items[i].mesh_record);
        records_release(&gfx->material_records, batch->groups.items[i].material_record);
    }
    gpu_buffer_release(gfx->gpu, batch->instances);
    memory_free(&gfx->hooks, batch->groups.items);
    memory_free(&gfx->hooks, batch->items);
    pool_remove(&gfx->batches, handle.id);
}

void ochre_draw_batch(ochre_context *gfx, ochre_batch handle)
{
    const batch *batch = current_batch(gfx, handle);
    if (!batch) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a draw is skipped: its batch is null, destroyed or another context's");
        return;
    }
    if (batch->count == 0 || !frame_check(gfx, queue_close_segment(gfx))) return;
    frame_queue *queue = &gfx->queue;
    segment run = {
        .instances = batch->instances->address, .count = batch->count, .batch_number = queue->batch_count + 1};
    if (!frame_check(gfx, ARRAY_PUSH(&gfx->hooks, &queue->segments, run) ? OCHRE_OK : OCHRE_ERROR_MEMORY)) return;
    queue->batch_count++;
    workload_merge(&queue->load, &batch->load, &gfx->bins);
}
