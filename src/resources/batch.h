/* Batches: instances that stay on the GPU. They are summed up by mesh and material, so that the CPU need not walk them,
 * and boxed by chunk, so that the GPU need not either. */
#pragma once

#include "base/doubles.h"
#include "resources/batch_rays.h"
#include "resources/call_site.h"
#include "resources/resources.h"
#include "resources/workload.h"

#include <ochre/draw.h>

#define BATCH_NONE UINT32_MAX

/* The entries that share a mesh and a material. */
typedef struct batch_group {
    ochre_mesh mesh;
    ochre_material material;
    uint32_t mesh_record, material_record;
    uint32_t count;
    ochre_box mesh_bounds; /* when the boxes were worked out; empty if it draws nothing */
    float reach;           /* of a vertex program, as a share of the mesh's size */
    float margin;          /* of fur, in world units; infinite for what has no bounds */
    ochre_box bounds;
} batch_group;

/* One instance. */
typedef struct batch_entry {
    vec4 rows[3];
    uint32_t group; /* BATCH_NONE: the place is empty */
    uint32_t id;
    uint32_t move; /* a link into the batch's moves: an index + 1 */
} batch_entry;

#define BATCH_IN_USE (UINT32_MAX - 1)

/* The places of an item: one for a mesh, and one for each part of a model. It keeps them when it is removed. */
typedef struct batch_span {
    uint32_t place, room;
    uint32_t next_removed; /* or BATCH_IN_USE */
} batch_span;

/* Where an entry was when the batch was last drawn. */
typedef struct batch_move {
    vec4 rows[3];
    uint32_t place;
    bool is_new; /* it was not there at all */
} batch_move;

typedef struct batch_chunk {
    ochre_box bounds;
    uint32_t dirty_begin, dirty_end; /* the places that the GPU has yet to get */
} batch_chunk;

typedef struct batch {
    ARRAY(batch_entry) entries;    /* in the GPU's order */
    ARRAY(batch_span) spans;       /* of each item */
    ARRAY(vec4) tints;             /* of each entry; none until one has a tint */
    ARRAY(batch_entry) incoming;   /* working space for an edit */
    uint32_t count, first_removed; /* of items */
    uint32_t instance_count;
    bool has_origin;
    ochre_dvec3 origin;

    ARRAY(batch_group) groups;
    uint32_t *group_links; /* an open-addressed table of index + 1 */
    size_t group_mask;

    islands islands; /* of the entries, whether they cast shadows or not */
    ARRAY(batch_chunk) chunks;
    ARRAY(uint32_t) dirty_chunks; /* with room for all */
    uint32_t loosenings;          /* edits since the boxes were last made tight */

    ARRAY(batch_move) moves;
    bool moves_are_drawn;
    uint64_t reused_queue; /* the last that drew it both before and after an edit, so that its edits are not motion */

    gpu_buffer *buffer; /* the chunks' boxes, the instances, and an extra for each move, or with tints for each place */
    uint32_t chunk_capacity, extra_capacity;
    uint64_t last_queue; /* the number of the queue that last drew it */
    uint32_t mode;       /* that its instances on the GPU have, as the index of that mode's extra */
    uint64_t mode_queue; /* the last that wanted this mode */

    bool has_changed;
    uint64_t edits; /* the context's, when `load` was worked out */
    workload load;
    spread_box bounds; /* of the islands, if there are any */
    float margin;      /* the widest of any group */
    float fur_margin;  /* the same, but for endless ones */

    uint64_t placings; /* counts the entries that were put in or taken out */
    uint64_t revision; /* of its copy on the GPU; no two batches have the same */
    batch_census *census;
    uint64_t census_placings;
    merged_batch merged;
} batch;

/* What one item draws. */
typedef struct batch_parts {
    const ochre_batch_item *items;
    uint32_t count;
    const ochre_color *tint; /* null: an item that is replaced keeps its own */
} batch_parts;

/* Replaces an item, or with a null `replaced` adds one. `index` may be null. A failure changes nothing. */
ochre_result batch_store(ochre_context *gfx, call_site site, ochre_batch handle, const uint32_t *replaced,
                         const batch_parts *parts, uint32_t *index);

/* batch_order.c: gives each item a place, such that chunks are compact and the picture is the same. */
ochre_result batch_order_items(ochre_context *gfx, const ochre_batch_item *items, uint32_t count, batch_span *spans);

/* From the scene's origin to the batch's. */
static inline ochre_dvec3 batch_offset(const batch *batch, ochre_dvec3 scene_origin)
{
    return batch->has_origin ? ochre_dvec3_sub(batch->origin, scene_origin) : (ochre_dvec3){0};
}

static inline uint32_t batch_extra_count(const batch *batch)
{
    return batch->tints.count ? batch->tints.count : batch->moves.count;
}

/* Takes note of what the group's mesh and material are now. Returns whether its items' boxes have changed by it. */
bool batch_measure_group(const ochre_context *gfx, batch_group *group);

/* Makes the boxes hold the entry, and marks it for upload. */
void batch_touch(batch *batch, uint32_t place);

/* Marks places within one chunk for upload. */
void batch_mark_dirty(batch *batch, uint32_t begin, uint32_t end);

/* Its entries have stood still since they were last drawn. */
void batch_forget_moves(batch *batch);

/* Whether it can be drawn in place in this mode. It changes to one that it is always drawn in. */
bool batch_takes_mode(batch *batch, const resources *resources, uint32_t mode);

/* Brings its summary and its copy on the GPU up to date. */
ochre_result batch_prepare_draw(ochre_context *gfx, batch *batch);

static inline bool batch_is_summed_up(const batch *batch, const resources *resources)
{
    return !batch->has_changed && batch->edits == resources->edits;
}

/* Whether it was prepared for the draws that are being queued, and has not changed since. */
static inline bool batch_is_prepared(const batch *batch, const resources *resources)
{
    return batch->last_queue == resources->queued.number && batch->buffer && batch->dirty_chunks.count == 0 &&
           batch_is_summed_up(batch, resources);
}

/* These are for a batch that is prepared. The segment lacks its number. */
gpu_address batch_extras(const batch *batch);

static inline gpu_address batch_instances(const batch *batch)
{
    return batch->buffer->address + batch->chunk_capacity * sizeof(chunk_bounds);
}

static inline segment batch_segment(const batch *batch)
{
    return (segment){batch_instances(batch), batch->buffer->address, batch->entries.count};
}
