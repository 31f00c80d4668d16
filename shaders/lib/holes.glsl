// Finds the holes in cutouts, in fur and in draws that dissolve, for the rasterisers.
#ifndef HOLES_GLSL
#define HOLES_GLSL

#include "lib/material.glsl"
#include "lib/samples.glsl"

struct cutout {
    triangle shape;
    // The hole map's texels for each sample, where a pixel is 1 across. It goes by the axis that has fewer and ignores
    // the slant, so a leaf that turns keeps its outline.
    float density;
};

cutout load_cutout(placed_meshlet placed, uint number)
{
    uint material = placed.draw.material;
    triangle shape = load_triangle(placed, number);
    material_map map = MATERIAL.maps[MAP_BASE_COLOR];
    mat2 steps = has_flag(map.options, MAP_SECOND_UV_SET) ? uv_edges(shape.uvs[1]) : uv_edges(shape.uvs[0]);
    vec2 u_steps = map.u_row.xy * steps * MATERIAL.hole_map_size.x;
    vec2 v_steps = map.v_row.xy * steps * MATERIAL.hole_map_size.y;
    vec3 along_u = u_steps.x * shape.gradients[0] + u_steps.y * shape.gradients[1];
    vec3 along_v = v_steps.x * shape.gradients[0] + v_steps.y * shape.gradients[1];
    // Temporal anti-aliasing gathers about as much detail as four samples do.
    float samples = !HAS(FEATURE_CASTERS) && frame.jitter != vec2(0) ? 4 : float(sample_count());
    return cutout(shape, sqrt(min(dot(along_u, along_u), dot(along_v, along_v)) / samples));
}

// The base colour's alpha. From afar it is what the hole map says: above the cutoff where the surface is solid.
float cutout_alpha(placed_meshlet placed, float density, ochre_point point)
{
    uint material = placed.draw.material;
    float factor = base_factor_at(placed.draw, point).a;
    if (!has_map(material, MAP_BASE_COLOR)) return factor;
    float texels = density * pixel_size_at(placed.seen, dot(point.relative_position, placed.seen.forward));
    float level = round(log2(max(texels, 1e-9)));
    bool is_far = level >= 0;

    material_map map = MATERIAL.maps[MAP_BASE_COLOR];
    if (is_far) map.texture_index = MATERIAL.hole_map;
    if (is_far) map.options &= ~SAMPLER_NEAREST;
    vec2 uv = has_flag(map.options, MAP_SECOND_UV_SET) ? point.uv1 : point.uv;
    vec4 texel = textureLod(MAP_SAMPLER(map), vec3(placed_uv(map, uv), 0), max(level, 0));
    if (!is_far) return factor * texel.a;

    float cutoff = MATERIAL.alpha_cutoff;
    float channel = 3 * saturate((cutoff / max(factor, 1e-9) - HOLE_LEAST_CUTOFF) / (1 - 2 * HOLE_LEAST_CUTOFF));
    float margin = dot(texel, max(1 - abs(channel - vec4(0, 1, 2, 3)), 0.0));
    return clamp(cutoff + factor * margin, 0.0, factor);
}

// A pixel's samples differ in X, and so do the frames of temporal anti-aliasing, which thus smooth the pattern.
bool has_dissolved(meshlet_draw draw, vec2 pixel)
{
    float share = frame.extras.at[draw.placement.at[0].extra].dissolve;
    float noise = fract(gradient_noise(ivec2(pixel)) + fract(pixel.x) + (HAS(FEATURE_CASTERS) ? 0 : frame.jitter.x));
    return share >= 0 ? noise < share : noise >= 1 + share;
}

bool is_hole(placed_meshlet placed, cutout leaf, vec2 pixel)
{
    uint material = placed.draw.material;
    if (has_flag(MATERIAL.flags, MATERIAL_DISSOLVES) && has_dissolved(placed.draw, pixel)) return true;
    vec3 weights;
    ochre_point point = point_at(placed, leaf.shape, pixel, weights);
    // Fur and a shader's own maps have no levels that keep their coverage, so their largest decides.
    point.uv_dx = point.uv_dy = point.uv1_dx = point.uv1_dy = vec2(0);
    uint shell = shell_of(placed.draw);
    if (shell != 0 && sample_map(material, MAP_FUR, point).r * float(MATERIAL.shell_count) < float(shell) - 0.5)
        return true;
    // Blended surfaces cast a shadow where they are more than half there.
    if (!has_flag(MATERIAL.flags, HAS(FEATURE_CASTERS) ? MATERIAL_CUTOUT | MATERIAL_BLEND : MATERIAL_CUTOUT))
        return false;
    float alpha = cutout_alpha(placed, leaf.density, point);
#ifdef OCHRE_HAS_SURFACE
    ochre_surface surface = mapped_surface(placed, leaf.shape, weights, point);
    surface.alpha = alpha;
    alpha = edited_surface(material, point, surface).alpha;
#endif
    return alpha < MATERIAL.alpha_cutoff;
}

#endif
