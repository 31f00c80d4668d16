/* A load's memory, against its limits. */
#include "formats/load/loader.h"

#include "base/limits.h"

static bool fits(loader *load, const void *owner, double bytes, limit limit)
{
    uint64_t chosen = load->options->memory_limit;
    double most = chosen ? (double)chosen : limit_for(&load->hooks, limit, load->bytes_read);
    most = MIN(most, (double)(PTRDIFF_MAX / 64));
    return bytes <= most || LOAD_FAIL(load, OCHRE_ERROR_LIMIT, owner, NULL,
                                      "the file decodes to more than its memory limit of %.0f bytes%s", most,
                                      chosen ? "" : LIMIT_ADVICE);
}

bool loader_plan(loader *load, const void *owner, double bytes)
{
    load->bytes_planned += bytes;
    return fits(load, owner, load->bytes_planned + (double)load->bytes_spent, LIMIT_DECODED_BYTES);
}

bool loader_spend(loader *load, const void *owner, double bytes)
{
    if (!loader_ok(load) || !fits(load, owner, bytes, LIMIT_OUTLINE_BYTES)) return false;
    double spent = (double)atomic_fetch_add(&load->bytes_spent, (uint64_t)bytes) + bytes;
    return fits(load, owner, spent, LIMIT_OUTLINE_BYTES) &&
           fits(load, owner, load->bytes_planned + spent, LIMIT_DECODED_BYTES);
}

void *loader_allocate(loader *load, arena *arena, const void *owner, uint64_t count, size_t size)
{
    if (!loader_spend(load, owner, (double)count * (double)size)) return NULL;
    return arena_allocate(&load->hooks, arena, count * size);
}

const char *loader_keep_text(loader *load, const char *text)
{
    size_t size = strlen(text) + 1;
    char *kept = size > 1 ? KEEP(load, NULL, char, size) : NULL;
    return kept ? memcpy(kept, text, size) : "";
}
