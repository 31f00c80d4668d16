// A workgroup takes a meshlet: it projects the vertices, drops the triangles that cannot show, draws the small ones
// with a thread each, and queues the rest for the tile kernel or the hardware.
#include "shared/raster.h"

layout(local_size_x = RASTER_GROUP_SIZE) in;
ARGS(raster_args);

#include "visibility/budget.glsl"
#include "visibility/fragments.glsl"
#include "visibility/queue.glsl"
#include "visibility/snapping.glsl"

// A small triangle's box: short enough for 32-bit edge functions, and few enough pixels for one thread.
const int SMALL_SIDE_PIXELS = 32;
const int SMALL_AREA_PIXELS = HAS(FEATURE_CUTOUT) ? 80 : 128;

// With fewer meshlets than this most of the GPU would wait for the slowest thread, so they are spread more thinly:
// a workgroup takes only one round of triangles, and a thread only the smallest.
const uint FEW_MESHLETS = 1024;
const int TINY_AREA_PIXELS = 24;
const uint ROUNDS = MESHLET_MAX_TRIANGLES / RASTER_GROUP_SIZE;
bool are_few;
uint first_binned;

shared uvec4 projected[MESHLET_MAX_VERTICES];
shared uint spilled[ROUNDS];

screen_vertex projected_corner(uint corners, uint corner)
{
    uvec4 words = projected[byte_of(corners, corner)];
    return screen_vertex(ivec2(words.xy), uintBitsToFloat(words.z), words.w);
}

bool is_back(meshlet_draw draw, bool clockwise)
{
    return !has_flag(draw.shape, DRAW_TWO_SIDED) && clockwise != has_flag(draw.shape, DRAW_MIRRORED);
}

// A part should have this many pixels to draw, to be worth setting its triangle up again, or this many tiles to look
// at.
const float PART_AREA_PIXELS = 512;
const uint PART_TILES = 16;

uint parts_for(ivec2 pixels, float area)
{
    ivec2 tiles = (pixels + int(RASTER_GROUP_SIZE) - 1) / int(RASTER_GROUP_SIZE);
    uint most = min(uint(tiles.x * tiles.y), RASTER_MAX_PARTS);
    return are_few ? most : min(most, 1 + most / PART_TILES + uint(area / PART_AREA_PIXELS));
}

// When the parts run out a triangle goes whole, to one workgroup: slower, but not lost.
void queue_triangle(uint id, uint part_count)
{
    if (!HAS(FEATURE_HARDWARE_LARGE) && part_count > 1 && args.queue.at[0].part_count < RASTER_PART_CAPACITY) {
        uint first = atomicAdd(args.queue.at[0].part_count, part_count);
        bool fits = first + part_count <= RASTER_PART_CAPACITY;
        for_rolled (uint i = 0; i < part_count && first + i < RASTER_PART_CAPACITY; i++)
            args.parts.at[first + i] = uvec2(id, fits ? i | part_count << 16 : 0);
        if (fits) return;
    }
    uint index = atomicAdd(args.queue.at[0].corner_count, 3) / 3;
    if (budget_allows(BUDGET_TRIANGLES, index + 1, args.triangle_capacity))
        args.whole_triangles.at[index] = id;
    else
        atomicOr(spilled[id % MESHLET_MAX_TRIANGLES / RASTER_GROUP_SIZE], 1u << id % RASTER_GROUP_SIZE);
}

// Of a triangle that needs clipping, from homogeneous coordinates, which hold behind the eye too.
bool shows_after_clipping(placed_meshlet placed, uint corners)
{
    mat3 points;
    for_rolled (uint i = 0; i < 3; i++)
        points = mat3(points[1], points[2], corner_clip_position(placed, byte_of(corners, i)).xyw);
    float turn = dot(points[0], cross(points[1] - points[0], points[2] - points[0]));
    return abs(turn) > 0 && !isinf(turn) && !is_back(placed.draw, turn > 0);
}

// When all is to be queued, this only finds out whether the triangle covers a pixel, and returns that.
bool draw_small(placed_meshlet placed, uint id, screen_vertex a, screen_vertex b, screen_vertex c, int doubled_area,
                ivec2 low, ivec2 high)
{
    cutout leaf;
    if (HAS(FEATURE_CUTOUT)) leaf = load_cutout(placed, id % MESHLET_MAX_TRIANGLES);
    edge_walk walk = start_walk(a, b, c, float(doubled_area));
    ivec2 start = pixel_center(low);
    ivec3 edges = (walk.step_x * (start.x - ivec3(a.position.x, b.position.x, c.position.x)) +
                   walk.step_y * (start.y - ivec3(a.position.y, b.position.y, c.position.y)) + walk.bias) >>
                  SUBPIXEL_BITS;
    // One loop, not two, so that a subgroup takes as long as its largest box, not its widest times its tallest.
    ivec3 next_row = walk.step_y - walk.step_x * (high.x - low.x);
    ivec2 pixel = low;
    do {
        uint mask = covered_samples(walk, edges);
        if (mask != 0) {
            if (HAS(FEATURE_QUEUE_ALL)) return true;
            emit_fragment(placed, leaf, id, pixel, mask, depth_at(walk, pixel), walk.depth_slope * SUBPIXELS);
        }
        // The search for holes is slow, so each thread comes to it with a covered pixel.
        do {
            bool ends_row = pixel.x == high.x;
            edges += ends_row ? next_row : walk.step_x;
            pixel = ends_row ? ivec2(low.x, pixel.y + 1) : ivec2(pixel.x + 1, pixel.y);
        } while (HAS(FEATURE_CUTOUT) && pixel.y <= high.y && covered_samples(walk, edges) == 0);
    } while (pixel.y <= high.y);
    return false;
}

// Returns the number of parts to queue: zero if the triangle was drawn, or cannot show.
uint draw_triangle(placed_meshlet placed, uint id, uint corners, int small_area)
{
    screen_vertex a = projected_corner(corners, 0);
    screen_vertex b = projected_corner(corners, 1);
    screen_vertex c = projected_corner(corners, 2);
    if ((a.outside & b.outside & c.outside & OUTSIDE_ANY_SIDE) != 0) return 0;
    if (has_flag(a.outside | b.outside | c.outside, NEEDS_CLIPPING)) {
        ivec2 size = ivec2(placed.seen.size);
        return shows_after_clipping(placed, corners) ? parts_for(size, float(size.x * size.y)) : 0;
    }
    ivec2 least = min(a.position, min(b.position, c.position));
    ivec2 greatest = max(a.position, max(b.position, c.position));
    ivec2 low;
    ivec2 high;
    if (!covered_pixels(placed.seen, least, greatest, low, high)) return 0;
    int64_t doubled_area = wide_cross(b.position - a.position, c.position - a.position);
    bool clockwise = doubled_area > 0;
    if (doubled_area == 0 || is_back(placed.draw, clockwise)) return 0;

    ivec2 pixels = high - low + 1;
    ivec2 span = greatest - least;
    bool is_small = max(span.x, span.y) <= SMALL_SIDE_PIXELS * SUBPIXELS && pixels.x * pixels.y <= small_area;
    // Hardware may clip at the view's border, which moves an edge, so both triangles on such an edge must go to it.
    if (HAS(FEATURE_HARDWARE_LARGE) && (a.outside | b.outside | c.outside) != 0) is_small = false;
    if (!is_small) return parts_for(pixels, area_in_pixels(abs(float(doubled_area))));
    return uint(draw_small(placed, id, a, clockwise ? b : c, clockwise ? c : b, abs(int(doubled_area)), low, high));
}

void spill_round(uint slot, uint round)
{
    uint number = atomicAdd(args.queue.at[0].spill_count, 1);
    SPILLS.at[number] = uvec2(slot << MESHLET_TRIANGLE_BITS | round * RASTER_GROUP_SIZE, spilled[round]);
    atomicMax(args.queue.at[0].corner_count, 3 * (args.triangle_capacity + (number + 1) * RASTER_GROUP_SIZE));
    spilled[round] = 0;
}

void draw_meshlet(uint job)
{
    uint lane = gl_LocalInvocationID.x;
    uint slot = args.binned.at[first_binned + (are_few ? job / ROUNDS : job)];
    placed_meshlet placed = load_meshlet(slot);
    uint first = are_few ? job % ROUNDS * RASTER_GROUP_SIZE : 0;
    uint end = min(byte_of(placed.draw.shape, 1), are_few ? first + RASTER_GROUP_SIZE : MESHLET_MAX_TRIANGLES);

    for (uint at = lane; at < byte_of(placed.draw.shape, 0); at += RASTER_GROUP_SIZE) {
        screen_vertex vertex = project(placed.seen, corner_clip_position(placed, at));
        projected[at] = uvec4(vertex.position, floatBitsToUint(vertex.depth), vertex.outside);
    }
    barrier();
    for (uint at = first + lane; at < end; at += RASTER_GROUP_SIZE) {
        uint id = slot << MESHLET_TRIANGLE_BITS | at;
        uint part_count =
            draw_triangle(placed, id, placed.draw.triangles.at[at], are_few ? TINY_AREA_PIXELS : SMALL_AREA_PIXELS);
        if (part_count != 0) queue_triangle(id, part_count);
    }
    barrier();
    if (lane < ROUNDS && spilled[lane] != 0) spill_round(slot, lane);
}

void main()
{
    if (MODE == SINK_WEIGH_FRAGMENTS && frame.counters.at[0].full_tiles == 0) return;
    uint skipped = args.share == SHARE_LATE ? args.bin.at[0].drawn_early : 0;
    first_binned = args.bin.at[0].first + skipped;
    uint count = args.share == SHARE_OVERLAYS ? args.bin.at[0].overlay_count : args.bin.at[0].count - skipped;
    are_few = count < FEW_MESHLETS;
    if (gl_LocalInvocationID.x < ROUNDS) spilled[gl_LocalInvocationID.x] = 0;
    RUN_JOBS(are_few ? count * ROUNDS : count, draw_meshlet);
    store_held_fragment();
}
