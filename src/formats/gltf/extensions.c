/* The extensions that a file uses, against those that we read. */
#include "formats/gltf/json.h"

#include <string.h>

static const char *const SUPPORTED_EXTENSIONS[] = {
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_mesh_primitive_restart",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_primitive_restart",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp_json_ld", /* only metadata */
    "MSFT_texture_dds",
};

/* An extension is named after what it extends, so these tell those that change the picture from metadata, physics and
 * sound, also among extensions yet to come. */
static const char *const VISIBLE_SUBJECTS[] = {
    "material", "texture",     "light",      "technique",   "shader",  "blend",  "splat",     "voxel", "primitive",
    "outline",  "environment", "background", "compression", "quantiz", "camera", "billboard", "mtoon"};

static bool is_supported(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(SUPPORTED_EXTENSIONS); i++)
        if (strcmp(SUPPORTED_EXTENSIONS[i], extension) == 0) return true;
    return false;
}

void gltf_note_extension(gltf_reader *reader, const char *extension)
{
    if (is_supported(extension)) return;
    for (size_t i = 0; i < COUNT_OF(VISIBLE_SUBJECTS); i++)
        if (strstr(extension, VISIBLE_SUBJECTS[i]))
            loader_warn(reader->load, NULL, extension, "this extension is not supported, so the picture may differ");
}

static const char **read_texts(gltf_reader *reader, const char *key, uint32_t *count)
{
    const json_t *array = gltf_array(reader, reader->root, key, count);
    const char **texts = KEEP(reader->load, array, const char *, *count);
    for (uint32_t i = 0; texts && i < *count; i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (!text) loader_defect(reader->load, IT_IS_IGNORED, array, NULL, "item %u must be a string", i);
        texts[i] = loader_keep_text(reader->load, text ? text : "");
    }
    return texts;
}

bool gltf_read_extensions(gltf_reader *reader)
{
    ochre_contents *shown = &reader->builder->contents->shown;
    shown->extensions = read_texts(reader, "extensionsUsed", &shown->extension_count);
    for (uint32_t i = 0; shown->extensions && i < shown->extension_count; i++)
        gltf_note_extension(reader, shown->extensions[i]);
    uint32_t count;
    const char **required = read_texts(reader, "extensionsRequired", &count);
    for (uint32_t i = 0; required && i < count; i++)
        if (required[i][0] && !is_supported(required[i]))
            return LOAD_FAIL(reader->load, OCHRE_ERROR_UNSUPPORTED, NULL, "extensionsRequired", "%s is not supported",
                             required[i]);
    return loader_ok(reader->load);
}
