#version 460
// Shades the transparent fragments of one custom shader, for the compositing kernel to read.
#define SHADES_WHOLE_MATERIALS
#define DIVISIBLE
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
    view seen = camera_of(pixel.z);
    fragment_list list = args.lists.at[list_number];
    if (!has_fragments(list)) return;
    sort_fragments(seen, pixel.xy, list);
    for (uint place = list.first; place < list.end; place += FRAGMENT_STRIDE) {
        uint id = args.fragments.at[place].x;
        if (visible_shader(id) == args.shader_slot) store_shaded(place, shade_fragment(id, seen, pixel));
    }
}
