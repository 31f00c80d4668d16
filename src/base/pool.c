#include "base/pool.h"

#include "base/hash.h"

void pool_init(pool *pool, const ochre_hooks *hooks)
{
    /* Generations start from the pool's address, so that another context's handles do not match. */
    *pool = (struct pool){.hooks = hooks, .first_generation = (uint32_t)hash_mix((uintptr_t)pool)};
}

void pool_free(pool *pool)
{
    for (uint32_t i = 0; i < pool->slots.count; i++) {
        memory_free(pool->hooks, pool->slots.items[i].object);
        memory_free(pool->hooks, pool->slots.items[i].label);
    }
    memory_free(pool->hooks, pool->slots.items);
    pool_init(pool, pool->hooks);
}

void *pool_add(pool *pool, size_t size, uint64_t *id)
{
    if (!pool->first_free) {
        if (!ARRAY_PUSH(pool->hooks, &pool->slots, (pool_slot){.generation = pool->first_generation})) return NULL;
        pool->first_free = pool->slots.count;
    }
    uint32_t index = pool->first_free - 1;
    pool_slot *slot = &pool->slots.items[index];
    slot->object = memory_allocate(pool->hooks, 1, size);
    if (!slot->object) return NULL;
    pool->first_free = slot->next_free;
    *id = pool_id_at(pool, index);
    return slot->object;
}

void *pool_add_labelled(pool *pool, size_t size, const char *label, uint64_t *id)
{
    void *object = pool_add(pool, size, id);
    if (!object || pool_label(pool, *id, label) == OCHRE_OK) return object;
    pool_remove(pool, *id);
    *id = 0;
    return NULL;
}

void pool_remove(pool *pool, uint64_t id)
{
    void *object = pool_get(pool, id);
    if (!object) return;
    memory_free(pool->hooks, object);
    pool_slot *slot = &pool->slots.items[(uint32_t)id - 1];
    memory_free(pool->hooks, slot->label);
    *slot = (pool_slot){.generation = slot->generation + 1, .next_free = pool->first_free};
    pool->first_free = (uint32_t)id;
}

ochre_result pool_label(const pool *pool, uint64_t id, const char *label)
{
    char *copy = label ? memory_duplicate_string(pool->hooks, label) : NULL;
    if (label && !copy) return OCHRE_ERROR_MEMORY;
    pool_slot *slot = &pool->slots.items[(uint32_t)id - 1];
    memory_free(pool->hooks, slot->label);
    slot->label = copy;
    return OCHRE_OK;
}

void pool_hide(pool *pool, uint64_t id)
{
    if (pool_get(pool, id)) pool->slots.items[(uint32_t)id - 1].is_hidden = true;
}

void pool_show(pool *pool, uint64_t id)
{
    if (pool_get(pool, id)) pool->slots.items[(uint32_t)id - 1].is_hidden = false;
}
