/* ochre render: the library's data sets, with progress on stderr. */
#include "load.h"
#include "showcase.h"
#include "signals.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct run {
    char title[512]; /* the views file and the shard */
    loading loading;
    progress drawing;
} run;

static bool show_progress(void *user, const ochre_dataset_counts *counts)
{
    run *run = user;
    if (counts->drawn == 0) run->drawing = progress_start();
    if (counts->drawn == 0 || counts->left == 0) return true;
    double rate = counts->drawn / progress_seconds(&run->drawing);
    unsigned long left = (unsigned long)ceil(counts->left / rate);
    progress_show(&run->drawing, "%s: %u of %u, %.1f a second, %lu:%02lu:%02lu left", run->title, counts->drawn,
                  counts->drawn + counts->left, rate, left / 3600, left / 60 % 60, left % 60);
    return true;
}

/* A data set counts its views instead. */
static void show_tracing(void *user, float share)
{
    run *run = user;
    if (share == 0) return;
    unsigned long left = (unsigned long)ceil(progress_seconds(&run->drawing) * (1 - share) / share);
    progress_show(&run->drawing, "tracing: %.0f%%, %lu:%02lu:%02lu left", 100 * share, left / 3600, left / 60 % 60,
                  left % 60);
}

int command_render(const options *options)
{
    run run = {0};
    ochre_dataset_desc desc = options->dataset;
    if (options->has_shard)
        snprintf(run.title, sizeof run.title, "%s, shard %u/%u", desc.views, desc.shard + 1, desc.shard_count);
    else if (desc.views)
        snprintf(run.title, sizeof run.title, "%s", desc.views);

    showcase showcase;
    ochre_studio_scene scene = showcase_scene(&showcase);
    ochre_studio_desc studio = options->studio;
    studio.scene = &scene;
    ochre_asset_options asset = loading_start(options, desc.model, &run.loading);
    desc.asset_options = &asset;
    desc.studio = &studio;
    desc.context = &options->gfx;
    desc.shot = &options->shot;
    if (options->overwrite) desc.unrecorded = OCHRE_UNRECORDED_OVERWRITE;
    if (options->keep_existing) desc.unrecorded = OCHRE_UNRECORDED_KEEP;
    desc.progress = show_progress;
    desc.saving = signals_note_saving;
    desc.tracing = desc.views ? NULL : show_tracing;
    desc.user = &run;

    signals_defer();
    ochre_dataset_counts counts;
    ochre_result result = ochre_dataset_render(NULL, &desc, &counts);
    progress_end(run.drawing.shown ? &run.drawing : &run.loading.progress);
    if (result == OCHRE_OK && desc.views)
        complain("%s: %u drawn in %.1f s, %u done before", run.title, counts.drawn,
                 progress_seconds(&run.loading.progress), counts.done_before);
    return result == OCHRE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
