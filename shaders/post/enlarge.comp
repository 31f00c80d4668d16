#version 460
// Gives each shown pixel the surface of the nearest rendered sample.
#include "lib/prelude.glsl"

#include "post/temporal.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(enlarge_args);

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    ivec3 nearest = clamp_sample(ivec3(nearest_sample(pixel.xy), pixel.z));
    imageStore(images[args.large_depth], pixel, texelFetch(textures[args.depth], nearest, 0));
    if (args.thin != 0)
        imageStore(word_images[args.large_thin], pixel, texelFetch(word_textures[args.thin], nearest, 0));
}
