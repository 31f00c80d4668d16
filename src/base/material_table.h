/* The fields, maps and lobes of a material. Defaults, checks, the GPU's record, the choice of kernels, glTF's names and
 * animation pointers, and the colour spaces of a model's textures all follow from these tables. */
#pragma once

#include <ochre/material.h>

#include <float.h>
#include <math.h>

/* clang-format off */

#define GLTF_CORE(name) "pbrMetallicRoughness." name
#define GLTF_KHR(name) "extensions.KHR_materials_" name

/* What a material may have beyond metal and roughness.
 *     LOBE(name, the FEATURE_ bit that compiles it in, the field of ochre_surface by which a shader turns it on) */
#define MATERIAL_LOBES(LOBE) \
    LOBE(REFLECTANCE,          0,                   "reflectance") \
    LOBE(SPECULAR,             0,                   "specular") \
    LOBE(CLEARCOAT,            FEATURE_CLEARCOAT,   "clearcoat") \
    LOBE(SHEEN,                FEATURE_SHEEN,       "sheen_color") \
    LOBE(IRIDESCENCE,          FEATURE_RARE_LOBES, "iridescence") \
    LOBE(ANISOTROPY,           FEATURE_RARE_LOBES, "anisotropy") \
    LOBE(DIFFUSE_TRANSMISSION, FEATURE_RARE_LOBES, "diffuse_transmission") \
    LOBE(TRANSMISSION,         0,                   "transmission")

/* Every field of ochre_material_desc, in its order; material_table.c does not compile while one is missing.
 *     FACTOR(name, least, most, lobe, record, glTF path, default)   a field that is made of floats
 *     OTHER(name, default)                                          any other, which code of its own checks and uses
 * A factor is refused if it is negative while `least` is not, or if it is not finite while `most` is. A file's value is
 * clamped to the range. `lobe` is the one that any value but the default turns on. COPIED factors go, clamped, into the
 * field of that name in material_record, and material_describe works out what DERIVED ones give. */
#define MATERIAL_FIELDS(FACTOR, OTHER) \
    OTHER(struct_size, sizeof(ochre_material_desc)) \
    FACTOR(base_color, 0, 1, NONE, DERIVED, GLTF_CORE("baseColorFactor"), {1, 1, 1, 1}) \
    FACTOR(metallic, 0, 1, NONE, COPIED, GLTF_CORE("metallicFactor"), 0) \
    FACTOR(roughness, 0, 1, NONE, COPIED, GLTF_CORE("roughnessFactor"), 0.6f) \
    FACTOR(emissive, 0, FLT_MAX, NONE, DERIVED, "emissiveFactor", {0, 0, 0}) \
    FACTOR(emissive_strength, 0, FLT_MAX, NONE, DERIVED, GLTF_KHR("emissive_strength.emissiveStrength"), 1) \
    FACTOR(normal_scale, -FLT_MAX, FLT_MAX, NONE, COPIED, "normalTexture.scale", 1) \
    FACTOR(occlusion_strength, 0, 1, NONE, COPIED, "occlusionTexture.strength", 1) \
    OTHER(alpha_mode, OCHRE_ALPHA_OPAQUE) \
    FACTOR(alpha_cutoff, 0, FLT_MAX, NONE, COPIED, "alphaCutoff", 0.5f) \
    OTHER(double_sided, false) \
    OTHER(unlit, false) \
    OTHER(no_shadow, false) \
    OTHER(no_depth_test, false) \
    OTHER(no_depth_write, false) \
    FACTOR(ior, 1, FLT_MAX, REFLECTANCE, DERIVED, GLTF_KHR("ior.ior"), 1.5f) \
    FACTOR(specular, 0, 1, SPECULAR, COPIED, GLTF_KHR("specular.specularFactor"), 1) \
    FACTOR(specular_color, 0, FLT_MAX, REFLECTANCE, COPIED, GLTF_KHR("specular.specularColorFactor"), {1, 1, 1}) \
    FACTOR(clearcoat, 0, 1, CLEARCOAT, COPIED, GLTF_KHR("clearcoat.clearcoatFactor"), 0) \
    FACTOR(clearcoat_roughness, 0, 1, NONE, COPIED, GLTF_KHR("clearcoat.clearcoatRoughnessFactor"), 0) \
    FACTOR(clearcoat_normal_scale, -FLT_MAX, FLT_MAX, NONE, COPIED, \
           GLTF_KHR("clearcoat.clearcoatNormalTexture.scale"), 1) \
    FACTOR(sheen_color, 0, 1, SHEEN, COPIED, GLTF_KHR("sheen.sheenColorFactor"), {0, 0, 0}) \
    FACTOR(sheen_roughness, 0, 1, NONE, COPIED, GLTF_KHR("sheen.sheenRoughnessFactor"), 0) \
    FACTOR(iridescence, 0, 1, IRIDESCENCE, COPIED, GLTF_KHR("iridescence.iridescenceFactor"), 0) \
    FACTOR(iridescence_ior, 1, FLT_MAX, NONE, COPIED, GLTF_KHR("iridescence.iridescenceIor"), 1.3f) \
    FACTOR(iridescence_thickness_min, 0, FLT_MAX, NONE, DERIVED, \
           GLTF_KHR("iridescence.iridescenceThicknessMinimum"), 100) \
    FACTOR(iridescence_thickness, 0, FLT_MAX, NONE, DERIVED, GLTF_KHR("iridescence.iridescenceThicknessMaximum"), 400) \
    FACTOR(anisotropy, 0, 1, ANISOTROPY, COPIED, GLTF_KHR("anisotropy.anisotropyStrength"), 0) \
    FACTOR(anisotropy_rotation, -FLT_MAX, FLT_MAX, NONE, DERIVED, GLTF_KHR("anisotropy.anisotropyRotation"), 0) \
    FACTOR(transmission, 0, 1, TRANSMISSION, DERIVED, GLTF_KHR("transmission.transmissionFactor"), 0) \
    FACTOR(thickness, 0, FLT_MAX, NONE, COPIED, GLTF_KHR("volume.thicknessFactor"), 0) \
    FACTOR(attenuation_color, 0, 1, NONE, DERIVED, GLTF_KHR("volume.attenuationColor"), {1, 1, 1}) \
    FACTOR(attenuation_distance, FLT_MIN, INFINITY, NONE, DERIVED, GLTF_KHR("volume.attenuationDistance"), INFINITY) \
    FACTOR(dispersion, 0, FLT_MAX, NONE, COPIED, GLTF_KHR("dispersion.dispersion"), 0) \
    FACTOR(diffuse_transmission, 0, 1, DIFFUSE_TRANSMISSION, COPIED, \
           GLTF_KHR("diffuse_transmission.diffuseTransmissionFactor"), 0) \
    FACTOR(diffuse_transmission_color, 0, 1, NONE, COPIED, \
           GLTF_KHR("diffuse_transmission.diffuseTransmissionColorFactor"), {1, 1, 1}) \
    FACTOR(subsurface, 0, 1, DIFFUSE_TRANSMISSION, COPIED, NULL, 0) \
    OTHER(fur_shells, 0) \
    FACTOR(fur_length, 0, FLT_MAX, NONE, DERIVED, NULL, 0.05f) \
    OTHER(stencil_test, OCHRE_STENCIL_ALWAYS) \
    OTHER(stencil_reference, 0) \
    OTHER(stencil_write, false) \
    OTHER(stencil_value, 0) \
    FACTOR(outline_width, 0, OCHRE_MAX_OUTLINE_WIDTH, NONE, COPIED, NULL, 0) \
    FACTOR(outline_color, 0, FLT_MAX, NONE, DERIVED, NULL, {1, 1, 1, 1}) \
    FACTOR(xray_color, 0, FLT_MAX, NONE, DERIVED, NULL, {0, 0, 0, 0}) \
    FACTOR(vertex_bound, 0, FLT_MAX, NONE, DERIVED, NULL, 0) \
    OTHER(shader, {0}) \
    OTHER(uniforms, {0}) \
    OTHER(maps, {MATERIAL_MAPS(EMPTY_MAP)}) \
    FACTOR(uv_transform, -FLT_MAX, FLT_MAX, NONE, DERIVED, NULL, {.scale = {1, 1}}) \
    OTHER(reserved, {0})

/* Every ochre_map_slot.
 *     MAP(name, what its image holds, the lobe that it turns on by itself, glTF path) */
#define MATERIAL_MAPS(MAP) \
    MAP(BASE_COLOR, SRGB, NONE, GLTF_CORE("baseColorTexture")) \
    MAP(METALLIC_ROUGHNESS, LINEAR, NONE, GLTF_CORE("metallicRoughnessTexture")) \
    MAP(NORMAL, NORMALS, NONE, "normalTexture") \
    MAP(OCCLUSION, LINEAR, NONE, "occlusionTexture") \
    MAP(EMISSIVE, SRGB, NONE, "emissiveTexture") \
    MAP(SPECULAR, ALPHA, SPECULAR, GLTF_KHR("specular.specularTexture")) \
    MAP(SPECULAR_COLOR, SRGB, REFLECTANCE, GLTF_KHR("specular.specularColorTexture")) \
    MAP(CLEARCOAT, LINEAR, NONE, GLTF_KHR("clearcoat.clearcoatTexture")) \
    MAP(CLEARCOAT_ROUGHNESS, LINEAR, NONE, GLTF_KHR("clearcoat.clearcoatRoughnessTexture")) \
    MAP(CLEARCOAT_NORMAL, NORMALS, NONE, GLTF_KHR("clearcoat.clearcoatNormalTexture")) \
    MAP(SHEEN_COLOR, SRGB, NONE, GLTF_KHR("sheen.sheenColorTexture")) \
    MAP(SHEEN_ROUGHNESS, ALPHA, NONE, GLTF_KHR("sheen.sheenRoughnessTexture")) \
    MAP(IRIDESCENCE, LINEAR, NONE, GLTF_KHR("iridescence.iridescenceTexture")) \
    MAP(IRIDESCENCE_THICKNESS, LINEAR, NONE, GLTF_KHR("iridescence.iridescenceThicknessTexture")) \
    MAP(ANISOTROPY, LINEAR, NONE, GLTF_KHR("anisotropy.anisotropyTexture")) \
    MAP(TRANSMISSION, LINEAR, NONE, GLTF_KHR("transmission.transmissionTexture")) \
    MAP(THICKNESS, LINEAR, NONE, GLTF_KHR("volume.thicknessTexture")) \
    MAP(DIFFUSE_TRANSMISSION, ALPHA, NONE, GLTF_KHR("diffuse_transmission.diffuseTransmissionTexture")) \
    MAP(DIFFUSE_TRANSMISSION_COLOR, SRGB, NONE, GLTF_KHR("diffuse_transmission.diffuseTransmissionColorTexture")) \
    MAP(FUR, LINEAR, NONE, NULL) \
    MAP(SHADER, LINEAR, NONE, NULL) \
    MAP(SHADER + 1, LINEAR, NONE, NULL) \
    MAP(SHADER + 2, LINEAR, NONE, NULL) \
    MAP(SHADER + 3, LINEAR, NONE, NULL) \
    MAP(SHADER + 4, LINEAR, NONE, NULL) \
    MAP(SHADER + 5, LINEAR, NONE, NULL) \
    MAP(SHADER + 6, LINEAR, NONE, NULL) \
    MAP(SHADER + 7, LINEAR, NONE, NULL)

#define EMPTY_MAP(name, ...) [OCHRE_MAP_##name] = {.transform.scale = {1, 1}},
#define IGNORE_ROW(...)
#define LOBE_NAME(name, ...) LOBE_##name,

/* clang-format on */

typedef enum material_lobe {
    LOBE_NONE,
    MATERIAL_LOBES(LOBE_NAME)
} material_lobe;

typedef enum map_content {
    MAP_HOLDS_LINEAR,
    MAP_HOLDS_SRGB,
    MAP_HOLDS_ALPHA, /* nothing else is read, so it may be packed with a colour */
    MAP_HOLDS_NORMALS,
} map_content;

map_content material_map_content(ochre_map_slot slot);

/* Returns the name of the first factor with a value that is refused, and gives that value. Null if there is none. */
const char *material_bad_factor(const ochre_material_desc *desc, float *value);

/* A bit, 1 << lobe, for each lobe that is on. `map_mask` has a bit for each slot that has a texture. */
uint32_t material_lobes(const ochre_material_desc *desc, uint32_t map_mask);
