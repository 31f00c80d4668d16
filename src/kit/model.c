#include "kit/model.h"

#include "animation/player.h"
#include "base/common.h"
#include "base/report.h"
#include "formats/asset.h"
#include "resources/context.h"

#include <ochre/context.h>
#include <ochre/mesh.h>
#include <ochre/texture.h>

#include <stdio.h>

void model_release(ochre_context *gfx, model *model)
{
    if (model->stream) model_stream_cancel(model->stream);
    memory_free(ochre_get_hooks(gfx), model->failure_text);
    if (!model->contents) return;
    const ochre_contents *shown = &model->contents->shown;
    for (uint32_t i = 0; i < model->looks.count; i++)
        ochre_batch_destroy(gfx, model->looks.items[i].batch);
    memory_free(ochre_get_hooks(gfx), model->looks.items);
    memory_free(ochre_get_hooks(gfx), model->listed.items);
    for (uint32_t i = 0; model->materials && i < 2 * shown->material_count; i++)
        ochre_material_destroy(gfx, model->materials[i]);
    for (uint32_t i = 0; model->textures && i < model_texture_count(model); i++)
        ochre_texture_destroy(gfx, model->textures[i]);
    for (uint32_t i = 0; model->meshes && i < shown->geometry_count; i++)
        ochre_mesh_destroy(gfx, model->meshes[i]);
    memory_free(ochre_get_hooks(gfx), model->materials);
    memory_free(ochre_get_hooks(gfx), model->textures);
    memory_free(ochre_get_hooks(gfx), model->channels);
    memory_free(ochre_get_hooks(gfx), model->meshes);
    for (uint32_t i = 0; model->posed_shapes && i < shown->geometry_count; i++)
        posed_shape_free(ochre_get_hooks(gfx), &model->posed_shapes[i]);
    memory_free(ochre_get_hooks(gfx), model->posed_shapes);
    contents_release(model->contents);
}

static void release(ochre_context *gfx, void *object)
{
    model_release(gfx, object);
}

static void measure(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)gfx;
    const model *model = object;
    out->count = model->contents ? model->contents->shown.triangle_count : 0;
}

static const resource_kind model_kind = {"model", release, measure};

static pool *models_of(const ochre_context *gfx)
{
    return registry_pool((ochre_context *)gfx, &model_kind);
}

model *model_find_any(const ochre_context *gfx, ochre_model handle)
{
    return pool_get(models_of(gfx), handle.id);
}

model *model_get(const ochre_context *gfx, ochre_model handle)
{
    model *model = model_find_any(gfx, handle);
    return model && model->contents ? model : NULL;
}

ochre_result model_fail_missing(const ochre_context *gfx, const char *function, ochre_model handle)
{
    const model *model = model_find_any(gfx, handle);
    if (!model) return fail_stale(gfx, function, "model");
    return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the model %s", function,
                model->stream ? "is still being streamed" : "could not be streamed");
}

model *model_add(ochre_context *gfx, const char *label, ochre_model *handle)
{
    return pool_add_labelled(models_of(gfx), sizeof(model), label, &handle->id);
}

ochre_result ochre_model_create_with(ochre_context *gfx, const ochre_asset *asset, const ochre_model_desc *desc,
                                     ochre_model *out)
{
    if (out) *out = (ochre_model){0};
    if (!asset || !out)
        return FAIL(ochre_get_hooks(gfx), OCHRE_ERROR_ARGUMENT, "a model needs an asset, and a place for the result");
    ochre_model handle;
    model *model = model_add(gfx, asset->contents->shown.file_name, &handle);
    if (!model) return OCHRE_ERROR_MEMORY;
    if (desc) model->desc = *desc;
    ochre_result result = model_upload(gfx, asset, model);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_model_destroy(gfx, handle);
    return result;
}

ochre_result ochre_model_create(ochre_context *gfx, const ochre_asset *asset, ochre_model *out)
{
    return ochre_model_create_with(gfx, asset, NULL, out);
}

ochre_result ochre_model_load(ochre_context *gfx, const char *path, ochre_model *out)
{
    if (out) *out = (ochre_model){0};
    ochre_asset *asset;
    TRY(ochre_asset_load(path, &(ochre_asset_options){.hooks = *ochre_get_hooks(gfx)}, &asset));
    ochre_result result = ochre_model_create(gfx, asset, out);
    ochre_asset_free(asset);
    return result;
}

void ochre_model_destroy(ochre_context *gfx, ochre_model model)
{
    registry_destroy(gfx, &model_kind, model.id);
}

const ochre_contents *ochre_model_contents(const ochre_context *gfx, ochre_model model)
{
    const struct model *found = model_get(gfx, model);
    return found ? &found->contents->shown : NULL;
}

ochre_mesh ochre_model_mesh(const ochre_context *gfx, ochre_model model, uint32_t part)
{
    const struct model *found = model_get(gfx, model);
    if (!found || part >= found->contents->shown.part_count) return (ochre_mesh){0};
    return found->meshes[found->contents->shown.parts[part].geometry];
}

uint32_t ochre_model_material_index(const ochre_context *gfx, ochre_model model, uint32_t part, const char *variant)
{
    const struct model *found = model_get(gfx, model);
    if (!found || part >= found->contents->shown.part_count) return OCHRE_NONE;
    uint32_t index = ochre_find_variant(&found->contents->shown, variant);
    return variant && index == OCHRE_NONE ? OCHRE_NONE : model_part_material(found, part, index);
}

ochre_material ochre_model_material(const ochre_context *gfx, ochre_model model, uint32_t part, const char *variant)
{
    uint32_t index = ochre_model_material_index(gfx, model, part, variant);
    return index == OCHRE_NONE ? (ochre_material){0} : model_get(gfx, model)->materials[index];
}

bool model_pose(const ochre_context *gfx, model *model, const ochre_model_options *options, posed_model *out,
                char problem[REPORT_MAX_LENGTH])
{
    static const ochre_model_options DEFAULTS = {0};
    if (!options) options = &DEFAULTS;
    const ochre_contents *shown = &model->contents->shown;
    *out =
        (posed_model){gfx, model, options, options->variant ? ochre_find_variant(shown, options->variant) : OCHRE_NONE};
    if (options->player && options->player->contents != model->contents) {
        snprintf(problem, REPORT_MAX_LENGTH, "%s: the player was made from the contents of another asset",
                 shown->file_name);
        return false;
    }
    if (options->variant && out->variant == OCHRE_NONE) {
        snprintf(problem, REPORT_MAX_LENGTH, "%s: there is no variant \"%s\"; %s", shown->file_name, options->variant,
                 list_choices(NAMED_ITEMS(shown, variant)).text);
        return false;
    }
    if (options->player) player_refresh(options->player);
    return true;
}

bool model_find_posed(const ochre_context *gfx, ochre_model handle, const ochre_model_options *options,
                      posed_model *out)
{
    model *model = model_get(gfx, handle);
    if (!model) return false;
    char problem[REPORT_MAX_LENGTH];
    if (model_pose(gfx, model, options, out, problem)) return true;
    (void)FAIL(ochre_get_hooks(gfx), OCHRE_ERROR_ARGUMENT, "%s", problem);
    return false;
}

placement model_placement(const posed_model *posed, uint32_t part)
{
    const ochre_player *player = posed->options->player;
    placement placement = placement_at_rest(posed->model->contents, part);
    if (player) player_place(player, &player->posture, &placement);
    return placement;
}

bool model_animated_material(const posed_model *posed, uint32_t material, ochre_material_desc *out)
{
    const animated_field *animated = posed->model->contents->animated_materials[material];
    if (!animated || !posed->options->player) return false;
    const ochre_material_desc *own = ochre_material_get(posed->gfx, posed->model->materials[material]);
    if (!own) return false;
    *out = *own;
    animated_fields_store(animated, posed->options->player->slots, out);
    return true;
}
