#version 460
// Tests each chunk of instances against each view, and cuts the meshlets of those inside into tasks of equal size.
#include "lib/prelude.glsl"
#include "shared/raster.h"

layout(local_size_x = CHUNK_SIZE) in;
ARGS(cull_args);

#include "lib/packing.glsl"
#include "visibility/culling.glsl"

shared uint first_task;
shared uint taken_words[CHUNK_SIZE / 32];
shared uint live_words[CHUNK_SIZE / 32];

// Of all that decides what the instance puts in a shadow map.
uvec2 hash_caster(candidate found)
{
    instance placed = found.placement.at[0];
    uint flags = frame.materials.at[found.material].flags;
    uvec2 state = uvec2(hash(hash(frame.meshes.at[found.mesh].header.version) + found.first_meshlet),
                        hash(frame.materials.at[found.material].header.version + 1));
    if (has_flag(flags, MATERIAL_HOLES_IN_SHADOW)) {
        state.x = hash(state.x + frame.texture_version);
        state.y = hash(state.y + floatBitsToUint(EXTRA_OF(found.placement).tint.a));
        uvec4 region = floatBitsToUint(EXTRA_OF(found.placement).region);
        state = uvec2(hash(hash(state.x + region.x) + region.y), hash(hash(state.y + region.z) + region.w));
    }
    if (has_flag(flags, MATERIAL_DISSOLVES))
        state.x = hash(state.x + floatBitsToUint(dissolve_in(frame.camera, found.placement)));
    if (has_flag(flags, MATERIAL_CUSTOM) && has_flag(flags, MATERIAL_HOLES_IN_SHADOW | MATERIAL_MOVES_VERTICES))
        state.x = hash(state.x + frame.number);
    for_unrolled (int i = 0; i < 3; i++) {
        uvec4 bits = floatBitsToUint(placed.rows[i]);
        state = uvec2(hash(state.y + bits.x), hash(state.x + bits.y));
        state = uvec2(hash(state.y + bits.z + state.x), hash(state.x + bits.w));
    }
    return state;
}

// A sum, so that the order of the casters does not matter.
void add_to_hash(uint view_index, candidate found)
{
    uvec2 sum = subgroupAdd(found.meshlet_count != 0 ? hash_caster(found) : uvec2(0));
    if (!subgroupElect() || sum == uvec2(0)) return;
    atomicAdd(args.hashes.at[view_index].x, sum.x);
    atomicAdd(args.hashes.at[view_index].y, sum.y);
}

bool instance_is_hidden(candidate found)
{
    mesh_record mesh = frame.meshes.at[found.mesh];
    return box_is_hidden(found.placement.at[0].rows, mesh.center,
                         mesh.extent + mesh.radius * frame.materials.at[found.material].vertex_reach);
}

// Whether this round has work in the instance. The late one takes what the early one put off: an instance, or some of
// its meshlets.
bool takes_instance(uint chunk, uint lane, candidate found)
{
    bool in_view = found.meshlet_count != 0;
    bool was_taken = MODE == ROUND_LATE && round_takes(ROUND_EARLY, chunk, lane);
    bool is_tested = in_view && can_be_hidden(found.placement, found.mesh, found.material) &&
                     !(was_taken && found.meshlet_count == 1);
    bool takes = is_tested ? !instance_is_hidden(found) : in_view && MODE == ROUND_EARLY;
    tally(TALLY_TESTS, is_tested ? 1 : 0);
    tally(TALLY_INSTANCES_DRAWN, takes && !was_taken ? 1 : 0);
    if (MODE == ROUND_LATE) {
        tally(TALLY_MESHLETS_TRIED, found.meshlet_count);
        tally(TALLY_MESHLETS_HIDDEN, !takes && !was_taken ? found.meshlet_count : 0);
    }

    if (lane % 32 == 0) taken_words[lane / 32] = 0;
    barrier();
    if (takes) atomicOr(taken_words[lane / 32], 1u << lane % 32);
    barrier();
    if (lane % 32 == 0) frame.unhidden.at[unhidden_word(MODE, chunk, lane)] = taken_words[lane / 32];
    return takes;
}

void add_tasks(uint pair, uint meshlet_count, uint lane)
{
    uint task_count = (meshlet_count + CHUNK_SIZE - 1) / CHUNK_SIZE;
    if (task_count == 0) return;
    if (lane == 0) {
        first_task = atomicAdd(args.counters.at[0].task_counts[MODE / ROUND_LATE], task_count);
        budget_allows(BUDGET_TASKS, first_task + task_count, args.task_capacity);
    }
    barrier();
    for (uint i = lane; i < task_count && first_task + i < args.task_capacity; i += CHUNK_SIZE)
        args.tasks.at[first_task + i] = uvec2(pair, i * CHUNK_SIZE);
}

void cull_chunk(uint pair)
{
    uint lane = scan_lane();
    uint view_index = pair / frame.chunk_count;
    candidate found = examine(view_index, pair % frame.chunk_count, lane);
    uint total;
    scan(found.meshlet_count, total);
    if (!HAS(FEATURE_CASTERS) && MODE != ROUND_LATE) {
        tally(TALLY_TESTS, found.mesh != NO_MESH ? 1 : 0);
        tally(TALLY_INSTANCES_IN_VIEW, found.meshlet_count != 0 ? 1 : 0);
        if (MODE == ROUND_ONLY) tally(TALLY_INSTANCES_DRAWN, found.meshlet_count != 0 ? 1 : 0);
        if (lane == 0) args.chunk_totals.at[pair] = total;
        if (lane == 0) atomicAdd(args.block_totals.at[pair / CHUNK_SIZE], total);
    }
    if (total == 0) return;
    if (HAS(FEATURE_CASTERS) && args.keeps_maps != 0) add_to_hash(view_index, found);
    if (MODE != ROUND_ONLY) scan(takes_instance(pair, lane, found) ? found.meshlet_count : 0, total);
    add_tasks(pair, total, lane);
}

// The early round has found the chunks that have anything in view.
bool chunk_may_show(uint pair)
{
    if (MODE == ROUND_LATE) return args.chunk_totals.at[pair] != 0;
    uint chunk = pair % frame.chunk_count;
    segment run = segment_of(chunk);
    if (IS_NULL(run.chunks)) return true;
    chunk_bounds box = run.chunks.at[chunk - run.first_chunk];
    view seen = view_of(pair / frame.chunk_count);
    vec3 center = box.center - seen.origin;
    vec3 extent = box.extent + (abs(box.center) + abs(center)) * 1e-6;
    bool shows = true;
    for_unrolled (int i = 0; i < 6; i++)
        shows = shows && apply_row(seen.planes[i], center) + dot(abs(seen.planes[i].xyz), extent) >= 0;
    if (HAS(FEATURE_CASTERS)) return shows;
    tally(TALLY_TESTS, 1);
    if (!shows) args.chunk_totals.at[pair] = 0;
    return shows;
}

// A workgroup's share of the pairs is every so many. It tests their boxes a thread each, and then takes those left.
void cull_chunks(uint first_pair, uint pair_count)
{
    uint lane = gl_LocalInvocationIndex;
    uint own_pair = first_pair + lane * gl_NumWorkGroups.x;
    if (lane % 32 == 0) live_words[lane / 32] = 0;
    barrier();
    if (own_pair < pair_count && chunk_may_show(own_pair)) atomicOr(live_words[lane / 32], 1u << lane % 32);
    barrier();
    uint word = 0;
    do {
        uint bits = live_words[word];
        if (bits != 0) {
            do
                cull_chunk(first_pair + (32 * word + findLSB(bits)) * gl_NumWorkGroups.x);
            while ((bits &= bits - 1) != 0);
        }
    } while (++word < CHUNK_SIZE / 32);
    barrier();
}

void main()
{
    start_tallies();
    uint pair_count = args.view_count * frame.chunk_count;
    uint first_pair = gl_WorkGroupID.x;
    do
        cull_chunks(first_pair, pair_count);
    while ((first_pair += CHUNK_SIZE * gl_NumWorkGroups.x) < pair_count);
    finish_tallies();
}
