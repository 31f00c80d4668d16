#version 460
// Copies one level of a texture to a buffer, as the driver decodes it.
#include "lib/prelude.glsl"

#include "compression.h"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(fetch_args);

void main()
{
    ivec2 size = textureSize(textures[args.image], int(args.level)).xy;
    ivec2 place = min(THREAD_PIXEL.xy, size - 1);
    args.texels.at[place.y * size.x + place.x] = texelFetch(textures[args.image], ivec3(place, 0), int(args.level));
}
