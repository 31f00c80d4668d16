// For kernels that visit the texels of some of a map's tiles, four at a time. Their workgroups are a few for each row
// of tiles, by the rows, by the maps.
#ifndef TILE_TEXELS_GLSL
#define TILE_TEXELS_GLSL

#include "shadows/shadow_tiles.glsl"

void visit(view map, ivec2 texel);

void visit_tiles(view map, uint row, uint columns)
{
    int bits = tile_bits(map.size.x);
    uint across = map.size.x >> bits;
    if (row >= across) return;
    for (uint column = gl_WorkGroupID.x; column < across; column += gl_NumWorkGroups.x) {
        if (!has_flag(columns, 1u << column)) continue;
        ivec2 corner = ivec2(column, row) << bits;
        for (uint at = 4 * gl_LocalInvocationID.x; at < 1u << 2 * bits; at += 4 * CLEAR_GROUP_SIZE)
            visit(map, corner + ivec2(at & (1u << bits) - 1, at >> bits));
    }
}

uvec4_pointer four_texels(uint_pointer atlas, view map, ivec2 texel)
{
    return uvec4_pointer(uint64_t(ELEMENT(uint, atlas, texel_index(map, texel))));
}

#endif
