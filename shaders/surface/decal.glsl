// Paints one decal on a surface.
#ifndef DECAL_GLSL
#define DECAL_GLSL

#include "shared/marks.h"
#include "surface/material.glsl"

// The cosines to the decal's axis between which it fades in.
const float FADE_START = 0.1;
const float FADE_END = 0.4;

// Transposed: an offset times this is in the box.
mat3 box_axes(decal_reader one)
{
    return mat3(one.at[0].rows[0].xyz, one.at[0].rows[1].xyz, one.at[0].rows[2].xyz);
}

// `steps` lead to the neighbouring pixels, in the surface's plane.
ochre_point decal_point(decal_reader one, mat2x3 steps, vec3 normal, vec3 in_box)
{
    mat3 axes = box_axes(one);
    ochre_point point;
    point.uv = point.uv1 = in_box.xz + 0.5;
    point.uv_dx = point.uv1_dx = (steps[0] * axes).xz;
    point.uv_dy = point.uv1_dy = (steps[1] * axes).xz;
    point.normal = normal;
    point.tangent = normalize_or(axes[0] - normal * dot(normal, axes[0]), vec3(0));
    point.bitangent = normalize_or(normal * dot(normal, axes[2]) - axes[2], vec3(0));
    return point;
}

// Returns whether it left any paint. An unlit surface keeps its colour in its emission.
bool paint(decal_reader one, ochre_point point, inout ochre_surface surface)
{
    if (has_flag(surface.layer, LAYER_FIRST_PERSON) || is_ignored(surface.layer, one.at[0].ignored_layers))
        return false;
    uint material = one.at[0].material;
    vec4 color = MATERIAL.base_color * one.at[0].tint * sample_map(material, MAP_BASE_COLOR, point);
    if (has_flag(MATERIAL.flags, MATERIAL_CUTOUT)) color.a = step(MATERIAL.alpha_cutoff, color.a);
    float cover = saturate(color.a) * smoothstep(FADE_START, FADE_END, dot(point.normal, one.at[0].up));
    if (cover == 0) return false;

    bool unlit = surface.unlit || has_flag(MATERIAL.flags, MATERIAL_UNLIT);
    vec3 emissive = MATERIAL.emissive * sample_map(material, MAP_EMISSIVE, point).rgb;
    vec4 metallic_roughness = sample_map(material, MAP_METALLIC_ROUGHNESS, point);
    surface.base_color = mix(surface.base_color, unlit ? vec3(0) : color.rgb, cover);
    surface.emissive = mix(surface.emissive, unlit ? emissive + color.rgb : emissive, cover);
    surface.metallic = mix(surface.metallic, MATERIAL.metallic * metallic_roughness.b, cover);
    float roughness = MATERIAL.roughness * metallic_roughness.g;
    vec3 normal = mapped_normal(material, MAP_NORMAL, MATERIAL.normal_scale, point, roughness);
    surface.roughness = mix(surface.roughness, roughness, cover);
    surface.normal = normalize_or(mix(surface.normal, normal, cover), normal);
    return true;
}

#endif
