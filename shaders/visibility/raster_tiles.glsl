// A workgroup takes a large triangle, or a part of one: it clips it, and draws it in tiles with a thread a column.
#include "shared/raster.h"

layout(local_size_x = RASTER_GROUP_SIZE) in;
ARGS(raster_args);

#include "visibility/fragments.glsl"
#include "visibility/queue.glsl"
#include "visibility/snapping.glsl"

const int SIDE = int(RASTER_GROUP_SIZE);
const float SLIVER_ROWS = 8; // the most that a sliver covers of each column, on average
const uint CLIP_PLANES = 5;
const uint MAX_CORNERS = 3 + CLIP_PLANES;

shared vec4 polygons[2][MAX_CORNERS];
shared uint corner_count;

// The near plane, then the guard band, which keeps a huge floor from overflowing fixed point.
float inside_by(uint plane, vec4 clip)
{
    if (plane == 0) return clip.w - clip.z;
    float lateral = plane <= 2 ? clip.x : clip.y;
    precise float distance = fma(GUARD_BAND_PIXELS, clip.w, plane % 2 == 0 ? lateral : -lateral);
    return distance;
}

// Always from the inner end, so that two triangles cut the edge that they share at the same point. Rounding is large
// beside the w of a point on the near plane, so the point is put back on its plane.
vec4 cut_edge(uint plane, vec4 inner, vec4 outer)
{
    float inner_distance = inside_by(plane, inner);
    precise vec4 point = inner + (outer - inner) * (inner_distance / (inner_distance - inside_by(plane, outer)));
    float border = (plane % 2 == 0 ? -GUARD_BAND_PIXELS : GUARD_BAND_PIXELS) * point.w;
    if (plane == 0)
        point.w = point.z;
    else if (plane <= 2)
        point.x = border;
    else
        point.y = border;
    return point;
}

// Sutherland and Hodgman, 1974. Takes three corners in polygons[0], and leaves the result in polygons[1].
uint clip_polygon()
{
    uint count = 3;
    for (uint plane = 0; plane < CLIP_PLANES; plane++) {
        uint from = plane % 2;
        uint kept = 0;
        for (uint i = 0; i < count; i++) {
            vec4 start = polygons[from][i];
            vec4 end = polygons[from][i + 1 < count ? i + 1 : 0];
            bool starts_inside = inside_by(plane, start) >= 0;
            if (starts_inside && kept < MAX_CORNERS) polygons[1 - from][kept++] = start;
            if (starts_inside != inside_by(plane, end) >= 0 && kept < MAX_CORNERS)
                polygons[1 - from][kept++] = cut_edge(plane, starts_inside ? start : end, starts_inside ? end : start);
        }
        count = kept;
    }
    return count;
}

// Depth as a function of pixels from the view's centre. Clipped corners are far out and rounded, so it comes from the
// triangle's own. Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997.
shared vec3 depth_plane;

vec3 depth_plane_of(vec4 corner, vec4 first_edge, vec4 second_edge)
{
    vec3 normal = cross(first_edge.xyw, second_edge.xyw);
    return (corner.z * normal + first_edge.z * cross(second_edge.xyw, corner.xyw) +
            second_edge.z * cross(corner.xyw, first_edge.xyw)) /
           dot(corner.xyw, normal);
}

// Worked out in 64 bits at a tile's corner, an edge function can be stepped across the tile in 32.
int edge_at(edge_walk walk, int edge, screen_vertex from, ivec2 pixel)
{
    ivec2 offset = pixel_center(pixel) - from.position;
    int64_t value = int64_t(walk.step_x[edge]) * int64_t(offset.x) + int64_t(walk.step_y[edge]) * int64_t(offset.y);
    return int(clamp((value + walk.bias[edge]) >> SUBPIXEL_BITS, int64_t(-(1 << 30)), int64_t(1 << 30)));
}

// Holds a column of a transparent triangle against all the opaque depths behind it at once, so that most pixels then
// need not wait for their own. Returns whether any of it can show.
bool test_column(placed_meshlet placed, ivec2 top, int last_y, vec2 depths, vec2 slope)
{
    uint material = placed.draw.material;
    passes_depth_test = has_flag(MATERIAL.flags, MATERIAL_NO_DEPTH_TEST);
    if (passes_depth_test || HAS(FEATURE_MULTISAMPLED) || MODE == SINK_WEIGH_FRAGMENTS) return true;
    uvec2 opaque = uvec2(~0u, 0);
    for (int y = top.y; y <= last_y; y += 8) {
        for_unrolled (int i = 0; i < 8; i++) {
            uint depth = args.opaque.at[texel_index(placed.seen, ivec2(top.x, min(y + i, last_y)))].y;
            opaque = uvec2(min(opaque.x, depth), max(opaque.y, depth));
        }
    }
    passes_depth_test = min(depths.x, depths.y) >= uintBitsToFloat(opaque.y);
    float nearest = max(depths.x, depths.y);
    return nearest + tie_margin(placed.seen, nearest, slope) >= uintBitsToFloat(opaque.x);
}

// The first and last of a column's rows that may be inside, given the edge functions at its top.
ivec2 column_span(edge_walk walk, ivec3 edges)
{
    const float slack = 0.01; // rows; far more than rounding
    vec3 crossings = vec3(edges) * (-1 / vec3(walk.step_y));
    vec3 starts = mix(vec3(0), crossings, greaterThan(walk.step_y, ivec3(0)));
    vec3 ends = mix(vec3(SIDE), crossings, lessThan(walk.step_y, ivec3(0)));
    vec2 span = vec2(ceil(largest(starts) - slack), floor(slack - largest(-ends)));
    return ivec2(clamp(span, -1.0, float(SIDE)));
}

void draw_tiles(placed_meshlet placed, cutout leaf, uint id, screen_vertex a, screen_vertex b, screen_vertex c,
                float doubled_area, bool clipped, uint part, uint part_count)
{
    ivec2 low;
    ivec2 high;
    if (!covered_pixels(placed.seen, min(a.position, min(b.position, c.position)),
                        max(a.position, max(b.position, c.position)), low, high))
        return;
    edge_walk walk = start_walk(a, b, c, doubled_area);
    if (clipped) {
        walk.depth_slope = depth_plane.xy / SUBPIXELS;
        walk.depth_origin = ivec2(placed.seen.size) * (SUBPIXELS / 2);
        walk.depth = depth_plane.z;
    }
    bool is_sliver = !LISTS_FRAGMENTS && area_in_pixels(doubled_area) < SLIVER_ROWS * float(high.x - low.x + 1);
    ivec3 reach = HAS(FEATURE_MULTISAMPLED) ? (abs(walk.step_x) + abs(walk.step_y)) / 2 + 1 : ivec3(0);
    // Where pixels are slow, the threads that a narrow triangle has no columns for share its rows.
    bool shares_rows = HAS(FEATURE_CUTOUT) && !LISTS_FRAGMENTS;
    int column_bits = shares_rows ? min(findMSB(high.x - low.x) + 1, findMSB(SIDE)) : findMSB(SIDE);
    int stride = SIDE >> column_bits;
    int lane = int(gl_LocalInvocationID.x);
    uvec2 tiles = uvec2((high - low) / SIDE + 1);
    for (uint tile = part; tile < tiles.x * tiles.y; tile += part_count) {
        ivec2 corner = low + ivec2(tile % tiles.x, tile / tiles.x) * SIDE;
        int x = corner.x + (lane & (1 << column_bits) - 1);
        int last_y = min(corner.y + SIDE - 1, high.y);
        ivec2 top = ivec2(x, corner.y);
        ivec3 edges = ivec3(edge_at(walk, 0, a, top), edge_at(walk, 1, b, top), edge_at(walk, 2, c, top));
        ivec3 best = edges + reach + max(walk.step_y, 0) * (last_y - corner.y);
        if (x > high.x || (best.x | best.y | best.z) < 0) continue;
        if (LISTS_FRAGMENTS &&
            !test_column(placed, top, last_y, vec2(depth_at(walk, top), depth_at(walk, ivec2(x, last_y))),
                         walk.depth_slope * SUBPIXELS))
            continue;
        // Threads that stay on one row write to the same lines of memory, so only a sliver's go their own ways.
        ivec2 span = is_sliver ? column_span(walk, edges + reach) : ivec2(0, SIDE);
        int first = span.x + (shares_rows ? lane >> column_bits : 0);
        last_y = min(last_y, top.y + span.y);
        edges += first * walk.step_y;
        for (ivec2 pixel = ivec2(x, top.y + first); pixel.y <= last_y;
             pixel.y += stride, edges += stride * walk.step_y) {
            uint mask = covered_samples(walk, edges);
            if (mask != 0)
                emit_fragment(placed, leaf, id, pixel, mask, depth_at(walk, pixel), walk.depth_slope * SUBPIXELS);
        }
    }
}

void draw_part(uint id, uint part, uint part_count)
{
    placed_meshlet placed = load_meshlet(id >> MESHLET_TRIANGLE_BITS);
    uint number = id % MESHLET_MAX_TRIANGLES;
    uint lane = gl_LocalInvocationID.x;
    barrier();
    if (lane < 3) polygons[0][lane] = corner_clip_position(placed, byte_of(placed.draw.triangles.at[number], lane));
    barrier();
    bool clipped = needs_clipping(polygons[0][0]) || needs_clipping(polygons[0][1]) || needs_clipping(polygons[0][2]);
    barrier();
    if (lane == 0 && clipped)
        depth_plane = depth_plane_of(polygons[0][0], polygons[0][1] - polygons[0][0], polygons[0][2] - polygons[0][0]);
    if (lane == 0) corner_count = clipped ? clip_polygon() : 3;
    barrier();

    cutout leaf;
    if (HAS(FEATURE_CUTOUT)) leaf = load_cutout(placed, number);
    uint side = clipped ? 1 : 0;
    for (uint i = 2; i < corner_count; i++) {
        screen_vertex a = snap(placed.seen, polygons[side][0]);
        screen_vertex b = snap(placed.seen, polygons[side][i - 1]);
        screen_vertex c = snap(placed.seen, polygons[side][i]);
        int64_t doubled_area = wide_cross(b.position - a.position, c.position - a.position);
        bool clockwise = doubled_area > 0;
        if (doubled_area != 0)
            draw_tiles(placed, leaf, id, a, clockwise ? b : c, clockwise ? c : b, abs(float(doubled_area)), clipped,
                       part, part_count);
    }
}

uint queued_parts;

// While there are fewer jobs than workgroups, each is divided again, into 2 to the power of this.
const uint MAX_DIVISION = 4;
uint division;

// The parts come first, and then the whole triangles.
void run_job(uint number)
{
    uint index = number >> division;
    uvec2 job = index < queued_parts ? args.parts.at[min(index, RASTER_PART_CAPACITY - 1)]
                                     : uvec2(queued_triangle(max(index, queued_parts) - queued_parts), 1 << 16);
    if (job.y != 0 && job.x != NO_TRIANGLE)
        draw_part(job.x, (job.y & 0xffff) + (job.y >> 16) * (number - (index << division)), job.y >> 16 << division);
}

void main()
{
    queued_parts = min(args.queue.at[0].part_count, RASTER_PART_CAPACITY);
    uint count = queued_parts + queue_length();
    division = uint(clamp(findMSB(gl_NumWorkGroups.x / max(count, 1)), 0, int(MAX_DIVISION)));
    RUN_JOBS(count << division, run_job);
    store_held_fragment();
}
