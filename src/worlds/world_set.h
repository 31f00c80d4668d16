/* An ochre_worlds. What the user sets goes straight into tables on the GPU, and the host keeps no copy. */
#pragma once

#include "resources/context.h"
#include "shared/worlds.h"

/* [world][slot] */
typedef struct world_table {
    const char *noun; /* for a slot */
    gpu_address address;
    uint32_t slot_count;
    uint32_t record_words;
} world_table;

/* The handles that have been given to any slot, each at the index of its low half. */
typedef ARRAY(uint64_t) handle_list;

typedef struct world_set {
    ochre_worlds_desc desc;
    ochre_worlds_layout layout;
    gpu_buffer *own;     /* the tables but for the poses */
    gpu_buffer *content; /* the poses and the pictures; unless that is shared */
    gpu_shared *shared;
    gpu_buffer *download; /* null until the first read */
    gpu_address every_world, past_rows;
    world_table poses, objects, cameras, past_cameras, lights, environments;
    world_table pictures[OCHRE_ATTACHMENT_COUNT];
    handle_list meshes, materials, panoramas;
    uint32_t light_features;
    bool has_warned; /* of an update that hides objects */
    uint64_t *marks; /* a bit for each world, to check a selection with */
} world_set;

/* worlds.c */
ochre_result world_set_find(const ochre_context *gfx, const char *function, ochre_worlds handle, world_set **out);

static inline bool world_set_draws(const world_set *set, ochre_attachment which)
{
    return set->desc.attachments >> which & 1;
}

/* table_copies.c */

/* A selection with its defaults filled in. A null table has no slots to check. */
ochre_result selection_resolve(const ochre_context *gfx, const char *function, world_set *set, const world_table *table,
                               const ochre_world_selection *given, ochre_world_selection *out);
gpu_address selection_upload(gpu *gpu, const world_set *set, const ochre_world_selection *selection);

/* A run of the words of each record. */
typedef struct table_part {
    const world_table *table;
    uint32_t first_word, words;
} table_part;

static inline table_part whole_records(const world_table *table)
{
    return (table_part){table, 0, table->record_words};
}

/* Returns room for `count` of those runs, to fill in and not to read, or null if the command stream has failed. They
 * are [worlds][slots], or as the selection broadcasts them, or just one for all. */
void *table_stage(gpu *gpu, const world_set *set, table_part part, const ochre_world_selection *selection,
                  size_t count);

/* Runs a kernel with a workgroup for each job, after all before it. */
void run_world_jobs(gpu *gpu, gpu_kernel kernel, uint32_t job_count, uint64_t steps, const void *args, size_t size);

/* setters.c: gives a new set what the header says that it starts with. */
ochre_result world_set_start(ochre_context *gfx, world_set *set);

/* handles.c */
bool handle_list_add(const ochre_hooks *hooks, handle_list *list, uint64_t handle);

/* Null, or why worlds cannot show it. */
const char *world_mesh_problem(const ochre_context *gfx, ochre_mesh handle);
const char *world_material_problem(const ochre_context *gfx, ochre_material handle);

/* Warns if a mesh or a material has become one of those. */
void handles_check_updates(const ochre_context *gfx, world_set *set);

/* Those that its meshes lack. */
ochre_result handles_build_trees(ochre_context *gfx, const world_set *set);

/* After that: sends the tables of what the handles stand for now, and returns the features that those use. */
uint32_t handles_upload(const ochre_context *gfx, const world_set *set, world_tables *tables);
