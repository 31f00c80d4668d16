#include "formats/asset.h"

#include "base/report.h"
#include "base/thread_pool.h"
#include "formats/gltf/source.h"

static bool create_asset(gltf_reader *reader)
{
    reader->contents = NEW(&reader->hooks, contents, 1);
    if (!reader->contents) return false;
    reader->contents->hooks = reader->options->hooks;
    jobs_retain(reader->contents->hooks.jobs);
    atomic_init(&reader->contents->references, 1);
    reader->asset = KEEP(reader, NULL, ochre_asset, 1);
    if (reader->asset)
        reader->asset->contents = reader->contents;
    else
        contents_release(reader->contents);
    return reader->asset != NULL;
}

static bool read_outline(gltf_reader *reader, gltf_bytes file)
{
    return gltf_read_document(reader, file) && gltf_read_buffers(reader) && gltf_read_accessors(reader) &&
           gltf_read_materials(reader) && gltf_read_meshes(reader) && gltf_read_nodes(reader) &&
           gltf_read_skins(reader) && gltf_read_lenses_and_lamps(reader) && gltf_read_scene(reader) &&
           gltf_read_clips(reader);
}

/* Images are planned first, since their files raise the limits. The draws are checked again once decoded, since Draco
 * may hold more than its accessors declare. */
static bool read_file(gltf_reader *reader, gltf_bytes file)
{
    bool fits = read_outline(reader, file) && gltf_plan_images(reader) && gltf_plan_parts(reader) &&
                gltf_plan_shapes(reader) && gltf_check_draws(reader);
    return fits && gltf_place_parts(reader) && gltf_decode(reader) && gltf_check_draws(reader) &&
           gltf_measure_scene(reader) && gltf_check_overdraw(reader);
}

static void close_reader(gltf_reader *reader)
{
    json_decref(reader->root);
    json_decref(reader->known);
    gltf_close_pack(reader);
    for (uint32_t i = 0; i < reader->files.count; i++)
        memory_free(&reader->hooks, reader->files.items[i]);
    memory_free(&reader->hooks, reader->files.items);
    memory_free(&reader->hooks, reader->images.items);
    memory_free(&reader->hooks, reader->shapes.items);
    arena_free(&reader->hooks, &reader->scratch);
}

static ochre_result load(const char *name, const ochre_asset_options *options, gltf_bytes file,
                         bool (*open)(gltf_reader *, gltf_bytes *), ochre_asset **out)
{
    static const ochre_asset_options DEFAULTS = {0};
    if (!options) options = &DEFAULTS;
    if (out) *out = NULL;
    if (!out || !name || (file.size && !file.data))
        return FAIL(&options->hooks, OCHRE_ERROR_ARGUMENT,
                    "reading an asset needs a path or bytes, and a place for the result");

    gltf_reader reader;
    gltf_reader_init(&reader, name, options);
    if (create_asset(&reader) && open(&reader, &file) && read_file(&reader, file) && options->progress)
        options->progress(options->user, 1);
    close_reader(&reader);
    if (gltf_ok(&reader))
        *out = reader.asset;
    else
        ochre_asset_free(reader.asset);
    return atomic_load(&reader.result);
}

ochre_result ochre_asset_load(const char *path, const ochre_asset_options *options, ochre_asset **out)
{
    return load(path, options, (gltf_bytes){0}, gltf_open_path, out);
}

ochre_result ochre_asset_decode(const void *bytes, size_t size, const char *name, const ochre_asset_options *options,
                                ochre_asset **out)
{
    return load(name ? name : "model", options, (gltf_bytes){bytes, size}, gltf_open_memory, out);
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
