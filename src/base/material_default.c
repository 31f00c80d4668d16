/* Here, and not with the GPU's materials, because file readers start from it too. */
#include "base/stamps.h"

#include <ochre/material.h>

#include <math.h>

ochre_material_desc ochre_material_default(void)
{
    ochre_material_desc desc = {
        .base_color = {1, 1, 1, 1},
        .roughness = 0.6f,
        .emissive_strength = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5f,
        .ior = 1.5f,
        .specular = 1,
        .specular_color = {1, 1, 1},
        .clearcoat_normal_scale = 1,
        .iridescence_ior = 1.3f,
        .iridescence_thickness_min = 100,
        .iridescence_thickness = 400,
        .attenuation_color = {1, 1, 1},
        .attenuation_distance = INFINITY,
        .diffuse_transmission_color = {1, 1, 1},
        .fur_length = 0.05f,
        .outline_color = {1, 1, 1, 1},
        .uv_transform.scale = {1, 1},
        .stamp = STAMP_MATERIAL,
    };
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++)
        desc.maps[slot].transform.scale = (ochre_vec2){1, 1};
    return desc;
}
