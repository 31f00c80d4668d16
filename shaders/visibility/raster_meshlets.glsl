// A workgroup takes a meshlet: it projects the vertices, drops the triangles that cannot show, draws the small ones
// with a thread each, and queues the large ones for the tile kernel or the hardware.
#include "shared/raster.h"

layout(local_size_x = RASTER_GROUP_SIZE) in;
ARGS(raster_args);

#include "shadows/shadow_tiles.glsl"
#include "visibility/budget.glsl"
#include "visibility/fragments.glsl"
#include "visibility/outline.glsl"
#include "visibility/queue.glsl"

// A small triangle's box: short enough for 32-bit edge functions, and few enough pixels for one thread.
const int SMALL_SIDE_PIXELS = 32;
const int SMALL_AREA_PIXELS = HAS(FEATURE_CUTOUT) ? SMALL_SIDE_PIXELS * SMALL_SIDE_PIXELS : 128;

// With fewer meshlets than this most of the GPU would wait for the slowest thread, so they are spread more thinly:
// a workgroup takes only one round of triangles, and a thread only the smallest.
const uint FEW_MESHLETS = 3072;
const int TINY_AREA_PIXELS = 24;
const uint ROUNDS = MESHLET_MAX_TRIANGLES / RASTER_GROUP_SIZE;
bool are_few;
uint first_binned;

#ifndef QUEUES_ALL
#define QUEUES_ALL false // small triangles too
#endif
const bool IS_HYBRID = (FEATURES & (QUEUES_ALL ? 0 : FEATURE_HARDWARE_LARGE)) != 0;

// AMD's compiler runs out of scalar registers, unless it thinks that each thread has a meshlet of its own.
const bool RELOADS_MESHLET = (FEATURES & (FEATURE_CUTOUT | FEATURE_HARDWARE_LARGE) | uint(FEW_REGISTERS)) ==
                             (FEATURE_CUTOUT | FEATURE_HARDWARE_LARGE);

// In units of AREA_UNIT_PIXELS.
uint queued_area = 0;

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

// What one part is given: pixels to draw, tiles along its edges, or tiles to look at.
const float PART_AREA_PIXELS = 1024;
const uint PART_EDGE_TILES = 4;
const uint PART_TILES = 64;

uint parts_for(placed_meshlet placed, ivec2 low, ivec2 high, float area)
{
    float share = HAS(FEATURE_WANTS_TILES) ? share_to_draw(placed.draw.view_index, placed.seen.size.x, low, high) : 1;
    uvec2 tiles = uvec2((high - low) / RASTER_TILE_SIDE + 1);
    uint count = tiles.x * tiles.y;
    area = min(area, float(count * RASTER_TILE_SIDE * RASTER_TILE_SIDE));
    queued_area += uint(share * area / AREA_UNIT_PIXELS);
    float work = area / PART_AREA_PIXELS + float(tiles.x + tiles.y) / PART_EDGE_TILES;
    return share == 0 ? 0 : min(min(count, RASTER_MAX_PARTS), 1 + count / PART_TILES + uint(share * work));
}

// The subgroup writes each triangle's parts together. Returns whether this thread's fitted.
bool queue_parts(uint id, uint part_count)
{
    bool divides = part_count > 1 && args.queue.at[0].part_count < RASTER_PART_CAPACITY;
    uint first = divides ? atomicAdd(args.queue.at[0].part_count, part_count) : 0;
    bool fits = first + part_count <= RASTER_PART_CAPACITY;
    uvec4 team = subgroupBallot(true);
    for (uvec2 lanes = subgroupBallot(divides).xy; lanes != uvec2(0);) {
        uvec3 own = subgroupShuffle(uvec3(id, first, part_count), take_lowest(lanes));
        uint end = min(own.z, RASTER_PART_CAPACITY - min(own.y, RASTER_PART_CAPACITY));
        for (uint i = subgroupBallotExclusiveBitCount(team); i < end; i += subgroupBallotBitCount(team))
            args.parts.at[own.y + i] = uvec2(own.x, end == own.z ? i | own.z << 16 : 0);
    }
    return divides && fits;
}

// When the parts run out a triangle goes whole, to one workgroup: slower, but not lost.
void queue_triangle(uint id, uint part_count)
{
    if (!HAS(FEATURE_HARDWARE_LARGE) && queue_parts(id, part_count) || part_count == 0) return;
    uint index = atomicAdd(args.queue.at[0].corner_count, 3) / 3;
    if (budget_allows(BUDGET_TRIANGLES, index + 1, args.triangle_capacity))
        args.whole_triangles.at[index] = id;
    else
        atomicOr(spilled[id % MESHLET_MAX_TRIANGLES / RASTER_GROUP_SIZE], 1u << id % RASTER_GROUP_SIZE);
}

// Compute beats a desktop GPU's hardware on triangles of up to 32 pixels a side (Karis et al., "A Deep Dive into
// Nanite", 2021). Returns false if there is no room, and the thread must draw it after all.
bool queue_for_compute(uint id)
{
    uint place = atomicAdd(args.queue.at[0].part_count, 1);
    if (place < RASTER_PART_CAPACITY) args.parts.at[place] = uvec2(id, 1 << 16);
    return place < RASTER_PART_CAPACITY;
}

// The search for holes is slow, so each thread comes to it with a covered pixel, and goes by the spans of its rows.
void draw_cutout(placed_meshlet placed, uint id, edge_walk walk, ivec3 edges, ivec2 low, ivec2 high)
{
    cutout leaf = load_cutout(placed, id % MESHLET_MAX_TRIANGLES);
    int row = low.y;
    ivec2 span = span_inside(walk.step_x, edges + sample_reach(walk), high.x - low.x);
    do {
        ivec2 pixel = ivec2(low.x + span.x, row);
        uint mask = HAS(FEATURE_MULTISAMPLED) ? covered_samples(walk, edges + span.x * walk.step_x) : 1;
        if (span.x <= span.y && mask != 0)
            emit_fragment(placed, leaf, id, pixel, texel_index(placed.seen, pixel), mask, depth_at(walk, pixel),
                          walk.depth_slope * SUBPIXELS);
        if (span.x++ < span.y) continue;
        edges += walk.step_y;
        span = span_inside(walk.step_x, edges + sample_reach(walk), high.x - low.x);
        row++;
    } while (row <= high.y);
}

// When all is to be queued, this only finds out whether the triangle covers a pixel, and returns that.
bool draw_small(placed_meshlet placed, uint id, screen_vertex a, screen_vertex b, screen_vertex c, int doubled_area,
                ivec2 low, ivec2 high)
{
    if (RELOADS_MESHLET) placed = load_meshlet(id >> MESHLET_TRIANGLE_BITS);
    edge_walk walk = start_walk(a, b, c, float(doubled_area));
    ivec2 start = pixel_center(low);
    ivec3 edges = walk.step_x * (start.x - ivec3(a.position.x, b.position.x, c.position.x)) +
                  walk.step_y * (start.y - ivec3(a.position.y, b.position.y, c.position.y)) + edge_bias(walk);
    walk.remainders = edges & SUBPIXELS - 1;
    edges >>= SUBPIXEL_BITS;

    if (HAS(FEATURE_CUTOUT) && !QUEUES_ALL) {
        draw_cutout(placed, id, walk, edges, low, high);
        return false;
    }

    cutout leaf;
    // One loop, not two, so that a subgroup takes as long as its largest box, not its widest times its tallest.
    ivec3 next_row = walk.step_y - walk.step_x * (high.x - low.x);
    ivec2 pixel = low;
    do {
        uint mask = covered_samples(walk, edges);
        if (mask != 0) {
            if (QUEUES_ALL) return true;

            emit_fragment(placed, leaf, id, pixel, texel_index(placed.seen, pixel), mask, depth_at(walk, pixel),
                          walk.depth_slope * SUBPIXELS);
        }
        bool ends_row = pixel.x == high.x;
        edges += ends_row ? next_row : walk.step_x;
        pixel = ends_row ? ivec2(low.x, pixel.y + 1) : ivec2(pixel.x + 1, pixel.y);
    } while (pixel.y <= high.y);
    return false;
}

const uint MUST_CLIP = ~0u;

// Returns the number of parts to queue: zero if the triangle is drawn here, or cannot show. Or MUST_CLIP.
uint draw_triangle(placed_meshlet placed, uint id, uint corners, int small_area)
{
    screen_vertex a = projected_corner(corners, 0);
    screen_vertex b = projected_corner(corners, 1);
    screen_vertex c = projected_corner(corners, 2);
    if ((a.outside & b.outside & c.outside & OUTSIDE_ANY_SIDE) != 0) return 0;
    if (has_flag(a.outside | b.outside | c.outside, NEEDS_CLIPPING)) return MUST_CLIP;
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
    bool is_small = max(span.x, span.y) <= SMALL_SIDE_PIXELS * SUBPIXELS;
    // Hardware may clip at the view's border, which moves an edge, so both triangles on such an edge must go to it.
    if (HAS(FEATURE_HARDWARE_LARGE) && (a.outside | b.outside | c.outside) != 0) is_small = false;
    if (is_small && pixels.x * pixels.y > small_area) {
        is_small = IS_HYBRID;
        if (IS_HYBRID && queue_for_compute(id)) return 0;
    }
    if (!is_small) return parts_for(placed, low, high, area_in_pixels(abs(float(doubled_area))));
    return uint(draw_small(placed, id, a, clockwise ? b : c, clockwise ? c : b, abs(int(doubled_area)), low, high));
}

// This is rare, and comes last so that it takes no registers from the rest.
void queue_clipped(uint id, bool is_clipped)
{
    uint part_count = 0;
    if (is_clipped) {
        uint slot = id >> MESHLET_TRIANGLE_BITS;
        uint corners = args.draws.at[slot].triangles.at[id % MESHLET_MAX_TRIANGLES];
        placed_meshlet placed = load_meshlet(slot);
        mat3 points = mat3(0);
        for_rolled (uint i = 0; i < 3; i++)
            points = mat3(points[1], points[2], corner_clip_position(placed, byte_of(corners, i)).xyw);
        ivec2 low;
        ivec2 high;
        if (!is_back(placed.draw, turn_of(points) > 0) && homogeneous_box(placed.seen, points, low, high))
            part_count = parts_for(placed, low, high, 0.5 * float(high.x - low.x + 1) * float(high.y - low.y + 1));
    }
    queue_triangle(id, part_count);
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
    if (first >= end) return;

    for (uint at = lane; at < byte_of(placed.draw.shape, 0); at += RASTER_GROUP_SIZE) {
        screen_vertex vertex = project(placed.seen, corner_clip_position(placed, at));
        projected[at] = uvec4(vertex.position, floatBitsToUint(vertex.depth), vertex.outside);
    }
    barrier();
    uint clipped_rounds = 0;
    do {
        uint at = first + lane;
        uint id = slot << MESHLET_TRIANGLE_BITS | at;
        uint part_count = 0;
        if (at < end)
            part_count =
                draw_triangle(placed, id, placed.draw.triangles.at[at], are_few ? TINY_AREA_PIXELS : SMALL_AREA_PIXELS);
        if (part_count == MUST_CLIP) {
            clipped_rounds |= 1u << first / RASTER_GROUP_SIZE;
            part_count = 0;
        }
        if (subgroupAny(part_count != 0)) queue_triangle(id, part_count);
    } while ((first += RASTER_GROUP_SIZE) < end);
    for (; subgroupAny(clipped_rounds != 0); clipped_rounds &= clipped_rounds - 1)
        queue_clipped(slot << MESHLET_TRIANGLE_BITS | max(findLSB(clipped_rounds), 0) * RASTER_GROUP_SIZE + lane,
                      clipped_rounds != 0);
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
    uint area = subgroupAdd(queued_area);
    if (args.counts_area != 0 && area != 0 && subgroupElect())
        atomicAdd(frame.counters.at[0].queued_areas[HAS(FEATURE_CASTERS) ? 1 : 0], area);
    store_held_fragment();
}
