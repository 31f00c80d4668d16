#include "load.h"

typedef struct loading {
    const char *path;
    progress progress;
} loading;

static void show_progress(void *user, float fraction)
{
    loading *loading = user;
    progress_show(&loading->progress, "loading %s: %d%%", loading->path, (int)(fraction * 100));
}

ochre_result load_asset(const options *options, ochre_asset **out)
{
    *out = NULL;
    if (!options->file) return OCHRE_OK;
    loading loading = {options->file, progress_start()};
    ochre_asset_options how = {
        .root = options->root, .progress = show_progress, .user = &loading, .hooks = options->gfx.hooks};
    ochre_result result = ochre_asset_load(options->file, &how, out);
    progress_end(&loading.progress);
    return result;
}

ochre_result inputs_load(const options *options, inputs *out)
{
    *out = (inputs){0};
    if (options->environment) OCHRE_TRY(ochre_image_load(&options->gfx.hooks, options->environment, &out->panorama));
    ochre_result result = load_asset(options, &out->asset);
    if (result != OCHRE_OK) inputs_free(out);
    return result;
}

void inputs_free(inputs *inputs)
{
    ochre_asset_free(inputs->asset);
    inputs->asset = NULL;
    ochre_image_free(&inputs->panorama);
}

const ochre_contents *inputs_contents(const inputs *inputs)
{
    return inputs->asset ? ochre_asset_contents(inputs->asset) : NULL;
}
