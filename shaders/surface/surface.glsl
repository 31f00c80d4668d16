// A surface's defaults and limits.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "surface/material_types.glsl"

// A white dielectric with an IOR of 1.5 and no lobes.
ochre_surface plain_surface(vec3 normal)
{
    ochre_surface surface;
    surface.base_color = vec3(1);
    surface.alpha = 1;
    surface.normal = normal;
    surface.metallic = 0;
    surface.roughness = 1;
    surface.occlusion = 1;
    surface.emissive = vec3(0);
    surface.unlit = false;
    surface.layered = false;
    surface.reflectance = vec3(0.04);
    surface.specular = 1;
    surface.clearcoat = 0;
    surface.clearcoat_roughness = 0;
    surface.clearcoat_normal = normal;
    surface.sheen_color = vec3(0);
    surface.sheen_roughness = 0;
    surface.iridescence = 0;
    surface.iridescence_ior = 1.3;
    surface.iridescence_thickness = 400;
    surface.anisotropy = 0;
    surface.anisotropy_direction = vec3(1, 0, 0);
    surface.diffuse_transmission = 0;
    surface.diffuse_transmission_color = vec3(1);
    surface.transmission = 0;
    surface.thickness = 0;
    surface.face_normal = normal;
    surface.bulge = 0;
    surface.shades_itself = false;
    surface.layer = 0;
    return surface;
}

// Brings what a custom shader wrote back into range.
void tidy_surface(inout ochre_surface surface)
{
    surface.normal = normalize_or(surface.normal, surface.face_normal);
    surface.alpha = saturate(surface.alpha);
    surface.metallic = saturate(surface.metallic);
    surface.roughness = saturate(surface.roughness);
    surface.occlusion = saturate(surface.occlusion);
    surface.emissive = max(surface.emissive, 0.0);
    surface.clearcoat_normal = normalize_or(surface.clearcoat_normal, surface.face_normal);
}

// Zeroes that the compiler can see remove the code of the lobes that no material has.
void drop_absent_layers(inout ochre_surface surface)
{
    if (!HAS(FEATURE_CLEARCOAT)) surface.clearcoat = 0;
    if (!HAS(FEATURE_SHEEN)) surface.sheen_color = vec3(0);
    if (!HAS(FEATURE_RARE_LOBES)) surface.iridescence = surface.anisotropy = surface.diffuse_transmission = 0;
}

bool has_lobes(ochre_surface surface)
{
    return HAS(FEATURE_LOBES) && surface.layered;
}

#endif
