// Shades one transparent fragment.
#ifndef SHADED_FRAGMENT_GLSL
#define SHADED_FRAGMENT_GLSL

#include "lighting/lighting.glsl"
#include "live/cells.glsl"
#include "surface/glyph_coverage.glsl"
#include "surface/material.glsl"

struct shaded_fragment {
    vec3 light;      // exposed, and times alpha
    float coverage;  // how much of the straight view it takes away
    vec3 refracted;  // how much of the bent view it lets through
    vec3 exit;       // from where that view enters it to where it leaves
    float spread;    // the angle within which roughness scatters half of that view, along one axis
    float roundness; // 0 for a slab, which gives the view its direction back, and 1 for a ball
    float dispersion;
    float distance; // along the view's axis
};

void refract_through(uint material, ochre_surface surface, ochre_point point, inout shaded_fragment result)
{
    // An IOR of zero is glTF's way of writing infinity.
    float inverse_ior = MATERIAL.ior >= 1 ? 1 / MATERIAL.ior : 0;
    // A volume bends and absorbs once, where the view goes in.
    float thickness = point.front_facing ? surface.thickness : 0;
    result.exit = refract(-point.to_eye, surface.normal, inverse_ior) * thickness;
    result.refracted *= exp(-MATERIAL.absorption * thickness);
    result.roundness = saturate(thickness * point.curvature / 2);
    // Half of GGX's slopes are below alpha over root 3. A thin wall scatters as a mirror does, by twice the slope, and
    // each of a volume's two faces by ior - 1 times it.
    float excess = 1 / max(inverse_ior, 0.1) - 1;
    float turn = surface.thickness == 0 ? 2 * saturate(2 * excess) : point.front_facing ? sqrt(2.0) * excess : 0;
    result.spread = turn * square(surface.roughness) / sqrt(3.0);
    // The IOR's half spread over the spectrum is (ior - 1) * dispersion / 40, and the bend goes as 1 - 1 / ior.
    result.dispersion = MATERIAL.dispersion * inverse_ior / 40;
}

live_light live_light_through(shading_point at, ochre_surface surface)
{
    if (!HAS(FEATURE_LIVE)) return NO_LIVE_LIGHT;
    int level = level_at(at.position);
    vec3 site = transparent_site(at.position, surface.face_normal, at.to_eye, level);
    vec4 own = cached_light(NO_SLOT, site, surface.face_normal, level - 1);
    vec4 light = smoothed_light(own, site, surface.normal, level);
    return live_light(light, light, vec3(1), vec3(1));
}

shaded_fragment shade_fragment(uint id, view seen, ivec3 pixel)
{
    ochre_point point;
    ochre_surface surface = visible_surface(id, seen, vec2(pixel.xy) + 0.5, point);
    uint material = visible_material(id);
    uint flags = MATERIAL.flags;
    float alpha = has_flag(flags, MATERIAL_BLEND | MATERIAL_ADDITIVE) ? saturate(surface.alpha) : 1;
    if (HAS(FEATURE_REGIONS) && has_flag(flags, MATERIAL_GLYPHS))
        alpha *= glyph_coverage(frame.visible.at[id >> MESHLET_TRIANGLE_BITS], point);

    shading_point at =
        shading_point(pixel, point.inner_position + seen.offset, dot(point.inner_position, seen.forward), point.to_eye);
    bsdf_terms bsdf = prepare_bsdf(surface, at.to_eye);
    vec3 light = shade(surface, bsdf, at, frame.sun_count, live_light_through(at, surface));
#ifdef OCHRE_HAS_FINISH
    ochre_finish_color(point, surface, light);
#endif
    shaded_fragment result =
        shaded_fragment(storable(light * frame.exposure) * alpha, has_flag(flags, MATERIAL_ADDITIVE) ? 0 : alpha,
                        vec3(0), vec3(0), 0, 0, 0, at.distance);
    if (has_lobes(surface) && surface.transmission > 0) {
        result.refracted = bsdf.refracted * result.coverage;
        refract_through(material, surface, point, result);
    }
    // What shows through the fragment has all of its own air already, so only the rest takes that air's light.
    if (HAS(FEATURE_AIR)) {
        scattering air = air_before(seen, at.position, at.to_eye);
        air.light *= frame.exposure * max(result.coverage - result.refracted, 0);
        result.light = storable(seen_through(air, result.light));
    }
    return result;
}

// For a fragment that covers only a share of its pixel's samples.
void thin_out(inout shaded_fragment one, float share)
{
    one.light *= share;
    one.coverage *= share;
    one.refracted *= share;
}

// Without an order, fragments are mixed as gases would be: each colour weighs as its optical depth (after Bavoil and
// Myers, 2008). The sums are in fixed point, so that their order does not matter either.
const float WEIGHT_UNIT = 4096;
const float MAX_WEIGHED_LIGHT = 1024;

uvec4 weigh_fragment(shaded_fragment one)
{
    float opacity = clamp(one.coverage - dot(one.refracted, vec3(1.0 / 3)), 0.0, 0.999);
    float depth = -log(1 - opacity);
    vec3 weighed = min(one.light * (opacity > 1e-3 ? depth / opacity : 1), MAX_WEIGHED_LIGHT);
    return uvec4(vec4(weighed, depth) * WEIGHT_UNIT + 0.5);
}

// Premultiplied.
vec4 mix_weighed_fragments(uvec4 sums)
{
    vec4 total = vec4(sums) / WEIGHT_UNIT;
    float opacity = 1 - exp(-total.a);
    return vec4(total.rgb * (total.a > 1e-3 ? opacity / total.a : 1), opacity);
}

#endif
