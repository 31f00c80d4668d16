// Multisampling. A buffer holds all first samples, then all second ones, and so on. In the G-buffer each sample is a
// layer, but only the first sample of each triangle in a pixel is shaded: it leads the others.
#ifndef SAMPLES_GLSL
#define SAMPLES_GLSL

#include "lib/view.glsl"

// The G-buffer's depth where another sample leads.
const float FOLLOWER = -1;

uint sample_count()
{
    return HAS(FEATURE_MULTISAMPLED) ? frame.sample_count : 1;
}

// Vulkan's standard locations, in sixteenths of a pixel from its centre. Each word holds one for each sample.
ivec2 sample_offset(uint number)
{
    if (!HAS(FEATURE_MULTISAMPLED)) return ivec2(0);
    uvec2 digits = frame.sample_count == 2   ? uvec2(0x4c, 0x4c)
                   : frame.sample_count == 4 ? uvec2(0xa2e6, 0xea62)
                                             : uvec2(0xfb135d79, 0x1f7d39b5);
    return ivec2(digits >> 4 * number & 15) - 8;
}

uint sample_index(uint texel, uint number)
{
    return texel + number * frame.pixel_count;
}

// The id and depth of a sample. An empty one is all zeroes.
uvec2 load_sample(uvec2_reader visibility, uint texel, uint number)
{
    return visibility.at[sample_index(texel, number)];
}

bool same_triangle(uvec2 a, uvec2 b)
{
    return a.x == b.x && (a.y == 0) == (b.y == 0);
}

uint leader_of(uvec2_reader visibility, uint texel, uint number)
{
    uvec2 own = load_sample(visibility, texel, number);
    uint leader = number;
    for (uint other = 0; other < number; other++)
        if (same_triangle(own, load_sample(visibility, texel, other))) leader = min(leader, other);
    return leader;
}

// The id and depth for a texel of the G-buffer. Pixels outside the view count as followers.
uvec2 load_visible(uvec2_reader visibility, view seen, ivec3 pixel)
{
    const uvec2 follower = uvec2(0, floatBitsToUint(FOLLOWER));
    if (!is_inside(seen, pixel.xy)) return follower;
    uint texel = texel_index(seen, pixel.xy);
    uint number = HAS(FEATURE_MULTISAMPLED) ? pixel.z : 0;
    return leader_of(visibility, texel, number) == number ? load_sample(visibility, texel, number) : follower;
}

bool is_surface(uvec2 visible)
{
    return int(visible.y) > 0;
}

#endif
