/* A hash table from any bytes to a small value. Valid when zeroed; for one thread at a time. */
#pragma once

#include "formats/arena.h"

/* Keys of different kinds never match. */
typedef struct table_key {
    const char *kind;
    const void *bytes;
    size_t size;
} table_key;

typedef struct key_table {
    struct table_entry **chains;
    size_t chain_count, count;
    arena entries;
} key_table;

/* Copies out the value that was last added under this key, unless `value` is null. */
bool table_find(const key_table *table, table_key key, void *value);

/* False when memory ran out, which is logged. */
bool table_add(const ochre_hooks *hooks, key_table *table, table_key key, const void *value, size_t size);

void table_free(const ochre_hooks *hooks, key_table *table);
