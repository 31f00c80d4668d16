#include "formats/arena.h"

#include "base/common.h"
#include "base/memory.h"

#include <stdalign.h>

enum {
    BLOCK_BYTES = 16384,
    HEADER_BYTES = alignof(max_align_t),
};

static uint8_t *add_block(const ochre_hooks *hooks, arena *arena, size_t size)
{
    void **block = memory_allocate(hooks, HEADER_BYTES + size, 1);
    if (!block) return NULL;
    *block = arena->newest;
    arena->newest = block;
    return (uint8_t *)block + HEADER_BYTES;
}

void *arena_allocate(const ochre_hooks *hooks, arena *arena, size_t size)
{
    size = align_up(MAX(size, 1), alignof(max_align_t));
    if (size > BLOCK_BYTES / 4) return add_block(hooks, arena, size);
    if (size > arena->left) {
        uint8_t *block = add_block(hooks, arena, BLOCK_BYTES);
        if (!block) return NULL;
        arena->next = block;
        arena->left = BLOCK_BYTES;
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

void arena_free(const ochre_hooks *hooks, arena *arena)
{
    for (void **block = arena->newest; block;) {
        void **older = *block;
        memory_free(hooks, block);
        block = older;
    }
    *arena = (struct arena){0};
}
