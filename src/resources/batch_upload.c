/* Keeps a batch's boxes, its summary and its copy on the GPU up to date. */
#include "resources/batch.h"
#include "resources/context.h"
#include "resources/placement.h"

#include <string.h>

_Static_assert(sizeof(draw_extra) == sizeof(vec4[DRAW_EXTRA_ROWS]), "copies find an extra's index by its size");

/* Chunks uploaded between two looks at how much is staged. */
#define CHUNKS_A_STEP 1024

/* A new mode is an upload of the whole batch, so one that comes and goes is left to copies. */
#define MODE_KEPT_QUEUES 16

bool batch_measure_group(const ochre_context *gfx, batch_group *group)
{
    const mesh *mesh = pool_get(&gfx->resources.meshes, group->mesh.id);
    const material *material = material_or_default(gfx, group->material);
    batch_group before = *group;
    group->mesh_bounds = mesh && material && mesh->meshlet_count ? mesh->bounds : ochre_box_empty();
    if (mesh && material) {
        const material_record *record = records_get(&gfx->resources.material_records,
                                                    records_latest(&gfx->resources.material_records, material->record));
        bool is_endless = record->flags & MATERIAL_UNBOUNDED || mesh->geometry.topology != OCHRE_TRIANGLES;
        group->reach = record->vertex_reach;
        group->margin = is_endless ? ENDLESS : record->shell_length;
    }
    return !ochre_vec3_equal(before.mesh_bounds.min, group->mesh_bounds.min) ||
           !ochre_vec3_equal(before.mesh_bounds.max, group->mesh_bounds.max) || before.reach != group->reach ||
           before.margin != group->margin;
}

static ochre_box grown_by(ochre_box box, float margin)
{
    return narrow_box(wide_box_grown(widen_box(box), margin));
}

static void include_entry(batch *batch, uint32_t place)
{
    const batch_entry *entry = &batch->entries.items[place];
    if (entry->group == BATCH_NONE) return;
    batch_group *group = &batch->groups.items[entry->group];
    if (ochre_box_is_empty(group->mesh_bounds)) return;
    ochre_mat4 matrix = matrix_from_rows(entry->rows);
    ochre_box box = ochre_box_transform(matrix, group->mesh_bounds);
    group->bounds = ochre_box_union(group->bounds, box);
    if (group->reach > 0) {
        float radius = 0.5f * ochre_vec3_length(ochre_box_size(group->mesh_bounds));
        box = ochre_box_transform(matrix, grown_by(group->mesh_bounds, group->reach * radius));
    }
    islands_add(&batch->islands, widen_box(box), false);
    batch_chunk *chunk = &batch->chunks.items[place / CHUNK_SIZE];
    chunk->bounds = ochre_box_union(chunk->bounds, grown_by(box, group->margin));
}

void batch_mark_dirty(batch *batch, uint32_t begin, uint32_t end)
{
    batch_chunk *chunk = &batch->chunks.items[begin / CHUNK_SIZE];
    bool was_clean = chunk->dirty_end == 0;
    if (was_clean) batch->dirty_chunks.items[batch->dirty_chunks.count++] = begin / CHUNK_SIZE;
    chunk->dirty_begin = was_clean ? begin : MIN(chunk->dirty_begin, begin);
    chunk->dirty_end = MAX(chunk->dirty_end, end);
}

void batch_touch(batch *batch, uint32_t place)
{
    include_entry(batch, place);
    batch_mark_dirty(batch, place, place + 1);
    batch->has_changed = true;
}

void batch_forget_moves(batch *batch)
{
    for (; batch->moves.count; batch->moves.count--) {
        uint32_t place = batch->moves.items[batch->moves.count - 1].place;
        batch->entries.items[place].move = 0;
        batch_mark_dirty(batch, place, place + 1);
    }
    batch->moves_are_drawn = false;
}

/* Edits only ever grow the boxes. */
static void tighten(batch *batch)
{
    batch->islands.count = 0;
    for (uint32_t i = 0; i < batch->groups.count; i++)
        batch->groups.items[i].bounds = ochre_box_empty();
    for (uint32_t i = 0; i < batch->chunks.count; i++) {
        batch->chunks.items[i].bounds = ochre_box_empty();
        batch_mark_dirty(batch, i * CHUNK_SIZE, i * CHUNK_SIZE + 1);
    }
    for (uint32_t place = 0; place < batch->entries.count; place++)
        include_entry(batch, place);
    batch->loosenings = 0;
}

/* A group's box spans all the islands that it has items on. */
static void part_islands(batch *batch)
{
    wide_box casters = islands_whole(&batch->load.islands).caster_bounds;
    batch->load.islands = batch->islands;
    for (island *part = batch->load.islands.items; part < batch->load.islands.items + batch->islands.count; part++) {
        wide_box shared = {lanes_max(part->bounds.min, casters.min), lanes_min(part->bounds.max, casters.max)};
        if (!ochre_box_is_empty(narrow_box(shared))) part->caster_bounds = shared;
    }
}

static void measure_whole(batch *batch)
{
    batch->bounds = spread_box_of(islands_whole(&batch->islands).bounds);
    batch->margin = batch->fur_margin = 0;
    for (const batch_group *group = batch->groups.items; group < batch->groups.items + batch->groups.count; group++) {
        if (group->count == 0) continue;
        batch->margin = MAX(batch->margin, group->margin);
        if (group->margin < ENDLESS) batch->fur_margin = MAX(batch->fur_margin, group->margin);
    }
}

static void sum_up(const ochre_context *gfx, batch *batch)
{
    if (batch_is_summed_up(batch, &gfx->resources)) return;
    bool is_loose = batch->loosenings > batch->instance_count / 4;
    for (uint32_t i = 0; i < batch->groups.count; i++)
        is_loose |= batch_measure_group(gfx, &batch->groups.items[i]) && batch->groups.items[i].count;
    if (is_loose) tighten(batch);
    measure_whole(batch);

    workload_clear(&batch->load, &gfx->resources.bins);
    batch->load.instances = batch->instance_count;
    for (const batch_group *group = batch->groups.items; group < batch->groups.items + batch->groups.count; group++)
        if (!ochre_box_is_empty(group->mesh_bounds))
            workload_add(&batch->load, pool_get(&gfx->resources.meshes, group->mesh.id),
                         material_or_default(gfx, group->material), group->count, widen_box(group->bounds));
    if (batch->islands.count > 1) part_islands(batch);
    workload_list_bins(&batch->load, &gfx->resources.bins);
    batch->has_changed = false;
    batch->edits = gfx->resources.edits;
}

static uint64_t instance_bytes(const batch *batch)
{
    return batch->chunk_capacity * sizeof(instance[CHUNK_SIZE]);
}

gpu_address batch_extras(const batch *batch)
{
    return batch_instances(batch) + instance_bytes(batch);
}

/* Null if it has not moved. */
static const vec4 *previous_rows_of(const batch *batch, uint32_t place)
{
    uint32_t move = batch->entries.items[place].move;
    return move && !batch->moves.items[move - 1].is_new ? batch->moves.items[move - 1].rows : NULL;
}

static bool has_tint(const batch *batch, uint32_t place)
{
    if (batch->tints.count == 0) return false;
    vec4 tint = batch->tints.items[place];
    return tint.x != 1 || tint.y != 1 || tint.z != 1 || tint.w != 1;
}

static uint32_t extra_of(const batch *batch, uint32_t place)
{
    if (!previous_rows_of(batch, place) && !has_tint(batch, place)) return batch->mode;
    uint32_t index = batch->tints.count ? place : batch->entries.items[place].move - 1;
    return EXTRA_IN_BATCH |
           (uint32_t)((instance_bytes(batch) + index * sizeof(draw_extra) - place * sizeof(instance)) / sizeof(vec4));
}

static draw_extra describe_extra(const batch *batch, vec4 tint, const vec4 previous_rows[3])
{
    draw_extra extra = extra_of_mode(batch->mode);
    extra.tint = tint;
    extra.motion = MOVES_FROM_ROWS;
    memcpy(extra.previous_rows, previous_rows, sizeof extra.previous_rows);
    return extra;
}

static void upload_moves(gpu *gpu, const batch *batch)
{
    draw_extra *staged = gpu_stage(gpu, batch_extras(batch), batch->moves.count * sizeof *staged);
    for (uint32_t i = 0; staged && i < batch->moves.count; i++)
        staged[i] = describe_extra(batch, (vec4){1, 1, 1, 1}, batch->moves.items[i].rows);
}

static void upload_tints(gpu *gpu, const batch *batch, uint32_t first, uint32_t count)
{
    draw_extra *staged = gpu_stage(gpu, batch_extras(batch) + first * sizeof *staged, count * sizeof *staged);
    for (uint32_t place = first; staged && place < first + count; place++) {
        const vec4 *rows = previous_rows_of(batch, place);
        if (!rows) rows = batch->entries.items[place].rows;
        *staged++ = describe_extra(batch, batch->tints.items[place], rows);
    }
}

static void upload_chunk(gpu *gpu, batch *batch, uint32_t index)
{
    batch_chunk *chunk = &batch->chunks.items[index];
    chunk_bounds bounds = chunk_bounds_of(chunk->bounds);
    gpu_upload(gpu, batch->buffer->address + index * sizeof bounds, &bounds, sizeof bounds);

    uint32_t count = chunk->dirty_end - chunk->dirty_begin;
    if (batch->tints.count) upload_tints(gpu, batch, chunk->dirty_begin, count);
    instance *staged =
        gpu_stage(gpu, batch_instances(batch) + chunk->dirty_begin * sizeof(instance), count * sizeof(instance));
    for (uint32_t i = 0; staged && i < count; i++) {
        const batch_entry *entry = &batch->entries.items[chunk->dirty_begin + i];
        const batch_group *group = entry->group != BATCH_NONE ? &batch->groups.items[entry->group] : NULL;
        staged[i] = (instance){{entry->rows[0], entry->rows[1], entry->rows[2]},
                               group ? group->mesh_record : NO_MESH,
                               group ? group->material_record : 0,
                               entry->id,
                               extra_of(batch, chunk->dirty_begin + i)};
    }
    chunk->dirty_end = 0;
}

static void mark_all_dirty(batch *batch)
{
    for (uint32_t begin = 0; begin < batch->entries.count; begin += CHUNK_SIZE)
        batch_mark_dirty(batch, begin, MIN(begin + CHUNK_SIZE, batch->entries.count));
}

static ochre_result start_new_buffer(gpu *gpu, batch *batch)
{
    gpu_buffer_release(gpu, batch->buffer);
    batch->buffer = NULL;
    if (batch->chunk_capacity < batch->chunks.count)
        batch->chunk_capacity = batch->chunks.count + (batch->chunk_capacity ? batch->chunks.count / 2 : 0);
    if (batch->tints.count)
        batch->extra_capacity = batch->chunk_capacity * CHUNK_SIZE;
    else if (batch->extra_capacity < batch->moves.count)
        batch->extra_capacity = MIN(4 * batch->moves.count, batch->chunk_capacity * CHUNK_SIZE);
    uint64_t size = batch->chunk_capacity * sizeof(chunk_bounds) + instance_bytes(batch) +
                    batch->extra_capacity * sizeof(draw_extra);
    TRY(gpu_buffer_create(gpu, size, GPU_DEVICE, &batch->buffer));
    mark_all_dirty(batch);
    return OCHRE_OK;
}

/* Leaves the old buffer to the draws that are queued already. The GPU makes the copy, so an edit stays cheap. */
static ochre_result fork_buffer(gpu *gpu, batch *batch)
{
    gpu_buffer *old = batch->buffer;
    gpu_buffer *copy;
    TRY(gpu_buffer_create(gpu, old->size, GPU_DEVICE, &copy));
    gpu_flush_copies(gpu);
    gpu_copy(gpu, copy->address, old->address, old->size);
    gpu_flush_copies(gpu);
    gpu_buffer_release(gpu, old);
    batch->buffer = copy;
    return OCHRE_OK;
}

static ochre_result upload(ochre_context *gfx, batch *batch)
{
    bool is_drawn_again = batch->last_queue == gfx->resources.queued.number;
    if (is_drawn_again && batch->dirty_chunks.count) batch->reused_queue = gfx->resources.queued.number;
    if (batch->reused_queue >= batch->last_queue || (batch->moves_are_drawn && !is_drawn_again))
        batch_forget_moves(batch);

    if (!batch->buffer || batch->chunk_capacity < batch->chunks.count || batch->extra_capacity < batch->moves.count)
        TRY(start_new_buffer(gfx->gpu, batch));
    else if (batch->dirty_chunks.count && is_drawn_again)
        TRY(fork_buffer(gfx->gpu, batch));
    if (batch->moves.count && batch->dirty_chunks.count && !batch->tints.count) upload_moves(gfx->gpu, batch);
    if (batch->dirty_chunks.count) batch->revision = ++gfx->resources.batch_revisions;
    while (batch->dirty_chunks.count) {
        upload_chunk(gfx->gpu, batch, batch->dirty_chunks.items[--batch->dirty_chunks.count]);
        ochre_result result = batch->dirty_chunks.count % CHUNKS_A_STEP ? OCHRE_OK : gpu_settle_uploads(gfx->gpu);
        if (result == OCHRE_OK) continue;
        gpu_buffer_release(gfx->gpu, batch->buffer);
        batch->buffer = NULL;
        return result;
    }
    return OCHRE_OK;
}

bool batch_takes_mode(batch *batch, const resources *resources, uint32_t mode)
{
    if (mode != batch->mode) {
        if (batch->last_queue && resources->queued.number - batch->mode_queue < MODE_KEPT_QUEUES) return false;
        batch->mode = mode;
        mark_all_dirty(batch);
    }
    batch->mode_queue = resources->queued.number;
    return true;
}

ochre_box ochre_batch_bounds(ochre_context *gfx, ochre_batch handle)
{
    batch *batch = pool_get(&gfx->resources.batches, handle.id);
    if (!batch) return ochre_box_empty();
    sum_up(gfx, batch);
    return workload_bounds(&batch->load);
}

ochre_result batch_prepare_draw(ochre_context *gfx, batch *batch)
{
    sum_up(gfx, batch);
    if (!batch->census || batch->census_placings != batch->placings) TRY(batch_take_census(&gfx->resources, batch));
    batch->census_placings = batch->placings;
    TRY(upload(gfx, batch));
    batch->last_queue = gfx->resources.queued.number;
    batch->moves_are_drawn = true;
    return OCHRE_OK;
}
