// What a 2D shape gives a pixel.
#ifndef SHAPES_GLSL
#define SHAPES_GLSL

#include "lib/packing.glsl"
#include "overlay/glyphs.glsl"

// From pixels to a parallelogram that spans -1 to 1.
footprint footprint_in(canvas_shape shape, vec2 pixel)
{
    mat2 dual = mat2(shape.points[1], shape.points[2]);
    return footprint((pixel - shape.points[0]) * dual, vec2(dual[0].x, dual[1].x), vec2(dual[0].y, dual[1].y));
}

float box_coverage(footprint seen, float radius, bool is_hard)
{
    vec2 half_size = inversesqrt(seen.right * seen.right + seen.down * seen.down);
    vec2 place = seen.place * half_size;
    // A filter one pixel wide, so that a box thinner than that keeps its weight.
    vec2 overlap = clamp(min(place + 0.5, half_size) - max(place - 0.5, -half_size), 0.0, 1.0);
    // The nudge gives a pixel whose centre is on an edge to one side only.
    if (is_hard) overlap = step(abs(seen.place + (seen.right + 0.7 * seen.down) / 256), vec2(1));
    radius = min(radius, min(half_size.x, half_size.y));
    vec2 corner = abs(place) - half_size + radius;
    float rounded = radius > 0 && min(corner.x, corner.y) > 0 ? saturate(radius - length(corner) + 0.5) : 1;
    return min(overlap.x * overlap.y, is_hard ? step(0.5, rounded) : rounded);
}

// Both triangles along an edge measure from the same end, so they agree exactly on the side that a pixel is on.
float edge_coverage(vec2 from, vec2 to, vec2 pixel, bool is_hard)
{
    bool is_reversed = from.y == to.y ? from.x > to.x : from.y > to.y;
    vec2 start = is_reversed ? to : from;
    vec2 along = (is_reversed ? from : to) - start;
    precise float area = along.x * (pixel.y - start.y) - along.y * (pixel.x - start.x);
    float coverage = is_hard ? step(0, area) : saturate(area / length(along) + 0.5);
    return is_reversed ? 1 - coverage : coverage;
}

// The corners run clockwise.
float triangle_coverage(vec2 corners[3], vec2 pixel, bool is_hard)
{
    float a = edge_coverage(corners[0], corners[1], pixel, is_hard);
    float b = edge_coverage(corners[1], corners[2], pixel, is_hard);
    float c = edge_coverage(corners[2], corners[0], pixel, is_hard);
    return saturate(a + b + c - 2);
}

uint texture_of(canvas_shape shape)
{
    return shape.source % SOURCE_TILES;
}

// Stays half a texel inside the region, so that an atlas's neighbours do not bleed in.
vec4 sample_region(canvas_shape shape, vec2 place, float level)
{
    uint index = texture_of(shape);
    bool tiles = has_flag(shape.source, SOURCE_TILES);
    vec2 size = textureSize(textures[index], 0).xy;
    vec2 half_size = 0.5 * (shape.texels.zw - shape.texels.xy);
    vec2 reach = max(half_size - 0.5 * exp2(ceil(level)), 0);
    vec2 texel = shape.texels.xy + half_size + clamp(place * half_size, -reach, reach);
    uint sampler_index =
        (tiles ? SAMPLER_ISOTROPIC : SAMPLER_CLAMP) + (has_flag(shape.style, SHAPE_NEAREST) ? SAMPLER_NEAREST : 0);
    return sample_level(index, sampler_index, vec3(texel / size, 0), level);
}

// Along the pixel's two sides.
vec2 texels_in_pixel(canvas_shape shape, footprint seen)
{
    vec2 half_size = 0.5 * (shape.texels.zw - shape.texels.xy);
    return vec2(length(seen.right * half_size), length(seen.down * half_size));
}

float glyph_coverage(canvas_shape shape, footprint seen)
{
    if (max(abs(seen.place.x), abs(seen.place.y)) >= 1) return 0;
    vec2 half_size = 0.5 * (shape.texels.zw - shape.texels.xy);
    seen = footprint(shape.texels.xy + half_size * (seen.place + 1), half_size * seen.right, half_size * seen.down);
    float growth = float(shape.source >> SOURCE_GROWTH_SHIFT) * (FIELD_SPREAD / 255.0);
    return field_coverage(texture_of(shape), shape.texels, seen, growth);
}

// Straight alpha.
vec4 shape_color(canvas_shape shape, vec2 pixel)
{
    uint kind = shape.style & SHAPE_KIND_MASK;
    bool is_hard = has_flag(shape.style, SHAPE_HARD);
    vec4 color = unpack_halves(shape.color);
    if (kind == SHAPE_TRIANGLE) return vec4(color.rgb, color.a * triangle_coverage(shape.points, pixel, is_hard));

    footprint seen = footprint_in(shape, pixel);
    if (kind == SHAPE_FIELD)
        return vec4(color.rgb, color.a * weighted_for_text(glyph_coverage(shape, seen), color.rgb));
    color.a *= box_coverage(seen, kind == SHAPE_BOX ? shape.texels.x : 0, is_hard);
    if (kind == SHAPE_BOX) return color;

    vec2 texels = texels_in_pixel(shape, seen);
    float level = has_flag(shape.style, SHAPE_NEAREST) ? 0 : max(log2(max(texels.x, texels.y)) - 1e-3, 0);
    vec4 texel = sample_region(shape, seen.place, level);
    return color * (kind == SHAPE_GLYPH ? vec4(1, 1, 1, weighted_for_text(texel.r, color.rgb)) : texel);
}

// Both are premultiplied. W3C, "Compositing and Blending Level 1".
vec4 blend(vec4 source, vec4 below, uint mode)
{
    if (mode == BLEND_ADD) return vec4(below.rgb + source.rgb, below.a);
    if (mode == BLEND_SCREEN) return source + below - source * min(below, 1.0);
    if (mode == BLEND_MULTIPLY) source.rgb *= below.rgb + 1 - below.a;
    return source + below * (1 - source.a);
}

#endif
