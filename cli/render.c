/* ochre render: the library's data sets, with progress on stderr. */
#include "load.h"
#include "showcase.h"
#include "signals.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char STANDARD_STREAM[] = "-";
static const size_t MOST_VIEWS_BYTES = (size_t)4 << 30; /* the library refuses more */

typedef struct run {
    char title[512];
    bool has_many_models;
    loading loading;
    progress drawing;
    uint32_t models_done, models_failed;
} run;

typedef struct time_text {
    char text[64];
} time_text;

static time_text time_left(const progress *progress, double share_done)
{
    unsigned long left = (unsigned long)ceil(progress_seconds(progress) * (1 - share_done) / share_done);
    time_text out;
    snprintf(out.text, sizeof out.text, "%lu:%02lu:%02lu left", left / 3600, left / 60 % 60, left % 60);
    return out;
}

static bool show_views(void *user, const ochre_dataset_counts *counts)
{
    run *run = user;
    if (counts->drawn == 0) run->drawing = progress_start();
    if (counts->drawn == 0 || counts->left == 0) return true;
    uint32_t all = counts->drawn + counts->left;
    progress_show(&run->drawing, "%s: %u of %u, %.1f a second, %s", run->title, counts->drawn, all,
                  counts->drawn / progress_seconds(&run->drawing),
                  time_left(&run->drawing, (double)counts->drawn / all).text);
    return true;
}

static void show_models(void *user, const ochre_dataset_model *model)
{
    run *run = user;
    run->models_done++;
    run->models_failed += model->result != OCHRE_OK;
    if (run->models_done == model->count) return;
    progress_resume();
    progress_show(&run->drawing, "%u of %u models, %s", run->models_done, model->count,
                  time_left(&run->drawing, (double)run->models_done / model->count).text);
}

static void show_tracing(void *user, float share)
{
    run *run = user;
    if (share > 0)
        progress_show(&run->drawing, "tracing: %.0f%%, %s", 100 * share, time_left(&run->drawing, share).text);
}

/* A failure is reported when the command ends. */
static bool print_frame(void *user, const ochre_image *picture)
{
    (void)user;
    return fwrite(picture->pixels, ochre_image_level_size(picture->format, picture->width, picture->height), 1,
                  stdout) == 1;
}

/* Null after a complaint. */
static char *read_standard_input(size_t *size)
{
    char *text = NULL;
    *size = 0;
    for (size_t room = 1 << 16;; room = room < MOST_VIEWS_BYTES ? 2 * room : MOST_VIEWS_BYTES + 1) {
        char *larger = realloc(text, room);
        if (!larger) break;
        text = larger;
        *size += fread(text + *size, 1, room - *size, stdin);
        if (ferror(stdin)) break;
        if (*size < room || *size > MOST_VIEWS_BYTES) return text;
    }
    complain("cannot read the standard input: %s", strerror(errno));
    free(text);
    return NULL;
}

static bool is_standard_stream(const char *name)
{
    return name && strcmp(name, STANDARD_STREAM) == 0;
}

/* A folder counts as many models, whatever it holds today. */
static bool is_usable(const ochre_hooks *hooks, ochre_dataset_desc desc)
{
    const char *const models[] = {desc.model, desc.model};
    if (is_folder(desc.model)) {
        desc.model = NULL;
        desc.models = models;
        desc.model_count = COUNT_OF(models);
    }
    return ochre_dataset_check(hooks, &desc) == OCHRE_OK;
}

static bool is_data_set(const ochre_dataset_desc *desc)
{
    return desc->views || desc->sphere || desc->outputs;
}

static bool has_many_views(const ochre_dataset_desc *desc)
{
    return is_data_set(desc) || desc->turntable || desc->fps > 0;
}

static void set_up_progress(const options *options, run *run, ochre_dataset_desc *desc)
{
    const char *title = desc->views ? desc->views : desc->model ? desc->model : "the showcase";
    if (options->has_shard)
        snprintf(run->title, sizeof run->title, "%s, shard %u/%u", title, desc->shard + 1, desc->shard_count);
    else
        snprintf(run->title, sizeof run->title, "%s", title);
    run->drawing = progress_start();
    desc->user = run;
    if (run->has_many_models) {
        desc->finished = show_models;
    } else {
        desc->progress = show_views;
        desc->tracing = has_many_views(desc) ? NULL : show_tracing;
    }
}

static int draw(run *run, const ochre_dataset_desc *desc)
{
    signals_defer();
    ochre_dataset_counts counts;
    ochre_result result = ochre_dataset_render(NULL, desc, &counts);
    progress_end(run->drawing.shown ? &run->drawing : &run->loading.progress);
    double seconds = progress_seconds(&run->loading.progress);
    char skipped[32] = "";
    if (is_data_set(desc)) snprintf(skipped, sizeof skipped, ", %u done before", counts.done_before);
    if (run->models_done)
        complain("%u of %u models done in %.1f s, %u failed; %u views drawn%s", run->models_done - run->models_failed,
                 run->models_done, seconds, run->models_failed, counts.drawn, skipped);
    else if (result == OCHRE_OK && !run->has_many_models && (has_many_views(desc) || desc->shard_count > 1))
        complain("%s: %u drawn in %.1f s%s", run->title, counts.drawn, seconds, skipped);
    return result == OCHRE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_render(const options *options)
{
    ochre_dataset_desc desc = options->dataset;
    run run = {.has_many_models = desc.model_count || is_folder(desc.model)};
    showcase showcase;
    ochre_studio_scene scene = showcase_scene(&showcase);
    ochre_studio_desc studio = options->studio;
    studio.scene = &scene;
    ochre_asset_options asset = loading_start(options, desc.model, &run.loading);
    if (run.has_many_models) asset.progress = NULL;
    desc.asset_options = &asset;
    desc.studio = &studio;
    desc.context = &options->gfx;
    desc.shot = &options->shot;
    if (options->overwrite) desc.unrecorded = OCHRE_UNRECORDED_OVERWRITE;
    if (options->keep_existing) desc.unrecorded = OCHRE_UNRECORDED_KEEP;
    desc.saving = signals_note_saving;
    if (is_standard_stream(desc.output)) {
        desc.output = NULL;
        desc.frame = print_frame;
    }
    if (!is_usable(&options->gfx.hooks, desc)) return EXIT_USAGE;
    if (desc.frame && stream_is_terminal(stdout)) {
        complain("-o - writes raw pixels, and needs a pipe or a file in place of the terminal");
        return EXIT_USAGE;
    }

    char *views = NULL;
    if (is_standard_stream(desc.views)) {
        desc.views = "stdin";
        desc.views_text = views = read_standard_input(&desc.views_size);
        if (!views) return EXIT_FAILURE;
    }
    set_up_progress(options, &run, &desc);
    int status = draw(&run, &desc);
    free(views);
    return status;
}
