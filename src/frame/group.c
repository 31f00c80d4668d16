/* The one loop: record, check, and commit the history. */
#include "frame/renderer.h"

/* The whole recording is sent first, so that the GPU has work while the CPU waits. */
static ochre_result has_outgrown_a_pool(const recording *recording, const frame_counters *report, budgets *budgets,
                                        bool *out)
{
    gpu *gpu = recording->frame.gpu;

    TRY(gpu_submit(gpu));
    TRY(gpu_wait(gpu, recording->checkpoint));
    *out = budgets_follow(budgets, &recording->frame.pools.budgets, report->demands).can_do_better;
    return OCHRE_OK;
}

/* A recording is dropped if it lacked a pipeline, all of which have been compiled since, or if a pool was too small. */
ochre_result draw_group(renderer *renderer, const world *world, const camera_group *group,
                        const render_history *history, group_check *check, recording *out)
{
    gpu *gpu = world->desc.resources->gpu;
    uint32_t timed_before = renderer->timer.count;
    camera_group attempt = *group;
    attempt.report = renderer->checkpoint_report;
    for (bool must_redraw = true; must_redraw;) {
        renderer->timer.count = timed_before;
        attempt.must_check = check->must_check;
        gpu_begin_attempt(gpu);
        ochre_result recorded = render_record(world, &attempt, history, &renderer->lights, out);
        must_redraw = !gpu_end_attempt(gpu);
        TRY(recorded);
        check->must_check |= out->checkpoint != 0;
        if (!out->checkpoint || must_redraw) continue;
        check->waits++;
        TRY(has_outgrown_a_pool(out, renderer->checkpoint_report->mapped, history->budgets, &must_redraw));
    }
    render_commit(out, history);
    return OCHRE_OK;
}
