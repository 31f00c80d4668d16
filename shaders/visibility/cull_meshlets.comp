#version 460
// Tests a task's meshlets, one a thread, and lists those that survive under their bins.
// A camera's draw goes at its rank in order of submission, so ids, and with them depth ties, never vary between runs.
#include "lib/prelude.glsl"
#include "shared/raster.h"

layout(local_size_x = CHUNK_SIZE) in;
ARGS(cull_args);

#include "shadows/shadow_tiles.glsl"
#include "visibility/culling.glsl"

shared uint meshlet_ends[CHUNK_SIZE];
shared uvec4 candidates[CHUNK_SIZE];
shared uvec2 candidate_firsts[CHUNK_SIZE]; // its first meshlet in its mesh, and its first id in its chunk
shared uint bin_counts[MAX_BINS];
shared uint first_slot;
shared uint rows_to_draw[SHADOW_GRID];
shared uint has_tiles;

// The meshlets of all earlier views and chunks.
uint meshlets_before(uint pair, uint lane)
{
    uint block = pair / CHUNK_SIZE;
    uint sum = lane < pair % CHUNK_SIZE ? args.chunk_totals.at[block * CHUNK_SIZE + lane] : 0;
    for (uint i = lane; i < block; i += CHUNK_SIZE)
        sum += args.block_totals.at[i];
    uint total;
    scan(sum, total);
    return total;
}

uint owner_of(uint rank)
{
    uint owner = 0;
    for_unrolled (uint stride = CHUNK_SIZE / 2; stride > 0; stride /= 2)
        if (meshlet_ends[owner + stride - 1] <= rank) owner += stride;
    return owner;
}

// Which side of a triangle is seen survives any affine map, so the cone is tested in the mesh's own space.
bool faces_away(uint view_index, vec4 rows[3], float volume, meshlet bounds)
{
    vec4 cone = unpackSnorm4x8(bounds.cone);
    if (cone.w >= 1 || volume == 0) return false;
    view seen = view_of(view_index);
    mat3 mesh_from_world =
        mat3(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz)) /
        volume;
    if (has_flag(seen.flags, VIEW_ORTHOGRAPHIC))
        return dot(normalize_or(mesh_from_world * seen.forward, vec3(0)), cone.xyz) > cone.w;
    vec3 sight = bounds.center - mesh_from_world * (seen.origin - vec3(rows[0].w, rows[1].w, rows[2].w));
    return dot(sight, cone.xyz) > cone.w * length(sight) + bounds.radius;
}

// Returns whether the map has anything to draw.
bool load_tiles(uint view_index, uint lane)
{
    barrier();
    if (lane == 0) has_tiles = 0;
    barrier();
    if (lane < SHADOW_GRID) {
        rows_to_draw[lane] = row_to_draw(view_index, lane);
        if (rows_to_draw[lane] != 0) has_tiles = 1;
    }
    barrier();
    return has_tiles != 0;
}

bool misses_tiles(uint view_index, vec4 rows[3], vec3 center, float radius)
{
    view map = view_of(view_index);
    vec3 placed = placed_from(map.origin, rows, center);
    tile_range tiles =
        tiles_under_sphere(map, placed, radius * 1.001 * greatest_scale(rows) + largest(abs(placed)) * 1e-6);
    uint columns = 0;
    for (int row = tiles.first_row; row <= tiles.last_row; row++)
        columns |= rows_to_draw[row];
    return (columns & tiles.columns) == 0;
}

// Whether this round draws a meshlet that faces the camera and is in view. The early one notes what it puts off.
bool passes_round(uint chunk, uint owner, uint id, bool is_hidden)
{
    if (id >= args.draw_capacity) return false;
    if (MODE == ROUND_EARLY) frame.deferred.at[id] = is_hidden ? 1 : 0;
    if (MODE == ROUND_LATE && round_takes(ROUND_EARLY, chunk, owner) && frame.deferred.at[id] == 0) return false;
    if (MODE == ROUND_LATE) tally(TALLY_MESHLETS_HIDDEN, is_hidden ? 1 : 0);
    return !is_hidden;
}

// Returns the draw's bins, a byte each; zero if it is culled. `id` goes in as the first of the chunk.
uint test_meshlet(uint pair, uint rank, out meshlet_draw draw, inout uint id)
{
    uint view_index = pair / frame.chunk_count;
    uint owner = owner_of(rank);
    uvec4 found = candidates[owner];
    draw.placement = instance_reader(packUint2x32(found.xy));
    draw.mesh = found.z;
    draw.material = found.w;
    draw.view_index = view_index;
    mesh_record mesh = frame.meshes.at[draw.mesh];
    uint start = owner > 0 ? meshlet_ends[owner - 1] : 0;
    uint meshlet_count = (meshlet_ends[owner] - start) / (1 + shell_count_of(draw.material));
    uint number = rank - start;
    uint shell = HAS(FEATURE_SPREAD) ? number / meshlet_count : 0;
    meshlet bounds = mesh.meshlets.at[candidate_firsts[owner].x + number - shell * meshlet_count];
    id += candidate_firsts[owner].y + number;

    vec4 rows[3] = draw.placement.at[0].rows;
    float volume = dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz));
    uint flags = frame.materials.at[draw.material].flags;
    // An open mesh hides light from either side, like the single sheet of a roof.
    bool two_sided =
        has_flag(flags, MATERIAL_DOUBLE_SIDED) || has_flag(mesh.flags, MESH_WIRE) ||
        (HAS(FEATURE_CASTERS) && (!has_flag(mesh.flags, MESH_SOLID) || has_flag(flags, MATERIAL_HOLES_IN_SHADOW)));
    draw.triangles = READ_ELEMENT(uint, mesh.words, bounds.first_triangle);
    draw.shape = bounds.counts | (two_sided ? DRAW_TWO_SIDED : 0) |
                 (is_first_person(draw.placement) ? DRAW_FIRST_PERSON : 0) |
                 (volume < 0 != has_flag(mesh.flags, MESH_MIRRORED) ? DRAW_MIRRORED : 0) | shell << DRAW_SHELL_SHIFT;

    bool is_hidden = false;
    if (!has_flag(mesh.flags, MESH_DEFORMED) && !has_flag(flags, MATERIAL_MOVES_VERTICES)) {
        if (!two_sided && shell == 0 && faces_away(view_index, rows, volume, bounds)) return 0;
        if (HAS(FEATURE_WANTS_TILES) && misses_tiles(view_index, rows, bounds.center, bounds.radius)) return 0;
        if (meshlet_count > 1) {
            if (!HAS(FEATURE_CASTERS)) tally(TALLY_TESTS, 1);
            if (!sphere_in_view(view_index, rows, bounds.center, bounds.radius,
                                reach_of(view_index, rows, draw.mesh, draw.material)))
                return 0;
            is_hidden = MODE != ROUND_ONLY && can_be_hidden(draw.placement, draw.mesh, draw.material) &&
                        box_is_hidden(rows, bounds.center, bounds.radius * unpackUnorm4x8(bounds.extent).xyz);
        }
    }
    if (MODE != ROUND_ONLY && !passes_round(pair, owner, id, is_hidden)) return 0;
    if (HAS(FEATURE_CASTERS)) return frame.materials.at[draw.material].shadow_bin;
    const uint fur_byte = 0xffu << 8 * ROLE_FUR;
    return frame.materials.at[draw.material].camera_bins & (shell != 0 ? fur_byte : ~fur_byte);
}

// One global atomic for each bin that the workgroup uses, not one for each draw.
void list_under_bins(uint bins, uint slot, uint lane)
{
    const uint role_count = HAS(FEATURE_CASTERS) ? 1 : ROLE_SHADOW;
    bin_counts[lane] = 0;
    barrier();
    uvec4 places;
    for_unrolled (uint role = 0; role < ROLE_SHADOW; role++)
        if (role < role_count && byte_of(bins, role) != NO_BIN)
            places[role] = atomicAdd(bin_counts[byte_of(bins, role)], 1);
    barrier();
    uint count = bin_counts[lane];
    if (count != 0) bin_counts[lane] = args.bins.at[lane].first + atomicAdd(args.bins.at[lane].count, count);
    barrier();
    for_unrolled (uint role = 0; role < ROLE_SHADOW; role++)
        if (role < role_count && byte_of(bins, role) != NO_BIN)
            args.binned.at[bin_counts[byte_of(bins, role)] + places[role]] = slot;
}

void list_overlay(meshlet_draw draw, uint bin, uint slot)
{
    if (!has_flag(frame.meshes.at[draw.mesh].flags, MESH_OVERLAY) || bin == NO_BIN ||
        has_flag(frame.materials.at[draw.material].flags, MATERIAL_MOVES_VERTICES))
        return;
    args.binned.at[args.overlay_offset + args.bins.at[bin].first + atomicAdd(args.bins.at[bin].overlay_count, 1)] =
        slot;
}

// A shadow's draws need no order, so they are packed.
uint next_shadow_slot(bool survives, uint lane)
{
    uint count;
    uint place = scan(survives ? 1 : 0, count) - 1;
    if (lane == 0) {
        first_slot = atomicAdd(args.counters.at[0].draw_count, count);
        budget_allows(BUDGET_SHADOW_DRAWS, first_slot + count, args.draw_capacity);
    }
    barrier();
    return first_slot + place;
}

void run_task(uint index)
{
    uvec2 task = args.tasks.at[index];
    uint lane = scan_lane();
    uint view_index = task.x / frame.chunk_count;
    if (HAS(FEATURE_CASTERS) && !load_tiles(view_index, lane)) return;
    candidate found = examine(view_index, task.x % frame.chunk_count, lane);
    uint slot = HAS(FEATURE_CASTERS) ? 0 : meshlets_before(task.x, lane);
    uint total;
    uint end = scan(found.meshlet_count, total);
    candidates[lane] = uvec4(unpackUint2x32(uint64_t(found.placement)), found.mesh, found.material);
    candidate_firsts[lane] = uvec2(found.first_meshlet, end - found.meshlet_count);
    if (!HAS(FEATURE_CASTERS) && lane == 0) budget_allows(BUDGET_CAMERA_DRAWS, slot + total, args.draw_capacity);
    if (HAS(FEATURE_CASTERS) && task.y == 0) tally(TALLY_SHADOW_INSTANCES, found.meshlet_count != 0 ? 1 : 0);
    // Ids count all that is in view, but the threads go only to what this round takes.
    if (MODE != ROUND_ONLY) end = scan(round_takes(MODE, task.x, lane) ? found.meshlet_count : 0, total);
    meshlet_ends[lane] = end;
    barrier();

    uint rank = task.y + lane;
    meshlet_draw draw;
    uint bins = rank < total ? test_meshlet(task.x, rank, draw, slot) : 0;
    if (HAS(FEATURE_CASTERS)) slot = next_shadow_slot(bins != 0, lane);
    if (slot >= args.draw_capacity) bins = 0;
    if (bins != 0) args.draws.at[slot] = draw;
    if (bins != 0 && !HAS(FEATURE_CASTERS)) {
        tally(TALLY_MESHLETS_DRAWN, 1);
        tally(TALLY_TRIANGLES_DRAWN, byte_of(draw.shape, 1));
        if (args.overlay_offset != 0) list_overlay(draw, byte_of(bins, ROLE_SURFACE), slot);
    }
    list_under_bins(bins, slot, lane);
}

void main()
{
    uint task_count = min(args.counters.at[0].task_counts[MODE / ROUND_LATE], args.task_capacity);
    if (gl_WorkGroupID.x >= task_count) return;
    start_tallies();
    RUN_JOBS(task_count, run_task);
    finish_tallies();
}
