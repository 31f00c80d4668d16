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

// A triangle that has only part of a pixel is lit at its sample, since at the centre it may lie in a shadow. The lowest
// bits of the G-buffer's depth say so. The depth is still that of the centre's ray, which the effects go by, unless the
// triangle is so nearly edge on that the ray meets its plane far away.
const uint LIT_AT_SAMPLE = 1;
const uint DEPTH_AT_SAMPLE = 2;

ray ray_through_sample(view seen, ivec3 pixel)
{
    return ray_through(seen, vec2(pixel.xy) + 0.5 + vec2(sample_offset(sample_in(pixel.z))) / 16);
}

// `center` is where the centre's ray meets the plane, and `inner` is a point of the triangle.
float sample_depth(view seen, ivec3 pixel, bool is_whole, float raster_depth, vec3 center, vec3 inner, vec3 normal)
{
    float depth = depth_of(seen, center);
    uint flags = is_whole && depth > 0 ? 0 : LIT_AT_SAMPLE;
    if (flags != 0 && !refines(seen, raster_depth, center)) {
        ray sight = ray_through_sample(seen, pixel);
        depth =
            refined_depth(seen, raster_depth, sight.origin + distance_to_plane(sight, inner, normal) * sight.direction);
        flags |= DEPTH_AT_SAMPLE;
    }
    return uintBitsToFloat(floatBitsToUint(depth) & ~(LIT_AT_SAMPLE | DEPTH_AT_SAMPLE) | flags);
}

// From the view's origin, for a depth that sample_depth gave and the position that it has on the centre's ray.
vec3 sample_position(view seen, ivec3 pixel, float depth, vec3 center, vec3 normal)
{
    ray sight = ray_through_sample(seen, pixel);
    float distance = distance_at_depth(seen, depth);
    float most = (MAX_REFINEMENT_PIXELS + 1) * pixel_size_at(seen, distance);
    float slide = distance_to_plane(sight, center, normal) - distance;
    if (!has_flag(floatBitsToUint(depth), DEPTH_AT_SAMPLE) && !isnan(slide)) distance += clamp(slide, -most, most);
    return sight.origin + distance * sight.direction;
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

bool has_one_leader(uvec2_reader visibility, uint texel)
{
    uvec2 first = load_sample(visibility, texel, 0);
    bool all_follow = true;
    for (uint number = 1; number < frame.sample_count; number++)
        all_follow = all_follow && same_triangle(first, load_sample(visibility, texel, number));
    return all_follow;
}

// The id and depth for a texel of the G-buffer. Pixels outside the view count as followers.
uvec2 load_visible(uvec2_reader visibility, view seen, ivec3 pixel)
{
    const uvec2 follower = uvec2(0, floatBitsToUint(FOLLOWER));
    if (!is_inside(seen, pixel.xy)) return follower;
    uint texel = texel_index(seen, pixel.xy);
    uint number = sample_in(pixel.z);
    return leader_of(visibility, texel, number) == number ? load_sample(visibility, texel, number) : follower;
}

bool is_surface(uvec2 visible)
{
    return int(visible.y) > 0;
}

#endif
