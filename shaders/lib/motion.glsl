// Where a pixel's surface was in the last frame.
#ifndef MOTION_GLSL
#define MOTION_GLSL

#include "lib/screen.glsl"
#include "lib/triangle.glsl"

struct movement {
    vec2 back;       // pixels, to where it was
    float own_speed; // the pixels of that which the camera does not explain
};

// In the world, from where the surface under a pixel is to where it was.
vec3 displacement_at(motion_source source, view seen, ivec2 pixel)
{
    uint id = source.visibility.at[texel_index(seen, pixel)].x;
    placed_meshlet placed = place_meshlet(frame.visible.at[id >> MESHLET_TRIANGLE_BITS], seen);
    uint extra = placed.draw.placement.at[0].extra;
    bool is_deformed = has_flag(placed.mesh_flags, MESH_DEFORMED);
    if (extra == 0 && !is_deformed) return vec3(0);

    triangle shape = load_triangle(placed, id % MESHLET_MAX_TRIANGLES);
    vec3 weights;
    vec4 local = vec4(point_at(placed, shape, vec2(pixel) + 0.5, weights).mesh_position, 1);
    vec3 pose_change = vec3(0);
    for (uint i = 0; is_deformed && i < 3; i++) {
        mesh_vertex_reader before = frame.meshes.at[placed.draw.mesh].previous_vertices;
        pose_change +=
            weights[i] * (before.at[shape.indices[i]].position - placed.vertices.at[shape.indices[i]].position);
    }
    // Differences come first, so that they stay precise far from the origin.
    vec3 displacement;
    for_unrolled (uint i = 0; i < 3; i++) {
        vec4 row = placed.draw.placement.at[0].rows[i];
        vec4 previous_row = extra != 0 ? frame.extras.at[extra].previous_rows[i] : row;
        displacement[i] = dot(previous_row - row, local) + dot(previous_row.xyz, pose_change);
    }
    return displacement;
}

// A point that was behind the camera lands far outside.
vec2 previous_place(view before, vec4 position)
{
    position.xyz += before.offset * position.w;
    vec2 clip = vec2(dot(before.rows[0], position), dot(before.rows[1], position));
    return clamp(clip / max(dot(before.rows[3], position), 1e-20), -1e5, 1e5) + vec2(before.size) / 2;
}

movement movement_at(motion_source source, ivec3 pixel, float depth)
{
    view seen = camera_of(pixel.z);
    view before = source.previous.at[pixel.z];
    vec2 center = vec2(pixel.xy) + 0.5;
    bool is_endless = depth == 0 && !has_flag(seen.flags, VIEW_ORTHOGRAPHIC);
    vec4 position =
        is_endless ? vec4(ray_through(seen, center).direction, 0) : vec4(position_at(seen, pixel.xy, depth), 1);
    vec2 if_still = previous_place(before, position);
    vec2 place = if_still;
    if (MODE == MOTION_OF_OBJECTS && depth > 0)
        place = previous_place(before, position + vec4(displacement_at(source, seen, pixel.xy), 0));
    // A previous pose is not checked on its way in.
    if (any(isnan(place))) place = if_still;
    return movement(place - (center - source.jitter), distance(place, if_still));
}

#endif
