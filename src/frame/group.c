/* The one loop: record, check, and commit the history. */
#include "frame/rehearsal.h"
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

/* One group stands for an output. Bakes and tiles stall anyway, and a target with no draws is unlikely to get any. */
static bool is_rehearsed(const renderer *renderer, const world *world, const camera_group *group,
                         const render_history *history)
{
    const scene *scene = world->desc.scene;
    return renderer->rehearsal && history->choices && !group->tile && group->attachments.first_layer == 0 &&
           (scene == &renderer->screen.scene || scene->queue.load.instances);
}

/* A recording is dropped if it lacked a pipeline, all of which have been compiled since, or if a pool was too small. */
ochre_result draw_group(renderer *renderer, const world *world, const camera_group *group,
                        const render_history *history, group_check *check, recording *out)
{
    gpu *gpu = world->desc.resources->gpu;
    if (is_rehearsed(renderer, world, group, history))
        TRY(rehearse_group(renderer->rehearsal, world, group, history, &renderer->lights));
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
