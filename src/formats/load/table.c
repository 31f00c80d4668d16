#include "formats/load/table.h"

#include "base/common.h"
#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

typedef struct table_entry {
    struct table_entry *next;
    const char *kind;
    uint64_t hash;
    size_t key_size, value_size;
    uint8_t bytes[]; /* the key, and then the value */
} table_entry;

/* The link to the key's entry, or else the null one that ends its chain. */
static table_entry **find_link(const key_table *table, table_key key, uint64_t hash)
{
    table_entry **link = &table->chains[hash % table->chain_count];
    for (; *link; link = &(*link)->next) {
        const table_entry *entry = *link;
        if (entry->hash == hash && entry->key_size == key.size && strcmp(entry->kind, key.kind) == 0 &&
            memcmp(entry->bytes, key.bytes, key.size) == 0)
            break;
    }
    return link;
}

bool table_find(const key_table *table, table_key key, void *value)
{
    const table_entry *entry = table->count ? *find_link(table, key, hash_bytes(0, key.bytes, key.size)) : NULL;
    if (entry && value) memcpy(value, entry->bytes + entry->key_size, entry->value_size);
    return entry != NULL;
}

static bool grow(const ochre_hooks *hooks, key_table *table)
{
    size_t count = MAX(2 * table->chain_count, 64);
    table_entry **chains = NEW(hooks, table_entry *, count);
    if (!chains) return false;
    for (size_t i = 0; i < table->chain_count; i++) {
        while (table->chains[i]) {
            table_entry *entry = table->chains[i];
            table->chains[i] = entry->next;
            entry->next = chains[entry->hash % count];
            chains[entry->hash % count] = entry;
        }
    }
    memory_free(hooks, table->chains);
    table->chains = chains;
    table->chain_count = count;
    return true;
}

bool table_add(const ochre_hooks *hooks, key_table *table, table_key key, const void *value, size_t size)
{
    if (table->count == table->chain_count && !grow(hooks, table)) return false;
    table_entry *entry = arena_allocate(hooks, &table->entries, sizeof *entry + key.size + size);
    if (!entry) return false;
    uint64_t hash = hash_bytes(0, key.bytes, key.size);
    table_entry **link = find_link(table, key, hash);
    *entry = (table_entry){*link ? (*link)->next : NULL, key.kind, hash, key.size, size};
    memcpy(entry->bytes, key.bytes, key.size);
    if (size) memcpy(entry->bytes + key.size, value, size);
    table->count += !*link;
    *link = entry;
    return true;
}

void table_free(const ochre_hooks *hooks, key_table *table)
{
    memory_free(hooks, table->chains);
    arena_free(hooks, &table->entries);
    *table = (key_table){0};
}
