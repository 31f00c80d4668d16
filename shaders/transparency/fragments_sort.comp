#version 460
// Sorts each pixel's transparent fragments, and labels each with its list, for fragments_shade.comp.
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
    sort_fragments(camera_of(pixel.z), pixel.xy, list);
    for (uint place = list.first; place < list.end; place += FRAGMENT_STRIDE)
        shaded_record(place).at[0].x = list_number;
}
