/* Makes and frees streams. */
#include "kit/stream/stream.h"

#include "resources/context.h"
#include "scene/scene.h"

void stream_free(ochre_context *gfx, model_stream *stream)
{
    memory_free(&gfx->hooks, stream->path);
    memory_free(&gfx->hooks, (char *)stream->options.scene);
    memory_free(&gfx->hooks, (char *)stream->options.root);
    memory_free(&gfx->hooks, (char *)stream->options.pack);
    ochre_error_slot_destroy(stream->hooks.error_slot);
    memory_free(&gfx->hooks, stream);
}

static ochre_result stream_create(ochre_context *gfx, const ochre_model_desc *desc, model_stream **out)
{
    model_stream *stream = *out = NEW(&gfx->hooks, model_stream, 1);
    if (!stream) return OCHRE_ERROR_MEMORY;
    stream->hooks = gfx->hooks;
    stream->traits = gpu_get_traits(gfx->gpu);
    if (desc) stream->made.desc = *desc;
    stream->made.desc.rays |= scene_expects_rays(gfx->scene);
    forecast_clear(&stream->forecast, &gfx->resources.bins);
    ochre_result result = ochre_error_slot_create(&gfx->hooks, &stream->hooks.error_slot);
    if (result != OCHRE_OK) stream_free(gfx, stream);
    return result;
}

static bool keep_string(const ochre_hooks *hooks, const char *text, const char **out)
{
    *out = text ? memory_duplicate_string(hooks, text) : NULL;
    return !text || *out;
}

static bool keep_source(const ochre_hooks *hooks, model_stream *stream, const char *path,
                        const ochre_asset_options *given)
{
    ochre_asset_options *options = &stream->options;
    *options = *given;
    options->scene = options->root = options->pack = NULL;
    options->hooks = stream->hooks;
    if (given->hooks.limit_scale != 0) options->hooks.limit_scale = given->hooks.limit_scale;
    stream->path = memory_duplicate_string(hooks, path);
    return stream->path && keep_string(hooks, given->scene, &options->scene) &&
           keep_string(hooks, given->root, &options->root) && keep_string(hooks, given->pack, &options->pack);
}

ochre_result ochre_model_stream(ochre_context *gfx, const char *path, const ochre_asset_options *options,
                                const ochre_model_desc *desc, ochre_model *out)
{
    if (out) *out = (ochre_model){0};
    if (!path || !out)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: it needs a path, and a place for the result", __func__);
    model_stream *stream;
    TRY(stream_create(gfx, desc, &stream));
    if (keep_source(&gfx->hooks, stream, path, options ? options : &(ochre_asset_options){0}))
        return streamer_add(gfx, stream, path, out);
    stream_free(gfx, stream);
    return OCHRE_ERROR_MEMORY;
}

ochre_result ochre_model_stream_asset(ochre_context *gfx, const ochre_asset *asset, const ochre_model_desc *desc,
                                      ochre_model *out)
{
    if (out) *out = (ochre_model){0};
    if (!asset || !out)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: it needs an asset, and a place for the result", __func__);
    model_stream *stream;
    TRY(stream_create(gfx, desc, &stream));
    stream->asset = asset_retain(asset);
    return streamer_add(gfx, stream, asset->contents->shown.file_name, out);
}
