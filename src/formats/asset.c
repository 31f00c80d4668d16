#include "formats/asset.h"

#include "base/file.h"
#include "base/report.h"
#include "base/thread_pool.h"
#include "formats/builder/builder.h"
#include "formats/gltf/gltf.h"
#include "formats/load/source.h"

typedef struct model_format {
    const char *extensions[4];          /* by which a model is told from the other files in a ZIP file */
    bool (*recognizes)(byte_span file); /* null for the last, which takes what no other does */
    bool (*read)(asset_builder *builder, byte_span file);
} model_format;

static const model_format FORMATS[] = {
    {{".gltf", ".glb"}, NULL, gltf_read},
};

bool ochre_asset_reads_extension(const char *path)
{
    if (!path) return false;
    for (const model_format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        for (size_t i = 0; i < COUNT_OF(format->extensions) && format->extensions[i]; i++)
            if (file_has_extension(path, format->extensions[i])) return true;
    return false;
}

static const model_format *format_of(byte_span file)
{
    const model_format *format = FORMATS;
    while (format->recognizes && !format->recognizes(file))
        format++;
    return format;
}

static ochre_result load_asset(const char *name, const ochre_asset_options *options, byte_span file,
                               bool (*open)(loader *, model_test *, byte_span *), ochre_asset **out)
{
    static const ochre_asset_options DEFAULTS = {0};
    if (!options) options = &DEFAULTS;
    if (out) *out = NULL;
    if (!out || !name || (file.size && !file.data))
        return FAIL(&options->hooks, OCHRE_ERROR_ARGUMENT,
                    "reading an asset needs a path or bytes, and a place for the result");
    TRY(jobs_check(&options->hooks));

    loader load;
    asset_builder builder;
    loader_begin(&load, name, options);
    bool loaded = builder_begin(&builder, &load) && open(&load, ochre_asset_reads_extension, &file) &&
                  format_of(file)->read(&builder, file);
    if (loaded && options->progress) options->progress(options->user, 1);
    *out = builder_end(&builder);
    return loader_end(&load);
}

ochre_result ochre_asset_load(const char *path, const ochre_asset_options *options, ochre_asset **out)
{
    return load_asset(path, options, (byte_span){0}, source_open_path, out);
}

ochre_result ochre_asset_decode(const void *bytes, size_t size, const char *name, const ochre_asset_options *options,
                                ochre_asset **out)
{
    return load_asset(name ? name : "model", options, (byte_span){bytes, size}, source_open_memory, out);
}

void ochre_asset_free(ochre_asset *asset)
{
    if (!asset) return;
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

const ochre_image *ochre_asset_image(const ochre_asset *asset, uint32_t index)
{
    return asset && index < asset->contents->shown.image_count && asset->images[index].pixels ? &asset->images[index]
                                                                                              : NULL;
}
