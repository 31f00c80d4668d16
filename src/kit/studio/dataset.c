/* A data set from start to end. The device opens while the files are read. */
#include <ochre/dataset.h>

#include "base/common.h"
#include "base/parallel.h"
#include "base/report.h"
#include "base/sized.h"
#include "base/thread_pool.h"
#include "kit/studio/studio.h"
#include "kit/studio/writer.h"

typedef struct run {
    ochre_dataset_desc desc; /* with the shot and the studio below */
    ochre_shot shot;
    ochre_studio_desc studio;
    ochre_studio_scene scene;
    ochre_desc context;

    ochre_hooks callers_hooks;
    ochre_hooks hooks; /* those, passing the first error only: threads that fail together nearly always share a cause */
    atomic_int first_error;

    ochre_context *gfx;
    plan plan;
    ochre_asset *asset;
    ochre_image panorama;
    ochre_dataset_counts counts;
} run;

void ochre_dataset_desc_init(ochre_dataset_desc *desc, size_t size)
{
    const ochre_dataset_desc defaults = {.shard_count = 1};
    SIZED_WRITE(desc, size, defaults);
}

static void log_first_error(void *user, const ochre_message *message)
{
    run *run = user;
    int none = OCHRE_OK;
    if (message->level != OCHRE_LOG_ERROR || atomic_compare_exchange_strong(&run->first_error, &none, message->result))
        report(&run->callers_hooks, message->level, message->result, "%s", message->text);
}

static void *reallocate(void *user, void *memory, size_t size)
{
    const ochre_hooks *hooks = &((run *)user)->callers_hooks;
    return hooks->reallocate(hooks->user, memory, size);
}

/* It draws into targets alone. After a failure there is no context. */
static void open_device(run *run)
{
    ochre_desc desc = run->context;
    desc.width = desc.height = 1;
    desc.exact = true;
    desc.hooks = run->hooks;
    if (ochre_create(&desc, &run->gfx) != OCHRE_OK) return;
    ochre_set_progress(run->gfx, run->desc.tracing, run->desc.user);
    if (ochre_resize(run->gfx, 0, 0) == OCHRE_OK) return;
    ochre_destroy(run->gfx);
    run->gfx = NULL;
}

static ochre_result read_inputs(run *run)
{
    const ochre_dataset_desc *desc = &run->desc;
    if (desc->panorama) TRY(ochre_image_load(&run->hooks, desc->panorama, &run->panorama));
    ochre_asset_options options = desc->asset_options ? *desc->asset_options : (ochre_asset_options){0};
    options.hooks = run->hooks;
    if (desc->model) TRY(ochre_asset_load(desc->model, &options, &run->asset));
    return plan_prepare(&run->plan, ochre_asset_contents(run->asset));
}

typedef struct reading {
    run *run;
    ochre_result result;
} reading;

static void read_inputs_aside(void *user, uint32_t index)
{
    (void)index;
    reading *job = user;
    job->result = read_inputs(job->run);
}

static void free_inputs(run *run)
{
    ochre_asset_free(run->asset);
    run->asset = NULL;
    ochre_image_free(&run->panorama);
}

static ochre_result draw(run *run)
{
    ochre_studio_desc desc = run->studio;
    desc.asset = run->asset;
    desc.panorama = run->desc.panorama ? &run->panorama : NULL;
    ochre_studio *studio;
    TRY(ochre_studio_create(run->gfx, &desc, &studio));
    free_inputs(run);
    ochre_result result = ochre_studio_set_framed_times(studio, run->plan.framed_times, run->plan.time_count);
    if (result == OCHRE_OK) result = write_views(run->gfx, studio, &run->plan, &run->counts);
    ochre_studio_destroy(studio);
    return result;
}

static ochre_result render(run *run)
{
    TRY(plan_create(&run->hooks, &run->desc, &run->plan));
    bool opens_early = !run->gfx && plan_lacks_files(&run->plan);
    /* The device opens here, since a pool's thread would outlive the driver, and NVIDIA's crashes it at its end. */
    reading job = {run};
    parallel_loop loop;
    parallel_start(&run->hooks, &loop, 1, read_inputs_aside, &job);
    if (opens_early) open_device(run);
    parallel_finish(&loop);
    TRY(job.result);

    const plan *plan = &run->plan;
    run->counts = (ochre_dataset_counts){0, plan->wanted_count, plan->end - plan->first - plan->wanted_count};
    if (plan->wanted_count && !run->gfx && !opens_early) open_device(run);
    TRY((ochre_result)run->first_error);
    return plan->wanted_count ? draw(run) : OCHRE_OK;
}

static ochre_result take_desc(run *run, const ochre_dataset_desc *desc)
{
    const ochre_hooks *hooks = &run->callers_hooks;
    const ochre_shot *shot = desc->shot;
    if (shot) TRY(shot_take(hooks, &shot, &run->shot));
    run->shot = shot ? *shot : ochre_shot_default();
    run->studio = ochre_studio_desc_default();
    if (desc->studio) TRY(studio_take_desc(hooks, desc->studio, &run->studio, &run->scene));
    run->desc = *desc;
    run->desc.shot = &run->shot;
    run->desc.studio = &run->studio;
    if (run->studio.asset || run->studio.panorama || (desc->asset_options && desc->asset_options->read))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "a data set reads its model and its panorama from files, to record them");
    return OCHRE_OK;
}

ochre_result ochre_dataset_render(ochre_context *gfx, const ochre_dataset_desc *desc, ochre_dataset_counts *counts)
{
    if (counts) *counts = (ochre_dataset_counts){0};
    ochre_dataset_desc whole;
    const char *problem = SIZED_COMPLETE(&desc, &whole, ochre_dataset_desc_default());
    if (problem) return FAIL(gfx ? ochre_get_hooks(gfx) : NULL, OCHRE_ERROR_ARGUMENT, "%s: %s", __func__, problem);
    run run = {.gfx = gfx, .context = desc->context ? *desc->context : (ochre_desc){0}};
    run.callers_hooks = run.hooks = gfx ? *ochre_get_hooks(gfx) : run.context.hooks;
    TRY(take_desc(&run, desc));
    TRY(jobs_provide(&run.hooks));
    run.hooks.log = log_first_error;
    run.hooks.reallocate = run.hooks.reallocate ? reallocate : NULL;
    run.hooks.user = &run;
    run.hooks.error_slot = NULL;

    ochre_result result = render(&run);
    free_inputs(&run);
    plan_free(&run.plan);
    if (!gfx) ochre_destroy(run.gfx);
    if (!run.callers_hooks.jobs) jobs_release(run.hooks.jobs);
    if (counts) *counts = run.counts;
    return result;
}
