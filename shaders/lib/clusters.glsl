// Where a camera's light masks lie.
#ifndef CLUSTERS_GLSL
#define CLUSTERS_GLSL

uint light_tile_count()
{
    return frame.light_tiles.x * frame.light_tiles.y;
}

// `cell` is a tile, or the number of tiles plus a slice.
uvec4_pointer light_mask(uint camera, uint cell)
{
    return ELEMENT(uvec4, frame.light_masks,
                   (camera * (light_tile_count() + LIGHT_SLICES) + cell) * frame.light_blocks);
}

uint light_slice(float distance)
{
    return uint(clamp((floatBitsToInt(distance) >> LIGHT_SLICE_SHIFT) - int(frame.first_light_slice), 0,
                      int(LIGHT_SLICES) - 1));
}

#endif
