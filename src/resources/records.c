#include "resources/records.h"

#include "base/common.h"

#include <string.h>

#define NEVER_REPLACED UINT32_MAX

void records_init(record_table *table, const ochre_hooks *hooks, size_t stride)
{
    *table = (record_table){.hooks = hooks, .stride = stride};
}

void records_free(record_table *table, gpu *gpu)
{
    gpu_buffer_release(gpu, table->buffer);
    memory_free(table->hooks, table->bytes.items);
    memory_free(table->hooks, table->states.items);
}

void *records_edit(record_table *table, uint32_t index)
{
    record_state *state = &table->states.items[index];
    if (!state->dirty) {
        state->dirty = true;
        state->next_dirty = table->first_dirty;
        table->first_dirty = index + 1;
    }
    return table->bytes.items + index * table->stride;
}

/* A null record is one of zeroes. */
static record_header *store(record_table *table, uint32_t index, const void *record)
{
    record_header *header = records_edit(table, index);
    if (record)
        memcpy(header, record, table->stride);
    else
        memset(header, 0, table->stride);
    header->replaced_at = NEVER_REPLACED;
    return header;
}

static ochre_result take_index(record_table *table, uint32_t *index)
{
    if (!table->first_free) {
        if (!ARRAY_RESERVE(table->hooks, &table->bytes, (table->states.count + 1) * table->stride) ||
            !ARRAY_PUSH(table->hooks, &table->states, (record_state){0}))
            return OCHRE_ERROR_MEMORY;
        table->first_free = table->states.count;
    }
    *index = table->first_free - 1;
    record_state *state = &table->states.items[*index];
    table->first_free = state->next;
    state->latest = *index;
    state->owner = 0;
    return OCHRE_OK;
}

static void free_after_frame(record_table *table, uint32_t index)
{
    table->states.items[index].next = table->first_temporary;
    table->first_temporary = index + 1;
}

ochre_result records_add(record_table *table, const void *record, uint32_t *stable)
{
    TRY(take_index(table, stable));
    table->states.items[*stable].references = 1;
    store(table, *stable, record)->version = ++table->version;
    return OCHRE_OK;
}

ochre_result records_add_temporary(record_table *table, const void *record, uint32_t *index)
{
    TRY(take_index(table, index));
    store(table, *index, record);
    free_after_frame(table, *index);
    return OCHRE_OK;
}

ochre_result records_replace(record_table *table, uint32_t stable, const void *record, uint32_t next_batch)
{
    uint32_t latest = records_latest(table, stable);
    if (next_batch) {
        uint32_t previous = latest;
        TRY(records_add_temporary(table, record, &latest));
        record_header *header = records_edit(table, previous);
        header->replaced_at = next_batch;
        header->successor = latest;
        table->states.items[latest].owner = stable + 1;
        table->states.items[stable].latest = latest;
    }
    store(table, latest, record)->version = ++table->version;
    return OCHRE_OK;
}

void records_retain(record_table *table, uint32_t stable)
{
    table->states.items[stable].references++;
}

void records_release(record_table *table, uint32_t stable)
{
    if (--table->states.items[stable].references == 0) free_after_frame(table, stable);
}

void records_retire(record_table *table, uint32_t stable, uint32_t next_batch)
{
    /* With no memory for a temporary record, queued draws go too: better than a batch that reads freed memory. */
    if (table->states.items[stable].references > 1 && records_replace(table, stable, NULL, next_batch) != OCHRE_OK)
        records_replace(table, stable, NULL, 0);
    records_release(table, stable);
}

static uint32_t take_dirty(record_table *table)
{
    uint32_t index = table->first_dirty - 1;
    table->first_dirty = table->states.items[index].next_dirty;
    table->states.items[index].dirty = false;
    return index;
}

ochre_result records_upload(record_table *table, gpu *gpu, gpu_address *address)
{
    size_t size = table->states.count * table->stride;
    bool whole = !table->buffer || table->buffer->size < size;
    if (whole) {
        records_invalidate(table, gpu);
        TRY(gpu_buffer_create(gpu, table->bytes.capacity, GPU_DEVICE, &table->buffer));
        gpu_upload(gpu, table->buffer->address, table->bytes.items, size);
    }
    *address = table->buffer->address;
    while (table->first_dirty) {
        /* A crowd's records are neighbours, in one order or the other, and go as one copy. */
        uint32_t begin = take_dirty(table);
        uint32_t end = begin + 1;
        while (table->first_dirty && (table->first_dirty == begin || table->first_dirty - 1 == end)) {
            uint32_t index = take_dirty(table);
            begin = MIN(begin, index);
            end = MAX(end, index + 1);
        }
        if (!whole)
            gpu_upload(gpu, *address + begin * table->stride, records_get(table, begin), (end - begin) * table->stride);
    }
    return OCHRE_OK;
}

void records_invalidate(record_table *table, gpu *gpu)
{
    gpu_buffer_release(gpu, table->buffer);
    table->buffer = NULL;
}

void records_end_frame(record_table *table)
{
    while (table->first_temporary) {
        uint32_t index = table->first_temporary - 1;
        record_state *state = &table->states.items[index];
        if (state->owner && records_latest(table, state->owner - 1) == index) {
            store(table, state->owner - 1, records_get(table, index));
            table->states.items[state->owner - 1].latest = state->owner - 1;
        }
        table->first_temporary = state->next;
        state->next = table->first_free;
        table->first_free = index + 1;
    }
}
