// Reads the shadow atlas. Positions are relative to the first camera's origin.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "lib/view.glsl"

// All biases are in texels of the map, so that they follow the scene's scale.
const float NORMAL_OFFSET_TEXELS = 0.75;
const float DEPTH_BIAS_TEXELS = 0.5;
const float MIN_LIGHT_COSINE = 0.01;

// The outer part of a cascade, in which it gives way to the next.
const float CASCADE_BLEND = 0.1;

// A cubic B-spline over four texels.
vec4 filter_weights(float fraction)
{
    vec2 sides = vec2(1 - fraction, fraction);
    vec2 cubes = sides * sides * sides;
    return vec4(cubes.x, 4 - 6 * sides.yx * sides.yx + 3 * cubes.yx, cubes.y) / 6;
}

// How much of the light reaches a point. `normal` is that of its triangle, on the side of the light.
// Each texel is compared with the receiver's own plane where that is nearer the light, so that no bias has to grow
// with the slope: a grazing sun gives neither acne nor detached shadows.
float filter_shadow(uint view_index, vec3 position, vec3 normal)
{
    view map = frame.shadow_views.at[view_index];
    bool orthographic = has_flag(map.flags, VIEW_ORTHOGRAPHIC);
    position -= map.offset;
    float texel = pixel_size_at(map, dot(position, map.rows[3].xyz));
    // The second term is the rounding of a position that was rebuilt from depth.
    position += normal * max(NORMAL_OFFSET_TEXELS * texel, largest(abs(position + map.offset)) * 2e-6);

    vec4 clip = clip_position(map, position);
    vec3 projected = clip.xyz / clip.w;
    float depth_scale = orthographic ? length(map.rows[2].xyz) : projected.z;
    vec3 ray_direction = orthographic ? map.rows[2].xyz / -depth_scale : position / clip.w;
    float depth_per_texel = depth_scale * map.pixel_size;
    vec2 slope = vec2(dot(map.rows[0].xyz, normal), dot(map.rows[1].xyz, normal)) * map.pixel_size * depth_per_texel /
                 min(dot(ray_direction, normal), -MIN_LIGHT_COSINE);

    vec2 place = clamp(projected.xy + 0.5 * vec2(map.size) - 0.5, vec2(1), vec2(map.size) - 2.001);
    vec2 fraction = fract(place);
    vec4 weights_x = filter_weights(fraction.x);
    vec4 weights_y = filter_weights(fraction.y);
    vec4 rises_x = (vec4(-1, 0, 1, 2) - fraction.x) * slope.x;
    float depth = projected.z + DEPTH_BIAS_TEXELS * depth_per_texel;
    uint first = texel_index(map, ivec2(place) - 1);
    float lit = 0;
    [[unroll]] for (uint y = 0; y < 4; y++)
    {
        float_pointer row = ELEMENT(float, frame.shadow_atlas, first + y * map.size.x);
        vec4 stored = vec4(row.at[0], row.at[1], row.at[2], row.at[3]);
        vec4 plane = depth + rises_x + (float(y) - 1 - fraction.y) * slope.y;
        // An empty texel is zero, and hides nothing even from a point behind the map's far plane.
        lit += weights_y[y] * dot(weights_x, step(stored, max(plane, max(depth, 0))));
    }
    return lit;
}

// 1 well inside a cascade, falling to 0 at its border.
float cascade_weight(uint view_index, vec3 position)
{
    view map = frame.shadow_views.at[view_index];
    vec4 clip = clip_position(map, position - map.offset);
    float half_side = 0.5 * float(map.size.x) - SHADOW_MARGIN_TEXELS;
    float room = half_side - max(abs(clip.x), abs(clip.y));
    if (has_flag(map.flags, VIEW_ALL_CASTERS)) return room > 0 ? 1 : 0;
    room = min(room, clip.z / (length(map.rows[2].xyz) * map.pixel_size));
    return saturate(room / (CASCADE_BLEND * half_side));
}

// Takes the finest cascade that holds the point, whichever slice of the view it was made for.
float sun_shadow(light_shadow shadow, vec3 position, vec3 normal, float distance)
{
    float strength = saturate((shadow.reach - distance) / (CASCADE_BLEND * shadow.reach));
    float shaded = 0;
    for (uint i = 0; i < shadow.view_count && strength > 0; i++) {
        float weight = strength * cascade_weight(shadow.first_view + i, position);
        if (weight > 0) shaded += weight * (1 - filter_shadow(shadow.first_view + i, position, normal));
        strength -= weight;
    }
    return 1 - shaded * (1 - shadow.lightness);
}

// A cube's faces are +X, -X, +Y, -Y, +Z, -Z. They overlap by the filter's margin, so there are no seams.
float local_shadow(light_shadow shadow, vec3 position, vec3 normal, vec3 to_light)
{
    uint face = 0;
    if (shadow.view_count > 1) {
        vec3 size = abs(to_light);
        uint axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
        face = 2 * axis + (to_light[axis] > 0 ? 1 : 0);
    }
    return mix(filter_shadow(shadow.first_view + face, position, normal), 1, shadow.lightness);
}

#endif
