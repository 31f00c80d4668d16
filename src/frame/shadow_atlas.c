#include "frame/shadow_atlas.h"

#include "base/common.h"
#include "base/hash.h"
#include "shared/light.h"

/* Gaps may take as much as the maps do, and this much more, before all are packed afresh. */
#define SPARE_TEXELS (4u << 20)

static uint32_t texels_each(const view *view)
{
    return SHADOW_HEADER_TEXELS + view->size.x * view->size.y;
}

static uint32_t end_of(const atlas_entry *entry)
{
    return entry->first_texel + entry->texel_count;
}

static void assign(atlas_request *request, view *views, uint32_t first_texel, uint32_t flags)
{
    for (uint32_t i = 0; i < request->view_count; i++) {
        view *view = &views[request->first_view + i];
        view->first_texel = first_texel + i * texels_each(view) + SHADOW_HEADER_TEXELS;
        view->flags = (view->flags & ~VIEW_CACHED) | flags;
    }
    request->is_placed = true;
}

static void keep_unchanged(shadow_atlas *atlas, atlas_request *requests, uint32_t count, view *views)
{
    atlas_entry *entries = atlas->entries.items;
    /* Lights mostly come in the same order in every frame, so each search goes on from where the last one ended. */
    uint32_t at = 0;
    for (atlas_request *request = requests; request < requests + count; request++) {
        request->key = hash_bytes(request->view_count, &views[request->first_view], sizeof(view));
        for (uint32_t i = 0; i < atlas->entries.count && !request->is_placed; i++) {
            atlas_entry *entry = &entries[at];
            at = at + 1 < atlas->entries.count ? at + 1 : 0;
            if (entry->key != request->key || entry->is_wanted) continue;
            entry->is_wanted = entry->was_kept = true;
            assign(request, views, entry->first_texel, VIEW_CACHED);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < atlas->entries.count; i++) {
        if (!entries[i].is_wanted) continue;
        entries[kept] = entries[i];
        entries[kept++].is_wanted = false;
    }
    atlas->entries.count = kept;
}

/* In the first gap that fits. The array has room. */
static void place_new(shadow_atlas *atlas, atlas_request *request, view *views)
{
    atlas_entry *entries = atlas->entries.items;
    atlas_entry entry = {request->key, 0, request->view_count * texels_each(&views[request->first_view])};
    uint32_t at = 0;
    for (; at < atlas->entries.count && end_of(&entry) > entries[at].first_texel; at++)
        entry.first_texel = end_of(&entries[at]);
    memmove(entries + at + 1, entries + at, (atlas->entries.count++ - at) * sizeof entry);
    entries[at] = entry;
    assign(request, views, entry.first_texel, 0);
}

static bool is_sparse(const shadow_atlas *atlas, const atlas_request *requests, uint32_t count, const view *views)
{
    uint64_t needed = 0;
    for (uint32_t i = 0; i < count; i++)
        needed += (uint64_t)requests[i].view_count * texels_each(&views[requests[i].first_view]);
    return atlas->entries.count && end_of(&atlas->entries.items[atlas->entries.count - 1]) > 2 * needed + SPARE_TEXELS;
}

ochre_result shadow_atlas_place(shadow_atlas *atlas, const ochre_hooks *hooks, gpu *gpu, atlas_request *requests,
                                uint32_t count, view *views, gpu_buffer **buffer)
{
    if (!ARRAY_RESERVE(hooks, &atlas->entries, count)) return OCHRE_ERROR_MEMORY;
    keep_unchanged(atlas, requests, count, views);
    if (count == 0) return OCHRE_OK;
    bool repack = is_sparse(atlas, requests, count, views);
    if (repack) shadow_atlas_forget(atlas);
    for (uint32_t i = 0; i < count; i++)
        if (repack || !requests[i].is_placed) place_new(atlas, &requests[i], views);

    uint64_t size = end_of(&atlas->entries.items[atlas->entries.count - 1]) * sizeof(uint32_t);
    *buffer = gpu_scratch_buffer(gpu, atlas->name, size);
    bool has_moved = *buffer != atlas->buffer || (*buffer)->size != atlas->buffer_size;
    for (uint32_t i = 0; has_moved && i < count; i++)
        for (uint32_t face = 0; face < requests[i].view_count; face++)
            views[requests[i].first_view + face].flags &= ~VIEW_CACHED;
    for (uint32_t i = 0; has_moved && i < atlas->entries.count; i++)
        atlas->entries.items[i].was_kept = false;
    atlas->buffer = *buffer;
    atlas->buffer_size = (*buffer)->size;
    atlas->parity ^= 1;
    return OCHRE_OK;
}

void shadow_atlas_undo(shadow_atlas *atlas)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < atlas->entries.count; i++)
        if (atlas->entries.items[i].was_kept) atlas->entries.items[kept++] = atlas->entries.items[i];
    atlas->entries.count = kept;
    atlas->parity ^= 1;
}

void shadow_atlas_forget(shadow_atlas *atlas)
{
    atlas->entries.count = 0;
}
