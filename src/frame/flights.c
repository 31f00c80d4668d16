/* Ends frames, paces them, and collects what the GPU says of them. */
#include "base/clock.h"
#include "frame/renderer.h"
#include "frame/views.h"

/* Only a scene that could need more than the first limit ever allocates that much. */
static const struct {
    uint32_t first, greatest;
    const char *what;
} budget_rules[BUDGET_COUNT] = {
    [BUDGET_TASKS] = {1u << 20, 1u << 27, "culling tasks"},
    [BUDGET_CAMERA_DRAWS] = {1u << 21, MAX_MESHLET_DRAWS, "meshlets in view"},
    [BUDGET_SHADOW_DRAWS] = {1u << 21, MAX_MESHLET_DRAWS, "meshlets in shadow maps"},
    [BUDGET_TRIANGLES] = {1u << 22, 1u << 28, "queued triangles"},
    [BUDGET_FRAGMENTS] = {1u << 16, 1u << 28, "transparent fragments"},
};

/* The pool of transparent fragments starts with this many for each pixel. */
#define FRAGMENTS_A_PIXEL 2

ochre_result flights_create(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    for (int i = 0; i < BUDGET_COUNT; i++)
        renderer->budgets[i].limit = budget_rules[i].first;
    for (int i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        TRY(gpu_buffer_create(gfx->gpu, sizeof(frame_counters), GPU_HOST, &renderer->flights[i].counters));
    return OCHRE_OK;
}

static void raise_limit(budget *budgets, int which, uint64_t wanted)
{
    budgets[which].limit = (uint32_t)MAX(budgets[which].limit, MIN(wanted, budget_rules[which].greatest));
}

static bool grow_budgets(ochre_context *gfx, flight *flight, const frame_counters *counters)
{
    renderer *renderer = gfx->renderer;
    bool can_do_better = false;
    for (int i = 0; i < BUDGET_COUNT; i++) {
        raise_limit(renderer->budgets, i, (uint64_t)counters->demands[i] * 2);
        if (counters->demands[i] <= flight->limits[i]) continue;
        flight->stats.overflows++;
        shadow_atlas_forget(&renderer->shadows.atlas);
        can_do_better |= flight->limits[i] < budget_rules[i].greatest;
        if (flight->limits[i] == budget_rules[i].greatest && renderer->stats.overflows == 0)
            WARN(&gfx->hooks, OCHRE_ERROR_LIMIT, "the frame has %u %s, past the limit of %u, and is not exact",
                 counters->demands[i], budget_rules[i].what, budget_rules[i].greatest);
    }
    return can_do_better;
}

static void read_timers(gpu *gpu, uint32_t first, ochre_stats *stats)
{
    double marks[OCHRE_MAX_PASSES + 1];
    gpu_timer_read(gpu, first, stats->pass_count + 1, marks);
    for (uint32_t i = 0; i < stats->pass_count; i++)
        stats->passes[i].gpu_ms = (float)(marks[i + 1] - marks[i]);
    stats->gpu_ms = (float)marks[stats->pass_count];
}

static void read_tallies(const uint32_t *tallies, ochre_stats *stats)
{
    stats->instances_drawn = tallies[TALLY_INSTANCES_DRAWN];
    stats->culled = stats->instances - MIN(stats->instances_drawn, stats->instances);
    stats->occluded = tallies[TALLY_INSTANCES_IN_VIEW] - stats->instances_drawn;
    stats->cull_tests = tallies[TALLY_TESTS];
    stats->meshlets_drawn = tallies[TALLY_MESHLETS_DRAWN];
    stats->triangles_drawn = tallies[TALLY_TRIANGLES_DRAWN];
    stats->shadow_instances = tallies[TALLY_SHADOW_INSTANCES];
}

bool flights_collect(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    bool can_do_better = false;
    for (uint32_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++) {
        flight *flight = &renderer->flights[i];
        if (!flight->submission || !gpu_has_finished(gfx->gpu, flight->submission)) continue;
        flight->submission = 0;
        const frame_counters *counters = flight->counters->mapped;
        ochre_stats *stats = &flight->stats;
        read_tallies(counters->tallies, stats);
        hiding_learn(renderer, counters->tallies);
        stats->shadow_redraws = counters->shadow_redraws;
        stats->transparent_fragments = counters->fragments;
        if (stats->pass_count) read_timers(gfx->gpu, i * GPU_MAX_TIMERS, stats);
        can_do_better |= grow_budgets(gfx, flight, counters);
        if (stats->frame >= renderer->stats.frame) renderer->stats = *stats;
    }
    return can_do_better;
}

static void describe_flight(const frame *frame, flight *flight)
{
    const ochre_context *gfx = frame->context;
    ochre_stats *stats = &flight->stats;
    *stats = (ochre_stats){
        .frame = gfx->renderer->frame_number,
        .instances = (uint32_t)frame->load->instances,
        .billboards = gfx->queue.billboards.count,
        .particles = gfx->queue.particles.count,
        .lights = gfx->queue.sun_count + gfx->queue.lights.count,
        .lights_refused = gfx->queue.lights_refused,
        .shadow_views = frame->shadows.view_count,
        .shadows_refused = frame->shadows_refused,
        .probes = gfx->queue.local.probes.count,
        .probes_refused = gfx->queue.local.refused,
        .shapes_2d = frame->canvas.count,
        .waits = stats->waits,
        .gpu_memory_bytes = gpu_memory_used(gfx->gpu),
        .pass_count = frame->timed_count,
    };
    for (uint32_t i = 0; i < frame->timed_count; i++)
        stats->passes[i].name = frame->timed_names[i];
    for (int i = 0; i < BUDGET_COUNT; i++)
        flight->limits[i] = frame->budgets[i].limit;
}

frame frame_of_views(ochre_context *gfx, view *views, gpu_extent size)
{
    for (uint32_t i = 0; i < size.layers; i++) {
        views[i].offset = ochre_vec3_sub(views[i].origin, views[0].origin);
        views[i].first_texel = i * size.width * size.height;
    }
    frame frame = {
        .context = gfx,
        .gpu = gfx->gpu,
        .load = &gfx->queue.load,
        .size = size,
        .views = views,
        .features = gfx->queue.load.features | (size.layers > 1 ? FEATURE_MANY_CAMERAS : 0),
        .budgets = gfx->renderer->budgets,
    };
    raise_limit(frame.budgets, BUDGET_FRAGMENTS, FRAGMENTS_A_PIXEL * frame_pixel_count(&frame));
    return frame;
}

ochre_result frame_check_pools(const frame *frame, bool *must_redraw)
{
    gpu *gpu = frame->gpu;
    flight flight = {0};
    describe_flight(frame, &flight);
    TRY(gpu_buffer_create(gpu, sizeof(frame_counters), GPU_HOST, &flight.counters));
    gpu_copy(gpu, flight.counters->address, frame->constants.counters, sizeof(frame_counters));
    ochre_result result = gpu_submit(gpu);
    if (result == OCHRE_OK) result = gpu_wait(gpu, gpu_last_submission(gpu));
    *must_redraw = result == OCHRE_OK && grow_budgets(frame->context, &flight, flight.counters->mapped);
    gpu_buffer_release(gpu, flight.counters);
    return result;
}

/* Sets `must_check` if the frame has to be waited for before it is shown. */
static ochre_result draw_once(ochre_context *gfx, flight *flight, bool *must_check)
{
    renderer *renderer = gfx->renderer;
    view camera = view_from_camera(&gfx->settings.camera, gfx->settings.width, gfx->settings.height);
    frame frame = frame_of_views(gfx, &camera, (gpu_extent){gfx->settings.width, gfx->settings.height, 1});
    frame.settings = gfx->settings.view;
    frame.history = &renderer->history;
    frame.focus = ochre_vec3_distance(gfx->settings.camera.position, gfx->settings.camera.target);
    frame.is_exact = renderer->is_exact;
    frame.must_check = *must_check;
    frame.is_timed = renderer->is_profiling;
    frame.first_timer = gfx->queue.flight * GPU_MAX_TIMERS;
    ochre_result recorded = render_frame(&frame, flight);
    *must_check = frame.must_check;
    if (recorded == OCHRE_OK && !frame.must_check) gpu_show(gfx->gpu, renderer->picture);
    ochre_result submitted = gpu_submit(gfx->gpu);
    TRY(recorded);
    TRY(submitted);
    describe_flight(&frame, flight);
    flight->submission = gpu_last_submission(gfx->gpu);
    return OCHRE_OK;
}

static ochre_result draw(ochre_context *gfx, flight *flight)
{
    bool must_check = false;
    flight->stats.waits = 0;
    do {
        TRY(draw_once(gfx, flight, &must_check));
        if (!must_check) return OCHRE_OK;
        flight->stats.waits++;
        TRY(gpu_wait(gfx->gpu, flight->submission));
    } while (flights_collect(gfx));
    gpu_show(gfx->gpu, gfx->renderer->picture);
    return gpu_submit(gfx->gpu);
}

void frame_recover(ochre_context *gfx)
{
    gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu));
    records_invalidate(&gfx->mesh_records, gfx->gpu);
    records_invalidate(&gfx->material_records, gfx->gpu);
    shadow_atlas_forget(&gfx->renderer->shadows.atlas);
    gfx->renderer->sky.hash = 0;
    history_forget(&gfx->renderer->history);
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
    flight *flight = &renderer->flights[gfx->queue.flight];
    ochre_result drawn;
    renderer->picture = NULL;
    if (gfx->settings.width && gfx->settings.height) {
        renderer->frame_number++;
        drawn = draw(gfx, flight);
    } else {
        /* The atlas's memory may expire meanwhile, and come back at the same address. */
        shadow_atlas_forget(&renderer->shadows.atlas);
        drawn = gpu_submit(gfx->gpu);
    }
    if (drawn != OCHRE_OK) {
        frame_recover(gfx);
        renderer->picture = NULL;
    }
    ochre_result result = gfx->queue.error;

    uint32_t next = (gfx->queue.flight + 1) % GPU_FRAMES_IN_FLIGHT;
    ochre_result paced = gpu_wait(gfx->gpu, renderer->flights[next].submission);
    queue_restart(gfx, next);
    gpu_end_frame(gfx->gpu);
    resources_settle(gfx);
    flights_collect(gfx);

    ochre_stats *stats = flight->submission ? &flight->stats : &renderer->stats;
    gpu_counts counts = gpu_take_counts(gfx->gpu);
    stats->dispatches = counts.dispatches;
    stats->hardware_draws = counts.draws;
    stats->paced_ms = (float)(gpu_waited_ms(gfx->gpu) - waited_before);
    stats->cpu_ms = (float)(clock_ms() - start) - stats->paced_ms;
    TRY(drawn);
    TRY(paced);
    return result;
}

ochre_result ochre_wait(ochre_context *gfx)
{
    TRY(gpu_submit(gfx->gpu));
    if (queue_next_batch(&gfx->queue) == 0 && canvas_count(&gfx->queue.canvas) == 0) resources_settle(gfx);
    TRY(gpu_wait(gfx->gpu, gpu_last_submission(gfx->gpu)));
    flights_collect(gfx);
    return OCHRE_OK;
}

ochre_stats ochre_get_stats(const ochre_context *gfx)
{
    return gfx->renderer->stats;
}

void ochre_set_profiling(ochre_context *gfx, bool enabled)
{
    gfx->renderer->is_profiling = enabled;
}
