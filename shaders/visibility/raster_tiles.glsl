// Draws the queued triangles. A job is a triangle, or a part of one: every so many of the tiles in its box. A workgroup
// takes its jobs in three steps, so that all its threads are busy in each: a thread sets up a job, a thread trims a
// tile to its triangle, and then they draw those tiles together.
#include "shared/raster.h"

layout(local_size_x = RASTER_GROUP_SIZE) in;
ARGS(raster_args);

#include "shadows/shadow_tiles.glsl"
#include "visibility/queue.glsl"
#include "visibility/shared_triangles.glsl"

// Setting up costs the same for one job as for a workgroup of them, so a short queue goes to fewer workgroups. With
// fewer jobs than FEWEST_GROUPS, each is divided again, into 2 to the power of `division`.
const uint JOBS_A_GROUP = 16;
const uint FEWEST_GROUPS = LISTS_FRAGMENTS ? 4096 : 2048;
const uint MAX_DIVISION = 4;
uint division;
uint queued_parts;

// Jobs below COUNT_BITS, and their tiles above, so that one atomic gives a job its number and its first tile.
const uint COUNT_BITS = 6;
shared uint job_counts;
shared uint first_tiles[RASTER_GROUP_SIZE];

shared uint trimmed_count;
shared uvec4 trimmed_corners[RASTER_GROUP_SIZE]; // the edge functions there, and the pixel
shared uint trimmed_sizes[RASTER_GROUP_SIZE];    // bytes: the last column, the last row and the job

uvec2 tiles_across(outline shape)
{
    return uvec2(shape.high - shape.low) / RASTER_TILE_SIDE + 1;
}

// The parts come first, and then the whole triangles, unless those are the hardware's.
void set_up_job(uint number)
{
    uint index = number >> division;
    uvec2 job = index < queued_parts ? args.parts.at[min(index, RASTER_PART_CAPACITY - 1)]
                                     : uvec2(queued_triangle(max(index, queued_parts) - queued_parts), 1 << 16);
    if (job.y == 0 || job.x == NO_TRIANGLE) return;
    placed_meshlet placed = load_meshlet(job.x >> MESHLET_TRIANGLE_BITS);
    view seen = placed.seen;
    mat3x4 corners = clip_corners(placed, placed.draw.triangles.at[job.x % MESHLET_MAX_TRIANGLES]);
    outline shape;
    if (needs_clipping(corners[0]) || needs_clipping(corners[1]) || needs_clipping(corners[2]))
        shape = homogeneous_outline(seen, corners);
    else
        shape = snapped_outline(seen, snap(seen, corners[0]), snap(seen, corners[1]), snap(seen, corners[2]));

    uint part = (job.y & 0xffff) + (job.y >> 16) * (number - (index << division));
    uint part_count = job.y >> 16 << division;
    uvec2 tiles = tiles_across(shape);
    if (!shape.covers || part >= tiles.x * tiles.y) return;
    uint before = atomicAdd(job_counts, (tiles.x * tiles.y - part + part_count - 1) / part_count << COUNT_BITS | 1);
    first_tiles[before % (1 << COUNT_BITS)] = before >> COUNT_BITS;
    share_triangle(before % (1 << COUNT_BITS), shared_triangle(shape, job.x, placed.draw.view_index, seen.first_texel,
                                                               seen.size.x, part, part_count));
}

uint job_of_tile(uint tile)
{
    uint job = 0;
    for_unrolled (uint stride = RASTER_GROUP_SIZE / 2; stride > 0; stride /= 2)
        if (first_tiles[job + stride] <= tile) job += stride;
    return job;
}

void trim_tile(uint number)
{
    uint job = job_of_tile(number);
    shared_triangle one = take_triangle(job);
    edge_walk walk = one.shape.walk;

    uint tile = one.part + (number - first_tiles[job]) * one.part_count;
    uint columns = tiles_across(one.shape).x;
    uint row = uint((float(tile) + 0.5) / float(columns));
    ivec2 corner = one.shape.low + ivec2(tile - row * columns, row) * RASTER_TILE_SIDE;
    ivec3 edges = edges_at(one.shape, corner);

    const float spare_pixels = 1.0 / 1024; // far more than rounding
    vec2 least = vec2(0);
    vec2 greatest = vec2(min(one.shape.high - corner, RASTER_TILE_SIDE - 1));
    for_unrolled (int i = 0; i < 3; i++)
        cut_box(vec3(walk.step_x[i], walk.step_y[i], edges[i] + sample_reach(walk)[i]), spare_pixels, least, greatest);
    if (!(ceil(least.x) <= greatest.x && ceil(least.y) <= greatest.y)) return;
    ivec2 first = ivec2(ceil(least));
    ivec2 last = ivec2(greatest);
    if (HAS(FEATURE_WANTS_TILES) &&
        !reaches_tiles_to_draw(one.view_index, one.view_width, corner + first, corner + last))
        return;

    uint place = atomicAdd(trimmed_count, 1);
    trimmed_corners[place] = uvec4(edges + first.x * walk.step_x + first.y * walk.step_y, pack_pixel(corner + first));
    trimmed_sizes[place] = last.x - first.x | last.y - first.y << 8 | job << 16;
}

// A thread's pixels in a tile: the rows from `first` to `last` of a column, in steps of `stride`.
struct column {
    ivec2 top;
    int first;
    int last;
    int stride;
};

const int ROWS_AT_ONCE = 8;

// With samples, or a stencil as the target, a pixel has no one depth to look at.
const bool HAS_ONE_DEPTH = MODE == SINK_STENCIL ? false : !HAS(FEATURE_MULTISAMPLED);
const bool WAITS_FOR_LOADS = MODE >= SINK_TIES ? true : HAS(FEATURE_CUTOUT);

// Narrows a column to the rows that may show, and returns whether all surely do. The loads go together, where drawing
// would wait for each.
bool look_down(placed_meshlet placed, uint id, edge_walk walk, inout column own)
{
    uint material = placed.draw.material;
    if ((LISTS_FRAGMENTS && has_flag(MATERIAL.flags, MATERIAL_NO_DEPTH_TEST)) || depth_scale(placed) != 1) return false;
    vec2 top = depth_offset(walk, own.top);
    vec2 ends = vec2(depth_at(walk, own.top + ivec2(0, own.first)), depth_at(walk, own.top + ivec2(0, own.last)));
    float margin = MODE >= SINK_TIES ? tie_margin(placed.seen, max(ends.x, ends.y), walk.depth_slope * SUBPIXELS) : 0;
    bool all_show = min(ends.x, ends.y) > 0 && max(ends.x, ends.y) <= 1;
    ivec2 found = ivec2(RASTER_TILE_SIDE, -1);
    for (int first = own.first; first <= own.last; first += ROWS_AT_ONCE * own.stride) {
        uvec2 rivals[ROWS_AT_ONCE];
        for_unrolled (int i = 0; i < ROWS_AT_ONCE; i++)
            rivals[i] = load_rival(texel_index(placed.seen, own.top) +
                                   min(first + i * own.stride, own.last) * placed.seen.size.x);
        for_unrolled (int i = 0; i < ROWS_AT_ONCE; i++) {
            int row = min(first + i * own.stride, own.last);
            float lead = depth_at_offset(walk, top + vec2(0, row * SUBPIXELS)) - uintBitsToFloat(rivals[i].y);
            all_show = all_show && lead >= 0;
            if (lead >= -1.01 * margin && (MODE != SINK_TIES || rivals[i].x < id))
                found = ivec2(min(found.x, row), row);
        }
    }
    own.first = found.x;
    own.last = found.y;
    return all_show;
}

const bool COUNTS_OR_FILLS = MODE - SINK_COUNT_FRAGMENTS < 2;

void add_column(placed_meshlet placed, uint id, edge_walk walk, column own, int row)
{
    do {
        vec4 depths;
        for_unrolled (int i = 0; i < 4; i++)
            depths[i] = depth_at(walk, own.top + ivec2(0, row + i * own.stride));
        add_four_fragments(placed, id, own.top + ivec2(0, row), own.stride, ivec2(own.first, own.last) - row, depths);
    } while ((row += 4 * own.stride) <= own.last);
}

// A thread takes a column, and those that a narrow tile has no columns for share its rows.
void draw_tile(uint number)
{
    uint sizes = trimmed_sizes[number];
    shared_triangle one = take_triangle(sizes >> 16);
    placed_meshlet placed = take_meshlet(one);
    edge_walk walk = one.shape.walk;
    int lane = int(gl_LocalInvocationID.x);
    int column_bits = findMSB(byte_of(sizes, 0)) + 1;
    int x = lane & (1 << column_bits) - 1;
    ivec3 edges = ivec3(trimmed_corners[number]) + x * walk.step_x;
    ivec2 span = span_inside(walk.step_y, edges + sample_reach(walk), int(byte_of(sizes, 1)));
    int stride = RASTER_TILE_SIDE >> column_bits;
    int phase = lane >> column_bits;
    column own = column(unpack_pixel(trimmed_corners[number].w) + ivec2(x, 0), span.x + (phase - span.x & stride - 1),
                        x <= byte_of(sizes, 0) ? span.y - (span.y - phase & stride - 1) : -1, stride);
    bool all_show = false;
    if (HAS_ONE_DEPTH && WAITS_FOR_LOADS) all_show = look_down(placed, one.id, walk, own);

    // Neighbours' lists are interleaved, so threads that stay on one row write to the same lines of memory.
    int row = own.first;
    if (LISTS_FRAGMENTS) {
        int highest = subgroupMin(own.first <= own.last ? own.first : RASTER_TILE_SIDE);
        row = highest + (phase - highest & stride - 1);
    }
    if (own.first > own.last) return;
    if (all_show && COUNTS_OR_FILLS && !HAS(FEATURE_CUTOUT | FEATURE_STENCIL_TEST)) {
        add_column(placed, one.id, walk, own, row);
        return;
    }

    cutout leaf = take_cutout(placed, sizes >> 16, one.id);
    vec2 offset = depth_offset(walk, own.top + ivec2(0, row));
    do {
        ivec2 pixel = own.top + ivec2(0, row);
        uint mask =
            HAS(FEATURE_MULTISAMPLED) ? covered_samples(walk, edges + row * walk.step_y) : uint(row >= own.first);
        if (mask != 0)
            emit_fragment(placed, leaf, one.id, pixel, texel_index(placed.seen, own.top) + row * one.view_width, mask,
                          depth_at_offset(walk, offset), walk.depth_slope * SUBPIXELS);
        offset.y += float(stride * SUBPIXELS);
    } while ((row += stride) <= own.last);
}

void draw_jobs(uint lane)
{
    uint tile_count = job_counts >> COUNT_BITS;
    if (tile_count == 0) return;
    if (HAS(FEATURE_CUTOUT) && lane < job_counts % (1 << COUNT_BITS)) share_cutout(lane);
    uint first = 0;
    do {
        if (lane == 0) trimmed_count = 0;
        barrier();
        if (first + lane < tile_count) trim_tile(first + lane);
        barrier();
        uint left = trimmed_count;
        if (left != 0) {
            do
                draw_tile(left - 1);
            while (--left != 0);
        }
        barrier();
    } while ((first += RASTER_GROUP_SIZE) < tile_count);
}

void main()
{
    queued_parts = min(args.queue.at[0].part_count, RASTER_PART_CAPACITY);
    uint count = queued_parts + (HAS(FEATURE_HARDWARE_LARGE) ? 0 : queue_length());
    division = uint(clamp(findMSB(min(gl_NumWorkGroups.x, FEWEST_GROUPS) / max(count, 1)), 0, int(MAX_DIVISION)));
    count <<= division;
    uint groups = min(min(gl_NumWorkGroups.x, count), max(count / JOBS_A_GROUP, FEWEST_GROUPS));
    if (gl_WorkGroupID.x >= groups) return;

    uint lane = gl_LocalInvocationID.x;
    uint first = gl_WorkGroupID.x;
    do {
        if (lane == 0) job_counts = 0;
        first_tiles[lane] = ~0u;
        barrier();
        if (first + lane * groups < count) set_up_job(first + lane * groups);
        barrier();
        draw_jobs(lane);
        barrier();
    } while ((first += RASTER_GROUP_SIZE * groups) < count);
    store_held_fragment();
}
