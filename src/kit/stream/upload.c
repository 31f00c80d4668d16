/* The steps by which the context's thread puts a streamed model on the GPU. None copies more than a slice. */
#include "kit/stream/stream.h"

#include "resources/batch.h"
#include "resources/context.h"
#include "scene/scene.h"
#include "shaders.h"

/* The clock is read between slices. Into fresh staging memory, each of whose pages faults, one four times this size
 * can take 2 ms. */
#define SLICE_BYTES (64u << 10)

static void enter(model_stream *stream, stream_stage stage)
{
    stream->stage = stage;
    stream->item = 0;
}

static void next_item(model_stream *stream)
{
    stream->item++;
    stream->item_sent = 0;
}

/* How many bytes of an item of this size go next. */
static uint64_t take_slice(const model_stream *stream, uint64_t size, allowance *allowance)
{
    uint64_t slice = MIN(size - stream->item_sent, MIN(allowance->bytes, SLICE_BYTES));
    allowance->bytes -= align_up(slice, GPU_COPY_ALIGNMENT);
    return slice;
}

static ochre_result send_slice(gpu *gpu, model_stream *stream, const gpu_buffer *buffer, const void *bytes,
                               uint64_t slice)
{
    gpu_upload(gpu, buffer->address + stream->item_sent, (const char *)bytes + stream->item_sent, slice);
    stream->item_sent += slice;
    return gpu_settle_uploads(gpu);
}

static ochre_result step_mesh(ochre_context *gfx, model_stream *stream, allowance *allowance)
{
    const packed_mesh *packed = &stream->asset->meshes[stream->item].packed;
    mesh *prepared = &stream->meshes[stream->item];
    if (!prepared->buffer) TRY(gpu_buffer_create(gfx->gpu, packed->size, GPU_DEVICE, &prepared->buffer));
    uint64_t slice = take_slice(stream, packed->size, allowance);
    stream->uploaded_bytes += slice;
    TRY(send_slice(gfx->gpu, stream, prepared->buffer, packed->bytes, slice));
    if (stream->item_sent < packed->size) return OCHRE_OK;
    TRY(mesh_create_uploaded(gfx, prepared, packed, &stream->made.meshes[stream->item]));
    /* A job may come to read it, so the list of resources must not give its handle away yet. */
    pool_hide(&gfx->resources.meshes, stream->made.meshes[stream->item].id);
    next_item(stream);
    return OCHRE_OK;
}

static ochre_result send_texels(gpu *gpu, model_stream *stream, const texture_plan *plan, allowance *allowance)
{
    if (!stream->texels || stream->texels->size < plan->bytes) {
        gpu_buffer_release(gpu, stream->texels);
        stream->texels = NULL;
        TRY(gpu_buffer_create(gpu, plan->bytes, GPU_DEVICE, &stream->texels));
    }
    uint64_t slice = take_slice(stream, plan->bytes, allowance);
    texture_copy_texels(plan, stream->item_sent, slice,
                        gpu_stage(gpu, stream->texels->address + stream->item_sent, slice));
    stream->item_sent += slice;
    stream->uploaded_bytes += slice;
    return gpu_settle_uploads(gpu);
}

/* If a kernel for its mips or its compression is missing, it is made again once that has been compiled. */
static ochre_result finish_texture(ochre_context *gfx, model_stream *stream, allowance *allowance)
{
    ochre_texture *texture = &stream->made.textures[stream->item];
    char label[MODEL_LABEL_BYTES];
    model_describe_texture(&stream->made, stream->item, label);
    if (!allowance->may_stall) gpu_begin_attempt(gfx->gpu);
    ochre_result result = texture_create_planned(gfx, &stream->textures[stream->item], label, stream->texels, texture);
    stream->awaits_kernel = !allowance->may_stall && !gpu_put_off_attempt(gfx->gpu);
    if (stream->awaits_kernel)
        ochre_texture_destroy(gfx, *texture);
    else
        next_item(stream);
    return result;
}

static ochre_result step_texture(ochre_context *gfx, model_stream *stream, allowance *allowance)
{
    const texture_plan *plan = &stream->textures[stream->item];
    if (!plan->image) {
        next_item(stream);
        return OCHRE_OK;
    }
    /* With luck it is there in time, and no image has to be thrown away. */
    if (stream->item_sent == 0 && plan->texture.makes_levels)
        gpu_want_kernel(gfx->gpu, (gpu_kernel){&shader_mips_comp});
    if (stream->item_sent < plan->bytes) return send_texels(gfx->gpu, stream, plan, allowance);
    return finish_texture(gfx, stream, allowance);
}

static bool may_need_hole_map(const model *model, uint32_t part)
{
    const ochre_contents *shown = &model->contents->shown;
    return model->contents->part_variants[part] ||
           shown->materials[shown->parts[part].material].desc.alpha_mode != OCHRE_ALPHA_OPAQUE;
}

/* A new lobe would change the pipelines of what is drawn already, so the resources hear of it when those are ready. */
static ochre_result step_part(ochre_context *gfx, model_stream *stream, allowance *allowance)
{
    model *model = &stream->made;
    stream->awaits_kernel = !allowance->may_stall && may_need_hole_map(model, stream->item) &&
                            !gpu_want_kernel(gfx->gpu, (gpu_kernel){&shader_hole_map_comp});
    if (stream->awaits_kernel) return OCHRE_OK;

    resources *resources = &gfx->resources;
    const uint32_t lobes_before = resources->lobe_features;
    ochre_result result = model_make_materials(gfx, model, stream->item);
    stream->forecast.lobe_features |= resources->lobe_features;
    resources->lobe_features = lobes_before;
    TRY(result);

    const ochre_part *part = &model->contents->shown.parts[stream->item];
    const mesh *mesh = pool_get(&resources->meshes, model->meshes[part->geometry].id);
    const material *material = material_or_default(gfx, model->materials[part->material]);
    if (mesh && material && placement_at_rest(model->contents, stream->item).visible)
        forecast_add(&stream->forecast, resources, mesh, material, part);
    next_item(stream);
    return OCHRE_OK;
}

/* Takes the parts, even on failure. */
static ochre_result add_tree(model_stream *stream, const ochre_hooks *hooks, streamed_tree tree)
{
    if (tree.parts && ARRAY_PUSH(hooks, &stream->trees, tree)) return OCHRE_OK;
    memory_free(hooks, tree.parts);
    return OCHRE_ERROR_MEMORY;
}

static ochre_result list_mesh_trees(ochre_context *gfx, model_stream *stream)
{
    for (uint32_t i = 0; i < stream->made.contents->shown.geometry_count; i++) {
        const mesh *mesh = pool_get(&gfx->resources.meshes, stream->made.meshes[i].id);
        if (!mesh || mesh->rays->triangle_count == 0) continue;
        const tree_part whole = tree_part_whole(&mesh->geometry);
        TRY(add_tree(stream, &gfx->hooks,
                     (streamed_tree){&mesh->rays->tree, memory_duplicate(&gfx->hooks, &whole, 1, sizeof whole), 1}));
    }
    return OCHRE_OK;
}

/* At rest, a model is a copy of its batch, which has one tree for all. A player draws it part by part. */
static ochre_result list_trees(ochre_context *gfx, model_stream *stream)
{
    model *model = &stream->made;
    if (!model->desc.rays) return OCHRE_OK;
    const posed_model at_rest = {gfx, model, &(ochre_model_options){0}, OCHRE_NONE};
    batch *batch = NULL;
    if (!model->contents->precise_nodes) TRY(model_find_batch(gfx, &at_rest, false, &batch));
    if (batch) TRY(batch_prepare_draw(gfx, batch));
    bool merges = batch && batch_plan_merge(&gfx->resources, batch);
    if (merges)
        TRY(add_tree(
            stream, &gfx->hooks,
            (streamed_tree){&batch->merged.tree, batch_list_tree_parts(&gfx->resources, batch), batch->entries.count}));
    return !merges || model->contents->shown.clip_count ? list_mesh_trees(gfx, stream) : OCHRE_OK;
}

static ochre_result step_tree(gpu *gpu, model_stream *stream, allowance *allowance)
{
    streamed_tree *tree = &stream->trees.items[stream->item];
    if (!tree->home->buffer) TRY(ray_tree_open(gpu, tree->packed, true, tree->home));
    TRY(send_slice(gpu, stream, tree->home->buffer, tree->packed.header,
                   take_slice(stream, tree->packed.size, allowance)));
    if (stream->item_sent < tree->packed.size) return OCHRE_OK;
    next_item(stream);
    return ray_tree_close(gpu, tree->packed, tree->home);
}

static ochre_result start_trees(ochre_context *gfx, model_stream *stream)
{
    TRY(list_trees(gfx, stream));
    enter(stream, stream->trees.count ? STAGE_BUILD_TREES : STAGE_UPLOADED);
    if (stream->trees.count) background_start(&gfx->hooks, &stream->job, stream_build_trees, stream);
    return OCHRE_OK;
}

ochre_result stream_step(ochre_context *gfx, model_stream *stream, allowance *allowance)
{
    const ochre_contents *shown = &stream->made.contents->shown;
    switch (stream->stage) {
    case STAGE_MESHES:
        if (stream->item < shown->geometry_count) return step_mesh(gfx, stream, allowance);
        break;
    case STAGE_TEXTURES:
        if (stream->item < model_texture_count(&stream->made)) return step_texture(gfx, stream, allowance);
        break;
    case STAGE_PARTS:
        return stream->item < shown->part_count ? step_part(gfx, stream, allowance) : start_trees(gfx, stream);
    case STAGE_SEND_TREES:
        if (stream->item < stream->trees.count) return step_tree(gfx->gpu, stream, allowance);
        break;
    default: break;
    }
    enter(stream, stream->stage + 1);
    return OCHRE_OK;
}
