#version 460
// Gathers along the longest blur vector that reaches the tile, so that moving things also blur over what is behind
// them. McGuire et al., "A Reconstruction Filter for Plausible Motion Blur", 2012, with the weights of Jimenez, 2014.
#include "lib/prelude.glsl"

#define STAGE_ARGS motion_blur_args
#include "post/blur_vectors.glsl"
#include "post/chain.glsl"

const float SAME_DISTANCE_PIXELS = 8;

shared uint longest;

vec2 longest_blur_vector()
{
    if (gl_LocalInvocationIndex == 0) longest = 0;
    barrier();
    ivec2 offset = ivec2(gl_LocalInvocationID.xy) - int(MOTION_MAX_TILES);
    vec2 gap = vec2((abs(offset) - 1) * int(TILE_SIDE));
    if (max(gap.x, gap.y) < args.limit) {
        ivec3 tile = ivec3(gl_WorkGroupID) + ivec3(offset, 0);
        uint word = texelFetch(word_textures[args.tiles], clamp_pixel(tile, ivec2(gl_NumWorkGroups.xy)), 0).x;
        if (all(lessThan(gap, abs(unpack_blur_vector(word)) * args.limit))) atomicMax(longest, word);
    }
    barrier();
    return unpack_blur_vector(longest) * args.limit;
}

// Its reach in pixels, and its distance.
vec2 blur_vector_at(ivec3 pixel)
{
    float depth = texelFetch(textures[args.depth], pixel, 0).r;
    return vec2(texelFetch(textures[args.blur_vectors], pixel, 0).r * args.limit,
                distance_or_far(camera_of(pixel.z), depth));
}

vec4 gather(ivec3 pixel, vec4 color, vec2 blur_vector)
{
    vec2 own = blur_vector_at(pixel);
    float tolerance = SAME_DISTANCE_PIXELS * pixel_size_at(camera_of(pixel.z), own.y);
    float phase = gradient_noise(pixel.xy);
    vec4 change = vec4(0);
    // Two samples at once, so that their waits overlap.
    for (uint pair = 0; pair < args.pairs; pair++)
        for_unrolled (uint i = 0; i < 2; i++) {
            vec2 offset = blur_vector * ((float(2 * pair + i) + phase) / float(args.pairs) - 1);
            ivec3 other = clamp_pixel(pixel + ivec3(round(offset), 0), chain_size());
            vec2 there = blur_vector_at(other);
            // What is in front must reach this pixel; what is behind shows as far as this pixel is itself spread.
            vec2 reaches = clamp(vec2(there.x, own.x) - length(offset) + 0.5, 0.0, 1.0);
            change +=
                mix(reaches.x, reaches.y, saturate(0.5 + (there.y - own.y) / tolerance)) * (source_at(other) - color);
        }
    return color + change / float(2 * args.pairs);
}

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    vec4 color = source_at(clamp_pixel(pixel, chain_size()));
    vec2 blur_vector = longest_blur_vector();
    if (is_in_chain(pixel)) finish_chain(length(blur_vector) > 0.5 ? gather(pixel, color, blur_vector) : color, pixel);
}
