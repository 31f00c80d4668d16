#include "render/shadows/shadow_atlas.h"

#include "base/common.h"
#include "base/hash.h"
#include "shared/light.h"

/* Gaps may take as much as the maps do, and this much more, before all are packed afresh. */
#define SPARE_TEXELS (4u << 20)

#define IDLE_FRAMES 60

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

static void keep_unchanged(atlas_layout *layout, atlas_request *requests, uint32_t count, view *views)
{
    atlas_entry *entries = layout->entries.items;
    /* Lights mostly come in the same order in every frame, so each search goes on from where the last one ended. */
    uint32_t at = 0;
    for (atlas_request *request = requests; request < requests + count; request++) {
        request->key = hash_bytes(request->view_count, &views[request->first_view], sizeof(view));
        for (uint32_t i = 0; i < layout->entries.count && !request->is_placed; i++) {
            atlas_entry *entry = &entries[at];
            at = at + 1 < layout->entries.count ? at + 1 : 0;
            if (entry->key != request->key || entry->is_wanted) continue;
            entry->is_wanted = true;
            assign(request, views, entry->first_texel, VIEW_CACHED);
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < layout->entries.count; i++) {
        if (!entries[i].is_wanted) continue;
        entries[kept] = entries[i];
        entries[kept++].is_wanted = false;
    }
    layout->entries.count = kept;
}

/* In the first gap that fits. The array has room. */
static void place_new(atlas_layout *layout, atlas_request *request, view *views)
{
    atlas_entry *entries = layout->entries.items;
    atlas_entry entry = {request->key, 0, request->view_count * texels_each(&views[request->first_view])};
    uint32_t at = 0;
    for (; at < layout->entries.count && end_of(&entry) > entries[at].first_texel; at++)
        entry.first_texel = end_of(&entries[at]);
    memmove(entries + at + 1, entries + at, (layout->entries.count++ - at) * sizeof entry);
    entries[at] = entry;
    assign(request, views, entry.first_texel, 0);
}

static bool is_sparse(const atlas_layout *layout, const atlas_request *requests, uint32_t count, const view *views)
{
    uint64_t needed = 0;
    for (uint32_t i = 0; i < count; i++)
        needed += (uint64_t)requests[i].view_count * texels_each(&views[requests[i].first_view]);
    return layout->entries.count &&
           end_of(&layout->entries.items[layout->entries.count - 1]) > 2 * needed + SPARE_TEXELS;
}

ochre_result shadow_atlas_plan(shadow_atlas *atlas, const ochre_hooks *hooks, atlas_request *requests, uint32_t count,
                               view *views, bool keeps)
{
    atlas_layout *layout = &atlas->planned;
    uint32_t kept = keeps ? atlas->committed.entries.count : 0;
    if (!ARRAY_RESERVE(hooks, &layout->entries, MAX(count, kept))) return OCHRE_ERROR_MEMORY;
    layout->parity = atlas->committed.parity ^ 1;
    for (layout->entries.count = 0; layout->entries.count < kept; layout->entries.count++)
        layout->entries.items[layout->entries.count] = atlas->committed.entries.items[layout->entries.count];

    keep_unchanged(layout, requests, count, views);
    bool repack = is_sparse(layout, requests, count, views);
    if (repack) layout->entries.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (repack || !requests[i].is_placed) place_new(layout, &requests[i], views);
    return OCHRE_OK;
}

ochre_result shadow_atlas_reserve(shadow_atlas *atlas, gpu *gpu, uint64_t frame_number, bool *is_new)
{
    uint64_t size = end_of(&atlas->planned.entries.items[atlas->planned.entries.count - 1]) * sizeof(uint32_t);
    *is_new = !atlas->buffer || atlas->buffer->size < size;
    if (*is_new) {
        gpu_buffer *grown;
        TRY(gpu_buffer_create(gpu, size + (atlas->buffer ? size / 4 : 0), GPU_DEVICE, &grown));
        gpu_buffer_release(gpu, atlas->buffer);
        atlas->buffer = grown;
        shadow_atlas_forget(atlas);
    }
    if (atlas->buffer->size / 8 <= MAX(size, 1u << 20)) atlas->needed_frame = frame_number;
    return OCHRE_OK;
}

void shadow_atlas_commit(shadow_atlas *atlas, bool keeps)
{
    atlas_layout last = atlas->committed;
    atlas->committed = atlas->planned;
    atlas->planned = last;
    if (!keeps) shadow_atlas_forget(atlas);
}

void shadow_atlas_forget(shadow_atlas *atlas)
{
    atlas->committed.entries.count = 0;
}

void shadow_atlas_trim(shadow_atlas *atlas, gpu *gpu, uint64_t frame_number)
{
    if (atlas->needed_frame + IDLE_FRAMES > frame_number) return;
    gpu_buffer_release(gpu, atlas->buffer);
    atlas->buffer = NULL;
}

void shadow_atlas_free(shadow_atlas *atlas, const ochre_hooks *hooks, gpu *gpu)
{
    gpu_buffer_release(gpu, atlas->buffer);
    memory_free(hooks, atlas->committed.entries.items);
    memory_free(hooks, atlas->planned.entries.items);
}
