#version 460
// Tests each chunk of instances against each view, and cuts the meshlets of those inside into tasks of equal size.
#include "lib/prelude.glsl"
#include "shared/raster.h"

layout(local_size_x = CHUNK_SIZE) in;
ARGS(cull_args);

#include "lib/culling.glsl"
#include "lib/packing.glsl"

shared uint first_task;

// Of all that decides what the instance puts in a shadow map.
uvec2 hash_caster(candidate found)
{
    instance placed = found.placement.at[0];
    uint flags = frame.materials.at[found.material].flags;
    uvec2 state = uvec2(hash(frame.meshes.at[found.mesh].header.version),
                        hash(frame.materials.at[found.material].header.version + 1));
    if (has_flag(flags, MATERIAL_CUTOUT | MATERIAL_BLEND)) {
        state.x = hash(state.x + frame.texture_version);
        state.y = hash(state.y + floatBitsToUint(frame.extras.at[placed.extra].tint.a));
        uvec4 region = floatBitsToUint(frame.extras.at[placed.extra].region);
        state = uvec2(hash(hash(state.x + region.x) + region.y), hash(hash(state.y + region.z) + region.w));
    }
    if (has_flag(flags, MATERIAL_CUSTOM) && has_flag(flags, MATERIAL_CUTOUT | MATERIAL_BLEND | MATERIAL_MOVES_VERTICES))
        state.x = hash(state.x + frame.number);
    [[unroll]] for (int i = 0; i < 3; i++)
    {
        uvec4 bits = floatBitsToUint(placed.rows[i]);
        state = uvec2(hash(state.y + bits.x), hash(state.x + bits.y));
        state = uvec2(hash(state.y + bits.z + state.x), hash(state.x + bits.w));
    }
    return state;
}

void cull_chunk(uint pair)
{
    uint lane = scan_lane();
    uint view_index = pair / frame.chunk_count;
    candidate found = examine(view_index, pair % frame.chunk_count, lane);
    uint total;
    scan(found.meshlet_count, total);
    if (!HAS(FEATURE_CASTERS) && lane == 0) {
        args.chunk_totals.at[pair] = total;
        atomicAdd(args.block_totals.at[pair / CHUNK_SIZE], total);
    }
    if (total == 0) return;

    // A sum, so that the order of the casters does not matter.
    if (HAS(FEATURE_CASTERS) && args.keeps_maps != 0) {
        uvec2 sum = subgroupAdd(found.meshlet_count != 0 ? hash_caster(found) : uvec2(0));
        if (subgroupElect() && sum != uvec2(0)) {
            atomicAdd(args.hashes.at[view_index].x, sum.x);
            atomicAdd(args.hashes.at[view_index].y, sum.y);
        }
    }

    uint task_count = (total + CHUNK_SIZE - 1) / CHUNK_SIZE;
    if (lane == 0) {
        first_task = atomicAdd(args.counters.at[0].task_count, task_count);
        budget_allows(BUDGET_TASKS, first_task + task_count, args.task_capacity);
    }
    barrier();
    for (uint i = lane; i < task_count && first_task + i < args.task_capacity; i += CHUNK_SIZE)
        args.tasks.at[first_task + i] = uvec2(pair, i * CHUNK_SIZE);
}

void main()
{
    RUN_JOBS(args.view_count * frame.chunk_count, cull_chunk);
}
