/* A batch's items, and their edits. */
#include "resources/batch.h"

#include "base/doubles.h"
#include "base/hash.h"
#include "resources/context.h"
#include "resources/placement.h"

#include <meshoptimizer.h>
#include <string.h>

/* A batch of more items than this is put in order of place, so that its chunks are compact. */
#define MAX_UNSORTED_ITEMS 4096

static uint32_t *link_for(const batch *batch, ochre_mesh mesh, ochre_material material)
{
    size_t place = hash_mix(mesh.id + hash_mix(material.id)) & batch->group_mask;
    for (; batch->group_links[place]; place = (place + 1) & batch->group_mask) {
        const batch_group *group = &batch->groups.items[batch->group_links[place] - 1];
        if (group->mesh.id == mesh.id && group->material.id == material.id) break;
    }
    return &batch->group_links[place];
}

static ochre_result make_room_for_group(const ochre_hooks *hooks, batch *batch)
{
    if (!ARRAY_RESERVE(hooks, &batch->groups, batch->groups.count + 1)) return OCHRE_ERROR_MEMORY;
    if (2 * ((size_t)batch->groups.count + 1) < batch->group_mask) return OCHRE_OK;
    size_t size = MAX(2 * (batch->group_mask + 1), 16);
    uint32_t *links = NEW(hooks, uint32_t, size);
    if (!links) return OCHRE_ERROR_MEMORY;
    memory_free(hooks, batch->group_links);
    batch->group_links = links;
    batch->group_mask = size - 1;
    for (uint32_t i = 0; i < batch->groups.count; i++)
        *link_for(batch, batch->groups.items[i].mesh, batch->groups.items[i].material) = i + 1;
    return OCHRE_OK;
}

/* Checks the item, and finds or makes its group. `index` is for messages. */
static ochre_result describe(ochre_context *gfx, batch *batch, const ochre_batch_item *item, uint32_t index,
                             batch_entry *out)
{
    if (!item) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "a batch's item %u is null", index);
    const mesh *mesh = pool_get(&gfx->resources.meshes, item->mesh.id);
    const material *material = material_or_default(gfx, item->material);
    if (!mesh || !material)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "a batch's item %u: its %s is null, destroyed or another context's", index,
                    mesh ? "material" : "mesh");
    if (!transform_is_finite(&item->world_from_mesh))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "a batch's item %u: its transform is not finite", index);
    TRY(make_room_for_group(&gfx->hooks, batch));
    uint32_t *link = link_for(batch, item->mesh, item->material);
    if (!*link) {
        batch_group *group = &batch->groups.items[batch->groups.count++];
        *group = (batch_group){item->mesh, item->material, mesh->record, material->record, .bounds = ochre_box_empty()};
        batch_measure_group(gfx, group);
        records_retain(&gfx->resources.mesh_records, mesh->record);
        records_retain(&gfx->resources.material_records, material->record);
        *link = batch->groups.count;
    }
    *out = (batch_entry){.group = *link - 1, .id = item->id};
    rows_from_matrix(&item->world_from_mesh, out->rows);
    return OCHRE_OK;
}

/* Before an entry is replaced. One with another id is another object, which has no past. */
static ochre_result note_move(const ochre_hooks *hooks, batch *batch, uint32_t place, const batch_entry *next)
{
    if (!batch->last_queue) return OCHRE_OK;
    if (batch->moves_are_drawn) batch_forget_moves(batch);
    batch_entry *entry = &batch->entries.items[place];
    if (!entry->move) {
        if (!ARRAY_PUSH(hooks, &batch->moves, (batch_move){{entry->rows[0], entry->rows[1], entry->rows[2]}, place}))
            return OCHRE_ERROR_MEMORY;
        entry->move = batch->moves.count;
    }
    batch->moves.items[entry->move - 1].is_new |= entry->group == BATCH_NONE || entry->id != next->id;
    return OCHRE_OK;
}

static void put(batch *batch, uint32_t place, batch_entry entry)
{
    entry.move = batch->entries.items[place].move;
    uint32_t old_group = batch->entries.items[place].group;
    if (old_group != BATCH_NONE) {
        batch->groups.items[old_group].count--;
        batch->count--;
        batch->loosenings++;
    }
    if (entry.group != BATCH_NONE) {
        batch->groups.items[entry.group].count++;
        batch->count++;
    }
    batch->entries.items[place] = entry;
    batch_touch(batch, place);
}

/* Adds empty places at the end, for items of the same numbers. */
static ochre_result extend(const ochre_hooks *hooks, batch *batch, uint32_t count)
{
    size_t total = (size_t)batch->entries.count + count;
    if (total > OCHRE_MAX_BATCH_ITEMS)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "a batch cannot hold %zu items; the limit is %d", total,
                    OCHRE_MAX_BATCH_ITEMS);
    uint32_t chunk_count = divide_up((uint32_t)total, CHUNK_SIZE);
    if (!ARRAY_RESERVE(hooks, &batch->entries, total) || !ARRAY_RESERVE(hooks, &batch->places, total) ||
        !ARRAY_RESERVE(hooks, &batch->chunks, chunk_count) || !ARRAY_RESERVE(hooks, &batch->dirty_chunks, chunk_count))
        return OCHRE_ERROR_MEMORY;
    while (batch->entries.count < total) {
        batch->places.items[batch->places.count++] = batch->entries.count;
        batch->entries.items[batch->entries.count++] = (batch_entry){.group = BATCH_NONE};
    }
    while (batch->chunks.count < chunk_count)
        batch->chunks.items[batch->chunks.count++] = (batch_chunk){ochre_box_empty()};
    return OCHRE_OK;
}

/* Along a Morton curve. Items at the same point keep their order. */
static ochre_result order_by_place(ochre_context *gfx, const ochre_batch_item *items, uint32_t count, uint32_t *places)
{
    ochre_vec3 *centers = NEW(&gfx->hooks, ochre_vec3, count);
    if (!centers) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const mesh *mesh = pool_get(&gfx->resources.meshes, items[i].mesh.id);
        if (!mesh || mesh->meshlet_count == 0) continue;
        ochre_box box = ochre_box_transform(items[i].world_from_mesh, mesh->bounds);
        if (box_is_finite(box)) centers[i] = ochre_box_center(box);
    }
    meshopt_spatialSortRemap(places, &centers->x, count, sizeof *centers);
    memory_free(&gfx->hooks, centers);
    return OCHRE_OK;
}

static ochre_result fill(ochre_context *gfx, batch *batch, const ochre_batch_item *items, uint32_t count)
{
    batch->first_removed = BATCH_NONE;
    batch->has_changed = true;
    TRY(extend(&gfx->hooks, batch, count));
    batch->is_unordered = count > MAX_UNSORTED_ITEMS;
    if (batch->is_unordered) TRY(order_by_place(gfx, items, count, batch->places.items));
    for (uint32_t i = 0; i < count; i++) {
        batch_entry entry;
        TRY(describe(gfx, batch, &items[i], i, &entry));
        put(batch, batch->places.items[i], entry);
    }
    return OCHRE_OK;
}

ochre_result ochre_batch_create(ochre_context *gfx, const ochre_batch_item *items, uint32_t count, ochre_batch *out)
{
    *out = (ochre_batch){0};
    if (count && !items) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the array of items is null", __func__);
    ochre_batch handle;
    batch *batch = pool_add(&gfx->resources.batches, sizeof *batch, &handle.id);
    if (!batch) return OCHRE_ERROR_MEMORY;
    ochre_result result = fill(gfx, batch, items, count);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_batch_destroy(gfx, handle);
    return result;
}

static ochre_result find_item(ochre_context *gfx, ochre_batch handle, uint32_t index, const char *function, batch **out)
{
    batch *batch = *out = pool_get(&gfx->resources.batches, handle.id);
    if (!batch) return fail_stale(gfx, function, "batch");
    if (index >= batch->places.count || batch->entries.items[batch->places.items[index]].group == BATCH_NONE)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the batch has no item %u", function, index);
    return OCHRE_OK;
}

ochre_result ochre_batch_set(ochre_context *gfx, ochre_batch handle, uint32_t index, const ochre_batch_item *item)
{
    batch *batch;
    batch_entry entry;
    TRY(find_item(gfx, handle, index, __func__, &batch));
    TRY(describe(gfx, batch, item, index, &entry));
    TRY(note_move(&gfx->hooks, batch, batch->places.items[index], &entry));
    put(batch, batch->places.items[index], entry);
    return OCHRE_OK;
}

ochre_result ochre_batch_remove(ochre_context *gfx, ochre_batch handle, uint32_t index)
{
    batch *batch;
    TRY(find_item(gfx, handle, index, __func__, &batch));
    put(batch, batch->places.items[index], (batch_entry){.group = BATCH_NONE, .id = batch->first_removed});
    batch->first_removed = index;
    return OCHRE_OK;
}

ochre_result ochre_batch_add(ochre_context *gfx, ochre_batch handle, const ochre_batch_item *item, uint32_t *index)
{
    batch *batch = pool_get(&gfx->resources.batches, handle.id);
    if (!batch) return fail_stale(gfx, __func__, "batch");
    bool reuses = batch->first_removed != BATCH_NONE;
    uint32_t chosen = reuses ? batch->first_removed : batch->places.count;
    batch_entry entry;
    TRY(describe(gfx, batch, item, chosen, &entry));
    /* So that nothing can fail once the place is taken. */
    if (!ARRAY_RESERVE(&gfx->hooks, &batch->moves, batch->moves.count + 1)) return OCHRE_ERROR_MEMORY;
    if (reuses)
        batch->first_removed = batch->entries.items[batch->places.items[chosen]].id;
    else
        TRY(extend(&gfx->hooks, batch, 1));
    TRY(note_move(&gfx->hooks, batch, batch->places.items[chosen], &entry));
    put(batch, batch->places.items[chosen], entry);
    if (index) *index = chosen;
    return OCHRE_OK;
}

static ochre_result check_array(ochre_context *gfx, const char *function, ochre_batch handle, bool is_missing)
{
    if (!pool_get(&gfx->resources.batches, handle.id)) return fail_stale(gfx, function, "batch");
    return is_missing ? FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the array of items is null", function) : OCHRE_OK;
}

ochre_result ochre_batch_set_items(ochre_context *gfx, ochre_batch batch, const uint32_t *indices,
                                   const ochre_batch_item *items, uint32_t count)
{
    TRY(check_array(gfx, __func__, batch, count && !items));
    for (uint32_t i = 0; i < count; i++)
        TRY(ochre_batch_set(gfx, batch, indices ? indices[i] : i, &items[i]));
    return OCHRE_OK;
}

ochre_result ochre_batch_add_items(ochre_context *gfx, ochre_batch batch, const ochre_batch_item *items, uint32_t count,
                                   uint32_t *indices)
{
    TRY(check_array(gfx, __func__, batch, count && !items));
    for (uint32_t i = 0; i < count; i++)
        TRY(ochre_batch_add(gfx, batch, &items[i], indices ? &indices[i] : NULL));
    return OCHRE_OK;
}

ochre_result ochre_batch_remove_items(ochre_context *gfx, ochre_batch batch, const uint32_t *indices, uint32_t count)
{
    TRY(check_array(gfx, __func__, batch, false));
    for (uint32_t i = 0; i < count; i++)
        TRY(ochre_batch_remove(gfx, batch, indices ? indices[i] : i));
    return OCHRE_OK;
}

ochre_result ochre_batch_set_origin(ochre_context *gfx, ochre_batch handle, const ochre_dvec3 *origin)
{
    batch *batch = pool_get(&gfx->resources.batches, handle.id);
    if (!batch) return fail_stale(gfx, __func__, "batch");
    if (origin && !dvec3_is_finite(*origin))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the origin is not finite", __func__);
    batch->has_origin = origin != NULL;
    if (origin) batch->origin = *origin;
    return OCHRE_OK;
}

uint32_t ochre_batch_count(const ochre_context *gfx, ochre_batch handle)
{
    const batch *batch = pool_get(&gfx->resources.batches, handle.id);
    return batch ? batch->count : 0;
}

void ochre_batch_destroy(ochre_context *gfx, ochre_batch handle)
{
    batch *batch = pool_get(&gfx->resources.batches, handle.id);
    if (!batch) return;
    for (uint32_t i = 0; i < batch->groups.count; i++) {
        records_release(&gfx->resources.mesh_records, batch->groups.items[i].mesh_record);
        records_release(&gfx->resources.material_records, batch->groups.items[i].material_record);
    }
    gpu_buffer_release(gfx->gpu, batch->buffer);
    memory_free(&gfx->hooks, batch->entries.items);
    memory_free(&gfx->hooks, batch->places.items);
    memory_free(&gfx->hooks, batch->moves.items);
    memory_free(&gfx->hooks, batch->groups.items);
    memory_free(&gfx->hooks, batch->group_links);
    memory_free(&gfx->hooks, batch->chunks.items);
    memory_free(&gfx->hooks, batch->dirty_chunks.items);
    pool_remove(&gfx->resources.batches, handle.id);
}
