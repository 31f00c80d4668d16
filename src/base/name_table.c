#include "base/name_table.h"

#include "base/common.h"

#include <string.h>

enum {
    FIRST_SLOTS = 64
};

ochre_result name_table_reserve(const ochre_hooks *hooks, name_table *table)
{
    if (table->count < table->slot_count / 2) return OCHRE_OK;
    uint32_t slot_count = MAX(2 * table->slot_count, FIRST_SLOTS);
    name_table grown = {NEW(hooks, name_slot, slot_count), slot_count};
    if (!grown.slots) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < table->slot_count; i++)
        name_table_add(&grown, table->slots[i].name, table->slots[i].value);
    name_table_free(hooks, table);
    *table = grown;
    return OCHRE_OK;
}

void name_table_clear(name_table *table)
{
    if (table->count) memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->count = 0;
}

void name_table_free(const ochre_hooks *hooks, name_table *table)
{
    memory_free(hooks, table->slots);
}
