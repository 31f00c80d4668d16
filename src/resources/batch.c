/* A batch's items, and their edits. */
#include "resources/batch.h"

#include "base/doubles.h"
#include "base/hash.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/placement.h"

#include <string.h>

/* A batch of more items than this is put in order of place, so that its chunks are compact. */
#define MAX_UNSORTED_ITEMS 4096

static const vec4 NO_TINT = {1, 1, 1, 1};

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

/* Checks the item, and finds or makes its group. */
static ochre_result describe(ochre_context *gfx, call_site site, batch *batch, const ochre_batch_item *item,
                             batch_entry *out)
{
    if (!item) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%sthe item is null", prefix_of(site).text);
    const mesh *mesh = pool_get(&gfx->resources.meshes, item->mesh.id);
    const material *material = material_or_default(gfx, item->material);
    if (!mesh || !material)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%sthe item's %s is null, destroyed or another context's",
                    prefix_of(site).text, mesh ? "material" : "mesh");
    if (!transform_is_finite(&item->world_from_mesh))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%sthe item's transform is not finite", prefix_of(site).text);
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

/* Before an entry is replaced. One with another id is another object, which has no past. There is room for a move. */
static void note_move(batch *batch, uint32_t place, const batch_entry *next)
{
    if (!batch->last_queue) return;
    if (batch->moves_are_drawn) batch_forget_moves(batch);
    batch_entry *entry = &batch->entries.items[place];
    if (!entry->move) {
        batch->moves.items[batch->moves.count++] =
            (batch_move){{entry->rows[0], entry->rows[1], entry->rows[2]}, place};
        entry->move = batch->moves.count;
    }
    batch->moves.items[entry->move - 1].is_new |= entry->group == BATCH_NONE || entry->id != next->id;
}

static void put(batch *batch, uint32_t place, batch_entry entry)
{
    entry.move = batch->entries.items[place].move;
    uint32_t old_group = batch->entries.items[place].group;
    if (old_group != BATCH_NONE) {
        batch->groups.items[old_group].count--;
        batch->instance_count--;
        batch->loosenings++;
    }
    if (entry.group != BATCH_NONE) {
        batch->groups.items[entry.group].count++;
        batch->instance_count++;
    }
    batch->entries.items[place] = entry;
    batch->placings++;
    batch_touch(batch, place);
}

/* Adds empty places at the end. */
static ochre_result extend(const ochre_hooks *hooks, batch *batch, uint32_t count)
{
    size_t total = (size_t)batch->entries.count + count;
    if (total > OCHRE_MAX_BATCH_ITEMS)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "a batch cannot hold %zu items; the limit is %d", total,
                    OCHRE_MAX_BATCH_ITEMS);
    uint32_t chunk_count = divide_up((uint32_t)total, CHUNK_SIZE);
    if (!ARRAY_RESERVE(hooks, &batch->entries, total) ||
        (batch->tints.count && !ARRAY_RESERVE(hooks, &batch->tints, total)) ||
        !ARRAY_RESERVE(hooks, &batch->chunks, chunk_count) || !ARRAY_RESERVE(hooks, &batch->dirty_chunks, chunk_count))
        return OCHRE_ERROR_MEMORY;
    while (batch->chunks.count < chunk_count)
        batch->chunks.items[batch->chunks.count++] = (batch_chunk){ochre_box_empty()};
    while (batch->entries.count < total) {
        if (batch->tints.count) batch->tints.items[batch->tints.count++] = NO_TINT;
        batch->entries.items[batch->entries.count++] = (batch_entry){.group = BATCH_NONE};
        batch_mark_dirty(batch, batch->entries.count - 1, batch->entries.count);
    }
    return OCHRE_OK;
}

static ochre_result fill(ochre_context *gfx, batch *batch, const ochre_batch_item *items, uint32_t count)
{
    batch->first_removed = BATCH_NONE;
    batch->has_changed = true;
    TRY(extend(&gfx->hooks, batch, count));
    if (!ARRAY_RESERVE(&gfx->hooks, &batch->spans, count)) return OCHRE_ERROR_MEMORY;
    batch->count = batch->spans.count = count;
    for (uint32_t i = 0; i < count; i++)
        batch->spans.items[i] = (batch_span){i, 1, BATCH_IN_USE};
    if (count > MAX_UNSORTED_ITEMS) TRY(batch_order_items(gfx, items, count, batch->spans.items));
    for (uint32_t i = 0; i < count; i++) {
        batch_entry entry;
        TRY(describe(gfx, (call_site){"ochre_batch_create", true, i}, batch, &items[i], &entry));
        put(batch, batch->spans.items[i].place, entry);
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

static ochre_result find_item(ochre_context *gfx, ochre_batch handle, uint32_t index, call_site site, batch **out)
{
    batch *batch = *out = pool_get(&gfx->resources.batches, handle.id);
    if (!batch) return fail_stale(gfx, site.function, "batch");
    if (index >= batch->spans.count || batch->spans.items[index].next_removed != BATCH_IN_USE)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%sthe batch has no item %u", prefix_of(site).text, index);
    return OCHRE_OK;
}

/* The first tint gives every place an extra, and so the batch a new buffer. */
static ochre_result allow_tints(ochre_context *gfx, batch *batch)
{
    if (batch->tints.count) return OCHRE_OK;
    if (!ARRAY_RESERVE(&gfx->hooks, &batch->tints, batch->entries.count)) return OCHRE_ERROR_MEMORY;
    while (batch->tints.count < batch->entries.count)
        batch->tints.items[batch->tints.count++] = NO_TINT;
    gpu_buffer_release(gfx->gpu, batch->buffer);
    batch->buffer = NULL;
    return OCHRE_OK;
}

static ochre_result check_tint(ochre_context *gfx, call_site site, ochre_color tint)
{
    if (color_is_finite(tint)) return OCHRE_OK;
    return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%sthe tint is not finite", prefix_of(site).text);
}

static void set_tint(batch *batch, batch_span span, vec4 tint)
{
    for (uint32_t place = span.place; batch->tints.count && place < span.place + span.room; place++) {
        batch->tints.items[place] = tint;
        batch_mark_dirty(batch, place, place + 1);
    }
}

/* Empties its places from the one numbered `first` on. */
static void empty_span(batch *batch, batch_span span, uint32_t first)
{
    for (uint32_t place = span.place + first; place < span.place + span.room; place++)
        if (batch->entries.items[place].group != BATCH_NONE) put(batch, place, (batch_entry){.group = BATCH_NONE});
}

/* All of an edit that can fail: it fills `incoming`, and moves a span that is too short to the end. */
static ochre_result prepare_store(ochre_context *gfx, call_site site, batch *batch, uint32_t index,
                                  const batch_parts *parts, batch_span *span)
{
    const ochre_hooks *hooks = &gfx->hooks;
    if (!ARRAY_RESERVE(hooks, &batch->incoming, parts->count) || !ARRAY_RESERVE(hooks, &batch->spans, index + 1) ||
        (batch->last_queue && !ARRAY_RESERVE(hooks, &batch->moves, (size_t)batch->moves.count + parts->count)))
        return OCHRE_ERROR_MEMORY;
    if (parts->tint) TRY(check_tint(gfx, site, *parts->tint));
    for (uint32_t i = 0; i < parts->count; i++)
        TRY(describe(gfx, site, batch, parts->items ? &parts->items[i] : NULL, &batch->incoming.items[i]));
    if (span->room < MAX(parts->count, 1)) {
        *span = (batch_span){batch->entries.count, MAX(parts->count, 1)};
        TRY(extend(hooks, batch, span->room));
    }
    return parts->tint ? allow_tints(gfx, batch) : OCHRE_OK;
}

ochre_result batch_store(ochre_context *gfx, call_site site, ochre_batch handle, const uint32_t *replaced,
                         const batch_parts *parts, uint32_t *index)
{
    batch *batch = pool_get(&gfx->resources.batches, handle.id);
    if (!batch) return fail_stale(gfx, site.function, "batch");
    if (replaced) TRY(find_item(gfx, handle, *replaced, site, &batch));
    uint32_t chosen = replaced ? *replaced : MIN(batch->first_removed, batch->spans.count);
    const batch_span old = chosen < batch->spans.count ? batch->spans.items[chosen] : (batch_span){0, 0, BATCH_NONE};
    batch_span span = old;
    TRY(prepare_store(gfx, site, batch, chosen, parts, &span));

    vec4 kept = replaced && batch->tints.count ? batch->tints.items[old.place] : NO_TINT;
    set_tint(batch, span, parts->tint ? tint_of(*parts->tint) : kept);
    empty_span(batch, old, span.place == old.place ? parts->count : 0);
    for (uint32_t i = 0; i < parts->count; i++) {
        note_move(batch, span.place + i, &batch->incoming.items[i]);
        put(batch, span.place + i, batch->incoming.items[i]);
    }
    if (!replaced) batch->first_removed = old.next_removed;
    if (!replaced) batch->count++;
    batch->spans.count = MAX(batch->spans.count, chosen + 1);
    batch->spans.items[chosen] = (batch_span){span.place, span.room, BATCH_IN_USE};
    if (index) *index = chosen;
    return OCHRE_OK;
}

ochre_result ochre_batch_set(ochre_context *gfx, ochre_batch batch, uint32_t index, const ochre_batch_item *item)
{
    return batch_store(gfx, THIS_CALL, batch, &index, &(batch_parts){item, 1}, NULL);
}

ochre_result ochre_batch_add(ochre_context *gfx, ochre_batch batch, const ochre_batch_item *item, uint32_t *index)
{
    return batch_store(gfx, THIS_CALL, batch, NULL, &(batch_parts){item, 1}, index);
}

static ochre_result remove_item(ochre_context *gfx, call_site site, ochre_batch handle, uint32_t index)
{
    batch *batch;
    TRY(find_item(gfx, handle, index, site, &batch));
    empty_span(batch, batch->spans.items[index], 0);
    batch->spans.items[index].next_removed = batch->first_removed;
    batch->first_removed = index;
    batch->count--;
    return OCHRE_OK;
}

ochre_result ochre_batch_remove(ochre_context *gfx, ochre_batch batch, uint32_t index)
{
    return remove_item(gfx, THIS_CALL, batch, index);
}

static ochre_result tint_item(ochre_context *gfx, call_site site, ochre_batch handle, uint32_t index, ochre_color tint)
{
    batch *batch;
    TRY(find_item(gfx, handle, index, site, &batch));
    TRY(check_tint(gfx, site, tint));
    TRY(allow_tints(gfx, batch));
    set_tint(batch, batch->spans.items[index], tint_of(tint));
    return OCHRE_OK;
}

ochre_result ochre_batch_set_tint(ochre_context *gfx, ochre_batch batch, uint32_t index, ochre_color tint)
{
    return tint_item(gfx, THIS_CALL, batch, index, tint);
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
        TRY(batch_store(gfx, THIS_CALL_AT(i), batch, indices ? &indices[i] : &i, &(batch_parts){&items[i], 1}, NULL));
    return OCHRE_OK;
}

ochre_result ochre_batch_add_items(ochre_context *gfx, ochre_batch batch, const ochre_batch_item *items, uint32_t count,
                                   uint32_t *indices)
{
    TRY(check_array(gfx, __func__, batch, count && !items));
    for (uint32_t i = 0; i < count; i++)
        TRY(batch_store(gfx, THIS_CALL_AT(i), batch, NULL, &(batch_parts){&items[i], 1}, indices ? &indices[i] : NULL));
    return OCHRE_OK;
}

ochre_result ochre_batch_remove_items(ochre_context *gfx, ochre_batch batch, const uint32_t *indices, uint32_t count)
{
    TRY(check_array(gfx, __func__, batch, false));
    for (uint32_t i = 0; i < count; i++)
        TRY(remove_item(gfx, THIS_CALL_AT(i), batch, indices ? indices[i] : i));
    return OCHRE_OK;
}

ochre_result ochre_batch_set_tints(ochre_context *gfx, ochre_batch batch, const uint32_t *indices,
                                   const ochre_color *tints, uint32_t count)
{
    TRY(check_array(gfx, __func__, batch, count && !tints));
    for (uint32_t i = 0; tints && i < count; i++)
        TRY(tint_item(gfx, THIS_CALL_AT(i), batch, indices ? indices[i] : i, tints[i]));
    return OCHRE_OK;
}

ochre_result ochre_batch_set_origin(ochre_context *gfx, ochre_batch handle, const ochre_dvec3 *origin)
{
    batch *batch = pool_get(&gfx->resources.batches, handle.id);
    TRY(take_origin(gfx, __func__, "batch", origin, batch ? &batch->origin : NULL));
    batch->has_origin = origin != NULL;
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
    batch_retire_census(&gfx->resources, batch);
    ray_tree_release(gfx->gpu, &batch->merged.tree);
    gpu_buffer_release(gfx->gpu, batch->buffer);
    memory_free(&gfx->hooks, batch->entries.items);
    memory_free(&gfx->hooks, batch->spans.items);
    memory_free(&gfx->hooks, batch->tints.items);
    memory_free(&gfx->hooks, batch->incoming.items);
    memory_free(&gfx->hooks, batch->moves.items);
    memory_free(&gfx->hooks, batch->groups.items);
    memory_free(&gfx->hooks, batch->group_links);
    memory_free(&gfx->hooks, batch->chunks.items);
    memory_free(&gfx->hooks, batch->dirty_chunks.items);
    pool_remove(&gfx->resources.batches, handle.id);
}
