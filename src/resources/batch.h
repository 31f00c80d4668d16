/* Batches: instances that stay on the GPU. They are summed up by mesh and material, so that the CPU need not walk them,
 * and boxed by chunk, so that the GPU need not either. */
#pragma once

#include "resources/workload.h"

#include <ochre/draw.h>

#define BATCH_NONE UINT32_MAX

/* The items that share a mesh and a material. */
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

typedef struct batch_entry {
    vec4 rows[3];
    uint32_t group; /* BATCH_NONE: removed, and `id` is the next removed item */
    uint32_t id;
    uint32_t move; /* a link into the batch's moves: an index + 1 */
} batch_entry;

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
    ARRAY(batch_entry) entries; /* in the GPU's order */
    ARRAY(uint32_t) places;     /* of each item among the entries */
    uint32_t count, first_removed;
    bool is_unordered;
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

    gpu_buffer *buffer; /* the chunks' boxes, the instances, and an extra for each move */
    uint32_t chunk_capacity, move_capacity;
    uint64_t last_queue; /* the number of the queue that last drew it */

    bool has_changed;
    uint64_t edits; /* the context's, when `load` was worked out */
    workload load;
} batch;

/* Takes note of what the group's mesh and material are now. Returns whether its items' boxes have changed by it. */
bool batch_measure_group(const ochre_context *gfx, batch_group *group);

/* Makes the boxes hold the entry, and marks it for upload. */
void batch_touch(batch *batch, uint32_t place);

/* Its entries have stood still since they were last drawn. */
void batch_forget_moves(batch *batch);

/* Brings its summary and its copy on the GPU up to date, and describes that but for its number. */
ochre_result batch_prepare_draw(ochre_context *gfx, batch *batch, segment *out);
