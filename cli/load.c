#include "load.h"

static void show_progress(void *user, float fraction)
{
    loading *loading = user;
    progress_show(&loading->progress, "loading %s: %d%%", loading->path, (int)(fraction * 100));
}

ochre_asset_options loading_start(const options *options, const char *path, loading *loading)
{
    *loading = (struct loading){path, progress_start()};
    ochre_asset_options how = options->asset;
    how.progress = show_progress;
    how.user = loading;
    how.hooks = options->gfx.hooks;
    return how;
}

ochre_result load_asset(const options *options, const char *path, ochre_asset **out)
{
    *out = NULL;
    if (!path) return OCHRE_OK;
    if (is_folder(path)) {
        complain("%s is a folder; name one model in it, since only 'ochre render' takes folders", path);
        return OCHRE_ERROR_FILE;
    }
    loading loading;
    ochre_asset_options how = loading_start(options, path, &loading);
    ochre_result result = ochre_asset_load(path, &how, out);
    progress_end(&loading.progress);
    return result;
}
