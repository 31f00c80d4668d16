/* The factors of materials, from Phong's model or a physical one. */
#include "formats/assimp/material.h"

#include <assimp/ObjMaterial.h>

static const float PLAIN_GREY = 0.6f;

bool material_number(const material_job *job, float *value, const char *key, unsigned type, unsigned index)
{
    float found = NAN;
    aiGetMaterialFloatArray(job->source, key, type, index, &found, &(unsigned){1});
    if (isfinite(found)) *value = found;
    return isfinite(found);
}

static bool read_share(const material_job *job, float *value, const char *key, unsigned type, unsigned index)
{
    if (!material_number(job, value, key, type, index)) return false;
    *value = ochre_clamp(*value, 0, 1);
    return true;
}

static bool read_color(const material_job *job, ochre_vec3 *color, const char *key, unsigned type, unsigned index)
{
    struct aiColor4D found;
    if (aiGetMaterialColor(job->source, key, type, index, &found) != aiReturn_SUCCESS ||
        !ochre_vec3_is_finite(ochre_v3(found.r, found.g, found.b)))
        return false;
    *color = ochre_vec3_max(ochre_v3(found.r, found.g, found.b), (ochre_vec3){0});
    if (job->import->dialect.has_srgb_factors)
        *color =
            ochre_v3(ochre_srgb_to_linear(color->x), ochre_srgb_to_linear(color->y), ochre_srgb_to_linear(color->z));
    return true;
}

static void read_base_color(const material_job *job)
{
    ochre_vec3 color = {PLAIN_GREY, PLAIN_GREY, PLAIN_GREY};
    read_color(job, &color, AI_MATKEY_COLOR_DIFFUSE);
    read_color(job, &color, AI_MATKEY_BASE_COLOR);
    read_color(job, &color, "$raw.3dsMax|main|basecolor", 0, 0);
    float opacity = 1;
    read_share(job, &opacity, AI_MATKEY_OPACITY);
    /* Exporters disagree on which way this runs, and none means a material to be invisible. */
    if (opacity == 0) opacity = 1;
    job->out->desc.base_color = (ochre_color){MIN(color.x, 1), MIN(color.y, 1), MIN(color.z, 1), opacity};
    if (opacity < 1) job->out->desc.alpha_mode = OCHRE_ALPHA_BLEND;
}

/* Blender keeps it in the reflectivity, or in an MTL file in the ambient colour of a material that reflects. */
static void read_blender_metallic(const material_job *job)
{
    float model = 0;
    ochre_vec3 ambient;
    read_share(job, &job->out->desc.metallic, AI_MATKEY_REFLECTIVITY);
    material_number(job, &model, AI_MATKEY_OBJ_ILLUM);
    if ((model == 3 || model == 6) && read_color(job, &ambient, AI_MATKEY_COLOR_AMBIENT))
        job->out->desc.metallic = MIN(ambient.x, 1);
}

static void read_finish(const material_job *job)
{
    const dialect *dialect = &job->import->dialect;
    ochre_material_desc *desc = &job->out->desc;
    float shininess = 0;
    if (dialect->full_shininess > 0 && material_number(job, &shininess, AI_MATKEY_SHININESS))
        desc->roughness = 1 - sqrtf(ochre_clamp(shininess / dialect->full_shininess, 0, 1));
    if (dialect->is_from_blender) read_blender_metallic(job);
    read_share(job, &desc->roughness, AI_MATKEY_ROUGHNESS_FACTOR);
    read_share(job, &desc->metallic, AI_MATKEY_METALLIC_FACTOR);
    read_share(job, &desc->clearcoat, AI_MATKEY_CLEARCOAT_FACTOR);
    read_share(job, &desc->clearcoat_roughness, AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR);
    read_color(job, &desc->emissive, AI_MATKEY_COLOR_EMISSIVE);
    if (material_number(job, &desc->emissive_strength, AI_MATKEY_EMISSIVE_INTENSITY))
        desc->emissive_strength = MAX(desc->emissive_strength, 0);
}

/* What the meshes of a material have. */
typedef struct material_use {
    bool is_used, has_colors;
    uint32_t missing_uv_sets;
} material_use;

static void read_material(import *import, const struct aiMaterial *source, material_use use, ochre_asset_material *out)
{
    material_job job = {import, source, ~use.missing_uv_sets, out};
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    out->name = import_name(import, &name);
    out->desc = ochre_material_default();
    out->desc.double_sided = true;

    if (name.length == 0 || span_holds(span_of_string(&name), AI_DEFAULT_MATERIAL_NAME)) {
        float grey = use.has_colors ? 1 : PLAIN_GREY;
        out->desc.base_color = (ochre_color){grey, grey, grey, 1};
    } else {
        read_base_color(&job);
        read_finish(&job);
    }
    float shading = 0;
    if (import->dialect.has_unlit && material_number(&job, &shading, AI_MATKEY_SHADING_MODEL) &&
        shading == aiShadingMode_NoShading) {
        out->desc.unlit = true;
        out->desc.base_color = (ochre_color){0, 0, 0, out->desc.base_color.a};
    }
    material_read_maps(&job);
}

static bool note_uses(const import *import, material_use *uses)
{
    for (uint32_t i = 0; i < import->scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = import->scene->mMeshes[i];
        if (mesh->mMaterialIndex >= import->scene->mNumMaterials)
            return LOAD_INVALID(import->load, NULL, NULL, "a mesh has a material that does not exist");
        material_use *use = &uses[mesh->mMaterialIndex];
        use->is_used = true;
        use->has_colors = use->has_colors || mesh->mColors[0];
        for (int set = 0; set < OCHRE_UV_SETS; set++)
            use->missing_uv_sets |= (uint32_t)(mesh->mTextureCoords[set] == NULL) << set;
    }
    return true;
}

bool import_materials(import *import)
{
    uint32_t total = import->scene->mNumMaterials;
    material_use *uses = SCRATCH(import->load, NULL, material_use, total);
    import->materials = SCRATCH(import->load, NULL, uint32_t, total);
    if (!loader_ok(import->load) || !note_uses(import, uses)) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < total; i++)
        import->materials[i] = uses[i].is_used ? count++ : OCHRE_NONE;
    if (!builder_reserve_materials(import->builder, NULL, count)) return false;
    for (uint32_t i = 0; i < total && loader_ok(import->load); i++)
        if (uses[i].is_used)
            read_material(import, import->scene->mMaterials[i], uses[i],
                          &import->builder->materials[import->materials[i]]);
    return loader_ok(import->load);
}
