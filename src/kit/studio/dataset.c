/* A run from start to end. The device opens while the first model is read, and each model is drawn while the next is.
 */
#include <ochre/dataset.h>

#include "base/common.h"
#include "base/parallel.h"
#include "base/report.h"
#include "base/thread_pool.h"
#include "kit/studio/inputs.h"
#include "kit/studio/reporter.h"
#include "kit/studio/writer.h"

/* One model's turn. */
typedef struct turn {
    reporter reporter;
    plan plan;
    run_inputs *inputs; /* shared, since models are read one at a time */
    ochre_asset *asset;
    ochre_result result;
    bool has_begun; /* its plan */
    parallel_loop reading;
} turn;

typedef struct run {
    request request;
    ochre_hooks callers_hooks;
    reporter reporter; /* for what the models share, and for a context that is opened here */
    model_list models;
    uint32_t first, end; /* the shard's models */
    bool shards_views;
    run_inputs inputs;
    ochre_image panorama;
    easel easel;
    turn turns[2];
    ochre_dataset_counts counts;
    bool is_over; /* the caller has stopped it, or no other model could do better */
} run;

/* It draws into targets alone. After a failure there is no context. */
static ochre_result open_device(run *run)
{
    const ochre_dataset_desc *dataset = &run->request.desc;
    ochre_desc desc = dataset->context ? *dataset->context : (ochre_desc){0};
    desc.width = desc.height = 1;
    desc.exact = true;
    desc.hooks = run->reporter.hooks;
    ochre_context *gfx;
    TRY(ochre_create(&desc, &gfx));
    ochre_set_progress(gfx, dataset->tracing, dataset->user);
    ochre_result result = ochre_resize(gfx, 0, 0);
    if (result == OCHRE_OK)
        run->easel.gfx = gfx;
    else
        ochre_destroy(gfx);
    return result;
}

static ochre_result read_model(turn *turn)
{
    plan *plan = &turn->plan;
    const listed_model *model = plan->model;
    if (model->namesake && plan->request->destination != TO_CALLER)
        return FAIL(plan->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s and %s are both named '%s', and would share their files; give the folder that holds them both",
                    model->namesake, model->path, model->name);
    if (!turn->has_begun) TRY(plan_begin(plan));
    const ochre_asset_options *given = plan->request->desc.asset_options;
    ochre_asset_options options = given ? *given : (ochre_asset_options){0};
    options.hooks = *plan->hooks;
    if (model->path) TRY(ochre_asset_load(model->path, &options, &turn->asset));
    const ochre_contents *contents = ochre_asset_contents(turn->asset);
    TRY(plan_prepare(plan, contents));
    return inputs_protect(turn->inputs, plan, contents);
}

static void read_model_aside(void *user, uint32_t index)
{
    (void)index;
    turn *turn = user;
    turn->result = read_model(turn);
}

static turn *turn_of(run *run, uint32_t model)
{
    return &run->turns[model % COUNT_OF(run->turns)];
}

static turn *set_up_turn(run *run, uint32_t index)
{
    turn *turn = turn_of(run, index);
    const listed_model *model = &run->models.all.items[index];
    reporter_restart(&turn->reporter, run->models.is_batch ? model->path : NULL);
    turn->plan = (plan){&turn->reporter.hooks, &run->request, model, run->models.all.count > 1, run->shards_views};
    turn->inputs = &run->inputs;
    turn->has_begun = false;
    return turn;
}

static void start_reading(turn *turn)
{
    parallel_start(&turn->reporter.hooks, &turn->reading, 1, read_model_aside, turn);
}

static void free_asset(turn *turn)
{
    ochre_asset_free(turn->asset);
    turn->asset = NULL;
}

static void end_turn(turn *turn)
{
    parallel_finish(&turn->reading);
    free_asset(turn);
    if (turn->plan.hooks) plan_free(&turn->plan);
    turn->plan = (plan){0};
}

static ochre_result draw_model(run *run, turn *turn, ochre_dataset_counts *counts)
{
    const plan *plan = &turn->plan;
    *counts = (ochre_dataset_counts){0, plan->wanted_count, plan->end - plan->first - plan->wanted_count};
    if (!plan->wanted_count && !plan->wants_transforms) return OCHRE_OK;
    ochre_result result = run->easel.gfx ? OCHRE_OK : open_device(run);
    run->is_over = result != OCHRE_OK;
    TRY(result);
    reporter_restart(&run->reporter, turn->reporter.subject);
    result = easel_begin(&run->easel, plan, turn->asset);
    free_asset(turn);
    if (result == OCHRE_OK) result = write_views(&run->easel, plan, counts, &run->is_over);
    easel_end(&run->easel, result);
    run->is_over |= result == OCHRE_ERROR_DEVICE;
    return result;
}

static ochre_result take_turn(run *run, uint32_t index)
{
    turn *turn = turn_of(run, index);
    parallel_finish(&turn->reading);
    if (index + 1 < run->end) start_reading(set_up_turn(run, index + 1));
    const listed_model *model = turn->plan.model;
    ochre_dataset_model done = {model->path, model->name, index - run->first, run->end - run->first, turn->result};
    if (done.result == OCHRE_OK) done.result = draw_model(run, turn, &done.counts);
    end_turn(turn);
    run->counts.drawn += done.counts.drawn;
    run->counts.left += done.counts.left;
    run->counts.done_before += done.counts.done_before;
    if (run->request.desc.finished) run->request.desc.finished(run->request.desc.user, &done);
    return done.result;
}

typedef struct panorama_reading {
    run *run;
    ochre_result result;
} panorama_reading;

static void read_panorama_aside(void *user, uint32_t index)
{
    (void)index;
    panorama_reading *job = user;
    run *run = job->run;
    job->result = ochre_image_load_exact(&run->reporter.hooks, run->request.desc.panorama, &run->panorama);
    run->easel.panorama = &run->panorama;
}

/* What fails here would fail for every model. */
static ochre_result start(run *run)
{
    turn *turn = set_up_turn(run, run->first);
    const char *subject = turn->reporter.subject;
    reporter_restart(&turn->reporter, NULL);
    TRY(plan_begin(&turn->plan));
    reporter_restart(&turn->reporter, subject);
    turn->has_begun = true;
    bool opens_early = !run->easel.gfx && plan_lacks_files(&turn->plan);
    start_reading(turn);
    panorama_reading job = {run};
    parallel_loop loop;
    parallel_start(&run->reporter.hooks, &loop, run->request.desc.panorama ? 1 : 0, read_panorama_aside, &job);
    /* The device opens here, since a pool's thread would outlive the driver, and NVIDIA's crashes it at its end. */
    ochre_result result = opens_early ? open_device(run) : OCHRE_OK;
    parallel_finish(&loop);
    return result == OCHRE_OK ? job.result : result;
}

static ochre_result render(run *run)
{
    const ochre_dataset_desc *desc = &run->request.desc;
    TRY(models_list(&run->reporter.hooks, desc, &run->models));
    run->shards_views = !run->models.is_batch && run->request.has_records;
    uint64_t count = run->models.all.count;
    run->first = run->shards_views ? 0 : (uint32_t)(count * desc->shard / desc->shard_count);
    run->end = run->shards_views ? 1 : (uint32_t)(count * (desc->shard + 1) / desc->shard_count);
    if (run->first == run->end) return OCHRE_OK;
    run->inputs = (run_inputs){run->models.all.items + run->first, run->end - run->first};
    TRY(start(run));
    ochre_result first_failure = OCHRE_OK;
    for (uint32_t i = run->first; i < run->end && !run->is_over; i++) {
        ochre_result result = take_turn(run, i);
        if (first_failure == OCHRE_OK) first_failure = result;
    }
    return first_failure;
}

ochre_result ochre_dataset_render(ochre_context *gfx, const ochre_dataset_desc *desc, ochre_dataset_counts *counts)
{
    if (counts) *counts = (ochre_dataset_counts){0};
    run run = {.easel = {gfx, &run.request}};
    if (gfx) run.callers_hooks = *ochre_get_hooks(gfx);
    TRY(request_take(gfx ? &run.callers_hooks : NULL, desc, &run.request));
    if (!gfx && run.request.desc.context) run.callers_hooks = run.request.desc.context->hooks;
    ochre_hooks with_jobs = run.callers_hooks;
    TRY(jobs_provide(&with_jobs));
    reporter_init(&run.reporter, &run.callers_hooks, with_jobs.jobs);
    for (size_t i = 0; i < COUNT_OF(run.turns); i++)
        reporter_init(&run.turns[i].reporter, &run.callers_hooks, with_jobs.jobs);

    ochre_result result = render(&run);
    for (size_t i = 0; i < COUNT_OF(run.turns); i++)
        end_turn(&run.turns[i]);
    easel_close(&run.easel);
    reporter_restart(&run.reporter, NULL);
    if (!gfx) ochre_destroy(run.easel.gfx);
    ochre_image_free(&run.panorama);
    memory_free(&run.reporter.hooks, run.inputs.files.items);
    models_free(&run.reporter.hooks, &run.models);
    if (!run.callers_hooks.jobs) jobs_release(with_jobs.jobs);
    if (counts) *counts = run.counts;
    return result;
}
