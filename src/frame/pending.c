/* Frames on their way through the GPU, and what it says of them. */
#include "frame/renderer.h"

_Static_assert(OCHRE_MAX_PASSES < GPU_MAX_TIMERS, "each pass ends with a timer, and one more starts the frame");

ochre_result pending_start(ochre_context *gfx, pending_frame *pending, uint32_t most_groups)
{
    renderer *renderer = gfx->renderer;
    pending->groups.count = 0;
    pending->stats = (ochre_stats){.frame = renderer->frame_number};
    renderer->timer = (pass_timer){.first = renderer->slot * GPU_MAX_TIMERS};
    if (!ARRAY_RESERVE(&gfx->hooks, &pending->groups, most_groups)) return OCHRE_ERROR_MEMORY;
    if (!pending->reports || pending->reports->size < most_groups * sizeof(frame_counters)) {
        gpu_buffer_release(gfx->gpu, pending->reports);
        pending->reports = NULL;
        TRY(gpu_buffer_create(gfx->gpu, pending->groups.capacity * sizeof(frame_counters), GPU_HOST,
                              &pending->reports));
    }
    if (renderer->is_profiling) gpu_timer_mark(gfx->gpu, renderer->timer.first);
    return OCHRE_OK;
}

void pending_free(ochre_context *gfx, pending_frame *pending)
{
    gpu_buffer_release(gfx->gpu, pending->reports);
    memory_free(&gfx->hooks, pending->groups.items);
}

void pending_add(pending_frame *pending, ochre_target target, const camera_group *group, const recording *recording)
{
    const scene_queue *queue = &recording->frame.scene->queue;
    ochre_stats *stats = &pending->stats;
    pending->groups.items[pending->groups.count++] = (drawn_group){target, recording->frame.pools.budgets};
    stats->cameras += group->count;
    stats->instances += (uint32_t)queue->load.instances * group->count;
    stats->shadow_views += recording->lights.shadows.casters.view_count;
    stats->shadows_refused += recording->lights.shadows.refused;
    stats->shapes_2d += recording->canvas.count;
    if (recording->paths.sums) stats->traced_samples = recording->paths.next.samples;
    if (group->attachments.first_layer) return;
    stats->billboards += queue->billboards.count;
    stats->particles += queue->particles.count;
    stats->lights += queue->sun_count + queue->lights.count;
    stats->lights_refused += queue->lights_refused;
    stats->probes += queue->local.probes.count;
    stats->probes_refused += queue->local.refused;
}

void pending_send(ochre_context *gfx, pending_frame *pending)
{
    const pass_timer *timer = &gfx->renderer->timer;
    pending->submission = gpu_last_submission(gfx->gpu);
    pending->stats.gpu_memory_bytes = gpu_memory_used(gfx->gpu);
    pending->stats.pass_count = timer->count;
    for (uint32_t i = 0; i < timer->count; i++)
        pending->stats.passes[i].name = timer->names[i];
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
    if (report->exposure > 0) stats->exposure = report->exposure;
}

void pending_add_tile(pending_frame *pending, const recording *recording, const frame_counters *report)
{
    pending->stats.tiles++;
    if (!report) return;
    pending->stats.instances += (uint32_t)recording->frame.load->instances;
    add_report(report, &pending->stats);
}

static void collect(ochre_context *gfx, pending_frame *pending)
{
    renderer *renderer = gfx->renderer;
    const frame_counters *reports = pending->reports->mapped;
    for (uint32_t i = 0; i < pending->groups.count; i++) {
        const drawn_group *group = &pending->groups.items[i];
        add_report(&reports[i], &pending->stats);
        if (renderer->stats.overflows + pending->stats.overflows == 0) budgets_warn(&gfx->hooks, reports[i].demands);
        output *output = output_find(gfx, group->target);
        if (!output) continue;
        occlusion_culling_learn(&output->occlusion, renderer->frame_number, reports[i].tallies);
        raster_choices_learn(&output->choices, renderer->frame_number, &reports[i]);
        overflow found = budgets_follow(&output->budgets, &group->budgets, reports[i].demands);
        if (found.count) renderer_forget_shadows(gfx);
        pending->stats.overflows += found.count;
        if (found.can_do_better) output->spoilt_frame = MAX(output->spoilt_frame, pending->stats.frame);
    }
    if (pending->stats.frame >= renderer->stats.frame) renderer->stats = pending->stats;
}

void pending_collect(ochre_context *gfx)
{
    for (uint32_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++) {
        pending_frame *pending = &gfx->renderer->pending[i];
        if (!pending->submission || !gpu_has_finished(gfx->gpu, pending->submission)) continue;
        pending->submission = 0;
        if (pending->stats.pass_count) read_timers(gfx->gpu, i * GPU_MAX_TIMERS, &pending->stats);
        collect(gfx, pending);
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
