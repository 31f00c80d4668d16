/* What other threads do for a streamed model. */
#include "kit/stream/stream.h"

static ochre_result prepare_meshes(model_stream *stream)
{
    const asset_mesh *meshes = stream->asset->meshes;
    uint32_t count = stream->asset->contents->shown.geometry_count;
    stream->meshes = NEW(&stream->hooks, mesh, count);
    if (!stream->meshes) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count && !stream->is_cancelled; i++) {
        TRY(mesh_prepare(&stream->hooks, &meshes[i].geometry, &meshes[i].packed, &stream->meshes[i]));
        stream->total_bytes += meshes[i].packed.size;
    }
    return OCHRE_OK;
}

static ochre_result plan_textures(model_stream *stream)
{
    const model *model = &stream->made;
    stream->textures = NEW(&stream->hooks, texture_plan, model_texture_count(model));
    if (!stream->textures) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < model_texture_count(model) && !stream->is_cancelled; i++) {
        if (!model->channels[i]) continue;
        char label[MODEL_LABEL_BYTES];
        const ochre_texture_desc desc = model_describe_texture(model, i, label);
        TRY(texture_make_plan(&stream->hooks, stream->traits, &stream->asset->images[i / USE_COUNT], &desc,
                              &stream->textures[i]));
        stream->total_bytes += stream->textures[i].bytes;
    }
    return OCHRE_OK;
}

static ochre_result read_and_prepare(model_stream *stream)
{
    if (!stream->asset) TRY(asset_load_unless(stream->path, &stream->options, &stream->is_cancelled, &stream->asset));
    TRY(model_begin(&stream->hooks, stream->asset, &stream->made));
    TRY(prepare_meshes(stream));
    return plan_textures(stream);
}

void stream_read(void *user)
{
    model_stream *stream = user;
    stream->result = read_and_prepare(stream);
}

static void build_tree(void *user, uint32_t index)
{
    model_stream *stream = user;
    streamed_tree *tree = &stream->trees.items[index];
    if (!stream->is_cancelled)
        tree->result = wide_tree_build(&stream->hooks, tree->parts, tree->part_count, &tree->packed);
}

void stream_build_trees(void *user)
{
    model_stream *stream = user;
    parallel_for(&stream->hooks, stream->trees.count, build_tree, stream);
    for (uint32_t i = 0; i < stream->trees.count && stream->result == OCHRE_OK; i++)
        stream->result = stream->trees.items[i].result;
}

void stream_tidy(void *user)
{
    model_stream *stream = user;
    const ochre_hooks *hooks = &stream->hooks;
    for (uint32_t i = 0; i < stream->trees.count; i++) {
        memory_free(hooks, stream->trees.items[i].parts);
        memory_free(hooks, stream->trees.items[i].packed.header);
    }
    memory_free(hooks, stream->trees.items);
    for (uint32_t i = 0; stream->meshes && i < stream->asset->contents->shown.geometry_count; i++)
        mesh_drop_prepared(hooks, &stream->meshes[i]);
    memory_free(hooks, stream->meshes);
    memory_free(hooks, stream->textures);
    ochre_asset_free(stream->asset);
}
