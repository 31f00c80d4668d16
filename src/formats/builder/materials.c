/* Materials, and which of their images are needed. */
#include "formats/builder/stages.h"

#include "base/material_table.h"

static ochre_asset_material default_material(void)
{
    ochre_asset_material material = {.name = "", .desc = ochre_material_default()};
    material.desc.metallic = 1;
    material.desc.roughness = 1;
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        material.images[slot] = OCHRE_NONE;
    return material;
}

bool builder_reserve_materials(asset_builder *builder, const void *owner, uint32_t count)
{
    uint64_t most = (uint64_t)count + 1; /* with the default material */
    builder->materials = KEEP(builder->load, owner, ochre_asset_material, most);
    builder->animated_materials = KEEP(builder->load, owner, const animated_field *, most);
    if (!loader_ok(builder->load)) return false;
    for (uint64_t i = 0; i < most; i++)
        builder->materials[i] = default_material();
    builder->contents->shown.materials = builder->materials;
    builder->contents->shown.material_count = count;
    builder->contents->animated_materials = builder->animated_materials;
    return true;
}

void material_clear_map(ochre_asset_material *material, int slot)
{
    material->desc.maps[slot] = (ochre_map){.transform.scale = {1, 1}};
    material->images[slot] = OCHRE_NONE;
}

uint32_t material_tangent_uv_set(const ochre_asset_material *material)
{
    static const ochre_map_slot SLOTS[] = {OCHRE_MAP_NORMAL, OCHRE_MAP_CLEARCOAT_NORMAL, OCHRE_MAP_ANISOTROPY};
    for (size_t i = 0; i < COUNT_OF(SLOTS); i++)
        if (material->images[SLOTS[i]] != OCHRE_NONE) return material->desc.maps[SLOTS[i]].uv_set;
    return material->desc.anisotropy > 0 ? 0 : OCHRE_NONE;
}

static void use_image(asset_builder *builder, uint32_t index, bool is_relief)
{
    if (index == OCHRE_NONE) return;
    builder_image *image = &builder->images.items[index];
    image->used = true;
    image->is_relief |= is_relief;
    for (size_t i = 0; image->mix.kind != MIX_NONE && i < COUNT_OF(image->mix.sources); i++) {
        if (image->mix.sources[i] == OCHRE_NONE) continue;
        builder_image *source = &builder->images.items[image->mix.sources[i]];
        source->used = true;
        source->is_relief |= is_relief;
    }
}

uint32_t builder_use_material(asset_builder *builder, uint32_t material)
{
    if (material == OCHRE_NONE && builder->default_material == OCHRE_NONE)
        builder->default_material = builder->contents->shown.material_count++;
    if (material == OCHRE_NONE) material = builder->default_material;
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        use_image(builder, builder->materials[material].images[slot], material_map_content(slot) == MAP_HOLDS_NORMALS);
    return material;
}

static void settle_maps(const asset_builder *builder, ochre_asset_material *material)
{
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++) {
        if (material->images[slot] == OCHRE_NONE) continue;
        material->images[slot] = builder->images.items[material->images[slot]].original;
        const builder_image *image = &builder->images.items[material->images[slot]];
        if (!image->left_out) continue;
        if (image->mix.kind == MIX_GLOSSINESS_IN_ALPHA) material->desc.roughness = 1 - image->mix.glossiness;
        material_clear_map(material, slot);
    }
}

static bool animates_cutoff(const animated_field *list)
{
    while (list && list->field.offset != offsetof(ochre_material_desc, alpha_cutoff))
        list = list->next;
    return list != NULL;
}

void builder_settle_materials(asset_builder *builder)
{
    for (uint32_t i = 0; i < builder->contents->shown.material_count; i++) {
        ochre_material_desc *desc = &builder->materials[i].desc;
        settle_maps(builder, &builder->materials[i]);
        /* It cuts nothing out, and as a cutout its clear texels would take their neighbours' colour. */
        if (desc->alpha_mode == OCHRE_ALPHA_CUTOUT && desc->alpha_cutoff == 0 &&
            !animates_cutoff(builder->animated_materials[i]))
            desc->alpha_mode = OCHRE_ALPHA_OPAQUE;
    }
}
