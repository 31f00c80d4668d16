/* Public structs that begin with their size, so that the library can grow past the programs that use it. sized.c lists
 * them, and has the rules for adding a field. */
#pragma once

#include <ochre/base.h>

/* Fills a caller's `size` bytes from the library's whole struct, and makes `size` their first field. */
void sized_write(void *out, size_t size, const void *whole, size_t whole_size);
#define SIZED_WRITE(out, size, whole) sized_write(out, size, &(whole), sizeof(whole))

/* Makes `*given` point to a whole struct: one that is shorter is copied over the defaults, in `*spare`. Evaluates to
 * null, or to a sentence fragment that says why the struct cannot be used. */
#define SIZED_COMPLETE(given, spare, defaults)                                                                         \
    (sized_is_shorter(*(given), sizeof *(spare))                                                                       \
         ? (*(spare) = (defaults), sized_overlay(spare, *(given)), *(given) = (spare), (const char *)NULL)             \
     : !*(given)                                  ? "the struct is null: start one from " #defaults                    \
     : (*(given))->struct_size == sizeof *(spare) ? NULL                                                               \
     : (*(given))->struct_size > sizeof *(spare)                                                                       \
         ? "the struct is longer than this library's: it is from a newer Ochre, or did not start from " #defaults      \
         : "start the struct from " #defaults)

/* The same for a struct's `reserved` words, which a newer version may have given a meaning. */
#define RESERVED_PROBLEM(whole) sized_reserved_problem((whole)->reserved, sizeof(whole)->reserved)

static inline bool sized_is_shorter(const void *given, size_t whole_size)
{
    uint32_t size = given ? *(const uint32_t *)given : 0;
    return size > 0 && size < whole_size && size % sizeof size == 0;
}

void sized_overlay(void *whole, const void *shorter);
const char *sized_reserved_problem(const uint32_t *words, size_t size);
