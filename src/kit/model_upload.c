/* Makes a model's meshes, textures and materials. */
#include "kit/model.h"

#include "base/material_table.h"
#include "formats/asset.h"
#include "resources/context.h"
#include "resources/mesh.h"

#include <stdio.h>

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

static uint32_t texture_of(const ochre_asset_material *material, ochre_map_slot slot)
{
    return material->images[slot] * USE_COUNT + use_of(&material->desc, slot);
}

static uint8_t channels_of(const ochre_material_desc *desc, ochre_map_slot slot)
{
    const uint8_t colors = OCHRE_CHANNEL_RED | OCHRE_CHANNEL_GREEN | OCHRE_CHANNEL_BLUE;
    switch (slot) {
    case OCHRE_MAP_METALLIC_ROUGHNESS: return OCHRE_CHANNEL_GREEN | OCHRE_CHANNEL_BLUE;
    case OCHRE_MAP_OCCLUSION:
    case OCHRE_MAP_CLEARCOAT:
    case OCHRE_MAP_IRIDESCENCE:
    case OCHRE_MAP_TRANSMISSION: return OCHRE_CHANNEL_RED;
    case OCHRE_MAP_CLEARCOAT_ROUGHNESS:
    case OCHRE_MAP_IRIDESCENCE_THICKNESS:
    case OCHRE_MAP_THICKNESS: return OCHRE_CHANNEL_GREEN;
    default: break;
    }
    bool reads_alpha = use_of(desc, slot) == USE_COVERAGE || material_map_content(slot) == MAP_HOLDS_ALPHA;
    return colors | (reads_alpha ? OCHRE_CHANNEL_ALPHA : 0);
}

/* A part's materials are its own, and then that of each variant, if it has any. */
static uint32_t part_material_count(const model *model, uint32_t part)
{
    return 1 + (model->contents->part_variants[part] ? model->contents->shown.variant_count : 0);
}

static uint32_t part_material_at(const model *model, uint32_t part, uint32_t index)
{
    return model_part_material(model, part, index ? index - 1 : OCHRE_NONE);
}

static void note_channels(model *model, const ochre_asset_material *material)
{
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        if (material->images[slot] != OCHRE_NONE)
            model->channels[texture_of(material, slot)] |= channels_of(&material->desc, slot);
}

ochre_result model_begin(const ochre_hooks *hooks, const ochre_asset *asset, model *model)
{
    const ochre_contents *shown = &asset->contents->shown;
    model->contents = contents_retain(asset->contents);
    model->desc.compress_textures &= asset_texture_bytes(asset) > (uint64_t)model->desc.compress_over_mb << 20;
    model->meshes = NEW(hooks, ochre_mesh, shown->geometry_count);
    if (!model->meshes) return OCHRE_ERROR_MEMORY;
    model->textures = NEW(hooks, ochre_texture, model_texture_count(model));
    if (!model->textures) return OCHRE_ERROR_MEMORY;
    model->channels = NEW(hooks, uint8_t, model_texture_count(model));
    if (!model->channels) return OCHRE_ERROR_MEMORY;
    model->materials = NEW(hooks, ochre_material, (size_t)2 * shown->material_count);
    if (!model->materials) return OCHRE_ERROR_MEMORY;
    model->animated_materials = model->materials + shown->material_count;

    for (uint32_t part = 0; part < shown->part_count; part++) {
        model->instance_count += shown->parts[part].instance_count;
        for (uint32_t i = 0; i < part_material_count(model, part); i++)
            note_channels(model, &shown->materials[part_material_at(model, part, i)]);
    }
    return OCHRE_OK;
}

ochre_texture_desc model_describe_texture(const model *model, uint32_t texture, char label[MODEL_LABEL_BYTES])
{
    texture_use use = texture % USE_COUNT;
    snprintf(label, MODEL_LABEL_BYTES, "%s: images[%u]", model->contents->shown.file_name, texture / USE_COUNT);
    const uint8_t all = OCHRE_CHANNEL_RED | OCHRE_CHANNEL_GREEN | OCHRE_CHANNEL_BLUE | OCHRE_CHANNEL_ALPHA;
    return (ochre_texture_desc){
        .label = label,
        .linear = use == USE_DATA,
        .alpha_is_data = use != USE_COVERAGE,
        .normal_map = use == USE_NORMALS,
        .compress = model->desc.compress_textures,
        .unused_channels = all & ~model->channels[texture],
    };
}

static ochre_result make_material(ochre_context *gfx, model *model, uint32_t index)
{
    if (model->materials[index].id) return OCHRE_OK;
    const ochre_asset_material *material = &model->contents->shown.materials[index];
    ochre_material_desc desc = material->desc;
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        if (material->images[slot] != OCHRE_NONE) desc.maps[slot].texture = model->textures[texture_of(material, slot)];
    if (model->contents->animated_materials[index])
        TRY(ochre_material_create(gfx, &desc, &model->animated_materials[index]));
    return ochre_material_create(gfx, &desc, &model->materials[index]);
}

ochre_result model_make_materials(ochre_context *gfx, model *model, uint32_t part)
{
    for (uint32_t i = 0; i < part_material_count(model, part); i++)
        TRY(make_material(gfx, model, part_material_at(model, part, i)));
    return OCHRE_OK;
}

ochre_result model_upload(ochre_context *gfx, const ochre_asset *asset, model *model)
{
    const ochre_contents *shown = &asset->contents->shown;
    TRY(model_begin(&gfx->hooks, asset, model));
    for (uint32_t i = 0; i < shown->geometry_count; i++)
        TRY(mesh_create_packed(gfx, &asset->meshes[i].geometry, &asset->meshes[i].packed, &model->meshes[i]));
    for (uint32_t i = 0; i < model_texture_count(model); i++) {
        if (!model->channels[i]) continue;
        char label[MODEL_LABEL_BYTES];
        const ochre_texture_desc desc = model_describe_texture(model, i, label);
        TRY(ochre_texture_create(gfx, &asset->images[i / USE_COUNT], &desc, &model->textures[i]));
    }
    for (uint32_t part = 0; part < shown->part_count; part++)
        TRY(model_make_materials(gfx, model, part));
    return OCHRE_OK;
}
