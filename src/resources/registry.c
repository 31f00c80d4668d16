#include "resources/context.h"

#include <assert.h>

/* From the end, since the core's kinds come first and are reached without a search. */
static const registry_entry *find_entry(const registry *registry, const resource_kind *kind)
{
    for (uint32_t i = registry->count; i-- > 0;)
        if (registry->entries[i].kind == kind) return &registry->entries[i];
    return NULL;
}

void registry_adopt(ochre_context *gfx, const resource_kind *kind, pool *pool)
{
    assert(gfx->registry.count < MAX_RESOURCE_KINDS);
    registry_entry *entry = &gfx->registry.entries[gfx->registry.count++];
    *entry = (registry_entry){kind, pool ? pool : &entry->own};
    pool_init(entry->pool, &gfx->hooks);
}

registry_entry *registry_entry_of(ochre_context *gfx, const resource_kind *kind)
{
    const registry_entry *entry = find_entry(&gfx->registry, kind);
    if (entry) return (registry_entry *)entry;
    registry_adopt(gfx, kind, NULL);
    return &gfx->registry.entries[gfx->registry.count - 1];
}

const pool *registry_pool_if_any(const ochre_context *gfx, const resource_kind *kind)
{
    const registry_entry *entry = find_entry(&gfx->registry, kind);
    return entry ? entry->pool : NULL;
}

void *registry_find(const ochre_context *gfx, const resource_kind *kind, uint64_t id)
{
    const pool *pool = registry_pool_if_any(gfx, kind);
    return pool ? pool_get(pool, id) : NULL;
}

void registry_destroy(ochre_context *gfx, const resource_kind *kind, uint64_t id)
{
    void *object = registry_find(gfx, kind, id);
    if (!object) return;
    kind->release(gfx, object);
    pool_remove(registry_pool(gfx, kind), id);
}

void registry_advance(ochre_context *gfx)
{
    for (uint32_t i = 0; i < gfx->registry.count; i++) {
        const registry_entry *entry = &gfx->registry.entries[i];
        for (uint32_t slot = 0; entry->kind->advance && slot < entry->pool->slots.count; slot++)
            if (entry->pool->slots.items[slot].object) entry->kind->advance(gfx, entry->pool->slots.items[slot].object);
    }
}

void registry_release_all(ochre_context *gfx)
{
    for (uint32_t i = gfx->registry.count; i-- > 0;) {
        const registry_entry *entry = &gfx->registry.entries[i];
        for (uint32_t slot = 0; entry->kind->release && slot < entry->pool->slots.count; slot++)
            registry_destroy(gfx, entry->kind, pool_id_at(entry->pool, slot));
    }
}

void registry_free(registry *registry)
{
    for (uint32_t i = 0; i < registry->count; i++)
        pool_free(registry->entries[i].pool);
}

void resource_add_image(const ochre_context *gfx, const gpu_image *image, ochre_resource *out)
{
    if (!image) return;
    out->width = image->desc.size.width;
    out->height = image->desc.size.height;
    out->gpu_bytes += gpu_image_bytes(gfx->gpu, image);
}

static ochre_resource describe(const ochre_context *gfx, const registry_entry *entry, uint32_t index)
{
    const pool_slot *slot = &entry->pool->slots.items[index];
    ochre_resource resource = {
        .kind = entry->kind->name, .id = pool_id_at(entry->pool, index), .label = slot->label ? slot->label : ""};
    if (entry->kind->measure) entry->kind->measure(gfx, slot->object, &resource);
    return resource;
}

uint32_t registry_list(const ochre_context *gfx, ochre_resource *resources, uint32_t capacity, uint64_t *bytes)
{
    *bytes = 0;
    uint32_t count = 0;
    for (uint32_t kind = 0; kind < gfx->registry.count; kind++) {
        const registry_entry *entry = &gfx->registry.entries[kind];
        for (uint32_t i = 0; i < entry->pool->slots.count; i++) {
            const pool_slot *slot = &entry->pool->slots.items[i];
            if (!slot->object || slot->is_hidden) continue;
            ochre_resource resource = describe(gfx, entry, i);
            *bytes += resource.gpu_bytes;
            if (count < capacity) resources[count] = resource;
            count++;
        }
    }
    return count;
}

/* Each pool's generations start from a number of its own, so a handle matches in one alone. */
ochre_result ochre_set_label(ochre_context *gfx, uint64_t id, const char *label)
{
    for (uint32_t kind = 0; kind < gfx->registry.count; kind++) {
        const pool *pool = gfx->registry.entries[kind].pool;
        if (pool_get(pool, id)) return pool_label(pool, id, label);
    }
    return fail_stale(gfx, __func__, "resource");
}
