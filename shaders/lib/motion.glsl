// Where a pixel's surface was in the last frame.
#ifndef MOTION_GLSL
#define MOTION_GLSL

#include "lib/screen.glsl"
#include "surface/triangle.glsl"

struct movement {
    vec2 back;       // pixels, to where it was
    float own_speed; // the pixels of that which the camera does not explain
};

// Undoing the placement spares three dependent loads, and the registers that a triangle takes.
vec3 mesh_position_of(placed_meshlet placed, vec3 position)
{
    mat3 axes = linear_part(placed.rows);
    // A mesh may be scaled flat.
    for_unrolled (int i = 0; i < 3; i++)
        if (axes[i] == vec3(0)) axes[i] = cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    vec3 local = inverse(axes) * (position - place_point(placed, vec3(0)));
    return any(isnan(local)) || any(isinf(local)) ? vec3(0) : local;
}

// In the mesh's space, from where the surface under a pixel is to where the last pose had it.
vec3 pose_change_at(placed_meshlet placed, uint number, vec2 place)
{
    triangle shape = load_triangle(placed, number);
    vec3 weights = hit_under_pixel(placed.seen, shape, place).weights;
    mesh_vertex_reader before = frame.meshes.at[placed.draw.mesh].previous_vertices;
    vec3 change = vec3(0);
    for_unrolled (uint i = 0; i < 3; i++)
        change += weights[i] * (before.at[shape.indices[i]].position - placed.vertices.at[shape.indices[i]].position);
    return change;
}

// From the mesh to the world. One that has not moved has its present ones.
vec4[3] previous_rows_of(instance_reader placement)
{
    if (placement.at[0].extra == 0 || EXTRA_OF(placement).motion != MOVES_FROM_ROWS) return placement.at[0].rows;
    return EXTRA_OF(placement).previous_rows;
}

// Among frame.sways, where an opaque surface has the index of its texel.
uint sway_of_fragment(uint place)
{
    return frame.pixel_count + place;
}

// In the world, from where the surface under a pixel is to where it was.
vec3 displacement_at(uint id, uint sway_index, view seen, vec2 place, vec3 position)
{
    placed_meshlet placed = place_meshlet(frame.visible.at[id >> MESHLET_TRIANGLE_BITS], seen);
    uint extra = placed.draw.placement.at[0].extra;
    bool sways = !IS_NULL(frame.sways) && has_flag(frame.materials.at[placed.draw.material].flags, MATERIAL_SWAYS);
    vec3 displacement = vec3(0);
    if (sways) displacement = frame.sways.at[sway_index];
    bool is_deformed = MODE == MOTION_OF_POSES && has_flag(placed.mesh_flags, MESH_DEFORMED) && !sways;
    uint motion = extra != 0 ? EXTRA_OF(placed.draw.placement).motion : MOVES_NOT;
    if (motion == MOVES_NOT && is_deformed) motion = MOVES_FROM_ROWS;
    if (motion == MOVES_BY_SHIFT) {
        vec4 rows[3] = EXTRA_OF(placed.draw.placement).previous_rows;
        return vec3(rows[0].w, rows[1].w, rows[2].w);
    }
    if (motion != MOVES_FROM_ROWS) return displacement;

    vec3 pose_change = is_deformed ? pose_change_at(placed, id % MESHLET_MAX_TRIANGLES, place) : vec3(0);
    vec4 local = vec4(mesh_position_of(placed, position), 1);
    vec4 previous_rows[3] = previous_rows_of(placed.draw.placement);
    // Differences come first, so that they stay precise far from the origin.
    for_unrolled (uint i = 0; i < 3; i++) {
        displacement[i] += dot(previous_rows[i] - placed.draw.placement.at[0].rows[i], local);
        if (is_deformed) displacement[i] += dot(previous_rows[i].xyz, pose_change);
    }
    return displacement;
}

view previous_camera_of(uint layer)
{
    if (HAS(FEATURE_MANY_CAMERAS)) return frame.previous_cameras.at[layer];
    return frame.previous_camera;
}

// A point that was behind the camera lands far outside.
vec2 previous_place(view before, vec4 position)
{
    position.xyz += before.offset * position.w;
    vec2 clip = vec2(dot(before.rows[0], position), dot(before.rows[1], position));
    return clamp(clip / max(dot(before.rows[3], position), 1e-20), -1e5, 1e5) + vec2(before.size) / 2;
}

// `id` is of the triangle that shows at `center`, which is in pixels.
movement movement_of(uint id, uint sway_index, vec2 center, int layer, float depth)
{
    view seen = camera_of(layer);
    view before = previous_camera_of(layer);
    ray sight = ray_through(seen, center);
    bool is_endless = depth == 0 && !has_flag(seen.flags, VIEW_ORTHOGRAPHIC);
    vec4 position = is_endless ? vec4(sight.direction, 0)
                               : vec4(sight.origin + distance_at_depth(seen, depth) * sight.direction, 1);
    vec3 displacement = vec3(0);
    if (MODE >= MOTION_OF_OBJECTS && depth > 0)
        displacement = displacement_at(id, sway_index, seen, center, position.xyz);
    vec2 if_still = previous_place(before, position);
    vec2 place = displacement == vec3(0) ? if_still : previous_place(before, position + vec4(displacement, 0));
    // A previous pose is not checked on its way in.
    if (any(isnan(place))) place = if_still;
    return movement(place - (center - frame.jitter), distance(place, if_still));
}

// `texel` is of the visibility buffer, which under upscaling has fewer than there are pixels.
movement movement_at(uvec2_reader visibility, uint texel, ivec3 pixel, float depth)
{
    uint id = MODE >= MOTION_OF_OBJECTS && depth > 0 ? visibility.at[texel].x : 0;
    return movement_of(id, texel, vec2(pixel.xy) + 0.5, pixel.z, depth);
}

movement movement_at(uvec2_reader visibility, ivec3 pixel, float depth)
{
    return movement_at(visibility, texel_index(camera_of(pixel.z), pixel.xy), pixel, depth);
}

#endif
