#include "scene/copies.h"

#include "resources/context.h"
#include "scene/scene.h"

/* With an extra for each, their indices still stay below EXTRA_IN_BATCH. */
#define MAX_COPIED_INSTANCES 500000000

/* A larger copy is a segment of its own, so that it keeps the boxes of its batch's chunks. */
#define MAX_LISTED_INSTANCES (4 * CHUNK_SIZE)

static inline bool extend_boxes(const ochre_hooks *hooks, copy_queue *queue, uint32_t instance_count)
{
    uint32_t count = queue->boxes_in_segments + divide_up(instance_count, CHUNK_SIZE);
    if (count <= queue->boxes.count) return true;
    if (!ARRAY_RESERVE(hooks, &queue->boxes, count)) return false;
    while (queue->boxes.count < count)
        queue->boxes.items[queue->boxes.count++] = (listed_box){widen_box(ochre_box_empty())};
    return true;
}

/* The places count from the start of the open segment. */
static bool add_to_boxes(const ochre_hooks *hooks, copy_queue *queue, uint32_t begin, uint32_t end, wide_box bounds)
{
    if (!extend_boxes(hooks, queue, end)) return false;
    for (listed_box *box = &queue->boxes.items[queue->boxes_in_segments + begin / CHUNK_SIZE]; begin < end; box++) {
        uint32_t count = MIN(end - begin, CHUNK_SIZE - begin % CHUNK_SIZE);
        wide_box_add(&box->bounds, bounds);
        box->filled += count;
        begin += count;
    }
    return true;
}

ochre_result copies_close_boxes(const ochre_hooks *hooks, copy_queue *queue, uint32_t instance_count)
{
    if (!extend_boxes(hooks, queue, instance_count)) return OCHRE_ERROR_MEMORY;
    queue->boxes.items[queue->boxes.count - 1].filled += -instance_count % CHUNK_SIZE;
    queue->boxes_in_segments = queue->boxes.count;
    return OCHRE_OK;
}

/* With room for what the batch's materials add, and for rounding far from the origin. */
static wide_box culled_box(const batch *batch, const ochre_mat4 *whole, wide_box bounds)
{
    lanes size = lanes_abs(*(const lanes *)&whole->m[12]) + lanes_abs(bounds.min) + lanes_abs(bounds.max);
    return wide_box_grown(bounds, batch->margin + 1e-6f * (size[0] + size[1] + size[2]));
}

static bool add_details(const ochre_hooks *hooks, copy_queue *queue, const batch *batch, bool is_large,
                        ochre_dvec3 offset, bool has_moved)
{
    vec3 high = dvec3_move(ochre_v3(0, 0, 0), offset);
    copy_details details = {
        .source_extras = batch_extras(batch),
        .source_chunks = is_large ? batch_segment(batch).chunks : 0,
        .high = high,
        .first_chunk = queue->placed_box_count,
        .low = dvec3_move(ochre_vec3_scale(high, -1), offset),
        .margin = batch->fur_margin,
        .has_moved = has_moved,
    };
    return ARRAY_PUSH(hooks, &queue->details,
                      (queued_details){details, batch->entries.count, batch_extra_count(batch)});
}

static void add_own_segment(scene_queue *queue, segment run, uint32_t place)
{
    run.instances = place * sizeof(instance);
    queue->segments.items[queue->segments.count++] =
        (queued_segment){run, BOXES_PLACED, queue->copies.placed_box_count};
    queue->copies.placed_box_count += divide_up(run.count, CHUNK_SIZE);
    queue->instances_in_segments += run.count;
}

/* Takes all the memory that could fail before anything is counted. */
static ochre_result make_room(const ochre_hooks *hooks, scene_queue *queue, uint32_t instance_count)
{
    copy_queue *copies = &queue->copies;
    if (instance_count > MAX_COPIED_INSTANCES - copies->instance_count)
        return FAIL(hooks, OCHRE_ERROR_LIMIT,
                    "a draw is skipped: a frame's models and moved batches cannot have more "
                    "than %d parts",
                    MAX_COPIED_INSTANCES);
    if (!ARRAY_RESERVE(hooks, &copies->jobs, copies->jobs.count + 1)) return OCHRE_ERROR_MEMORY;
    if (instance_count <= MAX_LISTED_INSTANCES) return OCHRE_OK;
    TRY(queue_close_segment(hooks, queue));
    return ARRAY_RESERVE(hooks, &queue->segments, queue->segments.count + 1) ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

ochre_result copies_add(ochre_context *gfx, batch *batch, const ochre_mat4 *world_from_batch,
                        const ochre_draw_options *options)
{
    const ochre_hooks *hooks = &gfx->hooks;
    scene_queue *queue = &gfx->scene->queue;
    copy_queue *copies = &queue->copies;
    if (!batch_is_prepared(batch, &gfx->resources)) TRY(batch_prepare_draw(gfx, batch));
    const uint32_t count = batch->entries.count;
    if (batch->islands.count == 0) return OCHRE_OK;

    ochre_dvec3 offset = {0};
    const ochre_mat4 *whole = world_from_batch;
    ochre_mat4 shifted;
    if (batch->has_origin) {
        offset = batch_offset(batch, settings_origin(&gfx->scene->settings));
        shifted = ochre_mat4_mul(ochre_mat4_translate(ochre_vec3_from_dvec3(offset)), *world_from_batch);
        whole = &shifted;
    }
    wide_box bounds = spread_box_transform(whole, &batch->bounds);
    if (!wide_box_is_finite(bounds)) return queue_refuse_transform(gfx, (call_site){0});
    uint32_t extra = queue->mode_extra;
    if (queue_needs_extra(queue, options)) {
        TRY(queue_add_extra(gfx, world_from_batch, options, &extra));
        queue_own_extra(queue, extra)->motion = MOVES_NOT;
    }
    TRY(make_room(hooks, queue, count));
    TRY(batch_list_prepare(gfx, batch));

    bool is_large = count > MAX_LISTED_INSTANCES;
    bool has_moved = transform_has_moved(options->previous_world_from_mesh, world_from_batch);
    bool has_details = is_large || has_moved || batch_extra_count(batch) || batch->has_origin;
    if (has_details && !add_details(hooks, copies, batch, is_large, offset, has_moved)) return OCHRE_ERROR_MEMORY;
    uint32_t place = queue_next_place(queue);
    uint32_t begin = place - queue->instances_in_segments;
    if (is_large)
        add_own_segment(queue, batch_segment(batch), place);
    else if (!add_to_boxes(hooks, copies, begin, begin + count, culled_box(batch, whole, bounds)))
        return OCHRE_ERROR_MEMORY;

    copy_job *job = &copies->jobs.items[copies->jobs.count++];
    rows_from_matrix(world_from_batch, job->rows);
    job->source = batch_instances(batch);
    job->first = copies->instance_count;
    job->place = place;
    job->id = options->id;
    job->batch_number = gfx->resources.queued.batch_count + 1;
    job->extra = extra;
    job->details = has_details ? copies->details.count : 0;
    copies->instance_count += count;
    batch_list_add(gfx, batch, world_from_batch, queue->segments.count - is_large, begin);
    if (!islands_hold(&queue->load.islands, bounds, true))
        islands_add_all(&queue->load.islands, &batch->load.islands, whole);
    queue_count_batch(queue, &gfx->resources.queued, batch, whole);
    return OCHRE_OK;
}

void copies_clear(copy_queue *queue)
{
    queue->jobs.count = 0;
    queue->details.count = 0;
    queue->boxes.count = 0;
    queue->boxes_in_segments = 0;
    queue->placed_box_count = 0;
    queue->instance_count = 0;
}

void copies_free(const ochre_hooks *hooks, copy_queue *queue)
{
    memory_free(hooks, queue->jobs.items);
    memory_free(hooks, queue->details.items);
    memory_free(hooks, queue->boxes.items);
}
