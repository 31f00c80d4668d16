// Triangles with a colour and a place in a texture at each corner.
#ifndef PAINTED_GLSL
#define PAINTED_GLSL

#include "overlay/shapes.glsl"

// A pixel's centre on an edge belongs to the triangle below it or to its right, as with a GPU's rasteriser. That is the
// mirror image of the rule for plain triangles.
bool covers_center(vec2 corners[3], vec2 pixel)
{
    const vec2 MIRROR = vec2(-1, 1);
    return triangle_coverage(vec2[](corners[2] * MIRROR, corners[1] * MIRROR, corners[0] * MIRROR), pixel * MIRROR,
                             true) > 0;
}

// `steps` holds how the weights of the second and third corners change along the pixel's two sides.
vec4 painted_texel(canvas_shape shape, canvas_paint paint, vec2 weights, mat2 steps)
{
    uint index = texture_of(shape);
    vec2 size = textureSize(textures[index], 0).xy;
    mat2 uv_sides = mat2(paint.uvs[1] - paint.uvs[0], paint.uvs[2] - paint.uvs[0]);
    float texels = max(length(uv_sides * steps[0] * size), length(uv_sides * steps[1] * size));
    bool is_nearest = has_flag(shape.style, SHAPE_NEAREST);
    float level = is_nearest ? 0 : max(log2(max(texels, 1)) - 1e-3, 0);
    return sample_level(index, SAMPLER_CLAMP + (is_nearest ? SAMPLER_NEAREST : 0),
                        vec3(paint.uvs[0] + uv_sides * weights, 0), level);
}

// Linear, with straight alpha.
vec4 painted_color(canvas_shape shape, canvas_paint paint, vec2 pixel)
{
    if (!covers_center(shape.points, pixel)) return vec4(0);
    bool mixes_srgb = has_flag(shape.style, SHAPE_MIXES_SRGB);
    mat2 steps = inverse(mat2(shape.points[1] - shape.points[0], shape.points[2] - shape.points[0]));
    vec2 weights = clamp(steps * (pixel - shape.points[0]), 0.0, 1.0);
    vec4 corners[3];
    for (uint i = 0; i < 3; i++) {
        corners[i] = unpackUnorm4x8(paint.colors[i]);
        if (!mixes_srgb) corners[i].rgb = linear_from_srgb(corners[i].rgb);
    }
    vec4 color = corners[0] + (corners[1] - corners[0]) * weights.x + (corners[2] - corners[0]) * weights.y;
    if (has_flag(shape.style, SHAPE_TEXTURED)) {
        vec4 texel = painted_texel(shape, paint, weights, steps);
        color *= mixes_srgb ? vec4(srgb_from_linear(texel.rgb), texel.a) : texel;
    }
    return mixes_srgb ? vec4(linear_from_srgb(color.rgb), color.a) : color;
}

// All are linear. The source has straight alpha; what is below, and the result, are premultiplied.
vec4 blend_in_srgb(vec4 source, vec4 below, uint mode)
{
    float weight = below.a > 0 ? below.a : 1;
    below.rgb = srgb_from_linear(below.rgb / weight) * weight;
    vec4 mixed = blend(vec4(srgb_from_linear(source.rgb) * source.a, source.a), below, mode);
    weight = mixed.a > 0 ? mixed.a : 1;
    return vec4(linear_from_srgb(mixed.rgb / weight) * weight, mixed.a);
}

#endif
