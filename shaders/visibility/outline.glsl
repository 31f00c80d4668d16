// Sets up a triangle of any size for drawing. One that would need clipping gets none: its edges come from homogeneous
// coordinates, which hold behind the eye too, and the near plane is tested at each pixel. Olano and Greer, "Triangle
// Scan Conversion using 2D Homogeneous Coordinates", 1997.
#ifndef OUTLINE_GLSL
#define OUTLINE_GLSL

#include "visibility/snapping.glsl"

const int RASTER_TILE_SIDE = int(RASTER_GROUP_SIZE);

struct outline {
    edge_walk walk;
    i64vec3 edges; // at `low`
    ivec2 low;
    ivec2 high;

    bool covers; // false: it surely covers nothing
};

// `exact` has the edge functions at `low`, in subpixels and with no bias.
void set_edges(inout outline shape, i64vec3 exact)
{
    exact += i64vec3(edge_bias(shape.walk));
    shape.walk.remainders = ivec3(exact) & SUBPIXELS - 1;
    shape.edges = exact >> SUBPIXEL_BITS;
}

i64vec3 edges_from(edge_walk walk, ivec3 xs, ivec3 ys, ivec2 pixel)
{
    ivec2 center = pixel_center(pixel);
    return i64vec3(walk.step_x) * i64vec3(center.x - xs) + i64vec3(walk.step_y) * i64vec3(center.y - ys);
}

outline snapped_outline(view seen, screen_vertex a, screen_vertex b, screen_vertex c)
{
    outline shape;
    bool covers = covered_pixels(seen, min(a.position, min(b.position, c.position)),
                                 max(a.position, max(b.position, c.position)), shape.low, shape.high);
    float doubled_area = float(wide_cross(b.position - a.position, c.position - a.position));
    bool clockwise = doubled_area > 0;
    shape.covers = covers && doubled_area != 0;
    screen_vertex second = clockwise ? b : c;
    screen_vertex third = clockwise ? c : b;
    shape.walk = start_walk(a, second, third, abs(doubled_area));
    set_edges(shape, edges_from(shape.walk, ivec3(a.position.x, second.position.x, third.position.x),
                                ivec3(a.position.y, second.position.y, third.position.y), shape.low));
    return shape;
}

// A line through `point`, but for `constant`.
struct edge_line {
    ivec2 steps;
    ivec2 point;
    float constant;
};

const float LONGEST_STEP = 1 << 22;
const float FARTHEST_LINE_PIXELS = 1 << 16;

// Both triangles on an edge must find the same line, and it must pass through an end that others have snapped.
edge_line line_between(view seen, vec4 start, vec4 end)
{
    bool start_is_out = needs_clipping(start);
    bool end_is_out = needs_clipping(end);
    bool in_order = start.x != end.x ? start.x < end.x : start.y != end.y ? start.y < end.y : start.w < end.w;
    bool swaps = start_is_out != end_is_out ? start_is_out : !in_order;
    vec4 first = swaps ? end : start;
    vec4 second = swaps ? start : end;
    bool has_point = !start_is_out || !end_is_out;

    edge_line line =
        edge_line(ivec2(0), has_point ? snap(seen, first).position : ivec2(seen.size) * (SUBPIXELS / 2), 0);
    if (start_is_out || end_is_out) {
        precise vec3 along = second.xyw - first.xyw;
        precise vec3 normal = first.ywx * along.zxy - first.wxy * along.yzx;
        float constant = has_point ? 0 : normal.z;
        precise float scale = LONGEST_STEP / max(largest(abs(vec3(normal.xy, constant / FARTHEST_LINE_PIXELS))), 1e-30);
        precise vec3 scaled = vec3(normal.xy, constant * SUBPIXELS) * scale;
        line.steps = ivec2(roundEven(scaled.xy));
        line.constant = scaled.z;
    } else {
        ivec2 along = snap(seen, second).position - line.point;
        line.steps = ivec2(-along.y, along.x);
    }
    return swaps ? edge_line(-line.steps, line.point, -line.constant) : line;
}

// Grows a box, in pixels from the view's centre, by a corner and by where its edge passes the eye. Blinn, "Calculating
// Screen Coverage", 1996.
void add_to_box(vec3 corner, vec3 next, inout vec2 least, inout vec2 greatest)
{
    const float endless = 1e9;
    if (corner.z > 0) {
        least = min(least, corner.xy / corner.z);
        greatest = max(greatest, corner.xy / corner.z);
    }
    if (corner.z > 0 == next.z > 0) return;
    vec2 way = corner.xy * abs(next.z) + next.xy * abs(corner.z);
    least = mix(least, vec2(-endless), lessThanEqual(way, vec2(0)));
    greatest = mix(greatest, vec2(endless), greaterThanEqual(way, vec2(0)));
}

// Shrinks a box to the part that is on the inner side of a line, with so many pixels to spare.
void cut_box(vec3 line, float spare, inout vec2 least, inout vec2 greatest)
{
    vec2 limits =
        -(line.z + spare * (abs(line.x) + abs(line.y)) + max(line.xy * least, line.xy * greatest).yx) / line.xy;
    least = mix(least, max(least, limits), greaterThan(line.xy, vec2(0)));
    greatest = mix(greatest, min(greatest, limits), lessThan(line.xy, vec2(0)));
}

// Positive when the triangle is clockwise on the screen.
float turn_of(mat3 corners)
{
    return dot(corners[0], cross(corners[1] - corners[0], corners[2] - corners[0]));
}

// As covered_pixels. The corners are X, Y and W.
bool homogeneous_box(view seen, mat3 corners, out ivec2 low, out ivec2 high)
{
    vec2 least = vec2(1e30);
    vec2 greatest = vec2(-1e30);
    for_rolled (uint i = 0; i < 3; i++) {
        add_to_box(corners[0], corners[1], least, greatest);
        corners = mat3(corners[1], corners[2], corners[0]);
    }
    vec2 middle = vec2(seen.size) / 2;
    least = clamp(least - 1, -middle, middle + 1);
    greatest = clamp(greatest + 1, -middle - 1, middle);
    float turn = turn_of(corners);
    for_rolled (uint i = 0; i < 6; i++) {
        cut_box(sign(turn) * cross(corners[0], corners[1] - corners[0]), 1, least, greatest);
        corners = mat3(corners[1], corners[2], corners[0]);
    }
    bool covers = abs(turn) > 0 && !isinf(turn) && least.x < greatest.x && least.y < greatest.y;
    low = covers ? min(ivec2(least + middle), ivec2(seen.size) - 1) : ivec2(0);
    high = covers ? min(ivec2(greatest + middle), ivec2(seen.size) - 1) : ivec2(0);
    return covers;
}

outline homogeneous_outline(view seen, mat3x4 corners)
{
    outline shape;
    mat3 points = mat3(corners[0].xyw, corners[1].xyw, corners[2].xyw);
    shape.covers = homogeneous_box(seen, points, shape.low, shape.high);
    vec4 first_edge = corners[1] - corners[0];
    vec4 second_edge = corners[2] - corners[0];
    vec3 depth_plane =
        (corners[0].z * cross(first_edge.xyw, second_edge.xyw) + first_edge.z * cross(second_edge.xyw, corners[0].xyw) +
         second_edge.z * cross(corners[0].xyw, first_edge.xyw)) /
        turn_of(points);
    shape.walk.depth_slope = depth_plane.xy / SUBPIXELS;
    shape.walk.depth_origin = ivec2(seen.size) * (SUBPIXELS / 2);
    shape.walk.depth = depth_plane.z;

    shape.walk.step_x = shape.walk.step_y = ivec3(0);
    i64vec3 exact = i64vec3(0);
    int side = turn_of(points) > 0 ? 1 : -1;
    for_rolled (uint i = 0; i < 3; i++) {
        edge_line line = line_between(seen, corners[0], corners[1]);
        ivec2 steps = side * line.steps;
        ivec2 offset = pixel_center(shape.low) - line.point;
        shape.walk.step_x = ivec3(shape.walk.step_x.yz, steps.x);
        shape.walk.step_y = ivec3(shape.walk.step_y.yz, steps.y);
        exact = i64vec3(exact.yz,
                        int64_t(steps.x) * offset.x + int64_t(steps.y) * offset.y + int64_t(side * line.constant));
        corners = mat3x4(corners[1], corners[2], corners[0]);
    }
    set_edges(shape, exact);
    return shape;
}

// Clamped to what can be stepped across a tile in 32 bits.
ivec3 edges_at(outline shape, ivec2 pixel)
{
    ivec2 offset = pixel - shape.low;
    i64vec3 values =
        shape.edges + i64vec3(shape.walk.step_x) * int64_t(offset.x) + i64vec3(shape.walk.step_y) * int64_t(offset.y);
    return ivec3(clamp(values, int64_t(-(1 << 30)), int64_t(1 << 30)));
}

// How much more an edge function can be at one of a pixel's samples than at its centre.
ivec3 sample_reach(edge_walk walk)
{
    return HAS(FEATURE_MULTISAMPLED) ? (abs(walk.step_x) + abs(walk.step_y)) / 2 + 1 : ivec3(0);
}

// The first and last pixels that are inside, along a row or column of a tile. `edges` are those at its start.
ivec2 span_inside(ivec3 step, ivec3 edges, int last_pixel)
{
    const float slack = 0.01; // pixels; far more than rounding
    // An edge that runs alongside counts as one that starts the span before the tile or after it.
    vec3 steps = vec3(step) + 1e-9;
    vec3 crossings = -vec3(edges) / steps;
    vec3 starts = mix(vec3(0), crossings, greaterThan(steps, vec3(0)));
    vec3 ends = mix(crossings, vec3(last_pixel), greaterThan(steps, vec3(0)));
    int first = int(ceil(clamp(largest(starts) - slack, 0.0, float(last_pixel + 1))));
    int last = int(floor(clamp(slack - largest(-ends), -1.0, float(last_pixel))));
    return ivec2(first + int(!is_covered(edges + first * step)), last - int(!is_covered(edges + last * step)));
}

#endif
