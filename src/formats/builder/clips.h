/* Animation clips, for a reader that has placed its nodes and made its materials, cameras and lights. */
#pragma once

#include "formats/builder/builder.h"

typedef struct key_times {
    const float *seconds; /* kept, and never falling */
    uint32_t count;       /* at least 1 */
    uint64_t hash;
} key_times;

key_times key_times_of(const float *seconds, uint32_t count);

/* What drives one slot of the pose; contents.h has the slots of the nodes. A cubic channel has three rows a key. */
typedef struct builder_channel {
    uint32_t slot, width;
    interpolation interpolation;
    const key_times *times; /* these two must last until the clip ends */
    const float *values;
    size_t row_floats; /* from one row to the next */
} builder_channel;

static inline uint32_t rows_per_key(interpolation interpolation)
{
    return interpolation == INTERPOLATION_CUBIC ? 3 : 1;
}

bool builder_reserve_clips(asset_builder *builder, const void *owner, uint32_t count);

/* The slots that only exist once they are animated; OCHRE_NONE if it fails. A field is one of `target`, which is a
 * material's desc, a lens or a lamp, and `list` is that target's. */
uint32_t builder_visibility_slot(asset_builder *builder, uint32_t node);
uint32_t builder_field_slot(asset_builder *builder, const field *field, const void *target,
                            const animated_field **list);

/* Each clip in turn has its channels added and is then ended. Of two that drive the same slot, the later counts. */
bool builder_add_channel(asset_builder *builder, builder_channel channel);
bool builder_end_clip(asset_builder *builder, const void *owner, const char *name);
