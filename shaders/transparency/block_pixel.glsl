// For a kernel that goes over the blocks of lists, and so over only the tiles that have transparent fragments.
#ifndef BLOCK_PIXEL_GLSL
#define BLOCK_PIXEL_GLSL

#include "lib/view.glsl"
#include "shared/transparency.h"
#include "transparency/blocks.glsl"

// A workgroup takes some rows of one block. `place` is the thread's among those. Returns false if no tile has the
// block.
bool find_block_pixel(uint rows, uvec2 place, out ivec3 pixel, out uint list_number)
{
    uint shares = TILE_SIDE / rows;
    uint block = GROUP_ID.y / shares * BLOCKS_A_ROW + GROUP_ID.x;
    uint owner = frame.blocks.owners.at[block];
    place.y += GROUP_ID.y % shares * rows;
    pixel = corner_of_tile(max(owner, 1) - 1) + ivec3(place, 0);
    list_number = list_in_block(block, place);
    return owner != 0;
}

// For a kernel that shades. Returns false too for a pixel outside the view.
bool find_shaded_pixel(out ivec3 pixel, out uint list_number)
{
    return find_block_pixel(SHADING_ROWS, place_in_tile(gl_LocalInvocationIndex), pixel, list_number) &&
           is_inside(frame.camera, pixel.xy);
}

#endif
