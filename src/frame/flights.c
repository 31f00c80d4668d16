/* Frames on their way through the GPU, and what it says of them. */
#include "frame/renderer.h"

_Static_assert(OCHRE_MAX_PASSES < GPU_MAX_TIMERS, "each pass ends with a timer, and one more starts the frame");

ochre_result flight_start(ochre_context *gfx, flight *flight, uint32_t most_slices)
{
    renderer *renderer = gfx->renderer;
    flight->slices.count = 0;
    flight->stats = (ochre_stats){.frame = renderer->frame_number};
    renderer->timer = (pass_timer){.first = gfx->queue.flight * GPU_MAX_TIMERS};
    if (!ARRAY_RESERVE(&gfx->hooks, &flight->slices, most_slices)) return OCHRE_ERROR_MEMORY;
    if (!flight->reports || flight->reports->size < most_slices * sizeof(frame_counters)) {
        gpu_buffer_release(gfx->gpu, flight->reports);
        flight->reports = NULL;
        TRY(gpu_buffer_create(gfx->gpu, flight->slices.capacity * sizeof(frame_counters), GPU_HOST, &flight->reports));
    }
    if (renderer->is_profiling) gpu_timer_mark(gfx->gpu, renderer->timer.first);
    return OCHRE_OK;
}

void flight_free(ochre_context *gfx, flight *flight)
{
    gpu_buffer_release(gfx->gpu, flight->reports);
    memory_free(&gfx->hooks, flight->slices.items);
}

gpu_address flight_next_report(const flight *flight)
{
    return flight->reports->address + flight->slices.count * sizeof(frame_counters);
}

static flown_slice describe_slice(const frame *frame)
{
    flown_slice slice = {.target = frame->output->handle};
    for (int i = 0; i < BUDGET_COUNT; i++)
        slice.limits[i] = frame->budgets[i].limit;
    return slice;
}

ochre_result flight_check(flight *flight, const frame *frame, bool *must_redraw)
{
    flight->stats.waits++;
    TRY(gpu_submit(frame->gpu));
    TRY(gpu_wait(frame->gpu, gpu_last_submission(frame->gpu)));
    const frame_counters *report = (const frame_counters *)flight->reports->mapped + flight->slices.count;
    flown_slice slice = describe_slice(frame);
    *must_redraw = budgets_follow(frame->context, frame->budgets, slice.limits, report->demands).can_do_better;
    return OCHRE_OK;
}

void flight_add(flight *flight, const frame *frame)
{
    const frame_queue *queue = &frame->context->queue;
    ochre_stats *stats = &flight->stats;
    flight->slices.items[flight->slices.count++] = describe_slice(frame);
    stats->cameras += frame->size.layers;
    stats->instances += (uint32_t)frame->load->instances * frame->size.layers;
    stats->shadow_views += frame->shadows.view_count;
    stats->shadows_refused += frame->shadows_refused;
    stats->shapes_2d += frame->canvas.count;
    if (frame->first_layer) return;
    stats->billboards += queue->billboards.count;
    stats->particles += queue->particles.count;
    stats->lights += queue->sun_count + queue->lights.count;
    stats->lights_refused += queue->lights_refused;
    stats->probes += queue->local.probes.count;
    stats->probes_refused += queue->local.refused;
}

void flight_send(ochre_context *gfx, flight *flight)
{
    const pass_timer *timer = &gfx->renderer->timer;
    flight->submission = gpu_last_submission(gfx->gpu);
    flight->stats.gpu_memory_bytes = gpu_memory_used(gfx->gpu);
    flight->stats.pass_count = timer->count;
    for (uint32_t i = 0; i < timer->count; i++)
        flight->stats.passes[i].name = timer->names[i];
}

static void read_timers(gpu *gpu, uint32_t first, ochre_stats *stats)
{
    double marks[OCHRE_MAX_PASSES + 1];
    gpu_timer_read(gpu, first, stats->pass_count + 1, marks);
    for (uint32_t i = 0; i < stats->pass_count; i++)
        stats->passes[i].gpu_ms = (float)(marks[i + 1] - marks[i]);
    stats->gpu_ms = (float)marks[stats->pass_count];
}

static void add_report(const frame_counters *report, ochre_stats *stats)
{
    const uint32_t *tallies = report->tallies;
    stats->instances_drawn += tallies[TALLY_INSTANCES_DRAWN];
    stats->culled = stats->instances - MIN(stats->instances_drawn, stats->instances);
    stats->occluded += tallies[TALLY_INSTANCES_IN_VIEW] - tallies[TALLY_INSTANCES_DRAWN];
    stats->cull_tests += tallies[TALLY_TESTS];
    stats->meshlets_drawn += tallies[TALLY_MESHLETS_DRAWN];
    stats->triangles_drawn += tallies[TALLY_TRIANGLES_DRAWN];
    stats->shadow_instances += tallies[TALLY_SHADOW_INSTANCES];
    stats->shadow_redraws += report->shadow_redraws;
    stats->transparent_fragments += report->fragments;
}

static void collect(ochre_context *gfx, flight *flight)
{
    renderer *renderer = gfx->renderer;
    const frame_counters *reports = flight->reports->mapped;
    for (uint32_t i = 0; i < flight->slices.count; i++) {
        const flown_slice *slice = &flight->slices.items[i];
        add_report(&reports[i], &flight->stats);
        if (renderer->stats.overflows + flight->stats.overflows == 0) budgets_warn(&gfx->hooks, reports[i].demands);
        output *output = output_find(gfx, slice->target);
        if (!output) continue;
        hiding_learn(&output->hiding, renderer->frame_number, reports[i].tallies);
        overflow found = budgets_follow(gfx, output->budgets, slice->limits, reports[i].demands);
        flight->stats.overflows += found.count;
        if (found.can_do_better) output->spoilt_frame = MAX(output->spoilt_frame, flight->stats.frame);
    }
    if (flight->stats.frame >= renderer->stats.frame) renderer->stats = flight->stats;
}

void flights_collect(ochre_context *gfx)
{
    for (uint32_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++) {
        flight *flight = &gfx->renderer->flights[i];
        if (!flight->submission || !gpu_has_finished(gfx->gpu, flight->submission)) continue;
        flight->submission = 0;
        if (flight->stats.pass_count) read_timers(gfx->gpu, i * GPU_MAX_TIMERS, &flight->stats);
        collect(gfx, flight);
    }
}

ochre_stats ochre_get_stats(const ochre_context *gfx)
{
    return gfx->renderer->stats;
}

void ochre_set_profiling(ochre_context *gfx, bool enabled)
{
    gfx->renderer->is_profiling = enabled;
}
