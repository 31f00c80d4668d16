// Sets of a shadow map's tiles.
#ifndef SHADOW_TILES_GLSL
#define SHADOW_TILES_GLSL

#include "lib/view.glsl"

const int SMALLEST_TILE_BITS = 5;

int tile_bits(uint side)
{
    return max(findMSB(side) - int(SHADOW_GRID_BITS), SMALLEST_TILE_BITS);
}

// The tiles that hold a box of texels.
struct tile_range {
    uint columns; // a bit for each
    int first_row;
    int last_row;
};

tile_range tiles_of(uint side, ivec2 low, ivec2 high)
{
    low >>= tile_bits(side);
    high >>= tile_bits(side);
    return tile_range((2u << high.x) - (1u << low.x), low.y, high.y);
}

// `center` is from the map's origin.
tile_range tiles_under_sphere(view map, vec3 center, float radius)
{
    vec4 clip = clip_position(map, center);
    float side = float(map.size.x);
    vec2 least = vec2(-side);
    vec2 greatest = vec2(side);
    vec2 distances = clip.w + (has_flag(map.flags, VIEW_ORTHOGRAPHIC) ? vec2(0) : vec2(-radius, radius));
    if (distances.x > 0) {
        vec2 low = clip.xy - radius / map.pixel_size;
        vec2 high = clip.xy + radius / map.pixel_size;
        least = min(low / distances.x, low / distances.y);
        greatest = max(high / distances.x, high / distances.y);
    }
    float middle = side / 2;
    return tiles_of(map.size.x, ivec2(clamp(least + middle - SHADOW_MARGIN_TEXELS, 0.0, side - 1)),
                    ivec2(clamp(greatest + middle + SHADOW_MARGIN_TEXELS, 0.0, side - 1)));
}

// Nearly all are wanted already, and of the rest most are the same for a whole subgroup.
void want_tiles(uint map, tile_range tiles)
{
    int row = tiles.first_row;
    do {
        uvec2 own = uvec2(row * frame.wanted_stride + map, tiles.columns);
        if ((frame.wanted_tiles.at[own.x] & own.y) != own.y) {
            bool is_first = subgroupElect();
            if (subgroupBroadcastFirst(own) != own || is_first) atomicOr(frame.wanted_tiles.at[own.x], own.y);
        }
    } while (++row <= tiles.last_row);
}

uint count_to_draw(uint map, tile_range tiles)
{
    uint count = 0;
    for_rolled (int row = tiles.first_row; row <= tiles.last_row; row++)
        count += bitCount(uint_reader(frame.tiles_to_draw).at[map * SHADOW_GRID + row % SHADOW_GRID] & tiles.columns);
    return count;
}

bool reaches_tiles_to_draw(uint index, uint side, ivec2 low, ivec2 high)
{
    return count_to_draw(index, tiles_of(side, low, high)) != 0;
}

float share_to_draw(uint index, uint side, ivec2 low, ivec2 high)
{
    tile_range tiles = tiles_of(side, low, high);
    return float(count_to_draw(index, tiles)) / float(bitCount(tiles.columns) * (tiles.last_row - tiles.first_row + 1));
}

#endif
