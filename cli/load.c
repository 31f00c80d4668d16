/* Reading a file, with progress on stderr once it has taken long enough for someone to wonder. */
#include "command.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double PATIENCE_SECONDS = 1;
static const uint32_t DEFAULT_HEIGHT = 720;

typedef struct progress {
    const char *path;
    double start_seconds;
    bool terminal; /* one line is rewritten; a log gets a line for each quarter */
    int shown_percent;
} progress;

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void show_progress(void *user, float fraction)
{
    progress *progress = user;
    int percent = (int)(fraction * 100);
    if (percent < progress->shown_percent + (progress->terminal ? 1 : 25)) return;
    if (now_seconds() - progress->start_seconds < PATIENCE_SECONDS) return;
    progress->shown_percent = percent;
    fprintf(stderr, "ochre: loading %s: %d%%%c", progress->path, percent, progress->terminal ? '\r' : '\n');
}

ochre_result load_asset(const options *options, ochre_asset **out)
{
    *out = NULL;
    if (!options->file) return OCHRE_OK;
    progress progress = {options->file, now_seconds(), isatty(STDERR_FILENO)};
    ochre_asset_options how = {
        .root = options->root, .progress = show_progress, .user = &progress, .hooks = options->gfx.hooks};
    ochre_result result = ochre_asset_load(options->file, &how, out);
    if (progress.terminal && progress.shown_percent) fputs("\033[K", stderr); /* erases the line */
    return result;
}

ochre_desc context_desc(const options *options, const ochre_asset *asset)
{
    ochre_desc desc = options->gfx;
    if (desc.width || !options->camera) return desc;
    const ochre_contents *contents = ochre_asset_contents(asset);
    uint32_t camera = ochre_find_camera(contents, options->camera);
    if (camera == OCHRE_NONE || contents->cameras[camera].aspect == 0) return desc;
    desc.height = DEFAULT_HEIGHT;
    float width = roundf((float)DEFAULT_HEIGHT * contents->cameras[camera].aspect);
    desc.width = (uint32_t)fminf(fmaxf(width, 1), OCHRE_MAX_FRAME_SIDE);
    return desc;
}
