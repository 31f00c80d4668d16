#version 460
// Gives a macrotile its run of the entries, and each group of sprites its part of that, in order.
#include "lib/prelude.glsl"
#include "shared/particles.h"

const uint SCAN_SIZE = PARTICLE_GROUP_SIZE;
#include "lib/scan.glsl"

layout(local_size_x = SCAN_SIZE) in;
ARGS(particles_args);

#include "transparency/macrotiles.glsl"

const uint GROUPS_A_THREAD = 4;

void main()
{
    uint macrotile = gl_WorkGroupID.x;
    uint_pointer starts = ELEMENT(uint, args.starts, first_start(macrotile));
    uint count = 0;
    for (uint base = 0; base < args.group_count; base += GROUPS_A_THREAD * SCAN_SIZE) {
        uint first = base + GROUPS_A_THREAD * scan_lane();
        uvec4 counts;
        for_unrolled (uint i = 0; i < GROUPS_A_THREAD; i++)
            counts[i] = first + i < args.group_count ? starts.at[first + i] : 0;
        uint own = counts.x + counts.y + counts.z + counts.w;
        uint total;
        uint start = count + scan(own, total) - own;
        for_unrolled (uint i = 0; i < GROUPS_A_THREAD; i++) {
            if (first + i < args.group_count) starts.at[first + i] = start;
            start += counts[i];
        }
        count += total;
    }
    if (gl_LocalInvocationIndex != 0) return;

    // Lists are read four entries at a time, so they are reserved in fours. That also keeps the total from wrapping.
    uint fours = (count + 3) / 4;
    uint start = atomicAdd(args.macrotiles.at[FIRST_MACROTILE + args.macrotile_count].x, fours);
    bool fits = start + fours <= args.capacity / 4;
    args.macrotiles.at[FIRST_MACROTILE + macrotile] =
        fits ? uvec2(PART * args.capacity + 4 * start, count) : uvec2(UNLISTED, args.count);
}
