/* Many allocations that are freed together. Valid when zeroed; for one thread at a time. */
#pragma once

#include <ochre/base.h>

typedef struct arena {
    void *newest; /* each block starts with the address of the one before */
    uint8_t *next;
    size_t left;
} arena;

/* Zeroed, and aligned as malloc. Null when memory ran out, which is logged. */
void *arena_allocate(const ochre_hooks *hooks, arena *arena, size_t size);
void arena_free(const ochre_hooks *hooks, arena *arena);
