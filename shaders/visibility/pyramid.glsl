// The depth pyramid: the farthest depth in each square of 2, 4, ... 64 pixels. A tile's levels lie together.
#ifndef PYRAMID_GLSL
#define PYRAMID_GLSL

#include "lib/view.glsl"

// `place` counts squares of 2 to the power of `level` pixels.
uint pyramid_index(uvec2 size, uint level, uvec2 place)
{
    uint side = PYRAMID_TILE_SIDE >> level;
    uvec2 tile = place >> PYRAMID_LEVELS - level;
    uvec2 inner = place & side - 1;
    uint first = (PYRAMID_TILE_SIDE * PYRAMID_TILE_SIDE - 4 * side * side) / 3;
    uint tiles_across = (size.x + PYRAMID_TILE_SIDE - 1) / PYRAMID_TILE_SIDE;
    return (tile.y * tiles_across + tile.x) * PYRAMID_TILE_WORDS + first + inner.y * side + inner.x;
}

// Whether all of a box lies behind the pyramid, or outside the view that it was made in. The box is a centre and three
// half axes in world space.
bool is_occluded(view seen, vec3 center, mat3 axes)
{
    vec4 middle = clip_position(seen, center);
    mat4x3 to_clip = mat4x3(seen.rows[0].xyz, seen.rows[1].xyz, seen.rows[2].xyz, seen.rows[3].xyz);
    mat3x4 spans = mat3x4(axes[0] * to_clip, axes[1] * to_clip, axes[2] * to_clip);
    vec3 low = vec3(1e30);
    vec3 high = vec3(-1e30);
    bool crosses_near_plane = false;
    for_unrolled (uint i = 0; i < 8; i++) {
        vec4 corner = middle + spans * (vec3(i & 1, i >> 1 & 1, i >> 2) * 2 - 1);
        crosses_near_plane = crosses_near_plane || !(corner.z < corner.w);
        low = min(low, corner.xyz / corner.w);
        high = max(high, corner.xyz / corner.w);
    }
    if (crosses_near_plane) return false;

    // The margins cover the rounding here, in the vertices and in the rasterisers.
    const float margin_pixels = 0.25;
    float nearest = high.z * (1 + 1e-4);
    vec2 half_size = 0.5 * vec2(seen.size);
    vec2 from = max(low.xy + half_size - margin_pixels, 0);
    vec2 to = min(high.xy + half_size + margin_pixels, vec2(seen.size) - 0.5);
    if (any(greaterThan(from, to))) return true;

    uvec2 span = uvec2(to) - uvec2(from);
    uint level = uint(clamp(findMSB(max(span.x, span.y)) - 1, 1, int(PYRAMID_LEVELS)));
    uvec2 first = uvec2(from) >> level;
    uvec2 last = uvec2(to) >> level;
    for (uint y = first.y; y <= last.y; y++) {
        float farthest = nearest + 1;
        for (uint x = first.x; x <= last.x; x++)
            farthest = min(farthest, frame.pyramid.at[pyramid_index(seen.size, level, uvec2(x, y))]);
        if (farthest <= nearest) return false;
    }
    return true;
}

#endif
