/* Every kind of object that a context keeps: to find, list, label and free them. */
#pragma once

#include "base/pool.h"

#include <ochre/stats.h>

enum {
    MAX_RESOURCE_KINDS = 32
};

typedef struct resource_kind {
    const char *name;
    void (*release)(ochre_context *gfx, void *object); /* what it holds; null if its owner sees to that */
    void (*measure)(const ochre_context *gfx, const void *object, ochre_resource *out); /* may be null */
    void (*advance)(ochre_context *gfx, void *object); /* between two frames; may be null */
} resource_kind;

typedef struct registry_entry {
    const resource_kind *kind;
    pool *pool;
    pool own;            /* unless the pool lies elsewhere */
    uint64_t default_id; /* for the kind's own use */
} registry_entry;

typedef struct registry {
    registry_entry entries[MAX_RESOURCE_KINDS];
    uint32_t count;
} registry;

/* A kind enters when it is first asked for. */
registry_entry *registry_entry_of(ochre_context *gfx, const resource_kind *kind);

static inline pool *registry_pool(ochre_context *gfx, const resource_kind *kind)
{
    return registry_entry_of(gfx, kind)->pool;
}

/* Enters a kind whose pool lies where the renderer or a hot loop can reach it. */
void registry_adopt(ochre_context *gfx, const resource_kind *kind, pool *pool);

/* Null for a stale id. */
void *registry_find(const ochre_context *gfx, const resource_kind *kind, uint64_t id);

/* Releases the object and removes it. A stale id is harmless. */
void registry_destroy(ochre_context *gfx, const resource_kind *kind, uint64_t id);

void registry_advance(ochre_context *gfx);

/* Destroys every object whose kind can release it, the latest kinds first. */
void registry_release_all(ochre_context *gfx);
void registry_free(registry *registry);

/* For a kind's `measure`: adds the image's memory, and takes its size. Null is harmless. */
struct gpu_image;
void resource_add_image(const ochre_context *gfx, const struct gpu_image *image, ochre_resource *out);

/* Null until one of that kind has been made. */
const pool *registry_pool_if_any(const ochre_context *gfx, const resource_kind *kind);

/* As ochre_list_resources, for what the user has made. `bytes` is that of all of them. */
uint32_t registry_list(const ochre_context *gfx, ochre_resource *resources, uint32_t capacity, uint64_t *bytes);
