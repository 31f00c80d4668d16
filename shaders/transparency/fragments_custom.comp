#version 460
// Shades the transparent fragments of one custom shader, for the compositing kernel to read.
#include "lib/prelude.glsl"
#include "shared/transparency.h"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(transparency_args);

#include "transparency/fragment_lists.glsl"

void main()
{
    ivec3 pixel = SHADING_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    fragment_list list = args.lists.at[texel_index(seen, pixel.xy)];
    if (!has_fragments(list)) return;
    sort_fragments(seen, pixel.xy, list);
    for (uint place = list.first; place < list.end; place += FRAGMENT_STRIDE) {
        uint id = args.fragments.at[place].x;
        if (visible_shader(id) == args.shader_slot) store_shaded(place, shade_fragment(id, seen, pixel));
    }
}
