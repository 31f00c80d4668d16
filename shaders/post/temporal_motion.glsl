// Which motion a pixel's history follows: that of the opaque surface, or of a transparent one in front of it.
#ifndef TEMPORAL_MOTION_GLSL
#define TEMPORAL_MOTION_GLSL

#include "lib/motion.glsl"
#include "post/temporal.glsl"
#include "transparency/transmittance.glsl"

const float LEAST_FOLLOWED_ALPHA = 0.5;
const float MOST_DOUBT = 0.4;   // where the two motions are a pixel apart
const float UNSEEN_DOUBT = 0.7; // a billboard's edges are soft already, so it loses little

struct pixel_motion {
    vec2 back;
    float own_speed;
    float depth;
    float doubt;    // the least share that the new frame must have
    bool is_unsure; // it may move without saying so
};

bool moves_unseen(uint id)
{
    meshlet_draw draw = frame.visible.at[id >> MESHLET_TRIANGLE_BITS];
    return EXTRA_OF(draw.placement).motion == MOVES_UNSEEN;
}

// As text and billboards are, and panes are not. Their textures are left out of it.
bool is_mostly_solid(meshlet_draw draw)
{
    uint flags = frame.materials.at[draw.material].flags;
    float alpha = frame.materials.at[draw.material].base_color.a * EXTRA_OF(draw.placement).tint.a;
    return has_flag(flags, MATERIAL_BLEND) && alpha >= LEAST_FOLLOWED_ALPHA;
}

// One that is drawn on top has no true depth in its list.
float depth_of_fragment(uint id, vec2 place, int layer)
{
    view seen = camera_of(layer);
    placed_meshlet placed = place_meshlet(frame.visible.at[id >> MESHLET_TRIANGLE_BITS], seen);
    hit found = hit_under_pixel(seen, load_triangle(placed, id % MESHLET_MAX_TRIANGLES), place);
    return max(depth_of(seen, found.position), 0.0);
}

// The pixels by which the camera's travel, and not its turning, has moved what lies at this depth.
float parallax_at(ivec3 pixel, float depth)
{
    view seen = camera_of(pixel.z);
    if (depth <= 0 || has_flag(seen.flags, VIEW_ORTHOGRAPHIC)) return 0;
    vec3 travel = previous_camera_of(pixel.z).offset;
    travel -= ray_through(seen, vec2(pixel.xy) + 0.5).direction * dot(travel, seen.forward);
    return length(travel) / pixel_size_at(seen, distance_at_depth(seen, depth));
}

pixel_motion motion_of(ivec3 opaque, float depth, ivec3 own)
{
    bool has_id = MODE >= MOTION_OF_OBJECTS && depth > 0;
    uint id = has_id ? args.visibility.at[sample_index(opaque)].x : 0;
    movement behind = movement_of(id, sample_index(opaque), place_of_sample(opaque.xy), opaque.z, depth);
    pixel_motion found = pixel_motion(behind.back, behind.own_speed, depth, 0, has_id && moves_unseen(id));
    if (IS_NULL(args.fragment_lists)) return found;
    fragment_list list = list_of(args.fragment_lists, own);
    if (list.end == 0) return found;
    found.doubt = MOST_DOUBT;
    if (!has_fragments(list)) return found;

    id = frame.temporal.fragments.at[list.first].x;
    vec2 place = place_of_sample(own.xy);
    movement front = movement_of(id, sway_of_fragment(list.first), place, own.z, depth_of_fragment(id, place, own.z));
    bool is_solid = is_mostly_solid(frame.visible.at[id >> MESHLET_TRIANGLE_BITS]);
    // Highlights and refraction move in ways that neither surface tells.
    float gap = distance(front.back, behind.back) + (is_solid ? 0 : length(front.back));
    found.doubt = moves_unseen(id) ? UNSEEN_DOUBT : MOST_DOUBT * saturate(gap);
    if (is_solid) found.back = front.back;
    if (is_solid) found.own_speed = front.own_speed;
    return found;
}

#endif
