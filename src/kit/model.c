#include "kit/model.h"

#include "animation/player.h"
#include "base/common.h"
#include "base/material_table.h"
#include "base/report.h"
#include "formats/asset.h"
#include "resources/mesh.h"
#include "resources/registry.h"

#include <ochre/context.h>
#include <ochre/mesh.h>
#include <ochre/texture.h>

#include <stdio.h>

static void release(ochre_context *gfx, void *object)
{
    model *model = object;
    const ochre_contents *shown = &model->contents->shown;
    for (uint32_t i = 0; i < model->looks.count; i++)
        ochre_batch_destroy(gfx, model->looks.items[i].batch);
    memory_free(ochre_get_hooks(gfx), model->looks.items);
    memory_free(ochre_get_hooks(gfx), model->listed.items);
    for (uint32_t i = 0; model->materials && i < 2 * shown->material_count; i++)
        ochre_material_destroy(gfx, model->materials[i]);
    for (uint32_t i = 0; model->textures && i < USE_COUNT * shown->image_count; i++)
        ochre_texture_destroy(gfx, model->textures[i]);
    for (uint32_t i = 0; model->meshes && i < shown->geometry_count; i++)
        ochre_mesh_destroy(gfx, model->meshes[i]);
    memory_free(ochre_get_hooks(gfx), model->materials);
    memory_free(ochre_get_hooks(gfx), model->textures);
    memory_free(ochre_get_hooks(gfx), model->meshes);
    for (uint32_t i = 0; model->posed_shapes && i < shown->geometry_count; i++)
        posed_shape_free(ochre_get_hooks(gfx), &model->posed_shapes[i]);
    memory_free(ochre_get_hooks(gfx), model->posed_shapes);
    contents_release(model->contents);
}

static void measure(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    (void)gfx;
    out->count = ((const model *)object)->contents->shown.triangle_count;
}

static const resource_kind model_kind = {"model", release, measure};

static pool *models_of(const ochre_context *gfx)
{
    return registry_pool((ochre_context *)gfx, &model_kind);
}

model *model_get(const ochre_context *gfx, ochre_model handle)
{
    return pool_get(models_of(gfx), handle.id);
}

/* Maps that read alpha alone are usually packed with a colour, and then share its texture. */
static texture_use use_of(const ochre_material_desc *desc, ochre_map_slot slot)
{
    static const texture_use USES[] = {[MAP_HOLDS_LINEAR] = USE_DATA,
                                       [MAP_HOLDS_SRGB] = USE_COLOR,
                                       [MAP_HOLDS_ALPHA] = USE_COLOR,
                                       [MAP_HOLDS_NORMALS] = USE_NORMALS};
    if (slot == OCHRE_MAP_BASE_COLOR && desc->alpha_mode != OCHRE_ALPHA_OPAQUE) return USE_COVERAGE;
    return USES[material_map_content(slot)];
}

static ochre_result find_texture(ochre_context *gfx, const ochre_asset *asset, model *model, uint32_t image,
                                 texture_use use, ochre_texture *out)
{
    ochre_texture *texture = &model->textures[image * USE_COUNT + use];
    if (!texture->id) {
        char label[REPORT_MAX_LENGTH / 2];
        snprintf(label, sizeof label, "%s: images[%u]", model->contents->shown.file_name, image);
        ochre_texture_desc desc = {.label = label,
                                   .linear = use == USE_DATA,
                                   .alpha_is_data = use != USE_COVERAGE,
                                   .normal_map = use == USE_NORMALS};
        TRY(ochre_texture_create(gfx, &asset->images[image], &desc, texture));
    }
    *out = *texture;
    return OCHRE_OK;
}

static ochre_result upload_material(ochre_context *gfx, const ochre_asset *asset, model *model, uint32_t index)
{
    if (model->materials[index].id) return OCHRE_OK;
    const ochre_asset_material *material = &model->contents->shown.materials[index];
    ochre_material_desc desc = material->desc;
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        if (material->images[slot] != OCHRE_NONE)
            TRY(find_texture(gfx, asset, model, material->images[slot], use_of(&desc, slot), &desc.maps[slot].texture));
    if (model->contents->animated_materials[index])
        TRY(ochre_material_create(gfx, &desc, &model->animated_materials[index]));
    return ochre_material_create(gfx, &desc, &model->materials[index]);
}

static ochre_result upload(ochre_context *gfx, const ochre_asset *asset, model *model)
{
    const ochre_hooks *hooks = ochre_get_hooks(gfx);
    const ochre_contents *shown = &model->contents->shown;
    model->meshes = NEW(hooks, ochre_mesh, shown->geometry_count);
    if (!model->meshes) return OCHRE_ERROR_MEMORY;
    model->textures = NEW(hooks, ochre_texture, (size_t)USE_COUNT * shown->image_count);
    if (!model->textures) return OCHRE_ERROR_MEMORY;
    model->materials = NEW(hooks, ochre_material, (size_t)2 * shown->material_count);
    if (!model->materials) return OCHRE_ERROR_MEMORY;
    model->animated_materials = model->materials + shown->material_count;

    for (uint32_t i = 0; i < shown->geometry_count; i++)
        TRY(mesh_create_packed(gfx, &asset->meshes[i].geometry, &asset->meshes[i].packed, &model->meshes[i]));
    for (uint32_t part = 0; part < shown->part_count; part++) {
        model->instance_count += shown->parts[part].instance_count;
        TRY(upload_material(gfx, asset, model, shown->parts[part].material));
        for (uint32_t variant = 0; model->contents->part_variants[part] && variant < shown->variant_count; variant++)
            TRY(upload_material(gfx, asset, model, model_part_material(model, part, variant)));
    }
    return OCHRE_OK;
}

ochre_result ochre_model_create(ochre_context *gfx, const ochre_asset *asset, ochre_model *out)
{
    if (out) *out = (ochre_model){0};
    if (!asset || !out)
        return FAIL(ochre_get_hooks(gfx), OCHRE_ERROR_ARGUMENT, "a model needs an asset, and a place for the result");
    ochre_model handle;
    model *model = pool_add_labelled(models_of(gfx), sizeof *model, asset->contents->shown.file_name, &handle.id);
    if (!model) return OCHRE_ERROR_MEMORY;
    model->contents = contents_retain(asset->contents);
    ochre_result result = upload(gfx, asset, model);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_model_destroy(gfx, handle);
    return result;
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
