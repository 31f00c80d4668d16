/* The few macros that every file needs. */
#pragma once

#include <ochre/base.h>

#include <limits.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

#define TRY OCHRE_TRY

static inline uint32_t divide_up(uint32_t value, uint32_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

/* For libraries that take a size as a long, which has 32 bits on Windows. */
static inline unsigned long clamp_to_long(uint64_t size)
{
    return (unsigned long)MIN(size, ULONG_MAX);
}

/* Starts to bring memory into the cache, so that its lines do not arrive one after another. */
static inline void prefetch(const void *memory, size_t size)
{
    enum {
        LINE_BYTES = 64
    };
    for (size_t offset = 0; offset < size; offset += LINE_BYTES)
        __builtin_prefetch((const char *)memory + offset);
}

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}
