/* Ends frames, and paces them. */
#include "base/clock.h"
#include "frame/renderer.h"
#include "shading/shader.h"

#define SPARE_COPY_FRAMES 60

static ochre_result record(ochre_context *gfx, pending_frame *pending)
{
    renderer *renderer = gfx->renderer;
    uint32_t cameras = 1;
    for (uint32_t i = 0; i < renderer->queued.count; i++)
        cameras += renderer->queued.items[i]->scene.settings.layer_count;
    renderer->frame_number++;
    TRY(pending_start(gfx, pending, cameras));
    TRY(targets_draw(gfx));
    if (output_is_minimised(&renderer->screen)) return OCHRE_OK;
    TRY(draw_output(gfx, &renderer->screen));
    gpu_show(gfx->gpu, NULL, renderer->picture.image);
    return OCHRE_OK;
}

static ochre_result draw(ochre_context *gfx, pending_frame *pending)
{
    if (output_is_minimised(&gfx->renderer->screen) && gfx->renderer->queued.count == 0) return gpu_submit(gfx->gpu);
    ochre_result recorded = record(gfx, pending);
    ochre_result submitted = gpu_present(gfx->gpu);
    TRY(recorded);
    TRY(submitted);
    pending_send(gfx, pending);
    return OCHRE_OK;
}

void renderer_forget_shadows(ochre_context *gfx)
{
    uint32_t index = 0;
    for (output *output; (output = output_next(gfx, &index));)
        shadow_atlas_forget(&output->shadows);
    shadow_atlas_forget(&gfx->renderer->shared_shadows);
}

void frame_recover(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu));
    records_invalidate(&gfx->resources.mesh_records, gfx->gpu);
    records_invalidate(&gfx->resources.material_records, gfx->gpu);
    renderer_forget_shadows(gfx);
    output_forget(&renderer->screen);
    renderer->bake_sky.hash = 0;
    for (uint32_t i = 0; i < renderer->queued.count; i++)
        output_forget(renderer->queued.items[i]);
}

void frame_settle(ochre_context *gfx)
{
    if (gfx->resources.queued.exist) return;
    /* 2D holds on to textures too. */
    bool has_shapes = canvas_count(&gfx->renderer->screen.scene.queue.canvas) > 0;
    if (has_shapes || gfx->renderer->queued.count || gfx->scene->is_bake) return;
    shaders_settle(gfx);
    resources_settle(gfx);
    gpu_retire(gfx->gpu);
}

void frame_drop_spare_copies(ochre_context *gfx)
{
    for (int i = 0; i < SPARE_COPIES; i++) {
        gpu_buffer_release(gfx->gpu, gfx->renderer->spare_copies[i]);
        gfx->renderer->spare_copies[i] = NULL;
    }
}

static ochre_result start_next_frame(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    renderer->slot = (renderer->slot + 1) % GPU_FRAMES_IN_FLIGHT;
    ochre_result paced = gpu_wait(gfx->gpu, renderer->pending[renderer->slot].submission);
    queue_empty(&renderer->screen.scene.queue, &gfx->resources.bins, renderer->slot);
    resources_forget_draws(&gfx->resources);
    gfx->resources.errors = (deferred_errors){0};
    targets_restart(gfx);

    if (renderer->frame_number - renderer->last_copy_frame > SPARE_COPY_FRAMES) frame_drop_spare_copies(gfx);
    uint32_t index = 0;
    for (output *output; (output = output_next(gfx, &index));)
        shadow_atlas_trim(&output->shadows, gfx->gpu, renderer->frame_number);
    shadow_atlas_trim(&renderer->shared_shadows, gfx->gpu, renderer->frame_number);
    gpu_end_frame(gfx->gpu);
    frame_settle(gfx);
    pending_collect(gfx);
    return paced;
}

ochre_result ochre_frame_end(ochre_context *gfx)
{
    if (gfx->scene->is_bake) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_frame_end: a bake's scene function cannot end the frame");
        return OCHRE_ERROR_ARGUMENT;
    }
    renderer *renderer = gfx->renderer;
    double start = clock_ms();
    double waited_before = gpu_waited_ms(gfx->gpu);
    if (renderer->current->outer || renderer->refused_begins)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_frame_end: a target has not been ended");
    targets_end_all(gfx);
    pending_frame *pending = &renderer->pending[gfx->renderer->slot];
    renderer->picture.image = NULL;
    ochre_result drawn = draw(gfx, pending);
    if (drawn != OCHRE_OK) {
        frame_recover(gfx);
        renderer->picture.image = NULL;
    }
    ochre_result queued = gfx->resources.errors.first;
    ochre_result paced = start_next_frame(gfx);
    registry_advance(gfx);

    ochre_stats *stats = pending->submission ? &pending->stats : &renderer->stats;
    gpu_counts counts = gpu_take_counts(gfx->gpu);
    stats->dispatches = counts.dispatches;
    stats->hardware_draws = counts.draws;
    stats->paced_ms = (float)(gpu_waited_ms(gfx->gpu) - waited_before);
    stats->cpu_ms = (float)(clock_ms() - start) - stats->paced_ms;
    TRY(drawn);
    TRY(paced);
    return queued;
}

ochre_result ochre_wait(ochre_context *gfx)
{
    TRY(gpu_submit(gfx->gpu));
    frame_settle(gfx);
    TRY(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));
    pending_collect(gfx);
    return OCHRE_OK;
}
