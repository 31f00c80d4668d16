#version 460
// Notes the tiles of the shadow maps that shading the transparent fragments will read.
#include "lib/prelude.glsl"
#include "shared/transparency.h"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(transparency_args);

#include "transparency/block_pixel.glsl"
#include "transparency/fragment_lists.glsl"

void main()
{
    ivec3 pixel;
    uint list_number;
    if (!find_shaded_pixel(pixel, list_number)) return;
    fragment_list list = args.lists.at[list_number];
    if (!has_fragments(list)) return;
    for (uint place = list.first; place < list.end; place += FRAGMENT_STRIDE)
        shade_fragment(args.fragments.at[place].x, camera_of(pixel.z), pixel);
}
