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
    bool was_kept; /* by the last placing */
} atlas_entry;

typedef struct shadow_atlas {
    ARRAY(atlas_entry) entries; /* in order of place */
    const gpu_buffer *buffer;   /* in which they were drawn */
    uint64_t buffer_size;
    uint32_t parity;
    const char *name; /* of its scratch memory */
    uint64_t last_frame;
} shadow_atlas;

/* Sets each view's first texel, and VIEW_CACHED where the last frame's texels are still there. Maps that are not asked
 * for again give up their place. The views' offsets must still be zero. */
ochre_result shadow_atlas_place(shadow_atlas *atlas, const ochre_hooks *hooks, gpu *gpu, atlas_request *requests,
                                uint32_t count, view *views, gpu_buffer **buffer);

/* Goes back to before the last placing, for a frame that was drawn in part and will be drawn again. */
void shadow_atlas_undo(shadow_atlas *atlas);

/* After a frame whose maps cannot be trusted. */
void shadow_atlas_forget(shadow_atlas *atlas);
