/* Queues batches. */
#include "base/common.h"
#include "resources/batch.h"
#include "resources/context.h"
#include "scene/scene.h"

/* Culling reads the batch's own buffer. */
static ochre_result draw_in_place(ochre_context *gfx, batch *batch)
{
    scene_queue *queue = &gfx->scene->queue;
    TRY(batch_prepare_draw(gfx, batch));
    TRY(batch_list_prepare(gfx, batch));
    segment run = batch_segment(batch);
    TRY(queue_close_segment(&gfx->hooks, queue));
    run.batch_number = gfx->resources.queued.batch_count + 1;
    if (!ARRAY_PUSH(&gfx->hooks, &queue->segments, (queued_segment){run, BOXES_OF_BATCH})) return OCHRE_ERROR_MEMORY;
    const ochre_mat4 identity = ochre_mat4_identity();
    batch_list_add(gfx, batch, &identity, queue->segments.count - 1, 0);
    islands_add_all(&queue->load.islands, &batch->load.islands, NULL);
    queue_count_batch(queue, &gfx->resources.queued, batch, NULL);
    return OCHRE_OK;
}

void ochre_draw_batch_with(ochre_context *gfx, ochre_batch handle, ochre_mat4 world_from_batch,
                           const ochre_batch_options *options)
{
    batch *batch = pool_get(&gfx->resources.batches, handle.id);
    if (!batch) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a draw is skipped: its batch is null, destroyed or another context's");
        return;
    }
    if (batch->count == 0) return;
    const ochre_dvec3 offset = batch->has_origin ? scene_anchor(gfx->scene, batch->origin) : (ochre_dvec3){0};
    ochre_draw_options whole = {0};
    if (options) whole = (ochre_draw_options){options->tint, options->id, options->previous_world_from_batch};
    ochre_mat4 previous;
    whole.previous_world_from_mesh = previous_transform(gfx, handle.id, whole.id, &world_from_batch, batch->has_origin,
                                                        whole.previous_world_from_mesh, &previous);
    const ochre_mat4 identity = ochre_mat4_identity();
    bool is_changed = whole.tint || whole.id || transform_has_moved(&identity, &world_from_batch) ||
                      transform_has_moved(whole.previous_world_from_mesh, &world_from_batch) ||
                      !ochre_dvec3_is_zero(offset);
    bool is_copied = is_changed || !batch_takes_mode(batch, &gfx->resources, gfx->scene->queue.mode_extra);
    frame_check(gfx, is_copied ? copies_add(gfx, batch, &world_from_batch, &whole) : draw_in_place(gfx, batch));
}

void ochre_draw_batch(ochre_context *gfx, ochre_batch batch)
{
    ochre_draw_batch_with(gfx, batch, ochre_mat4_identity(), NULL);
}
