// Finds a pixel's list of transparent fragments. The lists of a tile make a block.
#ifndef BLOCKS_GLSL
#define BLOCKS_GLSL

#include "lib/packing.glsl"
#include "shared/raster.h"
#include "visibility/budget.glsl"

const uint NO_BLOCK = ~0u;

// With three quarters of the blocks taken, one tile in 10,000 finds none in this many tries.
const uint BLOCK_TRIES = 32;

uint tile_of(ivec3 pixel)
{
    uvec2 tile = uvec2(pixel.xy) / TILE_SIDE;
    uint layer = HAS(FEATURE_MANY_CAMERAS) ? pixel.z : 0;
    return (layer * frame.blocks.tile_counts.y + tile.y) * frame.blocks.tile_counts.x + tile.x;
}

ivec3 corner_of_tile(uint tile)
{
    uvec2 counts = frame.blocks.tile_counts;
    uint row = tile / counts.x;
    uint layer = HAS(FEATURE_MANY_CAMERAS) ? row / counts.y : 0;
    return ivec3(uvec2(tile - row * counts.x, row - layer * counts.y) * TILE_SIDE, layer);
}

// NO_LIST for NO_BLOCK.
uint list_in_block(uint block, uvec2 pixel)
{
    return block == NO_BLOCK ? NO_LIST : block * BLOCK_LISTS + pixel.y % TILE_SIDE * TILE_SIDE + pixel.x % TILE_SIDE;
}

bool each_tile_has_a_block()
{
    return frame.blocks.is_one_for_each != 0;
}

// Every thread of a tile tries the same blocks in the same order, so all come to the same one, and none waits. A tile
// that finds none asks for more than there are, which has the frame drawn again.
uint search_for_block(uint tile)
{
    uint block = NO_BLOCK;
    for_rolled (uint i = 0; i < BLOCK_TRIES && block == NO_BLOCK; i++) {
        uint tried = hash(tile * BLOCK_TRIES + i) % frame.blocks.count;
        uint owner = atomicCompSwap(frame.blocks.owners.at[tried], 0, tile + 1);
        if (owner == 0 || owner == tile + 1) block = tried;
    }
    if (atomicExchange(frame.blocks.of_tiles.at[tile], block == NO_BLOCK ? NO_BLOCK : block + 1) == 0) {
        uint demand = atomicAdd(frame.counters.at[0].fragment_tiles, 1) + 1;
        budget_allows(BUDGET_FRAGMENT_BLOCKS, block == NO_BLOCK ? max(demand, frame.blocks.count + 1) : demand, 0);
    }
    return block;
}

// `takes` gives the tile a block if it has none yet.
uint block_of(uint tile, bool takes)
{
    if (each_tile_has_a_block()) {
        if (takes) frame.blocks.owners.at[tile] = tile + 1;
        return tile;
    }
    uint entry = frame.blocks.of_tiles.at[tile];
    if (entry == 0 && takes) return search_for_block(tile);
    return entry == NO_BLOCK ? NO_BLOCK : entry - 1;
}

// A thread's pixels mostly lie in one tile.
uint last_tile = ~0u;
uint last_block;

// The number of a pixel's list, or NO_LIST.
uint find_list(ivec3 pixel, bool takes)
{
    uint tile = tile_of(pixel);
    if (tile != last_tile) last_block = block_of(tile, takes);
    last_tile = tile;
    return list_in_block(last_block, pixel.xy);
}

fragment_list list_of(fragment_list_reader lists, ivec3 pixel)
{
    uint number = find_list(pixel, false);
    fragment_list list = lists.at[number == NO_LIST ? 0 : number];
    return number == NO_LIST ? fragment_list(0, 0) : list;
}

#endif
