#include "base/memory.h"

#include "base/common.h"
#include "base/report.h"

#include <stdlib.h>
#include <string.h>

void *memory_resize(const ochre_hooks *hooks, void *memory, size_t count, size_t size)
{
    void *resized = NULL;
    if (size == 0 || count <= (size_t)PTRDIFF_MAX / size) {
        size_t bytes = MAX(count * size, 1);
        resized = hooks && hooks->reallocate ? hooks->reallocate(hooks->user, memory, bytes) : realloc(memory, bytes);
    }
    if (!resized)
        report(hooks, OCHRE_LOG_ERROR, OCHRE_ERROR_MEMORY, "out of memory for %zu items of %zu bytes", count, size);
    return resized;
}

void *memory_allocate(const ochre_hooks *hooks, size_t count, size_t size)
{
    void *memory = memory_resize(hooks, NULL, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *memory_duplicate(const ochre_hooks *hooks, const void *source, size_t count, size_t size)
{
    void *memory = memory_resize(hooks, NULL, count, size);
    return memory && count ? memcpy(memory, source, count * size) : memory;
}

char *memory_duplicate_string(const ochre_hooks *hooks, const char *text)
{
    return memory_duplicate(hooks, text, strlen(text) + 1, 1);
}

void memory_free(const ochre_hooks *hooks, void *memory)
{
    if (!memory) return;
    if (hooks && hooks->reallocate)
        hooks->reallocate(hooks->user, memory, 0);
    else
        free(memory);
}

bool memory_grow(const ochre_hooks *hooks, void *items, uint32_t *capacity, size_t wanted, size_t size)
{
    if (wanted > UINT32_MAX) {
        report(hooks, OCHRE_LOG_ERROR, OCHRE_ERROR_MEMORY, "an array cannot hold %zu items", wanted);
        return false;
    }
    size_t doubled = MAX((size_t)*capacity * 2, 16);
    size_t count = CLAMP(doubled, wanted, UINT32_MAX);
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = memory_resize(hooks, memory, count, size);
    if (!memory) return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = (uint32_t)count;
    return true;
}
