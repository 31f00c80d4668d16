/* Finds a number by a name that is a hash already. Valid when zeroed; clearing it keeps its memory. */
#pragma once

#include "base/memory.h"

typedef struct name_slot {
    uint64_t name; /* zero: it is free */
    uint32_t value;
} name_slot;

typedef struct name_table {
    name_slot *slots; /* open-addressed, and a power of two long */
    uint32_t slot_count, count;
} name_table;

/* The slot that has the name, or else the free one that would. */
static inline name_slot *name_table_slot(const name_table *table, uint64_t name)
{
    uint32_t mask = table->slot_count - 1;
    uint32_t at = (uint32_t)name & mask;
    while (table->slots[at].name && table->slots[at].name != name)
        at = (at + 1) & mask;
    return &table->slots[at];
}

/* False if it is not there, as zero never is. */
static inline bool name_table_find(const name_table *table, uint64_t name, uint32_t *value)
{
    if (!name || table->count == 0) return false;
    const name_slot *slot = name_table_slot(table, name);
    *value = slot->value;
    return slot->name == name;
}

/* Returns the value that the name has: its earlier one, or else `value`. Room must have been reserved. */
static inline uint32_t name_table_add(name_table *table, uint64_t name, uint32_t value)
{
    if (!name) return value;
    name_slot *slot = name_table_slot(table, name);
    if (slot->name) return slot->value;
    *slot = (name_slot){name, value};
    table->count++;
    return value;
}

/* Makes room for one more name. */
ochre_result name_table_reserve(const ochre_hooks *hooks, name_table *table);

void name_table_clear(name_table *table);
void name_table_free(const ochre_hooks *hooks, name_table *table);
