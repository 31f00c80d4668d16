#version 460
// Finds how far motion blur vectors each pixel, and the longest blur vector of each tile.
#include "lib/prelude.glsl"

#include "lib/motion.glsl"
#include "post/blur_vectors.glsl"
#include "post/temporal.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(motion_args);

shared uint longest;

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    view seen = camera_of(pixel.z);
    if (gl_LocalInvocationIndex == 0) longest = 0;
    barrier();
    uint word = 0;
    if (is_inside(seen, pixel.xy)) {
        float depth = texelFetch(textures[args.depth], pixel, 0).r;
        uint texel = sample_index(clamp_sample(ivec3(nearest_sample(pixel.xy), pixel.z)));
        vec2 blur_vector = movement_at(args.visibility, texel, pixel, depth).back * (args.strength / 2 / args.limit);
        word = pack_blur_vector(blur_vector);
        imageStore(images[args.blur_vectors], pixel, vec4(length(blur_vector)));
    }
    word = subgroupMax(word);
    if (subgroupElect()) atomicMax(longest, word);
    barrier();
    if (gl_LocalInvocationIndex == 0) imageStore(word_images[args.tiles], ivec3(gl_WorkGroupID), uvec4(longest));
}
