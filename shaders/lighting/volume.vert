#version 460
// A shape round each light, of which only the back is drawn, so that the camera may be inside it: a sphere or a cone,
// or for a light with no end, a triangle over the screen. Directional lights come first.
#include "lib/prelude.glsl"
#include "shared/shading.h"

#include "lib/view.glsl"

layout(location = 0) flat out uint light_index;

// Flat faces cut inside the round shape by at most this factor.
const float INFLATION = 1.12;

vec3 volume_corner(local_light light, uint vertex)
{
    const uvec2 quad[6] = uvec2[](uvec2(0, 0), uvec2(1, 0), uvec2(1, 1), uvec2(0, 0), uvec2(1, 1), uvec2(0, 1));
    uvec2 grid = uvec2(vertex / 6 / VOLUME_SEGMENTS, vertex / 6 % VOLUME_SEGMENTS) + quad[vertex % 6];
    bool is_spot = has_flag(light.shape, LIGHT_SPOT);
    vec4 cone = is_spot ? light.cone / length(light.cone.xyz) : vec4(0, 0, 1, 1);
    if (grid.x > VOLUME_RINGS && is_spot) return light.position;
    uint ring = min(grid.x, VOLUME_RINGS);
    float polar = acos(clamp(-cone.w, -1.0, 1.0)) * float(ring) / VOLUME_RINGS;
    float turn = 2 * PI * float(grid.y % VOLUME_SEGMENTS) / VOLUME_SEGMENTS;
    float width = !is_spot && ring == VOLUME_RINGS ? 0 : sin(polar) / cos(PI / VOLUME_SEGMENTS);
    vec3 direction = vec3(width * cos(turn), width * sin(turn), cos(polar));
    return light.position + basis_around(cone.xyz) * direction * inversesqrt(light.inverse_range_squared) * INFLATION;
}

void main()
{
    light_index = gl_InstanceIndex;
    uint vertex = gl_VertexIndex;
    local_light light = frame.lights.at[max(light_index, frame.sun_count) - frame.sun_count];
    if (light_index < frame.sun_count || light.inverse_range_squared == 0) {
        gl_Position = vertex < 3 ? vec4(vec2(vertex & 1, vertex >> 1) * 4 - 1, 0, 1) : vec4(0, 0, 0, 1);
        return;
    }
    view seen = frame.camera;
    vec4 clip = clip_position(seen, volume_corner(light, vertex));
    gl_Position = vec4(2 * clip.xy / vec2(seen.size), clip.zw);
}
