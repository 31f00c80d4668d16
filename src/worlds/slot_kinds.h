/* What can be set in worlds: how each kind is checked, and turned into the GPU's record. */
#pragma once

#include "worlds/world_set.h"

#define OUT_OF_MEMORY ""

typedef struct slot_kind {
    size_t table_offset;   /* in a world_set */
    uint32_t offset, size; /* in a record */
    size_t given_size;
    /* Returns null, a sentence fragment or OUT_OF_MEMORY. It notes the handles, which shows in no picture. */
    const char *(*admit)(const ochre_context *gfx, world_set *set, const void *given);
    void (*convert)(const world_set *set, const void *given, void *record);
} slot_kind;

extern const slot_kind WORLD_OBJECTS, WORLD_MATERIALS, WORLD_TINTS, WORLD_VISIBLE, WORLD_CAMERAS, WORLD_LIGHTS,
    WORLD_ENVIRONMENTS, WORLD_POSES;
