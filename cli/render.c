/* ochre render: exact pictures of one view or of many. The device opens while the files are read, and it draws a batch
 * while those before are encoded. */
#include "capture.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CAPTURES_IN_FLIGHT = 3
};

typedef struct run {
    options options;
    char title[512]; /* the views file and the shard */
    plan plan;
    stage stage;
    film films[FILM_COUNT];
    writer writer;
    capture captures[CAPTURES_IN_FLIGHT];
    progress progress;
    uint32_t drawn_count; /* of views */
} run;

static void show_progress(run *run)
{
    uint32_t total = run->plan.wanted_count;
    if (run->drawn_count == total) return;
    double rate = run->drawn_count / progress_seconds(&run->progress);
    unsigned long left = (unsigned long)ceil((total - run->drawn_count) / rate);
    progress_show(&run->progress, "%s: %u of %u, %.1f a second, %lu:%02lu:%02lu left", run->title, run->drawn_count,
                  total, rate, left / 3600, left / 60 % 60, left % 60);
}

static ochre_result retire(run *run, capture *capture)
{
    ochre_result result = writer_wait(&run->writer, &capture->pile);
    capture_release(run->stage.gfx, capture);
    return result;
}

static ochre_result draw_batches(run *run)
{
    batcher batcher = {&run->plan};
    batch batch;
    for (uint32_t turn = 0; batcher_next(&batcher, &batch); turn++) {
        capture *capture = &run->captures[turn % CAPTURES_IN_FLIGHT];
        OCHRE_TRY(retire(run, capture));
        OCHRE_TRY(capture_batch(&run->stage, run->films, &batch, capture));
        writer_add(&run->writer, &capture->pile);
        run->drawn_count += batch.count;
        show_progress(run);
    }
    return OCHRE_OK;
}

static ochre_result write_views(run *run)
{
    run->progress = progress_start();
    ochre_result result = writer_start(&run->writer, run->plan.wanted_count * OUTPUT_COUNT);
    if (result == OCHRE_OK) result = draw_batches(run);
    for (uint32_t i = 0; i < CAPTURES_IN_FLIGHT; i++) {
        ochre_result saved = retire(run, &run->captures[i]);
        if (result == OCHRE_OK) result = saved;
    }
    writer_stop(&run->writer);
    progress_end(&run->progress);
    return result;
}

/* Returns the context, or null. It draws into targets alone. */
static void *open_device(void *user)
{
    const options *options = user;
    ochre_desc desc = options->gfx;
    desc.width = desc.height = 1;
    desc.exact = true;
    ochre_context *gfx = NULL;
    if (ochre_create(&desc, &gfx) == OCHRE_OK && ochre_resize(gfx, 0, 0) == OCHRE_OK) return gfx;
    ochre_destroy(gfx);
    return NULL;
}

static ochre_result render(run *run)
{
    pthread_t opener;
    bool threaded = pthread_create(&opener, NULL, open_device, &run->options) == 0;
    void *gfx = threaded ? NULL : open_device(&run->options);
    inputs inputs;
    ochre_result result = inputs_load(&run->options, &inputs);
    if (threaded) pthread_join(opener, &gfx);
    if (!gfx) result = OCHRE_ERROR_DEVICE;

    if (result == OCHRE_OK) result = stage_open(&run->stage, gfx, &run->options, &inputs);
    inputs_free(&inputs);
    if (result == OCHRE_OK) result = plan_prepare(&run->plan, run->stage.contents);
    if (result == OCHRE_OK) result = write_views(run);
    stage_close(&run->stage);
    ochre_destroy(gfx);
    return result;
}

int command_render(const options *options)
{
    progress whole = progress_start();
    run run = {.options = *options};
    run.options.gfx.hooks.log = FIRST_ERROR_HOOKS.log;
    if (options->shard)
        snprintf(run.title, sizeof run.title, "%s, shard %u/%u", options->views, options->shard, options->shard_count);
    else if (options->views)
        snprintf(run.title, sizeof run.title, "%s", options->views);

    ochre_result result = plan_create(&run.options, &run.plan);
    if (result == OCHRE_OK && run.plan.wanted_count) result = render(&run);
    if (result == OCHRE_OK && options->views)
        complain("%s: %u drawn in %.1f s, %u done before", run.title, run.drawn_count, progress_seconds(&whole),
                 run.plan.end - run.plan.first - run.drawn_count);
    plan_free(&run.plan);
    return result == OCHRE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
