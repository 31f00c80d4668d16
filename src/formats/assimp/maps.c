/* The textures of materials. */
#include "formats/assimp/material.h"

#include "formats/assimp/companions.h"
#include "formats/image/texels.h"
#include "formats/load/paths.h"

#include <assimp/ObjMaterial.h>
#include <assimp/cimport.h>

typedef struct found_map {
    uint32_t image; /* or OCHRE_NONE */
    ochre_map map;
} found_map;

/* An image that is missing is reported once, and gives OCHRE_NONE. */
static uint32_t find_image(import *import, const char *path)
{
    loader *load = import->load;
    table_key key = {"texture", path, strlen(path)};
    uint32_t index = OCHRE_NONE;
    if (loader_recall(load, key, &index)) return index;

    const struct aiTexture *embedded = aiGetEmbeddedTexture(import->scene, path);
    builder_image image = {import_text(load, span_of(embedded ? embedded->mFilename.data : path))};
    if (embedded && embedded->mHeight == 0) image.bytes = (byte_span){(uint8_t *)embedded->pcData, embedded->mWidth};
    if (image.bytes.size > 0 || companion_find(load, path, PATH_IMAGE, &image.bytes)) {
        if (image.bytes.size > 0)
            index = builder_add_image(import->builder, image);
        else
            loader_defect(load, "its maps are left out", image.owner, NULL, "is empty");
    } else {
        companion_report_missing(load, path, PATH_IMAGE, "its maps are left out");
    }
    loader_remember(load, key, &index, sizeof index);
    return index;
}

static ochre_wrap wrap_of(const material_job *job, const char *key, unsigned type, unsigned index)
{
    float mode = aiTextureMapMode_Wrap;
    material_number(job, &mode, key, type, index);
    if (mode == aiTextureMapMode_Mirror) return OCHRE_WRAP_MIRROR;
    return mode == aiTextureMapMode_Wrap ? OCHRE_WRAP_REPEAT : OCHRE_WRAP_CLAMP;
}

/* Other programs write an FBX texture's angle in degrees. Blender writes the inverse of its own mapping, in radians. */
static map_statement take_transform(const import *import, const char *path, struct aiUVTransform given)
{
    const dialect *dialect = &import->dialect;
    map_statement statement = {
        path, {given.mScaling.x, given.mScaling.y}, {given.mTranslation.x, given.mTranslation.y}};
    if (!dialect->is_fbx && given.mRotation != 0)
        loader_warn(import->load, NULL, NULL, "its textures' rotation is ignored");
    if (!dialect->is_fbx) return statement;
    statement.rotation = dialect->is_from_blender ? -given.mRotation : ochre_radians(given.mRotation);
    ochre_vec2 inverse = {1 / statement.scale.x, 1 / statement.scale.y};
    if (dialect->is_from_blender && isfinite(inverse.x + inverse.y)) statement.scale = inverse;
    return statement;
}

/* V is reversed before the transform, and again after it. */
static ochre_uv_transform transform_of(map_statement statement)
{
    ochre_vec2 offset = {statement.offset.x - statement.scale.y * sinf(statement.rotation),
                         1 - statement.scale.y * cosf(statement.rotation) - statement.offset.y};
    return (ochre_uv_transform){offset, statement.rotation, statement.scale};
}

/* Its path is null if the material has no such texture. */
static map_statement statement_of(const material_job *job, enum aiTextureType type, struct aiString *path)
{
    const dialect *dialect = &job->import->dialect;
    if (dialect->texture) return (map_statement){type == aiTextureType_DIFFUSE ? dialect->texture : NULL, {1, 1}};
    if (aiGetMaterialString(job->source, AI_MATKEY_TEXTURE(type, 0), path) != aiReturn_SUCCESS || !path->data[0])
        return (map_statement){0};
    if (dialect->maps) {
        uint32_t index = import_index(path, dialect->map_count);
        return index == OCHRE_NONE ? (map_statement){0} : dialect->maps[index];
    }
    float transform[] = {0, 0, 1, 1, 0};
    aiGetMaterialFloatArray(job->source, AI_MATKEY_UVTRANSFORM(type, 0), transform, &(unsigned){COUNT_OF(transform)});
    if (!make_finite(transform, COUNT_OF(transform))) return (map_statement){path->data, {1, 1}};
    return take_transform(
        job->import, path->data,
        (struct aiUVTransform){{transform[0], transform[1]}, {transform[2], transform[3]}, transform[4]});
}

static found_map find_map(const material_job *job, enum aiTextureType type)
{
    struct aiString path;
    map_statement statement = statement_of(job, type, &path);
    if (!statement.path) return (found_map){OCHRE_NONE};
    float set = 0;
    material_number(job, &set, AI_MATKEY_UVWSRC(type, 0));
    /* For COLLADA, assimp guesses the set from a digit in its name. */
    bool has_set = set >= 0 && set < OCHRE_UV_SETS && job->uv_sets >> (int)set & 1;
    ochre_map map = {
        .uv_set = has_set ? (uint32_t)set : 0,
        .wrap_u = wrap_of(job, AI_MATKEY_MAPPINGMODE_U(type, 0)),
        .wrap_v = wrap_of(job, AI_MATKEY_MAPPINGMODE_V(type, 0)),
        .transform = transform_of(statement),
    };
    return (found_map){find_image(job->import, statement.path), map};
}

static found_map find_either(const material_job *job, enum aiTextureType first, enum aiTextureType second)
{
    found_map found = find_map(job, first);
    return found.image == OCHRE_NONE ? find_map(job, second) : found;
}

static bool set_map(const material_job *job, ochre_map_slot slot, found_map found)
{
    if (found.image == OCHRE_NONE) return false;
    job->out->images[slot] = found.image;
    job->out->desc.maps[slot] = found.map;
    return true;
}

/* It lies as the first does. */
static found_map mix(const material_job *job, mix_kind kind, found_map first, found_map second)
{
    found_map mixed = first.image == OCHRE_NONE ? second : first;
    if (mixed.image != OCHRE_NONE)
        mixed.image = builder_mix_images(job->import->builder, (image_mix){kind, {first.image, second.image}});
    return mixed;
}

static void read_color_maps(const material_job *job)
{
    ochre_material_desc *desc = &job->out->desc;
    found_map color = find_either(job, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    if (set_map(job, OCHRE_MAP_BASE_COLOR, color)) desc->base_color = (ochre_color){1, 1, 1, desc->base_color.a};
    found_map opacity = find_map(job, aiTextureType_OPACITY);
    if (opacity.image != OCHRE_NONE && set_map(job, OCHRE_MAP_BASE_COLOR, mix(job, MIX_COLOR_OPACITY, color, opacity)))
        desc->alpha_mode = OCHRE_ALPHA_BLEND;
    if (set_map(job, OCHRE_MAP_EMISSIVE, find_either(job, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE)))
        desc->emissive = ochre_v3(1, 1, 1);
}

static void read_finish_maps(const material_job *job)
{
    bool is_from_blender = job->import->dialect.is_from_blender;
    found_map metallic = find_map(job, aiTextureType_METALNESS);
    if (metallic.image == OCHRE_NONE && is_from_blender) metallic = find_map(job, aiTextureType_REFLECTION);
    found_map roughness = find_either(job, aiTextureType_MAYA_SPECULAR_ROUGHNESS, aiTextureType_DIFFUSE_ROUGHNESS);
    mix_kind kind = MIX_ROUGHNESS_METALLIC;
    if (roughness.image == OCHRE_NONE) {
        roughness = find_map(job, aiTextureType_SHININESS);
        if (roughness.image != OCHRE_NONE && !is_from_blender) kind = MIX_GLOSSINESS_METALLIC;
    }
    set_map(job, OCHRE_MAP_METALLIC_ROUGHNESS, mix(job, kind, roughness, metallic));
    if (roughness.image != OCHRE_NONE) job->out->desc.roughness = 1;
    if (metallic.image != OCHRE_NONE) job->out->desc.metallic = 1;
}

/* Each of these places holds normals in some files, and heights in others. */
static void read_normal_map(const material_job *job)
{
    static const enum aiTextureType TYPES[] = {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS,
                                               aiTextureType_HEIGHT};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (!set_map(job, OCHRE_MAP_NORMAL, mix(job, MIX_BUMP, find_map(job, TYPES[i]), (found_map){OCHRE_NONE})))
            continue;
        material_number(job, &job->out->desc.normal_scale, AI_MATKEY_OBJ_BUMPMULT(TYPES[i], 0));
        return;
    }
}

void material_read_maps(const material_job *job)
{
    read_color_maps(job);
    read_finish_maps(job);
    read_normal_map(job);
    set_map(job, OCHRE_MAP_OCCLUSION, find_map(job, aiTextureType_AMBIENT_OCCLUSION));
}

/* Whether few of the texels that show are faint, as at the edges of a leaf. */
static bool is_a_mask(const ochre_image *image)
{
    enum {
        MARGIN = 16,
        SOLID_FOR_EACH_FAINT = 4,
    };
    if (!format_is_integer_rgba(image->format)) return false;
    size_t count = (size_t)image->width * image->height;
    size_t faint = 0;
    size_t solid = 0;
    for (size_t i = 0; i < count; i += count / 65536 | 1) {
        uint8_t alpha = image_byte(image, 4 * i + 3);
        solid += alpha > UINT8_MAX - MARGIN;
        faint += alpha >= MARGIN && alpha <= UINT8_MAX - MARGIN;
    }
    return faint * SOLID_FOR_EACH_FAINT <= solid;
}

/* These formats do not say whether a map of opacity blends or cuts, and only a cutout has depth. */
void import_settle_alpha(import *import)
{
    const asset_builder *builder = import->builder;
    for (uint32_t i = 0; i < builder->contents->shown.material_count; i++) {
        ochre_material_desc *desc = &builder->materials[i].desc;
        uint32_t image = builder->materials[i].images[OCHRE_MAP_BASE_COLOR];
        if (desc->alpha_mode != OCHRE_ALPHA_BLEND || desc->base_color.a < 1) continue;
        if (image == OCHRE_NONE)
            desc->alpha_mode = OCHRE_ALPHA_OPAQUE;
        else if (is_a_mask(&builder->asset->images[image]))
            desc->alpha_mode = OCHRE_ALPHA_CUTOUT;
    }
}
