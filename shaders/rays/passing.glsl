// Whether a ray goes on through a surface that it has met: a hole, a blend, or for a shadow ray clear glass.
#ifndef PASSING_GLSL
#define PASSING_GLSL

#include "lighting/microfacet.glsl"
#include "rays/draws.glsl"
#include "surface/glyph_coverage.glsl"

// Glass that is smoother than this does not hide a light: shadow rays go straight through it.
const float CLEAR_ROUGHNESS = 0.2;

float chance_from(uint seed)
{
    return float(hash(seed) >> 8) * exp2(-24.0);
}

// An odd multiple keeps the seeds of a pixel's samples evenly spread, and owes nothing to that of another triangle.
float chance_at(traced_ray along, ray_hit met)
{
    uint name = hash(met.draw + hash(met.triangle));
    return float((along.flags >> RAY_SEED_SHIFT) * (name | 1) + (name >> 8) & 0xffffff) * exp2(-24.0);
}

// Both draws of a cross-fade get one number, so that they fill each other's gaps.
bool has_dissolved(placed_meshlet placed, traced_ray along)
{
    float share = dissolve_in(placed.seen, placed.draw.placement);
    float chance = has_flag(along.flags, RAY_FIRM) ? 0.5 : chance_from(along.flags);
    return share >= 0 ? chance < share : chance >= 1 + share;
}

// Only what decides it, which keeps the kernels that search small.
ochre_surface bare_surface(placed_meshlet placed, triangle shape, hit where, out ochre_point point)
{
#ifdef OCHRE_CUSTOM
    return surface_of(placed, shape, where, point);
#else
    uint material = placed.draw.material;
    point = point_of(placed, shape, where);
    point.uv_dx = point.uv_dy = point.uv1_dx = point.uv1_dy = vec2(0);
    ochre_surface surface = plain_surface(shape.normal);
    vec4 color = base_factor_at(placed.draw, point) * sample_map(material, MAP_BASE_COLOR, point);
    surface.base_color = color.rgb;
    surface.alpha = color.a;
    if (!HAS(FEATURE_TRANSMISSION) || MATERIAL.transmission == 0) return surface;
    vec4 metallic_roughness = sample_map(material, MAP_METALLIC_ROUGHNESS, point);
    surface.metallic = MATERIAL.metallic * metallic_roughness.b;
    surface.roughness = MATERIAL.roughness * metallic_roughness.g;
    surface.transmission = transmission_at(material, point);
    surface.reflectance = vec3(square((MATERIAL.ior - 1) / (MATERIAL.ior + 1)));
    surface.specular = MATERIAL.specular;
    return surface;
#endif
}

float presence_of(placed_meshlet placed, ochre_surface surface, ochre_point point)
{
    uint material = placed.draw.material;
    if (has_flag(MATERIAL.flags, MATERIAL_CUTOUT)) return surface.alpha * (1 + 1e-5) < MATERIAL.alpha_cutoff ? 0 : 1;
    if (!has_flag(MATERIAL.flags, MATERIAL_BLEND)) return 1;
    if (!HAS(FEATURE_REGIONS) || !has_flag(MATERIAL.flags, MATERIAL_GLYPHS)) return saturate(surface.alpha);
    point.uv_dx = point.uv_dy = vec2(1e-6);
    return saturate(surface.alpha) * glyph_coverage(placed.draw, point);
}

// As the scattering in lighting/scatter.glsl, were the ray not bent. `gap` is the distance from the surface before.
vec3 through_glass(uint material, ochre_surface surface, traced_ray along, vec3 normal, bool leaves, float gap)
{
    bool has_volume = MATERIAL.thickness > 0;
    if (surface.transmission == 0 || surface.roughness >= CLEAR_ROUGHNESS ||
        (has_volume && has_flag(along.flags, RAY_THIN_GLASS)))
        return vec3(0);
    float fresnel = fresnel_weight(abs(dot(normal, along.direction)));
    float entering = 1 - surface.specular * mix(largest(surface.reflectance), 1, fresnel);
    if (has_volume && leaves) return entering * exp(-MATERIAL.absorption * gap);
    return entering * surface.transmission * (1 - surface.metallic) * clamp(surface.base_color, 0.0, 1.0);
}

// The share of each colour that goes on. For a ray that passes no glass, that is all or nothing.
vec3 share_passing(traced_ray along, ray_hit met, float gap)
{
    ray_draw draw = draw_at(met.draw);
    placed_meshlet placed = place_draw(draw);
    uint material = draw.material;
    if (has_flag(MATERIAL.flags, MATERIAL_DISSOLVES) && has_dissolved(placed, along)) return vec3(1);
    bool is_firm = has_flag(along.flags, RAY_FIRM);
    if (has_flag(MATERIAL.flags, MATERIAL_ADDITIVE)) return vec3(is_firm);

    triangle shape = load_corners(placed, indices_of(draw, met.triangle));
    ochre_point point;
    ochre_surface surface = bare_surface(placed, shape, hit_on(shape, met.weights, along.direction, 0), point);
    float presence = presence_of(placed, surface, point);
    if (is_firm) return vec3(presence < 0.5);
    if (!has_flag(along.flags, RAY_SHADOW)) presence = float(presence > chance_at(along, met));
    if (!HAS(FEATURE_TRANSMISSION) || !has_flag(along.flags, RAY_SHADOW | RAY_PAST_GLASS)) return vec3(1 - presence);
    return 1 - presence +
           presence * through_glass(material, surface, along, shape.normal, is_back(met, draw.flags), gap);
}

#endif
