#include "formats/asset.h"

#include "base/report.h"
#include "base/thread_pool.h"
#include "formats/builder/builder.h"
#include "formats/image/texels.h"
#include "formats/load/source.h"
#include "formats/model_formats.h"

static ochre_result load_asset(const char *name, const ochre_asset_options *options, byte_span file,
                               bool (*open)(loader *, model_test *, byte_span *), const atomic_bool *is_cancelled,
                               ochre_asset **out)
{
    static const ochre_asset_options DEFAULTS = {0};
    if (!options) options = &DEFAULTS;
    if (out) *out = NULL;
    if (!out || !name || (file.size && !file.data))
        return FAIL(&options->hooks, OCHRE_ERROR_ARGUMENT,
                    "reading an asset needs a path or bytes, and a place for the result");
    if ((unsigned)options->up > OCHRE_UP_Z)
        return FAIL(&options->hooks, OCHRE_ERROR_ARGUMENT, "an asset's `up` is not an ochre_up_axis");
    TRY(jobs_check(&options->hooks));

    loader load;
    asset_builder builder;
    loader_begin(&load, name, options);
    load.is_cancelled = is_cancelled;
    bool loaded = builder_begin(&builder, &load) && open(&load, model_rank_of, &file) && model_read(&builder, file);
    if (loaded && options->progress) options->progress(options->user, 1);
    *out = builder_end(&builder);
    return loader_end(&load);
}

ochre_result asset_load_unless(const char *path, const ochre_asset_options *options, const atomic_bool *is_cancelled,
                               ochre_asset **out)
{
    return load_asset(path, options, (byte_span){0}, source_open_path, is_cancelled, out);
}

ochre_result ochre_asset_load(const char *path, const ochre_asset_options *options, ochre_asset **out)
{
    return asset_load_unless(path, options, NULL, out);
}

ochre_result ochre_asset_decode(const void *bytes, size_t size, const char *name, const ochre_asset_options *options,
                                ochre_asset **out)
{
    return load_asset(name ? name : "model", options, (byte_span){bytes, size}, source_open_memory, NULL, out);
}

ochre_asset *asset_retain(const ochre_asset *asset)
{
    atomic_fetch_add(&((ochre_asset *)asset)->other_owners, 1);
    return (ochre_asset *)asset;
}

void ochre_asset_free(ochre_asset *asset)
{
    if (!asset || atomic_fetch_sub(&asset->other_owners, 1) > 0) return;
    const contents *contents = asset->contents;
    for (uint32_t i = 0; i < contents->shown.geometry_count; i++) {
        ochre_geometry_free(&asset->meshes[i].geometry);
        packed_mesh_free(&contents->hooks, &asset->meshes[i].packed);
    }
    for (uint32_t i = 0; i < contents->shown.image_count; i++)
        ochre_image_free(&asset->images[i]);
    contents_release(contents);
}

const ochre_contents *ochre_asset_contents(const ochre_asset *asset)
{
    return asset ? &asset->contents->shown : NULL;
}

const ochre_geometry *ochre_asset_geometry(const ochre_asset *asset, uint32_t index)
{
    return asset && index < asset->contents->shown.geometry_count ? &asset->meshes[index].geometry : NULL;
}

uint64_t asset_texture_bytes(const ochre_asset *asset)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < asset->contents->shown.image_count; i++) {
        const ochre_image *image = &asset->images[i];
        if (image->pixels && format_is_integer_rgba(image->format))
            bytes += ochre_image_level_size(image->format, image->width, image->height);
    }
    return bytes + bytes / 3;
}

const ochre_image *ochre_asset_image(const ochre_asset *asset, uint32_t index)
{
    return asset && index < asset->contents->shown.image_count && asset->images[index].pixels ? &asset->images[index]
                                                                                              : NULL;
}
