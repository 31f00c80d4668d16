#version 460
// Gives each pixel its run of the pool of fragments. One atomic for each tile: one for each pixel would serialise.
#include "lib/prelude.glsl"
#include "shared/transparency.h"

#include "transparency/block_pixel.glsl"

const uint SCAN_SIZE = TILE_SIDE * TILE_SIDE;
#include "lib/scan.glsl"

layout(local_size_x = SCAN_SIZE) in;
ARGS(transparency_args);

shared uint tile_first;

void main()
{
    uint lane = scan_lane();
    ivec3 pixel;
    uint list_number;
    if (!find_block_pixel(TILE_SIDE, uvec2(lane % TILE_SIDE, lane / TILE_SIDE), pixel, list_number)) return;
    uint span = args.lists.at[list_number].end;
    uint longest = span;
    for (uint other = 1; other < FRAGMENT_STRIDE; other *= 2)
        longest = max(longest, subgroupShuffleXor(longest, other));
    uint total;
    uint start = scan(lane % FRAGMENT_STRIDE == 0 ? longest : 0, total) - longest + lane % FRAGMENT_STRIDE;

    if (lane == 0) {
        if (FEW_REGISTERS) total += -total % FRAGMENTS_A_GROUP;
        uint first = atomicAdd(frame.counters.at[0].fragments, total);
        bool fits = budget_allows(BUDGET_FRAGMENTS, max(first + total, first), args.capacity) && first + total > first;
        if (!fits) atomicAdd(frame.counters.at[0].full_tiles, 1);
        tile_first = fits ? first : NO_LIST;
    }
    barrier();
    if (span == 0) return;
    uint first = tile_first == NO_LIST ? NO_LIST : tile_first + start;
    args.lists.at[list_number] = fragment_list(first, first);
    if (tile_first == NO_LIST && !IS_NULL(args.sums)) args.sums.at[list_number] = uvec4(0);
}
