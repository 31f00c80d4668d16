// Numbers the pixels of all cameras, tile by tile. Tiles at the edges have numbers that no pixel takes.
#ifndef RAY_PIXELS_GLSL
#define RAY_PIXELS_GLSL

#include "lib/view.glsl"
#include "shared/rays.h"

const uvec2 RAY_TILE = uvec2(RAY_TILE_WIDTH, RAY_TILE_HEIGHT);

uvec2 ray_tile_counts(uvec2 size)
{
    return (size + RAY_TILE - 1) / RAY_TILE;
}

// Of images of this size.
ivec3 texel_numbered(uint number, uvec2 size)
{
    uvec2 counts = ray_tile_counts(size);
    uint tile = number / RAY_TILE_PIXELS;
    uint row = tile / counts.x;
    uvec2 inside = uvec2(number % RAY_TILE_WIDTH, number / RAY_TILE_WIDTH % RAY_TILE_HEIGHT);
    return ivec3(uvec2(tile % counts.x, row % counts.y) * RAY_TILE + inside, row / counts.y);
}

ivec3 pixel_numbered(uint number)
{
    return texel_numbered(number, frame.camera.size);
}

uint number_of(ivec3 pixel)
{
    uvec2 counts = ray_tile_counts(frame.camera.size);
    uvec2 tile = uvec2(pixel.xy) / RAY_TILE;
    uvec2 inside = uvec2(pixel.xy) % RAY_TILE;
    return ((pixel.z * counts.y + tile.y) * counts.x + tile.x) * RAY_TILE_PIXELS + inside.y * RAY_TILE_WIDTH + inside.x;
}

// From the camera's near plane to its far one. `lens` is a point of the lens, across the view and down it.
traced_ray camera_ray(view seen, vec2 pixel, vec2 lens, float focus_distance)
{
    ray sight = ray_through(seen, pixel);
    vec3 aside = lens.x * normalize(seen.step_x) + lens.y * normalize(seen.step_y);
    vec3 heading = sight.direction - aside / focus_distance;
    float near = -seen.planes[4].w;
    float depth = min(seen.far_distance - near, FARTHEST_RAY);
    return traced_ray(seen.offset + sight.origin + aside + near * heading, depth * length(heading), normalize(heading),
                      0);
}

#endif
