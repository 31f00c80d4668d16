/* A table of mesh or material records, mirrored on the GPU. Each record starts with a record_header.
 *
 * A resource keeps one stable index for life, which batches hold. An update while draws are queued must leave those
 * alone, so it goes into a temporary record that the stable one points on to, and is folded back after the frame. */
#pragma once

#include "base/memory.h"
#include "gpu/gpu.h"
#include "shared/mesh.h"

/* Links are an index + 1. */
typedef struct record_state {
    uint32_t latest; /* of a stable record: the index that a draw queued now should use */
    uint32_t owner;  /* of a temporary one: a link to the stable record */
    uint32_t references;
    uint32_t next; /* free, or temporary */
    uint32_t next_dirty;
    bool dirty;
} record_state;

typedef struct record_table {
    const ochre_hooks *hooks;
    size_t stride;
    ARRAY(uint8_t) bytes;
    ARRAY(record_state) states;
    uint32_t first_free, first_temporary, first_dirty;
    uint32_t version;
    gpu_buffer *buffer;
} record_table;

void records_init(record_table *table, const ochre_hooks *hooks, size_t stride);
void records_free(record_table *table, gpu *gpu);

/* The record starts with one reference. */
ochre_result records_add(record_table *table, const void *record, uint32_t *stable);

/* Lasts until the end of the frame, and keeps the version that the caller gave it. */
ochre_result records_add_temporary(record_table *table, const void *record, uint32_t *index);

/* `next_batch` is the number of the next batch to be drawn, or zero if nothing is queued. */
ochre_result records_replace(record_table *table, uint32_t stable, const void *record, uint32_t next_batch);

void records_retain(record_table *table, uint32_t stable);

/* The index is not used again before the end of the frame. */
void records_release(record_table *table, uint32_t stable);

/* Releases the owner's reference. Batches that still hold the record find it zeroed, which draws nothing. */
void records_retire(record_table *table, uint32_t stable, uint32_t next_batch);

/* For changing a record in place. */
void *records_edit(record_table *table, uint32_t index);

static inline uint32_t records_latest(const record_table *table, uint32_t stable)
{
    return table->states.items[stable].latest;
}

static inline const void *records_get(const record_table *table, uint32_t index)
{
    return table->bytes.items + index * table->stride;
}

static inline const void *records_get_latest(const record_table *table, uint32_t stable)
{
    return records_get(table, records_latest(table, stable));
}

/* Sends what has changed. */
ochre_result records_upload(record_table *table, gpu *gpu, gpu_address *address);

/* After a frame that failed, whose uploads may not have happened. */
void records_invalidate(record_table *table, gpu *gpu);

void records_end_frame(record_table *table);
