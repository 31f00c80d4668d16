#include "support/gltf.h"

#define TEXTURED ",'textures':[{'source':0}],'images':[{'bufferView':1}]"

static const ochre_asset_material *read_material(test_gltf *file, const char *members)
{
    ADD_TRIANGLE(file);
    test_gltf_texel(file, 10, 20, 30, 200);
    assert_ok(test_gltf_read(file, members));
    return &file->contents->materials[file->contents->parts[0].material];
}

#define READ_MATERIAL(file, members) read_material(file, ONE_PRIMITIVE("", ",'material':0") "," members)

static void no_material_is_rough_white_metal(void **state)
{
    const ochre_material_desc *desc = &read_material(*state, ONE_PRIMITIVE("", ""))->desc;
    assert_xyz(ochre_v3(desc->base_color.g, desc->metallic, desc->roughness), 1, 1, 1);
}

static void every_extension_reaches_its_field(void **state)
{
    const ochre_material_desc *desc =
        &READ_MATERIAL(
             *state,
             "'materials':[{'alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true,'emissiveFactor':[0.1,0.2,0.3],"
             "'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.75],'metallicFactor':0,'roughnessFactor':1.5},'"
             "extensions':{"
             "'KHR_materials_emissive_strength':{'emissiveStrength':8},'KHR_materials_ior':{'ior':1.33},"
             "'KHR_materials_specular':{'specularFactor':0.4,'specularColorFactor':[2,0.5,0]},"
             "'KHR_materials_clearcoat':{'clearcoatFactor':0.5,'clearcoatRoughnessFactor':0.6},"
             "'KHR_materials_sheen':{'sheenColorFactor':[0.3,0.4,0.5],'sheenRoughnessFactor':0.7},"
             "'KHR_materials_iridescence':{'iridescenceFactor':0.8,'iridescenceIor':1.8,"
             "'iridescenceThicknessMinimum':200,'iridescenceThicknessMaximum':600},"
             "'KHR_materials_anisotropy':{'anisotropyStrength':0.9,'anisotropyRotation':-2},"
             "'KHR_materials_transmission':{'transmissionFactor':0.15},'KHR_materials_dispersion':{'dispersion':3},"
             "'KHR_materials_volume':{'thicknessFactor':4,'attenuationDistance':5,'attenuationColor':[0.6,0.7,0.8]},"
             "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.35,'diffuseTransmissionColorFactor':["
             "0,1,0.5]},"
             "'VENDOR_unknown':{'a':1}}}]")
             ->desc;
    assert_true(desc->alpha_mode == OCHRE_ALPHA_CUTOUT && desc->double_sided);
    assert_xyz(ochre_v3(desc->base_color.a, desc->metallic, desc->roughness), 0.75f, 0, 1);
    assert_xyz(ochre_v3(desc->alpha_cutoff, desc->emissive_strength, desc->ior), 0.25f, 8, 1.33f);
    assert_xyz(ochre_v3(desc->specular, desc->clearcoat, desc->clearcoat_roughness), 0.4f, 0.5f, 0.6f);
    assert_xyz(ochre_v3(desc->sheen_roughness, desc->iridescence, desc->iridescence_ior), 0.7f, 0.8f, 1.8f);
    assert_xyz(ochre_v3(desc->iridescence_thickness_min, desc->iridescence_thickness, desc->anisotropy), 200, 600,
               0.9f);
    assert_xyz(ochre_v3(desc->anisotropy_rotation, desc->transmission, desc->dispersion), -2, 0.15f, 3);
    assert_xyz(ochre_v3(desc->thickness, desc->attenuation_distance, desc->diffuse_transmission), 4, 5, 0.35f);
    assert_xyz(desc->emissive, 0.1f, 0.2f, 0.3f);
    assert_xyz(desc->specular_color, 2, 0.5f, 0);
    assert_xyz(desc->sheen_color, 0.3f, 0.4f, 0.5f);
    assert_xyz(desc->attenuation_color, 0.6f, 0.7f, 0.8f);
    assert_xyz(desc->diffuse_transmission_color, 0, 1, 0.5f);
}

static void each_map_has_its_own_uv_set_transform_and_sampler(void **state)
{
    const ochre_asset_material *material = READ_MATERIAL(
        *state,
        "'materials':[{'normalTexture':{'index':0,'scale':2,'texCoord':0,'extensions':{'KHR_texture_transform':"
        "{'offset':[0.5,0.25],'rotation':1,'scale':[2,3],'texCoord':1}}},'occlusionTexture':{'index':1,'strength':0.5}}"
        "],"
        "'textures':[{'source':0,'sampler':0},{'source':0}],'images':[{'bufferView':1,'mimeType':'image/jpeg'}],"
        "'samplers':[{'magFilter':9728,'minFilter':9729,'wrapS':33648,'wrapT':33071}]");
    const ochre_map *normal = &material->desc.maps[OCHRE_MAP_NORMAL];
    const ochre_map *occlusion = &material->desc.maps[OCHRE_MAP_OCCLUSION];
    assert_xyz(ochre_v3(normal->transform.offset.y, normal->transform.rotation, normal->transform.scale.y), 0.25f, 1,
               3);
    assert_true(normal->uv_set == 1 && normal->filter == OCHRE_FILTER_NEAREST && normal->no_mips);
    assert_int_equal(normal->min_filter, OCHRE_MIN_FILTER_LINEAR);
    assert_true(normal->wrap_u == OCHRE_WRAP_MIRROR && normal->wrap_v == OCHRE_WRAP_CLAMP);
    assert_true(occlusion->uv_set == 0 && occlusion->wrap_u == OCHRE_WRAP_REPEAT && !occlusion->no_mips);
    assert_xyz(ochre_v3(occlusion->transform.scale.x, material->desc.normal_scale, material->desc.occlusion_strength),
               1, 2, 0.5f);
    assert_int_equal(material->images[OCHRE_MAP_BASE_COLOR], OCHRE_NONE);
}

static void every_map_of_a_material_and_its_variants_has_its_uv_set(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    test_gltf_texel(file, 0, 0, 0, 0);
    for (int i = 1; i <= 4; i++)
        ADD_FLOATS(file, "VEC2", (float)i, 0, 0, 0, 0, 0);
    assert_ok(test_gltf_read(
        file,
        ONE_PRIMITIVE(
            ",'TEXCOORD_0':1,'TEXCOORD_2':1,'TEXCOORD_3':1,'TEXCOORD_7':2,'TEXCOORD_11':3,'TEXCOORD_12':4",
            ",'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}")
            TEXTURED ",'extensions':{'KHR_materials_variants':{'variants':[{}]}},'materials':["
                     "{'emissiveTexture':{'index':0,'texCoord':2},'occlusionTexture':{'index':0,'texCoord':11},'"
                     "normalTexture':{'index':0}},"
                     "{'emissiveTexture':{'index':0,'texCoord':7},'occlusionTexture':{'index':0,'texCoord':12}}]"));
    const ochre_geometry *geometry = ochre_asset_geometry(file->asset, 0);
    for (int i = 0; i < 2; i++) {
        const ochre_map *maps = file->contents->materials[i].desc.maps;
        assert_near(geometry->uvs[maps[OCHRE_MAP_EMISSIVE].uv_set][0].x, 1 + i, 0);
        assert_near(geometry->uvs[maps[OCHRE_MAP_OCCLUSION].uv_set][0].x, 3 + i, 0);
    }
    assert_null(geometry->uvs[3]);
    assert_int_equal(file->host.warnings, 0);
}

static void a_mask_that_cuts_nothing_is_opaque(void **state)
{
    const ochre_asset_material *material = READ_MATERIAL(*state, "'materials':[{'alphaMode':'MASK','alphaCutoff':0}]");
    assert_int_equal(material->desc.alpha_mode, OCHRE_ALPHA_OPAQUE);
}

static void specular_glossiness_keeps_its_reflectance_and_its_map(void **state)
{
    test_gltf *file = *state;
    const ochre_asset_material *material =
        READ_MATERIAL(file, "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},'extensions':{'KHR_"
                            "materials_pbrSpecularGlossiness':"
                            "{'diffuseFactor':[0.5,0,0,1],'specularFactor':[0.2,0.3,0.4],'glossinessFactor':0.5,'"
                            "specularGlossinessTexture':{'index':0}}}}]" TEXTURED);
    const ochre_material_desc *desc = &material->desc;
    assert_xyz(ochre_v3(desc->base_color.r, desc->metallic, desc->roughness), 0.5f, 0, 1);
    assert_near(pow((desc->ior - 1.0) / (desc->ior + 1.0), 2) * desc->specular_color.y, 0.3, 0.5 / 255);
    assert_int_equal(material->images[OCHRE_MAP_BASE_COLOR], OCHRE_NONE);
    assert_int_equal(material->images[OCHRE_MAP_SPECULAR_COLOR], 0);
    const uint8_t *texel = ochre_asset_image(file->asset, material->images[OCHRE_MAP_METALLIC_ROUGHNESS])->pixels;
    assert_int_equal(texel[1], 255 - 200 / 2);
}

static void an_unlit_material_ignores_its_fallback(void **state)
{
    test_gltf *file = *state;
    const ochre_asset_material *material =
        READ_MATERIAL(file, "'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0},'extensions':{'KHR_"
                            "materials_unlit':{}}}]" TEXTURED);
    assert_true(material->desc.unlit);
    assert_xyz(material->desc.emissive, 0, 0, 0);
    assert_null(ochre_asset_image(file->asset, 0));
}

static void a_basis_texture_uses_its_fallback(void **state)
{
    test_gltf *file = *state;
    const ochre_asset_material *material = READ_MATERIAL(
        file, "'materials':[{'emissiveTexture':{'index':0}}],'images':[{'uri':'absent.ktx2'},{'bufferView':1}],"
              "'textures':[{'source':1,'extensions':{'KHR_texture_basisu':{'source':0}}}]");
    assert_int_equal(material->images[OCHRE_MAP_EMISSIVE], 1);
    assert_memory_equal(ochre_asset_image(file->asset, 1)->pixels, ((uint8_t[]){10, 20, 30, 200}), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(no_material_is_rough_white_metal),
        gltf_test(every_extension_reaches_its_field),
        gltf_test(each_map_has_its_own_uv_set_transform_and_sampler),
        gltf_test(every_map_of_a_material_and_its_variants_has_its_uv_set),
        gltf_test(a_mask_that_cuts_nothing_is_opaque),
        gltf_test(specular_glossiness_keeps_its_reflectance_and_its_map),
        gltf_test(an_unlit_material_ignores_its_fallback),
        gltf_test(a_basis_texture_uses_its_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
