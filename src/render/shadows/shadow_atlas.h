/* Places shadow maps in one buffer, and leaves a map where it was while its light stays the same. */
#pragma once

#include "base/memory.h"
#include "gpu/gpu.h"
#include "shared/screen.h"

/* Views of one size that come and go together: a cascade, a spot map or a cube. */
typedef struct atlas_request {
    uint32_t first_view, view_count;
    uint64_t key;
    bool is_placed;
} atlas_request;

typedef struct atlas_entry {
    uint64_t key;
    uint32_t first_texel, texel_count;
    bool is_wanted;
} atlas_entry;

typedef struct atlas_layout {
    ARRAY(atlas_entry) entries; /* in order of place */
    uint32_t parity;            /* which of a map's two hashes is that of the frame before */
} atlas_layout;

/* Valid when zeroed. */
typedef struct shadow_atlas {
    gpu_buffer *buffer;
    uint64_t needed_frame;  /* the last that used a fair share of it */
    atlas_layout committed; /* the maps that it is known to hold */
    atlas_layout planned;
} shadow_atlas;

/* Sets each view's first texel, and with `keeps`, VIEW_CACHED where the last frame's texels are still there. Maps that
 * are not asked for again give up their place. The views' offsets must still be zero. */
ochre_result shadow_atlas_plan(shadow_atlas *atlas, const ochre_hooks *hooks, atlas_request *requests, uint32_t count,
                               view *views, bool keeps);

/* Makes the buffer large enough for the plan. Returns through `is_new` whether the maps in it were lost by that. */
ochre_result shadow_atlas_reserve(shadow_atlas *atlas, gpu *gpu, uint64_t frame_number, bool *is_new);

/* The planned maps have been drawn, with their casters' hashes if `keeps`. */
void shadow_atlas_commit(shadow_atlas *atlas, bool keeps);

void shadow_atlas_forget(shadow_atlas *atlas);

/* Frees a buffer that has long been unused, or far too large. */
void shadow_atlas_trim(shadow_atlas *atlas, gpu *gpu, uint64_t frame_number);
void shadow_atlas_free(shadow_atlas *atlas, const ochre_hooks *hooks, gpu *gpu);
