/* ochre render: one exact frame to a file. */
#include "stage.h"

#include <stdlib.h>

static ochre_result render(ochre_context *gfx, const options *options, const ochre_asset *asset)
{
    stage stage;
    ochre_result result = stage_open(&stage, gfx, options, asset);
    if (result == OCHRE_OK) {
        stage_set_still(&stage);
        stage_draw(&stage);
        result = ochre_frame_end(gfx);
    }
    if (result == OCHRE_OK) result = ochre_save_image(gfx, options->output);
    stage_close(&stage);
    return result;
}

int command_render(const options *options)
{
    ochre_asset *asset;
    if (load_asset(options, &asset) != OCHRE_OK) return EXIT_FAILURE;
    ochre_desc desc = context_desc(options, asset);
    desc.exact = true;
    ochre_context *gfx = NULL;
    ochre_result result = ochre_create(&desc, &gfx);
    if (result == OCHRE_OK) result = render(gfx, options, asset);
    ochre_destroy(gfx);
    ochre_asset_free(asset);
    return result == OCHRE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
