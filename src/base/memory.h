/* The heap, through the user's hooks. A failure is logged here, so callers only return OCHRE_ERROR_MEMORY. */
#pragma once

#include <ochre/base.h>

/* Zeroed. A count of zero still gives a pointer, so null always means failure. */
void *memory_allocate(const ochre_hooks *hooks, size_t count, size_t size);
#define NEW(hooks, type, count) ((type *)memory_allocate(hooks, count, sizeof(type)))

/* As realloc: new bytes are not zeroed, and on failure `memory` stays valid. */
void *memory_resize(const ochre_hooks *hooks, void *memory, size_t count, size_t size);

void *memory_duplicate(const ochre_hooks *hooks, const void *source, size_t count, size_t size);
char *memory_duplicate_string(const ochre_hooks *hooks, const char *text);
void memory_free(const ochre_hooks *hooks, void *memory);

/* A growable array, valid when zeroed. */
#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        uint32_t count, capacity;                                                                                      \
    }

/* These evaluate to false when memory ran out. */
#define ARRAY_RESERVE(hooks, array, wanted)                                                                            \
    ((size_t)(wanted) <= (array)->capacity ||                                                                          \
     memory_grow(hooks, &(array)->items, &(array)->capacity, wanted,                                                   \
                 sizeof *(array)->items)) /* NOLINT(bugprone-sizeof-expression) */
#define ARRAY_PUSH(hooks, array, ...)                                                                                  \
    (ARRAY_RESERVE(hooks, array, (size_t)(array)->count + 1) &&                                                        \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/* `items` is the address of the array's pointer. */
bool memory_grow(const ochre_hooks *hooks, void *items, uint32_t *capacity, size_t wanted, size_t size);
