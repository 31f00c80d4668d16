#version 460
// Puts the composited tiles into the light, once no refraction has to read what was there.
#include "lib/prelude.glsl"

#include "transparency/block_pixel.glsl"

// A thread takes a column's pixel in every this many rows, so that its loads overlap.
const uint ROWS = 4;

layout(local_size_x = TILE_SIDE, local_size_y = ROWS) in;
ARGS(transparency_args);

void main()
{
    ivec3 first;
    uint list_number;
    if (!find_block_pixel(TILE_SIDE, gl_LocalInvocationID.xy, first, list_number)) return;
    uvec2 results[TILE_SIDE / ROWS];
    for_unrolled (uint i = 0; i < results.length(); i++)
        results[i] = args.results.at[list_number + i * ROWS * TILE_SIDE];
    for_unrolled (uint i = 0; i < results.length(); i++) {
        ivec3 pixel = first + ivec3(0, i * ROWS, 0);
        if (is_inside(frame.camera, pixel.xy)) imageStore(images[args.result], pixel, unpack_halves(results[i]));
    }
}
