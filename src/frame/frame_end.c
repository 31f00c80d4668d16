/* Ends frames, and paces them. */
#include "base/clock.h"
#include "frame/renderer.h"

#define SPARE_COPY_FRAMES 60

static bool is_minimised(const ochre_context *gfx)
{
    return gfx->settings.width == 0 || gfx->settings.height == 0;
}

static ochre_result record(ochre_context *gfx, flight *flight)
{
    renderer *renderer = gfx->renderer;
    uint32_t cameras = 1;
    for (uint32_t i = 0; i < renderer->queued.count; i++)
        cameras += renderer->queued.items[i]->settings.layer_count;
    renderer->frame_number++;
    TRY(flight_start(gfx, flight, cameras));
    TRY(targets_draw(gfx));
    if (is_minimised(gfx)) return OCHRE_OK;
    TRY(draw_output(gfx, &renderer->screen));
    gpu_show(gfx->gpu, renderer->picture.image);
    return OCHRE_OK;
}

static ochre_result draw(ochre_context *gfx, flight *flight)
{
    if (is_minimised(gfx) && gfx->renderer->queued.count == 0) {
        /* An atlas's memory may expire meanwhile, and come back at the same address. */
        forget_shadow_maps(gfx->renderer);
        return gpu_submit(gfx->gpu);
    }
    ochre_result recorded = record(gfx, flight);
    ochre_result submitted = gpu_submit(gfx->gpu);
    TRY(recorded);
    TRY(submitted);
    flight_send(gfx, flight);
    return OCHRE_OK;
}

void frame_recover(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu));
    records_invalidate(&gfx->mesh_records, gfx->gpu);
    records_invalidate(&gfx->material_records, gfx->gpu);
    forget_shadow_maps(renderer);
    output_forget(&renderer->screen);
    output_forget(&renderer->nowhere);
    for (uint32_t i = 0; i < renderer->queued.count; i++)
        output_forget(renderer->queued.items[i]);
}

static ochre_result start_next_frame(ochre_context *gfx)
{
    uint32_t next = (gfx->queue.flight + 1) % GPU_FRAMES_IN_FLIGHT;
    ochre_result paced = gpu_wait(gfx->gpu, gfx->renderer->flights[next].submission);
    queue_restart(gfx, next);
    targets_restart(gfx);
    if (gfx->renderer->frame_number - gfx->renderer->last_copy_frame > SPARE_COPY_FRAMES) tickets_drop_spares(gfx);
    gpu_end_frame(gfx->gpu);
    resources_settle(gfx);
    flights_collect(gfx);
    return paced;
}

ochre_result ochre_frame_end(ochre_context *gfx)
{
    if (gfx->queue.is_bake) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_frame_end: a bake's scene function cannot end the frame");
        return OCHRE_ERROR_ARGUMENT;
    }
    renderer *renderer = gfx->renderer;
    double start = clock_ms();
    double waited_before = gpu_waited_ms(gfx->gpu);
    if (renderer->current->outer)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_frame_end: a target has not been ended");
    targets_end_all(gfx);
    flight *flight = &renderer->flights[gfx->queue.flight];
    renderer->picture.image = NULL;
    ochre_result drawn = draw(gfx, flight);
    if (drawn != OCHRE_OK) {
        frame_recover(gfx);
        renderer->picture.image = NULL;
    }
    ochre_result queued = gfx->queue.error;
    ochre_result paced = start_next_frame(gfx);

    ochre_stats *stats = flight->submission ? &flight->stats : &renderer->stats;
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
    if (queue_next_batch(&gfx->queue) == 0 && canvas_count(&gfx->queue.canvas) == 0) resources_settle(gfx);
    TRY(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));
    flights_collect(gfx);
    return OCHRE_OK;
}
