/* Objects behind generational handles. An object keeps its address until it is removed. */
#pragma once

#include "base/memory.h"

typedef struct pool_slot {
    void *object;        /* null while free */
    uint32_t generation; /* the upper half of the handle */
    uint32_t next_free;  /* index + 1 */
    char *label;
    bool is_hidden; /* the library's own, which the list of resources leaves out */
} pool_slot;

typedef struct pool {
    const ochre_hooks *hooks;
    ARRAY(pool_slot) slots;
    uint32_t first_free; /* index + 1 */
    uint32_t first_generation;
} pool;

void pool_init(pool *pool, const ochre_hooks *hooks);

/* Frees the objects' own memory, not what they point to. */
void pool_free(pool *pool);

/* Returns a zeroed object, or null when memory ran out. */
void *pool_add(pool *pool, size_t size, uint64_t *id);
void *pool_add_labelled(pool *pool, size_t size, const char *label, uint64_t *id);

/* A stale handle is harmless. */
void pool_remove(pool *pool, uint64_t id);

/* Copies the label of a live object. Null removes it. */
ochre_result pool_label(const pool *pool, uint64_t id, const char *label);

/* A stale handle is harmless. */
void pool_hide(pool *pool, uint64_t id);
void pool_show(pool *pool, uint64_t id);

/* Null for a null, stale or foreign handle. */
static inline void *pool_get(const pool *pool, uint64_t id)
{
    uint32_t index = (uint32_t)id - 1;
    if (index >= pool->slots.count || pool->slots.items[index].generation != id >> 32) return NULL;
    return pool->slots.items[index].object;
}

/* The handle of a slot below slots.count, for walking the pool; stale if the slot is free. */
static inline uint64_t pool_id_at(const pool *pool, uint32_t index)
{
    return (uint64_t)pool->slots.items[index].generation << 32 | (index + 1);
}
