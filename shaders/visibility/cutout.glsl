// Finds the holes in cutouts, in fur and in draws that dissolve, for the rasterisers.
#ifndef CUTOUT_GLSL
#define CUTOUT_GLSL

#include "lib/samples.glsl"
#include "surface/material.glsl"

// All that a triangle's pixels need, worked out once, so that each is left with a division and a fetch.
struct cutout {
    triangle shape;
    mat3x4 planes; // times (x, y, 1): the map's U and V, and alpha's factor, all times w; and w
    // The hole map's texels for each sample, times w. It goes by the axis that has fewer and ignores the slant, so a
    // leaf that turns keeps its outline.
    float density;
    material_map map; // with no texture where the material has none
    uint hole_map;
    uint flags;
    float cutoff;
};

// Times (x, y, 1): the second and third barycentric coordinates of what that pixel sees, both times w; and w.
mat3 barycentric_planes(view seen, triangle shape)
{
    mat2x3 gradients = mat2x3(shape.gradients[0], shape.gradients[1]);
    if (has_flag(seen.flags, VIEW_ORTHOGRAPHIC)) {
        gradients -= outerProduct(shape.normal, seen.forward * gradients / dot(seen.forward, shape.normal));
        return mat3(seen.step_x * gradients, 0, seen.step_y * gradients, 0, (seen.corner - shape.corner) * gradients,
                    1);
    }
    // This makes w the inverse of the distance.
    vec3 plane = shape.normal / dot(shape.corner, shape.normal);
    gradients -= outerProduct(plane, shape.corner * gradients);
    mat3 rows = mat3(gradients[0], gradients[1], plane);
    return mat3(seen.step_x * rows, seen.step_y * rows, (seen.forward + seen.corner) * rows);
}

float hole_density(uint material, triangle shape, mat2 steps)
{
    vec2 size = MATERIAL.hole_map_size;
    vec3 along_u = size.x * (steps[0].x * shape.gradients[0] + steps[1].x * shape.gradients[1]);
    vec3 along_v = size.y * (steps[0].y * shape.gradients[0] + steps[1].y * shape.gradients[1]);
    float footprint = min(inversesqrt(float(sample_count())), HAS(FEATURE_CASTERS) ? 1 : 1 - frame.temporal.mip_shrink);
    return sqrt(min(dot(along_u, along_u), dot(along_v, along_v))) * footprint;
}

cutout load_cutout(placed_meshlet placed, uint number)
{
    uint material = placed.draw.material;
    cutout leaf;
    leaf.shape = load_triangle(placed, number);
    leaf.map = MATERIAL.maps[MAP_BASE_COLOR];
    if (!has_map(material, MAP_BASE_COLOR)) leaf.map.texture_index = 0;
    leaf.hole_map = MATERIAL.hole_map;
    leaf.flags = MATERIAL.flags;
    leaf.cutoff = MATERIAL.alpha_cutoff;

    mat3x2 uvs = corner_uvs(placed, leaf.shape, uv_set_of(leaf.map));
    float factor = MATERIAL.base_color.a * EXTRA_OF(placed.draw.placement).tint.a;
    mat3 corners;
    for_unrolled (int i = 0; i < 3; i++)
        corners[i] = vec3(placed_uv(leaf.map, uvs[i]), factor * leaf.shape.colors[i].a);
    mat3x4 values = mat3x4(corners[1] - corners[0], 0, corners[2] - corners[0], 0, corners[0], 1);
    leaf.planes = values * barycentric_planes(placed.seen, leaf.shape);
    leaf.density = placed.seen.pixel_size * hole_density(material, leaf.shape, mat2(values[0].xy, values[1].xy));
    return leaf;
}

// The base colour's alpha. From afar it is what the hole map says: above the cutoff where the surface is solid.
float cutout_alpha(cutout leaf, vec2 pixel)
{
    vec4 values = leaf.planes * vec3(pixel, 1);
    float distance = 1 / values.w;
    // Rounding must not take a factor that is just at the cutoff below it.
    float factor = values.z * distance * (1 + 1e-5);
    if (leaf.map.texture_index == 0) return factor;
    float level = round(log2(max(leaf.density * distance, 1e-9)));
    bool is_far = level >= 0;
    if (is_far) leaf.map.texture_index = leaf.hole_map;
    if (is_far) leaf.map.options &= ~SAMPLER_NEAREST;
    vec2 uv = values.xy * distance;
#ifdef KIT_IMPOSTOR
    uv = impostor_uv(uv, pixel);
#endif
    vec4 texel = textureLod(MAP_SAMPLER(leaf.map), vec3(uv, 0), max(level, 0));
    if (!is_far) return factor * texel.a;

    float channel = 3 * saturate((leaf.cutoff / max(factor, 1e-9) - HOLE_LEAST_CUTOFF) / (1 - 2 * HOLE_LEAST_CUTOFF));
    float margin = dot(texel, max(1 - abs(channel - vec4(0, 1, 2, 3)), 0.0));
    return clamp(leaf.cutoff + factor * margin, 0.0, factor);
}

// A pixel's samples differ in X, and so do the frames of temporal anti-aliasing, which thus smooth the pattern.
bool has_dissolved(placed_meshlet placed, vec2 pixel)
{
    float share = dissolve_in(placed.seen, placed.draw.placement);
    float noise =
        fract(gradient_noise(in_picture(ivec2(pixel))) + fract(pixel.x) + (HAS(FEATURE_CASTERS) ? 0 : frame.jitter.x));
    return share >= 0 ? noise < share : noise >= 1 + share;
}

bool is_clear(placed_meshlet placed, triangle shape, vec3 weights, ochre_point point)
{
    ochre_surface surface = mapped_surface(placed, shape, weights, point);
    surface.transmission = transmission_at(placed.draw.material, point);
    surface = edited_surface(placed.draw.material, point, surface);
    return surface.transmission * (1 - surface.metallic) >= CLEAR_TRANSMISSION;
}

bool is_hole(placed_meshlet placed, cutout leaf, vec2 pixel)
{
    uint material = placed.draw.material;
    if (has_flag(leaf.flags, MATERIAL_DISSOLVES) && has_dissolved(placed, pixel)) return true;
    hit found = hit_under_pixel(placed.seen, leaf.shape, pixel);
    vec3 weights = found.weights;
    ochre_point point = point_of(placed, leaf.shape, found);
    // Fur and a shader's own maps have no levels that keep their coverage, so their largest decides.
    point.uv_dx = point.uv_dy = point.uv1_dx = point.uv1_dy = vec2(0);
    point.barycentrics[1] = point.barycentrics[2] = vec2(0);
    uint shell = HAS(FEATURE_SPREAD) ? shell_of(placed.draw) : 0;
    if (shell != 0 && sample_map(material, MAP_FUR, point).r * float(MATERIAL.shell_count) < float(shell) - 0.5)
        return true;
    if (HAS(FEATURE_TRANSMISSION) && HAS(FEATURE_CASTERS) && has_flag(leaf.flags, MATERIAL_CLEAR_IN_PARTS) &&
        is_clear(placed, leaf.shape, weights, point))
        return true;
    // Blended surfaces cast a shadow where they are more than half there.
    if (!has_flag(leaf.flags, HAS(FEATURE_CASTERS) ? MATERIAL_CUTOUT | MATERIAL_BLEND : MATERIAL_CUTOUT)) return false;
    float alpha = cutout_alpha(leaf, pixel);
#ifdef OCHRE_HAS_SURFACE
    ochre_surface surface = mapped_surface(placed, leaf.shape, weights, point);
    surface.alpha = alpha;
    alpha = edited_surface(material, point, surface).alpha;
#endif
    return alpha < leaf.cutoff;
}

#endif
