/* Materials and their extensions. The same tables say what an animation pointer can reach. */
#include "base/material_table.h"
#include "formats/gltf/json.h"

#include <float.h>
#include <string.h>

#define FACTOR(path, member, low, high) FIELD(path, ochre_material_desc, member, low, high)

/* An index of refraction at which a dielectric reflects all that its specular colour says. glTF spells it 0. */
static const float IOR_OF_A_MIRROR = 1000;

/* Paths are null for what glTF lacks. */
#define FACTOR_ROW(name, least, most, lobe, record, path, ...) FACTOR(path, name, least, most),
static const field FACTORS[] = {MATERIAL_FIELDS(FACTOR_ROW, IGNORE_ROW)};

#define MAP_PATH(name, content, lobe, path) [OCHRE_MAP_##name] = (path),
static const char *const MAPS[] = {MATERIAL_MAPS(MAP_PATH)};

static const field MAP_FIELDS[] = {
    FIELD("extensions.KHR_texture_transform.offset", ochre_map, transform.offset, -FLT_MAX, FLT_MAX),
    FIELD("extensions.KHR_texture_transform.rotation", ochre_map, transform.rotation, -FLT_MAX, FLT_MAX),
    FIELD("extensions.KHR_texture_transform.scale", ochre_map, transform.scale, -FLT_MAX, FLT_MAX),
};

bool gltf_material_field(const char *path, field *out)
{
    for (size_t slot = 0; slot < OCHRE_MAP_COUNT; slot++) {
        if (!MAPS[slot]) continue;
        size_t length = strlen(MAPS[slot]);
        if (strncmp(path, MAPS[slot], length) != 0 || path[length] != '.') continue;
        if (!gltf_find_field(MAP_FIELDS, COUNT_OF(MAP_FIELDS), path + length + 1, out)) break;
        out->offset += offsetof(ochre_material_desc, maps) + slot * sizeof(ochre_map);
        return true;
    }
    return gltf_find_field(FACTORS, COUNT_OF(FACTORS), path, out);
}

static void read_map(gltf_reader *reader, const json_t *owner, const char *key, ochre_asset_material *material,
                     int slot)
{
    const json_t *info = gltf_object(reader, owner, key);
    gltf_read_texture(reader, info, &material->desc.maps[slot], &material->images[slot]);
    gltf_fields(reader, info, MAP_FIELDS, COUNT_OF(MAP_FIELDS), &material->desc.maps[slot]);
}

/* The older workflow is a dielectric whose reflectance is given outright, so it converts with nothing lost, as the
 * specification of KHR_materials_specular shows. */
static void read_specular_glossiness(gltf_reader *reader, const json_t *json, ochre_asset_material *material)
{
    static const field OLD_FACTORS[] = {
        FACTOR("diffuseFactor", base_color, 0, 1),
        FACTOR("specularFactor", specular_color, 0, 1),
        FACTOR("glossinessFactor", roughness, 0, 1),
    };
    ochre_material_desc *desc = &material->desc;
    desc->base_color = (ochre_color){1, 1, 1, 1};
    desc->specular_color = ochre_v3(1, 1, 1);
    desc->specular = 1;
    desc->roughness = 1;
    desc->metallic = 0;
    desc->ior = IOR_OF_A_MIRROR;
    gltf_fields(reader, json, OLD_FACTORS, COUNT_OF(OLD_FACTORS), desc);
    float glossiness = desc->roughness;
    desc->roughness = 1 - glossiness;

    material_clear_map(material, OCHRE_MAP_BASE_COLOR);
    material_clear_map(material, OCHRE_MAP_METALLIC_ROUGHNESS);
    read_map(reader, json, "diffuseTexture", material, OCHRE_MAP_BASE_COLOR);
    read_map(reader, json, "specularGlossinessTexture", material, OCHRE_MAP_SPECULAR_COLOR);
    uint32_t image = material->images[OCHRE_MAP_SPECULAR_COLOR];
    if (image == OCHRE_NONE) return;
    desc->roughness = 1;
    desc->maps[OCHRE_MAP_METALLIC_ROUGHNESS] = desc->maps[OCHRE_MAP_SPECULAR_COLOR];
    material->images[OCHRE_MAP_METALLIC_ROUGHNESS] =
        builder_mix_images(reader->builder, (image_mix){MIX_GLOSSINESS_IN_ALPHA, {image, OCHRE_NONE}, glossiness});
}

/* Of glTF's unlit material only the base colour counts; the rest is a fallback for other renderers. */
static void make_unlit(ochre_asset_material *material)
{
    material->desc.unlit = true;
    material->desc.emissive = ochre_v3(0, 0, 0);
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        if (slot != OCHRE_MAP_BASE_COLOR) material_clear_map(material, slot);
}

static void read_factors(gltf_reader *reader, const json_t *json, ochre_material_desc *desc)
{
    float ior = desc->ior;
    gltf_floats(reader, json, GLTF_KHR("ior.ior"), &ior, 1, 1);
    for (const field *factor = FACTORS; factor < FACTORS + COUNT_OF(FACTORS); factor++) {
        if (ior == 0 && factor->offset == offsetof(ochre_material_desc, ior))
            desc->ior = IOR_OF_A_MIRROR;
        else
            gltf_fields(reader, json, factor, 1, desc);
    }
}

static void read_material(gltf_reader *reader, const json_t *json, ochre_asset_material *material)
{
    static const char *const ALPHA_MODES[] = {
        [OCHRE_ALPHA_OPAQUE] = "OPAQUE", [OCHRE_ALPHA_CUTOUT] = "MASK", [OCHRE_ALPHA_BLEND] = "BLEND", NULL};
    material->name = gltf_name(reader, json);
    material->desc.alpha_mode = gltf_choice(reader, json, "alphaMode", ALPHA_MODES, OCHRE_ALPHA_OPAQUE);
    material->desc.double_sided = gltf_bool(reader, json, "doubleSided", false);
    read_factors(reader, json, &material->desc);
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        if (MAPS[slot]) read_map(reader, json, MAPS[slot], material, slot);

    const json_t *old_workflow = gltf_object(reader, json, GLTF_KHR("pbrSpecularGlossiness"));
    if (old_workflow) read_specular_glossiness(reader, old_workflow, material);
    /* It has no members, and an exporter's empty object may come out as an empty array. */
    if (gltf_member(reader, json, GLTF_KHR("unlit"))) make_unlit(material);

    /* Not every exporter declares the extensions that it uses. */
    json_t *extensions = json_object_get(json, "extensions");
    for (void *member = json_object_iter(extensions); member; member = json_object_iter_next(extensions, member))
        gltf_note_extension(reader, json_object_iter_key(member));
}

static void read_variants(gltf_reader *reader)
{
    ochre_contents *shown = &reader->builder->contents->shown;
    const json_t *array = gltf_objects(reader, reader->root, GLTF_KHR("variants.variants"), &shown->variant_count);
    ochre_variant *variants = KEEP(reader->load, array, ochre_variant, shown->variant_count);
    for (uint32_t i = 0; variants && i < shown->variant_count; i++)
        variants[i].name = gltf_name(reader, json_array_get(array, i));
    shown->variants = variants;
}

bool gltf_read_materials(gltf_reader *reader)
{
    const json_t *array = gltf_objects(reader, reader->root, "materials", &reader->material_count);
    builder_reserve_materials(reader->builder, array, reader->material_count);
    gltf_list_images(reader);
    read_variants(reader);
    for (uint32_t i = 0; loader_ok(reader->load) && i < reader->material_count; i++)
        read_material(reader, json_array_get(array, i), &reader->builder->materials[i]);
    return loader_ok(reader->load) && gltf_assign_uv_sets(reader, array);
}
