/* Models in batches: the user's, and the model's own, of which its draws are copies. */
#include "kit/model.h"

#include "resources/batch.h"
#include "resources/context.h"

static bool part_deforms(const posed_model *posed, uint32_t part)
{
    placement placement = model_placement(posed, part);
    return placement.visible && placement_deforms(&placement);
}

/* The first part that needs a pose, or OCHRE_NONE. */
static uint32_t first_deformed(const posed_model *posed)
{
    for (uint32_t part = 0; part < posed->model->contents->shown.part_count; part++)
        if (part_deforms(posed, part)) return part;
    return OCHRE_NONE;
}

ochre_result model_find_rigid(ochre_context *gfx, const char *function, const char *holder, ochre_model handle,
                              const ochre_model_options *options, posed_model *out)
{
    model *model = model_get(gfx, handle);
    if (!model) model_fail_missing(gfx, function, handle);
    if (!model || !model_find_posed(gfx, handle, options, out)) return OCHRE_ERROR_ARGUMENT;
    uint32_t deformed = first_deformed(out);
    if (deformed != OCHRE_NONE)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s: part %u is skinned or morphed, which no %s can hold",
                    function, model->contents->shown.file_name, deformed, holder);
    return OCHRE_OK;
}

ochre_batch_item model_part_item(const posed_model *posed, uint32_t part)
{
    const model *model = posed->model;
    const ochre_part *shown = &model->contents->shown.parts[part];
    const ochre_model_options *options = posed->options;
    ochre_batch_item item = {model->meshes[shown->geometry],
                             model->materials[model_part_material(model, part, posed->variant)],
                             .id = model_part_id(posed, part)};
    if (options->material) item.material = options->material(options->user, part, shown, item.material);
    return item;
}

/* Into `listed`, as a draw would queue them. */
static ochre_result list_parts(ochre_context *gfx, const posed_model *posed, ochre_mat4 world_from_model,
                               bool dissolves)
{
    model *model = posed->model;
    const outer_space world = {world_from_model, posed->options->origin};
    model->listed.count = 0;
    for (uint32_t part = 0; part < model->contents->shown.part_count; part++) {
        placement placement = model_placement(posed, part);
        if (!placement.visible) continue;
        ochre_batch_item item = model_part_item(posed, part);
        if (dissolves) TRY(material_dissolving(gfx, 0, &item.material));
        for (uint32_t i = 0; i < placement.part->instance_count; i++) {
            item.world_from_mesh = placement_matrix(&placement, &world, i);
            if (!ARRAY_PUSH(&gfx->hooks, &model->listed, item)) return OCHRE_ERROR_MEMORY;
        }
    }
    return OCHRE_OK;
}

/* A null `replaced` adds an item. */
static ochre_result store_model(ochre_context *gfx, const char *function, ochre_batch batch, const uint32_t *replaced,
                                ochre_model handle, ochre_mat4 world_from_model, const ochre_model_options *options,
                                uint32_t *index)
{
    posed_model posed;
    TRY(model_find_rigid(gfx, function, "batch", handle, options, &posed));
    TRY(list_parts(gfx, &posed, world_from_model, false));
    batch_parts parts = {posed.model->listed.items, posed.model->listed.count, posed.options->tint};
    return batch_store(gfx, (call_site){function}, batch, replaced, &parts, index);
}

ochre_result ochre_batch_add_model(ochre_context *gfx, ochre_batch batch, ochre_model model,
                                   ochre_mat4 world_from_model, const ochre_model_options *options, uint32_t *index)
{
    return store_model(gfx, __func__, batch, NULL, model, world_from_model, options, index);
}

ochre_result ochre_batch_set_model(ochre_context *gfx, ochre_batch batch, uint32_t index, ochre_model model,
                                   ochre_mat4 world_from_model, const ochre_model_options *options)
{
    return store_model(gfx, __func__, batch, &index, model, world_from_model, options, NULL);
}

/* Whether the parts can be a batch's. One that is wrong in any way is left to the draw that reports it. */
static bool parts_are_sound(const ochre_context *gfx, const posed_model *posed)
{
    const model *model = posed->model;
    for (const ochre_batch_item *item = model->listed.items; item < model->listed.items + model->listed.count; item++)
        if (!pool_get(&gfx->resources.meshes, item->mesh.id) || !material_or_default(gfx, item->material) ||
            !transform_is_finite(&item->world_from_mesh))
            return false;
    return true;
}

__attribute__((noinline)) static ochre_result make_look(ochre_context *gfx, const posed_model *posed, model_look *look)
{
    if (first_deformed(posed) != OCHRE_NONE) return OCHRE_OK;
    ochre_model_options plain = {.id_per_part = look->flags & LOOK_ID_PER_PART,
                                 .id_per_node = look->flags & LOOK_ID_PER_NODE};
    posed_model at_rest = {gfx, posed->model, &plain, posed->variant};
    TRY(list_parts(gfx, &at_rest, ochre_mat4_identity(), look->flags & LOOK_DISSOLVES));
    if (!parts_are_sound(gfx, posed)) return OCHRE_OK;

    TRY(ochre_batch_create(gfx, NULL, 0, &look->batch));
    pool_hide(&gfx->resources.batches, look->batch.id);
    batch_parts parts = {posed->model->listed.items, posed->model->listed.count};
    ochre_result result = batch_store(gfx, (call_site){"ochre_draw_model"}, look->batch, NULL, &parts, NULL);
    if (result != OCHRE_OK) ochre_batch_destroy(gfx, look->batch);
    return result;
}

/* The batch follows updates by itself, but neither those of a twin's original nor a destruction. */
__attribute__((noinline)) static ochre_result follow_edits(ochre_context *gfx, const posed_model *posed,
                                                           model_look *look)
{
    const model *model = posed->model;
    for (uint32_t part = 0; part < model->contents->shown.part_count; part++) {
        if (!placement_at_rest(model->contents, part).visible) continue;
        ochre_material material = model->materials[model_part_material(model, part, posed->variant)];
        if (!pool_get(&gfx->resources.meshes, model->meshes[model->contents->shown.parts[part].geometry].id) ||
            !material_or_default(gfx, material))
            ochre_batch_destroy(gfx, look->batch);
        else if (look->flags & LOOK_DISSOLVES)
            TRY(material_dissolving(gfx, 0, &material));
    }
    look->edits = gfx->resources.edits;
    return OCHRE_OK;
}

ochre_result model_find_batch(ochre_context *gfx, const posed_model *posed, bool dissolves, struct batch **out)
{
    model *model = posed->model;
    uint32_t flags = posed->options->id_per_part * LOOK_ID_PER_PART | posed->options->id_per_node * LOOK_ID_PER_NODE |
                     dissolves * LOOK_DISSOLVES;
    uint32_t index = 0;
    while (index < model->looks.count &&
           (model->looks.items[index].variant != posed->variant || model->looks.items[index].flags != flags))
        index++;
    if (index == model->looks.count) {
        if (!ARRAY_RESERVE(&gfx->hooks, &model->looks, index + 1)) return OCHRE_ERROR_MEMORY;
        model->looks.items[index] = (model_look){posed->variant, flags, .edits = gfx->resources.edits};
        TRY(make_look(gfx, posed, &model->looks.items[index]));
        model->looks.count++;
    }
    model_look *look = &model->looks.items[index];
    if (look->edits != gfx->resources.edits) TRY(follow_edits(gfx, posed, look));
    *out = pool_get(&gfx->resources.batches, look->batch.id);
    return OCHRE_OK;
}
