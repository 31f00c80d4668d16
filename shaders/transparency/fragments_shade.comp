#version 460
// With FEW_REGISTERS, shading does not fit inside the compositing kernel's loop. So a thread shades one fragment here.
#define SHADES_WHOLE_MATERIALS
#define DIVISIBLE
#include "lib/prelude.glsl"
#include "shared/transparency.h"

layout(local_size_x = FRAGMENTS_A_GROUP) in;
ARGS(transparency_args);

#include "transparency/block_pixel.glsl"
#include "transparency/fragment_lists.glsl"

void main()
{
    uint place = (GROUP_ID.y * BLOCKS_A_ROW + GROUP_ID.x) * FRAGMENTS_A_GROUP + gl_LocalInvocationIndex;
    if (place >= min(frame.counters.at[0].fragments, args.capacity)) return;
    // A gap between lists has no label, and whatever lies there names a list that does not hold it.
    uint list_number = min(shaded_record(place).at[0].x, frame.blocks.count * BLOCK_LISTS - 1);
    fragment_list list = args.lists.at[list_number];
    if (place < list.first || place >= list.end || (place - list.first) % FRAGMENT_STRIDE != 0) return;

    uint id = args.fragments.at[place].x;
    if (visible_shader(id) != 0) return;
    uint tile = max(frame.blocks.owners.at[subgroupBroadcastFirst(list_number / BLOCK_LISTS)], 1) - 1;
    ivec3 pixel = corner_of_tile(tile) + ivec3(list_number % TILE_SIDE, list_number / TILE_SIDE % TILE_SIDE, 0);
    store_shaded(place, shade_fragment(id, camera_of(pixel.z), pixel));
}
