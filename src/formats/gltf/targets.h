/* The slots of a pose, and which of them an animation channel drives. */
#pragma once

#include "formats/gltf/reader.h"

typedef struct slot_entry {
    lanes rest;
    uint32_t node;
    uint32_t last_clip, last_channel; /* the latest to drive it; the clip counts from 1 */
} slot_entry;

typedef struct slot_table {
    ARRAY(slot_entry) slots;
} slot_table;

/* Consecutive slots, each of which takes `width` components from a key. */
typedef struct slot_run {
    uint32_t first, count, width;
} slot_run;

/* Makes the slots of the nodes. */
bool gltf_begin_slots(gltf_reader *reader, slot_table *table);

/* The run is empty for a channel that is to be ignored. */
bool gltf_read_target(gltf_reader *reader, slot_table *table, const json_t *target, slot_run *out);

/* Hands the slots to the contents if the load is well, and frees the table. */
bool gltf_end_slots(gltf_reader *reader, slot_table *table);
