// Reads the shadow atlas. Positions are relative to the first camera's origin.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "shadows/shadow_tiles.glsl"

// All biases are in texels of the map, so that they follow the scene's scale.
const float NORMAL_OFFSET_TEXELS = 0.75;
const float DEPTH_BIAS_TEXELS = 0.5;
const float AIR_BIAS_TEXELS = 1;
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

vec3 apply_rows(shadow_lookup map, vec3 position)
{
    return vec3(apply_row(map.rows[0], position), apply_row(map.rows[1], position), apply_row(map.rows[2], position));
}

// How much of the light reaches a point. `normal` is that of its triangle, on the side of the light.
// Each texel is compared with the receiver's own plane where that is nearer the light, so that no bias has to grow
// with the slope: a grazing sun gives neither acne nor detached shadows.
float filter_shadow(uint index, shadow_lookup map, bool orthographic, vec3 position, vec3 normal)
{
    vec3 mapped = apply_rows(map, position);
    vec3 tilt = vec3(dot(map.rows[0].xyz, normal), dot(map.rows[1].xyz, normal), dot(map.rows[2].xyz, normal));
    float texel = orthographic ? map.texel_size : map.texel_size * mapped.z;
    // The second term is the rounding of a position that was rebuilt from depth.
    mapped += tilt * max(NORMAL_OFFSET_TEXELS * texel, largest(abs(position)) * 2e-6);

    vec3 projected = orthographic ? mapped : vec3(mapped.xy, map.depth_scale) / mapped.z;
    float depth_per_texel = (orthographic ? map.depth_scale : projected.z) * map.texel_size;
    float incidence =
        orthographic ? -tilt.z / map.depth_scale : tilt.z + dot(projected.xy, tilt.xy) * square(map.texel_size);
    vec2 slope = tilt.xy * (map.texel_size * depth_per_texel / -max(abs(incidence), MIN_LIGHT_COSINE));

    vec2 place = clamp(projected.xy + 0.5 * float(map.side) - 0.5, 1.0, float(map.side) - 2.001);
    if (HAS(FEATURE_WANTS_TILES)) {
        // With a little more, in case the kernel that reads them rounds differently.
        want_tiles(index, tiles_of(map.side, ivec2(max(place - 1.25, 0)), min(ivec2(place + 2.25), int(map.side) - 1)));
        return 1;
    }
#ifdef SHADOWS_UNFILTERED
    // For a kernel that averages many points in the air. No surface lies there, so the bias can favour shadow, which
    // keeps light from the inner side of a thin wall.
    uvec2 nearest = uvec2(place + 0.5);
    return step(frame.shadow_atlas.at[map.first_texel + nearest.y * map.side + nearest.x],
                max(projected.z - AIR_BIAS_TEXELS * depth_per_texel, 0));
#endif
    vec2 fraction = fract(place);
    vec4 weights_x = filter_weights(fraction.x);
    vec4 weights_y = filter_weights(fraction.y);
    // An empty texel is zero, and hides nothing even from a point behind the map's far plane.
    float depth = max(projected.z + DEPTH_BIAS_TEXELS * depth_per_texel, 0);
    vec4 depths_x = depth + max((vec4(-1, 0, 1, 2) - fraction.x) * slope.x, 0);
    vec4 rises_y = max((vec4(-1, 0, 1, 2) - fraction.y) * slope.y, 0);
    uint first = map.first_texel + (uint(place.y) - 1) * map.side + uint(place.x) - 1;
    float lit = 0;
    for_unrolled (uint y = 0; y < 4; y++) {
        float_reader row = READ_ELEMENT(float, frame.shadow_atlas, first + y * map.side);
        vec4 stored = vec4(row.at[0], row.at[1], row.at[2], row.at[3]);
        lit += weights_y[y] * dot(weights_x, step(stored, depths_x + rises_y[y]));
    }
    return lit;
}

// 1 well inside a cascade, falling to 0 at its border.
float cascade_weight(shadow_lookup map, bool holds_all, vec3 position)
{
    vec3 mapped = apply_rows(map, position);
    float half_side = 0.5 * float(map.side) - SHADOW_MARGIN_TEXELS;
    float room = half_side - max(abs(mapped.x), abs(mapped.y));
    if (holds_all) return room > 0 ? 1 : 0;
    return saturate(min(room, mapped.z / (map.depth_scale * map.texel_size)) / (CASCADE_BLEND * half_side));
}

// The first that casts shadows, as all do in live light.
bool is_leading_sun(uint index, bool is_live)
{
    return is_live ? index == 0 : frame.suns[index].cascade_count != 0 && frame.suns[index].first_cascade == 0;
}

// Shadows fade out towards their reach.
float shadow_strength(directional_light sun, float distance)
{
    return saturate((sun.shadow_reach - distance) / (CASCADE_BLEND * sun.shadow_reach));
}

// Takes the finest cascade that holds the point, whichever slice of the view it was made for.
float sun_shadow(directional_light sun, vec3 position, vec3 normal, float distance)
{
    float strength = shadow_strength(sun, distance);
    float shaded = 0;
    for (uint i = 0; i < sun.cascade_count && strength > 0; i++) {
        shadow_lookup map = frame.cascades[sun.first_cascade + i];
        float weight = strength * cascade_weight(map, has_flag(sun.whole_cascades, 1u << i), position);
        if (weight > 0) shaded += weight * (1 - filter_shadow(sun.first_cascade + i, map, true, position, normal));
        strength -= weight;
    }
    return 1 - shaded * (1 - sun.shadow_lightness);
}

// A cube's faces are +X, -X, +Y, -Y, +Z, -Z. They overlap by the filter's margin, so there are no seams.
float local_shadow(uint shape, vec3 position, vec3 normal, vec3 to_light)
{
    uint face = 0;
    if (has_flag(shape, LIGHT_CUBE)) {
        vec3 size = abs(to_light);
        uint axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
        face = 2 * axis + (to_light[axis] > 0 ? 1 : 0);
    }
    uint index = (shape >> 16) + face;
    float lit = filter_shadow(index, frame.shadow_lookups.at[index], false, position, normal);
    return mix(lit, 1, unpackUnorm4x8(shape).y);
}

#endif
