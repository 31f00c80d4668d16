/* Queues batches. */
#include "base/common.h"
#include "resources/batch.h"
#include "resources/context.h"
#include "scene/scene.h"

static ochre_result enqueue(ochre_context *gfx, batch *batch)
{
    scene_queue *queue = &gfx->scene->queue;
    queued_draws *queued = &gfx->resources.queued;
    segment run;
    TRY(batch_prepare_draw(gfx, batch, &run));
    TRY(queue_close_segment(&gfx->hooks, queue));
    run.batch_number = queued->batch_count + 1;
    ochre_dvec3 offset =
        batch->has_origin ? dvec3_sub(batch->origin, settings_origin(&gfx->scene->settings)) : (ochre_dvec3){0};
    if (!ARRAY_RESERVE(&gfx->hooks, &queue->segments, queue->segments.count + 1)) return OCHRE_ERROR_MEMORY;
    if (!dvec3_is_zero(offset) &&
        !ARRAY_PUSH(&gfx->hooks, &queue->shifts, (shifted_batch){queue->segments.count, batch->buffer->size, offset}))
        return OCHRE_ERROR_MEMORY;
    queue->segments.items[queue->segments.count++] = run;
    queued->batch_count++;
    queued->exist = true;
    queue->has_moved |= batch->moves.count > 0;
    workload_merge(&queue->load, &batch->load, dvec3_move(ochre_v3(0, 0, 0), offset), &gfx->resources.bins);
    return OCHRE_OK;
}

void ochre_draw_batch(ochre_context *gfx, ochre_batch handle)
{
    batch *batch = pool_get(&gfx->resources.batches, handle.id);
    if (!batch)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a draw is skipped: its batch is null, destroyed or another context's");
    else if (batch->count)
        frame_check(gfx, enqueue(gfx, batch));
}
