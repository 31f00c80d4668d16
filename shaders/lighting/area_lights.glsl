// Rectangle and disc lights. Each lobe is taken as a cosine that is squeezed round its direction, whose integral over a
// polygon is known: Heitz et al., "Real-Time Polygonal-Light Shading with Linearly Transformed Cosines", 2016. The
// squeeze here is that of a narrow GGX lobe, and needs no table.
#ifndef AREA_LIGHTS_GLSL
#define AREA_LIGHTS_GLSL

#include "lighting/ambient.glsl"

bool has_face(local_light light)
{
    return HAS(FEATURE_AREA_LIGHTS) && has_flag(light.shape, LIGHT_FACE);
}

// From its middle to its side, and to its top.
mat2x3 face_axes(local_light light)
{
    return mat2x3(light.cone.w * cross(normalize(light.up), light.cone.xyz), light.up);
}

float face_area(local_light light)
{
    return (has_flag(light.shape, LIGHT_DISC) ? PI : 4) * light.cone.w * length(light.up);
}

// Towards a point at this offset from its middle.
vec3 face_radiance(local_light light, vec3 offset)
{
    float fade = saturate(1 - square(dot(offset, offset) * light.inverse_range_squared));
    return dot(offset, light.cone.xyz) > 0 ? light.color * (fade / face_area(light)) : vec3(0);
}

// Evenly spread.
vec3 point_on_face(local_light light, vec2 random)
{
    vec2 on_disc = sqrt(random.x) * vec2(cos(2 * PI * random.y), sin(2 * PI * random.y));
    return light.position + face_axes(light) * (has_flag(light.shape, LIGHT_DISC) ? on_disc : 2 * random - 1);
}

// Zero if the ray misses it.
float distance_to_face(local_light light, vec3 origin, vec3 direction)
{
    float distance = dot(light.position - origin, light.cone.xyz) / min(dot(direction, light.cone.xyz), -1e-10);
    mat2x3 axes = face_axes(light);
    vec2 place = abs((origin + distance * direction - light.position) * axes) /
                 vec2(dot(axes[0], axes[0]), dot(axes[1], axes[1]));
    return (has_flag(light.shape, LIGHT_DISC) ? length(place) : max(place.x, place.y)) < 1 ? max(distance, 0) : 0;
}

// One edge's term of Lambert's formula.
float edge_term(vec3 from, vec3 to)
{
    vec3 across = cross(from, to - from);
    float size = length(across);
    return size > 1e-30 ? atan(size, dot(from, to)) * across.z / size : 0;
}

// The share of a cosine lobe round +Z that a face covers. The columns are its axes and its middle.
float share_covered(mat3 face, bool is_disc)
{
    // An octagon of the disc's area stands for it.
    uint count = is_disc ? 8 : 4;
    vec2 corner = is_disc ? vec2(1.0539, 0) : vec2(1);
    mat2 turn = is_disc ? sqrt(0.5) * mat2(1, 1, -1, 1) : mat2(0, 1, -1, 0);
    face /= length(face[0]) + length(face[1]) + length(face[2]);
    vec3 from = face * vec3(corner, 1);
    vec3 sinks = vec3(0);
    vec3 rises = vec3(0);
    float sum = 0;
    for_rolled (uint i = 0; i < count; i++) {
        corner = turn * corner;
        vec3 to = face * vec3(corner, 1);
        bvec2 is_up = bvec2(from.z > 0, to.z > 0);
        if (is_up.x && !is_up.y) sinks = mix(from, to, from.z / (from.z - to.z));
        if (!is_up.x && is_up.y) rises = mix(from, to, from.z / (from.z - to.z));
        if (any(is_up)) sum += edge_term(is_up.x ? from : rises, is_up.y ? to : sinks);
        from = to;
    }
    return abs(sum + edge_term(sinks, rises)) / (2 * PI);
}

// A direction times this is in the space where the lobe is a plain cosine.
mat3 squeeze_of(vec3 normal, vec3 to_eye, float alpha)
{
    vec3 axis = normalize(lobe_direction(normal, to_eye, sqrt(alpha)));
    // Not from the axis, which for a wide lobe is the normal but for rounding.
    vec3 across = cross(to_eye, normal);
    across = dot(across, across) > 1e-8 ? normalize(across) : basis_around(axis)[0];
    float width = 2 * alpha / (1 + alpha * alpha);
    return mat3(cross(across, axis) / width, across / (width * mix(facing(normal, to_eye), 1, alpha)), axis);
}

vec3 reflect_face(local_light light, ochre_surface surface, bsdf_terms bsdf, vec3 position)
{
    mat2x3 axes = face_axes(light);
    mat3 face = mat3(axes[0], axes[1], light.position - position);
    vec3 sum = vec3(0);
    for_rolled (uint lobe = 0; lobe < (has_lobes(surface) ? 4 : 2); lobe++) {
        vec3 albedo = lobe == 0   ? bsdf.diffuse + bsdf.sheen * bsdf.sheen_albedo
                      : lobe == 1 ? bsdf.specular
                      : lobe == 2 ? bsdf.back_diffuse
                                  : vec3(bsdf.coat_albedo);
        if (albedo == vec3(0)) continue;
        vec3 normal = lobe == 0   ? surface.normal
                      : lobe == 1 ? reflecting_normal(surface, bsdf.to_eye)
                      : lobe == 2 ? -surface.normal
                                  : surface.clearcoat_normal;
        float alpha = lobe % 2 == 0 ? 1
                      : lobe == 1   ? bsdf.alpha
                                    : square(max(surface.clearcoat_roughness, MIN_ROUGHNESS));
        sum += albedo * share_covered(transpose(squeeze_of(normal, bsdf.to_eye, alpha)) * face,
                                      has_flag(light.shape, LIGHT_DISC));
    }
    return sum * face_radiance(light, -face[2]);
}

#endif
