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
    if (!ARRAY_PUSH(&gfx->hooks, &queue->segments, run)) return OCHRE_ERROR_MEMORY;
    queued->batch_count++;
    queued->exist = true;
    queue->has_moved |= batch->moves.count > 0;
    workload_merge(&queue->load, &batch->load, &gfx->resources.bins);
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
