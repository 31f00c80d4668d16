#version 460
// Lists and clears the tiles that are to be drawn, and keeps each map's hash and tiles for the next frame.
#include "lib/prelude.glsl"
#include "shared/raster.h"

layout(local_size_x = CLEAR_GROUP_SIZE) in;
ARGS(cull_args);

#include "shadows/shadow_cache.glsl"
#include "shadows/tile_texels.glsl"

void visit(view map, ivec2 texel)
{
    four_texels(args.target, map, texel).at[0] = uvec4(0);
}

void count_redraw(view map, uint row, uint columns)
{
    if (row == 0) atomicAdd(frame.counters.at[0].shadow_redraws, 1);
    uint across = map.size.x >> tile_bits(map.size.x);
    if (row >= across || IS_NULL(frame.wanted_tiles)) return;
    uint area = (1u << 2 * tile_bits(map.size.x)) / AREA_UNIT_PIXELS;
    uint wanted = min(bitCount(columns), across);
    if (wanted != 0) atomicAdd(frame.counters.at[0].wanted_area, wanted * area);
    atomicAdd(frame.counters.at[0].spared_area, (across - wanted) * area);
}

void main()
{
    uint row = gl_WorkGroupID.y;
    uint view_index = gl_WorkGroupID.z;
    uint columns = row_to_draw(view_index, row);
    if (gl_GlobalInvocationID.x == 0) {
        frame.tiles_to_draw.at[view_index * SHADOW_GRID + row] = columns;
        STORED_ROW(view_index, 1 - args.parity, row) = kept_row(view_index, row) | columns;
        if (row == 0) stored_hashes(view_index).at[1 - args.parity] = args.hashes.at[view_index];
        if (row + view_index == 0 && !IS_NULL(frame.wanted_tiles))
            frame.counters.at[0].searched_pixels = frame.pixel_count;
        if (!map_is_current(view_index)) count_redraw(args.views.at[view_index], row, columns);
    }
    visit_tiles(args.views.at[view_index], row, columns);
}
